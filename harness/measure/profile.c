#include "harness/measure/profile.h"

#include "backends/device.h"
#include "base/text.h"

#include <math.h>

/* A program has fewer kernels than a profile has entries. */
static struct profile_entry *add_command(struct profile *profile,
                                         const struct timeline_command *command, enum phase phase) {
    struct profile_entry *entry = profile->entries;
    while (entry < profile->entries + profile->count &&
           !(entry->phase == phase && text_equal(entry->name, command->name)))
        entry++;
    if (entry == profile->entries + profile->count) {
        /* Between the slabs of a check, the device waits for the host's own work. */
        *entry = (struct profile_entry){.phase = phase, .idle = phase == PHASE_JOB ? 0 : NAN};
        entry->name = command->name;
        profile->count++;
    }
    const double waiting = command->times.started - command->times.queued;
    entry->calls++;
    entry->bytes += (double)command->bytes;
    entry->seconds += command->times.ended - command->times.started;
    entry->waiting += waiting < 0 ? 0 : waiting;
    return entry;
}

/* The end of the work that was under way, or done, on any queue when this command started. */
static double busy_until(const struct timeline *timeline, size_t index, const double *ends) {
    const struct timeline_command *command = &timeline->commands[index];
    double until = ends[command->queue];
    const size_t reach = 256;
    for (size_t i = index > reach ? index - reach : 0; i < timeline->count && i < index + reach;
         i++) {
        const struct timeline_command *other = &timeline->commands[i];
        if (other->queue != command->queue && other->times.started < command->times.started)
            until = fmax(until, other->times.ended);
    }
    return until;
}

void profile_add_job(struct profile *profile, const struct timeline *timeline) {
    double ends[DEVICE_QUEUES] = {NAN, NAN, NAN};
    for (size_t i = 0; i < timeline->count; i++) {
        const struct timeline_command *command = &timeline->commands[i];
        struct profile_entry *entry = add_command(profile, command, PHASE_JOB);
        entry->idle += fmax(command->times.started - busy_until(timeline, i, ends), 0);
        ends[command->queue] = command->times.ended;
        if (profile->command_count < MAX_PROFILE_COMMANDS)
            profile->commands[profile->command_count++] = (struct profile_command){
                (size_t)(entry - profile->entries), command->queue, command->times};
    }
}

void profile_add_demands(struct profile *profile, struct job *job, struct work work) {
    const struct bench_case *bench = job->problem->bench;
    struct profile_entry *longest = NULL;
    double seconds = 0;
    bool is_counted = false;
    for (struct profile_entry *entry = profile->entries; entry < profile->entries + profile->count;
         entry++) {
        if (entry->phase != PHASE_JOB)
            continue;
        seconds += entry->seconds;
        longest = !longest || entry->seconds > longest->seconds ? entry : longest;
        if (entry->bytes == 0 && bench->demand && text_equal(job->variant->name, "tuned"))
            entry->demand = bench->demand(job, entry->name);
        is_counted |= entry->demand.bytes > 0 || entry->demand.instructions > 0;
    }
    if (!is_counted && longest && longest->seconds > 0.9 * seconds)
        longest->demand = (struct demand){work.bytes, 0, work.bandwidth, work.flops};
}

void profile_add_frames(struct profile *profile, const struct timeline *timeline,
                        const struct problem *problem) {
    double start = timeline->count > 0 ? timeline->commands[0].times.started : 0;
    for (size_t i = 0; problem->bench->points_in_frame && i < timeline->count; i++) {
        const struct timeline_command *command = &timeline->commands[i];
        if (command->frame == 0 || command->frame > MAX_TIMED_FRAMES ||
            (i + 1 < timeline->count && command[1].frame == command->frame))
            continue;
        profile->frame_count = command->frame;
        profile->frames[command->frame - 1] =
            (struct profile_frame){command->times.ended - start,
                                   problem->bench->points_in_frame(problem, command->frame - 1)};
        start = command->times.ended;
    }
}

void profile_add_transfers(struct profile *profile, const struct timeline *timeline,
                           size_t job_first, size_t job_end) {
    for (size_t i = 0; i < timeline->count; i++) {
        if (i < job_first || i >= job_end)
            add_command(profile, &timeline->commands[i],
                        i < job_first ? PHASE_INPUT : PHASE_OUTPUT);
    }
}
