#include "suite/mpi/measuring.h"

#include "base/host_limits.h"
#include "benchmarks/rtm/noise.h"
#include "harness/machine/other_runs.h"
#include "harness/measure/fit.h"
#include "harness/record/soundness.h"
#include "harness/run/resumed.h"
#include "harness/run/rows.h"
#include "harness/run/tasks.h"
#include "suite/mpi/share.h"
#include "suite/mpi/shots.h"
#include "suite/mpi/survey.h"
#include "suite/mpi/watchdog.h"

#include <stdlib.h>

/* Ranks have equal parts, so each may take an equal part of what it shares. */
static bool fits(const struct task *task, const struct ranks *ranks, struct error *error) {
    struct device_info device = *task->device;
    const size_t sharers = (size_t)ranks_alike_on_host(ranks, device.id).count;
    device.memory_bytes /= sharers;
    device.taken_bytes /= sharers;
    const size_t host = host_memory_available() / (size_t)ranks_alike_on_host(ranks, "").count;
    size_t shapes = 0;
    variant_shapes(task->variant, &device, &shapes);
    if (shapes == 0)
        return FAIL(error, "the variant does not apply to this kind of device");
    if (memory_fits(memory_need_of(task->problem, task->variant, &device), &device, host, error))
        return true;
    error_prefix(error, "for each rank");
    return false;
}

static bool solve(struct share *share, struct activity *activity, struct error *error) {
    struct problem *problem = &share->problem;
    const struct team *team = &share->ranks->team;
    activity_note(activity, "computing the reference");
    if (problem->bench->survey)
        return problem->shared || shots_solve(problem, share->ranks, activity, error);
    if (!team_succeeded(
            team, problem_share(problem, error) && problem->bench->solve(problem, error), error))
        return false;
    /* Errors are relative to the whole grid's largest value, as they are in one process. */
    struct noise_answer *answer = problem->shared;
    answer->peak = team_largest(team, answer->peak);
    return true;
}

/* A sensor or a model covers a whole card or host, so each rank counts its part of that. */
static void add_up_energy(const struct mpi_run *run, const struct task *task,
                          struct sharers sharers, struct outcome *outcome) {
    const struct run_options *options = &run->run.options;
    struct energy *energy = &outcome->energy;
    if (isnan(energy->joules)) {
        struct device_info device = *task->device;
        struct device_info host = run->placement->cpu;
        device.units *= sharers.count;
        host.hardware_threads *= run->placement->shares_processors ? 1 : sharers.count;
        *energy =
            energy_modelled(power_model_for(&device, &host, watts_given_for(options, &device)),
                            outcome->seconds.median);
    }
    energy->joules = ranks_sum(task->team, energy->joules / sharers.count);
    energy->watts = ranks_sum(task->team, energy->watts / sharers.count);
    energy->idle_watts = ranks_sum(task->team, energy->idle_watts / sharers.count);
}

static void conclude(const struct mpi_run *run, const struct share *share, const struct task *task,
                     struct outcome *outcome) {
    const struct sharers sharers = ranks_alike_on_host(share->ranks, task->device->id);
    const bool has_own = task->device->is_host_cpu
                             ? !run->placement->shares_processors || sharers.count == 1
                             : sharers.count == 1;
    if (!team_all(task->team, has_own))
        outcome_note(outcome, FLAG_CROWDED, "some ranks share a card or a processor");
    if (!share->overlaps)
        outcome_note(outcome, FLAG_NO_OVERLAP, "nothing was computed while the halos travelled");
    if (share->halo.count > 0 && !task->device->is_host_cpu)
        text_add(&outcome->figures, " ", "halos=%s", share->halo.is_direct ? "direct" : "staged");
    if (share->problem.bench->survey) { /* each has migrated that shot */
        outcome->work.units *= task->team->size;
        outcome->work.flops *= task->team->size;
        outcome->work.bytes *= task->team->size;
    }
    note_emulation(task, outcome);
    add_up_energy(run, task, sharers, outcome);
}

static void measure_share(const struct mpi_run *run, struct share *share, const struct task *task,
                          struct outcome *outcome) {
    struct error error;
    const bool was_disturbed = other_runs_exist();
    if (!team_succeeded(task->team, fits(task, share->ranks, &error), &error))
        outcome_fail(outcome, STATUS_SKIPPED, error.message);
    else if (!solve(share, run->activity, &error))
        outcome_fail(outcome, STATUS_ERROR, text_format(NO_REFERENCE "%s", error.message));
    else
        measure(task, outcome, run->activity);
    note_disturbance(task, was_disturbed, outcome);
    if (outcome->status == STATUS_OK)
        conclude(run, share, task, outcome);
    outcome->ended = time(NULL);
}

/* Every rank gets the first one's. */
static void share_result(const struct team *team, struct step_result *result) {
    team_adopt(team, team_leads(team), &result->seconds, sizeof result->seconds);
    team_adopt_text(team, team_leads(team), &result->shape);
}

static bool measure_and_write(struct mpi_run *run, const struct mpi_row *row, struct share *share,
                              struct step_result *result, struct error *error) {
    const struct team *team = &share->ranks->team;
    const struct stored_run *resumed = run->run.resumed;
    const size_t index = (size_t)(row - run->rows.items);
    const bool is_stored = resumed && index < resumed->results.count;
    *result = step_result_of(is_stored ? &resumed->results.items[index] : &blank_row);
    if (!team_all(team, !is_stored))
        return true;
    struct explanations explanations = {&(struct counter_plan){0},
                                        .more = row->bench->survey ? NULL : share_time_phases};
    struct task task = task_of_step(
        &run->run,
        &(struct scheduled_row){&share->problem, row->variant, row->device, .sweep = row->sweep},
        team, &explanations);
    struct outcome outcome;
    outcome_start(&outcome);
    watchdog_report(&run->run.listener,
                    text_format("%s on %s", row->bench->name, row->device->handle));
    measure_share(run, share, &task, &outcome);
    watchdog_report(NULL, NULL);
    const struct stored_row written = row_of(&task, &outcome);
    *result = step_result_of(&written);
    return team_succeeded(
        team, !team_leads(team) || run_add_row(&run->run, RUN_RESULTS, &task, &outcome, error),
        error);
}

/* Ranks that share a card would switch it between them for each message, which is slower. */
static void choose_way(const struct mpi_run *run, const struct device_info *device,
                       struct share *share) {
    const char *chosen = run->options->halos;
    const bool has_own = ranks_alike_on_host(share->ranks, device->id).count == 1;
    const bool wants = chosen ? text_equal(chosen, "direct") : has_own;
    if (team_all(&share->ranks->team, wants && halo_can_go_direct(device)))
        halo_go_direct(&share->halo, device);
}

static bool measure_stencil(struct mpi_run *run, const struct mpi_row *row, struct error *error) {
    struct ranks ranks = ranks_first(row->ranks);
    struct mpi_settings settings;
    struct share share = {.ranks = &ranks, .split = row->split, .overlaps = run->options->overlaps};
    bool written = true;
    if (ranks_include_this(&ranks)) {
        const struct request request = mpi_row_request(row, run->run.request, &settings);
        written =
            team_succeeded(&ranks.team, share_define(&share, request, row->size, error), error);
        choose_way(run, row->device, &share);
        written = written && measure_and_write(run, row, &share, &(struct step_result){0}, error);
        problem_release(&share.problem);
    }
    ranks_free(&ranks);
    ranks_gather_quietly(run->activity);
    return written;
}

/* In each row every rank migrates the first shot. The survey then runs as the fastest row did. */
static bool measure_shots(struct mpi_run *run, const struct mpi_row *first, struct error *error) {
    const struct team *team = &run->job->team;
    struct mpi_settings settings;
    struct share share = {.ranks = run->job, .overlaps = true};
    bool written = team_succeeded(
        team, shots_define(&share, mpi_row_request(first, run->run.request, &settings), error),
        error);
    struct mpi_survey survey = {.alone.seconds = INFINITY};
    for (const struct mpi_row *row = first;
         written && row < run->rows.items + run->rows.count && row->bench == first->bench &&
         row->size_class == first->size_class;
         row++) {
        struct step_result result;
        const struct scheduled_row step = {&share.problem, row->variant, row->device};
        written = measure_and_write(run, row, &share, &result, error);
        share_result(team, &result);
        run->rows_done += row > first;
        if (run->run.options.save && !isnan(result.seconds))
            *LIST_ADD(survey.folders) = save_folder_of(&run->run, &step);
        if (result.seconds < survey.alone.seconds) {
            survey.task =
                (struct task){step.problem, step.variant, step.device, .shape = result.shape};
            survey.alone = result;
        }
    }
    if (written && survey.task.problem && problem_is_survey(&share.problem) &&
        team_all(team, !resumed_has(run->run.resumed, RUN_SURVEY, &share.problem)))
        written = solve(&share, run->activity, error) && mpi_survey_run(run, &survey, error);
    free(survey.folders.items);
    problem_release(&share.problem);
    return written;
}

bool mpi_measure_next(struct mpi_run *run, struct error *error) {
    const struct mpi_row *row = &run->rows.items[run->rows_done++];
    return row->bench->survey ? measure_shots(run, row, error) : measure_stencil(run, row, error);
}
