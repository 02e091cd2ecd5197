#include "benchmarks/rtm/stencil.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/formats/npy.h"
#include "benchmarks/formats/picture.h"
#include "benchmarks/rtm/noise.h"
#include "benchmarks/rtm/stepper.h"

#include <string.h>

struct grid stencil_grid(const struct problem *problem, const struct variant *variant,
                         const struct device_info *device) {
    const struct box box = noise_box(problem);
    const size_t size[] = {box_span(box, X), box_span(box, Y), box_span(box, Z)};
    return grid_on(device, size, noise_medium(problem), false,
                   text_equal(variant->name, "reuse") || text_equal(variant->name, "tuned"));
}

static struct grid grid_of(const struct job *job) {
    return stencil_grid(job->problem, job->variant, job->device->info);
}

bool stencil_is_fused(const struct variant *variant) {
    return text_equal(variant->name, "fused");
}

/* `fused` needs only one pass over memory, which from the second step on writes both arrays. */
struct work stencil_count(const struct problem *problem, const struct variant *variant) {
    const int medium = noise_medium(problem);
    const double points = (double)noise_point_count(problem);
    const double updates = points * problem->values[RTM_STEPS];
    const struct work each = grid_point_work(medium, false);
    const bool is_one_pass = stencil_is_fused(variant) && problem->values[RTM_STEPS] > 1;
    return (struct work){updates, updates * each.flops,
                         is_one_pass ? points * (each.bytes + sizeof(float)) : updates * each.bytes,
                         points * each.working_set, each.bandwidth};
}

void stencil_plan(const struct problem *problem, const struct variant *variant,
                  const struct device_info *device, struct plan *plan) {
    const struct grid grid = stencil_grid(problem, variant, device);
    grid_plan(&grid, STENCIL_PROPAGATION, plan);
}

static inline void make_medium(const struct grid *grid, int array, const size_t at[3],
                               float *restrict points) {
    for (size_t x = 0; x < grid->size[X]; x++)
        points[x] =
            grid_medium_value(grid, array, noise_rock(at[X] + x, at[Y], at[Z]), NOISE_COURANT);
}

/* Each kind of array has a loop of its own, which the compiler can vectorise. */
static void make_row(const struct job *job, struct row row, void *data) {
    const struct grid grid = grid_of(job);
    size_t y;
    size_t z;
    float *points = grid_row_points(&grid, row.index, memset(data, 0, row.of.bytes), &y, &z);
    if (!points)
        return;
    const size_t *first = job->problem->part.first;
    const size_t at[] = {first[X], first[Y] + y, first[Z] + z};
    const int wave = row.of.buffer - STENCIL_PROPAGATION.wave;
    const int medium = row.of.buffer - STENCIL_PROPAGATION.medium;
    if (wave >= 0) {
        for (size_t x = 0; x < grid.size[X]; x++)
            points[x] = noise_start(job->problem, wave, at[X] + x, at[Y], at[Z]);
    } else if (medium == VERTICAL) {
        make_medium(&grid, VERTICAL, at, points);
    } else if (medium == HORIZONTAL) {
        make_medium(&grid, HORIZONTAL, at, points);
    } else if (medium == CROSS) {
        make_medium(&grid, CROSS, at, points);
    } else {
        make_medium(&grid, medium, at, points);
    }
}

void stencil_reset(struct job *job) {
    const struct grid grid = grid_of(job);
    job_upload_rows(job, grid_damping_rows(&grid, STENCIL_PROPAGATION.damping), grid_make_undamped);
    for (int i = 0; i < grid_medium_arrays(grid.medium); i++)
        job_upload_rows(job, grid_rows(&grid, STENCIL_PROPAGATION.medium + i), make_row);
    for (int i = 0; i < grid_wave_arrays(grid.medium); i++)
        job_upload_rows(job, grid_rows(&grid, STENCIL_PROPAGATION.wave + i), make_row);
}

size_t stencil_steps(const struct job *job) {
    const size_t on_trial = stencil_is_fused(job->variant) ? 12 : 2;
    return size_min(problem_count(job->problem, RTM_STEPS), job->trial ? on_trial : SIZE_MAX);
}

void stencil_run(struct job *job) {
    struct stepper stepper;
    stepper_start(&stepper, job, grid_of(job));
    for (size_t step = 0; step < stencil_steps(job); step++) {
        stepper_step(&stepper, STENCIL_PROPAGATION, step, grid_whole(&stepper.grid));
        stepper_end_step(&stepper);
    }
    stepper_flush(&stepper);
}

struct rows stencil_result_rows(const struct job *job, int field) {
    const struct grid grid = grid_of(job);
    return grid_rows(&grid, STENCIL_PROPAGATION.wave + 2 * field +
                                (int)(problem_count(job->problem, RTM_STEPS) % 2));
}

/* The halo must still be zero, but for a part's, which has its neighbours' points. A deviation's
 * row counts through y, then z. */
static void compare_row(const struct job *job, struct row row, const void *data,
                        struct deviation *deviation) {
    const struct grid grid = grid_of(job);
    const struct noise_answer *answer = job->problem->shared;
    const size_t field = (size_t)(row.of.buffer - STENCIL_PROPAGATION.wave) / 2;
    size_t y;
    size_t z;
    const size_t width = grid_row_points(&grid, row.index, data, &y, &z) ? grid.size[X] : 0;
    const size_t number = width ? z * grid.size[Y] + y : 0;
    const float *expected = answer->fields + field * box_points(grid_whole(&grid)) + number * width;
    const double scale = 1 / answer->peak;
    const bool is_part = text_is_set(job->problem->part.split);
    const size_t end = is_part ? grid.margin + width : row.of.bytes / sizeof(float);
    for (size_t i = is_part ? grid.margin : 0, x = i - grid.margin; i < end; i++, x++)
        deviation_note(deviation,
                       scale *
                           fabs((double)((const float *)data)[i] - (x < width ? expected[x] : 0)),
                       x >= width ? "the halo"
                       : field    ? "q"
                                  : "p",
                       number, x < width ? x : i);
}

void stencil_compare(struct job *job, struct deviation *deviation) {
    for (int field = 0; field < grid_wave_arrays(noise_medium(job->problem)) / 2; field++)
        job_compare_rows(job, stencil_result_rows(job, field), compare_row, deviation);
}

static FILE *create_volume(const struct grid *grid, const char *folder, const char *name,
                           const char **path, struct error *error) {
    *path = text_format("%s/%s.npy", folder, name);
    return npy_create((*path), NUMBER_IEEE, sizeof(float),
                      (size_t[]){grid->size[Z], grid->size[Y], grid->size[X]}, 3, error);
}

struct volume {
    struct grid grid;
    FILE *file;
    struct preview section; /* through the middle of y */
};

static void save_row(void *context, size_t row, const void *data) {
    struct volume *volume = context;
    size_t y;
    size_t z;
    const float *points = grid_row_points(&volume->grid, row, data, &y, &z);
    if (points && volume->file)
        fwrite(points, sizeof *points, volume->grid.size[X], volume->file);
    for (size_t x = 0; points && y == volume->grid.size[Y] / 2 && x < volume->grid.size[X]; x++)
        preview_note(&volume->section, z, x, points[x]);
}

static bool save_field(struct job *job, int field, const char *folder, struct error *error) {
    const char *path;
    struct volume volume = {grid_of(job)};
    volume.file = create_volume(&volume.grid, folder, field ? "q" : "p", &path, error);
    if (!volume.file)
        return false;
    bool saved = preview_create(&volume.section, volume.grid.size[X], volume.grid.size[Z], error);
    if (saved) {
        saved = job_visit_rows(job, stencil_result_rows(job, field), save_row, &volume, error);
        saved &=
            preview_finish(&volume.section, path_join(folder, field ? "q.png" : "p.png"), error);
    }
    return file_close(volume.file, path, error) && saved;
}

/* The wavefield's arrays, then the members of a rock. */
static bool save_input(const struct job *job, int input, const char *folder, struct error *error) {
    static const char *const names[] = {"in-p",          "in-p-previous", "in-q",
                                        "in-q-previous", "in-vpz",        "in-epsilon",
                                        "in-delta",      "in-theta",      "in-phi"};
    const struct grid grid = grid_of(job);
    const char *path;
    FILE *file = create_volume(&grid, folder, names[input], &path, error);
    for (size_t row = 0; file && row < grid.size[Y] * grid.size[Z]; row++) {
        for (size_t x = 0, y = row % grid.size[Y], z = row / grid.size[Y]; x < grid.size[X]; x++) {
            const struct rock rock = noise_rock(x, y, z);
            const float members[] = {rock.vpz, rock.epsilon, rock.delta, rock.theta, rock.phi};
            const float value = input < WAVE_ARRAYS ? noise_start(job->problem, input, x, y, z)
                                                    : members[input - WAVE_ARRAYS];
            fwrite_unlocked(&value, sizeof value, 1, file);
        }
    }
    return file && file_close(file, path, error);
}

bool stencil_save(struct job *job, const char *folder, struct error *error) {
    const int medium = noise_medium(job->problem);
    bool saved = true;
    for (int i = 0; saved && i < grid_wave_arrays(medium); i++)
        saved =
            save_input(job, i, folder, error) && (i % 2 || save_field(job, i / 2, folder, error));
    for (int i = 0; saved && i < grid_medium_arrays(medium); i++)
        saved = save_input(job, WAVE_ARRAYS + i, folder, error);
    return saved;
}

bool stencil_sketch(struct job *job, struct picture *picture, struct error *error) {
    struct volume volume = {grid_of(job)};
    if (!preview_create(&volume.section, volume.grid.size[X], volume.grid.size[Z], error))
        return false;
    const bool complete =
        job_visit_rows(job, stencil_result_rows(job, 0), save_row, &volume, error);
    return preview_draw(&volume.section, picture, error) && complete;
}
