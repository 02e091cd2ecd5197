/* Prints the pixels a second of libjpeg-turbo on the standard job of the mjpeg case: the same
 * frames, quality and sampling, from RGB to memory, a frame to each OpenMP thread. */
#include "base/clock.h"
#include "base/statistics.h"
#include "benchmarks/mjpeg/movie.h"
#include "benchmarks/workload.h"

#include <stdlib.h>

#include <jpeglib.h>

static void encode(const struct problem *problem, size_t frame, unsigned char *stream,
                   unsigned long bytes) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &stream, &bytes);
    jpeg.image_width = (JDIMENSION)problem_count(problem, FOOTAGE_WIDTH);
    jpeg.image_height = (JDIMENSION)problem_count(problem, FOOTAGE_HEIGHT);
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, (int)problem->values[MJPEG_QUALITY], TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    while (jpeg.next_scanline < jpeg.image_height) {
        JSAMPROW rows[16];
        JDIMENSION count = 0;
        for (; count < 16 && jpeg.next_scanline + count < jpeg.image_height; count++)
            rows[count] =
                mjpeg_row(problem, frame * jpeg.image_height + jpeg.next_scanline + count);
        jpeg_write_scanlines(&jpeg, rows, count);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
}

int main(void) {
    struct problem problem;
    struct error error;
    const struct bench_case *bench = case_named("mjpeg");
    if (!problem_define(&(struct request){bench, SIZE_STANDARD}, &problem, &error) ||
        !problem_share(&problem, &error) || !bench->solve(&problem, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const size_t frames = problem_count(&problem, FOOTAGE_FRAMES);
    const size_t frame_bytes = problem.shared_bytes / frames;
    unsigned char *streams = malloc(problem.shared_bytes);
    struct samples seconds = {0};
    while (streams && seconds.count < 11) {
        const double start = clock_seconds();
#pragma omp parallel for
        for (size_t frame = 0; frame < frames; frame++)
            encode(&problem, frame, streams + frame * frame_bytes, frame_bytes);
        seconds.values[seconds.count++] = clock_seconds() - start;
    }
    printf("%g\n",
           bench->count(&problem, bench->variants).units / estimate_median(&seconds).median);
    free(streams);
    problem_release(&problem);
    return 0;
}
