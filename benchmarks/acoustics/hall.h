/* The acoustics problem: a room on its grid, its starting noise, and the reference's answer. */
#pragma once

#include "benchmarks/acoustics/room.h"
#include "benchmarks/formats/sound.h"
#include "benchmarks/problem.h"

enum {
    ACOUSTICS_RATE,
    ACOUSTICS_STEPS,
    ACOUSTICS_ABSORPTION,
    ACOUSTICS_SECONDS,
    ACOUSTICS_ROOM,
    ACOUSTICS_SOURCE,
    ACOUSTICS_LISTENER
};

/* In `problem->data`. */
struct hall {
    struct room room;
    double spacing;
    size_t cells[3]; /* without the solid border */
    struct acoustics_grid grid;
    uint64_t spots[2 * ACOUSTICS_MOST_SPOTS];
    uint64_t slice_start; /* of the plane that is shown: the first source's */
    double admittances[ACOUSTICS_MATERIALS];
    struct acoustics_weights weights[256];
    struct sound sound; /* the user's, or empty */
};

/* In `problem->shared`. */
struct acoustics_answer {
    double *peak;  /* the largest magnitude in the field */
    double *heard; /* [step][listener] */
    double *field;
    uint8_t *kinds;
};

bool acoustics_define(struct problem *problem, struct error *error);
void acoustics_release(struct problem *problem);
bool acoustics_solve(const struct problem *problem, struct error *error);

struct acoustics_answer acoustics_answer(const struct problem *problem);

/* With the border, and a row beyond it. */
static inline size_t hall_cell_count(const struct hall *hall) {
    return hall->grid.plane * (hall->grid.planes + 2) + (size_t)2 * hall->grid.pitch;
}

/* The pressure before the first step (`age` 0), and a step earlier (1). */
float hall_noise(const uint8_t *kinds, size_t cell, int age);

/* What the sources add at a step: the differences of a smooth pulse, so its mean is zero. */
enum { PULSE_DELAY = 24 };
float hall_pulse(size_t step);

/* In grid.c. Laying out fails if the grid is too large, or a spot is not in the air. */
bool hall_lay_out(struct hall *hall, double rate, struct error *error);
void hall_fill_kinds(const struct hall *hall, uint8_t *kinds);
