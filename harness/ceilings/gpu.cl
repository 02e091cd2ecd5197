/* The ceilings on a GPU. Constants: FP64, NO_FMA, GROUP, ITEMS (vectors or chains for each thread).
 */
#include "harness/ceilings/arguments.h"
#include "harness/ceilings/words.cl"

#if FP64
typedef double real;
#else
typedef float real;
#endif

/* A thread's items lie a group apart, so that each access of a warp is contiguous. */
FUNCTION size_t item_index(int item) {
    return ((size_t)group_index() * ITEMS + item) * GROUP + local_index();
}

FUNCTION void leave_sum(uint32_t sum, LOCAL uint32_t *partial, GLOBAL uint32_t *sums) {
    partial[local_index()] = sum;
    for (uint32_t kept = GROUP / 2; kept > 0; kept /= 2) {
        group_barrier();
        if (local_index() < kept)
            partial[local_index()] += partial[local_index() + kept];
    }
    if (local_index() == 0)
        sums[group_index()] = partial[0];
}

FUNCTION uint32_t sum_of(uint4 value) {
    return value.x + value.y + value.z + value.w;
}

/* The shapes of this and the next cover CEILING_SUM_ELEMENTS with one group. */
KERNEL(GROUP)
void ceiling_read(GLOBAL const uint4 *RESTRICT a, GLOBAL uint32_t *RESTRICT sums,
                  struct ceiling_arguments arguments) {
    LOCAL_ARRAY uint32_t partial[GROUP];
    uint32_t sum = 0;
    UNROLL
    for (int i = 0; i < ITEMS; i++)
        sum += sum_of(a[item_index(i)]);
    leave_sum(sum, partial, sums);
}

/* The groups together walk round and round the array. */
KERNEL(GROUP)
void ceiling_reread(GLOBAL const uint4 *RESTRICT a, GLOBAL uint32_t *RESTRICT sums,
                    struct ceiling_arguments arguments) {
    LOCAL_ARRAY uint32_t partial[GROUP];
    const uint32_t pieces = (uint32_t)(arguments.elements / CEILING_SUM_ELEMENTS);
    const uint32_t stride = group_count() % pieces;
    uint32_t piece = group_index() % pieces;
    uint32_t sum = 0;
    for (uint32_t done = 0; done < arguments.iterations; done++) {
        UNROLL
        for (int i = 0; i < ITEMS; i++)
            sum += sum_of(a[(piece * ITEMS + i) * GROUP + local_index()]);
        piece += stride;
        piece -= piece >= pieces ? pieces : 0;
    }
    leave_sum(sum, partial, sums);
}

KERNEL(GROUP) void ceiling_launch(GLOBAL uint32_t *count) {
    if (global_index() == 0)
        ++*count;
}

KERNEL(GROUP)
void ceiling_copy(GLOBAL const float4 *RESTRICT a, GLOBAL float4 *RESTRICT b,
                  struct ceiling_arguments arguments) {
    float4 values[ITEMS];
    UNROLL
    for (int i = 0; i < ITEMS; i++)
        values[i] = a[item_index(i)];
    UNROLL
    for (int i = 0; i < ITEMS; i++)
        b[item_index(i)] = values[i];
}

KERNEL(GROUP)
void ceiling_update(GLOBAL float4 *RESTRICT a, GLOBAL const float4 *RESTRICT b,
                    GLOBAL const float4 *RESTRICT c, struct ceiling_arguments arguments) {
    float4 values[ITEMS];
    UNROLL
    for (int i = 0; i < ITEMS; i++) {
        const float4 old = a[item_index(i)];
        const float4 left = b[item_index(i)];
        const float4 right = c[item_index(i)];
        values[i].x = left.x * right.x - old.x;
        values[i].y = left.y * right.y - old.y;
        values[i].z = left.z * right.z - old.z;
        values[i].w = left.w * right.w - old.w;
    }
    UNROLL
    for (int i = 0; i < ITEMS; i++)
        a[item_index(i)] = values[i];
}

KERNEL(GROUP)
void ceiling_triad(GLOBAL float4 *RESTRICT a, GLOBAL const float4 *RESTRICT b,
                   GLOBAL const float4 *RESTRICT c, struct ceiling_arguments arguments) {
    float4 values[ITEMS];
    UNROLL
    for (int i = 0; i < ITEMS; i++) {
        const float4 left = b[item_index(i)];
        const float4 right = c[item_index(i)];
        values[i].x = left.x + CEILING_TRIAD_SCALAR * right.x;
        values[i].y = left.y + CEILING_TRIAD_SCALAR * right.y;
        values[i].z = left.z + CEILING_TRIAD_SCALAR * right.z;
        values[i].w = left.w + CEILING_TRIAD_SCALAR * right.w;
    }
    UNROLL
    for (int i = 0; i < ITEMS; i++)
        a[item_index(i)] = values[i];
}

KERNEL(GROUP)
void ceiling_flops(GLOBAL const real *RESTRICT a, GLOBAL real *RESTRICT b,
                   struct ceiling_arguments arguments) {
    const real factor = arguments.factor;
    const real addend = arguments.addend;
    real chains[ITEMS];
    UNROLL
    for (int i = 0; i < ITEMS; i++)
        chains[i] = a[item_index(i)];
    for (uint32_t done = 0; done < arguments.iterations; done += 64) {
        UNROLL
        for (int i = 0; i < 64 * ITEMS; i++)
            chains[i % ITEMS] =
                NO_FMA ? chains[i % ITEMS] + addend : fma(chains[i % ITEMS], factor, addend);
    }
    UNROLL
    for (int i = 0; i < ITEMS; i++)
        b[item_index(i)] = chains[i];
}

KERNEL(GROUP) void pattern_write(GLOBAL uint32_t *words, struct pattern_arguments arguments) {
    words[global_index()] = PATTERN_WORD(arguments, (uint32_t)global_index());
}

KERNEL(GROUP)
void pattern_check(GLOBAL const uint32_t *RESTRICT words, GLOBAL uint32_t *RESTRICT wrong,
                   struct pattern_arguments arguments) {
    if (words[global_index()] != PATTERN_WORD(arguments, (uint32_t)global_index()))
        atomic_add_u32(&wrong[arguments.buffer], 1U);
}
