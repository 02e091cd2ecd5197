/* Huffman coding and byte stuffing, a group for each segment. Part of gpu.cl.
 *
 * A thread codes its block into words of its own. After a scan of the lengths, those are moved to
 * their place in a window of local memory. A block that outgrows its words is coded again, straight
 * into the window, and a segment that is longer than the window, as noise is, fills it several
 * times. */
#include "benchmarks/mjpeg/transform.cl"
#include "benchmarks/primitives/group.cl"

#define WINDOW_WORDS 1024
#define OWN_WORDS 8

struct block_code {
    LOCAL const int16_t *coefficients;
    LOCAL const uint32_t *codes;
    uint64_t present;
    int dc_change;
};

/* Writes the first bit highest, to the window or to a thread's own words. */
struct bit_writer {
    LOCAL uint32_t *words;
    uint32_t position; /* from the window's start, so it wraps around before that */
    uint64_t pending;
};

FUNCTION void flush_word(struct bit_writer *writer, uint32_t word, uint32_t bits, bool in_window) {
    if (!in_window)
        writer->words[word % OWN_WORDS * MJPEG_BLOCKS] = bits;
    else if (word < WINDOW_WORDS)
        atomic_or_u32(&writer->words[word], bits);
}

FUNCTION void put_symbol(struct bit_writer *writer, struct symbol symbol, bool in_window) {
    const uint32_t before = writer->position;
    writer->position += symbol.length;
    writer->pending = writer->pending << symbol.length | symbol.bits;
    /* An own word is written again until it is whole, which saves a branch. */
    if (!in_window || (writer->position ^ before) >= 32)
        flush_word(writer, before / 32, (uint32_t)(writer->pending >> writer->position % 32),
                   in_window);
}

FUNCTION void walk_block(struct block_code block, struct bit_writer *writer, bool in_window) {
    put_symbol(writer, SYMBOL_FOR(block.codes + MJPEG_DC_CODES, block.dc_change), in_window);
    int last = 63; /* as a bit of `present` */
    NO_UNROLL
    for (int lowest = 32; lowest >= 0; lowest -= 32) {
        for (uint32_t left = (uint32_t)(block.present >> lowest); left != 0;) {
            const int highest = 31 - (int)leading_zeros(left);
            /* The sixteenth zero of a run has the symbol of a value of size 0. */
            const int bit = max(lowest + highest, last - 16);
            left ^= bit == lowest + highest ? 1u << highest : 0;
            const int value = (block.coefficients + 63 * MJPEG_BLOCKS)[-bit * MJPEG_BLOCKS];
            put_symbol(writer, SYMBOL_FOR(block.codes + 16 * (last - 1 - bit), value), in_window);
            last = bit;
        }
    }
    if (last > 0)
        put_symbol(writer, symbol_of(block.codes[MJPEG_END_OF_BLOCK], 0), in_window);
    flush_word(writer, writer->position / 32,
               (uint32_t)(writer->pending << (32 - writer->position % 32)), in_window);
}

FUNCTION void move_words(LOCAL const uint32_t *own, uint32_t bits, struct bit_writer *writer) {
    uint64_t pair = 0;
    for (uint32_t i = 0; 32 * i < writer->position % 32 + bits; i++) {
        pair = pair << 32 | (32 * i < bits ? own[i * MJPEG_BLOCKS] : 0);
        flush_word(writer, (writer->position + 32 * i) / 32,
                   (uint32_t)(pair >> writer->position % 32), true);
    }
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
    return pick_bytes(word, 0, 0x0123);
}

KERNEL(MJPEG_BLOCKS)
void mjpeg_colour_dct_huffman(GLOBAL const uint8_t *RESTRICT frames,
                              GLOBAL const struct mjpeg_tables *RESTRICT tables,
                              GLOBAL uint32_t *RESTRICT slots, GLOBAL uint32_t *RESTRICT lengths,
                              GLOBAL uint32_t *RESTRICT sizes, struct mjpeg_layout layout) {
    LOCAL_ARRAY uint4 memory[SEGMENT_VECTORS];
    LOCAL_ARRAY uint32_t codes[2 * MJPEG_CODES];
    LOCAL_ARRAY uint32_t window[WINDOW_WORDS];
    LOCAL_ARRAY uint32_t own_words[OWN_WORDS * MJPEG_BLOCKS];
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
    const uint32_t blocks = mcus_in(layout, own_segment(layout)) * MJPEG_MCU_BLOCKS;
    struct bit_writer own = {own_words + thread, 0, 0};
    walk_block(block, &own, false);
    in_coding_order[order] = order < blocks ? own.position : 0;
    group_barrier();
    uint32_t bits;
    in_coding_order[thread] = group_scan(shared, MJPEG_BLOCKS, in_coding_order[thread], &bits);
    group_barrier();

    GLOBAL uint32_t *slot = slots + (size_t)own_segment(layout) * (layout.slot_bytes / 4);
    const uint32_t words = (bits + 31) / 32;
    for (uint32_t first = 0; first < words; first += WINDOW_WORDS) {
        if (order < blocks) {
            struct bit_writer writer = {window, in_coding_order[order] - 32 * first, 0};
            if (own.position < 32 * OWN_WORDS)
                move_words(own.words, own.position, &writer);
            else
                walk_block(block, &writer, true);
            /* The last byte is filled up with ones. */
            if (order + 1 == blocks && bits % 8 != 0)
                flush_word(&writer, bits / 32 - first,
                           ((1u << (8 - bits % 8)) - 1) << (24 - bits % 32 / 8 * 8), true);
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
        lengths[own_segment(layout)] = (bits + 7) / 8;
        sizes[own_segment(layout)] =
            size_in_stream(layout, own_segment(layout), (bits + 7) / 8 + stuffing);
    }
}

/* A thread takes a word of the slot. Its last word is padded with zeros. */
KERNEL(GROUP)
void mjpeg_pack(GLOBAL const uint32_t *RESTRICT slots, GLOBAL const uint32_t *RESTRICT lengths,
                GLOBAL const uint32_t *RESTRICT offsets,
                GLOBAL const struct mjpeg_tables *RESTRICT tables, GLOBAL uint8_t *RESTRICT streams,
                struct mjpeg_layout layout) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(GROUP)];
    const uint32_t segment = own_segment(layout);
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
