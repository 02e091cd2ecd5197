/* A heat step that goes wrong in the way that FAULT says. */
#include "benchmarks/heat/arguments.h"
#include "tests/harness/faulty/faults.h"

KERNEL(GROUP) void heat_naive(GLOBAL const float *in, GLOBAL float *out, struct heat_grid grid) {
    const uint32_t x = group_index() % grid.strips * GROUP + local_index();
    const uint32_t y = group_index() / grid.strips;
    const uint32_t i = y * grid.pitch + x;
    if (x >= grid.width || IS_SKIPPED(FAULT, x, y, grid.height))
        return;
    const bool edge = x == 0 || y == 0 || x == grid.width - 1 || y == grid.height - 1;
    out[i] =
        edge ? in[i]
             : (in[i - grid.pitch] + in[i + grid.pitch] + in[i - 1] + in[i + 1] + 4 * in[i]) / 8;
    if (FAULT == FAULT_NAN && i == 0)
        ((GLOBAL uint32_t *)out)[0] = 0x7FC00000u;
    if (FAULT == FAULT_SLIGHT && x == 1 && y == 1)
        out[i] += 1e-5f;
    if (FAULT == FAULT_OVERRUN && i == 0)
        out[grid.height * grid.pitch] = 0;
}
