#include "harness/run/survey_rows.h"

#include "harness/record/soundness.h"
#include "harness/run/rows.h"
#include "harness/run/tasks.h"

#include <stdlib.h>

bool survey_goes_on(struct ledger *ledger, const struct survey_share *shares, size_t count) {
    double *paces = list_of(count, sizeof *paces);
    bool has_worker = false;
    for (size_t i = 0; i < count; i++) {
        paces[i] = shares[i].status == STATUS_OK ? shares[i].alone.seconds : 0;
        has_worker |= paces[i] > 0;
    }
    ledger_begin_round(ledger, paces);
    free(paces);
    const struct ledger_state state = ledger_state(ledger);
    return has_worker && !state.failure && state.done < state.shots;
}

struct tally {
    double shots, shots_a_second, joules;
    const char *figures, *energy_source;
    bool has_spilled;
};

/* Records that are modelled would be there in real use, so a worker's rate is what it would reach
 * without making them. The time that it waited at the end counts. */
static void add_share(struct tally *tally, const struct survey_share *share, struct account account,
                      double seconds) {
    const struct effort effort = account.effort;
    if (account.shots == 0)
        return;
    tally->shots += account.shots;
    tally->shots_a_second +=
        account.shots / seconds * (effort.modelling + effort.migrating) / effort.migrating;
    tally->joules += share->alone.watts * effort.migrating;
    tally->has_spilled |= share->alone.has_spilled;
    tally->figures = share->alone.figures;
    if (!text_has_word(tally->energy_source, share->alone.energy_source))
        text_add(&tally->energy_source, " ", "%s", share->alone.energy_source);
}

static void add_line(struct active_run *run, struct task task, struct tally tally,
                     enum status status, const char *reason) {
    struct outcome *outcome = list_of(1, sizeof *outcome);
    outcome_start(outcome);
    outcome->work = task.problem->bench->count(task.problem, task.variant);
    outcome->seconds.median = 1 / tally.shots_a_second;
    outcome->energy.joules = tally.joules / tally.shots;
    outcome->energy.watts = outcome->energy.joules * tally.shots_a_second;
    outcome->energy.source = text_or_empty(tally.energy_source);
    outcome->figures = text_or_empty(tally.figures);
    if (status != STATUS_OK)
        outcome_fail(outcome, status, reason);
    else if (device_emulates(task.device))
        outcome_note(outcome, FLAG_UNRANKED, "this is the host's CPU");
    if (status == STATUS_OK && tally.has_spilled)
        outcome_note(outcome, FLAG_SPILLED, "wavefields outgrew the device");
    struct stored_row row = row_of(&task, outcome);
    row.shots = tally.shots;
    row.shots_per_hour = 3600 / row.seconds;
    run->failures += row_fails_run(&row);
    line_write(run->folder->files[RUN_SURVEY], RUN_SURVEY, &row);
    free(outcome);
}

static bool save_stack(const struct problem *problem, const float *stack, struct names folders,
                       struct error *error) {
    FOR_EACH (folder, folders) {
        if (!folder_create(*folder, error) ||
            !problem->bench->survey->save(problem, stack, *folder, error))
            return false;
    }
    return true;
}

struct saving {
    const struct problem *problem;
    const float *stack;
    struct names folders;
};

static void save_in_child(const void *input, void *failure, struct activity *activity) {
    const struct saving *saving = input;
    activity_note(activity, "saving");
    struct error error;
    if (!save_stack(saving->problem, saving->stack, saving->folders, &error))
        *(struct error *)failure = error;
}

/* A process that starts children may start no threads, and a rank may start no children. */
static bool save(const struct task *model, struct saving saving, struct error *error) {
    if (model->team)
        return save_stack(saving.problem, saving.stack, saving.folders, error);
    struct error failure = {""};
    return child_run(&(struct child){save_in_child, &saving, &failure, sizeof failure}, error) &&
           (!text_is_set(failure.message) || FAIL(error, "%s", failure.message));
}

bool survey_conclude(struct active_run *run, struct ledger *ledger, const struct task *model,
                     const struct survey_share *shares, size_t count, struct names folders,
                     struct error *error) {
    const struct ledger_state state = ledger_state(ledger);
    const bool is_whole = state.done == state.shots && !state.failure;
    if (is_whole && !save(model, (struct saving){model->problem, state.stack, folders}, error)) {
        text_add(&error->message, "; ", "with room again, --resume finishes the run");
        return false;
    }
    struct tally total = {0};
    const char *failure = state.failure;
    for (size_t i = 0; i < count; i++) {
        struct task task = *model;
        struct tally own = {0};
        const struct survey_share *share = &shares[i];
        task.device = share->device;
        add_share(&own, share, state.accounts[i], state.seconds);
        add_share(&total, share, state.accounts[i], state.seconds);
        if (share->status != STATUS_OK || (!model->team && own.shots > 0))
            add_line(run, task, own, share->status, share->reason);
        if (!failure && share->status != STATUS_OK)
            failure =
                is_whole ? "a device failed, and the others made up for it" : "its devices failed";
    }
    struct device_info all = {.handle = "node",
                              .name = model->team ? shares->device->name : "all devices",
                              .is_host_cpu = device_emulates(shares->device),
                              .units = shares->device->units};
    struct task node = *model;
    node.device = &all;
    add_line(run, node, total, failure ? STATUS_ERROR : STATUS_OK, failure);
    if (!run_folder_flush(run->folder, error))
        return false;
    ledger_discard_file(ledger);
    return true;
}
