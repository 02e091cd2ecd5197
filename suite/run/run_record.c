#include "suite/run/run_record.h"

#include "base/list.h"
#include "base/sizes.h"
#include "harness/machine/machine.h"
#include "harness/machine/other_runs.h"
#include "harness/measure/turns.h"
#include "harness/programs/program.h"

const char *quote_command_line(const char *program, char *const *words, bool with_out) {
    const char *text = program;
    while (*++words) {
        with_out |= text_equal(*words, "--");
        if (!with_out && (text_equal(*words, "--out") || text_starts_with(*words, "--out=")))
            words += text_equal(*words, "--out");
        else
            text_add(&text, " ", "%s", text_shell_word(*words));
    }
    return text;
}

static void add_fact(void *folder, const char *key, const char *value) {
    run_folder_add_fact(folder, key, value);
}

static void record_program(struct run_folder *folder, const struct user_program *program) {
    const char *checks = "";
    FOR_EACH (pattern, program->expect)
        text_add(&checks, "; ", "it prints %s", *pattern);
    if (program->number)
        text_add(&checks, "; ", "%s is %s", program->number, text_exact(program->equals));
    if (program->check)
        text_add(&checks, "; ", "%s passes", program->check);
    const char *const facts[][2] = {
        {"command", program->command}, {"checks", checks}, {"about", program->bench.summary}};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (text_is_set(facts[i][1]))
            run_folder_add_fact(folder, text_format("case.%s.%s", program->bench.name, facts[i][0]),
                                facts[i][1]);
    }
}

void record_run(const struct active_run *run, const struct run_arguments *chosen,
                const struct repetition *repetition, const char *program,
                char *const *command_line) {

    run_folder_add_fact(run->folder, "format", text_exact(RUN_FORMAT));
    run_folder_add_fact(run->folder, "label", chosen->label ? chosen->label : "");
    run_folder_add_fact(run->folder, "command", quote_command_line(program, command_line, true));
    /* Without --out, as a run is never overwritten. */
    run_folder_add_fact(run->folder, "repeat", quote_command_line(program, command_line, false));
    run_folder_add_fact(run->folder, "started", text_utc(time(NULL)));
    const char *cases = run->request->case_count > 0 ? "" : CEILINGS_ALONE;
    for (size_t i = 0; i < run->request->case_count; i++) {
        const struct bench_case *bench = run->request->cases[i];
        if (text_equal(run->request->variant, "all") || variant_named(bench, run->request->variant))
            text_add(&cases, " ", "%s", bench->name);
    }
    run_folder_add_fact(run->folder, "cases", cases);
    for (size_t i = 0; i < run->request->case_count; i++) {
        if (run->request->cases[i]->program)
            record_program(run->folder, run->request->cases[i]->program);
    }
    if (chosen->against.baseline)
        run_folder_add_fact(run->folder, "against", chosen->against.baseline);
    if (chosen->rules_path) {
        run_folder_add_fact(run->folder, "rules", chosen->rules.meaning);
        run_folder_add_fact(run->folder, "rules_hash", rules_hash(&chosen->rules));
        run_folder_add_fact(run->folder, "rules_batch", repetition->batch);
        run_folder_add_fact(run->folder, "rules_run", text_exact((double)repetition->number));
    }
    run_folder_add_fact(run->folder, "schedule_hash", run->schedule_hash);
    machine_describe(run->inventory, (struct fact_sink){add_fact, run->folder});
    run_folder_add_fact(run->folder, "papi.library", run->options.counters.library);
    run_folder_add_fact(run->folder, "papi.missing", run->options.counters.missing.message);
}

void warn_of_hidden_devices(const struct inventory *inventory) {
    for (size_t i = 0; i < inventory->backend_count; i++) {
        const struct probed_backend *probed = &inventory->backends[i];
        if (probed->list.hides_hardware)
            fprintf(stderr, "archbench: warning: %s: %s\n", probed->backend->name,
                    probed->list.missing.message);
    }
}

static void prepare_counters(struct active_run *run) {
    struct counter_plan *plan = &run->options.counters;
    bool has_use = false;
    for (size_t i = 0; i < run->schedule->step_count; i++)
        has_use |= run->schedule->steps[i].device->runs_cpu_kernels;
    if (!has_use) {
        if (plan->chosen)
            fprintf(stderr, "archbench: warning: PAPI's events count only on the cpu device\n");
        return;
    }
    counters_probe(plan);
    for (size_t i = 0; plan->chosen && i < plan->count; i++) {
        if (plan->items[i].pass == 0)
            fprintf(stderr, "archbench: warning: %s cannot be counted: %s\n", plan->items[i].event,
                    plan->items[i].cause);
    }
}

/* Where a setting decides how much memory a case takes, the user hears of it before the wait. */
static void announce_memory(const struct row_schedule *schedule) {
    for (size_t i = 0; i < schedule->step_count; i++) {
        const struct scheduled_row *step = &schedule->steps[i];
        const struct bench_case *bench = step->problem->bench;
        const struct parameter *parameter = parameter_trading_memory(bench);
        if (!parameter || !step->problem->given[parameter - bench->parameters])
            continue;
        fprintf(stderr, "archbench: %s with %s=%s on %s ", bench->name, parameter->key,
                parameter_text(parameter, step->problem->values[parameter - bench->parameters]),
                step->device->handle);
        if (step->skipped)
            fprintf(stderr, "%s\n", step->why_skipped.message);
        else
            fprintf(stderr, "needs %s\n",
                    text_bytes((double)job_footprint(step->problem, step->variant, step->device)
                                   .device_bytes));
    }
}

/* A misread file gives a result that passes every check, so the user must see how it was read. */
static void announce_inputs(const struct row_schedule *schedule) {
    for (size_t i = 0; i < schedule->step_count; i++) {
        const struct problem *problem = schedule->steps[i].problem;
        if (text_is_set(problem->understood) &&
            (i == 0 || problem != schedule->steps[i - 1].problem))
            fprintf(stderr, "archbench: %s: %s\n", problem->bench->name, problem->understood);
    }
}

void prepare_and_warn(struct active_run *run) {
    if (!turns_are_taken())
        other_runs_announce();
    if (other_runs_exist())
        warn(&(struct error){
            "another archbench is measuring this machine, and runs disturb each other"});
    warn_of_hidden_devices(run->inventory);
    if (!run->schedule)
        return;
    announce_inputs(run->schedule);
    announce_memory(run->schedule);
    prepare_counters(run);
}
