#include "benchmarks/rtm/shot.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/rtm/earth.h"
#include "benchmarks/rtm/reach.h"
#include "benchmarks/rtm/records.h"
#include "benchmarks/rtm/understood.h"

#include <stdlib.h>

/* The sum of the magnitudes of the second derivative's weights. */
#define WEIGHT_SUM 6.5015873

/* The defaults: the slowest wave of the peak frequency spans so many of the user's depths, its
 * period so many steps, and the border so many of the fastest wave. */
#define CELLS_IN_WAVELENGTH 8
#define STEPS_IN_PERIOD 40
#define WAVELENGTHS_IN_BORDER 4

/* The border weakens the fastest wave by exp(-2/3 of this) on its way out and back. */
#define DAMPING_STRENGTH 8

static size_t listed_points(const struct shot *shot) {
    return shot_is_recorded(shot) ? shot->receivers : 0;
}

struct shot_answer shot_answer(const struct problem *problem) {
    const struct shot *shot = problem->data;
    struct shot_answer answer = {problem->shared};
    answer.records.points = (size_t *)(answer.peak + 1);
    answer.smooth = (struct rock *)(answer.records.points + listed_points(shot));
    answer.records.values = (float *)(answer.smooth + shot_points(shot));
    answer.exact = answer.records.values + shot->steps * shot->receivers;
    answer.expected =
        answer.exact + (shot_scheme(problem) == SCHEME_RANDOM ? shot_points(shot) : 0);
    return answer;
}

struct box shot_model_box(const struct shot *shot) {
    const size_t *size = shot->earth.size;
    return box_around(shot_cell_box(shot, (struct cell){0}),
                      shot_cell_box(shot, (struct cell){size[X] - 1, size[Y] - 1, size[Z] - 1}));
}

struct box shot_cell_box(const struct shot *shot, struct cell cell) {
    const size_t at[] = {shot->border[X] + cell.x, shot->border[Y] + cell.y,
                         shot->border[Z] + cell.z};
    return (struct box){{at[X], at[Y], at[Z]}, {at[X] + 1, at[Y] + 1, at[Z] + 1}};
}

struct box shot_receiver_box(const struct shot *shot, const size_t *points) {
    struct box box = {{0}};
    if (!shot_is_recorded(shot)) {
        box = shot_model_box(shot);
        box.end[Z] = box.first[Z] + 1;
        return box;
    }
    for (size_t i = 0; i < shot->receivers && points[i] != NO_POINT; i++)
        box = box_around(box, shot_cell_box(shot, shot_cell(shot, points[i])));
    return box;
}

struct box shot_reach(const struct shot *shot, struct box start, size_t step) {
    for (int axis = X; axis <= Z; axis++) {
        const struct span span = reach_after(
            (struct span){(double)start.first[axis], (double)start.end[axis]},
            shot_cells_a_step(shot), (double)step, (double)shot->padded[axis], axis == X);
        start.first[axis] = (size_t)span.first;
        start.end[axis] = (size_t)span.end;
    }
    return start;
}

float shot_wavelet(const struct shot *shot, size_t step) {
    const double phase = M_PI * ((double)step * shot->dt * shot->frequency - WAVELET_DELAY);
    return fabs(phase) > 6 ? 0 : (float)((1 - 2 * phase * phase) * exp(-phase * phase));
}

double shot_damping(const struct shot *shot, int axis, size_t position) {
    const double depth = earth_border_depth(shot, axis, position);
    const double cells_a_step = shot_cells_a_step(shot);
    return depth > 0
               ? exp(-DAMPING_STRENGTH * depth * depth * cells_a_step / (double)shot->border[axis])
               : 1;
}

bool shot_blew_up(const struct shot *shot, size_t number, struct error *error) {
    return FAIL(error, "the wavefield of shot %zu blew up; the likely cause is %s", number + 1,
                shot->medium == RTM_TTI
                    ? "a tilt that changes sharply: smooth theta and phi, or use medium=vti"
                : shot->medium == RTM_VTI
                    ? "a sharp change of epsilon or delta: smooth them, or lower dt"
                    : "a dt close to its limit: lower it");
}

/* To three digits, downward. */
static double rounded_down(double value) {
    const double scale = pow(10, 2 - floor(log10(value)));
    return floor(value * scale * (1 + 1e-12)) / scale;
}

static bool choose_timing(const struct problem *problem, struct shot *shot, struct error *error) {
    const double *values = problem->values;
    const double stable = rounded_down(2 * shot->spacing / sqrt(WEIGHT_SUM * shot->earth.stiffest));
    shot->frequency = values[SHOT_FREQUENCY] > 0
                          ? values[SHOT_FREQUENCY]
                          : rounded_down(shot->earth.slowest /
                                         (CELLS_IN_WAVELENGTH * shot->earth.site.spacing[Z]));
    shot->dt = values[SHOT_DT] > 0
                   ? values[SHOT_DT]
                   : rounded_down(fmin(0.9 * stable, 1 / (STEPS_IN_PERIOD * shot->frequency)));
    if (shot->dt > stable)
        return FAIL(error, "--set dt=%g is unstable for this model; the largest stable dt is %g",
                    shot->dt, stable);
    /* Long enough for an echo from the bottom, at some offset. */
    const double echo =
        2.5 * (double)shot->earth.size[Z] * shot->spacing * shot->earth.mean_slowness +
        2 * WAVELET_DELAY / shot->frequency;
    const double steps = problem->input_path && !problem->given[SHOT_STEPS] ? ceil(echo / shot->dt)
                                                                            : values[SHOT_STEPS];
    if (steps > problem->bench->parameters[SHOT_STEPS].most)
        return FAIL(error, "an echo from the bottom takes %.0f steps; raise dt, or set steps",
                    steps);
    shot->steps = (size_t)steps;
    return true;
}

static bool choose_border(const struct problem *problem, struct shot *shot, struct error *error) {
    double border = problem->values[SHOT_BORDER];
    if (border == 0 || (problem->input_path && !problem->given[SHOT_BORDER]))
        border = fmax(
            ceil(WAVELENGTHS_IN_BORDER * shot->earth.fastest / shot->frequency / shot->spacing),
            RTM_REACH);
    if (border < RTM_REACH || border > problem->bench->parameters[SHOT_BORDER].most)
        return FAIL(error,
                    "a border of %.0f cells cannot be used; set border from %d to %.0f, or another "
                    "frequency",
                    border, RTM_REACH, problem->bench->parameters[SHOT_BORDER].most);
    for (int axis = X; axis <= Z; axis++) {
        shot->border[axis] = axis == Y && shot->flat ? 0 : (size_t)border;
        shot->padded[axis] = shot->earth.size[axis] + 2 * shot->border[axis];
    }
    return true;
}

static int medium_of(const struct problem *problem) {
    const bool *given = problem->given;
    if (given[SHOT_MEDIUM])
        return (int)problem->values[SHOT_MEDIUM];
    if (given[SHOT_THETA] || given[SHOT_PHI])
        return RTM_TTI;
    return given[SHOT_EPSILON] || given[SHOT_DELTA] || given[SHOT_VX] || given[SHOT_ETA] ? RTM_VTI
                                                                                         : RTM_ISO;
}

static void record_choices(struct problem *problem, const struct shot *shot) {
    double *values = problem->values;
    for (int axis = X; axis <= Z; axis++)
        values[SHOT_NX + axis] = (double)shot->earth.site.size[axis];
    if (shot->earth.site.by_headers)
        problem->texts[SHOT_SPACING] = shot->earth.site.spacing_text;
    values[SHOT_STEPS] = (double)shot->steps;
    values[SHOT_DT] = shot->dt;
    values[SHOT_FREQUENCY] = shot->frequency;
    values[SHOT_BORDER] = (double)shot->border[X];
    values[SHOT_MEDIUM] = shot->medium;
    values[SHOT_SHOTS] = (double)shot->shots;
}

static bool read_limit(const struct problem *problem, int key, size_t *bytes, struct error *error) {
    const struct parameter *parameter = &problem->bench->parameters[key];
    double gigabytes = 0;
    const bool read =
        !problem->given[key] ||
        parameter_read(parameter, text_format("%s=%s", parameter->key, problem->texts[key]),
                       &gigabytes, error);
    *bytes = problem->given[key] ? (size_t)(1e9 * gigabytes) : SIZE_MAX;
    return read;
}

bool shot_define(struct problem *problem, struct error *error) {
    struct shot *shot = problem->data = calloc(1, sizeof *shot);
    if (!shot)
        return FAIL(error, "out of memory");
    shot->medium = medium_of(problem);
    shot->shots = problem_count(problem, SHOT_SHOTS);
    if (!read_limit(problem, SHOT_DEVICE_MEMORY, &shot->device_limit, error) ||
        !read_limit(problem, SHOT_HOST_MEMORY, &shot->host_limit, error) ||
        !earth_define(problem, shot->medium, &shot->earth, error))
        return false;
    shot->spacing = shot->earth.site.cube;
    shot->flat = shot->earth.size[Y] == 1;
    if (!choose_timing(problem, shot, error) || !choose_border(problem, shot, error) ||
        !records_define(problem, shot, error))
        return false;
    record_choices(problem, shot);
    if (problem->input_path)
        understood_write(problem);
    if (shot_scheme(problem) == SCHEME_COMPRESS || shot_scheme(problem) == SCHEME_SUBSAMPLE)
        problem->tolerance = 0.05;
    problem->shared_bytes =
        size_add(size_multiply(shot_points(shot), sizeof(struct rock) + 2 * sizeof(float)),
                 size_add(size_multiply(shot->receivers, shot->steps * sizeof(float)),
                          listed_points(shot) * sizeof(size_t) + sizeof(double)));
    shot_plan_solving(problem);
    return true;
}

void shot_release(struct problem *problem) {
    struct shot *shot = problem->data;
    seismic_close(&shot->recording.file);
    free(shot->earth.rocks);
    free(shot->recording.first_traces);
    free(shot);
}

double cubic_weight(int node, double position) {
    double weight = 1;
    for (int other = 0; other < 4; other++)
        weight *= other == node ? 1 : (position - other) / (node - other);
    return weight;
}
