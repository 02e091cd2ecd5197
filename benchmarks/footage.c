#include "benchmarks/footage.h"

#include "benchmarks/scenery.h"
#include "benchmarks/workload.h"

/* Pixels that the synthetic camera pans from one frame to the next. */
enum { PAN_ACROSS = 13, PAN_DOWN = 5 };

static bool read_still(struct problem *problem, struct footage *footage, struct error *error) {
    if (!file_view_reach(&problem->input, SIZE_MAX, error) ||
        !image_decode(&problem->input, &footage->still, error))
        return false;
    problem->values[FOOTAGE_WIDTH] = (double)footage->still.width;
    problem->values[FOOTAGE_HEIGHT] = (double)footage->still.height;
    if (!problem->given[FOOTAGE_FRAMES])
        problem->values[FOOTAGE_FRAMES] = 1;
    return true;
}

static bool read_input(struct problem *problem, struct footage *footage, struct error *error) {
    if (image_recognise(&problem->input))
        return read_still(problem, footage, error);
    if (!y4m_recognise(&problem->input))
        return FAIL(error,
                    "is not Y4M, PNG or JPEG; convert it: ffmpeg -i FILE -pix_fmt yuv420p -f "
                    "yuv4mpegpipe - | archbench run %s --input -",
                    problem->bench->name);
    if (!y4m_read(&problem->input, problem_count(problem, FOOTAGE_FRAMES), &footage->video, error))
        return false;
    problem->values[FOOTAGE_WIDTH] = (double)footage->video.width;
    problem->values[FOOTAGE_HEIGHT] = (double)footage->video.height;
    problem->values[FOOTAGE_FRAMES] = (double)footage->video.frame_count;
    footage->rate = footage->video.rate;
    return true;
}

bool footage_define(struct problem *problem, struct footage *footage, struct error *error) {
    footage->rate = (struct frame_rate){25, 1};
    if (problem->input_path && !read_input(problem, footage, error))
        return false;
    footage->width = problem_count(problem, FOOTAGE_WIDTH);
    footage->height = problem_count(problem, FOOTAGE_HEIGHT);
    footage->frames = problem_count(problem, FOOTAGE_FRAMES);
    return true;
}

void footage_free(struct footage *footage) {
    y4m_free(&footage->video);
    image_free(&footage->still);
}

static void still_row(const struct image *image, size_t row, unsigned char *rgb) {
    const uint16_t *samples = image->samples + row * image->width * image->channels;
    for (size_t i = 0; i < 3 * image->width; i++)
        rgb[i] = (unsigned char)((samples[image->channels == 1 ? i / 3 : i] + 128) /
                                 (IMAGE_WHITE / 255));
}

void footage_row(const struct problem *problem, const struct footage *footage, size_t row,
                 unsigned char *rgb) {
    const size_t frame = row / footage->height;
    const size_t y = row % footage->height;
    if (footage->video.frame_count > 0)
        y4m_row(&problem->input, &footage->video, frame, y, rgb);
    else if (footage->still.samples)
        still_row(&footage->still, y, rgb);
    else
        scenery_row(y + PAN_DOWN * frame, PAN_ACROSS * frame, footage->width, rgb);
}
