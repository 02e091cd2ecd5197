/* The problem of rtm-shot: an earth, where it is shot, and how its waves are stepped.
 *
 * Sources and receivers lie in the model's top plane. An absorbing border surrounds the model, and
 * repeats its edges. Step n takes a wavefield to time (n + 1) dt. */
#pragma once

#include "benchmarks/formats/seismic.h"
#include "benchmarks/rtm/grid.h"

enum {
    SHOT_NX,
    SHOT_NY,
    SHOT_NZ,
    SHOT_SPACING,
    SHOT_STEPS,
    SHOT_DT,
    SHOT_FREQUENCY,
    SHOT_BORDER,
    SHOT_MEDIUM,
    SHOT_SCHEME,
    SHOT_EVERY,
    SHOT_SHOTS,
    SHOT_ENDIAN,
    SHOT_EPSILON,
    SHOT_DELTA,
    SHOT_THETA,
    SHOT_PHI,
    SHOT_VX,
    SHOT_ETA,
    SHOT_RECORDS
};

enum scheme { SCHEME_STORE, SCHEME_COMPRESS, SCHEME_SUBSAMPLE, SCHEME_CHECKPOINT, SCHEME_RANDOM };

/* Records are modelled in the true earth, and migrated in the smooth one. The random one is the
 * smooth one, with a border that scatters in place of absorbing. */
enum earth_kind { EARTH_TRUE, EARTH_SMOOTH, EARTH_RANDOM };

struct earth {
    size_t size[3];
    struct rock *rocks;      /* [z][y][x]; NULL for the synthetic layers */
    double slowest, fastest; /* in any direction, in m/s */
    double stiffest;         /* the largest sum of the squared velocities along the axes */
    double mean_slowness;
};

struct cell {
    size_t x, y;
};

/* In `problem->data`. */
struct shot {
    struct earth earth;
    int medium;
    bool flat;
    size_t border[3], padded[3];
    size_t steps, shots;
    double spacing, dt, frequency;
    struct seismic_file records; /* zeroed where they are modelled */
    size_t *first_traces;        /* of each shot in them, and their end */
    double record_gain;
};

/* The parts of `problem->shared`. Images are [z][y][x]. */
struct shot_answer {
    struct rock *smooth;
    float *records; /* of the first shot, ready to inject: [step][y][x] */
    float *exact;
    float *expected; /* the exact image, or that with the random border */
};

bool shot_define(struct problem *problem, struct error *error);
void shot_release(struct problem *problem);
bool shot_solve(const struct problem *problem, struct error *error);
size_t shot_solve_bytes(const struct problem *problem);
struct shot_answer shot_answer(const struct problem *problem);

static inline enum scheme shot_scheme(const struct problem *problem) {
    return (enum scheme)problem_count(problem, SHOT_SCHEME);
}

static inline size_t shot_surface(const struct shot *shot) {
    return shot->earth.size[X] * shot->earth.size[Y];
}

static inline size_t shot_points(const struct shot *shot) {
    return shot_surface(shot) * shot->earth.size[Z];
}

/* The Ricker wavelet peaks so many of its periods after time zero. */
#define WAVELET_DELAY 1.2

/* What step n adds at the source. */
float shot_wavelet(const struct shot *shot, size_t step);

/* The factor of one step, at a position of the padded grid. */
double shot_damping(const struct shot *shot, int axis, size_t position);

/* Always false. */
bool shot_blew_up(const struct shot *shot, size_t number, struct error *error);

/* Of node i in the cubic through the nodes 0 to 3. */
double cubic_weight(int node, double position);
