#include "harness/measure/roofs.h"

#include "base/host_limits.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/ceilings/arguments.h"
#include "harness/ceilings/matrices.h"

/* Each array alone is four times the caches. A GPU needs more still, or the gaps between launches
 * would show; that extra gives way on a device with little memory. */
static size_t array_bytes(const struct device_info *device, enum ceiling ceiling) {
    const bool transfer = ceiling == CEILING_UPLOAD || ceiling == CEILING_DOWNLOAD;
    size_t wanted = device->runs_cpu_kernels || transfer ? 256 * MIB : 2 * GIB;
    const size_t memory = device->uses_host_memory ? host_memory_available() : device->memory_bytes;
    while (wanted > 4 * MIB && (wanted > memory / 8 || wanted >= device->largest_buffer_bytes))
        wanted /= 2;
    return size_max(wanted, size_multiply(device->cache_bytes, 4));
}

/* Well inside the level, and well beyond the one before. 0 if there is no such level, or no such
 * size. A GPU tells only of its last level, and every group reads the same little from its first.
 */
static size_t cache_bytes(const struct device_info *device, size_t level) {
    if (!device->runs_cpu_kernels) {
        const size_t piece = CEILING_SUM_ELEMENTS * sizeof(float);
        return level == 0                                 ? piece
               : level == 1 && device->cache_bytes >= MIB ? device->cache_bytes / 3 / piece * piece
                                                          : 0;
    }
    const size_t below = level > 0 ? device->level_bytes[level - 1] : 0;
    const size_t wanted = size_min(device->level_bytes[level] / 2, below ? 4 * below : SIZE_MAX);
    const size_t unit = (size_t)device->units * CEILING_CHUNK * sizeof(float);
    return wanted >= below * 3 / 2 ? wanted / unit * unit : 0;
}

static bool is_cache(enum ceiling ceiling) {
    return ceiling >= CEILING_L1 && ceiling <= CEILING_L3;
}

/* 0 if the device has no such ceiling. */
static size_t element_count(const struct device_info *device, enum ceiling ceiling) {
    size_t shapes = 0;
    variant_shapes(ceiling_cases[ceiling].variants, device, &shapes);
    if (shapes == 0)
        return 0;
    if (is_cache(ceiling))
        return cache_bytes(device, ceiling - CEILING_L1) / sizeof(float);
    if (ceiling == CEILING_LAUNCH || ceiling == CEILING_QUEUE)
        return CEILING_BLOCK;
    if (!ceiling_counts_flops(ceiling) && (ceiling < CEILING_INTEGER || ceiling > CEILING_LOCAL))
        return size_round_up(array_bytes(device, ceiling) / sizeof(float), CEILING_BLOCK);
    /* Several full waves of threads on every compute unit, or many tasks for every CPU thread. */
    return (size_t)device->units * CEILING_BLOCK * (device->runs_cpu_kernels ? 1 : 2);
}

bool roof_define(struct roof *roof, const struct device_info *device, enum ceiling ceiling,
                 struct error *error) {
    *roof = (struct roof){.rate = NAN};
    const char *settings[2];
    const struct request request = {&ceiling_cases[ceiling], SIZE_STANDARD, NULL, settings, 2};
    if (is_matrix_ceiling(request.bench))
        return !matrix_settings(device, settings) ||
               problem_define(&request, &roof->problem, error);
    const size_t elements = element_count(device, ceiling);
    settings[0] = text_format("elements=%zu", elements);
    settings[1] = text_format("groups=%d", device->runs_cpu_kernels ? 0 : 16 * device->units);
    return elements == 0 || problem_define(&request, &roof->problem, error);
}

bool roofs_define(struct roofs *roofs, const struct device_info *device, struct error *error) {
    roofs->device = device;
    for (enum ceiling ceiling = 0; ceiling < CEILING_COUNT; ceiling++) {
        if (!roof_define(&roofs->of[ceiling], device, ceiling, error))
            return false;
    }
    return true;
}

bool roofs_bound(const struct roofs *roofs, struct work work, bool fp64, enum ceiling *bound) {
    const enum ceiling arithmetic = fp64 ? CEILING_FP64 : CEILING_FP32;
    const double memory_seconds = work.bytes / roofs->of[work.bandwidth].rate;
    const double arithmetic_seconds = work.flops / roofs->of[arithmetic].rate;
    *bound = memory_seconds >= arithmetic_seconds ? work.bandwidth : arithmetic;
    return !isnan(memory_seconds) && !isnan(arithmetic_seconds);
}
