#include "harness/run/tasks.h"

#include "harness/machine/other_runs.h"
#include "harness/measure/turns.h"
#include "harness/programs/measure.h"
#include "harness/programs/program.h"

#include <unistd.h>

static struct budgets as_changed(const struct run_options *options, struct budgets budgets) {
    budgets.tuning = isnan(options->tuning_seconds) ? budgets.tuning : options->tuning_seconds;
    if (!isnan(options->sampling_seconds)) {
        budgets.sampling = options->sampling_seconds;
        budgets.patience = 0;
    }
    return budgets;
}

struct budgets budgets_of(const struct active_run *run, enum size size) {
    return as_changed(&run->options, budgets_for(size));
}

struct budgets budgets_of_problem(const struct active_run *run, const struct problem *problem) {
    return as_changed(&run->options,
                      (problem->bench->program ? program_budgets : budgets_for)(problem->size));
}

/* A program's child keeps the time limit itself, and must live to end what it started. */
double silence_allowed(const struct active_run *run, const struct problem *problem) {
    return fmax(run->options.silence_seconds, problem->bench->program ? 60 : 0);
}

struct program_terms terms_of(const struct active_run *run, const struct scheduled_row *step,
                              const char *file) {
    const struct bench_case *bench = step->problem->bench;
    const bool has_own =
        bench->program && bench->program->timeout > 0 && !run->options.timeout_is_given;
    return (struct program_terms){
        run->inventory, has_own ? bench->program->timeout : run->options.silence_seconds,
        run->folder->path,
        text_format("outputs/%s/%s/%s", bench->name, step->device->handle, file)};
}

bool is_first_of_its_kind(const struct inventory *inventory, const struct device_info *device) {
    bool is_first = true;
    for (size_t i = 0;
         i < inventory->chosen_count && !text_equal(inventory->chosen[i]->handle, device->handle);
         i++)
        is_first &= !devices_are_alike(inventory->chosen[i], device);
    return is_first;
}

bool retunes(const struct active_run *run, const struct device_info *device) {
    return run->options.retune && is_first_of_its_kind(run->inventory, device);
}

void task_reuse_pick(const struct active_run *run, struct task *task, bool is_ceiling) {
    size_t count = 0;
    const char *const *shapes = variant_shapes(task->variant, task->device, &count);
    const struct earlier_picks *picks = &run->options.earlier_picks;
    if (!picks->find || count < 2)
        return;
    const char *pick = picks->find(picks->context, task, is_ceiling);
    size_t place = 0;
    while (place < count && !(pick && text_equal(pick, shapes[place])))
        place++;
    task->shape_is_reused = team_all(task->team, place < count);
    task->lacks_earlier_pick = !task->shape_is_reused;
    task->shape = task->shape_is_reused && place < count ? shapes[place] : task->shape;
}

static const char *file_in(const struct active_run *run, const char *subfolder, const char *name) {
    const char *folder = path_join(run->folder->path, subfolder);
    folder_create(folder, &(struct error){""}); /* the file's own error will tell */
    return path_join(folder, name);
}

const char *save_folder_of(const struct active_run *run, const struct scheduled_row *step) {
    const char *folder = text_format("%s/outputs/%s/%s", run->folder->path,
                                     step->problem->bench->name, step->device->handle);
    const bool is_one_of_several =
        text_equal(run->request->variant, "all") && !text_equal(step->variant->name, "tuned");
    return is_one_of_several ? path_join(folder, step->variant->name) : folder;
}

/* Each member of a team has a trace of its own. */
static void choose_paths(const struct active_run *run, struct task *task,
                         struct explanations *explanations) {
    const char *name = task->problem->bench->name;
    const char *variant = task->variant->name;
    if (run->options.trace)
        explanations->trace_path =
            file_in(run, "traces",
                    text_format("%s-%s-%s%s.json", name, task->device->handle, variant,
                                task->team ? text_format("-rank%d", task->team->member) : ""));
    const char *picture =
        run->options.pictures ? file_in(run, "pictures", text_format("%s.jpg", name)) : NULL;
    explanations->picture_path = picture && access(picture, F_OK) != 0 ? picture : NULL;
}

struct task task_of_step(const struct active_run *run, const struct scheduled_row *step,
                         const struct team *team, struct explanations *explanations) {
    const struct run_options *options = &run->options;
    struct task task = {step->problem,
                        step->variant,
                        step->device,
                        budgets_of_problem(run, step->problem),
                        team ? options->retune : retunes(run, step->device),
                        options->shape,
                        .explanations = explanations,
                        .has_yardsticks = step->device->runs_cpu_kernels && !team && !step->sweep &&
                                          !turns_are_taken() && options->sampling_seconds != 0,
                        .sweep = step->sweep,
                        .team = team};
    if (!step->sweep && options->save && !problem_is_survey(step->problem))
        task.save_folder = save_folder_of(run, step);
    if (step->problem->bench->program)
        task.terms = terms_of(
            run, step,
            step->sweep ? text_format("output-%d-threads.txt", step->device->units) : "output.txt");
    else if (!step->sweep)
        choose_paths(run, &task, explanations);
    task_reuse_pick(run, &task, false);
    if (!team_all(team, !device_emulates(step->device)) && isnan(options->tuning_seconds) &&
        !options->retune)
        task.budgets.tuning = 0;
    return task;
}

void note_disturbance(const struct task *task, bool was_disturbed, struct outcome *outcome) {
    if (!team_all(task->team, !was_disturbed && !other_runs_exist()) &&
        outcome->status == STATUS_OK)
        outcome_note(outcome, FLAG_DISTURBED, "another archbench was measuring this machine");
}

void note_emulation(const struct task *task, struct outcome *outcome) {
    if (device_emulates(task->device))
        outcome_note(outcome, FLAG_UNRANKED, "this is the host's CPU%s",
                     task->team ? "" : ", held against its roofs");
}
