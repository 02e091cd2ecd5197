/* The ceilings on a CPU.
 *
 * A core's bandwidth is set by how many misses it keeps in flight. So a thread may walk PARTS
 * stretches of a share at once, and prefetch AHEAD bytes along each. */
#include "backends/cpu/simd.h"
#include "harness/ceilings/arguments.h"
#include "harness/ceilings/cpu_chains.h"
#include "harness/ceilings/cpu_matrices.h"
#include "harness/ceilings/keys.h"

enum access { READ, COPY, STREAM_COPY, UPDATE, TRIAD, STREAM_TRIAD };

/* Zen 5 reads a tenth more with four lines to an iteration than with one. */
enum { LINES_AT_ONCE = 4 };

enum { PIECE_LINES = 2 * MIB / CACHE_LINE };

struct arrays {
    char *a, *b, *c;
    size_t ahead;
};

KERNEL_INLINE vu32 touch_line(struct arrays arrays, size_t at, enum access access) {
    if (arrays.ahead && access < TRIAD)
        simd_prefetch(arrays.a + at, arrays.ahead);
    if (arrays.ahead && access >= UPDATE) {
        simd_prefetch(arrays.b + at, arrays.ahead);
        simd_prefetch(arrays.c + at, arrays.ahead);
    }
    vu32 sum = {0};
    UNROLL
    for (int i = 0; i < LINE_VECTORS; i++, at += VECTOR_BYTES) {
        if (access >= TRIAD) {
            (access == STREAM_TRIAD ? simd_stream : simd_store)(
                arrays.a + at,
                simd_load(arrays.b + at) + CEILING_TRIAD_SCALAR * simd_load(arrays.c + at));
            continue;
        }
        const vf32 a = simd_load(arrays.a + at);
        if (access == READ)
            sum += (vu32)a;
        else if (access == UPDATE)
            simd_store(arrays.a + at, simd_load(arrays.b + at) * simd_load(arrays.c + at) - a);
        else
            (access == STREAM_COPY ? simd_stream : simd_store)(arrays.b + at, a);
    }
    return sum;
}

/* The same lines of `parts` stretches, which are `length` lines apart. */
KERNEL_INLINE vu32 walk_lines(struct arrays arrays, struct range lines, size_t parts, size_t length,
                              enum access access) {
    vu32 sum = {0};
    size_t line = lines.begin;
    for (; parts == 1 && line + LINES_AT_ONCE <= lines.end; line += LINES_AT_ONCE) {
        UNROLL
        for (size_t i = 0; i < LINES_AT_ONCE; i++)
            sum += touch_line(arrays, (line + i) * CACHE_LINE, access);
    }
    for (; line < lines.end; line++) {
        for (size_t part = 0; part < parts; part++)
            sum += touch_line(arrays, (line + part * length) * CACHE_LINE, access);
    }
    return sum;
}

/* A piece runs along all stretches of a share. Cutting each piece into its own would put them in
 * one huge page, where Zen 5 loses a tenth or more. */
KERNEL_INLINE vu32 walk(const struct cpu_call *call, enum access access) {
    const struct ceiling_arguments *arguments = call->arguments;
    const struct arrays arrays = {call->buffers[0], call->buffers[1], call->buffers[2],
                                  (size_t)call->constants[KEY_AHEAD]};
    const size_t parts = (size_t)call->constants[KEY_PARTS];
    const size_t count = arguments->elements * sizeof(float) / CACHE_LINE;
    /* An odd length keeps the parts out of each other's cache sets. */
    size_t length = count / call->threads / parts;
    length -= length > 0 && length % 2 == 0;
    vu32 sum = {0};
    for (struct range piece;
         cpu_next_piece(call, call->threads * length, PIECE_LINES / parts, &piece);) {
        const size_t skipped = piece.begin / length * (parts - 1) * length;
        sum += walk_lines(arrays, (struct range){piece.begin + skipped, piece.end + skipped}, parts,
                          length, access);
    }
    if (call->thread == call->threads - 1)
        sum +=
            walk_lines(arrays, (struct range){call->threads * parts * length, count}, 1, 0, access);
    return sum;
}

KERNEL_INLINE void leave_sum(const struct cpu_call *call, vu32 lanes) {
    uint32_t sum = 0;
    for (int lane = 0; lane < F32_LANES; lane++)
        sum += lanes[lane];
    ((uint32_t *)call->buffers[1])[call->thread] = sum;
}

static void ceiling_read(const struct cpu_call *call) {
    leave_sum(call, walk(call, READ));
}

static void ceiling_reread(const struct cpu_call *call) {
    enum { SUMS = 8, CHUNK_VECTORS = CEILING_CHUNK / F32_LANES };
    const struct ceiling_arguments arguments = *(const struct ceiling_arguments *)call->arguments;
    const struct range chunks = cpu_share(call, arguments.elements / CEILING_CHUNK);
    const vu32 *vectors = call->buffers[0];
    vu32 sums[SUMS] = {0};
    for (uint32_t done = 0; done < arguments.iterations; done++) {
        __asm__ volatile("" : "+r"(vectors)); /* or passes could be merged */
        for (const vu32 *next = vectors + chunks.begin * CHUNK_VECTORS;
             next < vectors + chunks.end * CHUNK_VECTORS; next += SUMS) {
            UNROLL
            for (int i = 0; i < SUMS; i++)
                sums[i] += next[i];
        }
    }
    UNROLL
    for (int i = 1; i < SUMS; i++)
        sums[0] += sums[i];
    leave_sum(call, sums[0]);
}

static void ceiling_launch(const struct cpu_call *call) {
    if (call->thread == 0)
        ++*(uint32_t *)call->buffers[0];
}

static void ceiling_copy(const struct cpu_call *call) {
    if (call->constants[KEY_STREAM])
        walk(call, STREAM_COPY);
    else
        walk(call, COPY);
    simd_stream_fence();
}

static void ceiling_update(const struct cpu_call *call) {
    walk(call, UPDATE);
}

static void ceiling_triad(const struct cpu_call *call) {
    if (call->constants[KEY_STREAM])
        walk(call, STREAM_TRIAD);
    else
        walk(call, TRIAD);
    simd_stream_fence();
}

static void pattern_write(const struct cpu_call *call) {
    const struct pattern_arguments arguments = *(const struct pattern_arguments *)call->arguments;
    const struct range share = cpu_share(call, arguments.words);
    uint32_t *words = call->buffers[0];
    for (size_t i = share.begin; i < share.end; i++)
        words[i] = PATTERN_WORD(arguments, (uint32_t)i);
}

static void pattern_check(const struct cpu_call *call) {
    const struct pattern_arguments arguments = *(const struct pattern_arguments *)call->arguments;
    const struct range share = cpu_share(call, arguments.words);
    const uint32_t *words = call->buffers[0];
    uint32_t wrong = 0;
    for (size_t i = share.begin; i < share.end; i++)
        wrong += words[i] != PATTERN_WORD(arguments, (uint32_t)i);
    atomic_fetch_add((_Atomic uint32_t *)call->buffers[1] + arguments.buffer, wrong);
}

CPU_KERNELS = {{"ceiling_read", ceiling_read},
               {"ceiling_reread", ceiling_reread},
               {"ceiling_copy", ceiling_copy},
               {"ceiling_update", ceiling_update},
               {"ceiling_triad", ceiling_triad},
               {"pattern_write", pattern_write},
               {"pattern_check", pattern_check},
               {"ceiling_flops", ceiling_flops},
               {"ceiling_integer", ceiling_integer},
               {"ceiling_shuffle", ceiling_shuffle},
               {"ceiling_launch", ceiling_launch},
               {"ceiling_matrices", ceiling_matrices},
               {0}};
