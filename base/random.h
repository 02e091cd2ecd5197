/* Random numbers as a pure function of a seed and an index, so that any slab of an input can be
 * made in any order, by any process. Changing these changes every case's version. */
#pragma once

#include <stdint.h>

/* The SplitMix64 output function. */
static inline uint64_t random_bits(uint64_t seed, uint64_t index) {
    uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U + seed * 0xD1342543DE82EF95U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* Uniform in (0, 1], and exact in fp32. */
static inline float random_unit(uint64_t seed, uint64_t index) {
    return (float)((int32_t)(random_bits(seed, index) >> 40) + 1) * 0x1p-24F;
}
