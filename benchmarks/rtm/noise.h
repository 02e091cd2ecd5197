/* The problem of the three stencil cases: white noise in a smooth medium, and its answer. */
#pragma once

#include "base/random.h"
#include "benchmarks/rtm/grid.h"

enum { RTM_NX, RTM_NY, RTM_NZ, RTM_STEPS };

/* dt over the spacing: 0.5 ms and 10 m. */
#define NOISE_COURANT 5e-5

/* In `problem->shared`. */
struct noise_answer {
    double peak;
    float fields[]; /* p, then q, of the box, as [z][y][x] */
};

int noise_medium(const struct problem *problem);
void noise_size(const struct problem *problem, size_t size[3]);
size_t noise_point_count(const struct problem *problem);

/* The points that this process steps and checks. */
struct box noise_box(const struct problem *problem);

/* A smooth wave from 0 to 1, in whole numbers so that it is the same on every machine. */
static inline float noise_swell(size_t phase) {
    const int within = (int)(phase % 1024);
    const int arch = within * (1024 - within) / 64;
    return (float)(arch * arch) * 0x1p-24F;
}

/* Inline, so that a loop over one array computes only the members that it needs. */
static inline struct rock noise_rock(size_t x, size_t y, size_t z) {
    const float delta = 0.125F * noise_swell(5 * x + 2 * y + 3 * z + 100);
    return (struct rock){.vpz = 2048 * (1 + noise_swell(2 * x + 3 * y + 5 * z + 300)),
                         .epsilon = delta + 0.125F * noise_swell(3 * x + 5 * y + 2 * z + 500),
                         .delta = delta,
                         .theta = noise_swell(4 * x + y + 3 * z + 400),
                         .phi = 4 * noise_swell(x + 4 * y + 2 * z + 700) - 2};
}

/* `array` is one of a wavefield's; the even ones are now, and the odd ones the step before. */
static inline float noise_start(const struct problem *problem, int array, size_t x, size_t y,
                                size_t z) {
    enum { FIRST_SEED = 10 };
    const size_t index =
        (z * problem_count(problem, RTM_NY) + y) * problem_count(problem, RTM_NX) + x;
    return random_unit(FIRST_SEED + (uint64_t)array, index) - 0.5F;
}

bool noise_define(struct problem *problem, struct error *error);
bool noise_solve(const struct problem *problem, struct error *error);
