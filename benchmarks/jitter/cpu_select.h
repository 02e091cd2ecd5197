/* The CPU kernels that find percentiles. */
#pragma once

#include "backends/cpu/dialect.h"
#include "backends/cpu/simd.h"
#include "base/sizes.h"
#include "benchmarks/jitter/element.h"
#include "benchmarks/jitter/keys.h"

#include <string.h>

static void jitter_draw(const struct cpu_call *call) {
    const struct jitter_selection selection = *(const struct jitter_selection *)call->arguments;
    const struct range share = cpu_share(call, selection.drawn);
    for (size_t i = share.begin; i < share.end; i++)
        ((uint32_t *)call->buffers[1])[i] =
            ((const uint32_t *)call->buffers[0])[drawn_place(selection, (uint32_t)i)];
}

KERNEL_INLINE void count_in_bin(uint32_t key, struct bins bins, uint32_t *histogram) {
    if (key - bins.low <= bins.span)
        histogram[1 + ((key - bins.low) >> bins.shift)]++;
}

/* In blocks of 64 values. Those within a range are noted without a branch, and binned later. */
KERNEL_INLINE void count_blocks(const uint32_t *values, struct range blocks,
                                const struct bins *bins, size_t targets, size_t ahead,
                                uint32_t *histograms) {
    enum { BATCH = 64 };
    vi32 below[JITTER_TARGETS] = {{0}};
    for (size_t first = blocks.begin; first < blocks.end; first += BATCH) {
        struct {
            uint64_t bits;
            const uint32_t *values;
        } noted[BATCH];
        size_t count = 0;
        for (size_t block = first; block < size_min(first + BATCH, blocks.end); block++) {
            uint64_t bits = 0;
            UNROLL
            for (size_t i = 0; i < 64; i += F32_LANES) {
                if (i % 16 == 0)
                    simd_prefetch(values + 64 * block + i, ahead);
                /* As signed numbers, which every instruction set compares. */
                const vi32 raw = (vi32)simd_load(values + 64 * block + i);
                const vi32 key = raw ^ (raw >> 31 & INT32_MAX);
                UNROLL
                for (size_t target = 0; target < targets; target++) {
                    const vi32 under = key < (int32_t)(bins[target].low ^ 0x80000000U);
                    const vi32 over =
                        key > (int32_t)((bins[target].low + bins[target].span) ^ 0x80000000U);
                    below[target] -= under;
                    bits |= (uint64_t)simd_bits(~(under | over)) << i;
                }
            }
            noted[count].bits = bits;
            noted[count].values = values + 64 * block;
            count += bits != 0;
        }
        for (size_t i = 0; i < count; i++) {
            for (uint64_t bits = noted[i].bits; bits != 0; bits &= bits - 1) {
                for (size_t target = 0; target < targets; target++)
                    count_in_bin(key_of(noted[i].values[__builtin_ctzll(bits)]), bins[target],
                                 histograms + target * (JITTER_BINS + 1));
            }
        }
    }
    for (size_t i = 0; i < targets * F32_LANES; i++)
        histograms[i / F32_LANES * (JITTER_BINS + 1)] +=
            (uint32_t)below[i / F32_LANES][i % F32_LANES];
}

KERNEL_INLINE void count_each(const uint32_t *values, struct range range, struct bins bins,
                              uint32_t *histogram) {
    uint32_t below = 0;
    for (size_t i = range.begin; i < range.end; i++) {
        below += key_of(values[i]) < bins.low;
        count_in_bin(key_of(values[i]), bins, histogram);
    }
    histogram[0] += below;
}

KERNEL_INLINE void add_histograms(const uint32_t *own, size_t length, void *all) {
    for (size_t i = 0; i < length; i++) {
        if (own[i] != 0)
            __atomic_fetch_add((uint32_t *)all + i, own[i], __ATOMIC_RELAXED);
    }
}

static void jitter_histogram(const struct cpu_call *call) {
    const struct jitter_selection selection = *(const struct jitter_selection *)call->arguments;
    const uint32_t *values = call->buffers[0];
    const struct bins bins[] = {bins_of(call->buffers[1], selection, 0),
                                bins_of(call->buffers[1], selection, selection.targets - 1)};
    const size_t length = (size_t)selection.targets * (JITTER_BINS + 1);
    uint32_t *own = memset(call->scratch, 0, length * sizeof *own);
    const size_t ahead = (size_t)call->constants[KEY_AHEAD];
    const size_t blocks = ahead ? selection.count / 64 : 0;
    for (struct range piece; cpu_next_piece(call, blocks, MIB / 64 / sizeof *values, &piece);) {
        if (selection.targets == 1)
            count_blocks(values, piece, bins, 1, ahead, own);
        else
            count_blocks(values, piece, bins, 2, ahead, own);
    }
    const struct range rest = cpu_share(call, selection.count - 64 * blocks);
    for (size_t target = 0; target < size_min(selection.targets, JITTER_TARGETS); target++)
        count_each(values + 64 * blocks, rest, bins[target], own + target * (JITTER_BINS + 1));
    add_histograms(own, length, call->buffers[2]);
}

static void jitter_narrow(const struct cpu_call *call) {
    const struct jitter_selection selection = *(const struct jitter_selection *)call->arguments;
    for (uint32_t target = 0; call->thread == 0 && target < selection.targets; target++)
        narrow(call->buffers[0], call->buffers[1], selection, target);
}
