/* The problem of the three stencil cases: white noise in a smooth medium, and its answer. */
#pragma once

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

struct rock noise_rock(size_t x, size_t y, size_t z);

/* `array` is one of a wavefield's; the even ones are now, and the odd ones the step before. */
float noise_start(const struct problem *problem, int array, size_t x, size_t y, size_t z);

bool noise_define(struct problem *problem, struct error *error);
bool noise_solve(const struct problem *problem, struct error *error);
