#include "base/sizes.h"
#include "tests/support/arrays.h"
#include "tests/support/shell.h"

#include <jpeglib.h>
#include <png.h>
#include <stdlib.h>

TestSuite(image, IN_SCRATCH_FOLDER);

enum { WIDTH = 13, HEIGHT = 9 };

static unsigned level_at(size_t x, size_t y, size_t channel, int depth) {
    return (unsigned)(x * 4099 + y * 257 + channel * 21845) % (1U << depth);
}

static png_color palette_entry(unsigned index) {
    return (png_color){(png_byte)index, (png_byte)(255 - index), (png_byte)(index * 7)};
}

static void write_png(int type, int depth, int interlace) {
    FILE *file = fopen("a.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, depth, type, interlace, 0, 0);
    png_color palette[256];
    for (unsigned i = 0; i < 256; i++)
        palette[i] = palette_entry(i);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 1 << depth);
        png_set_tRNS(png, info, (const png_byte[]){0}, 1, NULL);
    }
    png_write_info(png, info);
    png_set_packing(png);
    const size_t channels = png_get_channels(png, info);
    png_byte samples[HEIGHT][WIDTH * 8];
    png_bytep rows[HEIGHT];
    for (size_t y = 0; y < HEIGHT; y++) {
        png_bytep next = rows[y] = samples[y];
        for (size_t i = 0; i < WIDTH * channels; i++) {
            const unsigned level = level_at(i / channels, y, i % channels, depth);
            if (depth == 16)
                *next++ = (png_byte)(level >> 8);
            *next++ = (png_byte)level;
        }
    }
    png_write_image(png, rows);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

static unsigned expected_sample(int type, int depth, size_t pixel, size_t channel) {
    if (type != PNG_COLOR_TYPE_PALETTE)
        return level_at(pixel % WIDTH, pixel / WIDTH, channel, depth) *
               (IMAGE_WHITE / ((1U << depth) - 1));
    const png_color colour = palette_entry(level_at(pixel % WIDTH, pixel / WIDTH, 0, depth));
    return 257U * (const png_byte[]){colour.red, colour.green, colour.blue}[channel];
}

Test(image, every_kind_of_png_gives_its_stored_values) {
    static const int kinds[][2] = {{PNG_COLOR_TYPE_GRAY, 1},       {PNG_COLOR_TYPE_GRAY, 4},
                                   {PNG_COLOR_TYPE_GRAY, 8},       {PNG_COLOR_TYPE_GRAY, 16},
                                   {PNG_COLOR_TYPE_PALETTE, 2},    {PNG_COLOR_TYPE_PALETTE, 8},
                                   {PNG_COLOR_TYPE_RGB, 8},        {PNG_COLOR_TYPE_RGB, 16},
                                   {PNG_COLOR_TYPE_GRAY_ALPHA, 8}, {PNG_COLOR_TYPE_GRAY_ALPHA, 16},
                                   {PNG_COLOR_TYPE_RGBA, 8},       {PNG_COLOR_TYPE_RGBA, 16}};
    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        const int type = kinds[i / 2][0];
        const int depth = kinds[i / 2][1];
        write_png(type, depth, i % 2 ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE);
        const struct image image = read_image("a.png");
        cr_assert(image.width == WIDTH && image.height == HEIGHT &&
                  image.channels == (type & PNG_COLOR_MASK_COLOR ? 3 : 1));
        size_t wrong = 0;
        for (size_t j = 0; j < image.width * image.height * image.channels; j++)
            wrong += image.samples[j] !=
                     expected_sample(type, depth, j / image.channels, j % image.channels);
        cr_expect_eq(wrong, 0, "type %d, depth %d, interlaced %zu", type, depth, i % 2);
    }
}

static void write_jpeg(J_COLOR_SPACE space, int channels, bool progressive) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    FILE *file = fopen("a.jpg", "wb");
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = channels;
    jpeg.in_color_space = space;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < HEIGHT; y++) {
        unsigned char row[WIDTH * 4];
        for (int i = 0; i < WIDTH * channels; i++)
            row[i] = (unsigned char)(5 * (i / channels) + 3 * y + 40 * (i % channels));
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(file);
}

Test(image, grey_colour_and_progressive_jpegs_give_their_ramp) {
    for (int kind = 0; kind < 4; kind++) {
        const int channels = kind % 2 ? 3 : 1;
        write_jpeg(channels == 3 ? JCS_RGB : JCS_GRAYSCALE, channels, kind >= 2);
        const struct image image = read_image("a.jpg");
        cr_assert(image.width == WIDTH && image.height == HEIGHT &&
                  (int)image.channels == channels);
        for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
            const int pixel = i / channels;
            const int ramp = 5 * (pixel % WIDTH) + 3 * (pixel / WIDTH) + 40 * (i % channels);
            cr_assert_leq(abs(image.samples[i] / 257 - ramp), 2);
        }
    }
}

Test(image, damaged_and_unsupported_images_are_refused_with_a_remedy) {
    write_png(PNG_COLOR_TYPE_RGB, 16, PNG_INTERLACE_NONE);
    write_jpeg(JCS_RGB, 3, false);
    succeed("head -c -30 a.png >cut.png; head -c -30 a.jpg >cut.jpg; echo GIF89a.... >a.gif");
    expect_refusal("run heat --input cut.png", "cut.png: is a damaged PNG (it is cut off)");
    expect_refusal("run heat --input cut.jpg", "it is cut off");
    expect_refusal("run heat --input a.gif", "ffmpeg -i");
    write_jpeg(JCS_CMYK, 4, false);
    expect_refusal("run heat --input a.jpg", "CMYK");
}
