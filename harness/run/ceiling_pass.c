#include "harness/run/ceiling_pass.h"

#include "base/host_limits.h"
#include "base/list.h"
#include "harness/measure/fit.h"
#include "harness/run/rows.h"

#include <stdlib.h>

/* The ceiling that binds a row is sampled again beside it, so this pass can be short. Those that
 * bind none get less still. Matrix products need their time to meet the power limit. */
static struct budgets ceiling_budgets(const struct active_run *run, enum ceiling ceiling) {
    struct budgets budgets = budgets_of(run, run->request->size);
    budgets.batch /= is_matrix_ceiling(&ceiling_cases[ceiling]) ? 1 : 2;
    budgets.sampling /= ceiling <= CEILING_TRIAD ? 2 : 6;
    budgets.tuning = budgets.tuning > 0 ? fmax(budgets.tuning / 5, 3) : 0;
    return budgets;
}

double ceiling_pass_budget(const struct active_run *run, const struct roofs *roofs, size_t count) {
    double budget = 0;
    for (size_t i = 0; i < count * CEILING_COUNT; i++) {
        if (roofs[i / CEILING_COUNT].of[i % CEILING_COUNT].problem.bench)
            budget += stage_seconds(ceiling_budgets(run, i % CEILING_COUNT));
    }
    return budget;
}

struct task ceiling_task(const struct active_run *run, const struct device_info *device,
                         const struct roof *roof) {
    return (struct task){&roof->problem, roof->problem.bench->variants, device,
                         ceiling_budgets(run, roof->problem.bench - ceiling_cases),
                         retunes(run, device)};
}

static const struct stored_row *resumed_ceiling(const struct stages *stages,
                                                const struct task *task) {
    const struct stored_run *resumed = stages->run->resumed;
    return resumed ? stored_ceiling(resumed, task->device->handle, task_name(task)) : NULL;
}

/* Or NULL. */
static const char *why_skipped(const struct task *task) {
    const struct device_info *device = task->device;
    struct error shortage;
    if (task->problem->bench->fp64 && !device->has_fp64)
        return "the device has no fp64";
    if (is_matrix_ceiling(task->problem->bench) && device->why_no_blas && !device->has_blas)
        return device->why_no_blas;
    return memory_fits(memory_need_of(task->problem, task->variant, device), device,
                       host_memory_available(), &shortage)
               ? NULL
               : shortage.message;
}

static bool keep(struct stages *stages, const struct task *task, struct outcome *outcome,
                 struct roof *roof, struct error *error) {
    roof->rate = outcome->work.units / outcome->seconds.median;
    roof->shape = outcome->tuning;
    return run_add_row(stages->run, RUN_CEILINGS, task, outcome, error);
}

static bool measure_ceiling(struct stages *stages, struct task task,
                            const struct device_info *sender, struct roof *roof,
                            struct error *error) {
    const struct stored_row *row = resumed_ceiling(stages, &task);
    if (row) {
        roof->rate = row->rate;
        roof->shape = row->tuning;
        stages->budget_total -= stage_seconds(task.budgets);
        return true;
    }
    struct outcome outcome;
    outcome_start(&outcome);
    task_reuse_pick(stages->run, &task, true);
    const char *reason = why_skipped(&task);
    if (reason)
        outcome_fail(&outcome, STATUS_SKIPPED, reason);
    else
        stages_measure(stages, &task, sender, &outcome);
    return keep(stages, &task, &outcome, roof, error);
}

/* Opening a card takes longer than measuring a ceiling, so those that follow each other share
 * that. Moves `next` past the ones that are done. */
static bool measure_next(struct stages *stages, struct roofs *own, struct roof **next,
                         struct error *error) {
    struct task tasks[CEILING_COUNT];
    enum ceiling ceilings[CEILING_COUNT] = {0};
    size_t count = 0;
    for (struct roof *roof = *next; !own->device->is_host_cpu && roof < own->of + CEILING_COUNT;
         roof++) {
        if (!roof->problem.bench)
            continue;
        tasks[count] = ceiling_task(stages->run, own->device, roof);
        if (resumed_ceiling(stages, &tasks[count]) || why_skipped(&tasks[count]))
            break;
        task_reuse_pick(stages->run, &tasks[count], true);
        ceilings[count++] = roof - own->of;
    }
    if (count == 0) {
        struct roof *roof = (*next)++;
        return !roof->problem.bench ||
               measure_ceiling(stages, ceiling_task(stages->run, own->device, roof), NULL, roof,
                               error);
    }
    struct outcome *outcomes = list_of(count, sizeof *outcomes);
    for (size_t i = 0; i < count; i++)
        outcome_start(&outcomes[i]);
    stages->subject = text_format("ceilings on %s", own->device->handle);
    count = stages_measure_series(stages, tasks, count, outcomes);
    *next = own->of + ceilings[count - 1] + 1;
    bool written = true;
    for (size_t i = 0; written && i < count; i++)
        written = keep(stages, &tasks[i], &outcomes[i], own->of + ceilings[i], error);
    free(outcomes);
    return written;
}

/* `read` by each domain's own processors, from its own memory. */
static bool measure_domains(struct stages *stages, const struct device_info *cpu,
                            struct error *error) {
    for (size_t i = 0; cpu->domain_count > 1 && i < cpu->domain_count; i++) {
        struct device_info domain = *cpu;
        domain.domains[0] = cpu->domains[i];
        domain.in_first_domain = true;
        domain.units = domain.domains[0].hardware_threads < cpu->units
                           ? domain.domains[0].hardware_threads
                           : cpu->units;
        struct roof roof;
        if (!roof_define(&roof, &domain, CEILING_READ, error))
            return false;
        const char *name = text_format("read-numa%d", domain.domains[0].number);
        struct task task = ceiling_task(stages->run, &domain, &roof);
        task.name = name;
        if (!measure_ceiling(stages, task, NULL, &roof, error))
            return false;
    }
    return true;
}

static bool are_linked(const struct device_info *a, const struct device_info *b) {
    return text_equal(a->backend, b->backend) && !text_equal(a->id, b->id) && !a->is_host_cpu &&
           !b->is_host_cpu;
}

/* A pair of cards is measured under the first API that has both. */
static bool is_new_link(const struct roofs *roofs, size_t count, size_t receiver, size_t sender) {
    for (size_t i = 0; i < receiver * count; i++) {
        const struct device_info *a = roofs[i / count].device;
        const struct device_info *b = roofs[i % count].device;
        if (are_linked(a, b) && text_equal(a->id, roofs[receiver].device->id) &&
            text_equal(b->id, roofs[sender].device->id))
            return false;
    }
    return are_linked(roofs[receiver].device, roofs[sender].device);
}

static bool measure_links(struct stages *stages, const struct roofs *roofs, size_t count,
                          struct error *error) {
    for (size_t i = 0; i < count * count; i++) {
        struct roof roof = roofs[i / count].of[CEILING_UPLOAD];
        if (!roof.problem.bench || !is_new_link(roofs, count, i / count, i % count))
            continue;
        const struct device_info *sender = roofs[i % count].device;
        const char *name = text_format("from-%s", sender->handle);
        struct task task = ceiling_task(stages->run, roofs[i / count].device, &roof);
        task.name = name;
        task.budgets.sampling /= 3;
        if (!measure_ceiling(stages, task, sender, &roof, error))
            return false;
    }
    return true;
}

bool ceiling_pass_run(struct stages *stages, struct roofs *roofs, size_t count,
                      struct error *error) {
    for (struct roofs *own = roofs; own < roofs + count; own++) {
        for (struct roof *next = own->of; next < own->of + CEILING_COUNT;) {
            if (!measure_next(stages, own, &next, error))
                return false;
        }
        if (!measure_domains(stages, own->device, error))
            return false;
    }
    return measure_links(stages, roofs, count, error);
}
