#include "harness/run/rounds.h"

#include "base/clock.h"
#include "harness/run/resumed.h"
#include "harness/run/rows.h"
#include "harness/run/stages.h"

/* Processes differ far more than the samples of one, so a round takes this share of the budget. */
#define SAMPLING_SHARE 0.25

/* So that a row's rounds are spread over time, whatever its reference costs. */
enum { MOST_IN_A_ROW = 3 };

struct pass {
    struct stages stages;
    const struct round_order *order;
    size_t measured;
};

static bool has_time(const struct pass *pass) {
    return clock_seconds() < pass->order->deadline;
}

static bool measure_round(struct pass *pass, struct task task, const struct stored_row *first,
                          struct error *error) {
    struct run_folder *folder = pass->stages.run->folder;
    size_t shapes = 0;
    variant_shapes(task.variant, task.device, &shapes);
    task.shape = shapes > 1 ? first->tuning : NULL;
    task.budgets.sampling *= SAMPLING_SHARE;
    task.save_folder = NULL;
    struct outcome outcome;
    outcome_start(&outcome);
    stages_measure(&pass->stages, &task, NULL, &outcome);
    struct stored_row round = row_of(&task, &outcome);
    round.kind = first->file == RUN_CEILINGS ? "ceiling" : "result";
    round.row = first->row;
    if (round.status == STATUS_OK)
        round.reason = round.flags = "";
    pass->measured++;
    line_write(folder->files[RUN_ROUNDS], RUN_ROUNDS, &round);
    return run_folder_flush(folder, error);
}

static const struct stored_row *ordered_row(const struct pass *pass,
                                            const struct scheduled_row *step) {
    FOR_EACH (row, *pass->order) {
        if (resumed_row((*row)->run, step) == *row)
            return *row;
    }
    return NULL;
}

static bool measure_step(struct pass *pass, const struct scheduled_row *step,
                         const struct stored_row *first, struct error *error) {
    const struct active_run *run = pass->stages.run;
    const bool is_program = step->problem->bench->program != NULL;
    struct explanations explanations = {0};
    struct task task = task_of_step(run, step, NULL, &explanations);
    explanations = (struct explanations){&(struct counter_plan){0}};
    task.explanations = pass->order->needs_energy || is_program ? &explanations : NULL;
    if (is_program)
        task.terms = terms_of(run, step, "output-again.txt");
    return measure_round(pass, task, first, error);
}

/* The steps of one problem. A reference that cannot be had again leaves the rows as they are. */
static bool measure_problem(struct pass *pass, const struct scheduled_row *steps, size_t count,
                            struct error *error) {
    struct problem *problem = steps->problem;
    const double start = clock_seconds();
    const bool solved =
        !problem->bench->solve || stages_solve(&pass->stages, problem, &(struct error){""});
    const double worth_until = 2 * clock_seconds() - start;
    bool written = true;
    for (int turn = 0;
         solved && turn < MOST_IN_A_ROW && (turn == 0 || clock_seconds() < worth_until); turn++) {
        for (size_t i = 0; written && i < count && has_time(pass); i++) {
            const struct stored_row *first = ordered_row(pass, &steps[i]);
            written = !first || measure_step(pass, &steps[i], first, error);
        }
    }
    problem_unshare(problem);
    return written;
}

/* Links and NUMA domains are not measured again. */
static bool measure_ceiling(struct pass *pass, const struct stored_row *first,
                            struct error *error) {
    const struct active_run *run = pass->stages.run;
    for (size_t i = 0; i < run->inventory->chosen_count * CEILING_COUNT; i++) {
        const struct device_info *device = run->inventory->chosen[i / CEILING_COUNT];
        const struct bench_case *bench = &ceiling_cases[i % CEILING_COUNT];
        struct roof roof;
        if (text_equal(device->handle, first->device) && text_equal(bench->name, first->name) &&
            roof_define(&roof, device, i % CEILING_COUNT, error) && roof.problem.bench)
            return measure_round(pass,
                                 (struct task){&roof.problem, bench->variants, device,
                                               budgets_of(run, run->request->size)},
                                 first, error);
    }
    return true;
}

bool rounds_measure(struct active_run *run, const struct round_order *order, size_t *measured,
                    struct error *error) {
    const struct row_schedule *schedule = run->schedule;
    struct pass pass = {{run, .started = clock_seconds()}, order};
    pass.stages.budget_total =
        (double)order->count * stage_seconds(budgets_of(run, run->request->size));
    bool written = true;
    FOR_EACH (row, *order) {
        if (written && (*row)->file == RUN_CEILINGS && has_time(&pass))
            written = measure_ceiling(&pass, *row, error);
    }
    for (size_t first = 0, end; written && first < schedule->step_count; first = end) {
        bool is_ordered = false;
        for (end = first; end < schedule->step_count &&
                          schedule->steps[end].problem == schedule->steps[first].problem;
             end++)
            is_ordered |= ordered_row(&pass, &schedule->steps[end]) != NULL;
        if (is_ordered && has_time(&pass))
            written = measure_problem(&pass, &schedule->steps[first], end - first, error);
    }
    *measured = pass.measured;
    return written;
}
