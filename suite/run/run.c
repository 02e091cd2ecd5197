/* archbench run */
#include "base/list.h"
#include "harness/machine/launcher.h"
#include "harness/measure/idle.h"
#include "harness/run/resumed.h"
#include "suite/run/benchmark_json.h"
#include "suite/run/earlier_picks.h"
#include "suite/run/resume.h"
#include "suite/run/run_path.h"
#include "suite/run/run_record.h"

#include <glib.h>
#include <stdlib.h>

static bool check_shape(const struct row_schedule *schedule, const char *shape,
                        struct error *error) {
    for (const struct scheduled_row *step = schedule->steps;
         step && step < schedule->steps + schedule->step_count; step++) {
        if (!shape_is_known(step->problem->bench, step->variant, step->device, shape, error))
            return false;
    }
    return true;
}

/* Figures with no device's name must be for one kind of hardware. */
static bool check_watts(const struct run_options *options, const struct inventory *inventory,
                        struct error *error) {
    for (const struct given_watts *given = options->watts; given->device; given++) {
        const struct device_info *first = NULL;
        for (size_t i = 0; i < inventory->chosen_count; i++) {
            const struct device_info *device =
                device_emulates(inventory->chosen[i]) ? inventory->cpu : inventory->chosen[i];
            struct idle_power sensor = {0};
            if (watts_given_for(options, device) != &given->model)
                continue;
            if (!*given->device)
                idle_power_measure(&device, 1, false, &sensor);
            if (!sensor.has_sensor && first && !text_equal(first->name, device->name))
                return FAIL(error,
                            "%s and %s both lack a sensor; say whose --watts it is, as in --watts "
                            "%s=90,350",
                            first->handle, device->handle, device->handle);
            first = first || sensor.has_sensor ? first : device;
        }
        if (*given->device && !first)
            return FAIL(error, "--watts names %s, which is no device of this run", given->device);
    }
    return true;
}

/* `folder` is that of the resumption, or else both are NULL. */
static bool choose(const struct arguments *arguments, const struct resumption *resumption,
                   const char *folder, struct run_arguments *chosen, struct error *error) {
    if (!run_arguments_read(arguments, chosen, error))
        return false;
    if (resumption && !resumption->was_repeated && request_programs(&chosen->request) > 0)
        return FAIL(error,
                    "%s runs programs, which only your own command line may name. If you trust "
                    "them, write: %s",
                    folder,
                    text_flat(quote_command_line(
                        text_format("archbench run --resume %s", text_shell_word(folder)),
                        arguments->command_line + 1, false)));
    if (resumption && !resumption->was_repeated && chosen->json &&
        !benchmark_json_may_replace(chosen->json))
        return FAIL(error, "%s would overwrite %s, which no run wrote; move that away", folder,
                    text_flat(chosen->json));
    /* A folder from elsewhere must not choose a file to overwrite. */
    if (resumption && !resumption->was_repeated && chosen->against.junit) {
        warn(&(struct error){"--junit is left out; `archbench compare --junit` writes that file"});
        chosen->against.junit = NULL;
    }
    chosen->resumption = resumption;
    chosen->out = resumption ? folder : chosen->out;
    return run_can_write(chosen, error) &&
           (!chosen->against.baseline ||
            baseline_load(chosen->against.baseline, &chosen->baseline, error));
}

/* All that the user can get wrong is found before a folder is made, the quickest checks first. */
static enum exit_status check_and_run(const struct arguments *arguments,
                                      const struct resumption *resumption, const char *folder) {
    struct error error;
    struct run_arguments chosen = {0};
    struct stored_runs earlier = {0};
    struct inventory *inventory = NULL;
    struct row_schedule *schedule = list_of(1, sizeof *schedule);
    if (choose(arguments, resumption, folder, &chosen, &error) &&
        earlier_picks_load(&chosen, &earlier, &error) &&
        schedule_define(schedule, &chosen.request, &error))
        inventory = inventory_take(chosen.devices, &chosen.device_options, &error);
    if (inventory && !text_is_set(chosen.devices))
        inventory_spare_repeats(inventory);
    struct active_run run = {&chosen.request, schedule, inventory, chosen.options};
    if (inventory)
        run.schedule_hash = schedule_hash(schedule, &chosen.request, inventory);
    const bool ready = inventory && schedule_assign(schedule, &chosen.request, inventory, &error) &&
                       check_shape(schedule, chosen.options.shape, &error) &&
                       check_watts(&chosen.options, inventory, &error) &&
                       (!resumption || resumption_fits(resumption, &run, &error));
    for (size_t i = 0; i < schedule->step_count; i++)
        run.surveys |= problem_is_survey(schedule->steps[i].problem);
    const enum exit_status status =
        ready
            ? run_carry_out(&run, &chosen,
                            (struct front_end){"archbench", arguments->command_line, run_schedule})
            : complain(EXIT_BAD_INPUT, &error);
    schedule_release(schedule);
    free(schedule);
    free(inventory);
    stored_runs_free(&earlier);
    baseline_free(&chosen.baseline);
    return status;
}

static enum exit_status run_benchmarks(const struct arguments *arguments) {
    launcher_undo_default_binding(arguments->command_line);
    struct error error;
    const char *folder = NULL;
    struct error surplus;
    const bool is_alone = run_arguments_resume(arguments, &folder, &surplus);
    if (!folder)
        return check_and_run(arguments, NULL, NULL);
    struct resumption resumption = {0};
    struct arguments earlier = {0};
    bool read = resumption_read(folder, false, &resumption, &error);
    earlier.command_line = resumption.command_line;
    read = read && arguments_parse("run", run_option_table, NULL, resumption.command_line + 2,
                                   &earlier, &error);
    resumption.was_repeated = !is_alone && read && run_arguments_are_same(arguments, &earlier);
    const enum exit_status status = !is_alone && !resumption.was_repeated
                                        ? complain(EXIT_BAD_INPUT, &surplus)
                                    : read ? check_and_run(&earlier, &resumption, folder)
                                           : complain(EXIT_BAD_INPUT, &error);
    g_strfreev(resumption.words);
    return status;
}

const struct command run_command = {
    .name = "run",
    .operands = " [CASE... | ceilings]",
    .takes_command = true,
    .summary = "Measure cases on devices, and write a run folder",
    .options = run_option_table,
    .examples = "  archbench run --quick\n"
                "  archbench run ceilings\n"
                "  archbench run --against nightly --junit verdicts.xml\n"
                "  archbench run heat heat-f64 --device cpu,cuda0 --variant all\n"
                "  archbench run heat --set width=4096 --set height=4096 --threads 1\n"
                "  archbench run cmp --input line.sgy --set vmax=6000 --save\n"
                "  archbench run rtm-shot --input model.npy --set shots=30 --save\n"
                "  archbench run --cases site.ini\n"
                "  archbench run -- ./solver input.dat\n",
    .run = run_benchmarks,
};
