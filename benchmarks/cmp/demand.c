#include "benchmarks/cmp/demand.h"

#include "benchmarks/cmp/survey.h"

/* For each travel time, both kernels take 8 instructions to find it, and fetch one sample more than
 * the window has: a GPU from local memory, and a CPU by a shuffle. Each interpolation takes 4. For
 * each velocity, a gather's sums take 28 to start and to judge. */
struct demand cmp_demand(struct job *job, const char *kernel) {
    (void)kernel;
    const struct problem *problem = job->problem;
    const struct work work = problem->bench->count(problem, job->variant);
    const double window = problem->values[CMP_WINDOW];
    const double times = work.units / window;
    const double sums = times / problem->values[CMP_TRACES] * problem->values[CMP_GATHERS];
    const double fetched = times * (window + 1);
    const bool on_cpu = job->device->info->runs_cpu_kernels;
    return (struct demand){work.bytes, .flops = work.flops,
                           .instructions = 8 * times + fetched + 4 * work.units + 28 * sums,
                           .shuffles = on_cpu ? fetched : 0,
                           .local_bytes = on_cpu ? 0 : sizeof(float) * fetched};
}
