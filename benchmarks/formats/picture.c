#include "benchmarks/formats/picture.h"

#include "base/sizes.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

bool picture_create(struct picture *picture, size_t width, size_t height, struct error *error) {
    const size_t bytes = size_multiply(width * height, sizeof(struct colour));
    *picture = (struct picture){width, height, malloc(bytes)};
    if (!picture->pixels)
        return FAIL(error, "out of memory for a picture");
    memset(picture->pixels, 255, bytes);
    return true;
}

bool picture_finish(struct picture *picture, const char *path, struct error *error) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)picture->width,
                     .height = (png_uint_32)picture->height,
                     .format = PNG_FORMAT_RGB};
    const bool written = png_image_write_to_file(&png, path, 0, picture->pixels, 0, NULL);
    free(picture->pixels);
    picture->pixels = NULL;
    return written || FAIL(error, "cannot write %s: %s", path, png.message);
}

void picture_fill(struct picture *picture, long x, long y, long width, long height,
                  struct colour colour) {
    for (long row = y < 0 ? 0 : y; row < y + height && row < (long)picture->height; row++) {
        for (long column = x < 0 ? 0 : x; column < x + width && column < (long)picture->width;
             column++)
            picture->pixels[(size_t)row * picture->width + (size_t)column] = colour;
    }
}

void picture_label(struct picture *picture, long x, long y, const char *text) {
    static const char letters[] = "0123456789-./msCDPSenpuUI";
    /* Seven rows of five dots each. */
    static const unsigned char glyphs[][7] = {
        {14, 17, 17, 17, 17, 17, 14}, {4, 12, 4, 4, 4, 4, 14},      {14, 17, 1, 2, 4, 8, 31},
        {30, 1, 1, 14, 1, 1, 30},     {2, 6, 10, 18, 31, 2, 2},     {31, 16, 30, 1, 1, 17, 14},
        {6, 8, 16, 30, 17, 17, 14},   {31, 1, 2, 4, 4, 4, 4},       {14, 17, 17, 14, 17, 17, 14},
        {14, 17, 17, 15, 1, 2, 12},   {0, 0, 0, 14, 0, 0, 0},       {0, 0, 0, 0, 0, 0, 4},
        {1, 2, 2, 4, 8, 8, 16},       {0, 0, 30, 21, 21, 21, 21},   {0, 0, 15, 16, 14, 1, 30},
        {14, 17, 16, 16, 16, 17, 14}, {30, 17, 17, 17, 17, 17, 30}, {30, 17, 17, 30, 16, 16, 16},
        {15, 16, 16, 14, 1, 1, 30},   {0, 0, 14, 17, 31, 16, 14},   {0, 0, 22, 25, 17, 17, 17},
        {0, 0, 30, 17, 30, 16, 16},   {0, 0, 17, 17, 17, 19, 13},   {17, 17, 17, 17, 17, 17, 14},
        {14, 4, 4, 4, 4, 4, 14},
    };
    const long dot = GLYPH_HEIGHT / 7;
    for (; *text; text++, x += GLYPH_ADVANCE) {
        const char *letter = strchr(letters, *text);
        for (int i = 0; letter && i < 7 * 5; i++) {
            if (glyphs[letter - letters][i / 5] >> (4 - i % 5) & 1)
                picture_fill(picture, x + dot * (i % 5), y + dot * (i / 5), dot, dot,
                             (struct colour){0});
        }
    }
}

struct colour colour_ramp(double level) {
    static const double stops[][3] = {
        {12, 14, 52}, {44, 72, 140}, {30, 142, 146}, {112, 200, 100}, {252, 234, 60}};
    const size_t last = COUNT_OF(stops) - 1;
    const double position = fmin(fmax(level, 0), 1) * (double)last;
    const size_t stop = size_min((size_t)position, last - 1);
    unsigned char parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = (unsigned char)lround(
            stops[stop][i] + (position - (double)stop) * (stops[stop + 1][i] - stops[stop][i]));
    return (struct colour){parts[0], parts[1], parts[2]};
}

bool preview_create(struct preview *preview, size_t width, size_t height, struct error *error) {
    const size_t longest_side = 1024;
    const size_t step = size_divide_up(size_max(width, height), longest_side);
    *preview = (struct preview){step, size_divide_up(width, step), size_divide_up(height, step), 0};
    preview->values = calloc(preview->width * preview->height, sizeof *preview->values);
    return preview->values || FAIL(error, "out of memory for a picture");
}

void preview_note(struct preview *preview, size_t row, size_t column, double value) {
    if (row % preview->step == 0 && column % preview->step == 0)
        preview->values[row / preview->step * preview->width + column / preview->step] = value;
}

bool preview_draw(struct preview *preview, struct picture *picture, struct error *error) {
    const size_t count = preview->width * preview->height;
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, preview->values[i]);
        most = fmax(most, preview->values[i]);
    }
    const bool created = picture_create(picture, preview->width, preview->height, error);
    for (size_t i = 0; created && i < count; i++)
        picture->pixels[i] =
            colour_ramp(most > least ? (preview->values[i] - least) / (most - least) : 0);
    free(preview->values);
    preview->values = NULL;
    return created;
}

bool preview_finish(struct preview *preview, const char *path, struct error *error) {
    struct picture picture;
    return preview_draw(preview, &picture, error) && picture_finish(&picture, path, error);
}
