#include "harness/roofs.h"

#include "base/host_limits.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/ceilings/arguments.h"
#include "harness/ceilings/cases.h"

bool ceiling_counts_flops(enum ceiling ceiling) {
    return ceiling == CEILING_FP32 || ceiling == CEILING_FP64;
}

/* Each array alone is four times the caches. A GPU needs more still, or the gaps between launches
 * would show; that extra gives way on a device with little memory. */
static size_t array_bytes(const struct device_info *device, enum ceiling ceiling) {
    const bool transfer = ceiling == CEILING_UPLOAD || ceiling == CEILING_DOWNLOAD;
    size_t wanted = device->runs_cpu_kernels || transfer ? 256 * MIB : 2 * GIB;
    const size_t memory = device->uses_host_memory ? host_memory_available() : device->memory_bytes;
    while (wanted > 32 * MIB && (wanted > memory / 8 || wanted >= device->largest_buffer_bytes))
        wanted /= 2;
    return size_max(wanted, size_multiply(device->cache_bytes, 4));
}

static size_t element_count(const struct device_info *device, enum ceiling ceiling) {
    if (!ceiling_counts_flops(ceiling))
        return size_round_up(array_bytes(device, ceiling) / sizeof(float), CEILING_BLOCK);
    /* Several full waves of threads on every compute unit, or many tasks for every CPU thread. */
    return (size_t)device->units * CEILING_BLOCK * (device->runs_cpu_kernels ? 1 : 2);
}

static bool has_ceiling(const struct device_info *device, enum ceiling ceiling) {
    return !device->runs_cpu_kernels || (ceiling != CEILING_UPLOAD && ceiling != CEILING_DOWNLOAD);
}

bool roofs_define(struct roofs *roofs, const struct device_info *device, struct error *error) {
    *roofs = (struct roofs){.device = device};
    for (enum ceiling ceiling = 0; ceiling < CEILING_COUNT; ceiling++) {
        roofs->of[ceiling].rate = NAN;
        char elements[48];
        TEXT_SET(elements, "elements=%zu", element_count(device, ceiling));
        const char *const settings[] = {elements};
        const struct request request = {&ceiling_cases[ceiling], SIZE_STANDARD, NULL, settings, 1};
        if (has_ceiling(device, ceiling) &&
            !problem_define(&request, &roofs->of[ceiling].problem, error))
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
