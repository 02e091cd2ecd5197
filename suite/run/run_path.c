#include "suite/run/run_path.h"

#include "base/clock.h"
#include "base/hash.h"
#include "harness/machine/identity.h"
#include "harness/record/progress_file.h"
#include "harness/run/resumed.h"
#include "suite/health/judge.h"
#include "suite/run/benchmark_json.h"
#include "suite/run/out_folder.h"
#include "suite/run/progress.h"
#include "suite/run/run_record.h"
#include "suite/run/summary.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Its folder may be the run's, which does not exist yet. */
static bool can_write(const char *file, const char *out, struct error *error) {
    return !file || (out && text_starts_with(file, out)) ||
           access(text_format("%.*s.", (int)(path_base_name(file) - file), file), W_OK) == 0 ||
           FAIL(error, "cannot write %s: %s", file, strerror(errno));
}

bool run_can_write(const struct run_arguments *chosen, struct error *error) {
    return (chosen->resumption || out_folder_is_free(chosen->out, error)) &&
           can_write(chosen->json, chosen->out, error) &&
           can_write(chosen->against.junit, chosen->out, error);
}

/* A variant that does not apply to a device is no mistake of the user's, but a size that fits none
 * is. Over MPI there is no schedule to tell the two apart. */
static bool anything_ran(const struct row_schedule *schedule, const struct stored_run *stored,
                         struct error *error) {
    bool ran = stored->results.count == 0;
    for (size_t i = 0; schedule && i < schedule->step_count; i++)
        ran |= !schedule->steps[i].lacks_memory;
    FOR_EACH (row, stored->results)
        ran |= row->status != STATUS_SKIPPED;
    if (ran)
        return true;
    const struct stored_row *last = &stored->results.items[stored->results.count - 1];
    return FAIL(error, "nothing was run: %s at size %s on %s %s; choose a smaller --size",
                last->name, last->size, last->device, last->reason);
}

/* Fills one run folder. */
static enum exit_status measure_once(struct active_run *run, const struct run_arguments *chosen,
                                     const struct repetition *repetition,
                                     struct front_end front_end, struct stored_runs *stored,
                                     struct error *error) {
    struct progress_line progress;
    run->listener = progress_start(&progress);
    const bool is_over = run->resumed && run->resumed->finished;
    if (!run->resumed)
        record_run(run, chosen, repetition, front_end.program, front_end.command_line);
    else if (!is_over)
        run_folder_add_fact(run->folder, "resumed", text_utc(time(NULL)));
    run->failures += run->resumed ? resumed_failures(run->resumed) : 0;
    bool written =
        is_over || (run_folder_flush(run->folder, error) && front_end.measure(run, error));
    if (written && !is_over)
        run_folder_add_fact(run->folder, "ended", text_utc(time(NULL)));
    written = written && run_folder_flush(run->folder, error) &&
              (!chosen->against.baseline ||
               against_measure(&chosen->against, &chosen->baseline, run, error));
    progress_clear(&progress);
    if (!written || !stored_runs_add(stored, run->folder->path, NULL, error))
        return EXIT_BAD_RESULT;
    if (!anything_ran(run->schedule, stored->items[stored->count - 1], error))
        return EXIT_BAD_INPUT;
    if (progress.on_terminal)
        fputc('\n', stderr);
    return EXIT_OK;
}

/* What tells the runs of one attempt under rules from those of another. */
static const char *batch_of(const struct run_arguments *chosen) {
    for (size_t i = 1; chosen->resumption && i <= chosen->rules.runs; i++) {
        const char *batch =
            progress_file_fact(text_format("%s/run-%zu", chosen->out, i), "rules_batch");
        if (batch)
            return batch;
    }
    const double nonce[] = {clock_seconds(), (double)time(NULL), getpid()};
    return hash_text(nonce, sizeof nonce);
}

/* Under rules, each run has a folder of its own within the one that was named. */
static enum exit_status measure_all(struct active_run *run, const struct run_arguments *chosen,
                                    struct front_end front_end, const char *top,
                                    struct stored_runs *stored, struct error *error) {
    const struct run_start start = {
        program_hash(NULL), quote_command_line(front_end.program, front_end.command_line, false),
        run->options.together, run->surveys, chosen->against.baseline != NULL};
    struct repetition repetition = {0, batch_of(chosen)};
    enum exit_status status = EXIT_OK;
    while (status == EXIT_OK &&
           repetition.number++ < (chosen->rules_path ? chosen->rules.runs : 1)) {
        struct run_folder folder = {
            chosen->rules_path ? text_format("%s/run-%zu", top, repetition.number) : top};
        struct stored_run *earlier = NULL;
        const bool opened = chosen->resumption ? run_folder_reopen(&folder, start, &earlier, error)
                                               : run_folder_open(&folder, start, error);
        run->folder = &folder;
        run->resumed = earlier;
        status = opened ? measure_once(run, chosen, &repetition, front_end, stored, error)
                        : EXIT_BAD_INPUT;
        run_folder_close(&folder);
        stored_run_free(earlier);
        run->folder = NULL;
        run->resumed = NULL;
    }
    return status;
}

static void print_runs(const struct stored_runs *runs, const struct run_arguments *chosen,
                       const struct stored_runs *references) {
    for (size_t i = 0; i < runs->count; i++) {
        if (chosen->rules_path)
            printf("%sRun %zu of %zu\n\n", i > 0 ? "\n" : "", i + 1, runs->count);
        if (chosen->prints_every_row || *stored_fact(runs->items[i], "mpi.ranks"))
            summary_print_long(runs->items[i]);
        else
            summary_print_short(runs->items[i], references);
    }
}

static bool present(const struct stored_runs *runs, const char *folder,
                    const struct run_arguments *chosen, struct error *error) {
    enum { MOST_FINDINGS = 6 };
    struct norms norms;
    norms_read(&norms); /* the verdict tells of any trouble */
    print_runs(runs, chosen, &norms.references);
    struct error trouble = {""};
    const bool reported =
        chosen->charts &&
        health_write_report(runs, &norms, folder, chosen->chart_format, &trouble, &trouble);
    warn(&trouble);
    printf("\nResults: %s\n", folder);
    if (reported)
        printf("Report:  %s\n", path_join(folder, "report.html"));
    const struct health health = health_judge(runs, &norms);
    /* Whoever runs only programs, or leaves out the ceilings against a baseline, does not ask about
     * the machine's health. A fault is told all the same. */
    if (chosen->options.ceilings ||
        (!chosen->against.baseline &&
         request_programs(&chosen->request) < chosen->request.case_count) ||
        health_verdict(&health) == SEVERITY_FAULT) {
        putchar('\n');
        health_print(&health, MOST_FINDINGS);
    }
    free(health.items);
    norms_free(&norms);
    return !chosen->json || runs->count == 0 ||
           benchmark_json_write(runs->items[runs->count - 1], chosen->json, error);
}

enum exit_status run_carry_out(struct active_run *run, const struct run_arguments *chosen,
                               struct front_end front_end) {
    struct error error;
    const char *top = chosen->out;
    const char *baseline = chosen->against.baseline;
    if (!chosen->resumption &&
        !out_folder_create(chosen->out,
                           baseline && !stored_is_run(baseline) && !stored_is_published(baseline) &&
                                   g_file_test(baseline, G_FILE_TEST_IS_DIR)
                               ? baseline
                               : NULL,
                           &top, &error))
        return complain(EXIT_BAD_INPUT, &error);
    prepare_and_warn(run);
    struct stored_runs stored = {0};
    enum exit_status status = measure_all(run, chosen, front_end, top, &stored, &error);
    if (status == EXIT_OK && !present(&stored, top, chosen, &error))
        status = EXIT_BAD_RESULT;
    const enum exit_status verdict =
        status == EXIT_OK && baseline && stored.count > 0
            ? against_conclude(&chosen->against, &chosen->baseline, stored.items[0])
            : EXIT_OK;
    stored_runs_free(&stored);
    return status != EXIT_OK   ? complain(status, &error)
           : run->failures > 0 ? EXIT_BAD_RESULT
                               : verdict;
}
