#include "suite/regressions/history.h"

#include "base/list.h"
#include "base/sizes.h"
#include "harness/record/matching.h"
#include "harness/record/soundness.h"
#include "suite/regressions/levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Any acceptance from the run on puts the event before the baseline. The earliest is its own. */
static const char *reason_for(const struct history *history, const char *name, size_t run) {
    const char *reason = NULL;
    size_t earliest = history->runs->count + 1;
    for (size_t line = 0; line < history->acceptances->table.row_count; line++) {
        const size_t place = acceptance_place(history->acceptances, line, history->runs);
        if (acceptance_covers(history->acceptances, line, name) && place >= run &&
            place <= earliest) {
            earliest = place;
            reason = csv_cell(&history->acceptances->table, line, "reason");
        }
    }
    return reason;
}

static void add_event(struct history *history, const struct series *series, const char *kind,
                      double change, size_t before, size_t at) {
    *LIST_ADD(history->events) = (struct event){series,
                                                kind,
                                                expm1(change),
                                                history->runs->items[before],
                                                history->runs->items[at],
                                                reason_for(history, series->latest->name, at)};
}

/* What has drifted up to an acceptance is accepted, and what drifts on from there is not. */
static void add_drift(struct history *history, const struct series *series,
                      const struct level *level, const size_t *places) {
    const size_t start = baseline_start(history->acceptances, history->runs, series->latest->name);
    size_t cut = level->first;
    while (cut + 1 < level->end && places[cut] < start)
        cut++;
    const double since =
        level->drift * (double)(level->end - 1 - cut) / (double)(level->end - 1 - level->first);
    const bool goes_on = fabs(since) >= log1p(history->criteria.threshold);
    if (cut > level->first)
        add_event(history, series, "drift", level->drift - since, places[level->first],
                  places[cut]);
    if (goes_on)
        add_event(history, series, "drift", since, places[cut], places[level->end - 1]);
}

static void analyse_series(struct history *history, const struct series *series) {
    double *values = list_of(series->count, sizeof *values);
    size_t *places = list_of(series->count, sizeof *places);
    size_t count = 0;
    FOR_EACH (sery, *series) {
        values[count] = log(metric_of(sery->row, history->criteria.metric));
        places[count] = sery->run;
        count += !isnan(values[count]);
    }
    struct levels levels = levels_find(values, count, log1p(history->criteria.threshold));
    FOR_EACH (level, levels) {
        if (level->step != 0)
            add_event(history, series, "step", level->step, places[level->first - 1],
                      places[level->first]);
        if (level->drift != 0)
            add_drift(history, series, level, places);
    }
    const size_t lost = count > 0 ? places[count - 1] + 1 : history->runs->count;
    const bool present = series->items[series->count - 1].run + 1 == history->runs->count;
    if (lost < history->runs->count && series->latest->file == RUN_RESULTS &&
        (present ? !series->latest->ok
                 : count > 1 && !row_is_left_out(series->latest,
                                                 history->runs->items[history->runs->count - 1])))
        add_event(history, series, present ? status_name(series->latest->status) : "missing", NAN,
                  lost - 1, lost);
    free(levels.items);
    free(places);
    free(values);
}

static int by_time(const void *left, const void *right) {
    const struct event *a = left;
    const struct event *b = right;
    const int order = (a->at->moment > b->at->moment) - (a->at->moment < b->at->moment);
    return order            ? order
           : a->at != b->at ? strverscmp(a->at->path, b->at->path)
                            : (a->series > b->series) - (a->series < b->series);
}

void history_analyse(struct history *history) {
    history->series = series_collect(history->runs);
    FOR_EACH (sery, history->series) {
        if (!*sery->latest->sweep)
            analyse_series(history, sery);
    }
    if (history->events.count > 0)
        qsort(history->events.items, history->events.count, sizeof *history->events.items, by_time);
}

void history_free(struct history *history) {
    series_free(&history->series);
    free(history->events.items);
}

bool event_is_open(const struct history *history, const struct event *event) {
    double net = 0;
    for (const struct event *later = event; later < history->events.items + history->events.count;
         later++)
        net += later->series == event->series && !isnan(later->change) ? log1p(later->change) : 0;
    return !event->reason && (isnan(event->change) ||
                              (event->change < 0 && net <= -log1p(history->criteria.threshold)));
}

bool history_is_in_doubt(const struct history *history, struct error *doubt) {
    const struct stored_runs *runs = history->runs;
    const struct stored_run *latest = runs->items[runs->count - 1];
    error_set(doubt, "%s cannot be read, and may be the latest run; mend or remove it",
              runs->damaged.path);
    if (runs->damaged.moment >= latest->moment || run_is_incomplete(latest, doubt))
        return true;
    size_t longest = 0;
    FOR_EACH (series, history->series) {
        size_t values = 0;
        for (size_t j = 0;
             series->latest->file == RUN_RESULTS && !*series->latest->sweep && j < series->count;
             j++)
            values += !isnan(metric_of(series->items[j].row, history->criteria.metric));
        longest = size_max(longest, values);
    }
    error_set(doubt, "no result has the %d measured runs that a step needs", 2 * SHORTEST_LEVEL);
    return longest < 2 * SHORTEST_LEVEL;
}
