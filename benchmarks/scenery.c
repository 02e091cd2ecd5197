#include "benchmarks/scenery.h"

#include "base/random.h"
#include "base/sizes.h"

#include <stdbool.h>

enum { CHUNK = 512, GLITTER_PERIOD = 256, GLITTER_SIDE = 24, GLITTER_START = 40 };
enum seed {
    REGION_SEED = 100,
    SHADE_SEED = 110,
    TEXTURE_SEED = 120,
    KIND_SEED = 130,
    GLITTER_SEED
};

struct span {
    size_t row, left, count;
};

static float lattice(uint64_t seed, size_t row, size_t column) {
    return random_unit(seed, (uint64_t)row << 32 | column) - 0.5F;
}

/* Adds noise that is linear between random values 2^`scale` pixels apart. */
static void add_octave(float *values, struct span span, uint64_t seed, int scale, float amplitude) {
    const size_t cell = (size_t)1 << scale;
    const size_t row = span.row >> scale;
    const float down = (float)(span.row % cell) / (float)cell;
    float before = 0;
    for (size_t first = span.left >> scale, column = first, i = 0; i < span.count; column++) {
        const float above = lattice(seed, row, column);
        const float after = amplitude * (above + down * (lattice(seed, row + 1, column) - above));
        const float slope = (after - before) / (float)cell;
        for (; column > first && i < span.count && span.left + i < column * cell; i++)
            values[i] += before + slope * (float)(int)((span.left + i) & (cell - 1));
        before = after;
    }
}

static unsigned char to_byte(float value) {
    return (unsigned char)(value < 0 ? 0 : value > 255 ? 255 : value);
}

static bool glitters(size_t position) {
    return position % GLITTER_PERIOD - GLITTER_START < GLITTER_SIDE;
}

static void draw_span(struct span span, unsigned char *rgb) {
    float region[CHUNK] = {0};
    float shade[CHUNK] = {0};
    float texture[CHUNK] = {0};
    add_octave(region, span, REGION_SEED, 8, 9);
    add_octave(region, span, REGION_SEED + 1, 6, 2.5F);
    add_octave(region, span, REGION_SEED + 2, 4, 0.6F);
    add_octave(shade, span, SHADE_SEED, 9, 70);
    add_octave(shade, span, SHADE_SEED + 1, 5, 26);
    add_octave(texture, span, TEXTURE_SEED, 3, 70);
    add_octave(texture, span, TEXTURE_SEED + 1, 1, 62);
    for (size_t i = 0; i < span.count; i++, rgb += 3) {
        const uint64_t kind = random_bits(KIND_SEED, (uint64_t)(int)(region[i] + 16));
        const float light = 40 + (float)(kind >> 24 & 127) + shade[i] +
                            texture[i] * (float)(kind >> 32 & 255) / 255;
        for (int channel = 0; channel < 3; channel++)
            rgb[channel] = to_byte(light + (float)(kind >> 8 * channel & 63));
        if (!glitters(span.row) || !glitters(span.left + i))
            continue;
        const uint64_t glint =
            random_bits(GLITTER_SEED, (uint64_t)span.row << 32 | (span.left + i));
        for (int channel = 0; channel < 3; channel++)
            rgb[channel] = glint >> channel & 1 ? 255 : 0;
    }
}

void scenery_row(size_t row, size_t left, size_t count, unsigned char *rgb) {
    for (size_t done = 0; done < count; done += CHUNK)
        draw_span((struct span){row, left + done, size_min(CHUNK, count - done)}, rgb + 3 * done);
}
