/* The pictures that --save puts beside the arrays. They need no gnuplot. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

struct colour {
    unsigned char red, green, blue;
};

struct picture {
    size_t width, height;
    struct colour *pixels;
};

/* All white. */
bool picture_create(struct picture *picture, size_t width, size_t height, struct error *error);

/* Writes a PNG and frees the picture. */
bool picture_finish(struct picture *picture, const char *path, struct error *error);

/* Writes it as a small JPEG, stretched if it is very long or tall, and frees it. */
bool picture_finish_small(struct picture *picture, const char *path, struct error *error);

/* Scaled to that size. */
bool picture_write_jpeg(const struct picture *picture, size_t width, size_t height, FILE *file);

/* What falls outside the picture is left out. */
void picture_fill(struct picture *picture, long x, long y, long width, long height,
                  struct colour colour);

enum { GLYPH_ADVANCE = 12, GLYPH_HEIGHT = 14 };

/* In black, from its top left corner. There are glyphs for axes only: digits and "-./emnpsuCDIPSU".
 */
void picture_label(struct picture *picture, long x, long y, const char *text);

/* Dark blue at 0 to yellow at 1, rising steadily in lightness. */
struct colour colour_ramp(double level);

/* A large 2-D array shown by its every n-th element, on the ramp from its least to its most. */
struct preview {
    size_t step;
    size_t width, height;
    double *values;
};

bool preview_create(struct preview *preview, size_t width, size_t height, struct error *error);
void preview_note(struct preview *preview, size_t row, size_t column, double value);

/* Both free the preview. The second writes a PNG. */
bool preview_draw(struct preview *preview, struct picture *picture, struct error *error);
bool preview_finish(struct preview *preview, const char *path, struct error *error);
