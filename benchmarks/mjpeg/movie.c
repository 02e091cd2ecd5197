#include "benchmarks/mjpeg/movie.h"

#include "base/sizes.h"
#include "benchmarks/scenery.h"
#include "benchmarks/workload.h"

#include <stdlib.h>

/* Pixels that the synthetic camera pans from one frame to the next. */
enum { PAN_ACROSS = 13, PAN_DOWN = 5 };

/* Kernels store whole words beyond a code's end. */
enum { SLOT_SPARE_BYTES = 8 };

static bool read_still(struct problem *problem, struct movie *movie, struct error *error) {
    if (!file_view_reach(&problem->input, SIZE_MAX, error) ||
        !image_decode(&problem->input, &movie->still, error))
        return false;
    problem->values[MJPEG_WIDTH] = (double)movie->still.width;
    problem->values[MJPEG_HEIGHT] = (double)movie->still.height;
    if (!problem->given[MJPEG_FRAMES])
        problem->values[MJPEG_FRAMES] = 1;
    return true;
}

static bool read_input(struct problem *problem, struct movie *movie, struct error *error) {
    if (image_recognise(&problem->input))
        return read_still(problem, movie, error);
    if (!y4m_recognise(&problem->input))
        return FAIL(error,
                    "is not Y4M, PNG or JPEG; convert it: ffmpeg -i FILE -pix_fmt yuv420p -f "
                    "yuv4mpegpipe - | archbench run mjpeg --input -");
    if (!y4m_read(&problem->input, problem_count(problem, MJPEG_FRAMES), &movie->video, error))
        return false;
    problem->values[MJPEG_WIDTH] = (double)movie->video.width;
    problem->values[MJPEG_HEIGHT] = (double)movie->video.height;
    problem->values[MJPEG_FRAMES] = (double)movie->video.frame_count;
    movie->rate = movie->video.rate;
    return true;
}

/* Slots and streams have room for the worst pixels, with every byte stuffed. */
static bool lay_out(const struct problem *problem, struct movie *movie, struct error *error) {
    const size_t width = problem_count(problem, MJPEG_WIDTH);
    const size_t height = problem_count(problem, MJPEG_HEIGHT);
    const double most = problem->bench->parameters[MJPEG_WIDTH].most;
    if ((double)size_max(width, height) > most)
        return FAIL(error, "frames of %zu x %zu are beyond JPEG's %.0f; scale them down", width,
                    height, most);
    struct mjpeg_layout *layout = &movie->layout;
    layout->width = (uint32_t)width;
    layout->height = (uint32_t)height;
    layout->mcus_across = (uint32_t)size_divide_up(width, 16);
    layout->pitch = layout->mcus_across * 16 * 3;
    layout->mcus = layout->mcus_across * (uint32_t)size_divide_up(height, 16);
    layout->segments = (uint32_t)size_divide_up(layout->mcus, MJPEG_MCUS);
    mjpeg_make_tables((int)problem->values[MJPEG_QUALITY], layout, &movie->tables);
    layout->slot_bytes =
        (uint32_t)size_round_up(mjpeg_longest_segment(&movie->tables) + SLOT_SPARE_BYTES, 64);
    const size_t stream_bytes =
        MJPEG_MOST_HEADER_BYTES + (size_t)2 * layout->segments * layout->slot_bytes;
    const size_t all_segments = movie->frame_count * layout->segments;
    layout->stream_bytes = (uint32_t)stream_bytes;
    layout->all_segments = (uint32_t)all_segments;
    if (stream_bytes > UINT32_MAX)
        return FAIL(error, "a frame of %zu x %zu could take over 4 GiB; use smaller frames", width,
                    height);
    return all_segments <= INT32_MAX ||
           FAIL(error, "%zu frames of this size fit no memory; set fewer", movie->frame_count);
}

bool mjpeg_define(struct problem *problem, struct error *error) {
    struct movie *movie = problem->data = calloc(1, sizeof *movie);
    if (!movie)
        return FAIL(error, "out of memory");
    movie->rate = (struct frame_rate){25, 1};
    const bool read = !problem->input_path || read_input(problem, movie, error);
    movie->frame_count = problem_count(problem, MJPEG_FRAMES);
    if (!read || !lay_out(problem, movie, error)) {
        error_prefix(error, problem->input_path ? problem->input_path : "mjpeg");
        return false;
    }
    problem->shared_bytes = 3 * movie->frame_count * movie->layout.height * movie->layout.width;
    return true;
}

void mjpeg_release(struct problem *problem) {
    struct movie *movie = problem->data;
    y4m_free(&movie->video);
    image_free(&movie->still);
    free(movie);
}

unsigned char *mjpeg_row(const struct problem *problem, size_t row) {
    return (unsigned char *)problem->shared +
           3 * row * ((const struct movie *)problem->data)->layout.width;
}

static void still_row(const struct image *image, size_t row, unsigned char *rgb) {
    const uint16_t *samples = image->samples + row * image->width * image->channels;
    for (size_t i = 0; i < 3 * image->width; i++)
        rgb[i] = (unsigned char)((samples[image->channels == 1 ? i / 3 : i] + 128) /
                                 (IMAGE_WHITE / 255));
}

bool mjpeg_load(const struct problem *problem, struct error *error) {
    (void)error;
    const struct movie *movie = problem->data;
    const size_t height = movie->layout.height;
#pragma omp parallel for
    for (size_t row = 0; row < movie->frame_count * height; row++) {
        const size_t frame = row / height;
        if (movie->video.frame_count > 0)
            y4m_row(&problem->input, &movie->video, frame, row % height, mjpeg_row(problem, row));
        else if (movie->still.samples)
            still_row(&movie->still, row % height, mjpeg_row(problem, row));
        else
            scenery_row(row % height + PAN_DOWN * frame, PAN_ACROSS * frame, movie->layout.width,
                        mjpeg_row(problem, row));
    }
    return true;
}
