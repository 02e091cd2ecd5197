/* The problem of rtm-shot: an earth, where it is shot, and how its waves are stepped.
 *
 * The waves run on a grid of cubes, whatever the user's cells are. An absorbing border surrounds
 * it, and repeats its edges. Step n takes a wavefield to time (n + 1) dt. */
#pragma once

#include "benchmarks/rtm/grid.h"
#include "benchmarks/rtm/site.h"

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
    SHOT_RECORDS,
    SHOT_UNITS,
    SHOT_ORIGIN,
    SHOT_AZIMUTH,
    SHOT_DATUM,
    SHOT_RECEIVERS,
    SHOT_DEVICE_MEMORY,
    SHOT_HOST_MEMORY
};

enum scheme {
    SCHEME_STORE,
    SCHEME_COMPRESS,
    SCHEME_SUBSAMPLE,
    SCHEME_CHECKPOINT,
    SCHEME_RANDOM,
    SCHEME_EDGES
};

/* Records are modelled in the true earth, and migrated in the smooth one. The random one is the
 * smooth one, with a border that scatters in place of absorbing. */
enum earth_kind { EARTH_TRUE, EARTH_SMOOTH, EARTH_RANDOM };

struct earth {
    struct site site;
    size_t size[3];          /* of the computing grid */
    struct rock *rocks;      /* [z][y][x] on the user's grid; NULL for the synthetic layers */
    double slowest, fastest; /* in any direction, in m/s */
    double stiffest;         /* the largest sum of the squared velocities along the axes */
    double mean_slowness;
};

struct cell {
    size_t x, y, z;
};

/* The user's records. */
struct recording {
    struct seismic_file file;
    enum length_unit unit;
    bool by_geophones;                /* it has no traces of pressure */
    bool on_floor;                    /* where a receiver has only a water depth */
    double top;                       /* the elevation of the model's, in m */
    double shallowest[2], deepest[2]; /* of the sources and the receivers, in m below that */
    size_t shots, most_traces;
    size_t *first_traces; /* of each shot, and their end */
    double gain;
};

/* In `problem->data`. */
struct shot {
    struct earth earth;
    int medium;
    bool flat;
    size_t border[3], padded[3];
    size_t steps, shots;
    size_t receivers; /* the most points that one shot's records are injected at */
    double spacing, dt, frequency;
    size_t device_limit, host_limit; /* the user's, for the bytes that a scheme keeps */
    struct recording recording;      /* zeroed where the records are modelled */
};

/* Of one shot. */
struct records {
    float *values; /* [step][receiver] */
    /* For the user's records: each receiver's index in [z][y][x], rising, and then NO_POINT. */
    size_t *points;
};

#define NO_POINT SIZE_MAX

/* The parts of `problem->shared`. Images are [z][y][x]. */
struct shot_answer {
    double *peak; /* of the exact image */
    struct rock *smooth;
    struct records records; /* of the first shot, ready to inject */
    float *exact;
    float *expected; /* the exact image, or that with the random border */
};

bool shot_define(struct problem *problem, struct error *error);
void shot_release(struct problem *problem);
bool shot_solve(const struct problem *problem, struct error *error);
void shot_plan_solving(struct problem *problem);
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

static inline struct cell shot_cell(const struct shot *shot, size_t point) {
    const size_t *size = shot->earth.size;
    return (struct cell){point % size[X], point / size[X] % size[Y], point / size[X] / size[Y]};
}

static inline size_t shot_point(const struct shot *shot, struct cell cell) {
    return (cell.z * shot->earth.size[Y] + cell.y) * shot->earth.size[X] + cell.x;
}

static inline bool shot_is_recorded(const struct shot *shot) {
    return shot->recording.first_traces != NULL;
}

static inline double shot_cells_a_step(const struct shot *shot) {
    return shot->earth.fastest * shot->dt / shot->spacing;
}

/* These boxes are of the padded grid. */
struct box shot_model_box(const struct shot *shot);
struct box shot_cell_box(const struct shot *shot, struct cell cell);

/* Around the receivers. `points` are as in `struct records`. */
struct box shot_receiver_box(const struct shot *shot, const size_t *points);

/* What a wave that started in a box with step 0 may have reached after a step. */
struct box shot_reach(const struct shot *shot, struct box start, size_t step);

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
