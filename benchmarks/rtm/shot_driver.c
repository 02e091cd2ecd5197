#include "benchmarks/rtm/shot_driver.h"

#include "base/text.h"
#include "benchmarks/rtm/earth.h"
#include "benchmarks/rtm/migration.h"
#include "benchmarks/rtm/records.h"
#include "benchmarks/rtm/section.h"
#include "benchmarks/rtm/shot_plan.h"

#include <stdlib.h>
#include <string.h>

/* The work is two steps of each of the model's points for each time step. The least that it takes
 * is those that a wave may have reached, with one multiply-add. */
struct work shot_count(const struct problem *problem, const struct variant *variant) {
    (void)variant;
    const struct shot *shot = problem->data;
    const struct work each = grid_point_work(shot->medium, shot->flat);
    const struct box starts[] = {shot_cell_box(shot, records_source(shot, 0)),
                                 shot_receiver_box(shot, shot_answer(problem).records.points)};
    double reached = 0;
    for (size_t i = 0; i < 2 * shot->steps; i++)
        reached += (double)box_points(
            box_within(shot_reach(shot, starts[i % 2], i / 2), shot_model_box(shot)));
    const double touched = (double)box_points(shot_reach(shot, starts[1], shot->steps - 1));
    return (struct work){2 * (double)shot_points(shot) * (double)shot->steps,
                         reached * (each.flops + 1), reached * each.bytes,
                         touched * each.working_set, each.bandwidth};
}

static void make_medium(const struct job *job, struct row row, void *data) {
    const struct shot *shot = job->problem->data;
    const struct grid grid = shot_grid(shot, job->device->info);
    const enum earth_kind kind = row.of.buffer >= BUFFER_TRUE_MEDIUM     ? EARTH_TRUE
                                 : row.of.buffer >= BUFFER_RANDOM_MEDIUM ? EARTH_RANDOM
                                                                         : EARTH_SMOOTH;
    size_t y;
    size_t z;
    float *points = grid_row_points(&grid, row.index, memset(data, 0, row.of.bytes), &y, &z);
    for (size_t x = 0; points && x < grid.size[X]; x++)
        points[x] =
            grid_medium_value(&grid, (row.of.buffer - BUFFER_MEDIUM) % MEDIUM_ARRAYS,
                              earth_rock(job->problem, kind, x, y, z), shot->dt / shot->spacing);
}

static void make_damping(const struct job *job, struct row row, void *data) {
    const struct grid grid = shot_grid(job->problem->data, job->device->info);
    const struct rtm_sweep sweep = grid_sweep(&grid, grid_whole(&grid));
    grid_make_undamped(job, row, data);
    for (int axis = X; axis <= Z; axis++) {
        for (size_t i = 0; i < grid.size[axis]; i++)
            ((float *)data)[sweep.damping[axis] + i] =
                (float)shot_damping(job->problem->data, axis, i);
    }
}

static void make_wavelet(const struct job *job, struct row row, void *data) {
    *(float *)data = shot_wavelet(job->problem->data, row.index);
}

static void make_first_records(const struct job *job, struct row row, void *data) {
    memcpy(data, (const char *)shot_answer(job->problem).records.values + row.index * row.of.bytes,
           row.of.bytes);
}

static void make_first_places(const struct job *job, struct row row, void *data) {
    (void)row;
    shot_places(job, shot_answer(job->problem).records.points, data);
}

void shot_reset(struct job *job) {
    const struct shot *shot = job->problem->data;
    const struct grid grid = shot_grid(shot, job->device->info);
    job_upload_rows(job, grid_damping_rows(&grid, BUFFER_DAMPING), make_damping);
    job_upload_rows(job, grid_damping_rows(&grid, BUFFER_UNDAMPED), grid_make_undamped);
    job_upload_rows(job,
                    (struct rows){BUFFER_WAVELET, shot_source_steps(job->problem), sizeof(float)},
                    make_wavelet);
    job_upload_rows(job, shot_record_rows(shot), make_first_records);
    if (shot_is_recorded(shot))
        job_upload_rows(job, shot_place_rows(shot), make_first_places);
    for (int buffer = BUFFER_MEDIUM; buffer < BUFFER_SOURCE_WAVE; buffer++) {
        if (job->planned_bytes[buffer])
            job_upload_rows(job, grid_rows(&grid, buffer), make_medium);
    }
}

void shot_run(struct job *job) {
    migration_run(job, records_source(job->problem->data, 0),
                  shot_answer(job->problem).records.points);
}

struct comparison {
    struct shot_answer answer;
    size_t width;
    struct deviation worst; /* from the expected image, unscaled */
    double peak, exact_energy, error_energy;
};

static void compare_row(void *context, size_t row, const void *data) {
    struct comparison *sums = context;
    for (size_t x = 0, i = row * sums->width; x < sums->width; x++, i++) {
        const double found = ((const float *)data)[x];
        const double exact = sums->answer.exact[i];
        deviation_note(&sums->worst, fabs(found - sums->answer.expected[i]), "image", row, x);
        sums->peak = fmax(sums->peak, fabsf(sums->answer.expected[i]));
        sums->exact_energy += exact * exact;
        sums->error_energy += (found - exact) * (found - exact);
    }
}

void shot_compare(struct job *job, struct deviation *deviation) {
    const struct problem *problem = job->problem;
    const struct shot *shot = problem->data;
    struct comparison sums = {shot_answer(problem), shot->earth.size[X]};
    struct error unused; /* the device keeps the failure */
    job_visit_rows(job, shot_image_rows(shot), compare_row, &sums, &unused);
    const double rms = sqrt(sums.error_energy / sums.exact_energy);
    const bool lossy =
        shot_scheme(problem) == SCHEME_COMPRESS || shot_scheme(problem) == SCHEME_SUBSAMPLE;
    deviation_note(deviation, lossy ? rms : sums.worst.largest / sums.peak,
                   lossy ? "the image's rms, worst" : "image", sums.worst.row, sums.worst.column);
    job->figures =
        text_format("storage_bytes=%zu image_rms_error=%.3g cells_a_step=%.4g",
                    shot_storage_bytes(problem, job->device->info), rms, shot_cells_a_step(shot));
}

struct copy {
    float *image;
    size_t width;
};

static void copy_row(void *context, size_t row, const void *data) {
    const struct copy *copy = context;
    memcpy(copy->image + row * copy->width, data, copy->width * sizeof(float));
}

bool shot_read_image(struct job *job, float *image, struct error *error) {
    const struct shot *shot = job->problem->data;
    return job_visit_rows(job, shot_image_rows(shot), copy_row,
                          &(struct copy){image, shot->earth.size[X]}, error);
}

/* NULL on failure. The caller frees it. */
static float *image_of(struct job *job, struct error *error) {
    float *image = calloc(shot_points(job->problem->data), sizeof(float));
    if ((image || FAIL(error, "out of memory")) && shot_read_image(job, image, error))
        return image;
    free(image);
    return NULL;
}

bool shot_save(struct job *job, const char *folder, struct error *error) {
    float *image = image_of(job, error);
    const bool saved = image && section_save(job->problem->data, image, folder, error);
    free(image);
    return saved;
}

bool shot_sketch(struct job *job, struct picture *picture, struct error *error) {
    float *image = image_of(job, error);
    const bool drawn = image && section_draw(job->problem->data, image, picture, error);
    free(image);
    return drawn;
}
