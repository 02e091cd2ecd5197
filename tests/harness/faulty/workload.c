/* The real heat case, with its real reference and check, on kernels that are wrong on purpose. */
#include "benchmarks/workload.h"

#include "tests/harness/faulty/faults.h"

extern const struct workload heat_workload;
extern const struct kernel_source faulty_kernels;

#define TEXT(number) #number
#define ON_CPU(fault) .cpu_shapes = {"FAULT=" TEXT(fault)}
#define EVERYWHERE(fault) ON_CPU(fault), .gpu_shapes = {"GROUP=64 ROWS=1 FAULT=" TEXT(fault)}

static const struct variant variants[] = {
    {"crash", ON_CPU(FAULT_CRASH)},
    {"hang", ON_CPU(FAULT_HANG)},
    {"late", ON_CPU(FAULT_LATE)},
    {"nothing", EVERYWHERE(FAULT_NOTHING)},
    {"last-row", EVERYWHERE(FAULT_LAST_ROW)},
    {"tile", EVERYWHERE(FAULT_TILE)},
    {"nan", EVERYWHERE(FAULT_NAN)},
    {"slight", EVERYWHERE(FAULT_SLIGHT)},
    {"overrun", EVERYWHERE(FAULT_OVERRUN)},
    {"sound", EVERYWHERE(FAULT_NONE)},
    {0},
};

static struct bench_case faulty;

__attribute__((constructor)) static void borrow_from_heat(void) {
    faulty = heat_workload.cases[0];
    faulty.variants = variants;
    faulty.kernels = &faulty_kernels;
}

const struct workload faulty_workload = {&faulty, 1};
