/* archbench run */
#include "base/text.h"
#include "harness/machine.h"
#include "plots/charts.h"
#include "plots/gnuplot.h"
#include "suite/progress.h"
#include "suite/run_arguments.h"
#include "suite/summary.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Quoted so that a shell would repeat the run. The caller frees it. */
static char *quote_command_line(char *const *words) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    fputs("archbench", out);
    while (*++words) {
        bool plain = **words != '\0';
        for (const char *c = *words; *c; c++)
            plain &= isalnum((unsigned char)*c) || strchr("-_./=,:%+", *c);
        fputs(plain ? " " : " '", out);
        for (const char *c = *words; *c; c++)
            fprintf(out, "%.*s", *c == '\'' ? 4 : 1, *c == '\'' ? "'\\''" : c);
        fputs(plain ? "" : "'", out);
    }
    fclose(out);
    return text;
}

static void add_fact(void *folder, const char *key, const char *value) {
    run_folder_add_fact(folder, key, value);
}

static void describe_run(const struct run *run, const char *label, char *const *command_line) {
    char *command = quote_command_line(command_line);
    run_folder_add_fact(run->folder, "format", text_exact(RUN_FORMAT).text);
    run_folder_add_fact(run->folder, "label", label ? label : "");
    run_folder_add_fact(run->folder, "command", command ? command : "");
    run_folder_add_fact(run->folder, "started", text_utc(time(NULL)).text);
    machine_describe(run->inventory, (struct fact_sink){add_fact, run->folder});
    free(command);
}

static void warn_of_hidden_devices(const struct inventory *inventory) {
    for (size_t i = 0; i < inventory->backend_count; i++) {
        const struct probed_backend *probed = &inventory->backends[i];
        if (probed->list.hides_hardware)
            fprintf(stderr, "archbench: warning: %s: %s\n", probed->backend->name,
                    probed->list.missing.message);
    }
}

static void prepare_counters(struct run *run) {
    struct counter_plan *plan = &run->options.counters;
    bool has_use = false;
    for (size_t i = 0; i < run->schedule->step_count; i++)
        has_use |= run->schedule->steps[i].device->runs_cpu_kernels;
    if (!has_use) {
        if (plan->chosen && plan->count > 0)
            fprintf(stderr, "archbench: warning: --counters counts only on the cpu device\n");
        return;
    }
    counters_probe(plan);
    run_folder_add_fact(run->folder, "papi.library", plan->library);
    run_folder_add_fact(run->folder, "papi.missing", plan->missing.message);
    for (size_t i = 0; plan->chosen && i < plan->count; i++) {
        if (plan->items[i].pass == 0)
            fprintf(stderr, "archbench: warning: %s cannot be counted: %s\n", plan->items[i].event,
                    plan->items[i].cause);
    }
}

/* Where a setting decides how much memory a case takes, the user hears of it before the wait. */
static void announce_memory(const struct schedule *schedule) {
    for (size_t i = 0; i < schedule->step_count; i++) {
        const struct step *step = &schedule->steps[i];
        const struct bench_case *bench = step->problem->bench;
        const struct parameter *parameter = parameter_trading_memory(bench);
        if (!parameter || !step->problem->given[parameter - bench->parameters])
            continue;
        fprintf(
            stderr, "archbench: %s with %s=%s on %s ", bench->name, parameter->key,
            parameter_text(parameter, step->problem->values[parameter - bench->parameters]).text,
            step->device->handle);
        if (step->skipped)
            fprintf(stderr, "%s\n", step->why_skipped.message);
        else
            fprintf(
                stderr, "needs %s\n",
                text_bytes(
                    (double)rig_footprint(step->problem, step->variant, step->device).device_bytes)
                    .text);
    }
}

/* The CSV files are the result, so trouble with a chart is only a warning. */
static void draw_charts(const char *folder) {
    struct error error;
    if (!charts_draw(folder, &error))
        fprintf(stderr, "archbench: warning: %s\n", error.message);
    else if (!gnuplot_is_installed())
        fprintf(stderr, "archbench: warning: gnuplot is not installed, so plots/ holds only the "
                        "charts' scripts and data\n");
}

static bool anything_fits(const struct schedule *schedule, struct error *error) {
    for (size_t i = 0; i < schedule->step_count; i++) {
        if (!schedule->steps[i].lacks_memory)
            return true;
    }
    const struct step *step = &schedule->steps[schedule->step_count - 1];
    return FAIL(error, "nothing was run: %s at size %s on %s %s; choose a smaller --size",
                step->problem->bench->name, step->problem->size_name, step->device->handle,
                step->why_skipped.message);
}

static enum exit_status carry_out(struct run *run, const struct run_arguments *chosen,
                                  char *const *command_line) {
    struct error error;
    struct progress progress;
    run->listener = progress_start(&progress);
    warn_of_hidden_devices(run->inventory);
    announce_memory(run->schedule);
    describe_run(run, chosen->label, command_line);
    prepare_counters(run);
    const bool written = run_folder_flush(run->folder, &error) && run_schedule(run, &error);
    progress_clear(&progress);
    if (written)
        run_folder_add_fact(run->folder, "ended", text_utc(time(NULL)).text);
    if (!written || !run_folder_flush(run->folder, &error))
        return complain(EXIT_BAD_RESULT, &error);
    if (!anything_fits(run->schedule, &error))
        return complain(EXIT_BAD_INPUT, &error);

    const char *folder = run->folder->path.text;
    if (chosen->charts)
        draw_charts(folder);
    if (progress.on_terminal)
        fputc('\n', stderr);
    struct stored_run *stored = stored_run_load(folder, &error);
    if (!stored)
        return complain(EXIT_BAD_RESULT, &error);
    summary_print(stored);
    stored_run_free(stored);
    printf("\nResults: %s\n", folder);
    return run->failures > 0 ? EXIT_BAD_RESULT : EXIT_OK;
}

/* A given shape must be one that the tuner could have picked: others may not be safe to launch. */
static bool check_shape(const struct schedule *schedule, const char *shape, struct error *error) {
    for (size_t i = 0; shape && i < schedule->step_count; i++) {
        const struct step *step = &schedule->steps[i];
        size_t count = 0;
        const char *const *shapes = variant_shapes(step->variant, step->device, &count);
        char known[700] = "";
        bool found = false;
        for (size_t j = 0; j < count; j++) {
            found |= text_equal(shapes[j], shape);
            TEXT_ADD(known, ", ", "'%s'", shapes[j]);
        }
        if (!found)
            return FAIL(error, "%s on %s has no shape '%s'; choose from %s",
                        step->problem->bench->name, step->device->handle, shape, known);
    }
    return true;
}

/* All that the user can get wrong is found before a folder is made, the quickest checks first. */
static enum exit_status run_benchmarks(const struct arguments *arguments) {
    struct error error = {"out of memory"};
    struct run_arguments chosen;
    struct run_folder folder = {0};
    struct inventory *inventory = NULL;
    struct schedule *schedule = calloc(1, sizeof *schedule);
    if (schedule && run_arguments_read(arguments, &chosen, &error) &&
        run_folder_is_free(chosen.out, &error) &&
        schedule_define(schedule, &chosen.request, &error))
        inventory = inventory_take(chosen.devices[0] ? chosen.devices : NULL,
                                   &chosen.device_options, &error);
    enum exit_status status = EXIT_BAD_INPUT;
    if (inventory && schedule_assign(schedule, &chosen.request, inventory, &error) &&
        check_shape(schedule, chosen.options.shape, &error) &&
        run_folder_create(&folder, chosen.out, &error)) {
        struct run run = {&chosen.request, schedule, inventory, chosen.options, &folder};
        status = carry_out(&run, &chosen, arguments->command_line);
    } else {
        complain(status, &error);
    }
    run_folder_close(&folder);
    if (schedule)
        schedule_release(schedule);
    free(schedule);
    free(inventory);
    return status;
}

const struct command run_command = {
    .name = "run",
    .operands = " [CASE]...",
    .summary = "Measure cases on devices, and write a run folder",
    .options = run_option_table,
    .examples = "  archbench run --quick\n"
                "  archbench run heat heat-f64 --device cpu,cuda0 --variant all\n"
                "  archbench run heat --set width=4096 --set height=4096 --threads 1\n"
                "  archbench run cmp --input line.sgy --set vmax=6000 --save\n",
    .run = run_benchmarks,
};
