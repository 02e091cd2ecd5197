/* What the driver passes to the ceilings' kernels. */
#pragma once

/* Arrays are whole blocks of elements, which every launch shape divides: 3 x 2^15. */
#define CEILING_BLOCK 98304

/* `read` leaves one sum for each CPU thread, or for this many elements of a GPU's array. */
#define CEILING_SUM_ELEMENTS 4096

struct ceiling_arguments {
    uint64_t elements;
    uint32_t iterations;
    float factor, addend; /* both 1, which the compiler must not know */
};
