/* The inpainting answer in double precision. */
#include "base/sizes.h"
#include "benchmarks/inpaint/photo.h"

#include <math.h>
#include <stdlib.h>

struct hole {
    size_t x, y;
    double next;
};

static double nearest(const struct photo *photo, const double *plane, long x, long y) {
    const size_t column = x < 0 ? 0 : size_min((size_t)x, photo->width - 1);
    const size_t row = y < 0 ? 0 : size_min((size_t)y, photo->height - 1);
    return plane[row * photo->width + column];
}

static void settle(const struct photo *photo, double *plane, const struct hole *holes) {
#pragma omp parallel for
    for (size_t i = 0; i < photo->holes; i++)
        plane[holes[i].y * photo->width + holes[i].x] = holes[i].next;
}

static void inpaint_plane(const struct problem *problem, double *plane, struct hole *holes) {
    const struct photo *photo = problem->data;
    const unsigned char *mask = inpaint_answer(problem).mask;
    const size_t pixels = photo->width * photo->height;
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (size_t pixel = 0; pixel < pixels; pixel++)
        sum += mask[pixel] ? 0 : plane[pixel];
    for (size_t i = 0; i < photo->holes; i++)
        holes[i].next = sum / (double)(pixels - photo->holes);
    settle(photo, plane, holes);
    for (size_t step = 0; step < problem_count(problem, INPAINT_STEPS); step++) {
#pragma omp parallel for
        for (size_t i = 0; i < photo->holes; i++) {
            const long x = (long)holes[i].x;
            const long y = (long)holes[i].y;
            holes[i].next = (nearest(photo, plane, x, y - 1) + nearest(photo, plane, x, y + 1) +
                             nearest(photo, plane, x + 1, y) + nearest(photo, plane, x - 1, y) +
                             4 * nearest(photo, plane, x, y)) /
                            8;
        }
        settle(photo, plane, holes);
    }
}

bool inpaint_solve(const struct problem *problem, struct error *error) {
    const struct photo *photo = problem->data;
    const struct inpaint_answer answer = inpaint_answer(problem);
    const size_t pixels = photo->width * photo->height;
    struct hole *holes = calloc(photo->holes, sizeof *holes);
    if (!holes)
        return FAIL(error, "out of memory");
    inpaint_load(problem);
    for (size_t pixel = 0, found = 0; pixel < pixels; pixel++) {
        if (answer.mask[pixel])
            holes[found++] = (struct hole){pixel % photo->width, pixel / photo->width};
    }
    for (size_t channel = 0; channel < photo->channels; channel++)
        inpaint_plane(problem, answer.planes + channel * pixels, holes);
    double peak = 0;
#pragma omp parallel for reduction(max : peak)
    for (size_t i = 0; i < photo->channels * pixels; i++)
        peak = answer.planes[i] > peak ? answer.planes[i] : peak;
    *answer.peak = peak;
    free(holes);
    return true;
}
