/* The arithmetic ceilings on a CPU: independent chains in registers. */
#pragma once

#include "backends/cpu/simd.h"
#include "harness/ceilings/arguments.h"
#include "harness/ceilings/keys.h"

/* Enough independent chains to fill two pipes of six stages, and more where registers allow. */
enum { CHAINS = VECTOR_REGISTERS * 3 / 4 };

enum link { FUSED_FP32, FUSED_FP64, ADDITION };

KERNEL_INLINE vf32 extend(vf32 value, const struct ceiling_arguments arguments, enum link link) {
    if (link == FUSED_FP64)
        return (vf32)((vf64)value * (double)arguments.factor + (double)arguments.addend);
    return link == ADDITION ? value + arguments.addend
                            : value * arguments.factor + arguments.addend;
}

KERNEL_INLINE void run_chains(const struct cpu_call *call, enum link link) {
    const struct ceiling_arguments arguments = *(const struct ceiling_arguments *)call->arguments;
    const size_t vectors = arguments.elements * (link == FUSED_FP64 ? 8 : 4) / VECTOR_BYTES;
    const size_t tasks = size_divide_up(vectors, CHAINS);
    for (size_t first; (first = cpu_next_task(call, tasks) * CHAINS) < vectors;) {
        vf32 chains[CHAINS];
        UNROLL
        for (int i = 0; i < CHAINS; i++)
            chains[i] = ((const vf32 *)call->buffers[0])[first + i];
        for (uint32_t done = 0; done < arguments.iterations; done += 2) {
            UNROLL
            for (int i = 0; i < CHAINS; i++)
                chains[i] = extend(extend(chains[i], arguments, link), arguments, link);
        }
        UNROLL
        for (int i = 0; i < CHAINS; i++)
            ((vf32 *)call->buffers[1])[first + i] = chains[i];
    }
}

/* Keeps the compiler from making vectors of the chains. */
KERNEL_INLINE float kept_scalar(float value) {
#if defined(__x86_64__)
    __asm__("" : "+v"(value));
#elif defined(__aarch64__)
    __asm__("" : "+w"(value));
#else
    __asm__("" : "+g"(value));
#endif
    return value;
}

static void run_scalar_chains(const struct cpu_call *call) {
    const struct ceiling_arguments arguments = *(const struct ceiling_arguments *)call->arguments;
    const struct range share = cpu_share(call, arguments.elements / CHAINS);
    for (size_t first = share.begin * CHAINS; first < share.end * CHAINS; first += CHAINS) {
        float chains[CHAINS];
        UNROLL
        for (int i = 0; i < CHAINS; i++)
            chains[i] = ((const float *)call->buffers[0])[first + i];
        for (uint32_t done = 0; done < arguments.iterations; done++) {
            UNROLL
            for (int i = 0; i < CHAINS; i++)
                chains[i] = kept_scalar(chains[i] * arguments.factor + arguments.addend);
        }
        UNROLL
        for (int i = 0; i < CHAINS; i++)
            ((float *)call->buffers[1])[first + i] = chains[i];
    }
}

/* Keeps the compiler from merging a chain's steps. */
KERNEL_INLINE vu32 kept_vector(vu32 value) {
#if defined(__x86_64__)
    __asm__("" : "+v"(value));
#elif defined(__aarch64__)
    __asm__("" : "+w"(value));
#else
    __asm__("" : "+m"(value));
#endif
    return value;
}

/* The next two are yardsticks, and meet a neighbour on the same core as real kernels do. This one
 * fills the front end, with scalar work and loads beside the chains. */
static void run_mixed_chains(const struct cpu_call *call) {
    enum { FEW = 6 };
    const struct ceiling_arguments arguments = *(const struct ceiling_arguments *)call->arguments;
    const struct range share = cpu_share(call, arguments.elements / F32_LANES / FEW);
    for (size_t first = share.begin * FEW; first < share.end * FEW; first += FEW) {
        const vf32 *in = (const vf32 *)call->buffers[0] + first;
        vf32 chains[FEW];
        vu32 sums[FEW] = {0};
        size_t counts[FEW] = {0};
        UNROLL
        for (int i = 0; i < FEW; i++)
            chains[i] = in[i];
        for (uint32_t done = 0; done < arguments.iterations; done++) {
            __asm__ volatile("" : "+r"(in));
            UNROLL
            for (int i = 0; i < FEW; i++) {
                chains[i] = extend(chains[i], arguments, FUSED_FP32);
                sums[i] = kept_vector(sums[i] + (vu32)in[i]);
                counts[i] += done;
                __asm__ volatile("" : "+r"(counts[i]));
            }
        }
        UNROLL
        for (int i = 0; i < FEW; i++)
            ((vf32 *)call->buffers[1])[first + i] =
                sums[i][0] == ((vu32)in[i])[0] * arguments.iterations ? chains[i] : in[i];
    }
}

/* Each short chain goes from the cache and back, so only the window of instructions overlaps them.
 */
static void run_short_chains(const struct cpu_call *call) {
    enum { LENGTH = 8, VECTORS = 32 };
    const struct ceiling_arguments arguments = *(const struct ceiling_arguments *)call->arguments;
    const struct range share = cpu_share(call, arguments.elements / F32_LANES / VECTORS);
    for (size_t first = share.begin * VECTORS; first < share.end * VECTORS; first += VECTORS) {
        const vf32 *in = (const vf32 *)call->buffers[0] + first;
        vf32 *out = (vf32 *)call->buffers[1] + first;
        for (uint32_t done = 0; done < arguments.iterations; done += LENGTH, in = out) {
            for (size_t i = 0; i < VECTORS; i++) {
                vf32 chain = in[i];
                UNROLL
                for (int link = 0; link < LENGTH; link++)
                    chain = extend(chain, arguments, FUSED_FP32);
                out[i] = chain;
                __asm__ volatile("" : : : "memory");
            }
        }
    }
}

KERNEL_INLINE vu32 turned_words(vu32 words) {
    vu32 turned;
    UNROLL
    for (int lane = 0; lane < F32_LANES; lane++)
        turned[lane] = words[lane / 4 * 4 + (lane + 1) % 4];
    return turned;
}

KERNEL_INLINE void run_word_chains(const struct cpu_call *call, bool shuffles) {
    const struct word_arguments arguments = *(const struct word_arguments *)call->arguments;
    const size_t vectors = arguments.elements / F32_LANES;
    for (size_t first; (first = cpu_next_task(call, vectors / CHAINS) * CHAINS) < vectors;) {
        vu32 chains[CHAINS];
        UNROLL
        for (int i = 0; i < CHAINS; i++)
            chains[i] = ((const vu32 *)call->buffers[0])[first + i];
        for (uint32_t done = 0; done < arguments.iterations; done++) {
            UNROLL
            for (int i = 0; i < CHAINS; i++) {
                if (shuffles)
                    chains[i] = kept_vector(turned_words(chains[i]));
                else
                    chains[i] = kept_vector((chains[i] + arguments.addend) ^ arguments.zero);
            }
        }
        UNROLL
        for (int i = 0; i < CHAINS; i++)
            ((vu32 *)call->buffers[1])[first + i] = chains[i];
    }
}

static void ceiling_integer(const struct cpu_call *call) {
    run_word_chains(call, false);
}

static void ceiling_shuffle(const struct cpu_call *call) {
    run_word_chains(call, true);
}

static void ceiling_flops(const struct cpu_call *call) {
    if (call->constants[KEY_MIXED])
        run_mixed_chains(call);
    else if (call->constants[KEY_SHORT])
        run_short_chains(call);
    else if (call->constants[KEY_NO_SIMD])
        run_scalar_chains(call);
    else if (call->constants[KEY_NO_FMA])
        run_chains(call, ADDITION);
    else if (call->constants[KEY_FP64])
        run_chains(call, FUSED_FP64);
    else
        run_chains(call, FUSED_FP32);
}
