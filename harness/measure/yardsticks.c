#include "harness/measure/yardsticks.h"

#include "base/host_limits.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/ceilings/arguments.h"
#include "harness/measure/roofs.h"
#include "harness/measure/sampling.h"

/* In the order of their columns. */
static const struct kind {
    enum ceiling ceiling;
    const char *shape;
} kinds[YARDSTICKS] = {{CEILING_UPDATE, "PARTS=1"}, {CEILING_FP32, "SHORT=1"}, {CEILING_LAUNCH, ""},
                       {CEILING_FP32, "MIXED=1"},   {CEILING_INTEGER, ""},     {CEILING_L1, ""}};

/* Its ceiling's problem, cut to about half a millisecond or to one pass over memory. */
static bool define(struct problem *problem, const struct device_info *cpu, enum ceiling kind,
                   double working_set) {
    struct roof roof;
    struct error error;
    if (!roof_define(&roof, cpu, kind, &error) || !roof.problem.bench)
        return false;
    const size_t bytes =
        (size_t)fmin(working_set, (double)size_max(4 * cpu->cache_bytes, 128 * MIB));
    const size_t units = (size_t)cpu->units;
    const size_t blocks = size_divide_up(units, 128);
    const size_t elements = kind == CEILING_L1 ? problem_count(&roof.problem, 0)
                            : kind == CEILING_UPDATE
                                ? size_round_up(bytes / (3 * sizeof(float)) + 1, CEILING_BLOCK)
                                : blocks * CEILING_BLOCK;
    const char *const settings[] = {text_format("elements=%zu", elements),
                                    kind == CEILING_L1
                                        ? text_format("bytes=%zu", units * 128 * MIB)
                                        : text_format("iterations=%zu", 256 * (units / blocks))};
    return (kind != CEILING_UPDATE || bytes < host_memory_available() / 4) &&
           problem_define(&(struct request){roof.problem.bench, SIZE_STANDARD, NULL, settings, 2},
                          problem, &error);
}

void yardsticks_open(struct yardsticks *yardsticks, struct device *device, double working_set,
                     double batch_seconds) {
    for (size_t i = 0; i < YARDSTICKS && !device->failed; i++) {
        struct yardstick *own = &yardsticks->of[i];
        if (!define(&own->problem, device->info, kinds[i].ceiling, working_set))
            continue;
        job_open(&own->prepared, device, &own->problem, own->problem.bench->variants, NULL);
        job_use_shape(&own->prepared, kinds[i].shape);
        if (job_check(&own->prepared).passed)
            own->jobs = warm_up(&own->prepared, batch_seconds / 10);
        device_recover(device);
    }
}

void yardsticks_sample(struct yardsticks *yardsticks, struct yardstick_rates *rates) {
    for (size_t i = 0; i < YARDSTICKS; i++) {
        struct yardstick *own = &yardsticks->of[i];
        const struct bench_case *bench = own->problem.bench;
        if (own->jobs > 0 && rates->of[i].count < MAX_SAMPLES)
            rates->of[i].values[rates->of[i].count++] =
                bench->count(&own->problem, bench->variants).units /
                job_time(&own->prepared, own->jobs);
    }
}

void yardsticks_close(struct yardsticks *yardsticks) {
    for (size_t i = 0; i < YARDSTICKS; i++)
        job_close(&yardsticks->of[i].prepared);
}

void yardsticks_sample_alone(const struct device_info *cpu, struct yardstick_rates *rates) {
    struct device device;
    struct yardsticks yardsticks = {0};
    device_open(&device, cpu);
    yardsticks_open(&yardsticks, &device, INFINITY, budgets_for(SIZE_SMALL).batch);
    for (int i = 0; i < LEAST_SAMPLES_FOR_INTERVAL; i++)
        yardsticks_sample(&yardsticks, rates);
    yardsticks_close(&yardsticks);
    device_close(&device);
}
