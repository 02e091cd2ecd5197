#include "harness/run/schedule.h"

#include "base/host_limits.h"
#include "base/text.h"
#include "harness/measure/fit.h"
#include "harness/programs/program.h"
#include "harness/run/request.h"

#include <stdlib.h>
#include <string.h>

struct planner {
    struct row_schedule *schedule;
    const struct run_request *request;
    size_t host_available;
    struct error *error;
};

static struct request request_for(const struct run_request *request, size_t case_index,
                                  enum size size) {
    return (struct request){request->cases[case_index], size, request->input_path,
                            request->settings, request->setting_count};
}

/* NULL on failure. */
static struct problem *problem_for(const struct planner *planner, size_t case_index,
                                   enum size size) {
    struct problem *problem = &planner->schedule->problems[case_index][size];
    const struct request request = request_for(planner->request, case_index, size);
    return problem->bench || problem_define(&request, problem, planner->error) ? problem : NULL;
}

bool schedule_define(struct row_schedule *schedule, const struct run_request *request,
                     struct error *error) {
    const struct planner planner = {.schedule = schedule, .request = request, .error = error};
    for (size_t i = 0; i < request->case_count; i++) {
        const struct problem *problem = problem_for(&planner, i, request->size);
        if (!problem)
            return false;
        const struct request own = request_for(request, i, request->size);
        if (request->sweeps_size && problem->bench->program)
            return FAIL(error, "--sweep size cannot size %s; run it with each --size",
                        problem->bench->name);
        if (request->sweeps_size && request_overrides_size(&own))
            return FAIL(
                error,
                "--sweep size chooses the dimensions of %s; leave out --input and those of --set",
                problem->bench->name);
        if (problem->input_path && !problem->input.mapped && request->case_count > 1)
            return FAIL(error,
                        "%s is a pipe, which feeds only one case; name one, or save it to a file",
                        problem->input_path);
    }
    return true;
}

static bool append(const struct planner *planner, const struct scheduled_row *step) {
    struct row_schedule *schedule = planner->schedule;
    struct scheduled_row *steps =
        realloc(schedule->steps, (schedule->step_count + 1) * sizeof *steps);
    if (!steps)
        return FAIL(planner->error, "out of memory");
    schedule->steps = steps;
    /* Beside the others of its problem, so that each is solved once. */
    size_t at = schedule->step_count;
    while (at > 0 && steps[at - 1].problem != step->problem)
        at--;
    at = at > 0 ? at : schedule->step_count;
    memmove(&steps[at + 1], &steps[at], (schedule->step_count++ - at) * sizeof *steps);
    steps[at] = *step;
    return true;
}

/* Adds to the reason those choices of a setting with which the problem would fit. */
static void suggest_lighter(const struct planner *planner, struct scheduled_row *step) {
    struct problem other = *step->problem;
    const struct parameter *parameter = parameter_trading_memory(other.bench);
    const char *fitting = "";
    for (size_t i = 0; parameter && parameter->choices[i]; i++) {
        struct error ignored;
        other.values[parameter - other.bench->parameters] = (double)i;
        if (memory_fits(memory_need_of(&other, step->variant, step->device), step->device,
                        planner->host_available, &ignored))
            text_add(&fitting, " or ", "%s", parameter->choices[i]);
    }
    if (parameter && fitting[0])
        text_add(&step->why_skipped.message, "; ", "it fits with --set %s=%s", parameter->key,
                 fitting);
}

static void assess(const struct planner *planner, struct scheduled_row *step) {
    if (step->problem->bench->program)
        return;
    size_t shapes = 0;
    variant_shapes(step->variant, step->device, &shapes);
    if (step->problem->bench->fp64 && !step->device->has_fp64)
        error_set(&step->why_skipped, "the device has no fp64");
    else if (shapes == 0)
        error_set(&step->why_skipped, "the variant does not apply to this kind of device");
    else
        step->lacks_memory =
            !memory_fits(memory_need_of(step->problem, step->variant, step->device), step->device,
                         planner->host_available, &step->why_skipped);
    if (step->lacks_memory)
        suggest_lighter(planner, step);
    step->skipped = text_is_set(step->why_skipped.message);
}

/* `step->variant` is the case's, and becomes the problem's. */
static bool add_step(const struct planner *planner, struct scheduled_row *step) {
    if (!step->problem)
        return false;
    step->variant = step->problem->variants + (step->variant - step->problem->bench->variants);
    assess(planner, step);
    return append(planner, step);
}

/* From `tiny` up to, and without, `top`. */
static bool add_smaller_sizes(const struct planner *planner, size_t case_index,
                              struct scheduled_row model, enum size top) {
    model.sweep = "size";
    for (enum size size = SIZE_SMALL; size <= top; size++) {
        struct scheduled_row step = model;
        step.problem = problem_for(planner, case_index, size - 1);
        if (!add_step(planner, &step))
            return false;
        const struct request request = request_for(planner->request, case_index, size);
        for (size_t i = 0; i < sweep_count_below(size); i++) {
            step = model;
            step.problem = &planner->schedule->between[case_index][size][i];
            if (!(step.problem->bench ||
                  sweep_define_below(&request, i, step.problem, planner->error)) ||
                !add_step(planner, &step))
                return false;
        }
    }
    return true;
}

static bool add_fewer_threads(const struct planner *planner, struct scheduled_row model) {
    struct device_info *fewer = planner->schedule->fewer_threads;
    for (int threads = 1; threads < model.device->units;
         threads = sweep_next_threads(model.device, threads)) {
        *fewer = *model.device;
        fewer->units = threads;
        if (!add_step(planner, &(struct scheduled_row){model.problem, model.variant, fewer++,
                                                       .sweep = "threads"}))
            return false;
    }
    return true;
}

static bool add_steps(const struct planner *planner, size_t case_index,
                      const struct device_info *device, const struct variant *variant) {
    const struct run_request *run = planner->request;
    const struct request request = request_for(run, case_index, run->size);
    const bool size_is_free = !run->size_given && !request_overrides_size(&request);
    enum size size = size_is_free && device_emulates(device) ? SIZE_SMALL : request.size;
    struct scheduled_row step = {problem_for(planner, case_index, size), variant, device};
    if (!step.problem ||
        (run->sweeps_size && !add_smaller_sizes(planner, case_index, step, size)) ||
        (run->sweeps_threads && text_equal(device->backend, "cpu") &&
         !add_fewer_threads(planner, step)))
        return false;
    while (add_step(planner, &step)) {
        if (!step.lacks_memory || !size_is_free || run->sweeps_size || size == SIZE_TINY)
            return true;
        step = (struct scheduled_row){problem_for(planner, case_index, --size), variant, device,
                                      .reduced = true};
    }
    return false;
}

static bool add_variants(const struct planner *planner, size_t case_index,
                         const struct device_info *device) {
    const struct run_request *run = planner->request;
    for (const struct variant *variant = run->cases[case_index]->variants; variant->name;
         variant++) {
        if ((text_equal(run->variant, "all") || text_equal(run->variant, variant->name)) &&
            !add_steps(planner, case_index, device, variant))
            return false;
    }
    return true;
}

/* A program that has no device to run on gets a row that says so. */
static bool add_program(const struct planner *planner, size_t case_index,
                        const struct inventory *inventory) {
    const struct user_program *program = planner->request->cases[case_index]->program;
    const size_t first = planner->schedule->step_count;
    const bool on_cards = program->device == PROGRAM_ON_CARD;
    bool has_device = false;
    for (size_t i = 0; i < inventory->chosen_count; i++) {
        if (on_cards ? !inventory_is_first_of_card(inventory, i)
                     : inventory->chosen[i] != inventory->cpu)
            continue;
        has_device = true;
        if (!add_variants(planner, case_index, inventory->chosen[i]))
            return false;
    }
    if (has_device)
        return planner->schedule->step_count == first || program_can_run(program, planner->error);
    return append(planner,
                  &(struct scheduled_row){
                      problem_for(planner, case_index, planner->request->size),
                      program->bench.variants, inventory->cpu, .skipped = true,
                      .why_skipped = {on_cards ? "it runs on cards, and this run has none"
                                               : "it runs on the cpu, which --device leaves out"}});
}

static bool add_case(const struct planner *planner, size_t case_index,
                     const struct inventory *inventory) {
    const struct run_request *run = planner->request;
    const size_t first = planner->schedule->step_count;
    /* One thread is the measure of all others, so in that sweep the cpu goes first. */
    if (run->sweeps_threads && !add_variants(planner, case_index, inventory->cpu))
        return false;
    for (size_t i = 0; i < inventory->chosen_count; i++) {
        if (!(run->sweeps_threads && inventory->chosen[i] == inventory->cpu) &&
            !add_variants(planner, case_index, inventory->chosen[i]))
            return false;
    }
    const struct request request = request_for(run, case_index, run->size);
    bool impossible = request_overrides_size(&request) && planner->schedule->step_count > first;
    for (size_t i = first; i < planner->schedule->step_count; i++)
        impossible &= planner->schedule->steps[i].lacks_memory;
    return !impossible || FAIL(planner->error, "%s on %s %s; choose a smaller %s",
                               run->input_path ? run->input_path : request.bench->name,
                               planner->schedule->steps[first].device->handle,
                               planner->schedule->steps[first].why_skipped.message,
                               run->input_path ? "file" : "problem with --set");
}

bool schedule_assign(struct row_schedule *schedule, const struct run_request *request,
                     const struct inventory *inventory, struct error *error) {
    const struct planner planner = {schedule, request, host_memory_available(), error};
    for (size_t i = 0; i < request->case_count; i++) {
        if (!(request->cases[i]->program ? add_program : add_case)(&planner, i, inventory))
            return false;
    }
    bool is_idle = schedule->step_count > 0 && request_programs(request) == request->case_count;
    for (size_t i = 0; i < schedule->step_count; i++)
        is_idle &= schedule->steps[i].skipped;
    return !is_idle || FAIL(error, "%s cannot be measured: %s", request->cases[0]->name,
                            schedule->steps->why_skipped.message);
}

void schedule_release(struct row_schedule *schedule) {
    for (size_t i = 0; i < MAX_CASES; i++) {
        for (size_t size = 0; size < SIZE_COUNT; size++) {
            problem_release(&schedule->problems[i][size]);
            for (size_t j = 0; j < SWEEP_MOST_BETWEEN; j++)
                problem_release(&schedule->between[i][size][j]);
        }
    }
    free(schedule->steps);
}
