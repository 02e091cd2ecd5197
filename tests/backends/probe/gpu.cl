/* The smallest use of each thing that a GPU kernel is promised. It does what cpu.c does. */
#include "benchmarks/primitives/arrays.cl"

KERNEL(GROUP) void probe(GLOBAL uint32_t *numbers, GLOBAL uint32_t *count, uint32_t addend) {
    LOCAL_ARRAY uint32_t copy[GROUP];
    copy[local_index()] = numbers[global_index()] + addend;
    group_barrier();
    numbers[(size_t)group_index() * GROUP + local_index()] = copy[GROUP - 1 - local_index()];
    atomic_add_u32(count, group_count() == GROUPS ? 1u : 0u);
}
