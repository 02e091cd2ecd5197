#include "harness/profile.h"

#include "base/text.h"

enum { FIRST_MARK = WORKLOAD_MARKS, MOST_PENDING = (DEVICE_MARKS - FIRST_MARK) / 2 };

struct recorder {
    struct profile *profile;
    int pending;
    struct profile_entry *entries[MOST_PENDING];
};

static struct profile_entry *entry_for(struct profile *profile, const char *name) {
    for (size_t i = 0; i < profile->count; i++) {
        if (text_equal(profile->entries[i].name, name))
            return &profile->entries[i];
    }
    /* A program has fewer kernels than a profile has entries. */
    struct profile_entry *entry = &profile->entries[profile->count++];
    TEXT_SET(entry->name, "%s", name);
    return entry;
}

static void collect(struct recorder *recorder, struct device *device) {
    device_finish(device);
    for (int i = 0; i < recorder->pending; i++) {
        recorder->entries[i]->calls++;
        recorder->entries[i]->seconds +=
            device_seconds_between(device, FIRST_MARK + 2 * i, FIRST_MARK + 2 * i + 1);
    }
    recorder->pending = 0;
}

static void mark_start(void *context, struct device *device, const char *name) {
    struct recorder *recorder = context;
    recorder->entries[recorder->pending] = entry_for(recorder->profile, name);
    device_mark(device, FIRST_MARK + 2 * recorder->pending);
}

static void mark_end(void *context, struct device *device, const char *name) {
    (void)name;
    struct recorder *recorder = context;
    device_mark(device, FIRST_MARK + 2 * recorder->pending + 1);
    if (++recorder->pending == MOST_PENDING)
        collect(recorder, device);
}

void profile_job(struct rig *rig, struct profile *profile) {
    activity_note(rig->activity, "profiling");
    *profile = (struct profile){0};
    struct recorder recorder = {.profile = profile};
    const struct device_observer observer = {mark_start, mark_end, &recorder};
    rig->job.device->observer = &observer;
    if (!rig->job.device->failed)
        rig->job.problem->bench->run(&rig->job);
    rig->job.device->observer = NULL;
    collect(&recorder, rig->job.device);
}
