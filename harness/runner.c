#include "harness/runner.h"

#include "base/clock.h"
#include "base/host_limits.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/fit.h"

#include <stdlib.h>
#include <string.h>

struct runner {
    struct run *run;
    struct roofs *roofs; /* one for each device whose ceilings are needed */
    size_t roof_count;
    size_t host_available; /* before the current problem took its shared memory */

    /* Progress, in the seconds that the budgets allow. */
    double started, budget_total, budget_done;
    double stage_started, stage_budget;
    char subject[128];
};

static bool emulates(const struct runner *runner, const struct device_info *device) {
    return inventory_roof_device(runner->run->inventory, device) != device;
}

static struct effort effort_of(const struct runner *runner, enum size size) {
    const struct run_options *options = &runner->run->options;
    struct effort effort = effort_for(size);
    effort.tuning = isnan(options->tuning_seconds) ? effort.tuning : options->tuning_seconds;
    effort.sampling =
        isnan(options->sampling_seconds) ? effort.sampling : options->sampling_seconds;
    return effort;
}

/* The ceiling that binds a row is sampled again beside it, so this pass can be shorter. */
static struct effort ceiling_effort(const struct runner *runner) {
    struct effort effort = effort_of(runner, runner->run->request->size);
    effort.sampling /= 5;
    effort.tuning = effort.tuning > 0 ? fmax(effort.tuning / 5, 3) : 0;
    return effort;
}

static double budget_of(struct effort effort) {
    return 1 + effort.sampling + effort.tuning / 2;
}

static void report_progress(void *context, const char *phase) {
    const struct runner *runner = context;
    const double now = clock_seconds();
    /* The pace so far, drawn toward the budgets' own while little is done. */
    const double pace = (runner->stage_started - runner->started + 5) / (runner->budget_done + 5);
    const double later = runner->budget_total - runner->budget_done - runner->stage_budget;
    const double left = fmax(pace * runner->stage_budget - (now - runner->stage_started), 1);
    runner->run->listener.progress(runner->run->listener.context, runner->subject, phase,
                                   left + pace * fmax(later, 0));
}

static bool run_stage(struct runner *runner, struct child child, double budget,
                      struct error *error) {
    runner->stage_started = clock_seconds();
    runner->stage_budget = budget;
    child.waiting = report_progress;
    child.context = runner;
    const bool completed = child_run(&child, error);
    runner->budget_done += budget;
    return completed;
}

static void measure_in_child(const void *task, void *outcome, struct activity *activity) {
    measure(task, outcome, activity);
}

static void run_task(struct runner *runner, const struct task *task, struct outcome *outcome) {
    TEXT_SET(runner->subject, "%s on %s", task->problem->bench->name, task->device->handle);
    const struct child child = {measure_in_child, task, outcome, sizeof *outcome,
                                runner->run->options.silence_seconds};
    struct error error;
    if (!run_stage(runner, child, budget_of(task->effort), &error))
        outcome_fail(outcome, STATUS_ERROR, error.message);
    outcome->ended = time(NULL);
}

static void announce(struct runner *runner, const struct task *task,
                     const struct outcome *outcome) {
    struct run *run = runner->run;
    run->failures += outcome->status == STATUS_INVALID || outcome->status == STATUS_ERROR ||
                     strstr(outcome->flags, "unsaved");
    run->listener.finished(run->listener.context, task, outcome);
}

static bool measure_ceiling(struct runner *runner, const struct device_info *device,
                            struct roof *roof, struct error *error) {
    const struct task task = {&roof->problem, roof->problem.bench->variants, device,
                              ceiling_effort(runner), runner->run->options.retune};
    struct outcome outcome;
    struct error shortage;
    outcome_start(&outcome);
    if (task.problem->bench->fp64 && !device->has_fp64)
        outcome_fail(&outcome, STATUS_SKIPPED, "the device has no fp64");
    else if (!memory_fits(memory_need_of(task.problem, task.variant, device), device,
                          host_memory_available(), &shortage))
        outcome_fail(&outcome, STATUS_SKIPPED, shortage.message);
    else
        run_task(runner, &task, &outcome);
    roof->rate = outcome.work.units / outcome.seconds.median;
    TEXT_SET(roof->shape, "%s", outcome.tuning);
    announce(runner, &task, &outcome);
    return run_folder_add_ceiling(runner->run->folder, &task, &outcome, error);
}

/* NULL if ceilings are not measured. */
static const struct roofs *roofs_of(const struct runner *runner, const struct device_info *device) {
    for (size_t i = 0; i < runner->roof_count; i++) {
        if (runner->roofs[i].device == inventory_roof_device(runner->run->inventory, device))
            return &runner->roofs[i];
    }
    return NULL;
}

/* Which ceiling binds is known only with the work count, so the largest must fit. */
static bool roof_fits(const struct runner *runner, const struct task *task) {
    const struct problem *largest = &task->roofs->of[CEILING_UPDATE].problem;
    const struct memory_need need =
        memory_need_add(memory_need_of(task->problem, task->variant, task->device),
                        memory_need_of(largest, largest->bench->variants, task->roofs->device));
    struct error ignored;
    return memory_fits(need, task->device, runner->host_available, &ignored);
}

static struct path save_folder_of(const struct runner *runner, const struct step *step) {
    const struct path outputs = path_join(runner->run->folder->path.text, "outputs");
    const struct path of_case = path_join(outputs.text, step->problem->bench->name);
    const struct path of_device = path_join(of_case.text, step->device->handle);
    const bool shares_folder = text_equal(runner->run->request->variant, "all") &&
                               !text_equal(step->variant->name, "tuned");
    return shares_folder ? path_join(of_device.text, step->variant->name) : of_device;
}

/* `unsolved` says why the problem has no reference, or is NULL. */
static bool run_step(struct runner *runner, const struct step *step, const char *unsolved,
                     struct error *error) {
    const struct run_options *options = &runner->run->options;
    const struct path save_folder = save_folder_of(runner, step);
    struct task task = {.problem = step->problem,
                        .variant = step->variant,
                        .device = step->device,
                        .effort = effort_of(runner, step->problem->size),
                        .retune = options->retune,
                        .shape = options->shape,
                        .roofs = roofs_of(runner, step->device),
                        .save_folder = options->save ? save_folder.text : NULL};
    task.roof_fits = task.roofs && roof_fits(runner, &task);
    if (emulates(runner, step->device) && isnan(options->tuning_seconds) && !options->retune)
        task.effort.tuning = 0;

    struct outcome outcome;
    outcome_start(&outcome);
    if (step->skipped)
        outcome_fail(&outcome, STATUS_SKIPPED, step->why_skipped.message);
    else if (unsolved)
        outcome_fail(&outcome, STATUS_ERROR, unsolved);
    else
        run_task(runner, &task, &outcome);
    if (step->reduced && !step->skipped)
        outcome_note(&outcome, "reduced", "run at %s, since %s does not fit",
                     size_names[step->problem->size], size_names[step->problem->size + 1]);
    if (emulates(runner, step->device) && outcome.status == STATUS_OK)
        outcome_note(&outcome, "unranked", "this is the host's CPU, held against its roofs");
    announce(runner, &task, &outcome);
    return run_folder_add_result(runner->run->folder, &task, &outcome, error);
}

static void solve_in_child(const void *input, void *failure, struct activity *activity) {
    const struct problem *problem = input;
    activity_note(activity, "computing the reference");
    struct error error;
    if (!problem->bench->solve(problem, &error))
        *(struct error *)failure = error;
}

static double reference_budget(const struct problem *problem) {
    return effort_for(problem->size).sampling / 2;
}

static bool solve(struct runner *runner, struct problem *problem, struct error *error) {
    TEXT_SET(runner->subject, "%s", problem->bench->name);
    struct error failure = {""};
    const struct child child = {solve_in_child, problem, &failure, sizeof failure};
    const bool solved = problem_share(problem, error) &&
                        run_stage(runner, child, reference_budget(problem), error) &&
                        (!failure.message[0] || FAIL(error, "%s", failure.message));
    if (!solved)
        error_prefix(error, "no reference");
    return solved;
}

/* The steps from `first` that share its problem. Sets `runs` if any of them is not skipped. */
static size_t problem_end(const struct schedule *schedule, size_t first, bool *runs) {
    size_t end = first;
    for (*runs = false; end < schedule->step_count &&
                        schedule->steps[end].problem == schedule->steps[first].problem;
         end++)
        *runs |= !schedule->steps[end].skipped;
    return end;
}

static bool run_problems(struct runner *runner, struct error *error) {
    const struct schedule *schedule = runner->run->schedule;
    bool written = true;
    for (size_t next = 0; written && next < schedule->step_count;) {
        struct problem *problem = schedule->steps[next].problem;
        bool runs = false;
        const size_t end = problem_end(schedule, next, &runs);
        runner->host_available = host_memory_available();
        struct error unsolved;
        const bool solved = !runs || solve(runner, problem, &unsolved);
        for (; written && next < end; next++)
            written =
                run_step(runner, &schedule->steps[next], solved ? NULL : unsolved.message, error);
        problem_unshare(problem);
    }
    return written;
}

static bool prepare(struct runner *runner, struct error *error) {
    const struct schedule *schedule = runner->run->schedule;
    const struct problem *counted = NULL;
    for (size_t i = 0; i < schedule->step_count; i++) {
        const struct step *step = &schedule->steps[i];
        if (step->skipped)
            continue;
        runner->budget_total += budget_of(effort_of(runner, step->problem->size)) +
                                (step->problem == counted ? 0 : reference_budget(step->problem));
        counted = step->problem;
        if (!runner->run->options.ceilings || roofs_of(runner, step->device))
            continue;
        struct roofs *roofs = &runner->roofs[runner->roof_count++];
        if (!roofs_define(roofs, inventory_roof_device(runner->run->inventory, step->device),
                          error))
            return false;
        for (size_t ceiling = 0; ceiling < CEILING_COUNT; ceiling++)
            runner->budget_total +=
                roofs->of[ceiling].problem.bench ? budget_of(ceiling_effort(runner)) : 0;
    }
    return true;
}

bool run_schedule(struct run *run, struct error *error) {
    struct runner runner = {.run = run, .started = clock_seconds()};
    runner.roofs = calloc(run->inventory->chosen_count + 1, sizeof *runner.roofs);
    bool written = runner.roofs ? prepare(&runner, error) : FAIL(error, "out of memory");
    for (size_t i = 0; written && i < runner.roof_count * CEILING_COUNT; i++) {
        struct roofs *roofs = &runner.roofs[i / CEILING_COUNT];
        struct roof *roof = &roofs->of[i % CEILING_COUNT];
        written = !roof->problem.bench || measure_ceiling(&runner, roofs->device, roof, error);
    }
    written = written && run_problems(&runner, error);
    free(runner.roofs);
    return written;
}
