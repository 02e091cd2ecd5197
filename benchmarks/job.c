#include "benchmarks/job.h"

#include "base/sizes.h"

#include <string.h>

void plan_rows(struct plan *plan, struct rows rows) {
    plan->buffer_bytes[rows.buffer] = size_multiply(rows.count, rows.bytes);
    plan->staging_bytes = size_max(plan->staging_bytes, rows.bytes);
}

size_t plan_room(const struct plan *plan, const struct problem *problem,
                 const struct device_info *device) {
    size_t total = device->memory_bytes - size_min(device->taken_bytes, device->memory_bytes);
    if (device->uses_host_memory)
        total = size_min(total, problem_host_room(problem));
    /* The rest is for the driver, the staging and a ceiling that is sampled beside the job. */
    size_t room = total / 8 * 7;
    room -= size_min(room, 256 * MIB);
    for (size_t i = 0; i < MAX_BUFFERS; i++)
        room -= size_min(room, plan->buffer_bytes[i]);
    return size_min(room, device->largest_buffer_bytes / 16 * 15);
}

void job_launch(struct job *job, const int *buffers, struct launch launch) {
    for (size_t i = 0; buffers[i] >= 0; i++)
        launch.buffers[i] = &job->buffers[buffers[i]];
    device_launch(job->device, job->program, &launch);
}

void job_read(struct job *job, int buffer, size_t offset, void *data, size_t bytes) {
    device_download(job->device, &job->buffers[buffer], offset, job->staging.data, bytes);
    if (device_finish(job->device))
        memcpy(data, job->staging.data, bytes);
    else
        memset(data, 0, bytes);
}

uint32_t job_read_count(struct job *job, int buffer, size_t index) {
    uint32_t count = 0;
    job_read(job, buffer, index * sizeof count, &count, sizeof count);
    return count;
}

static size_t slab_rows(const struct job *job, struct rows rows, size_t first) {
    return size_min(rows.count - first, job->staging.bytes / rows.bytes);
}

static char *staged_row(const struct job *job, struct rows rows, size_t index) {
    return (char *)job->staging.data + index * rows.bytes;
}

/* False once the rows are done or the device has failed. */
static bool has_slab(struct job *job, struct rows rows, size_t first) {
    if (!job->device->failed && rows.bytes > job->staging.bytes) {
        error_set(&job->device->error, "the plan's staging buffer is shorter than a row");
        job->device->failed = true;
    }
    return first < rows.count && !job->device->failed;
}

static bool download_slab(struct job *job, struct rows rows, size_t first) {
    if (!has_slab(job, rows, first))
        return false;
    device_download(job->device, &job->buffers[rows.buffer], first * rows.bytes, job->staging.data,
                    slab_rows(job, rows, first) * rows.bytes);
    return device_finish(job->device);
}

void job_upload_rows(struct job *job, struct rows rows,
                     void (*make)(const struct job *job, struct row row, void *data)) {
    for (size_t first = 0; has_slab(job, rows, first); first += slab_rows(job, rows, first)) {
        const size_t count = slab_rows(job, rows, first);
#pragma omp parallel for
        for (size_t i = 0; i < count; i++)
            make(job, (struct row){rows, first + i}, staged_row(job, rows, i));
        device_upload(job->device, &job->buffers[rows.buffer], first * rows.bytes,
                      job->staging.data, count * rows.bytes);
        device_finish(job->device);
    }
}

void job_compare_rows(struct job *job, struct rows rows,
                      void (*compare)(const struct job *job, struct row row, const void *data,
                                      struct deviation *deviation),
                      struct deviation *deviation) {
    for (size_t first = 0; download_slab(job, rows, first); first += slab_rows(job, rows, first)) {
        const size_t count = slab_rows(job, rows, first);
#pragma omp parallel
        {
            struct deviation own = {0};
#pragma omp for nowait
            for (size_t i = 0; i < count; i++)
                compare(job, (struct row){rows, first + i}, staged_row(job, rows, i), &own);
#pragma omp critical
            deviation_note(deviation, own.largest, own.output, own.row, own.column);
        }
    }
}

bool job_visit_rows(struct job *job, struct rows rows,
                    void (*visit)(void *context, size_t row, const void *data), void *context,
                    struct error *error) {
    for (size_t first = 0; download_slab(job, rows, first); first += slab_rows(job, rows, first)) {
        for (size_t i = 0; i < slab_rows(job, rows, first); i++)
            visit(context, first + i, staged_row(job, rows, i));
    }
    return !job->device->failed || FAIL(error, "%s", job->device->error.message);
}
