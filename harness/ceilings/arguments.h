/* What the driver passes to the ceilings' kernels. */
#pragma once

/* Arrays are whole blocks of elements, which every launch shape divides: 3 x 2^15. */
#define CEILING_BLOCK 98304

/* `read` leaves one sum for each CPU thread, or for this many elements of a GPU's array. */
#define CEILING_SUM_ELEMENTS 4096

/* The caches are read in chunks of this many elements. A GPU's group takes four at a time. */
#define CEILING_CHUNK 1024

struct ceiling_arguments {
    uint64_t elements;
    uint32_t iterations;
    float factor, addend; /* both 1, which the compiler must not know */
};
