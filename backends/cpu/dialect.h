/* The part of the kernel dialect that has a meaning on a CPU, so that a function on single elements
 * can be written once for all backends. docs/extending.md describes each name. */
#pragma once

#include "backends/cpu/kernel.h"

#include <math.h>
#include <stdint.h>

#define FUNCTION KERNEL_INLINE
#define GLOBAL
#define RESTRICT restrict

#define count_ones(value) ((uint32_t)__builtin_popcount(value))
#define sine_of(angle) sinf(angle)
#define cosine_of(angle) cosf(angle)
#define fast_sqrt(value) sqrtf(value)
#define fast_reciprocal(value) (1 / (value))
#define round_to_int(value) ((int32_t)lrintf(value))

FUNCTION uint32_t leading_zeros(uint32_t value) {
    return value ? (uint32_t)__builtin_clz(value) : 32;
}

FUNCTION float float_of_bits(uint32_t bits) {
    const union {
        uint32_t bits;
        float value;
    } number = {bits};
    return number.value;
}
