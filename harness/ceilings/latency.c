#include "harness/ceilings/latency.h"

#include "harness/ceilings/caches.h"
#include "harness/ceilings/cases.h"
#include "harness/ceilings/keys.h"

static const struct rows counter = {0, 1, sizeof(uint32_t)};

const struct variant latency_variants[] = {{"tuned", {""}, {"GROUP=32 ITEMS=1"}}, {0}};

struct work latency_count(const struct problem *problem, const struct variant *variant) {
    (void)problem;
    (void)variant;
    return (struct work){.units = 1, .working_set = (double)counter.bytes};
}

void latency_plan(const struct problem *problem, const struct variant *variant,
                  const struct device_info *device, struct plan *plan) {
    (void)problem;
    (void)variant;
    (void)device;
    plan_rows(plan, counter);
}

void latency_reset(struct job *job) {
    device_fill(job->device, &job->buffers[counter.buffer], 0, 0, counter.bytes);
}

void latency_run(struct job *job) {
    job_launch(job, BUFFERS(counter.buffer),
               (struct launch){.kernel = "ceiling_launch",
                               .groups = 1,
                               .group_size = job_constant(job, KEY_GROUP)});
    if (job->problem->bench == &ceiling_cases[CEILING_LAUNCH])
        device_finish(job->device);
}

void latency_compare(struct job *job, struct deviation *deviation) {
    expect_total(job, counter, 1, deviation);
}
