/* The tuned CPU kernels up to the bitmap of points. */
#pragma once

#include "backends/cpu/dialect.h"
#include "backends/cpu/simd.h"
#include "base/sizes.h"
#include "benchmarks/surf/detection.h"

#include <string.h>

KERNEL_INLINE void add_row(uint32_t *restrict columns, const uint8_t *pixels, size_t width) {
    for (size_t x = 0; x < width; x++)
        columns[x] += pixels[x];
}

/* Each thread starts from the column sums of the bands above it. It takes the rows that it has in
 * the next kernel, which then finds them in its cache. */
static void surf_integrate(const struct cpu_call *call) {
    const struct surf_frame frame = *(const struct surf_frame *)call->arguments;
    const size_t width = frame.width;
    const uint8_t *pixels =
        (const uint8_t *)call->buffers[0] + (size_t)frame.number * frame.height * width;
    uint32_t *integral = call->buffers[1];
    uint16_t *band_sums = call->buffers[2];
    const struct range rows = cpu_share(call, frame.height);
    const struct range bands = {rows.begin / SURF_BAND, rows.end / SURF_BAND};
    for (size_t band = bands.begin; call->thread + 1 < call->threads && band < bands.end; band++) {
        uint16_t *restrict sums = memset(band_sums + band * width, 0, width * sizeof *sums);
        for (size_t y = band * SURF_BAND; y < (band + 1) * SURF_BAND; y++) {
            for (size_t x = 0; x < width; x++)
                sums[x] += pixels[y * width + x];
        }
    }
    uint32_t *restrict columns = memset(call->scratch, 0, frame.pitch * sizeof *columns);
    for (size_t y = bands.begin * SURF_BAND; y < rows.begin; y++)
        add_row(columns, pixels + y * width, width);
    cpu_barrier();
    if (call->thread == 0)
        memset(integral, 0, frame.pitch * sizeof *integral);
    for (size_t band = 0; band < bands.begin; band++) {
        for (size_t x = 0; x < width; x++)
            columns[x] += band_sums[band * width + x];
    }
    for (size_t y = rows.begin; y < rows.end; y++) {
        add_row(columns, pixels + y * width, width);
        vu32 before = {0};
        for (size_t x = 0; x <= width; x += F32_LANES) {
            const vu32 own = *(const vu32 *)(columns + x);
            const vu32 through = simd_running_sums(own);
            *(vu32 *)(integral + (y + 1) * frame.pitch + x) = before + through - own;
            before += through[F32_LANES - 1];
        }
    }
}

/* The filters are separable: rows of the integral image are combined first, and columns of that
 * next. It takes 10 whole-row loads and 10 strided ones, for the boxes' 32. */
KERNEL_INLINE void respond_row(const uint32_t *at, struct surf_frame frame, struct surf_layer layer,
                               uint32_t *scratch, float *restrict out, ptrdiff_t step) {
    const ptrdiff_t pitch = frame.pitch;
    const ptrdiff_t lobe = layer.filter / 3;
    const ptrdiff_t reach = layer.filter / 2;
    const ptrdiff_t core = lobe / 2;
    uint32_t *restrict xx = scratch;
    uint32_t *restrict yy = scratch + pitch;
    uint32_t *restrict xy = scratch + 2 * pitch;
    INDEPENDENT
    for (ptrdiff_t x = 0; x < pitch; x++) {
        xx[x] = at[x + lobe * pitch] - at[x + (1 - lobe) * pitch];
        yy[x] = at[x + (reach + 1) * pitch] - at[x - reach * pitch] -
                3 * (at[x + (core + 1) * pitch] - at[x - core * pitch]);
        xy[x] = at[x] - at[x - lobe * pitch] - at[x + (lobe + 1) * pitch] + at[x + pitch];
    }
    INDEPENDENT
    for (ptrdiff_t column = layer.columns.first; column < layer.columns.end; column++) {
        const ptrdiff_t x = column * step;
        out[column] =
            determinant(xx[x + reach + 1] - xx[x - reach] - 3 * (xx[x + core + 1] - xx[x - core]),
                        yy[x + lobe] - yy[x + 1 - lobe],
                        xy[x + lobe + 1] - xy[x + 1] - xy[x] + xy[x - lobe], layer.weight);
    }
}

/* All layers of a row together, while the integral image around it is in the cache. */
static void surf_hessian_rows(const struct cpu_call *call) {
    const struct surf_frame frame = *(const struct surf_frame *)call->arguments;
    const struct surf_layout *layout = call->buffers[1];
    const struct range rows = cpu_share(call, frame.height);
    for (uint32_t y = (uint32_t)rows.begin; y < rows.end; y++) {
        const uint32_t *at = (const uint32_t *)call->buffers[0] + (size_t)y * frame.pitch;
        for (size_t i = 0; i < SURF_LAYERS && y % (1U << layout->layers[i].shift) == 0; i++) {
            const struct surf_layer layer = layout->layers[i];
            const uint32_t row = y >> layer.shift;
            float *out = (float *)call->buffers[2] + layer.start + (size_t)row * layer.pitch;
            if (!within(layer.rows, row))
                continue;
            if (layer.shift == 1)
                respond_row(at, frame, layer, call->scratch, out, 2);
            else if (layer.shift == 2)
                respond_row(at, frame, layer, call->scratch, out, 4);
            else
                respond_row(at, frame, layer, call->scratch, out, (ptrdiff_t)1 << layer.shift);
        }
    }
}

/* A bit for each of 32 responses that reaches the threshold, and tops the four next to it. */
KERNEL_INLINE uint32_t promising(struct patch patch, float threshold) {
    uint32_t bits = 0;
    UNROLL
    for (int i = 0; i < 32; i += F32_LANES) {
        const float *at = patch.centre + i;
        const vf32 value = simd_load(at);
        bits |=
            simd_bits((value >= threshold) & (value > simd_load(at - patch.right)) &
                      (value > simd_load(at + patch.right)) & (value > simd_load(at - patch.down)) &
                      (value > simd_load(at + patch.down)))
            << i;
    }
    return bits;
}

static void search_row(const float *responses, const struct surf_layout *layout, struct place place,
                       float threshold, uint32_t *words) {
    const struct surf_triple *triple = &layout->triples[place.triple];
    struct patch patch = patch_of(responses, layout, place, 1);
    const uint32_t stride = (uint32_t)patch.right;
    for (uint32_t left = 0; left < triple->columns.end * stride; left += 32, patch.centre += 32) {
        uint32_t bits = promising(patch, threshold) & (stride == 1 ? ~0U : 0x55555555U);
        for (; bits != 0; bits &= bits - 1) {
            place.column = (left + (uint32_t)__builtin_ctz(bits)) >> (stride - 1);
            if (is_point(responses, layout, place, threshold))
                words[place.column / 32] |= 1U << place.column % 32;
        }
    }
}

static void surf_maxima_rows(const struct cpu_call *call) {
    const struct surf_frame frame = *(const struct surf_frame *)call->arguments;
    const struct surf_layout *layout = call->buffers[1];
    for (uint32_t i = 0; i < SURF_TRIPLES; i++) {
        const struct surf_triple *triple = &layout->triples[i];
        const uint32_t end = i + 1 < SURF_TRIPLES ? triple[1].first_word : frame.words;
        const struct range rows =
            cpu_share(call, (end - triple->first_word) / triple->words_across);
        for (uint32_t row = (uint32_t)rows.begin; row < rows.end; row++) {
            uint32_t *words = (uint32_t *)call->buffers[2] + triple->first_word +
                              (size_t)row * triple->words_across;
            memset(words, 0, triple->words_across * sizeof *words);
            if (within(triple->rows, row))
                search_row(call->buffers[0], layout, (struct place){i, 0, row}, frame.threshold,
                           words);
        }
    }
}
