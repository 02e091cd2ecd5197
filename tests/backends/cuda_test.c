/* What can be known of the CUDA backend without a card. */
#include "backends/cuda/api.h"
#include "backends/cuda/compile.h"
#include "backends/cuda/profiler_calls.h"
#include "backends/cuda/tracer.h"
#include "base/sizes.h"
#include "harness/ceilings/cases.h"
#include "tests/support/shell.h"

#include <stdlib.h>

#if __has_include(<cuda.h>)
#include <cuda.h>
#endif
#if __has_include(<cupti.h>)
#include <cupti.h>
#endif
#if __has_include(<cupti_range_profiler.h>)
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#endif

enum { NEWEST_DRIVER = 15, HOPPER = 90 };

static void need_nvrtc(void) {
    struct error error;
    if (!nvrtc_load(NEWEST_DRIVER, &error) || cuda_target_for(HOPPER) == 0)
        cr_skip_test("NVRTC is not installed");
}

static void expect_compiles(const struct bench_case *bench) {
    struct problem problem;
    struct error error;
    cr_assert(problem_define(&(struct request){bench, SIZE_TINY}, &problem, &error));
    const struct device_info card = {.units = 132, .local_bytes = 48 * KIB};
    for (const struct variant *variant = bench->variants; variant->name; variant++) {
        struct plan plan = {0};
        bench->plan(&problem, variant, &card, &plan);
        size_t count = 0;
        const char *const *shapes = variant_shapes(variant, &card, &count);
        for (size_t i = 0; i < count; i++) {
            struct constants constants = plan.constants;
            cr_assert(constants_parse(&constants, bench->kernels, shapes[i], &error));
            char *image = cuda_compile(bench->kernels, &constants, HOPPER, &error);
            cr_expect(image, "%s with '%s': %s", bench->name, shapes[i], error.message);
            free(image);
        }
    }
    problem_release(&problem);
}

Test(cuda, nvrtc_compiles_every_kernel_in_every_shape) {
    need_nvrtc();
    for (size_t i = 0; case_at(i); i++)
        expect_compiles(case_at(i));
    for (size_t i = 0; i < CEILING_COUNT; i++)
        expect_compiles(&ceiling_cases[i]);
}

Test(cuda, a_card_newer_than_nvrtc_gets_ptx) {
    need_nvrtc();
    const struct kernel_source source = {"empty", "KERNEL(32) void empty() {}"};
    struct error error;
    char *image = cuda_compile(&source, &(struct constants){0}, 990, &error);
    cr_assert(image, "%s", error.message);
    expect_contains(image, ".entry empty");
    free(image);
}

Test(cuda, the_declared_constants_are_those_of_the_toolkit) {
#ifdef CUDA_VERSION
    static const int pairs[][2] = {
        {CUDA_SHARED_MEMORY_PER_BLOCK, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK},
        {CUDA_CLOCK_KHZ, CU_DEVICE_ATTRIBUTE_CLOCK_RATE},
        {CUDA_MULTIPROCESSORS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {CUDA_INTEGRATED, CU_DEVICE_ATTRIBUTE_INTEGRATED},
        {CUDA_ECC_ENABLED, CU_DEVICE_ATTRIBUTE_ECC_ENABLED},
        {CUDA_PCI_BUS, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID},
        {CUDA_PCI_DEVICE, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID},
        {CUDA_MEMORY_CLOCK_KHZ, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE},
        {CUDA_MEMORY_BUS_BITS, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH},
        {CUDA_L2_BYTES, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE},
        {CUDA_PCI_DOMAIN, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID},
        {CUDA_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
        {CUDA_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
        {CUDA_NON_BLOCKING_STREAM, CU_STREAM_NON_BLOCKING},
        {CUDA_NO_DEVICE, CUDA_ERROR_NO_DEVICE},
        {CUDA_NOT_READY, CUDA_ERROR_NOT_READY},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        cr_expect_eq(pairs[i][0], pairs[i][1], "pair %zu", i);
#else
    cr_skip_test("cuda.h is not installed");
#endif
}

Test(cuda, the_tracer_reads_records_as_cupti_lays_them_out) {
#if CUPTI_API_VERSION >= 22
    static const size_t pairs[][2] = {
        {TRACED_COPY, CUPTI_ACTIVITY_KIND_MEMCPY},
        {TRACED_FILL, CUPTI_ACTIVITY_KIND_MEMSET},
        {TRACED_KERNEL, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL},
#define PLACES(type, call)                                                                         \
    {TRACED_START, offsetof(type, start)}, {TRACED_END, offsetof(type, end)},                      \
        {call, offsetof(type, correlationId)}
        PLACES(CUpti_ActivityKernel4, TRACED_KERNEL_CALL),
        PLACES(CUpti_ActivityKernel9, TRACED_KERNEL_CALL),
        PLACES(CUpti_ActivityMemcpy5, TRACED_TRANSFER_CALL),
        PLACES(CUpti_ActivityMemset4, TRACED_TRANSFER_CALL),
#if CUDA_VERSION >= 13000
        PLACES(CUpti_ActivityKernel10, TRACED_KERNEL_CALL),
        PLACES(CUpti_ActivityMemcpy6, TRACED_TRANSFER_CALL),
#endif
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        cr_expect_eq(pairs[i][0], pairs[i][1], "pair %zu", i);
#else
    cr_skip_test("cupti.h is not installed");
#endif
}

Test(cuda, the_profilers_parameters_lie_as_cupti_lays_them_out) {
#if __has_include(<cupti_range_profiler.h>)
#define AT(own, member, type, theirs)                                                              \
    { offsetof(struct profiler_##own, member), offsetof(CUpti_##type##_Params, theirs) }
    static const size_t pairs[][2] = {
        {PROFILER_RANGE_OF_KERNEL, CUPTI_AutoRange},
        {PROFILER_USER_REPLAY, CUPTI_UserReplay},
        {PROFILER_NO_RIGHTS, CUPTI_ERROR_INSUFFICIENT_PRIVILEGES},
        {PROFILER_NO_RIGHTS_AS_GUEST, CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES},
        AT(chip, name, Device_GetChipName, pChipName),
        AT(availability, image, Profiler_GetCounterAvailability, pCounterAvailabilityImage),
        AT(enable, object, RangeProfiler_Enable, pRangeProfilerObject),
        AT(data_size, bytes, RangeProfiler_GetCounterDataSize, counterDataSize),
        AT(image, image, RangeProfiler_CounterDataImage_Initialize, pCounterData),
        AT(config, replay, RangeProfiler_SetConfig, replayMode),
        AT(config, level, RangeProfiler_SetConfig, targetNestingLevel),
        AT(stop, is_done, RangeProfiler_Stop, isAllPassSubmitted),
        AT(size, number, RangeProfiler_DecodeData, numOfRangeDropped),
        AT(ranges, count, RangeProfiler_GetCounterDataInfo, numTotalRanges),
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        cr_expect_eq(pairs[i][0], pairs[i][1], "pair %zu", i);
#else
    cr_skip_test("CUPTI's range profiler is not installed");
#endif
}
