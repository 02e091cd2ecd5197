/* Vectors of the widest size that this file is being compiled for. Arithmetic and comparisons use
 * the compiler's vector operators; the functions here are what those lack. */
#pragma once

#include "backends/cpu/kernel.h"

#include <math.h>
#include <stdint.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#define X86(operation) _mm512_##operation
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define X86(operation) _mm256_##operation
#elif defined(__SSE2__)
#define VECTOR_BYTES 16
#define X86(operation) _mm_##operation
#else
#define VECTOR_BYTES 16
#endif

#ifdef X86
#include <immintrin.h>
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
#define VECTOR_REGISTERS 32
#else
#define VECTOR_REGISTERS 16
#endif

enum { F32_LANES = VECTOR_BYTES / 4, LINE_VECTORS = CACHE_LINE / VECTOR_BYTES };

typedef float vf32 __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef double vf64 __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef int32_t vi32 __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef uint32_t vu32 __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef float vf32_unaligned __attribute__((vector_size(VECTOR_BYTES), may_alias, aligned(4)));

KERNEL_INLINE vf32 simd_load(const void *address) {
    return *(const vf32_unaligned *)address;
}

KERNEL_INLINE void simd_store(void *address, vf32 value) {
    *(vf32_unaligned *)address = value;
}

/* An aligned store past the caches, which spares reading the line first. Write whole lines, and
 * call simd_stream_fence before another thread may read them. */
KERNEL_INLINE void simd_stream(void *address, vf32 value) {
#ifdef X86
    X86(stream_ps)(address, value);
#else
    *(vf32 *)address = value;
#endif
}

KERNEL_INLINE void simd_stream_fence(void) {
#ifdef X86
    _mm_sfence();
#endif
}

KERNEL_INLINE void simd_prefetch(const void *address, size_t bytes_ahead) {
    /* Integer arithmetic: the target may lie past the end of the buffer. */
    __builtin_prefetch((const void *)((uintptr_t)address + bytes_ahead), 0, 2);
}

KERNEL_INLINE vf32 simd_broadcast(float value) {
    return value - (vf32){0};
}

/* 0, 1, 2, ... */
KERNEL_INLINE vi32 simd_lane_numbers(void) {
    vi32 lanes = {0};
    UNROLL
    for (int lane = 0; lane < F32_LANES; lane++)
        lanes[lane] = lane;
    return lanes;
}

KERNEL_INLINE vi32 simd_truncate(vf32 value) {
    return __builtin_convertvector(value, vi32);
}

KERNEL_INLINE vf32 simd_to_float(vi32 value) {
    return __builtin_convertvector(value, vf32);
}

/* `mask` comes from a comparison. */
KERNEL_INLINE vf32 simd_select(vi32 mask, vf32 if_set, vf32 if_clear) {
    return (vf32)((mask & (vi32)if_set) | (~mask & (vi32)if_clear));
}

KERNEL_INLINE vf32 simd_min(vf32 a, vf32 b) {
#ifdef X86
    return X86(min_ps)(a, b);
#else
    return simd_select(a < b, a, b);
#endif
}

KERNEL_INLINE vf32 simd_sqrt(vf32 value) {
#ifdef X86
    return X86(sqrt_ps)(value);
#else
    for (int lane = 0; lane < F32_LANES; lane++)
        value[lane] = sqrtf(value[lane]);
    return value;
#endif
}

/* For positive values, to about the last bit. With AVX-512 it avoids the slow divider. */
KERNEL_INLINE vf32 simd_newton_sqrt(vf32 value) {
#ifdef __AVX512F__
    const vf32 inverse = _mm512_rsqrt14_ps(value);
    const vf32 rough = value * inverse;
    return rough + (value - rough * rough) * (0.5F * inverse);
#else
    return simd_sqrt(value);
#endif
}

/* What simd_truncate leaves out. */
KERNEL_INLINE vf32 simd_fraction(vf32 value) {
#ifdef __AVX512F__
    return _mm512_reduce_ps(value, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
#else
    return value - simd_to_float(simd_truncate(value));
#endif
}

/* table[index] for indices below F32_LANES: one load and a shuffle, far cheaper than a gather. */
KERNEL_INLINE vf32 simd_lookup(const float *table, vi32 index) {
#if defined(__AVX512F__)
    return _mm512_permutexvar_ps((__m512i)index, simd_load(table));
#elif defined(__AVX2__)
    return _mm256_permutevar8x32_ps(simd_load(table), (__m256i)index);
#else
    return (vf32){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}
