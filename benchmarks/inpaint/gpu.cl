/* Inpainting on a GPU. */
#include "benchmarks/inpaint/element.h"
#include "benchmarks/inpaint/tiles.cl"
#include "benchmarks/primitives/arrays.cl"

/* The low bits of four bytes, side by side. */
FUNCTION uint32_t pack_bytes(uint32_t bytes) {
    return bytes * 0x01020408u >> 24;
}

FUNCTION uint32_t pack_vector(uint4 bytes) {
    return pack_bytes(bytes.x) | pack_bytes(bytes.y) << 4 | pack_bytes(bytes.z) << 8 |
           pack_bytes(bytes.w) << 12;
}

/* The one pass over the whole image: a tile's words of the bitmap, and its sums of known pixels. */
KERNEL(INPAINT_TILE_WORDS)
void inpaint_survey(GLOBAL const float4 *RESTRICT planes, GLOBAL const uint4 *RESTRICT mask,
                    GLOBAL uint32_t *RESTRICT bitmap, GLOBAL float *RESTRICT partial_sums,
                    struct inpaint_image image) {
    LOCAL_ARRAY uint32_t words[INPAINT_TILE_WORDS];
    LOCAL_ARRAY float shared[GROUP_SCRATCH(INPAINT_TILE_WORDS)];
    const size_t vectors = plane_size(image) / 4;
    uint32_t word = ~0u;
    if (global_index() < vectors / 8)
        bitmap[global_index()] = word =
            pack_vector(mask[2 * global_index()]) | pack_vector(mask[2 * global_index() + 1]) << 16;
    words[local_index()] = word;
    group_barrier();
    for (uint32_t channel = 0; channel < image.channels; channel++) {
        float sum = 0;
        UNROLL
        for (uint32_t i = local_index(), done = 0; done < 8; done++, i += INPAINT_TILE_WORDS) {
            const size_t vector = (size_t)group_index() * INPAINT_TILE_WORDS * 8 + i;
            const float4 pixels = planes[channel * vectors + (vector < vectors ? vector : 0)];
            const uint32_t masked = words[i / 8] >> i % 8 * 4;
            sum += ((masked & 1 ? 0 : pixels.x) + (masked & 2 ? 0 : pixels.y)) +
                   ((masked & 4 ? 0 : pixels.z) + (masked & 8 ? 0 : pixels.w));
        }
        sum = group_sum(shared, INPAINT_TILE_WORDS, sum);
        if (local_index() == 0)
            partial_sums[channel * image.tiles + group_index()] = sum;
    }
}

KERNEL(GROUP)
void inpaint_fill(GLOBAL float *RESTRICT planes, GLOBAL const uint8_t *RESTRICT mask,
                  GLOBAL const float *RESTRICT sums, struct inpaint_image image) {
    if (global_index() >= plane_size(image) || !mask[global_index()])
        return;
    for (uint32_t channel = 0; channel < image.channels; channel++)
        planes[channel * plane_size(image) + global_index()] = sums[channel] / image.known;
}

KERNEL(GROUP)
void inpaint_naive(GLOBAL const float *RESTRICT in, GLOBAL float *RESTRICT out,
                   GLOBAL const uint8_t *RESTRICT mask, struct inpaint_image image) {
    if (global_index() >= plane_size(image))
        return;
    const uint32_t position = (uint32_t)global_index();
    for (uint32_t channel = 0; channel < image.channels; channel++) {
        const size_t i = channel * plane_size(image) + position;
        out[i] = mask[position]
                     ? diffuse_pixel(in + i, position % image.pitch, position / image.pitch, image)
                     : in[i];
    }
}
