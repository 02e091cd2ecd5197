/* Motion JPEG on a GPU. Constant: GROUP, for all kernels but those with a thread for each block of
 * a segment. */
#include "benchmarks/mjpeg/entropy.cl"
#include "benchmarks/mjpeg/stages.h"
#include "benchmarks/primitives/arrays.cl"

KERNEL(GROUP)
void mjpeg_colour(GLOBAL const uint8_t *frames, GLOBAL uint8_t *samples,
                  struct mjpeg_layout layout) {
    if (global_index() < (size_t)layout.all_segments * MJPEG_MCUS * 64)
        convert_square(frames, samples, layout, global_index());
}

KERNEL(GROUP)
void mjpeg_dct(GLOBAL const uint8_t *samples, GLOBAL const struct mjpeg_tables *tables,
               GLOBAL int16_t *coefficients, struct mjpeg_layout layout) {
    if (global_index() < (size_t)layout.all_segments * MJPEG_BLOCKS)
        transform_block(samples, tables, coefficients, global_index());
}

KERNEL(GROUP)
void mjpeg_huffman(GLOBAL const int16_t *coefficients, GLOBAL const struct mjpeg_tables *tables,
                   GLOBAL uint8_t *slots, GLOBAL uint32_t *lengths, GLOBAL uint32_t *sizes,
                   struct mjpeg_layout layout) {
    if (global_index() < layout.all_segments)
        code_segment(coefficients, tables, slots, lengths, sizes, layout, (uint32_t)global_index());
}

KERNEL(GROUP)
void mjpeg_stuff(GLOBAL const uint8_t *slots, GLOBAL const uint32_t *lengths,
                 GLOBAL const uint32_t *offsets, GLOBAL const struct mjpeg_tables *tables,
                 GLOBAL uint8_t *streams, struct mjpeg_layout layout) {
    if (global_index() < layout.all_segments)
        stuff_segment(slots, lengths, offsets, tables, streams, layout, (uint32_t)global_index());
}
