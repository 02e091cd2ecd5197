/* Pictures as JPEG. */
#include "benchmarks/formats/picture.h"

#include "base/files.h"
#include "base/sizes.h"

#include <setjmp.h>
#include <stdlib.h>

#include <jpeglib.h>

enum { WIDTH = 320, LEAST_HEIGHT = 160, MOST_HEIGHT = 320, QUALITY = 85 };

static struct colour mean_of(const struct picture *picture, size_t x, size_t y, size_t width,
                             size_t height) {
    const size_t left = x * picture->width / width;
    const size_t top = y * picture->height / height;
    const size_t across = size_max((x + 1) * picture->width / width - left, 1);
    const size_t count = across * size_max((y + 1) * picture->height / height - top, 1);
    size_t sums[3] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct colour pixel =
            picture->pixels[(top + i / across) * picture->width + left + i % across];
        sums[0] += pixel.red;
        sums[1] += pixel.green;
        sums[2] += pixel.blue;
    }
    const size_t divisor = size_max(count, 1);
    return (struct colour){sums[0] / divisor, sums[1] / divisor, sums[2] / divisor};
}

static void give_up(j_common_ptr jpeg) {
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

static bool encode(struct jpeg_compress_struct *jpeg, const struct picture *picture, size_t width,
                   size_t height, struct colour *row, FILE *file) {
    if (setjmp(*(jmp_buf *)jpeg->client_data))
        return false;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, file);
    jpeg->image_width = (JDIMENSION)width;
    jpeg->image_height = (JDIMENSION)height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height) {
        for (size_t x = 0; x < width; x++)
            row[x] = mean_of(picture, x, jpeg->next_scanline, width, height);
        jpeg_write_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
    }
    jpeg_finish_compress(jpeg);
    return true;
}

bool picture_write_jpeg(const struct picture *picture, size_t width, size_t height, FILE *file) {
    jmp_buf failure;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &failure};
    errors.error_exit = give_up;
    struct colour *row = calloc(width, sizeof *row);
    const bool encoded = row && encode(&jpeg, picture, width, height, row, file);
    jpeg_destroy_compress(&jpeg);
    free(row);
    return encoded;
}

bool picture_finish_small(struct picture *picture, const char *path, struct error *error) {
    const size_t height =
        size_min(size_max(WIDTH * picture->height / picture->width, LEAST_HEIGHT), MOST_HEIGHT);
    FILE *file = file_create(path, error);
    const bool encoded = file && (picture_write_jpeg(picture, WIDTH, height, file) ||
                                  FAIL(error, "cannot write %s", path));
    free(picture->pixels);
    picture->pixels = NULL;
    return file && file_close(file, path, error) && encoded;
}
