#include "benchmarks/formats/image.h"

#include "base/host_limits.h"
#include "base/sizes.h"
#include "base/text.h"

#include <jpeglib.h>
#include <png.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <jerror.h>

/* Both libraries report errors by a jump, so all that a decoder owns lives in here. */
struct decoder {
    const struct file_view *file;
    size_t position;
    struct image *image;
    struct error *error;
    jmp_buf failure;
};

static bool is_png(const struct file_view *file) {
    return file->size >= 8 && png_sig_cmp(file->data, 0, 8) == 0;
}

bool image_recognise(const struct file_view *file) {
    return is_png(file) || (file->size >= 3 && memcmp(file->data, "\xFF\xD8\xFF", 3) == 0);
}

static bool allocate(struct decoder *decoder, size_t width, size_t height, size_t channels) {
    struct image *image = decoder->image;
    *image = (struct image){width, height, channels, NULL};
    /* The most that deflate makes of one bit a pixel, and Huffman codes of one bit a block. */
    const size_t pixels_in_byte = is_png(decoder->file) ? 8 * 1032 : 8 * 64;
    if (width * height / pixels_in_byte > decoder->file->size)
        return FAIL(decoder->error,
                    "is cut off: %zu bytes cannot hold %zu x %zu pixels; copy it again",
                    decoder->file->size, width, height);
    const size_t bytes = size_multiply(width * height, channels * sizeof *image->samples);
    if (bytes <= host_memory_available())
        image->samples = malloc(bytes);
    return image->samples ||
           FAIL(decoder->error, "%zu x %zu pixels need %s of memory; use a smaller image", width,
                height, text_bytes((double)bytes).text);
}

static void png_failed(png_structp png, const char *message) {
    struct decoder *decoder = png_get_error_ptr(png);
    error_set(decoder->error, "is a damaged PNG (%s); copy or export it again", message);
    longjmp(decoder->failure, 1);
}

static void png_warned(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static void png_supply(png_structp png, unsigned char *data, size_t bytes) {
    struct decoder *decoder = png_get_io_ptr(png);
    if (bytes > decoder->file->size - decoder->position)
        png_error(png, "it is cut off");
    memcpy(data, decoder->file->data + decoder->position, bytes);
    decoder->position += bytes;
}

static bool read_png(struct decoder *decoder, png_structp png, png_infop info) {
    if (setjmp(decoder->failure))
        return false;
    png_set_read_fn(png, decoder, png_supply);
    png_read_info(png, info);
    png_set_expand_16(png);
    png_set_strip_alpha(png);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (!allocate(decoder, png_get_image_width(png, info), png_get_image_height(png, info),
                  png_get_channels(png, info)))
        return false;
    const struct image *image = decoder->image;
    for (int pass = 0; pass < passes; pass++) {
        for (size_t y = 0; y < image->height; y++)
            png_read_row(png, (png_bytep)&image->samples[y * image->width * image->channels], NULL);
    }
    png_read_end(png, NULL);
    return true;
}

static bool decode_png(struct decoder *decoder) {
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, decoder, png_failed, png_warned);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    const bool decoded =
        info ? read_png(decoder, png, info) : FAIL(decoder->error, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    return decoded;
}

static void jpeg_failed(j_common_ptr jpeg) {
    struct decoder *decoder = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    error_set(decoder->error, "is a damaged or unsupported JPEG (%s); copy or export it again",
              jpeg->err->msg_code == JWRN_JPEG_EOF ? "it is cut off" : message);
    longjmp(decoder->failure, 1);
}

/* After most warnings libjpeg invents pixels. Cameras cause the two harmless ones. */
static void jpeg_warned(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR)
        jpeg_failed(jpeg);
}

static bool read_jpeg(struct decoder *decoder, struct jpeg_decompress_struct *jpeg) {
    if (setjmp(decoder->failure))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, decoder->file->data, decoder->file->size);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->num_components != 1 && jpeg->num_components != 3)
        return FAIL(decoder->error, "is a CMYK JPEG; convert it: ffmpeg -i FILE image.png");
    if (!allocate(decoder, jpeg->image_width, jpeg->image_height, (size_t)jpeg->num_components))
        return false;
    jpeg_start_decompress(jpeg);
    const struct image *image = decoder->image;
    const size_t row_length = image->width * image->channels;
    for (size_t y = 0; y < image->height; y++) {
        uint16_t *row = &image->samples[y * row_length];
        unsigned char *narrow = (unsigned char *)row;
        jpeg_read_scanlines(jpeg, &narrow, 1);
        for (size_t i = row_length; i-- > 0;)
            row[i] = narrow[i] * (IMAGE_WHITE / 255);
    }
    jpeg_finish_decompress(jpeg);
    return true;
}

static bool decode_jpeg(struct decoder *decoder) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = decoder};
    errors.error_exit = jpeg_failed;
    errors.emit_message = jpeg_warned;
    const bool decoded = read_jpeg(decoder, &jpeg);
    jpeg_destroy_decompress(&jpeg);
    return decoded;
}

bool image_decode(const struct file_view *file, struct image *image, struct error *error) {
    *image = (struct image){0};
    if (!image_recognise(file))
        return FAIL(error, "is neither PNG nor JPEG; convert it: ffmpeg -i FILE image.png");
    struct decoder decoder = {.file = file, .image = image, .error = error};
    const bool decoded = is_png(file) ? decode_png(&decoder) : decode_jpeg(&decoder);
    if (!decoded)
        image_free(image);
    return decoded;
}

void image_free(struct image *image) {
    free(image->samples);
    *image = (struct image){0};
}

double image_grey(const struct image *image, size_t pixel) {
    const uint16_t *sample = &image->samples[pixel * image->channels];
    if (image->channels == 1)
        return (double)sample[0] / IMAGE_WHITE;
    return (0.299 * sample[0] + 0.587 * sample[1] + 0.114 * sample[2]) / IMAGE_WHITE;
}
