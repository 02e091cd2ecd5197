#include "tests/support/arrays.h"

#include "benchmarks/formats/npy.h"
#include "tests/support/shell.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

struct file_view read_file(const char *path) {
    struct file_view view;
    struct error error;
    cr_assert(file_view_open(path, &view, &error), "%s", error.message);
    const struct file_view copy = {memcpy(keep(malloc(view.size)), view.data, view.size),
                                   view.size};
    file_view_close(&view);
    return copy;
}

void write_file(const char *path, const void *data, size_t bytes) {
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(data, 1, bytes, file) == bytes && fclose(file) == 0);
}

struct array read_array(const char *path) {
    const struct file_view view = read_file(path);
    struct npy_array stored;
    struct error error;
    cr_assert(npy_parse(&view, &stored, &error), "%s: %s", path, error.message);
    struct array array = {.dimensions = stored.dimensions, .count = 1};
    cr_assert(array.dimensions <= 4);
    for (size_t i = 0; i < array.dimensions; i++)
        array.count *= array.shape[i] = stored.shape[i];
    array.values = keep(calloc(array.count, sizeof(double)));
    for (size_t i = 0; i < array.count; i++)
        array.values[i] = npy_value(&stored, i);
    return array;
}

void write_array(const char *path, const double *values, size_t height, size_t width) {
    struct error error;
    FILE *file =
        npy_create(path, NUMBER_IEEE, sizeof *values, (size_t[]){height, width}, 2, &error);
    cr_assert(file, "%s", error.message);
    fwrite(values, sizeof *values, height * width, file);
    cr_assert(file_close(file, path, &error), "%s", error.message);
}

struct image read_image(const char *path) {
    const struct file_view view = read_file(path);
    struct image image;
    struct error error;
    cr_assert(image_decode(&view, &image, &error), "%s: %s", path, error.message);
    keep(image.samples);
    return image;
}

void write_image(const char *path, const unsigned char *samples, size_t width, size_t height,
                 size_t channels) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)width,
                     .height = (png_uint_32)height,
                     .format = channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB};
    cr_assert(png_image_write_to_file(&png, path, 0, samples, 0, NULL), "%s", png.message);
}
