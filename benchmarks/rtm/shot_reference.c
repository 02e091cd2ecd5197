/* The exact image of the first shot, in double precision.
 *
 * It steps the whole grid, wherever the waves are. Nothing is damped inside the model, so that part
 * of the source wavefield runs backward exactly, given the shell around it at every step. */
#include "base/activity.h"
#include "base/host_limits.h"
#include "base/huge_pages.h"
#include "base/sizes.h"
#include "benchmarks/rtm/earth.h"
#include "benchmarks/rtm/records.h"
#include "benchmarks/rtm/reference.h"

#include <stdlib.h>
#include <string.h>

/* A wave that ends this much stronger than its source made it has blown up. */
#define BLOW_UP 100

struct propagator {
    struct reference_grid grid;
    double *terms;
    struct reference_wave wave;
};

struct migration {
    const struct problem *problem;
    const struct shot *shot;
    struct box model, whole;
    size_t source; /* its index */
    double *damping;
    size_t *shell, shell_count;
    float *kept;         /* [field][point] */
    struct spill shells; /* each step's starting values, as those */
    double steps_done;
    double *images[2];
    struct propagator exact, receivers, random;
};

static const double *stored_terms(const void *context, size_t y, size_t z, double *spare) {
    (void)spare;
    const struct propagator *propagator = context;
    const struct reference_grid *grid = &propagator->grid;
    return propagator->terms +
           (z * grid->size[Y] + y) * grid->size[X] * (size_t)reference_term_count(grid->medium);
}

static struct reference_grid grid_of(const struct shot *shot) {
    return (struct reference_grid){{shot->padded[X], shot->padded[Y], shot->padded[Z]},
                                   shot->medium,
                                   shot->flat,
                                   .terms = stored_terms};
}

static size_t term_bytes(const struct shot *shot) {
    return size_multiply(shot->padded[X] * shot->padded[Y] * shot->padded[Z],
                         (size_t)reference_term_count(shot->medium) * sizeof(double));
}

static size_t field_count(const struct shot *shot) {
    return (size_t)grid_wave_arrays(shot->medium) / 2;
}

static size_t shell_count(const struct shot *shot) {
    const size_t *size = shot->earth.size;
    const size_t both = 2UL * RTM_REACH;
    return (size[X] + both) * (size[Y] + (shot->flat ? 0 : both)) * (size[Z] + both) -
           shot_points(shot);
}

static size_t shell_bytes(const struct shot *shot) {
    return shell_count(shot) * field_count(shot) * sizeof(float);
}

void shot_plan_solving(struct problem *problem) {
    const struct shot *shot = problem->data;
    const struct reference_grid grid = grid_of(shot);
    const size_t propagators = shot_scheme(problem) == SCHEME_RANDOM ? 3 : 2;
    problem->solve_bytes =
        size_add(size_add(size_multiply(propagators,
                                        size_add(reference_wave_bytes(&grid), term_bytes(shot))),
                          size_multiply(shot_points(shot), sizeof(struct rock))),
                 size_add(size_multiply(shell_count(shot), sizeof(size_t)), shell_bytes(shot)));
    problem->solve_spill_bytes = size_multiply(shot->steps, shell_bytes(shot));
}

/* Each way takes about as long, and so does modelling the records. */
static void count_step(struct migration *migration) {
    const struct shot *shot = migration->shot;
    activity_advance(++migration->steps_done / (double)shot->steps /
                     (shot_is_recorded(shot) ? 2 : 3));
}

static void stop(struct propagator *propagator) {
    free(propagator->terms);
    propagator->terms = NULL;
    reference_wave_free(&propagator->wave);
}

static bool start(const struct migration *migration, enum earth_kind kind,
                  struct propagator *propagator, struct error *error) {
    const struct shot *shot = migration->shot;
    stop(propagator);
    *propagator = (struct propagator){grid_of(shot), huge_calloc(1, term_bytes(shot))};
    propagator->grid.context = propagator;
    for (size_t axis = X, first = 0; kind != EARTH_RANDOM && axis <= Z;
         first += shot->padded[axis++])
        propagator->grid.damping[axis] = migration->damping + first;
    if (!propagator->terms)
        return FAIL(error, "out of memory");
    const size_t width = shot->padded[X];
#pragma omp parallel for
    for (size_t row = 0; row < shot->padded[Y] * shot->padded[Z]; row++) {
        for (size_t x = 0; x < width; x++)
            reference_terms(earth_rock(migration->problem, kind, x, row % shot->padded[Y],
                                       row / shot->padded[Y]),
                            shot->medium, shot->dt / shot->spacing,
                            propagator->terms +
                                row * width * (size_t)reference_term_count(shot->medium) + x,
                            width);
    }
    return reference_wave_create(&propagator->grid, &propagator->wave, error);
}

/* Of the first point of one of the model's rows. */
static size_t row_index(const struct migration *migration, size_t row) {
    const struct reference_grid grid = grid_of(migration->shot);
    const size_t *first = migration->model.first;
    const size_t rows = migration->shot->earth.size[Y];
    return reference_index(&grid, first[X], first[Y] + row % rows, first[Z] + row / rows);
}

static void step_with_source(const struct migration *migration, struct propagator *propagator,
                             size_t step, struct box box) {
    reference_step(&propagator->grid, &propagator->wave, box);
    for (size_t field = 0; field < field_count(migration->shot); field++)
        propagator->wave.fields[field][0][migration->source] += shot_wavelet(migration->shot, step);
}

static bool stayed_bounded(const struct migration *migration, const struct propagator *propagator,
                           struct error *error) {
    const struct shot *shot = migration->shot;
    const double cells_a_step = shot->earth.slowest * shot->dt / shot->spacing;
    const double limit = BLOW_UP / (cells_a_step * cells_a_step);
    for (size_t row = 0; row < shot->earth.size[Y] * shot->earth.size[Z]; row++) {
        const double *values = propagator->wave.fields[0][0] + row_index(migration, row);
        for (size_t x = 0; x < shot->earth.size[X]; x++) {
            if (!(fabs(values[x]) < limit))
                return shot_blew_up(shot, 0, error);
        }
    }
    return true;
}

static bool model_records(struct migration *migration, float *records, struct error *error) {
    const struct shot *shot = migration->shot;
    if (!start(migration, EARTH_TRUE, &migration->exact, error))
        return false;
    for (size_t step = 0; step < shot->steps; step++) {
        step_with_source(migration, &migration->exact, step, migration->whole);
        count_step(migration);
        for (size_t y = 0; y < shot->earth.size[Y]; y++) {
            const double *heard = migration->exact.wave.fields[0][0] + row_index(migration, y);
            for (size_t x = 0; x < shot->earth.size[X]; x++)
                *records++ = (float)heard[x];
        }
    }
    return stayed_bounded(migration, &migration->exact, error);
}

static bool exchange_shell(const struct migration *migration, size_t step, bool keeps,
                           struct error *error) {
    const size_t bytes = shell_bytes(migration->shot);
    if (!keeps && !spill_read(&migration->shells, step * bytes, migration->kept, bytes, error))
        return false;
    for (size_t field = 0; field < field_count(migration->shot); field++) {
        double *values = migration->exact.wave.fields[field][0];
        float *kept = migration->kept + field * migration->shell_count;
#pragma omp parallel for
        for (size_t i = 0; i < migration->shell_count; i++) {
            if (keeps)
                kept[i] = (float)values[migration->shell[i]];
            else
                values[migration->shell[i]] = kept[i];
        }
    }
    return !keeps || spill_write(&migration->shells, step * bytes, migration->kept, bytes, error);
}

/* After the turn, a source wave's previous field is the later one. */
static void correlate(const struct migration *migration, const struct propagator *source,
                      double *image) {
    const size_t *size = migration->shot->earth.size;
#pragma omp parallel for
    for (size_t row = 0; row < size[Y] * size[Z]; row++) {
        const size_t first = row_index(migration, row);
        for (size_t x = 0; x < size[X]; x++)
            image[row * size[X] + x] += source->wave.fields[0][1][first + x] *
                                        migration->receivers.wave.fields[0][0][first + x];
    }
}

static size_t index_of(const struct migration *migration, size_t point) {
    const size_t width = migration->shot->earth.size[X];
    return row_index(migration, point / width) + point % width;
}

static void step_receivers(struct migration *migration, struct records records, size_t step) {
    const struct shot *shot = migration->shot;
    reference_step(&migration->receivers.grid, &migration->receivers.wave, migration->whole);
    for (size_t i = 0; i < shot->receivers; i++) {
        const size_t point = shot_is_recorded(shot) ? records.points[i] : i;
        for (size_t field = 0; point != NO_POINT && field < field_count(shot); field++)
            migration->receivers.wave.fields[field][0][index_of(migration, point)] +=
                records.values[step * shot->receivers + i];
    }
}

static bool migrate(struct migration *migration, struct records records, struct error *error) {
    const struct shot *shot = migration->shot;
    const bool random = shot_scheme(migration->problem) == SCHEME_RANDOM;
    if (!start(migration, EARTH_SMOOTH, &migration->exact, error) ||
        !start(migration, EARTH_SMOOTH, &migration->receivers, error) ||
        (random && !start(migration, EARTH_RANDOM, &migration->random, error)))
        return false;
    for (size_t step = 0; step < shot->steps; step++) {
        if (!exchange_shell(migration, step, true, error))
            return false;
        count_step(migration);
        step_with_source(migration, &migration->exact, step, migration->whole);
        if (random)
            step_with_source(migration, &migration->random, step, migration->whole);
    }
    if (!stayed_bounded(migration, &migration->exact, error) ||
        (random && !stayed_bounded(migration, &migration->random, error)))
        return false;
    reference_turn(&migration->exact.wave);
    reference_turn(&migration->random.wave);
    for (size_t step = shot->steps; step-- > 0;) {
        step_receivers(migration, records, step);
        correlate(migration, &migration->exact, migration->images[0]);
        if (!exchange_shell(migration, step, false, error))
            return false;
        count_step(migration);
        step_with_source(migration, &migration->exact, step, migration->model);
        if (random) {
            correlate(migration, &migration->random, migration->images[1]);
            step_with_source(migration, &migration->random, step, migration->whole);
        }
    }
    return true;
}

static void list_shell(struct migration *migration) {
    const struct reference_grid grid = grid_of(migration->shot);
    const struct box *model = &migration->model;
    const size_t y_reach = grid.flat ? 0 : RTM_REACH;
    for (size_t z = model->first[Z] - RTM_REACH; z < model->end[Z] + RTM_REACH; z++) {
        for (size_t y = model->first[Y] - y_reach; y < model->end[Y] + y_reach; y++) {
            const bool crosses = z >= model->first[Z] && z < model->end[Z] &&
                                 y >= model->first[Y] && y < model->end[Y];
            for (size_t x = model->first[X] - RTM_REACH; x < model->end[X] + RTM_REACH; x++) {
                if (!crosses || x < model->first[X] || x >= model->end[X])
                    migration->shell[migration->shell_count++] = reference_index(&grid, x, y, z);
            }
        }
    }
}

static bool prepare(struct migration *migration, struct error *error) {
    const struct shot *shot = migration->shot;
    migration->damping =
        calloc(shot->padded[X] + shot->padded[Y] + shot->padded[Z], sizeof(double));
    migration->shell = calloc(shell_count(shot), sizeof(size_t));
    migration->kept = malloc(shell_bytes(shot));
    migration->images[0] = calloc(shot_points(shot), 2 * sizeof(double));
    if (!migration->damping || !migration->shell || !migration->kept || !migration->images[0])
        return FAIL(error, "out of memory");
    migration->images[1] = migration->images[0] + shot_points(shot);
    double *damping = migration->damping;
    for (int axis = X; axis <= Z; axis++) {
        migration->whole.end[axis] = shot->padded[axis];
        migration->model.first[axis] = shot->border[axis];
        migration->model.end[axis] = shot->border[axis] + shot->earth.size[axis];
        for (size_t i = 0; i < shot->padded[axis]; i++)
            *damping++ = shot_damping(shot, axis, i);
    }
    migration->source = index_of(migration, shot_point(shot, records_source(shot, 0)));
    list_shell(migration);
    const struct problem *problem = migration->problem;
    const size_t available = host_memory_available();
    return spill_open(&migration->shells, problem->solve_spill_bytes,
                      spill_memory_room(available - size_min(problem->solve_bytes, available)),
                      error);
}

static bool keep_images(const struct migration *migration, struct shot_answer answer,
                        struct error *error) {
    double peak = 0;
    for (size_t i = 0; i < shot_points(migration->shot); i++) {
        answer.expected[i] = (float)migration->images[1][i];
        answer.exact[i] = (float)migration->images[0][i];
        peak = fmax(peak, fabs(migration->images[0][i]));
    }
    *answer.peak = peak;
    return peak > 1e-20 ||
           FAIL(error, "the image is empty, as no echo returns in time; set more steps");
}

bool shot_solve(const struct problem *problem, struct error *error) {
    const struct shot *shot = problem->data;
    const struct shot_answer answer = shot_answer(problem);
    struct migration migration = {problem, shot};
    if (shot_is_recorded(shot))
        records_load(shot, 0, answer.records);
    bool solved =
        earth_smooth(problem, error) && prepare(&migration, error) &&
        (shot_is_recorded(shot) || model_records(&migration, answer.records.values, error));
    if (solved)
        records_prepare(shot, 0, answer.records);
    solved = solved && migrate(&migration, answer.records, error) &&
             keep_images(&migration, answer, error);
    stop(&migration.exact);
    stop(&migration.receivers);
    stop(&migration.random);
    free(migration.damping);
    free(migration.shell);
    free(migration.kept);
    spill_close(&migration.shells);
    free(migration.images[0]);
    return solved;
}
