#include "benchmarks/rtm/demand.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/rtm/cost.h"
#include "benchmarks/rtm/keys.h"
#include "benchmarks/rtm/noise.h"

/* With the border and what its scheme recomputes, but only where the waves may be. */
static double points_of_shot(const struct problem *problem) {
    const struct shot *shot = problem->data;
    const size_t *size = shot->earth.size;
    return shot_cost((struct shot_outline){{(double)size[X], (double)size[Y], (double)size[Z]},
                                           (double)shot->border[X],
                                           (double)shot->steps,
                                           shot->medium,
                                           shot_scheme(problem),
                                           problem->values[SHOT_EVERY],
                                           shot_cells_a_step(shot),
                                           0.5 / (double)shot->shots})
        .stepped;
}

/* A stencil moves each array once a pass. The listing of TTI's loop on a GPU has 2121 instructions
 * for 8 points. */
struct demand rtm_demand(struct job *job, const char *kernel) {
    const struct problem *problem = job->problem;
    if (!text_starts_with(kernel, "rtm_"))
        return (struct demand){0};
    const struct shot *shot = problem->bench->survey ? problem->data : NULL;
    const int medium = shot ? shot->medium : noise_medium(problem);
    const bool flat = shot && shot->flat;
    const struct work each = grid_point_work(medium, flat);
    const double points =
        shot ? points_of_shot(problem) : problem->bench->count(problem, job->variant).units;
    const bool is_listed = medium == RTM_TTI && !flat && !job->device->info->runs_cpu_kernels;
    return (struct demand){points * each.bytes / (double)size_max(job_constant(job, KEY_STEPS), 1),
                           .bandwidth = each.bandwidth, .flops = points * each.flops,
                           .instructions = is_listed ? points * 2121 / 8 : 0};
}
