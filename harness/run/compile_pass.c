#include "harness/run/compile_pass.h"

#include "base/list.h"
#include "base/sizes.h"
#include "harness/measure/tuning_cache.h"
#include "harness/run/ceiling_pass.h"
#include "harness/run/resumed.h"

#include <stdlib.h>

/* Each process opens the card, which takes time and some of its memory. */
enum { MOST_PROCESSES_FOR_A_CARD = 8, FEWEST_TUNED_ROWS = 3 };

struct builds {
    const struct device_info *device;
    size_t tuned_rows;
    size_t count;
    struct build {
        const struct kernel_source *source;
        struct constants constants;
    } * items;
};

static bool will_tune(const struct task *task) {
    const struct job job = {.problem = task->problem,
                            .variant = task->variant,
                            .device = &(struct device){.info = task->device}};
    return !task->shape && task->budgets.tuning > 0 &&
           (task->retune || !tuning_cache_find(&job, &(struct pick){0}));
}

static void add_task(struct builds *builds, const struct task *task) {
    size_t count = 0;
    const char *const *shapes = variant_shapes(task->variant, task->device, &count);
    if (count > 1 && !will_tune(task))
        return;
    builds->tuned_rows += count > 1;
    const struct prepared_job planned = {.job = {.problem = task->problem},
                                         .plan =
                                             job_plan(task->problem, task->variant, task->device)};
    for (size_t i = 0; task->problem->bench->kernels && i < count; i++) {
        struct build build = {task->problem->bench->kernels};
        if (job_constants(&planned, shapes[i], &build.constants, &(struct error){""}))
            *LIST_ADD(*builds) = build;
    }
}

static struct builds builds_for(const struct active_run *run, const struct device_info *device,
                                const struct roofs *roofs, size_t roof_count) {
    struct builds builds = {device};
    for (size_t i = 0; i < run->schedule->step_count; i++) {
        const struct scheduled_row *step = &run->schedule->steps[i];
        if (!text_equal(step->device->handle, device->handle) || step->skipped ||
            step->problem->bench->program || resumed_row(run->resumed, step))
            continue;
        const struct task task = task_of_step(run, step, NULL, &(struct explanations){0});
        add_task(&builds, &task);
    }
    for (size_t i = 0; !run->resumed && i < roof_count * CEILING_COUNT; i++) {
        const struct roofs *own = &roofs[i / CEILING_COUNT];
        const struct roof *roof = &own->of[i % CEILING_COUNT];
        if (!text_equal(own->device->handle, device->handle) || !roof->problem.bench)
            continue;
        struct task task = ceiling_task(run, own->device, roof);
        task_reuse_pick(run, &task, true);
        add_task(&builds, &task);
    }
    return builds;
}

struct share {
    const struct builds *builds;
    size_t first, stride;
};

static void compile_share(const void *input, void *result, struct activity *activity) {
    (void)result;
    const struct share *share = input;
    struct device device;
    activity_note(activity, "compiling");
    const bool opened = device_open(&device, share->builds->device);
    for (size_t i = share->first; opened && i < share->builds->count; i += share->stride) {
        const struct build *build = &share->builds->items[i];
        struct device own = device; /* so that a refused shape does not stop the rest */
        device_discard(&own, device_build(&own, build->source, &build->constants));
        activity_advance((double)i / (double)share->builds->count);
    }
    device_close(&device);
}

void compile_pass_run(struct stages *stages, const struct roofs *roofs, size_t roof_count) {
    const struct inventory *inventory = stages->run->inventory;
    const size_t stride = size_min((size_t)inventory->cpu->units, MOST_PROCESSES_FOR_A_CARD);
    struct builds *all = list_of(inventory->chosen_count, sizeof *all);
    struct share shares[MAX_CHILDREN];
    struct child children[MAX_CHILDREN];
    struct error ignored[MAX_CHILDREN];
    char no_result = 0;
    size_t count = 0;
    for (size_t i = 0; stride > 1 && i < inventory->chosen_count && count + stride <= MAX_CHILDREN;
         i++) {
        const struct device_info *device = inventory->chosen[i];
        if (device->is_host_cpu || device->runs_cpu_kernels ||
            !is_first_of_its_kind(inventory, device))
            continue;
        all[i] = builds_for(stages->run, device, roofs, roof_count);
        for (size_t first = 0; all[i].tuned_rows >= FEWEST_TUNED_ROWS && first < stride;
             first++, count++) {
            shares[count] = (struct share){&all[i], first, stride};
            children[count] =
                (struct child){compile_share, &shares[count], &no_result, sizeof no_result,
                               stages->run->options.silence_seconds};
        }
    }
    stages->subject = "the cards' kernels";
    if (count > 0)
        stages_run(stages, children, count, 0, ignored);
    for (size_t i = 0; i < inventory->chosen_count; i++)
        free(all[i].items);
    free(all);
}
