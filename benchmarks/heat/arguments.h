/* What the driver passes to the kernels of every backend. */
#pragma once

struct heat_grid {
    uint32_t width, height;
    uint32_t pitch;  /* cells from one row to the next: whole 128-byte lines */
    uint32_t strips; /* GPU work-groups across one row */
    uint32_t steps;  /* of one launch of the fused kernel, up to its DEPTH */
};

/* Enough for every shape of the fused CPU kernel. */
#define HEAT_FUSED_SCRATCH_BYTES 237568
