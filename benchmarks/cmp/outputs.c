#include "benchmarks/cmp/outputs.h"

#include "benchmarks/cmp/panel.h"
#include "benchmarks/cmp/reference.h"
#include "benchmarks/formats/npy.h"

#include <stdlib.h>
#include <string.h>

struct rows cmp_pick_rows(const struct problem *problem) {
    const struct survey *survey = problem->data;
    return (struct rows){CMP_PICKS_BUFFER, survey->gather_count,
                         PICK_PARTS * survey->sample_count * sizeof(float)};
}

/* The searched velocity that a device's value stands for; NaN if it is none of them. */
static double searched_velocity(const struct problem *problem, double value) {
    const double step = cmp_velocity_step(problem);
    const double index = step > 0 ? round((value - problem->values[CMP_VMIN]) / step) : 0;
    if (!(index >= 0 && index < problem->values[CMP_VELOCITIES]))
        return NAN;
    const double velocity = cmp_velocity(problem, (size_t)index);
    return fabs(value - velocity) <= 1e-6 * velocity ? velocity : NAN;
}

/* Near ties are legitimate, so a velocity is judged by how far the reference's semblance there
 * falls short of its best. The stack may deviate twice as much, relative to its gather's peak. */
static void compare_gather(const struct job *job, struct row at, const void *data,
                           struct deviation *deviation) {
    const size_t gather = at.index;
    const struct problem *problem = job->problem;
    const size_t count = problem_count(problem, CMP_SAMPLES);
    const struct cmp_shared shared = cmp_shared(problem);
    const struct gather_summary *summary = &shared.summaries[gather];
    const double stack_scale = summary->stack_peak > 0 ? summary->stack_peak
                               : summary->peak > 0     ? summary->peak
                                                       : 1;
    const float *picks = data;
    for (size_t i = 0; i < count; i++) {
        const double best = shared.best_semblance[gather * count + i];
        deviation_note(deviation, fabs(picks[PICK_SEMBLANCE * count + i] - best), "semblance",
                       gather, i);
        const double velocity = searched_velocity(problem, picks[PICK_VELOCITY * count + i]);
        if (isnan(velocity)) {
            deviation_note(deviation, NAN, "velocity", gather, i);
            continue;
        }
        const struct coherence there = cmp_coherence(problem, gather, i, velocity);
        deviation_note(deviation, best - there.semblance, "velocity", gather, i);
        deviation_note(deviation,
                       fabs(picks[PICK_STACK * count + i] - there.stack) / stack_scale / 2, "stack",
                       gather, i);
    }
}

void cmp_compare(struct job *job, struct deviation *deviation) {
    job_compare_rows(job, cmp_pick_rows(job->problem), compare_gather, deviation);
}

struct all_picks {
    size_t row_length;
    float *values;
};

static void keep_gather(void *context, size_t gather, const void *data) {
    const struct all_picks *picks = context;
    memcpy(picks->values + gather * picks->row_length, data, picks->row_length * sizeof(float));
}

static const float *part_of(const struct all_picks *picks, size_t gather, size_t part) {
    return picks->values + gather * picks->row_length + part * (picks->row_length / PICK_PARTS);
}

static bool save_array(const struct survey *survey, const struct all_picks *picks, size_t part,
                       struct path path, struct error *error) {
    const size_t shape[] = {survey->gather_count, survey->sample_count};
    FILE *file = npy_create(path.text, NUMBER_IEEE, sizeof(float), shape, 2, error);
    for (size_t gather = 0; file && gather < survey->gather_count; gather++)
        fwrite(part_of(picks, gather, part), sizeof(float), survey->sample_count, file);
    return file && file_close(file, path.text, error);
}

static bool save_stack(const struct survey *survey, const struct all_picks *picks, struct path path,
                       struct error *error) {
    /* A user's own SU programs read the byte order that they wrote. */
    const bool big_endian =
        !survey->file.traces || survey->file.segy || survey->file.format.big_endian;
    FILE *file = file_create(path.text, error);
    for (size_t i = 0; file && i < survey->gather_count; i++) {
        const struct gather *gather = &survey->gathers[i];
        su_write_trace(file,
                       &(struct su_trace){.number = i + 1,
                                          .cdp = gather->cdp,
                                          .fold = gather->fold,
                                          .delay_seconds = gather->delay_seconds,
                                          .interval_seconds = survey->interval_seconds,
                                          .sample_count = survey->sample_count,
                                          .samples = part_of(picks, i, PICK_STACK)},
                       big_endian);
    }
    return file && file_close(file, path.text, error);
}

bool cmp_save(struct job *job, const char *folder, struct error *error) {
    const struct survey *survey = job->problem->data;
    const struct rows rows = cmp_pick_rows(job->problem);
    struct all_picks picks = {rows.bytes / sizeof(float), calloc(rows.count, rows.bytes)};
    if (!picks.values)
        return FAIL(error, "out of memory");
    size_t fullest = 0;
    while (survey->gathers[fullest].fold < survey->largest_fold)
        fullest++;
    const bool saved =
        job_visit_rows(job, rows, keep_gather, &picks, error) &&
        save_array(survey, &picks, PICK_SEMBLANCE, path_join(folder, "semblance.npy"), error) &&
        save_array(survey, &picks, PICK_VELOCITY, path_join(folder, "velocity.npy"), error) &&
        save_array(survey, &picks, PICK_STACK, path_join(folder, "stack.npy"), error) &&
        save_stack(survey, &picks, path_join(folder, "stack.su"), error) &&
        cmp_draw_panel(job->problem, fullest, part_of(&picks, fullest, PICK_SEMBLANCE),
                       part_of(&picks, fullest, PICK_VELOCITY),
                       path_join(folder, "semblance.png").text, error);
    free(picks.values);
    return saved;
}

/* Time runs down, and the gathers across. */
static void note_semblance(void *preview, size_t gather, const void *data) {
    const struct preview *shown = preview;
    const float *picks = data;
    for (size_t y = 0; y < shown->height; y++)
        preview_note(preview, y * shown->step, gather, picks[y * shown->step]);
}

bool cmp_sketch(struct job *job, struct picture *picture, struct error *error) {
    _Static_assert(PICK_SEMBLANCE == 0, "a row starts with its semblance");
    const struct survey *survey = job->problem->data;
    struct preview preview;
    if (!preview_create(&preview, survey->gather_count, survey->sample_count, error))
        return false;
    const bool complete =
        job_visit_rows(job, cmp_pick_rows(job->problem), note_semblance, &preview, error);
    return preview_draw(&preview, picture, error) && complete;
}
