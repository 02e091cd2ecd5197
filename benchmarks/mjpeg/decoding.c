#include "benchmarks/mjpeg/decoding.h"

#include "benchmarks/mjpeg/reference.h"

#include <setjmp.h>
#include <string.h>

#include <jpeglib.h>

struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf failure;
};

static void give_up(j_common_ptr jpeg) {
    longjmp(((struct decoder *)jpeg)->failure, 1);
}

static void heed_warning(j_common_ptr jpeg, int level) {
    if (level < 0)
        give_up(jpeg);
}

/* The kernels copy the header, so what libjpeg makes of it is checked too. */
static bool is_as_defined(const struct jpeg_decompress_struct *jpeg, const struct movie *movie) {
    bool same = jpeg->image_width == movie->layout.width &&
                jpeg->image_height == movie->layout.height && jpeg->jpeg_color_space == JCS_YCbCr &&
                !jpeg->progressive_mode && jpeg->restart_interval > 0;
    for (int component = 0; same && component < 3; component++) {
        const jpeg_component_info *info = &jpeg->comp_info[component];
        same = info->h_samp_factor == (component ? 1 : 2) &&
               info->v_samp_factor == info->h_samp_factor;
        for (int i = 0; i < 64; i++)
            same &= (float)info->quant_table->quantval[i] == movie->tables.steps[component > 0][i];
    }
    return same;
}

static void check_mcu_row(struct decoder *decoder, jvirt_barray_ptr *planes,
                          const struct problem *problem, size_t frame, JDIMENSION row,
                          struct deviation *deviation) {
    const struct movie *movie = problem->data;
    JBLOCKARRAY rows[3];
    for (int component = 0; component < 3; component++) {
        const JDIMENSION count = component ? 1 : 2;
        rows[component] = decoder->jpeg.mem->access_virt_barray(
            (j_common_ptr)decoder, planes[component], count * row, count, FALSE);
    }
    for (size_t x = 0; x < movie->layout.mcus_across; x++) {
        struct quantised_mcu found;
        for (size_t block = 0; block < MJPEG_MCU_BLOCKS; block++)
            memcpy(found.blocks[block],
                   block < 4 ? rows[0][block / 2][2 * x + block % 2] : rows[block - 3][0][x],
                   sizeof(JBLOCK));
        mjpeg_check_mcu(problem, frame, (size_t)row * movie->layout.mcus_across + x, &found,
                        deviation);
    }
}

static bool decode(struct decoder *decoder, const struct problem *problem, size_t frame,
                   const unsigned char *stream, size_t bytes, struct deviation *deviation) {
    if (setjmp(decoder->failure))
        return false;
    const struct movie *movie = problem->data;
    jpeg_create_decompress(&decoder->jpeg);
    jpeg_mem_src(&decoder->jpeg, stream, bytes);
    jpeg_read_header(&decoder->jpeg, TRUE);
    jvirt_barray_ptr *planes = jpeg_read_coefficients(&decoder->jpeg);
    if (decoder->jpeg.src->bytes_in_buffer > 0 || !is_as_defined(&decoder->jpeg, movie))
        return false;
    for (JDIMENSION row = 0; row < movie->layout.mcus / movie->layout.mcus_across; row++)
        check_mcu_row(decoder, planes, problem, frame, row, deviation);
    return true;
}

void mjpeg_check_stream(const struct problem *problem, size_t frame, const unsigned char *stream,
                        size_t bytes, struct deviation *deviation) {
    const struct movie *movie = problem->data;
    struct decoder decoder = {.jpeg.err = jpeg_std_error(&decoder.errors)};
    decoder.errors.error_exit = give_up;
    decoder.errors.emit_message = heed_warning;
    if (bytes <= movie->layout.header_bytes ||
        memcmp(stream, movie->tables.header, movie->layout.header_bytes) != 0 ||
        !decode(&decoder, problem, frame, stream, bytes, deviation))
        deviation_note(deviation, NAN, "the stream", frame, 0);
    jpeg_destroy_decompress(&decoder.jpeg);
}
