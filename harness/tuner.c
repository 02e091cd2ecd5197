#include "harness/tuner.h"

#include "base/text.h"

enum { MOST_ROUNDS = 7 };

/* A shape this much slower than the best is not timed again. */
#define HOPELESS 1.3

struct candidate {
    struct program *program; /* NULL if the device refused it */
    struct constants constants;
    size_t jobs;
    struct samples seconds;
};

static double seconds_of(const struct candidate *candidate) {
    return candidate->program ? estimate_median(&candidate->seconds).median : INFINITY;
}

static size_t fastest(const struct candidate *candidates, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        if (seconds_of(&candidates[i]) < seconds_of(&candidates[best]))
            best = i;
    }
    return best;
}

static void time_once(struct rig *rig, struct candidate *candidate) {
    activity_note(rig->activity, "tuning");
    rig->job.program = candidate->program;
    rig->job.constants = candidate->constants;
    candidate->seconds.values[candidate->seconds.count++] = rig_time(rig, candidate->jobs);
    rig->job.program = NULL;
}

/* False if the device is beyond use. */
static bool enter(struct rig *rig, const char *shape, double batch_seconds,
                  struct candidate *candidate) {
    struct device *device = rig->job.device;
    rig_use_shape(rig, shape);
    rig_time(rig, 1); /* drivers finish compiling at the first launch */
    if (device->failed) {
        device_recover(device);
        return team_agree(rig->team, device);
    }
    candidate->jobs = (size_t)ceil(batch_seconds / fmax(rig_time(rig, 1), 1e-5));
    candidate->program = rig->job.program;
    candidate->constants = rig->job.constants;
    time_once(rig, candidate);
    return !device->failed;
}

static void time_rounds(struct rig *rig, struct candidate *candidates, size_t count, double end) {
    for (int round = 1; round < MOST_ROUNDS && team_clock(rig->team) < end; round++) {
        const double best = seconds_of(&candidates[fastest(candidates, count)]);
        for (size_t i = 0; i < count; i++) {
            if (candidates[i].program &&
                (round == 1 || seconds_of(&candidates[i]) < HOPELESS * best))
                time_once(rig, &candidates[i]);
        }
    }
}

struct pick tune(struct rig *rig, struct effort effort, struct trials *trials) {
    struct device *device = rig->job.device;
    size_t count = 0;
    const char *const *shapes = variant_shapes(rig->job.variant, device->info, &count);
    struct candidate candidates[MAX_SHAPES] = {0};
    struct pick pick = {0};

    rig_reset(rig);
    rig->job.trial = true;
    const double end = team_clock(rig->team) + effort.tuning;
    bool any_runs = false;
    while (!device->failed && pick.tried < count && (!any_runs || team_clock(rig->team) < end) &&
           enter(rig, shapes[pick.tried], effort.batch / 2, &candidates[pick.tried]))
        any_runs |= candidates[pick.tried++].program != NULL;
    time_rounds(rig, candidates, pick.tried, end);
    rig->job.trial = false;

    const size_t best = fastest(candidates, pick.tried);
    trials->count = pick.tried;
    for (size_t i = 0; i < count; i++) {
        trials->seconds[i] = seconds_of(&candidates[i]);
        if (i != best)
            device_discard(device, candidates[i].program);
    }
    TEXT_SET(pick.shape, "%s", shapes[best]);
    device_discard(device, rig->job.program); /* that of a refused shape */
    rig->job.program = candidates[best].program;
    rig->job.constants = candidates[best].constants;
    if (!any_runs)
        rig_use_shape(rig, pick.shape); /* to fail with the device's own reason */
    return pick;
}
