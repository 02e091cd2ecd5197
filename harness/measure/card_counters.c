#include "harness/measure/card_counters.h"

#include "base/list.h"
#include "base/text.h"

#include <glib.h>
#include <stdlib.h>

/* Each takes CUPTI some milliseconds and kilobytes. */
enum { MOST_LAUNCHES = 10000 };

struct launches {
    const struct profile *profile;
    size_t count;
    size_t *items; /* the entry of each */
};

static void note_launch(void *context, struct device *device, const char *name) {
    (void)device;
    struct launches *launches = context;
    for (size_t i = 0; i < launches->profile->count; i++) {
        const struct profile_entry *entry = &launches->profile->entries[i];
        if (entry->phase == PHASE_JOB && entry->bytes == 0 && text_equal(entry->name, name))
            *LIST_ADD(*launches) = i;
    }
}

static void do_nothing(void *context, struct device *device, const char *name) {
    (void)context;
    (void)device;
    (void)name;
}

static void make_room(void *context) {
    struct prepared_job *prepared = context;
    activity_note(prepared->activity, "counting events");
    job_make_room(prepared, 1);
}

static void run_job(void *prepared) {
    job_run(prepared, 1);
}

/* Sums add up. A rate or a share is the mean over the launches' time, which is the first metric. */
static void add_up(const struct kernel_counting *counting, const struct launches *launches,
                   struct card_counts *counts) {
    for (size_t launch = 0; launch < launches->count; launch++)
        counts->values[launches->items[launch]][0] +=
            counting->values[launch * counting->metric_count];
    for (size_t launch = 0; launch < launches->count; launch++) {
        const double *own = counting->values + launch * counting->metric_count;
        double *totals = counts->values[launches->items[launch]];
        for (size_t i = 1; i < counting->metric_count; i++)
            totals[i] +=
                own[i] * (g_str_has_suffix(counting->metrics[i], ".sum") ? 1 : *own / *totals);
    }
}

void card_counters_measure(struct prepared_job *prepared, const struct counter_plan *plan,
                           const struct profile *profile, struct card_counts *counts) {
    struct device *device = prepared->job.device;
    struct launches launches = {profile};
    make_room(prepared);
    device->observer = &(struct device_observer){note_launch, do_nothing, &launches};
    run_job(prepared);
    device->observer = NULL;
    const struct kernel_counting counting = {
        plan->metrics,
        plan->metric_count,
        launches.count,
        make_room,
        run_job,
        prepared,
        list_of(launches.count * plan->metric_count, sizeof(double))};
    struct error error = {
        text_format("its %zu launches are too many to count; take fewer steps", launches.count)};
    counts->were_read =
        launches.count <= MOST_LAUNCHES && device_count_kernels(device, &counting, &error);
    if (counts->were_read)
        add_up(&counting, &launches, counts);
    else
        counts->lack = error.message;
    free(counting.values);
    free(launches.items);
}
