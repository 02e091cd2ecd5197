#include "benchmarks/inpaint/demand.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/inpaint/arguments.h"
#include "benchmarks/inpaint/keys.h"
#include "benchmarks/inpaint/photo.h"

#include <string.h>

/* The share of the image's cache lines that have a hole within so many rows, from some rows. */
static double share_of_lines(const struct problem *problem, size_t reach) {
    enum { LINE_PIXELS = 16, EVERY = 17 };
    const struct photo *photo = problem->data;
    const unsigned char *mask = inpaint_answer(problem).mask;
    double touched = 0;
    double lines = 0;
    for (size_t y = 0; y < photo->height; y += EVERY) {
        for (size_t x = 0; x < photo->width; x += LINE_PIXELS, lines++) {
            bool has_hole = false;
            for (size_t row = y - size_min(y, reach); row <= size_min(y + reach, photo->height - 1);
                 row++)
                has_hole |= memchr(mask + row * photo->width + x, 1,
                                   size_min(LINE_PIXELS, photo->width - x)) != NULL;
            touched += has_hole;
        }
    }
    return touched / lines;
}

/* The listing has 422 instructions to find a tile's holes. Each hole of the tile and its halo takes
 * 10 to list and 80 to link, and in each channel 125 to load and store and 17 a step. The last
 * round of a group's holes is half empty. */
static double instructions_of_tiles(const struct job *job) {
    const struct photo *photo = job->problem->data;
    const double steps = job->problem->values[INPAINT_STEPS];
    const double launches = ceil(steps / INPAINT_DEPTH);
    const double threads =
        (double)(size_divide_up(photo->width, INPAINT_TILE) *
                 size_divide_up(photo->height, INPAINT_TILE) * job_constant(job, KEY_GROUP));
    const double holes =
        (double)photo->holes * pow(1 + 2 * steps / launches / INPAINT_TILE, 2) + threads / 2;
    return launches * (422 * threads + 90 * holes) +
           holes * (double)photo->channels * (125 * launches + 17 * steps);
}

/* A CPU reads the lines around each hole, and writes the hole's own back. */
static struct demand demand_of_cpu_tiles(const struct problem *problem, double image_bytes) {
    const double launches = ceil(problem->values[INPAINT_STEPS] / INPAINT_DEPTH);
    const double bytes = image_bytes * (share_of_lines(problem, 1) + share_of_lines(problem, 0));
    return (struct demand){launches * bytes, bytes, CEILING_UPDATE};
}

struct demand inpaint_demand(struct job *job, const char *kernel) {
    const struct photo *photo = job->problem->data;
    const double pixels = (double)photo->width * (double)photo->height;
    const double values = sizeof(float) * (double)photo->channels;
    if (text_equal(kernel, "inpaint_survey"))
        return (struct demand){pixels * (values + 1 + 1.0 / 8)};
    if (!text_equal(kernel, "inpaint_tiles"))
        return (struct demand){0};
    return job->device->info->runs_cpu_kernels
               ? demand_of_cpu_tiles(job->problem, pixels * values)
               : (struct demand){.instructions = instructions_of_tiles(job)};
}
