/* archbench history */
#include "base/files.h"
#include "base/sizes.h"
#include "base/text.h"
#include "suite/regressions/criteria.h"
#include "suite/regressions/history_page.h"
#include "suite/terminal/table.h"

#include <math.h>
#include <stdlib.h>

enum { ACCEPT = FIRST_OWN_OPTION, REASON, CASE, STRICT, CSV, OUT, FORMAT, NO_REPORT };

static const struct stored_run *run_named(const char *folder, const struct stored_runs *runs,
                                          const char *name) {
    for (size_t i = 0; i < runs->count; i++) {
        if (stored_same_folder(runs->items[i]->path, path_join(folder, name)) ||
            stored_same_folder(runs->items[i]->path, name))
            return runs->items[i];
    }
    return text_equal(name, "latest") ? runs->items[runs->count - 1] : NULL;
}

static bool has_row(const struct stored_runs *runs, const char *name) {
    for (size_t i = 0; i < 2 * runs->count; i++) {
        FOR_EACH (row, i % 2 ? runs->items[i / 2]->ceilings : runs->items[i / 2]->results) {
            if (text_equal(row->name, name))
                return true;
        }
    }
    return false;
}

static bool accept_change(const struct arguments *arguments, const char *folder,
                          const struct stored_runs *runs, struct error *error) {
    const char *name = option_value(arguments, ACCEPT);
    const char *reason = option_value(arguments, REASON);
    const char *covered = option_value(arguments, CASE);
    if (!name)
        return (!reason && !covered) ||
               FAIL(error, "--reason and --case belong to --accept; name the run with it");
    if (!reason)
        return FAIL(error, "--accept needs --reason TEXT, for those who come after you");
    const struct stored_run *run = run_named(folder, runs, name);
    if (!run)
        return FAIL(error, "%s has no run '%s'; name one of its folders, or latest", folder, name);
    if (covered && !has_row(runs, covered))
        return FAIL(error, "no run in %s has a case or ceiling '%s'", folder, covered);
    if (!acceptances_add(folder, run, covered ? covered : "", reason, error))
        return false;
    fprintf(stderr, "The baseline of %s now starts at %s\n", covered ? covered : "every case",
            run->path);
    return true;
}

static void write_event(struct csv_writer *out, const struct history *history,
                        const struct event *event) {
    const struct stored_row *row = event->series->latest;
    csv_text(out, "run", out->header ? "" : path_within(history->folder, event->at));
    csv_text(out, "started", event->at->started);
    csv_text(out, "case", row->name);
    csv_text(out, "device", row->device);
    csv_text(out, "variant", row->file == RUN_CEILINGS ? "ceiling" : row->variant);
    csv_text(out, "size", row->size);
    csv_text(out, "event", event->kind);
    csv_number(out, "change", event->change);
    csv_text(out, "since", out->header ? "" : path_within(history->folder, event->before));
    csv_text(out, "accepted", event->reason ? event->reason : "");
    csv_end_row(out);
}

static void print_csv(const struct history *history) {
    const struct series blank = {&(struct stored_row){0}};
    write_event(&(struct csv_writer){stdout, .header = true}, history,
                &(struct event){&blank, .at = history->runs->items[0]});
    for (size_t i = 0; i < history->events.count; i++)
        write_event(&(struct csv_writer){stdout}, history, &history->events.items[i]);
}

static void add_event(struct table *table, const struct history *history,
                      const struct event *event) {
    const struct stored_row *row = event->series->latest;
    const bool drifts = text_equal(event->kind, "drift");
    table_add(table, "%s", path_within(history->folder, event->at));
    table_add(table, "%s", row_title(row));
    table_add(table, "%s", row->device);
    table_add(table, "%s", row->file == RUN_CEILINGS ? "ceiling" : row->variant);
    if (isnan(event->change))
        table_add(table, "-");
    else
        table_add(table, "%+.1f %%", 100 * event->change);
    table_add(table, "%s%s%s%s",
              isnan(event->change) ? ""
              : event->change < 0  ? "slower: "
                                   : "faster: ",
              event->kind, drifts ? " since " : "",
              drifts ? path_within(history->folder, event->before) : "");
    table_add(table, "%s", event->reason ? event->reason : "no");
}

static void print_events(const struct history *history) {
    static const struct column columns[] = {{"run"},          {"case"}, {"device"},  {"variant"},
                                            {"change", true}, {"what"}, {"accepted"}};
    const struct event *events = history->events.items;
    struct table table = {columns, COUNT_OF(columns)};
    const struct stored_runs *runs = history->runs;
    if (runs->count == 1)
        printf("One run, from %s.\n\n", runs->items[0]->started);
    else
        printf("%zu runs, from %s to %s.\n\n", runs->count, runs->items[0]->started,
               runs->items[runs->count - 1]->started);
    if (history->events.count == 0) {
        struct error doubt;
        if (history_is_in_doubt(history, &doubt))
            printf("Not known: %s.\n", doubt.message);
        else
            printf("No level has changed, and nothing drifts.\n");
        return;
    }
    for (size_t i = 0; i < history->events.count; i++)
        add_event(&table, history, &events[i]);
    table_finish(&table, false);
    for (size_t i = 0; i < history->events.count; i++) {
        if (i > 0 && events[i - 1].at == events[i].at && events[i - 1].before == events[i].before)
            continue;
        struct differences differences = differences_between(events[i].before, events[i].at);
        const char *line =
            text_format("From %s to %s%s", path_within(history->folder, events[i].before),
                        path_within(history->folder, events[i].at),
                        differences.count ? ":" : ", nothing that is recorded changed.");
        putchar('\n');
        print_plain(line);
        putchar('\n');
        print_differences(&differences, "  ", print_plain);
        free(differences.items);
    }
}

static enum exit_status present(const struct arguments *arguments, const struct history *history) {
    const bool as_csv = option_is_given(arguments, CSV);
    const char *out = option_value(arguments, OUT) ? option_value(arguments, OUT) : history->folder;
    (as_csv ? print_csv : print_events)(history);
    if (!option_value(arguments, NO_REPORT)) {
        struct error warning = {""};
        struct error error;
        if (!history_page_write(history, out, option_value(arguments, FORMAT), &warning, &error))
            return complain(EXIT_BAD_INPUT, &error);
        warn(&warning);
        if (!as_csv)
            printf("\nCharts: %s\n", path_join(out, "history.html"));
    }
    for (size_t i = 0; option_value(arguments, STRICT) && i < history->events.count; i++) {
        if (event_is_open(history, &history->events.items[i]))
            return complain(EXIT_BAD_RESULT,
                            &(struct error){"a loss is neither made good nor accepted"});
    }
    struct error doubt;
    return option_value(arguments, STRICT) && history_is_in_doubt(history, &doubt)
               ? complain(EXIT_UNDECIDED, &doubt)
               : EXIT_OK;
}

static enum exit_status history(const struct arguments *arguments) {
    struct error error = {"name one folder of runs, as in `archbench history results/HOST`"};
    struct stored_runs runs = {0};
    struct acceptances acceptances = {0};
    struct history history = {arguments->operands.items[0], &runs, &acceptances};
    history.criteria = criteria_of(arguments);
    history.criteria.threshold = criteria_threshold(history.criteria, THRESHOLD_OF_RUNS);
    enum exit_status status = EXIT_BAD_INPUT;
    if (arguments->operands.count == 1 &&
        stored_runs_add(&runs, history.folder, pass_over_damaged, &error) &&
        stored_runs_are_dated(&runs, &error) &&
        accept_change(arguments, history.folder, &runs, &error) &&
        acceptances_read(history.folder, &acceptances, &error)) {
        history_analyse(&history);
        status = present(arguments, &history);
    } else {
        complain(status, &error);
    }
    history_free(&history);
    csv_free(&acceptances.table);
    stored_runs_free(&runs);
    return status;
}

const struct command history_command = {
    .name = "history",
    .operands = " DIR",
    .summary = "Chart a folder of runs over time, and find steps and drifts",
    .options =
        (const struct option[]){
            [THRESHOLD] = THRESHOLD_OPTION("the least change that counts (5)"),
            [METRIC] = METRIC_OPTION,
            [ACCEPT] = {"accept", "RUN", "start the baseline again from this run, or from latest"},
            [REASON] = {"reason", "TEXT", "why it is accepted"},
            [CASE] = {"case", "NAME", "accept it for one case or ceiling only"},
            [STRICT] = {"strict", NULL,
                        "exit with 1 while a loss is not accepted, and 3 if that is not known"},
            [CSV] = {"csv", NULL, "print CSV"},
            [OUT] = {"out", "DIR", "for history.html and its charts; by default the folder itself"},
            [FORMAT] = CHART_FORMAT_OPTION,
            [NO_REPORT] = {"no-report", NULL, "make no page and no charts"},
            {0}},
    .examples = "  archbench history nightly\n"
                "  archbench history nightly --accept 2030-01-31 --reason 'ECC was turned on'\n",
    .run = history,
};
