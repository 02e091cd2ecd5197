#include "harness/programs/measure.h"

#include "base/clock.h"
#include "base/list.h"
#include "harness/measure/turns.h"
#include "harness/programs/prepared_program.h"
#include "harness/programs/program.h"

#include <stdlib.h>

/* The warm-up of a program that takes so many seconds gives its power too. */
#define SLOW_PROGRAM 3

struct measurement {
    struct prepared_program prepared;
    const struct task *task;
    struct outcome *outcome;
    size_t count;
    struct meter {
        struct sensor sensor;
        struct watch watch;
    } * items; /* its own device's, and for a whole node each card's */
};

struct budgets program_budgets(enum size size) {
    static const struct budgets budgets[SIZE_COUNT] = {
        [SIZE_TINY] = {.sampling = 0.5, .patience = 5},
        [SIZE_SMALL] = {.sampling = 3, .patience = 60},
        [SIZE_STANDARD] = {.sampling = 20, .patience = 600},
        [SIZE_LARGE] = {.sampling = 120, .patience = 3600},
    };
    return budgets[size];
}

static void open_meters(struct measurement *state) {
    const struct inventory *inventory = state->task->terms.inventory;
    const bool of_node = state->task->problem->bench->program->device == PROGRAM_ON_NODE;
    struct error absent; /* the runner tells of that, once */
    state->items = list_of(inventory->chosen_count, sizeof *state->items);
    sensor_open(&state->items[state->count++].sensor, state->task->device, &absent);
    for (size_t i = 0; of_node && i < inventory->chosen_count; i++) {
        if (inventory_is_first_of_card(inventory, i))
            state->count +=
                sensor_open(&state->items[state->count].sensor, inventory->chosen[i], &absent);
    }
}

static void start_meters(struct measurement *state, double delay) {
    FOR_EACH (meter, *state)
        watch_start(&meter->watch, &meter->sensor, WATCH_POWER, delay);
}

/* A program that times itself leaves out its start, in which the device may idle. The mean power
 * would then make its work look cheap. */
static double stop_meter(const struct measurement *state, struct meter *meter) {
    const struct user_program *program = state->task->problem->bench->program;
    const struct watched watched = watch_stop(&meter->watch);
    return fmax(watched.watts, program->rate || program->seconds ? watched.peak_watts : 0);
}

/* Where its own device has no reading, `watts` are the cards' alone, which the model adds to. */
static struct energy stop_meters(struct measurement *state) {
    const struct sensor *own = &state->items->sensor;
    const double own_watts = stop_meter(state, state->items);
    struct energy energy = {NAN, own_watts, NAN, "", ""};
    for (size_t i = 1; i < state->count; i++)
        energy.watts += stop_meter(state, &state->items[i]);
    if (own_watts > 0) {
        energy.source = own->source;
        energy.covers = state->count > 1 ? text_format("%s+cards", own->covers) : own->covers;
    }
    return energy;
}

/* Runs follow each other without their check, which would count too. */
static struct energy power_in_own_pass(struct measurement *state) {
    double least = 0;
    FOR_EACH (meter, *state)
        least = fmax(least, meter->sensor.source ? meter->sensor.least_seconds : 0);
    activity_note(state->prepared.activity, "measuring energy");
    start_meters(state, 1.2 * least);
    for (const double end = clock_seconds() + 2.4 * least;
         clock_seconds() < end && !program_has_failed(&state->prepared);)
        program_run(&state->prepared);
    return stop_meters(state);
}

static void take_samples(struct measurement *state, struct samples *by_clock) {
    struct prepared_program *prepared = &state->prepared;
    struct samples jobs = {0};
    struct watch watch;
    watch_start(&watch, &state->items->sensor, turns_are_taken() ? 0 : WATCH_STATE, 0);
    const double start = clock_seconds();
    do {
        if (turns_are_taken())
            turn_pass(prepared->activity);
        activity_note(prepared->activity, "sampling");
        watch.paused = false;
        jobs.values[jobs.count++] = program_run(prepared);
        watch.paused = true;
        by_clock->values[by_clock->count++] = prepared->process.seconds;
        program_check(prepared);
    } while (!program_has_failed(prepared) &&
             !(turns_are_taken()
                   ? has_enough_turns(by_clock)
                   : has_enough_samples(&jobs, clock_seconds() - start, state->task->budgets)));
    if (turns_are_taken())
        turn_pass(prepared->activity);
    const struct watched watched = watch_stop(&watch);
    if (program_has_failed(prepared))
        return;
    state->outcome->timing = (struct timing){1, jobs};
    state->outcome->state = watched;
    outcome_take_median(state->outcome);
}

static void run_once(void *prepared) {
    program_run(prepared);
}

static void count_events(struct measurement *state, double run_seconds) {
    const struct counter_plan *plan = state->task->explanations->counters;
    struct outcome *outcome = state->outcome;
    const bool has_time = plan->chosen || run_seconds * (double)plan->passes <=
                                              fmax(state->task->budgets.sampling, 1);
    if (!state->task->device->runs_cpu_kernels || plan->count == 0)
        return;
    activity_note(state->prepared.activity, "counting events");
    struct counts counts;
    struct error error;
    const bool counted = counters_measure_children(plan, has_time ? run_once : NULL,
                                                   &state->prepared, &counts, &error);
    if (program_has_failed(&state->prepared))
        return;
    if (!counted)
        outcome_note(outcome, FLAG_UNEXPLAINED, "PAPI failed: %s", error.message);
    for (size_t i = 0; i < plan->count; i++)
        counts.values[i] *=
            state->task->problem->bench->program->rate ? outcome->seconds.median / run_seconds : 1;
    outcome->counts = counts;
}

static void measure_prepared(struct measurement *state) {
    struct prepared_program *prepared = &state->prepared;
    struct outcome *outcome = state->outcome;
    activity_note(prepared->activity, "warming up");
    prepared->process.watches_memory = true;
    start_meters(state, 0);
    program_run(prepared);
    struct energy energy = stop_meters(state);
    prepared->process.watches_memory = false;
    program_check(prepared);

    struct samples by_clock = {0};
    take_samples(state, &by_clock);
    const double run_seconds = estimate_median(&by_clock).median;
    if (run_seconds < SLOW_PROGRAM && !turns_are_taken())
        energy = power_in_own_pass(state);
    if (!program_has_failed(prepared))
        count_events(state, run_seconds);
    if (program_has_failed(prepared))
        return;
    outcome->energy = energy;
    outcome->energy.joules = *energy.source ? energy.watts * outcome->seconds.median : NAN;
    outcome->figures = text_format("run_seconds=%.6g", run_seconds);
    if (prepared->process.peak_bytes > 0)
        text_add(&outcome->figures, " ", "peak_bytes=%.0f", prepared->process.peak_bytes);
}

void program_measure(const struct task *task, struct outcome *outcome, struct activity *activity) {
    struct measurement state = {.task = task, .outcome = outcome};
    program_open(&state.prepared, task, outcome, activity);
    open_meters(&state);
    measure_prepared(&state);
    program_close(&state.prepared);
    free(state.items);
}
