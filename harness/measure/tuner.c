#include "harness/measure/tuner.h"

#include "base/text.h"

enum { MOST_ROUNDS = 7, ROUNDS_WORTH_THE_BUDGET = 3 };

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

static void time_once(struct prepared_job *prepared, struct candidate *candidate) {
    activity_note(prepared->activity, "tuning");
    prepared->job.program = candidate->program;
    prepared->job.constants = candidate->constants;
    candidate->seconds.values[candidate->seconds.count++] = job_time(prepared, candidate->jobs);
    prepared->job.program = NULL;
}

/* Compiling takes longer than timing, so the next few shapes are built at once. Returns how many.
 */
static size_t build_ahead(struct prepared_job *prepared, const char *const *shapes, size_t count,
                          struct candidate *candidates) {
    struct constants constants[MAX_SHAPES];
    struct program *programs[MAX_SHAPES];
    struct error ignored; /* `enter` meets it again */
    size_t parsed = 0;
    while (parsed < count && job_constants(prepared, shapes[parsed], &constants[parsed], &ignored))
        parsed++;
    activity_note(prepared->activity, "compiling");
    const size_t built = device_build_ahead(
        prepared->job.device, prepared->job.problem->bench->kernels, constants, parsed, programs);
    for (size_t i = 0; i < built; i++)
        candidates[i] = (struct candidate){programs[i], constants[i]};
    return built;
}

/* False if the device is beyond use. */
static bool enter(struct prepared_job *prepared, const char *shape, double batch_seconds,
                  struct candidate *candidate) {
    struct device *device = prepared->job.device;
    if (candidate->program) {
        device_discard(device, prepared->job.program);
        prepared->job.program = candidate->program;
        prepared->job.constants = candidate->constants;
        candidate->program = NULL;
    } else {
        job_use_shape(prepared, shape);
    }
    activity_note(prepared->activity, "tuning");
    double seconds = job_time(prepared, 1);
    if (device->failed) {
        device_recover(device);
        return team_agree(prepared->team, device);
    }
    /* Drivers finish compiling at the first launch, and a short job shows cold caches. */
    if (!device->info->runs_cpu_kernels || seconds < batch_seconds)
        seconds = job_time(prepared, 1);
    candidate->jobs = (size_t)ceil(batch_seconds / fmax(seconds, 1e-5));
    candidate->program = prepared->job.program;
    candidate->constants = prepared->job.constants;
    prepared->job.program = NULL;
    if (candidate->jobs > 1)
        time_once(prepared, candidate);
    else
        candidate->seconds.values[candidate->seconds.count++] = seconds;
    return !device->failed;
}

/* Whether each of its samples was slower than each of the other's. */
static bool is_beaten(const struct candidate *candidate, const struct candidate *other) {
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < candidate->seconds.count; i++)
        least = fmin(least, candidate->seconds.values[i]);
    for (size_t i = 0; i < other->seconds.count; i++)
        most = fmax(most, other->seconds.values[i]);
    return least > most;
}

static void time_rounds(struct prepared_job *prepared, struct candidate *candidates, size_t count,
                        double start, double budget) {
    for (int round = 1; round < MOST_ROUNDS; round++) {
        const bool is_late = round >= ROUNDS_WORTH_THE_BUDGET;
        if (team_clock(prepared->team) - start >= (is_late ? budget / 10 : budget))
            return;
        const struct candidate *best = &candidates[fastest(candidates, count)];
        struct candidate *rivals[MAX_SHAPES];
        size_t rival_count = 0;
        for (struct candidate *one = candidates; one < candidates + count; one++) {
            if (one->program && (round == 1 || seconds_of(one) < HOPELESS * seconds_of(best)) &&
                !(is_late && is_beaten(one, best)))
                rivals[rival_count++] = one;
        }
        if (is_late && rival_count == 1)
            return;
        for (size_t i = 0; i < rival_count; i++)
            time_once(prepared, rivals[i]);
    }
}

struct pick tune(struct prepared_job *prepared, struct budgets budgets, struct trials *trials) {
    struct device *device = prepared->job.device;
    size_t count = 0;
    const char *const *shapes = variant_shapes(prepared->job.variant, device->info, &count);
    struct candidate candidates[MAX_SHAPES] = {0};
    struct pick pick = {0};

    job_reset(prepared);
    prepared->job.trial = true;
    const double start = team_clock(prepared->team);
    bool any_runs = false;
    for (size_t built = 0; !device->failed && pick.tried < count &&
                           (!any_runs || team_clock(prepared->team) - start < budgets.tuning);) {
        const size_t next = pick.tried;
        if (built <= next)
            built = next + build_ahead(prepared, &shapes[next], count - next, &candidates[next]);
        if (!enter(prepared, shapes[next], budgets.batch / 2, &candidates[next]))
            break;
        any_runs |= candidates[pick.tried++].program != NULL;
    }
    time_rounds(prepared, candidates, pick.tried, start, budgets.tuning);
    prepared->job.trial = false;

    const size_t best = fastest(candidates, pick.tried);
    trials->count = pick.tried;
    for (size_t i = 0; i < count; i++) {
        trials->seconds[i] = i < pick.tried ? seconds_of(&candidates[i]) : INFINITY;
        if (i != best)
            device_discard(device, candidates[i].program);
    }
    pick.shape = text_copy(shapes[best]);
    device_discard(device, prepared->job.program); /* that of a refused shape */
    prepared->job.program = candidates[best].program;
    prepared->job.constants = candidates[best].constants;
    if (!any_runs)
        job_use_shape(prepared, pick.shape); /* to fail with the device's own reason */
    return pick;
}
