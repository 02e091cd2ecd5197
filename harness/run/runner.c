#include "harness/run/runner.h"

#include "base/clock.h"
#include "base/host_limits.h"
#include "base/list.h"
#include "base/text.h"
#include "harness/machine/nvml.h"
#include "harness/measure/fit.h"
#include "harness/measure/idle.h"
#include "harness/record/soundness.h"
#include "harness/run/ceiling_pass.h"
#include "harness/run/compile_pass.h"
#include "harness/run/health_facts.h"
#include "harness/run/resumed.h"
#include "harness/run/rows.h"
#include "harness/run/survey.h"
#include "harness/run/together.h"

#include <stdlib.h>

struct runner {
    struct active_run *run;
    struct stages stages;
    struct roofs *roofs; /* one for each device whose ceilings are needed */
    size_t roof_count;
    size_t host_available;               /* before the current problem took its shared memory */
    struct idle_power idle[MAX_DEVICES]; /* of the inventory's chosen devices */
    struct step_result *results;         /* of each step so far */
};

/* NULL if ceilings are not measured. */
static const struct roofs *roofs_of(const struct runner *runner, const struct device_info *device) {
    for (size_t i = 0; i < runner->roof_count; i++) {
        if (text_equal(runner->roofs[i].device->handle,
                       inventory_roof_device(runner->run->inventory, device)->handle))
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

const struct power_model *watts_given_for(const struct run_options *options,
                                          const struct device_info *device) {
    const struct power_model *found = NULL;
    for (const struct given_watts *given = options->watts; given->device; given++) {
        if (text_equal(given->device, device->is_host_cpu ? "cpu" : device->handle) ||
            (!found && !*given->device))
            found = &given->model;
    }
    return found;
}

static void settle_energy(const struct runner *runner, const struct device_info *device,
                          struct outcome *outcome) {
    const struct active_run *run = runner->run;
    if (isnan(outcome->energy.joules)) {
        const struct power_model *given = watts_given_for(&run->options, device);
        struct power_model model = power_model_for(device, run->inventory->cpu, given);
        model.load_watts += fmax(outcome->energy.watts, 0); /* of a whole node's cards */
        outcome->energy = energy_modelled(model, outcome->seconds.median);
        return;
    }
    for (size_t i = 0; i < run->inventory->chosen_count; i++) {
        if (text_equal(run->inventory->chosen[i]->id, device->id))
            outcome->energy.idle_watts = runner->idle[i].watts;
    }
}

struct step_result step_result_of(const struct stored_row *row) {
    return (struct step_result){row->seconds,       row->tuning,  row->watts,
                                row->energy_source, row->figures, row_has(row, FLAG_SPILLED)};
}

static double one_thread_seconds(const struct runner *runner, const struct scheduled_row *step) {
    const struct scheduled_row *steps = runner->run->schedule->steps;
    for (const struct scheduled_row *other = steps; other <= step; other++) {
        if (other->problem == step->problem && other->variant == step->variant &&
            text_equal(other->device->backend, "cpu") && other->device->units == 1)
            return runner->results[other - steps].seconds;
    }
    return NAN;
}

static void conclude(struct runner *runner, const struct scheduled_row *step,
                     const struct task *task, struct outcome *outcome) {
    struct step_result *result = &runner->results[step - runner->run->schedule->steps];
    result->seconds = outcome->seconds.median;
    if (step->reduced && !step->skipped)
        outcome_note(outcome, FLAG_REDUCED, "run at %s, since %s does not fit",
                     size_names[step->problem->size], size_names[step->problem->size + 1]);
    if (text_is_set(outcome->version) && !step->sweep)
        run_folder_add_fact(runner->run->folder,
                            text_format("%s.%s.version", step->device->handle, task_name(task)),
                            outcome->version);
    if (outcome->status != STATUS_OK)
        return;
    if (text_is_set(step->problem->part_used))
        outcome_note(outcome, FLAG_PART_OF_INPUT, "%s", step->problem->part_used);
    note_emulation(task, outcome);
    outcome->speedup = one_thread_seconds(runner, step) / outcome->seconds.median;
    settle_energy(runner, step->device, outcome);
    const struct stored_row row = row_of(task, outcome);
    *result = step_result_of(&row);
    if (problem_is_survey(step->problem) && !step->sweep) {
        const double alone =
            (double)step->problem->bench->survey->size(step->problem).shots * row.seconds;
        runner->stages.survey_seconds =
            runner->stages.survey_seconds > 0 ? fmin(runner->stages.survey_seconds, alone) : alone;
    }
}

static bool take_resumed(struct runner *runner, const struct scheduled_row *step) {
    const struct stored_row *row = resumed_row(runner->run->resumed, step);
    struct step_result *result = &runner->results[step - runner->run->schedule->steps];
    if (row)
        *result = step_result_of(row);
    return row != NULL;
}

/* `unsolved` says why the problem has no reference, or is NULL. */
static bool run_step(struct runner *runner, const struct scheduled_row *step, const char *unsolved,
                     struct error *error) {
    if (take_resumed(runner, step))
        return true;
    struct explanations explanations = {&runner->run->options.counters};
    struct task task = task_of_step(runner->run, step, NULL, &explanations);
    task.roofs = step->problem->bench->program ? NULL : roofs_of(runner, step->device);
    task.roof_fits = task.roofs && roof_fits(runner, &task);

    struct outcome outcome;
    outcome_start(&outcome);
    if (step->skipped)
        outcome_fail(&outcome, STATUS_SKIPPED, step->why_skipped.message);
    else if (unsolved)
        outcome_fail(&outcome, STATUS_ERROR, unsolved);
    else
        stages_measure(&runner->stages, &task, NULL, &outcome);
    conclude(runner, step, &task, &outcome);
    return run_add_row(runner->run, RUN_RESULTS, &task, &outcome, error);
}

static bool loads_together(const struct active_run *run, const struct problem *problem) {
    return run->options.together && !resumed_has(run->resumed, RUN_TOGETHER, problem);
}

static bool surveys(const struct active_run *run, const struct problem *problem) {
    return problem_is_survey(problem) && !resumed_has(run->resumed, RUN_SURVEY, problem);
}

/* The steps from `first` that share its problem. Sets `runs` if any of them has work left. */
static size_t problem_end(const struct active_run *run, size_t first, bool *runs) {
    const struct row_schedule *schedule = run->schedule;
    size_t end = first;
    for (*runs = false; end < schedule->step_count &&
                        schedule->steps[end].problem == schedule->steps[first].problem;
         end++)
        *runs |=
            !schedule->steps[end].skipped && (!resumed_row(run->resumed, &schedule->steps[end]) ||
                                              loads_together(run, schedule->steps[end].problem) ||
                                              surveys(run, schedule->steps[end].problem));
    return end;
}

static bool run_problems(struct runner *runner, struct error *error) {
    const struct row_schedule *schedule = runner->run->schedule;
    bool written = true;
    for (size_t first = 0, end; written && first < schedule->step_count; first = end) {
        struct problem *problem = schedule->steps[first].problem;
        bool runs = false;
        end = problem_end(runner->run, first, &runs);
        runner->host_available = host_memory_available();
        struct error unsolved;
        const bool solved =
            !runs || !problem->bench->solve || stages_solve(&runner->stages, problem, &unsolved);
        for (size_t i = first; written && i < end; i++)
            written =
                run_step(runner, &schedule->steps[i], solved ? NULL : unsolved.message, error);
        if (written && solved && loads_together(runner->run, problem))
            written = together_run(&runner->stages, &schedule->steps[first],
                                   &runner->results[first], end - first, error);
        if (written && solved && surveys(runner->run, problem))
            written = survey_run(&runner->stages, &schedule->steps[first], &runner->results[first],
                                 end - first, error);
        problem_unshare(problem);
    }
    return written;
}

static bool add_roofs(struct runner *runner, const struct device_info *device,
                      struct error *error) {
    const struct active_run *run = runner->run;
    return !run->options.ceilings || roofs_of(runner, device) ||
           roofs_define(&runner->roofs[runner->roof_count++],
                        inventory_roof_device(run->inventory, device), error);
}

static bool prepare(struct runner *runner, struct error *error) {
    const struct active_run *run = runner->run;
    const struct problem *counted = NULL;
    for (size_t i = 0; i < run->schedule->step_count; i++) {
        const struct scheduled_row *step = &run->schedule->steps[i];
        if (step->skipped)
            continue;
        if (!resumed_row(run->resumed, step))
            runner->stages.budget_total +=
                stage_seconds(budgets_of_problem(run, step->problem)) +
                (step->problem == counted ? 0 : reference_budget(step->problem));
        if (run->options.together && step->problem != counted &&
            step->problem->size == run->request->size)
            runner->stages.budget_total += 1 + together_seconds(run, step->problem);
        counted = step->problem;
        const struct device_info *whole =
            text_equal(step->device->backend, "cpu") ? run->inventory->cpu : step->device;
        if (!add_roofs(runner, whole, error))
            return false;
    }
    for (size_t i = 0; run->request->case_count == 0 && i < run->inventory->chosen_count; i++) {
        if (!add_roofs(runner, run->inventory->chosen[i], error))
            return false;
    }
    runner->stages.budget_total += ceiling_pass_budget(run, runner->roofs, runner->roof_count);
    return true;
}

static void record_idle_power(struct runner *runner) {
    const struct inventory *inventory = runner->run->inventory;
    idle_power_measure(inventory->chosen, inventory->chosen_count, true, runner->idle);
    for (size_t i = 0; i < inventory->chosen_count; i++) {
        const char *key = text_format("%s.energy", inventory->chosen[i]->handle);
        if (!runner->run->resumed)
            run_folder_add_fact(runner->run->folder, key, runner->idle[i].finding.message);
    }
}

bool run_schedule(struct active_run *run, struct error *error) {
    struct runner *runner = list_of(1, sizeof *runner);
    runner->run = run;
    runner->roofs = list_of(run->inventory->chosen_count, sizeof *runner->roofs);
    runner->results = list_of(run->schedule->step_count, sizeof *runner->results);
    for (size_t i = 0; i < run->inventory->chosen_count; i++)
        nvidia_hold_open(run->inventory->chosen[i], "/dev"); /* until the program ends */
    record_idle_power(runner);
    runner->stages = (struct stages){run, .started = clock_seconds()};
    const struct host_load start = health_facts_begin(&runner->stages);
    const bool prepared = prepare(runner, error);
    if (prepared)
        compile_pass_run(&runner->stages, runner->roofs, runner->roof_count);
    const bool written =
        prepared && ceiling_pass_run(&runner->stages, runner->roofs, runner->roof_count, error) &&
        run_problems(runner, error);
    if (written)
        health_facts_end(&runner->stages, start);
    free(runner->results);
    free(runner->roofs);
    free(runner);
    return written;
}
