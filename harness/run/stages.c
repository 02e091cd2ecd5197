#include "harness/run/stages.h"

#include "backends/cpu/topology.h"
#include "base/clock.h"
#include "base/text.h"
#include "harness/machine/other_runs.h"
#include "harness/programs/measure.h"
#include "harness/record/soundness.h"
#include "harness/run/links.h"

double stage_seconds(struct budgets budgets) {
    return 1 + budgets.sampling + budgets.tuning / 2;
}

static void report_progress(void *context, const struct activity *activity) {
    struct stages *stages = context;
    const double now = clock_seconds();
    const double share = activity->share_done;
    /* The pace so far, drawn toward the budgets' own while little is done. */
    const double pace = (stages->stage_started - stages->started + 5) / (stages->budget_done + 5);
    const double later = stages->budget_total - stages->budget_done - stages->stage_budget;
    const double left = fmax(pace * stages->stage_budget - (now - stages->stage_started),
                             1 + (share > 0 ? fmax(activity->ends_at - now, 0) : 0));
    stages->run->listener.progress(stages->run->listener.context, stages->subject,
                                   activity_text(activity),
                                   left + pace * fmax(later, 0) + stages->survey_seconds);
}

void stages_run(struct stages *stages, struct child *children, size_t count, double budget,
                struct error *errors) {
    stages->stage_started = clock_seconds();
    stages->stage_budget = budget;
    children->waiting = report_progress;
    children->context = stages;
    child_run_together(children, count, errors);
    stages->budget_done += budget;
}

struct order {
    const struct task *task;
    const struct device_info *sender;
};

static void measure_in_child(const void *input, void *outcome, struct activity *activity) {
    const struct order *order = input;
    if (order->task->problem->bench->program) {
        program_measure(order->task, outcome, activity);
        return;
    }
    topology_stay_near(order->task->device);
    if (order->sender)
        link_measure(order->task, order->sender, outcome, activity);
    else
        measure(order->task, outcome, activity);
}

static void sample_yardsticks(const void *task, void *rates, struct activity *activity) {
    (void)activity;
    yardsticks_sample_alone(((const struct task *)task)->device, rates);
}

/* In a child of their own, so that the program inherits no threads and no pinning. */
static void gauge_for_program(const struct task *task, struct outcome *outcome) {
    if (task->has_yardsticks && task->problem->bench->program && outcome->status == STATUS_OK)
        child_run(&(struct child){sample_yardsticks, task, &outcome->yardsticks,
                                  sizeof outcome->yardsticks, 60},
                  &(struct error){""});
}

static void note_death(const char *death, struct outcome *outcome) {
    if (text_is_set(death) && outcome->settled)
        outcome_note(outcome, FLAG_UNEXPLAINED, "after the timing it %s", death);
    else if (text_is_set(death))
        outcome_fail(outcome, STATUS_ERROR, death);
}

void stages_measure(struct stages *stages, const struct task *task,
                    const struct device_info *sender, struct outcome *outcome) {
    stages->subject = text_format("%s on %s", task_name(task), task->device->handle);
    struct child child = {measure_in_child, &(struct order){task, sender}, outcome, sizeof *outcome,
                          silence_allowed(stages->run, task->problem)};
    struct error death = {""};
    const bool was_disturbed = other_runs_exist();
    gauge_for_program(task, outcome);
    stages_run(stages, &child, 1, stage_seconds(task->budgets), &death);
    note_death(death.message, outcome);
    gauge_for_program(task, outcome);
    note_disturbance(task, was_disturbed, outcome);
    outcome->ended = time(NULL);
}

struct series {
    const struct task *tasks;
    size_t count;
};

/* A failure may have left the device unfit, so what follows gets a fresh process. */
static void measure_series_in_child(const void *input, void *outcomes, struct activity *activity) {
    const struct series *series = input;
    struct device device;
    topology_stay_near(series->tasks->device);
    activity_note(activity, "opening the device");
    device_open(&device, series->tasks->device);
    for (size_t i = 0; i < series->count; i++) {
        struct outcome *outcome = (struct outcome *)outcomes + i;
        const bool was_disturbed = other_runs_exist();
        measure_on(&device, &series->tasks[i], outcome, activity);
        note_disturbance(&series->tasks[i], was_disturbed, outcome);
        outcome->ended = time(NULL);
        if (outcome->status != STATUS_OK || device.failed)
            break;
    }
    device_close(&device);
}

size_t stages_measure_series(struct stages *stages, const struct task *tasks, size_t count,
                             struct outcome *outcomes) {
    struct child child = {measure_series_in_child, &(struct series){tasks, count}, outcomes,
                          count * sizeof *outcomes, silence_allowed(stages->run, tasks->problem)};
    double budget = 0;
    for (size_t i = 0; i < count; i++) {
        budget += stage_seconds(tasks[i].budgets);
        outcomes[i].ended = 0; /* until the child is through with it */
    }
    struct error death = {""};
    stages_run(stages, &child, 1, budget, &death);
    size_t last = 0;
    while (last + 1 < count && outcomes[last].ended && outcomes[last].status == STATUS_OK &&
           (outcomes[last + 1].ended || text_is_set(death.message)))
        last++;
    note_death(death.message, &outcomes[last]);
    outcomes[last].ended = time(NULL);
    for (size_t i = last + 1; i < count; i++)
        stages->budget_done -= stage_seconds(tasks[i].budgets);
    return last + 1;
}

static void solve_in_child(const void *input, void *failure, struct activity *activity) {
    const struct problem *problem = input;
    activity_note(activity, "computing the reference");
    struct error error;
    if (!problem->bench->solve(problem, &error))
        *(struct error *)failure = error;
}

double reference_budget(const struct problem *problem) {
    return budgets_for(problem->size).sampling / 2;
}

bool stages_solve(struct stages *stages, struct problem *problem, struct error *error) {
    stages->subject = problem->bench->name;
    struct error failure = {""};
    struct error death = {""};
    if (problem_share(problem, &failure))
        stages_run(stages, &(struct child){solve_in_child, problem, &failure, sizeof failure}, 1,
                   reference_budget(problem), &death);
    return (!text_is_set(failure.message) && !text_is_set(death.message)) ||
           FAIL(error, NO_REFERENCE "%s%s", failure.message, death.message);
}
