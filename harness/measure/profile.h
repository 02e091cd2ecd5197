/* Where one job's time goes, by the device's own clock: a timeline, added up by kernel. */
#pragma once

#include "benchmarks/workload.h"

enum { MAX_PROFILE_ENTRIES = 40, MAX_PROFILE_COMMANDS = 200 };

enum phase { PHASE_JOB, PHASE_INPUT, PHASE_OUTPUT };

/* Plain data. Times are in seconds, and NaN where the API cannot give them. */
struct profile {
    size_t count;
    struct profile_entry {
        const char *name; /* a kernel, "upload", "download" or "fill" */
        enum phase phase;
        size_t calls;
        double bytes, seconds;
        double waiting; /* from being queued to starting */
        double idle;    /* the device's, just before these calls */
        struct demand demand;
    } entries[MAX_PROFILE_ENTRIES];

    size_t command_count; /* the job's first ones */
    struct profile_command {
        size_t entry;
        int queue;
        struct command_times times;
    } commands[MAX_PROFILE_COMMANDS];

    size_t frame_count;
    struct profile_frame {
        double seconds; /* from the end of the frame before */
        size_t points;
    } frames[MAX_TIMED_FRAMES];
};

void profile_add_job(struct profile *profile, const struct timeline *timeline);

/* Once the job's kernels are in it. */
void profile_add_demands(struct profile *profile, struct job *job, struct work work);

void profile_add_frames(struct profile *profile, const struct timeline *timeline,
                        const struct problem *problem);

/* From the timeline of a check: the transfers before and after its job. */
void profile_add_transfers(struct profile *profile, const struct timeline *timeline,
                           size_t job_first, size_t job_end);
