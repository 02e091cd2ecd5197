#include "harness/schedule.h"

#include "base/host_limits.h"
#include "base/text.h"
#include "harness/fit.h"

#include <stdlib.h>

struct planner {
    struct schedule *schedule;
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

bool schedule_define(struct schedule *schedule, const struct run_request *request,
                     struct error *error) {
    const struct planner planner = {.schedule = schedule, .request = request, .error = error};
    for (size_t i = 0; i < request->case_count; i++) {
        const struct problem *problem = problem_for(&planner, i, request->size);
        if (!problem)
            return false;
        if (problem->input_path && !problem->input.mapped && request->case_count > 1)
            return FAIL(error,
                        "%s is a pipe, which feeds only one case; name one, or save it to a file",
                        problem->input_path);
    }
    return true;
}

static bool append(const struct planner *planner, const struct step *step) {
    struct schedule *schedule = planner->schedule;
    struct step *steps = realloc(schedule->steps, (schedule->step_count + 1) * sizeof *steps);
    if (!steps)
        return FAIL(planner->error, "out of memory");
    schedule->steps = steps;
    /* Within a case, larger sizes go first, so that each problem is solved once. */
    size_t at = schedule->step_count++;
    for (; at > 0 && steps[at - 1].problem->bench == step->problem->bench &&
           steps[at - 1].problem->size < step->problem->size;
         at--)
        steps[at] = steps[at - 1];
    steps[at] = *step;
    return true;
}

/* Adds to the reason those choices of a setting with which the problem would fit. */
static void suggest_lighter(const struct planner *planner, struct step *step) {
    struct problem other = *step->problem;
    const struct parameter *parameter = parameter_trading_memory(other.bench);
    char fitting[256] = "";
    for (size_t i = 0; parameter && parameter->choices[i]; i++) {
        struct error ignored;
        other.values[parameter - other.bench->parameters] = (double)i;
        if (memory_fits(memory_need_of(&other, step->variant, step->device), step->device,
                        planner->host_available, &ignored))
            TEXT_ADD(fitting, " or ", "%s", parameter->choices[i]);
    }
    if (parameter && fitting[0])
        TEXT_ADD(step->why_skipped.message, "; ", "it fits with --set %s=%s", parameter->key,
                 fitting);
}

static void assess(const struct planner *planner, struct step *step) {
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
    step->skipped = step->why_skipped.message[0] != '\0';
}

static bool add_steps(const struct planner *planner, size_t case_index,
                      const struct device_info *device, const struct variant *variant) {
    const struct request request =
        request_for(planner->request, case_index, planner->request->size);
    const bool size_is_free = !planner->request->size_given && !request_overrides_size(&request);
    /* A CPU under OpenCL proves kernels right; its speed is of no interest. */
    const bool emulates = device->is_host_cpu && !device->runs_cpu_kernels;
    enum size size = size_is_free && emulates ? SIZE_SMALL : request.size;
    for (bool reduced = false;; reduced = true, size--) {
        struct step step = {problem_for(planner, case_index, size), variant, device,
                            .reduced = reduced};
        if (!step.problem)
            return false;
        step.variant = step.problem->variants + (variant - request.bench->variants);
        assess(planner, &step);
        if (!append(planner, &step))
            return false;
        if (!step.lacks_memory || !size_is_free || size == SIZE_TINY)
            return true;
    }
}

static bool add_case(const struct planner *planner, size_t case_index,
                     const struct inventory *inventory) {
    const struct run_request *run = planner->request;
    const size_t first = planner->schedule->step_count;
    for (size_t i = 0; i < inventory->chosen_count; i++) {
        for (const struct variant *variant = run->cases[case_index]->variants; variant->name;
             variant++) {
            if ((text_equal(run->variant, "all") || text_equal(run->variant, variant->name)) &&
                !add_steps(planner, case_index, inventory->chosen[i], variant))
                return false;
        }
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

bool schedule_assign(struct schedule *schedule, const struct run_request *request,
                     const struct inventory *inventory, struct error *error) {
    const struct planner planner = {schedule, request, host_memory_available(), error};
    for (size_t i = 0; i < request->case_count; i++) {
        if (!add_case(&planner, i, inventory))
            return false;
    }
    return true;
}

void schedule_release(struct schedule *schedule) {
    for (size_t i = 0; i < MAX_CASES; i++) {
        for (size_t size = 0; size < SIZE_COUNT; size++)
            problem_release(&schedule->problems[i][size]);
    }
    free(schedule->steps);
}
