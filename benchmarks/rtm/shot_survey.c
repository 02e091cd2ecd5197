/* Any shot of a survey, on a job that is ready for the first. */
#include "benchmarks/rtm/migration.h"
#include "benchmarks/rtm/records.h"
#include "benchmarks/rtm/section.h"
#include "benchmarks/rtm/shot_driver.h"
#include "benchmarks/rtm/shot_plan.h"

#include <float.h>
#include <stdlib.h>

/* A shot whose image is this much stronger than the first's has blown up. */
#define BLOW_UP 1e6

static struct survey_size size(const struct problem *problem) {
    const struct shot *shot = problem->data;
    return (struct survey_size){shot->shots, shot_points(shot), !shot_is_recorded(shot)};
}

static float *staged_records(struct job *job) {
    return job->staging.data;
}

static void upload_records(struct job *job, size_t number, size_t *points) {
    records_prepare(job->problem->data, number, (struct records){staged_records(job), points});
    device_upload(job->device, &job->buffers[BUFFER_RECORDS], 0, staged_records(job),
                  job->planned_bytes[BUFFER_RECORDS]);
    device_finish(job->device);
}

static void model(struct job *job, size_t number) {
    migration_model(job, records_source(job->problem->data, number));
    device_download(job->device, &job->buffers[BUFFER_RECORDS], 0, staged_records(job),
                    job->planned_bytes[BUFFER_RECORDS]);
    if (device_finish(job->device))
        upload_records(job, number, NULL);
}

static void load(struct job *job, size_t number, size_t *points) {
    records_load(job->problem->data, number, (struct records){staged_records(job), points});
    upload_records(job, number, points);
    shot_places(job, points, job->staging.data);
    device_upload(job->device, &job->buffers[BUFFER_PLACES], 0, job->staging.data,
                  job->planned_bytes[BUFFER_PLACES]);
    device_finish(job->device);
}

static bool is_bounded(const struct problem *problem, const float *image) {
    const float limit = (float)fmin(BLOW_UP * *shot_answer(problem).peak, FLT_MAX);
    const size_t count = shot_points(problem->data);
    int beyond = 0;
    for (size_t i = 0; i < count; i++)
        beyond |= !(fabsf(image[i]) <= limit);
    return !beyond;
}

static bool migrate(struct job *job, size_t number, float *image, struct error *error) {
    const struct shot *shot = job->problem->data;
    size_t *points = calloc(shot->receivers, sizeof *points);
    if (!points)
        return FAIL(error, "out of memory");
    if (shot_is_recorded(shot))
        load(job, number, points);
    migration_run(job, records_source(shot, number), points);
    free(points);
    return shot_read_image(job, image, error) &&
           (is_bounded(job->problem, image) || shot_blew_up(shot, number, error));
}

static bool save(const struct problem *problem, const float *stack, const char *folder,
                 struct error *error) {
    return section_save(problem->data, stack, folder, error);
}

const struct survey_calls shot_survey = {size, model, migrate, save};
