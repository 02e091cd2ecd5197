/* What the driver passes to the ceilings' kernels. */
#pragma once

/* Arrays are whole blocks of elements, which every launch shape divides: 3 x 2^15. */
#define CEILING_BLOCK 98304

/* `read` leaves one sum for each CPU thread, or for this many elements of a GPU's array. */
#define CEILING_SUM_ELEMENTS 4096

/* The caches are read in chunks of this many elements. A GPU's group takes four at a time. */
#define CEILING_CHUNK 1024

/* STREAM's: a = b + 3 c. */
#define CEILING_TRIAD_SCALAR 3.0F

struct ceiling_arguments {
    uint64_t elements;
    uint32_t iterations;
    float factor, addend; /* both 1, which the compiler must not know */
};

/* Of `integer`, `shuffle` and `local`. */
struct word_arguments {
    uint32_t elements, iterations;
    uint32_t addend, zero; /* which the compiler must not know */
};

/* A GPU's group for those, and each thread's words. */
#define WORD_GROUP 256
#define WORD_ITEMS 16

/* Of the memory test. */
struct pattern_arguments {
    uint32_t words, buffer;
    uint32_t seed, inverted; /* the second is 0 or all ones */
};

/* No two words of a buffer are equal, nor those at one place in two buffers. */
#define PATTERN_WORD(arguments, index)                                                             \
    (((index)*0x9E3779B1U + (arguments).buffer * 0x85EBCA6BU + (arguments).seed) ^                 \
     (arguments).inverted)
