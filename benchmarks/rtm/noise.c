#include "benchmarks/rtm/noise.h"

#include "base/activity.h"
#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/rtm/reference.h"
#include "benchmarks/workload.h"

/* Noise in a varying tilt grows a thousandfold in a thousand steps. */
enum { STEPS_BETWEEN_RESETS = 2000 };

int noise_medium(const struct problem *problem) {
    const char *name = problem->bench->name;
    return text_equal(name, "rtm-iso") ? RTM_ISO : text_equal(name, "rtm-vti") ? RTM_VTI : RTM_TTI;
}

void noise_size(const struct problem *problem, size_t size[3]) {
    for (int axis = X; axis <= Z; axis++)
        size[axis] = problem_count(problem, RTM_NX + axis);
}

size_t noise_point_count(const struct problem *problem) {
    return problem_count(problem, RTM_NX) * problem_count(problem, RTM_NY) *
           problem_count(problem, RTM_NZ);
}

struct box noise_box(const struct problem *problem) {
    struct box box;
    for (int axis = X; axis <= Z; axis++) {
        box.first[axis] = problem->part.first[axis];
        box.end[axis] = text_is_set(problem->part.split) ? problem->part.end[axis]
                                                         : problem_count(problem, RTM_NX + axis);
    }
    return box;
}

/* The box, and all of the grid that reaches it within the job. */
static struct box reach_of(const struct problem *problem) {
    const size_t margin = RTM_REACH * problem_count(problem, RTM_STEPS);
    struct box box = noise_box(problem);
    for (int axis = X; axis <= Z; axis++) {
        box.first[axis] -= size_min(margin, box.first[axis]);
        box.end[axis] = size_min(box.end[axis] + margin, problem_count(problem, RTM_NX + axis));
    }
    return box;
}

static const double *noise_terms(const void *context, size_t y, size_t z, double *spare) {
    const struct box reach = reach_of(context);
    const size_t width = box_span(reach, X);
    const int medium = noise_medium(context);
    for (size_t x = 0; x < width; x++)
        reference_terms(noise_rock(reach.first[X] + x, reach.first[Y] + y, reach.first[Z] + z),
                        medium, NOISE_COURANT, spare + x, width);
    return spare;
}

static struct reference_grid reference_grid_of(const struct problem *problem) {
    const struct box reach = reach_of(problem);
    return (struct reference_grid){{box_span(reach, X), box_span(reach, Y), box_span(reach, Z)},
                                   noise_medium(problem),
                                   .terms = noise_terms,
                                   .context = problem};
}

bool noise_define(struct problem *problem, struct error *error) {
    (void)error;
    const struct reference_grid grid = reference_grid_of(problem);
    const size_t fields = (size_t)grid_wave_arrays(grid.medium) / 2;
    problem->shared_bytes =
        size_add(sizeof(struct noise_answer),
                 size_multiply(box_points(noise_box(problem)), fields * sizeof(float)));
    /* The scheme sums each rounding twice over. */
    problem_allow_roundings(problem, problem->values[RTM_STEPS] * problem->values[RTM_STEPS] / 4);
    problem->solve_bytes = reference_wave_bytes(&grid);
    problem->jobs_between_resets = STEPS_BETWEEN_RESETS / problem_count(problem, RTM_STEPS);
    return true;
}

static void start_wave(const struct problem *problem, const struct reference_grid *grid,
                       struct reference_wave *wave) {
    const struct box reach = reach_of(problem);
    const size_t rows = grid->size[Y] * grid->size[Z];
#pragma omp parallel for
    for (size_t i = 0; i < (size_t)grid_wave_arrays(grid->medium) * rows; i++) {
        const size_t y = i % grid->size[Y];
        const size_t z = i % rows / grid->size[Y];
        double *row = wave->fields[i / rows / 2][i / rows % 2] + reference_index(grid, 0, y, z);
        for (size_t x = 0; x < grid->size[X]; x++)
            row[x] = noise_start(problem, (int)(i / rows), reach.first[X] + x, reach.first[Y] + y,
                                 reach.first[Z] + z);
    }
}

static void keep_answer(const struct problem *problem, const struct reference_grid *grid,
                        const struct reference_wave *wave) {
    const struct box box = noise_box(problem);
    const struct box reach = reach_of(problem);
    const size_t width = box_span(box, X);
    const size_t rows = box_points(box) / width;
    struct noise_answer *answer = problem->shared;
    double peak = 0;
#pragma omp parallel for reduction(max : peak)
    for (size_t i = 0; i < (size_t)grid_wave_arrays(grid->medium) / 2 * rows; i++) {
        const double *row =
            wave->fields[i / rows][0] +
            reference_index(grid, box.first[X] - reach.first[X],
                            box.first[Y] - reach.first[Y] + i % box_span(box, Y),
                            box.first[Z] - reach.first[Z] + i % rows / box_span(box, Y));
        for (size_t x = 0; x < width; x++) {
            answer->fields[i * width + x] = (float)row[x];
            peak = fabs(row[x]) > peak ? fabs(row[x]) : peak;
        }
    }
    answer->peak = peak;
}

bool noise_solve(const struct problem *problem, struct error *error) {
    const struct reference_grid grid = reference_grid_of(problem);
    const struct box all = {{0}, {grid.size[X], grid.size[Y], grid.size[Z]}};
    struct reference_wave wave;
    const bool created = reference_wave_create(&grid, &wave, error);
    if (created) {
        start_wave(problem, &grid, &wave);
        for (size_t step = 0; step < problem_count(problem, RTM_STEPS); step++) {
            activity_advance((double)(step + 1) / (problem->values[RTM_STEPS] + 1));
            reference_step(&grid, &wave, all);
        }
        keep_answer(problem, &grid, &wave);
    }
    reference_wave_free(&wave);
    return created;
}
