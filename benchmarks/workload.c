#include "benchmarks/workload.h"

#include "base/text.h"

const struct bench_case *case_at(size_t index) {
    for (size_t i = 0; all_workloads[i]; i++) {
        if (index < all_workloads[i]->case_count)
            return &all_workloads[i]->cases[index];
        index -= all_workloads[i]->case_count;
    }
    return NULL;
}

const struct bench_case *case_named(const char *name) {
    for (size_t i = 0; case_at(i); i++) {
        if (text_equal(case_at(i)->name, name))
            return case_at(i);
    }
    return NULL;
}

const struct variant *variant_named(const struct bench_case *bench, const char *name) {
    for (const struct variant *variant = bench->variants; variant->name; variant++) {
        if (text_equal(variant->name, name))
            return variant;
    }
    return NULL;
}

const char *const *variant_shapes(const struct variant *variant, const struct device_info *device,
                                  size_t *count) {
    const char *const *shapes =
        device->runs_cpu_kernels ? variant->cpu_shapes : variant->gpu_shapes;
    *count = 0;
    while (*count < MAX_SHAPES && shapes[*count])
        ++*count;
    return shapes;
}
