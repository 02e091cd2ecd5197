/* What primitives.c passes to the kernels of every backend. */
#pragma once

/* A GPU group's threads, and the items that a group or a CPU task takes at once. */
#define PRIMITIVE_GROUP 256
#define PRIMITIVE_TILE 1024

struct primitive_extent {
    uint32_t count;     /* items, in each row for a reduction */
    uint32_t rows;      /* of a reduction */
    uint32_t is_bitmap; /* an item counts as the number of its set bits */
};
