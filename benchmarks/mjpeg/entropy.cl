/* Huffman coding and byte stuffing, a group for each segment. Part of gpu.cl.
 *
 * A thread walks its block's coefficients twice: to find the length of its code, and after a scan
 * of the lengths, to write the code in its place. The bits meet in a window of local memory. A
 * segment that is longer than the window, as noise is, repeats the second walk for each part. */
#include "benchmarks/mjpeg/transform.cl"
#include "benchmarks/primitives/group.cl"

#define WINDOW_WORDS 1024

struct block_code {
    LOCAL const int16_t *coefficients;
    LOCAL const uint32_t *codes;
    uint64_t present;
    int dc_change;
};

/* Counts bits; with a window, it also writes them, the first bit highest. */
struct bit_writer {
    LOCAL uint32_t *window;
    uint32_t position; /* from the window's start, so it wraps around before that */
    uint64_t pending;
};

FUNCTION void flush_word(struct bit_writer *writer, uint32_t word, uint32_t bits) {
    if (word < WINDOW_WORDS)
        atomic_or_u32(&writer->window[word], bits);
}

FUNCTION void put_symbol(struct bit_writer *writer, struct symbol symbol, bool writes) {
    const uint32_t word = writer->position / 32;
    writer->position += symbol.length;
    if (!writes)
        return;
    writer->pending = writer->pending << symbol.length | symbol.bits;
    if (writer->position / 32 != word)
        flush_word(writer, word, (uint32_t)(writer->pending >> writer->position % 32));
}

FUNCTION void walk_block(struct block_code block, struct bit_writer *writer, bool writes) {
    put_symbol(writer, SYMBOL_FOR(block.codes + MJPEG_DC_CODES, block.dc_change), writes);
    uint32_t k = 0;
    for (uint64_t left = block.present << 1; left != 0;) {
        const uint32_t zeros = min(leading_zeros_64(left), 15u);
        k += zeros + 1;
        left <<= zeros + 1;
        /* The sixteenth zero of a run has the symbol of a value of size 0. */
        const int value = block.coefficients[k * MJPEG_BLOCKS];
        put_symbol(writer, SYMBOL_FOR(block.codes + 16 * zeros, value), writes);
    }
    if (k < 63)
        put_symbol(writer, symbol_of(block.codes[MJPEG_END_OF_BLOCK], 0), writes);
}

/* The DC of the same component's block before this thread's, in coding order. */
FUNCTION int previous_dc(LOCAL const int16_t *coefficients, uint32_t block, uint32_t mcu) {
    if (block > 0 && block < 4)
        return coefficients[(block - 1) * MJPEG_MCUS + mcu];
    return mcu == 0 ? 0 : coefficients[(block == 0 ? 3 : block) * MJPEG_MCUS + mcu - 1];
}

FUNCTION uint32_t count_full_bytes(uint32_t word) {
    return count_ones(((word & 0x7F7F7F7Fu) + 0x01010101u) & word & 0x80808080u);
}

FUNCTION uint32_t swap_bytes(uint32_t word) {
    return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

KERNEL(MJPEG_BLOCKS)
void mjpeg_colour_dct_huffman(GLOBAL const uint8_t *RESTRICT frames,
                              GLOBAL const struct mjpeg_tables *RESTRICT tables,
                              GLOBAL uint32_t *RESTRICT slots, GLOBAL uint32_t *RESTRICT lengths,
                              GLOBAL uint32_t *RESTRICT sizes, struct mjpeg_layout layout) {
    LOCAL_ARRAY uint4 memory[SEGMENT_VECTORS];
    LOCAL_ARRAY uint32_t codes[2 * MJPEG_CODES];
    LOCAL_ARRAY uint32_t window[WINDOW_WORDS];
    LOCAL_ARRAY uint32_t in_coding_order[MJPEG_BLOCKS];
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(MJPEG_BLOCKS)];
    LOCAL_ARRAY uint32_t stuffing;
    const uint32_t thread = local_index();
    for (uint32_t i = thread; i < 2 * MJPEG_CODES; i += MJPEG_BLOCKS)
        codes[i] = ((GLOBAL const uint32_t *)tables->codes)[i];
    for (uint32_t i = thread; i < WINDOW_WORDS; i += MJPEG_BLOCKS)
        window[i] = 0;
    if (thread == 0)
        stuffing = 0;

    LOCAL const int16_t *coefficients = (LOCAL const int16_t *)memory;
    struct block_code block = {coefficients + thread,
                               codes + (thread >= 4 * MJPEG_MCUS) * MJPEG_CODES,
                               transform_segment(memory, frames, tables, layout), 0};
    block.dc_change =
        coefficients[thread] - previous_dc(coefficients, thread / MJPEG_MCUS, thread % MJPEG_MCUS);
    const uint32_t order = thread % MJPEG_MCUS * MJPEG_MCU_BLOCKS + thread / MJPEG_MCUS;
    const uint32_t blocks = mcus_in(layout, group_index()) * MJPEG_MCU_BLOCKS;
    struct bit_writer counter = {window, 0, 0};
    walk_block(block, &counter, false);
    in_coding_order[order] = order < blocks ? counter.position : 0;
    group_barrier();
    uint32_t bits;
    in_coding_order[thread] = group_scan(shared, MJPEG_BLOCKS, in_coding_order[thread], &bits);
    group_barrier();

    GLOBAL uint32_t *slot = slots + (size_t)group_index() * (layout.slot_bytes / 4);
    const uint32_t words = (bits + 31) / 32;
    for (uint32_t first = 0; first < words; first += WINDOW_WORDS) {
        if (order < blocks) {
            struct bit_writer writer = {window, in_coding_order[order] - 32 * first, 0};
            walk_block(block, &writer, true);
            const uint32_t spare = order + 1 == blocks ? (0 - bits) % 8 : 0;
            const struct symbol padding = {(1u << spare) - 1, spare};
            put_symbol(&writer, padding, true);
            flush_word(&writer, writer.position / 32,
                       (uint32_t)(writer.pending << (32 - writer.position % 32)));
        }
        group_barrier();
        for (uint32_t i = thread; i < min(words - first, (uint32_t)WINDOW_WORDS);
             i += MJPEG_BLOCKS) {
            slot[first + i] = swap_bytes(window[i]);
            if (count_full_bytes(window[i]) > 0)
                atomic_add_u32(&stuffing, count_full_bytes(window[i]));
            window[i] = 0;
        }
        group_barrier();
    }
    if (thread == 0) {
        lengths[group_index()] = (bits + 7) / 8;
        sizes[group_index()] = size_in_stream(layout, group_index(), (bits + 7) / 8 + stuffing);
    }
}

/* A thread takes a word of the slot. Its last word is padded with zeros. */
KERNEL(GROUP)
void mjpeg_pack(GLOBAL const uint32_t *RESTRICT slots, GLOBAL const uint32_t *RESTRICT lengths,
                GLOBAL const uint32_t *RESTRICT offsets,
                GLOBAL const struct mjpeg_tables *RESTRICT tables, GLOBAL uint8_t *RESTRICT streams,
                struct mjpeg_layout layout) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(GROUP)];
    const uint32_t segment = group_index();
    const uint32_t length = lengths[segment];
    GLOBAL const uint32_t *slot = slots + (size_t)segment * (layout.slot_bytes / 4);
    GLOBAL uint8_t *out = start_in_stream(streams, offsets, layout, segment);
    for (uint32_t i = local_index(); i < header_before(layout, segment); i += GROUP)
        out[i] = tables->header[i];
    out += header_before(layout, segment);
    uint32_t stuffing = 0;
    for (uint32_t first = 0; first < length; first += 4 * GROUP) {
        const uint32_t start = first + 4 * local_index();
        const uint32_t word = start < length ? slot[start / 4] : 0;
        uint32_t added;
        uint32_t next =
            start + stuffing + group_scan(shared, GROUP, count_full_bytes(word), &added);
        UNROLL
        for (uint32_t i = 0; i < 4; i++) {
            const uint8_t byte = (uint8_t)(word >> 8 * i);
            if (start + i < length)
                out[next++] = byte;
            if (byte == 0xFF)
                out[next++] = 0;
        }
        stuffing += added;
    }
    if (local_index() == 0)
        put_marker(out + length + stuffing, layout, segment);
}
