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

/* gcc 8, which RHEL 8 has, mistypes arithmetic with this attribute. The build tells it by a flag.
 */
#define IS_GCC_8 (!__clang_major__ && __GNUC__ < 9)
#if IS_GCC_8
#define MAY_ALIAS
#else
#define MAY_ALIAS , may_alias
#endif

typedef float vf32 __attribute__((vector_size(VECTOR_BYTES) MAY_ALIAS));
typedef double vf64 __attribute__((vector_size(VECTOR_BYTES) MAY_ALIAS));
typedef int32_t vi32 __attribute__((vector_size(VECTOR_BYTES) MAY_ALIAS));
typedef int64_t vi64 __attribute__((vector_size(VECTOR_BYTES) MAY_ALIAS));
#ifdef X86
typedef __typeof__(X86(set1_epi32)(0)) vi64_native; /* the intrinsics' */
#endif
typedef int16_t vi16_half __attribute__((vector_size(VECTOR_BYTES / 2) MAY_ALIAS));
typedef uint32_t vu32 __attribute__((vector_size(VECTOR_BYTES) MAY_ALIAS));
typedef float vf32_unaligned __attribute__((vector_size(VECTOR_BYTES), aligned(4) MAY_ALIAS));

KERNEL_INLINE vf32 simd_load(const void *address) {
    return *(const vf32_unaligned *)address;
}

/* simd_load(aligned + distance), for a constant distance from -4 to 4. With AVX-512 every such load
 * would straddle two lines, so it is made of the aligned vectors on either side. */
KERNEL_INLINE vf32 simd_load_near(const float *aligned, int distance) {
#ifdef __AVX512F__
    const __m512i low = (__m512i)simd_load(aligned - (distance < 0 ? F32_LANES : 0));
    const __m512i high = (__m512i)simd_load(aligned + (distance < 0 ? 0 : F32_LANES));
#define SHIFTED(by)                                                                                \
    if (distance == (by))                                                                          \
    return (vf32)_mm512_alignr_epi32(high, low, (by)&15)
    SHIFTED(-4);
    SHIFTED(-3);
    SHIFTED(-2);
    SHIFTED(-1);
    SHIFTED(1);
    SHIFTED(2);
    SHIFTED(3);
    SHIFTED(4);
#undef SHIFTED
#endif
    return simd_load(aligned + distance);
}

/* Keeps the compiler from loading a value again for each use, as an operand in memory. */
KERNEL_INLINE vf32 simd_in_register(vf32 value) {
#ifdef X86
    __asm__("" : "+v"(value));
#endif
    return value;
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

/* Into the first-level cache too. */
KERNEL_INLINE void simd_prefetch_near(const void *address, size_t bytes_ahead) {
    __builtin_prefetch((const void *)((uintptr_t)address + bytes_ahead), 0, 3);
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

/* To another type of lane, as a cast would. */
#if !IS_GCC_8
#define simd_convert(value, type) __builtin_convertvector(value, type)
#else
#define simd_convert(value, type)                                                                  \
    __extension__({                                                                                \
        const __auto_type from = (value);                                                          \
        type to = {0};                                                                             \
        for (int lane = 0; lane < F32_LANES; lane++)                                               \
            to[lane] = from[lane];                                                                 \
        to;                                                                                        \
    })
#endif

KERNEL_INLINE vi32 simd_truncate(vf32 value) {
#ifdef X86
    return (vi32)X86(cvttps_epi32)(value);
#else
    return simd_convert(value, vi32);
#endif
}

KERNEL_INLINE vf32 simd_to_float(vi32 value) {
#ifdef X86
    return X86(cvtepi32_ps)((vi64_native)value);
#else
    return simd_convert(value, vf32);
#endif
}

/* F32_LANES bytes, one to a lane. */
KERNEL_INLINE vi32 simd_widen_bytes(const uint8_t *bytes) {
#if defined(__AVX512F__)
    return (vi32)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)bytes));
#elif defined(__AVX2__)
    return (vi32)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)bytes));
#else
    return (vi32){bytes[0], bytes[1], bytes[2], bytes[3]};
#endif
}

/* To the nearest. */
KERNEL_INLINE vi32 simd_round(vf32 value) {
#ifdef X86
    return (vi32)X86(cvtps_epi32)(value);
#else
    for (int lane = 0; lane < F32_LANES; lane++)
        value[lane] = rintf(value[lane]);
    return simd_truncate(value);
#endif
}

/* Each lane holds two signed numbers of 16 bits. Returns their weighted sum. */
KERNEL_INLINE vi32 simd_weigh_pairs(vi32 pairs, int low_weight, int high_weight) {
#ifdef X86
    const vu32 weights = (vu32){0} + ((uint32_t)high_weight << 16 | (uint16_t)low_weight);
    return (vi32)X86(madd_epi16)((vi64_native)pairs, (vi64_native)weights);
#else
    return ((vi32)((vu32)pairs << 16) >> 16) * low_weight + (pairs >> 16) * high_weight;
#endif
}

/* Lane n of words[i] becomes the 32-bit word i of the 16 bytes at start + n stride. */
KERNEL_INLINE void simd_load_transposed(const uint8_t *start, size_t stride, vi32 words[4]) {
#ifdef X86
    vi64_native rows[4];
    UNROLL
    for (size_t i = 0; i < 4; i++) {
#define QUARTER(n) _mm_loadu_si128((const void *)(start + (4UL * (n) + i) * stride))
#if VECTOR_BYTES == 64
        rows[i] = _mm512_inserti32x4(
            _mm512_castsi256_si512(_mm256_set_m128i(QUARTER(1), QUARTER(0))), QUARTER(2), 2);
        rows[i] = _mm512_inserti32x4(rows[i], QUARTER(3), 3);
#elif VECTOR_BYTES == 32
        rows[i] = _mm256_set_m128i(QUARTER(1), QUARTER(0));
#else
        rows[i] = QUARTER(0);
#endif
#undef QUARTER
    }
    const vi64_native low[] = {X86(unpacklo_epi32)(rows[0], rows[1]),
                               X86(unpacklo_epi32)(rows[2], rows[3])};
    const vi64_native high[] = {X86(unpackhi_epi32)(rows[0], rows[1]),
                                X86(unpackhi_epi32)(rows[2], rows[3])};
    words[0] = (vi32)X86(unpacklo_epi64)(low[0], low[1]);
    words[1] = (vi32)X86(unpackhi_epi64)(low[0], low[1]);
    words[2] = (vi32)X86(unpacklo_epi64)(high[0], high[1]);
    words[3] = (vi32)X86(unpackhi_epi64)(high[0], high[1]);
#else
    UNROLL
    for (int i = 0; i < 4; i++) {
        vi32 column = {0};
        UNROLL
        for (int lane = 0; lane < F32_LANES; lane++)
            column[lane] = ((vi32)simd_load(start + lane * stride))[i];
        words[i] = column;
    }
#endif
}

/* `mask` comes from a comparison. */
KERNEL_INLINE vf32 simd_select(vi32 mask, vf32 if_set, vf32 if_clear) {
    return (vf32)((mask & (vi32)if_set) | (~mask & (vi32)if_clear));
}

KERNEL_INLINE bool simd_any(vi32 mask) {
#if defined(__AVX512F__)
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask) != 0;
#elif defined(X86)
    return X86(movemask_ps)((vf32)mask) != 0;
#else
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
#endif
}

/* A bit for each lane of a comparison. */
KERNEL_INLINE uint32_t simd_bits(vi32 mask) {
#if defined(__AVX512F__)
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(X86)
    return (uint32_t)X86(movemask_ps)((vf32)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

/* A bit for each of 32 values: whether it is above `low` and, if `has_high`, below `high`. */
KERNEL_INLINE uint32_t simd_bits_between(const float *values, float low, float high,
                                         bool has_high) {
    uint32_t bits = 0;
#if defined(__AVX512F__)
    UNROLL
    for (int i = 0; i < 32; i += F32_LANES) {
        const vf32 own = simd_load(values + i);
        const __mmask16 above = _mm512_cmp_ps_mask(simd_broadcast(low), own, _CMP_LT_OQ);
        bits |= (uint32_t)(has_high ? _mm512_mask_cmp_ps_mask(above, own, simd_broadcast(high),
                                                              _CMP_LT_OQ)
                                    : above)
                << i;
    }
#else
    vi32 masks[32 / F32_LANES];
    UNROLL
    for (long i = 0; i < 32 / F32_LANES; i++) {
        const vf32 own = simd_load(values + i * F32_LANES);
        masks[i] = has_high ? (own > low) & (own < high) : own > low;
    }
#if defined(__AVX2__)
    /* As bytes, they leave the vector unit all at once. */
    const __m256i bytes =
        _mm256_packs_epi16(_mm256_packs_epi32((__m256i)masks[0], (__m256i)masks[1]),
                           _mm256_packs_epi32((__m256i)masks[2], (__m256i)masks[3]));
    bits = (uint32_t)_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
#else
    UNROLL
    for (int i = 0; i < 32 / F32_LANES; i++)
        bits |= simd_bits(masks[i]) << i * F32_LANES;
#endif
#endif
    return bits;
}

/* Each lane plus those before it. */
KERNEL_INLINE vu32 simd_running_sums(vu32 sums) {
#if defined(__AVX512F__)
#define ADD_SHIFTED(by) sums += (vu32)_mm512_alignr_epi32((__m512i)sums, (__m512i){0}, 16 - (by))
    ADD_SHIFTED(1);
    ADD_SHIFTED(2);
    ADD_SHIFTED(4);
    ADD_SHIFTED(8);
#undef ADD_SHIFTED
#elif defined(__AVX2__)
    sums += (vu32)_mm256_slli_si256((__m256i)sums, 4);
    sums += (vu32)_mm256_slli_si256((__m256i)sums, 8);
    sums += (vu32){0, 0, 0, 0, sums[3], sums[3], sums[3], sums[3]};
#else
    sums += (vu32){0, sums[0], sums[1], sums[2]};
    sums += (vu32){0, 0, sums[0], sums[1]};
#endif
    return sums;
}

/* a b + c with one rounding, even where the hardware has no such instruction. */
KERNEL_INLINE vf32 simd_fma_f32(vf32 a, vf32 b, vf32 c) {
#ifdef __FMA__
    return X86(fmadd_ps)(a, b, c);
#else
    for (int lane = 0; lane < F32_LANES; lane++)
        c[lane] = fmaf(a[lane], b[lane], c[lane]);
    return c;
#endif
}

KERNEL_INLINE vf64 simd_fma_f64(vf64 a, vf64 b, vf64 c) {
#ifdef __FMA__
    return X86(fmadd_pd)(a, b, c);
#else
    for (int lane = 0; lane < F32_LANES / 2; lane++)
        c[lane] = fma(a[lane], b[lane], c[lane]);
    return c;
#endif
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
