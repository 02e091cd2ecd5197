#include "harness/record/soundness.h"

#include "base/near.h"
#include "base/text.h"
#include "benchmarks/workload.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool load_has_collapsed(double ratio, double threads_kept) {
    return ratio < threads_kept / 2;
}

static double threads_kept(const struct stored_row *loaded) {
    FOR_EACH (row, loaded->run->results) {
        if (text_equal(row->device, loaded->device) && !*row->sweep &&
            row->threads > loaded->threads)
            return loaded->threads / row->threads;
    }
    return 1;
}

/* Its input, its scratch folder or a program's case stopped it, which tells nothing of the machine.
 */
static bool was_hindered(const struct stored_row *row) {
    if (row_is_of_program(row))
        return row->status == STATUS_ERROR || text_starts_with(row->reason, NEVER_PRINTED);
    return row->status == STATUS_ERROR &&
           (text_starts_with(row->reason, NO_REFERENCE) || strstr(row->reason, SPILL_FAILURE));
}

bool row_is_faulty(const struct stored_row *row, struct error *reason) {
    reason->message = text_flat(row->reason);
    if (text_equal(row->device, "node") || was_hindered(row))
        return false;
    if (row_went_wrong(row) || flags_effect(row->flags) == EFFECT_FAULT)
        return true;
    /* A run of format 1 may have the ratio, and no flag. */
    error_set(reason, COLLAPSE_REASON, 100 * row->ratio);
    return row->file == RUN_TOGETHER && load_has_collapsed(row->ratio, threads_kept(row));
}

bool row_fails_run(const struct stored_row *row) {
    return row_went_wrong(row) || row_is_faulty(row, &(struct error){""}) ||
           flags_effect(row->flags) >= EFFECT_FAILS_RUN;
}

static bool is_named_in(const char *words, const char *name) {
    const char *family = text_format("%.*s", (int)strcspn(name, "-"), name);
    return text_has_word(words, name) || (!case_named(family) && text_has_word(words, family));
}

/* A run that does not list its cases has them in its command, unless it ended by itself. */
static bool was_asked_for(const struct stored_run *run, const char *name) {
    if (*stored_fact(run, "cases") || run->finished)
        return text_has_word(stored_fact(run, "cases"), name);
    const char *words = stored_fact(run, *stored_fact(run, "rules") ? "rules" : "command");
    bool names_any = false;
    for (size_t i = 0; case_at(i); i++)
        names_any |= is_named_in(words, case_at(i)->name);
    return !names_any || is_named_in(words, name);
}

/* The caller frees `items`. */
static struct names cases_asked_for(const struct stored_run *run) {
    struct names names = {0};
    for (size_t i = 0; case_at(i); i++) {
        if (was_asked_for(run, case_at(i)->name))
            names_add(&names, case_at(i)->name);
    }
    for (const char *next = stored_fact(run, "cases"); *next; next += strspn(next, " ")) {
        const char *name = text_format("%.*s", (int)strcspn(next, " "), next);
        if (!text_equal(name, CEILINGS_ALONE))
            names_add(&names, name);
        next += strlen(name);
    }
    return names;
}

/* NULL is any case, or any device. */
static bool has_measured(const struct stored_run *run, const char *name, const char *device) {
    FOR_EACH (row, run->results) {
        if ((!name || text_equal(row->name, name)) &&
            (!device || text_equal(row->device, device)) && row->status != STATUS_SKIPPED &&
            !was_hindered(row))
            return true;
    }
    return false;
}

/* The cases of samples whose row is gone, as after a copy that was cut short. */
static void list_lost_rows(const struct stored_run *run, const char **list) {
    struct details samples;
    details_read(run, RUN_SAMPLES, &samples, &(struct error){""});
    double latest = (double)run->results.count;
    FOR_EACH (sample, samples) {
        if (!text_equal(sample->kind, "result") || !(sample->row > latest))
            continue;
        latest = sample->row;
        if (has_measured(run, sample->name, NULL) || !was_asked_for(run, sample->name))
            text_add(list, ", ", "%s on %s", sample->name, sample->device);
    }
    free(samples.items);
}

bool run_was_cut_short(const struct stored_run *run) {
    const char *lost = "";
    list_lost_rows(run, &lost);
    bool lacks_case = false;
    const struct names asked = cases_asked_for(run);
    FOR_EACH (name, asked) {
        bool has_row = false;
        FOR_EACH (row, run->results)
            has_row |= text_equal(row->name, *name);
        lacks_case |= !has_row;
    }
    free(asked.items);
    return !run->finished || *lost || lacks_case;
}

bool run_is_of_ceilings(const struct stored_run *run) {
    return text_equal(stored_fact(run, "cases"), CEILINGS_ALONE) && run->ceilings.count > 0;
}

static const char *excuse_of(const struct stored_run *run, const char *name) {
    FOR_EACH (row, run->results) {
        if (text_equal(row->name, name) && row_is_of_program(row))
            return text_format(" (%s)", text_flat(row->reason));
    }
    return "";
}

bool run_is_incomplete(const struct stored_run *run, struct error *lack) {
    struct names cases = cases_asked_for(run);
    FOR_EACH (row, run->results)
        names_add(&cases, row->name);
    const char *missing = "";
    for (size_t i = 0; i < cases.count; i++) {
        if (!has_measured(run, cases.items[i], NULL))
            text_add(&missing, ", ", "%s%s", cases.items[i], excuse_of(run, cases.items[i]));
    }
    free(cases.items);
    list_lost_rows(run, &missing);
    FOR_EVERY_ROW (row, run) {
        if (row_is_of_program(row) && was_hindered(row) && has_measured(run, row->name, NULL) &&
            !text_equal(row->device, "node"))
            text_add(&missing, ", ", "%s on %s%s (%s)", row->name, row->device,
                     row->file == RUN_TOGETHER ? " under load" : "", text_flat(row->reason));
    }
    FOR_EACH (row, run->survey) {
        if (!row->ok && text_equal(row->device, "node"))
            text_add(&missing, ", ", "its survey");
    }
    const bool any = has_measured(run, NULL, NULL) || run_is_of_ceilings(run);
    for (size_t i = 0; any && i < run->devices.count; i++) {
        const struct stored_device *device = &run->devices.items[i];
        bool has_row = false;
        bool measured = false;
        FOR_EACH (row, run->results) {
            has_row |= text_equal(row->device, device->handle) && !row_is_emulated(row) &&
                       !row_is_of_program(row);
            measured |= text_equal(row->device_id, device->id) && row->status != STATUS_SKIPPED &&
                        !was_hindered(row);
        }
        if (has_row && !measured)
            text_add(&missing, ", ", "any case on %s", device->handle);
    }
    error_set(lack, "%s", run->path);
    if (!run->finished)
        text_add(&lack->message, " ", "is unfinished%s", *missing || !any ? ", and" : "");
    if (*missing || !any)
        text_add(&lack->message, " ", "has no result%s%s", *missing ? " of " : "", missing);
    return !run->finished || *missing || !any;
}

/* A line of load.csv is written at the end of its sample. */
static double seconds_under_load(const struct details *load, const struct stored_row *row) {
    double first = INFINITY;
    double last = 0;
    double count = 0;
    FOR_EACH_DETAIL (sample, load, row) {
        first = fmin(first, sample->elapsed);
        last = fmax(last, sample->elapsed);
        count += row->ok;
    }
    return count > 1 ? (last - first) * count / (count - 1) : 0;
}

double run_burn_in_seconds(const struct stored_run *run) {
    struct details load;
    details_read(run, RUN_LOAD, &load, &(struct error){""});
    double least = NAN;
    FOR_EACH (device, run->results) {
        double seconds = 0;
        if (row_is_emulated(device) || !row_is_first_of_device(device))
            continue;
        FOR_EACH (row, run->together)
            seconds +=
                text_equal(row->device_id, device->device_id) ? seconds_under_load(&load, row) : 0;
        least = fmin(least, seconds);
    }
    free(load.items);
    return isnan(least) ? 0 : least;
}
