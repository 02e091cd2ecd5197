#include "suite/regressions/causes.h"

#include <math.h>
#include <stdlib.h>

/* One file of details, of the earlier row and the later. */
struct both {
    const struct stored_row *rows[2];
    struct details details[2];
};

static struct both read_both(const struct judgement *judgement, enum run_file file) {
    struct both both = {{judgement->before, judgement->after}};
    for (size_t side = 0; side < 2; side++)
        details_read(both.rows[side]->run, file, &both.details[side], &(struct error){""});
    return both;
}

static void free_both(struct both *both) {
    free(both->details[0].items);
    free(both->details[1].items);
}

/* `name` is NULL for all of them. */
static double kernel_seconds(const struct both *kernels, size_t side, const char *name,
                             enum metric metric) {
    double seconds = 0;
    FOR_EACH_DETAIL (kernel, &kernels->details[side], kernels->rows[side]) {
        if ((!name || text_equal(kernel->kernel, name)) &&
            (metric == METRIC_TOTAL || text_equal(kernel->phase, "job")))
            seconds += fmax(kernel->seconds, 0);
    }
    return seconds;
}

/* A profile is of one job, so it counts only if it shows about the loss that the samples do. */
static void name_kernel(struct judgement *judgement, enum metric metric) {
    struct both kernels = read_both(judgement, RUN_KERNELS);
    const double before = kernel_seconds(&kernels, 0, NULL, metric);
    const double extra = kernel_seconds(&kernels, 1, NULL, metric) - before;
    const double least = before * expm1(-judged_shift(judgement).change) / 2;
    const double most =
        2 * before * expm1(-fmin(judgement->shift.change, judged_shift(judgement).change));
    const bool shows_loss = before > 0 && extra > least && extra < most;
    const char *worst = NULL;
    double times[2] = {0};
    FOR_EACH_DETAIL (kernel, &kernels.details[1], judgement->after) {
        const double earlier = kernel_seconds(&kernels, 0, kernel->kernel, metric);
        const double later = kernel_seconds(&kernels, 1, kernel->kernel, metric);
        if (later - earlier > times[1] - times[0]) {
            worst = kernel->kernel;
            times[0] = earlier;
            times[1] = later;
        }
    }
    if (shows_loss && worst)
        text_add(&judgement->note, "; ", "%s took %.0f %% of the extra time (%s -> %s)", worst,
                 100 * fmin((times[1] - times[0]) / extra, 1), text_si(times[0], "s"),
                 text_si(times[1], "s"));
    free_both(&kernels);
}

static void name_counter(struct judgement *judgement) {
    struct both counters = read_both(judgement, RUN_COUNTERS);
    const char *event = NULL;
    double most = 1.25;
    FOR_EACH_DETAIL (later, &counters.details[1], judgement->after) {
        /* These only repeat the time. */
        if (text_has_word("PAPI_TOT_CYC perf::TASK-CLOCK gpu__time_duration.sum", later->event))
            continue;
        FOR_EACH_DETAIL (earlier, &counters.details[0], judgement->before) {
            if (text_equal(earlier->event, later->event) &&
                text_equal(earlier->kernel, later->kernel) && earlier->value >= 1000 &&
                later->value > most * earlier->value) {
                event = later->event;
                most = later->value / earlier->value;
            }
        }
    }
    if (event)
        text_add(&judgement->note, "; ", "%s counted %.2f times as much", event, most);
    free_both(&counters);
}

static void name_state(struct judgement *judgement) {
    const struct stored_row *before = judgement->before;
    const struct stored_row *after = judgement->after;
    const char **note = &judgement->note;
    if (after->clock_hz < 0.98 * before->clock_hz)
        text_add(note, "; ", "its clock fell from %.0f to %.0f MHz", before->clock_hz / 1e6,
                 after->clock_hz / 1e6);
    if (after->memory_clock_hz < 0.98 * before->memory_clock_hz)
        text_add(note, "; ", "its memory clock fell from %.0f to %.0f MHz",
                 before->memory_clock_hz / 1e6, after->memory_clock_hz / 1e6);
    if (after->celsius >= before->celsius + 10)
        text_add(note, "; ", "it warmed from %.0f to %.0f C", before->celsius, after->celsius);
}

void name_causes(struct comparison *comparison) {
    FOR_EACH (judgement, *comparison) {
        if (!text_equal(judgement->verdict, "slower"))
            continue;
        if (judgement->after->file == RUN_RESULTS && comparison->criteria.metric != METRIC_ENERGY)
            name_kernel(judgement, comparison->criteria.metric);
        name_state(judgement);
        if (judgement->after->file == RUN_RESULTS)
            name_counter(judgement);
    }
}
