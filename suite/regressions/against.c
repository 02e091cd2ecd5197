#include "suite/regressions/against.h"

#include "base/clock.h"
#include "harness/run/rounds.h"
#include "suite/regressions/causes.h"
#include "suite/regressions/comparison_tables.h"
#include "suite/regressions/criteria.h"

#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

/* Hidden files keep an empty folder in git. */
static bool is_empty_folder(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    const char *name = folder ? g_dir_read_name(folder) : "";
    while (name && *name == '.')
        name = g_dir_read_name(folder);
    return !name;
}

bool baseline_load(const char *path, struct loaded_baseline *baseline, struct error *error) {
    if (access(path, F_OK) != 0)
        return FAIL(error, "there is no baseline %s; to start one, make that folder", path);
    return (is_empty_folder(path) ||
            stored_runs_add(&baseline->runs, path, pass_over_damaged, error)) &&
           stored_runs_are_dated(&baseline->runs, error) &&
           acceptances_read(path, &baseline->acceptances, error);
}

void baseline_free(struct loaded_baseline *baseline) {
    csv_free(&baseline->acceptances.table);
    stored_runs_free(&baseline->runs);
}

static struct comparison compare_with(const struct against *against,
                                      const struct loaded_baseline *baseline,
                                      struct stored_run *run) {
    return compare_runs(baseline->runs.count > 0 ? &baseline->runs : &(struct stored_runs){1, &run},
                        &baseline->acceptances, run, against->criteria);
}

bool against_measure(const struct against *against, const struct loaded_baseline *baseline,
                     struct active_run *run, struct error *error) {
    const double deadline = clock_seconds() + against->budget_seconds;
    bool written = true;
    for (size_t pass = 2, measured = 1, told = 0;
         written && measured > 0 && pass <= against->most_rounds; pass++) {
        struct stored_run *stored = stored_run_load(run->folder->path, error);
        if (!stored)
            return false;
        const struct comparison comparison = compare_with(against, baseline, stored);
        struct round_order order = {.deadline = deadline,
                                    .needs_energy = against->criteria.metric == METRIC_ENERGY};
        FOR_EACH (judgement, comparison) {
            if (judgement->wants_rounds && judgement->rounds < against->most_rounds)
                *LIST_ADD(order) = judgement->after;
        }
        if (order.count > 0 && order.count != told && clock_seconds() < deadline)
            run->listener.say(run->listener.context,
                              text_format("round %zu of at most %zu, for %zu of the rows", pass,
                                          against->most_rounds, order.count));
        told = order.count;
        written = rounds_measure(run, &order, &measured, error);
        free(order.items);
        free(comparison.items);
        stored_run_free(stored);
    }
    return written;
}

enum exit_status against_conclude(const struct against *against,
                                  const struct loaded_baseline *baseline, struct stored_run *run) {
    struct comparison comparison = compare_with(against, baseline, run);
    name_causes(&comparison);
    struct error summary;
    enum exit_status status = comparison_status(&comparison, false, &summary);
    if (baseline->runs.count == 0 && status == EXIT_OK) {
        printf("\n%s holds no earlier run, so nothing was judged.\n", text_flat(against->baseline));
        FOR_EACH (judgement, comparison) {
            *judgement = judgement_of(NULL, judgement->after);
            judgement->verdict = "new";
        }
    } else {
        printf("\nAgainst %s:\n\n", text_flat(against->baseline));
        comparison_print(&comparison, summary.message, false);
    }
    struct error error;
    if (against->junit && !comparison_write_junit(&comparison, false, against->junit, &error))
        status = complain(EXIT_BAD_INPUT, &error);
    free(comparison.items);
    return status;
}
