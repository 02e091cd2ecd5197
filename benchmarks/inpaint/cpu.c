/* Inpainting on a CPU. The kernels take the buffers that gpu.cl names. */
#include "backends/cpu/dialect.h"
#include "backends/cpu/simd.h"
#include "benchmarks/inpaint/element.h"
#include "benchmarks/primitives/cpu_arrays.h"

#include "benchmarks/inpaint/cpu_tiles.h"

#include <string.h>

enum { PIECE_TILES = 16 };

static struct inpaint_image image_of(const struct cpu_call *call) {
    return *(const struct inpaint_image *)call->arguments;
}

KERNEL_INLINE uint32_t pack_word(const uint8_t *mask) {
    uint32_t word = 0;
    UNROLL
    for (int i = 0; i < INPAINT_WORD; i += 8) {
        uint64_t bytes;
        memcpy(&bytes, mask + i, sizeof bytes);
        word |= (uint32_t)(bytes * 0x0102040810204080U >> 56) << i;
    }
    return word;
}

/* Short runs are added in fp32, so that the sum keeps its precision. */
KERNEL_INLINE float sum_known(const float *pixels, const uint8_t *mask, uint32_t *bitmap,
                              size_t words) {
    const vu32 lane_bits = 1U << (vu32)simd_lane_numbers();
    double total = 0;
    for (size_t first = 0; first < words; first += 16) {
        vf32 sums = {0};
        for (size_t word = first; word < size_min(first + 16, words); word++) {
            simd_prefetch(pixels + word * INPAINT_WORD, 2048);
            simd_prefetch(pixels + word * INPAINT_WORD, 2048 + CACHE_LINE);
            const uint32_t bits = bitmap[word] = pack_word(mask + word * INPAINT_WORD);
            vf32 sum = {0};
            UNROLL
            for (int i = 0; i < INPAINT_WORD; i += F32_LANES)
                sum += (vf32)((vi32)simd_load(pixels + word * INPAINT_WORD + i) &
                              ((lane_bits << i & bits) == 0));
            sums += sum;
        }
        for (int lane = 0; lane < F32_LANES; lane++)
            total += sums[lane];
    }
    return (float)total;
}

static void inpaint_survey(const struct cpu_call *call) {
    const struct inpaint_image image = image_of(call);
    for (struct range tiles = {0}; cpu_has_item(call, image.tiles, PIECE_TILES, &tiles);
         tiles.begin++) {
        const size_t tile = tiles.begin;
        const size_t first = tile * INPAINT_TILE_WORDS;
        for (size_t channel = 0; channel < image.channels; channel++)
            ((float *)call->buffers[3])[channel * image.tiles + tile] =
                sum_known((const float *)call->buffers[0] + channel * plane_size(image) +
                              first * INPAINT_WORD,
                          (const uint8_t *)call->buffers[1] + first * INPAINT_WORD,
                          (uint32_t *)call->buffers[2] + first,
                          size_min(INPAINT_TILE_WORDS, plane_size(image) / INPAINT_WORD - first));
    }
}

static void inpaint_fill(const struct cpu_call *call) {
    const struct inpaint_image image = image_of(call);
    const uint8_t *mask = call->buffers[1];
    const struct range pixels = cpu_share(call, plane_size(image));
    for (size_t channel = 0; channel < image.channels; channel++) {
        float *plane = (float *)call->buffers[0] + channel * plane_size(image);
        const float mean = ((const float *)call->buffers[2])[channel] / image.known;
        for (size_t i = pixels.begin; i < pixels.end; i++) {
            if (mask[i])
                plane[i] = mean;
        }
    }
}

static void inpaint_naive(const struct cpu_call *call) {
    const struct inpaint_image image = image_of(call);
    const struct range rows = cpu_share(call, image.height);
    for (size_t channel = 0; channel < image.channels; channel++) {
        for (uint32_t y = (uint32_t)rows.begin; y < rows.end; y++) {
            const size_t start = channel * plane_size(image) + (size_t)y * image.pitch;
            const float *restrict in = (const float *)call->buffers[0] + start;
            float *restrict out = (float *)call->buffers[1] + start;
            const uint8_t *restrict mask =
                (const uint8_t *)call->buffers[2] + (size_t)y * image.pitch;
            for (uint32_t x = 0; x < image.pitch; x++)
                out[x] = mask[x] ? diffuse_pixel(in + x, x, y, image) : in[x];
        }
    }
}

CPU_KERNELS = {{"inpaint_survey", inpaint_survey},
               {"inpaint_fill", inpaint_fill},
               {"inpaint_naive", inpaint_naive},
               {"inpaint_tiles", inpaint_tiles},
               PRIMITIVE_CPU_KERNELS,
               {0}};
