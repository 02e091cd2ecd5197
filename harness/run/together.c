#include "harness/run/together.h"

#include "base/list.h"
#include "base/text.h"
#include "harness/record/soundness.h"
#include "harness/run/load.h"
#include "harness/run/members.h"
#include "harness/run/rows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A device that takes this much longer than it did, or than its like, is flagged. */
#define CLEARLY_SLOWER 1.05

double together_seconds(const struct active_run *run, const struct problem *problem) {
    return run->options.duration_seconds > 0
               ? run->options.duration_seconds / (double)run->request->case_count
               : budgets_of_problem(run, problem).sampling / 2;
}

/* With too few samples for an interval, their whole range stands for it. */
static struct estimate estimate_of(const double *values, size_t count) {
    struct samples samples = {count};
    memcpy(samples.values, values, count * sizeof *values);
    struct estimate estimate = estimate_median(&samples);
    for (size_t i = 0; count < LEAST_SAMPLES_FOR_INTERVAL && i < count; i++)
        estimate = (struct estimate){estimate.median, fmin(estimate.low, values[i]),
                                     fmax(estimate.high, values[i])};
    return estimate;
}

static bool is_clearly_slower(struct estimate seconds, struct estimate other) {
    return seconds.median > CLEARLY_SLOWER * other.median && seconds.low > other.high;
}

void note_fading(struct outcome *outcome) {
    const struct samples *samples = &outcome->timing.job;
    const size_t quarter = samples->count / 4;
    const struct estimate first = estimate_of(samples->values, quarter);
    const struct estimate last = estimate_of(samples->values + samples->count - quarter, quarter);
    if (quarter >= 2 && is_clearly_slower(last, first))
        outcome_note(outcome, FLAG_FADES, "it fades, and ends %.0f %% slower than it began",
                     100 * (1 - first.median / last.median));
}

void note_slow_siblings(const char *const *names, struct outcome *outcomes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const struct estimate own =
            estimate_of(outcomes[i].timing.job.values, outcomes[i].timing.job.count);
        double others[MAX_CHILDREN];
        size_t siblings = 0;
        size_t faster = 0;
        for (size_t j = 0; j < count; j++) {
            if (j == i || outcomes[j].status != STATUS_OK || !text_equal(names[i], names[j]))
                continue;
            const struct estimate other =
                estimate_of(outcomes[j].timing.job.values, outcomes[j].timing.job.count);
            others[siblings++] = other.median;
            faster += is_clearly_slower(own, other);
        }
        if (faster > 0 && 2 * faster >= siblings)
            outcome_note(&outcomes[i], FLAG_SLOWER_THAN_SIBLINGS,
                         "it is %.0f %% slower than its siblings",
                         100 * (1 - median_of(others, siblings) / own.median));
    }
}

/* Returns the errno of a write that failed, or 0. */
static int run_members(struct stages *stages, struct device_load *loads, size_t count,
                       struct outcome *outcomes, size_t *checks) {
    struct gathering *gathering =
        mmap(NULL, sizeof *gathering, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    struct load_result *results = list_of(count, sizeof *results);
    struct error *deaths = list_of(count, sizeof *deaths);
    struct child children[MAX_CHILDREN];
    for (size_t i = 0; i < count; i++) {
        outcome_start(&results[i].outcome);
        if (gathering == MAP_FAILED) {
            error_set(&deaths[i], "cannot start a process: %s", strerror(errno));
            continue;
        }
        loads[i].gathering = gathering;
        loads[i].own = &gathering->members[gathering->count++];
        children[i] = (struct child){load_in_child,
                                     &loads[i],
                                     &results[i],
                                     sizeof *results,
                                     silence_allowed(stages->run, loads[i].task.problem),
                                     .gone = &loads[i].own->gone};
    }
    stages->subject = text_format("%s on all devices", task_name(&loads->task));
    if (gathering != MAP_FAILED) {
        stages_run(stages, children, count, 1 + loads->seconds, deaths);
        munmap(gathering, sizeof *gathering);
    }
    int write_error = 0;
    for (size_t i = 0; i < count; i++) {
        write_error = write_error ? write_error : results[i].write_error;
        outcomes[i] = results[i].outcome;
        checks[i] = results[i].checks;
        if (text_is_set(deaths[i].message))
            outcome_fail(&outcomes[i], STATUS_ERROR, deaths[i].message);
    }
    free(deaths);
    free(results);
    return write_error;
}

/* Rates add up, so the node's times are the inverse of a sum. */
static struct outcome total_of(const struct device_load *loads, const struct outcome *outcomes,
                               size_t count, double *alone_seconds) {
    struct outcome total;
    outcome_start(&total);
    struct estimate rate = {0};
    double alone = 0;
    for (size_t i = 0; i < count; i++) {
        const struct estimate seconds = outcomes[i].seconds;
        rate = (struct estimate){rate.median + 1 / seconds.median, rate.low + 1 / seconds.high,
                                 rate.high + 1 / seconds.low};
        alone += 1 / loads[i].alone_seconds;
        total.work = outcomes[i].status == STATUS_OK ? outcomes[i].work : total.work;
    }
    total.seconds = (struct estimate){1 / rate.median, 1 / rate.high, 1 / rate.low};
    *alone_seconds = 1 / alone;
    if (isnan(rate.median))
        outcome_fail(&total, STATUS_ERROR, "not every device has a rate");
    return total;
}

static void add_row(struct active_run *run, const struct task *task, const struct outcome *outcome,
                    double alone_seconds, double checks) {
    struct stored_row row = row_of(task, outcome);
    row.alone_rate = row.work / alone_seconds;
    row.ratio = alone_seconds / row.seconds;
    row.checks = checks > 0 ? checks : NAN;
    run->failures += row_fails_run(&row);
    line_write(run->folder->files[RUN_TOGETHER], RUN_TOGETHER, &row);
}

static bool write_members(struct stages *stages, const struct device_load *loads,
                          struct outcome *outcomes, const size_t *checks, size_t count,
                          struct error *error) {
    struct active_run *run = stages->run;
    const char *names[MAX_CHILDREN];
    for (size_t i = 0; i < count; i++)
        names[i] = loads[i].task.device->name;
    note_slow_siblings(names, outcomes, count);
    for (size_t i = 0; i < count; i++) {
        if (loads[i].keeps_checking)
            note_fading(&outcomes[i]);
        const struct device_info *device = loads[i].task.device;
        const double ratio = loads[i].alone_seconds / outcomes[i].seconds.median;
        if (load_has_collapsed(ratio, device->is_host_cpu
                                          ? (double)device->units / run->inventory->cpu->units
                                          : 1))
            outcome_note(&outcomes[i], FLAG_COLLAPSES, COLLAPSE_REASON, 100 * ratio);

        if (outcomes[i].state.throttling)
            outcome_note(&outcomes[i], FLAG_THROTTLED, "slowed by %s",
                         outcomes[i].state.throttling);
        struct task shown = loads[i].task;
        shown.variant = &(struct variant){"together"};
        run->listener.finished(run->listener.context, &shown, &outcomes[i]);
        add_row(run, &loads[i].task, &outcomes[i], loads[i].alone_seconds, (double)checks[i]);
    }
    double alone_seconds = NAN;
    struct outcome total = total_of(loads, outcomes, count, &alone_seconds);
    struct task node = loads->task;
    node.device = &(struct device_info){.handle = "node", .name = "all devices"};
    if (total.status == STATUS_OK && flags_have(outcomes->flags, FLAG_UNCHECKED))
        outcome_note(&total, FLAG_UNCHECKED, UNCHECKED_REASON);
    add_row(run, &node, &total, alone_seconds, 0);
    return run_folder_flush(run->folder, error);
}

bool together_run(struct stages *stages, const struct scheduled_row *steps,
                  const struct step_result *results, size_t count, struct error *error) {
    const struct active_run *run = stages->run;
    struct members chosen;
    members_choose(&chosen, run, steps, results, count, false);
    const size_t members = chosen.count;
    if (members == 0)
        return true;
    struct device_load loads[MAX_CHILDREN];
    for (size_t i = 0; i < members; i++)
        loads[i] = (struct device_load){chosen.items[i].task,
                                        chosen.items[i].alone.seconds,
                                        together_seconds(run, steps->problem),
                                        run->options.duration_seconds > 0,
                                        stages->started,
                                        run->folder->files[RUN_LOAD]};
    struct outcome *outcomes = list_of(members, sizeof *outcomes);
    size_t checks[MAX_CHILDREN];
    const int write_error = run_members(stages, loads, members, outcomes, checks);
    const bool written =
        write_error
            ? run_folder_give_up(stages->run->folder, run_files[RUN_LOAD].name, write_error, error)
            : write_members(stages, loads, outcomes, checks, members, error);
    free(outcomes);
    return written;
}
