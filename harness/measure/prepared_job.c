#include "harness/measure/prepared_job.h"

#include "base/clock.h"
#include "base/sizes.h"
#include "base/text.h"

#include <string.h>

/* Another pattern, so that poison which a kernel copies past the end shows too. */
enum { GUARD = 0xFE, GUARD_BYTES = 1024 };

/* Long enough that a transfer's set-up is lost in it. */
#define SLAB_BYTES (64 * MIB)

struct plan job_plan(const struct problem *problem, const struct variant *variant,
                     const struct device_info *device) {
    struct plan plan = {0};
    problem->bench->plan(problem, variant, device, &plan);
    return plan;
}

/* The user's own video or capture may outgrow a card. Its long buffers then stay in the host's
 * memory, and kernels reach them over the link. The later ones go first, as less of them is used.
 */
static uint32_t buffers_on_host(const struct plan *plan, const struct problem *problem,
                                const struct device_info *device) {
    if (!device->reaches_host_memory || text_equal(problem->size_name, size_names[problem->size]))
        return 0;
    size_t bytes = 0;
    for (size_t i = 0; i < MAX_BUFFERS; i++)
        bytes = size_add(bytes, size_add(plan->buffer_bytes[i], GUARD_BYTES));
    uint32_t on_host = 0;
    for (size_t i = MAX_BUFFERS; i-- > 0;) {
        if (bytes > device_usable_bytes(device) ||
            size_add(plan->buffer_bytes[i], GUARD_BYTES) > device->largest_buffer_bytes)
            on_host |= plan->long_buffers & 1U << i;
        bytes -= on_host >> i & 1 ? plan->buffer_bytes[i] : 0;
    }
    return on_host;
}

static struct footprint footprint_of(const struct plan *plan, uint32_t on_host) {
    struct footprint footprint = {.spill_bytes = plan->spill_bytes,
                                  .most_spilled_to_memory = plan->most_spilled_to_memory};
    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        const size_t bytes =
            plan->buffer_bytes[i] ? size_add(plan->buffer_bytes[i], GUARD_BYTES) : 0;
        size_t *total = on_host >> i & 1 ? &footprint.host_bytes : &footprint.device_bytes;
        *total = size_add(*total, bytes);
        if (total == &footprint.device_bytes)
            footprint.largest_buffer_bytes = size_max(footprint.largest_buffer_bytes, bytes);
    }
    footprint.staging_bytes = size_max(
        plan->staging_bytes,
        size_min(size_max(footprint.largest_buffer_bytes, footprint.host_bytes), SLAB_BYTES));
    return footprint;
}

struct footprint job_footprint(const struct problem *problem, const struct variant *variant,
                               const struct device_info *device) {
    const struct plan plan = job_plan(problem, variant, device);
    return footprint_of(&plan, buffers_on_host(&plan, problem, device));
}

void job_open(struct prepared_job *prepared, struct device *device, const struct problem *problem,
              const struct variant *variant, struct activity *activity) {
    *prepared =
        (struct prepared_job){.job = {.problem = problem, .variant = variant, .device = device},
                              .plan = job_plan(problem, variant, device->info),
                              .activity = activity};
    prepared->job.planned_bytes = prepared->plan.buffer_bytes;
    activity_note(activity, "allocating");
    const uint32_t on_host = buffers_on_host(&prepared->plan, problem, device->info);
    prepared->footprint = footprint_of(&prepared->plan, on_host);
    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        if (prepared->plan.buffer_bytes[i])
            (on_host >> i & 1 ? device_allocate_on_host : device_allocate)(
                device, size_add(prepared->plan.buffer_bytes[i], GUARD_BYTES),
                &prepared->job.buffers[i]);
    }
    device_allocate_host(device, prepared->footprint.staging_bytes, &prepared->job.staging);
    const struct plan *plan = &prepared->plan;
    if (plan->spill_bytes > 0 && !device->failed)
        device->failed = !spill_open(
            &prepared->job.spill, plan->spill_bytes,
            size_min(plan->most_spilled_to_memory, spill_memory_room(problem_host_room(problem))),
            &device->error);
}

void job_close(struct prepared_job *prepared) {
    struct device *device = prepared->job.device;
    if (!device)
        return;
    device_finish(device);
    device_discard(device, prepared->job.program);
    for (size_t i = 0; i < MAX_BUFFERS; i++)
        device_release(device, &prepared->job.buffers[i]);
    device_release_host(device, &prepared->job.staging);
    spill_close(&prepared->job.spill);
    *prepared = (struct prepared_job){0};
}

bool job_constants(const struct prepared_job *prepared, const char *shape,
                   struct constants *constants, struct error *error) {
    *constants = prepared->plan.constants;
    return constants_parse(constants, prepared->job.problem->bench->kernels, shape, error);
}

void job_use_shape(struct prepared_job *prepared, const char *shape) {
    struct job *job = &prepared->job;
    struct device *device = job->device;
    activity_note(prepared->activity, "compiling");
    device_discard(device, job->program);
    device->failed =
        device->failed || !job_constants(prepared, shape, &job->constants, &device->error);
    job->program = device_build(device, job->problem->bench->kernels, &job->constants);
}

static void poison(struct prepared_job *prepared) {
    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        const size_t bytes = prepared->plan.buffer_bytes[i];
        if (bytes) {
            device_fill(prepared->job.device, &prepared->job.buffers[i], 0, JOB_POISON, bytes);
            device_fill(prepared->job.device, &prepared->job.buffers[i], bytes, GUARD, GUARD_BYTES);
        }
    }
}

/* A member of a team goes on though its device fails, as the others wait for its messages. */
static void run_jobs(struct prepared_job *prepared, size_t jobs) {
    for (size_t i = 0; i < jobs && (prepared->team || !prepared->job.device->failed); i++)
        prepared->job.problem->bench->run(&prepared->job);
}

static void reset_recording(struct prepared_job *prepared, struct timeline *timeline) {
    prepared->jobs_since_reset = 0;
    poison(prepared);
    if (timeline && device_finish(prepared->job.device))
        timeline_start(timeline, prepared->job.device);
    if (!prepared->job.device->failed)
        prepared->job.problem->bench->reset(&prepared->job);
    device_finish(prepared->job.device);
    team_agree(prepared->team, prepared->job.device);
}

void job_reset(struct prepared_job *prepared) {
    reset_recording(prepared, NULL);
}

/* The first buffer with a damaged guard, or -1. */
static int overrun_buffer(struct prepared_job *prepared) {
    unsigned char expected[GUARD_BYTES];
    memset(expected, GUARD, sizeof expected);
    for (int i = 0; i < MAX_BUFFERS; i++) {
        if (!prepared->plan.buffer_bytes[i])
            continue;
        unsigned char found[GUARD_BYTES] = {0};
        device_download(prepared->job.device, &prepared->job.buffers[i],
                        prepared->plan.buffer_bytes[i], found, sizeof found);
        if (device_finish(prepared->job.device) && memcmp(found, expected, sizeof found) != 0)
            return i;
    }
    return -1;
}

/* A stopwatch that runs only while a transfer or a launch is in flight, so that making and
 * comparing slabs on the host stays out of the transfer times. */
static void start_watch(void *seconds, struct device *device, const char *name) {
    (void)name;
    device_finish(device);
    *(double *)seconds -= clock_seconds();
}

static void stop_watch(void *seconds, struct device *device, const char *name) {
    (void)name;
    device_finish(device);
    *(double *)seconds += clock_seconds();
}

static void judge(double tolerance, struct deviation deviation, int overrun,
                  struct output_check *check) {
    check->error = deviation.largest;
    if (isinf(deviation.largest))
        check->complaint = text_format("%s at row %zu, column %zu is unwritten, NaN or impossible",
                                       deviation.output, deviation.row, deviation.column);
    else if (deviation.largest > tolerance)
        check->complaint = text_format(
            "%s at row %zu, column %zu is off by %.3g, and the limit is %g", deviation.output,
            deviation.row, deviation.column, deviation.largest, tolerance);
    else if (overrun >= 0)
        check->complaint = text_format("a kernel wrote past the end of buffer %d", overrun);
    else
        check->passed = true;
}

static void pool_checks(const struct team *team, struct output_check *check) {
    if (!team)
        return;
    check->complaint = text_format("in the part of rank %d, %s", team->member, check->complaint);
    check->passed = !team_adopt_text(team, !check->passed, &check->complaint);
    check->error = team_largest(team, check->error);
    check->upload_seconds = team_largest(team, check->upload_seconds);
    check->download_seconds = team_largest(team, check->download_seconds);
}

struct output_check job_check(struct prepared_job *prepared) {
    const struct bench_case *bench = prepared->job.problem->bench;
    struct device *device = prepared->job.device;
    struct output_check check = {.complaint = ""};
    const struct device_observer uploads = {start_watch, stop_watch, &check.upload_seconds};
    const struct device_observer downloads = {start_watch, stop_watch, &check.download_seconds};
    activity_note(prepared->activity, "checking");

    device->observer = &uploads;
    reset_recording(prepared, prepared->check_timeline);
    device->observer = NULL;
    check.job_first = device->timeline ? device->timeline->count : 0;
    run_jobs(prepared, !device->failed);
    check.job_end = device->timeline ? device->timeline->count : 0;

    struct deviation deviation = {0};
    if (device_finish(device)) {
        device->observer = &downloads;
        bench->compare(&prepared->job, &deviation);
        device->observer = NULL;
    }
    timeline_stop(device);
    judge(prepared->job.problem->tolerance, deviation, overrun_buffer(prepared), &check);
    check.passed &= team_agree(prepared->team, device);
    pool_checks(prepared->team, &check);
    return check;
}

struct output_check job_check_outputs(struct prepared_job *prepared) {
    struct output_check check = {.complaint = ""};
    struct deviation deviation = {0};
    if (device_finish(prepared->job.device))
        prepared->job.problem->bench->compare(&prepared->job, &deviation);
    judge(prepared->job.problem->tolerance, deviation, -1, &check);
    return check;
}

static size_t most_between_resets(const struct prepared_job *prepared) {
    return prepared->job.problem->jobs_between_resets ? prepared->job.problem->jobs_between_resets
                                                      : SIZE_MAX;
}

void job_make_room(struct prepared_job *prepared, size_t jobs) {
    if (prepared->jobs_since_reset + jobs > most_between_resets(prepared))
        job_reset(prepared);
}

double job_run(struct prepared_job *prepared, size_t jobs) {
    prepared->jobs_since_reset += jobs;
    const bool ready =
        team_agree(prepared->team, prepared->job.device); /* so they also start together */
    const double start = clock_seconds();
    run_jobs(prepared, ready ? jobs : 0);
    device_finish(prepared->job.device);
    const double seconds = clock_seconds() - start;
    team_agree(prepared->team, prepared->job.device);
    return team_largest(prepared->team, seconds);
}

double job_time(struct prepared_job *prepared, size_t jobs) {
    double seconds = 0;
    for (size_t left = jobs, batch; left > 0; left -= batch) {
        batch = size_min(left, most_between_resets(prepared));
        job_make_room(prepared, batch);
        seconds += job_run(prepared, batch);
    }
    return seconds / (double)jobs;
}
