/* Chains of 32-bit words. Part of gpu.cl. */

#define WORD_BUFFERS GLOBAL const uint32_t *RESTRICT a, GLOBAL uint32_t *RESTRICT b

#define EACH_WORD                                                                                  \
    UNROLL                                                                                         \
    for (uint32_t i = 0; i < WORD_ITEMS; i++)

FUNCTION size_t word_index(uint32_t item) {
    return ((size_t)group_index() * WORD_ITEMS + item) * WORD_GROUP + local_index();
}

FEW_LANES
KERNEL(WORD_GROUP) void ceiling_integer(WORD_BUFFERS, struct word_arguments arguments) {
    uint32_t chains[WORD_ITEMS];
    EACH_WORD chains[i] = a[word_index(i)];
    for (uint32_t done = 0; done < arguments.iterations; done += 16) {
        UNROLL
        for (uint32_t i = 0; i < 16 * WORD_ITEMS; i++)
            chains[i % WORD_ITEMS] = (chains[i % WORD_ITEMS] + arguments.addend) ^ arguments.zero;
    }
    EACH_WORD b[word_index(i)] = chains[i];
}

/* Unrolled, a word's shuffles could be merged. */
KERNEL(WORD_GROUP) void ceiling_shuffle(WORD_BUFFERS, struct word_arguments arguments) {
    uint32_t chains[WORD_ITEMS];
    EACH_WORD chains[i] = a[word_index(i)];
    NO_UNROLL
    for (uint32_t left = arguments.iterations; left > 0; left--) {
        EACH_WORD chains[i] = pick_bytes(chains[i], 0, 0x0321);
    }
    EACH_WORD b[word_index(i)] = chains[i];
}

/* Each thread reads its neighbour's words, from places that seem to move. */
KERNEL(WORD_GROUP) void ceiling_local(WORD_BUFFERS, struct word_arguments arguments) {
    LOCAL_ARRAY uint32_t words[WORD_GROUP * WORD_ITEMS];
    uint32_t sums[WORD_ITEMS] = {0};
    EACH_WORD words[i * WORD_GROUP + local_index()] = a[word_index(i)];
    group_barrier();
    uint32_t place = local_index() ^ 1;
    for (uint32_t done = 0; done < arguments.iterations; done++, place += arguments.zero) {
        EACH_WORD sums[i] += words[i * WORD_GROUP + place];
    }
    EACH_WORD b[word_index(i)] = sums[i];
}
