/* A delivery against what was promised, and that promise from the offer's runs. */
#include "suite/tender/audit.h"

#include "base/near.h"
#include "base/sizes.h"
#include "harness/ceilings/cases.h"
#include "harness/record/soundness.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *amount_text(const struct expectation *expectation, double value,
                               const char *unit) {
    const char *whole = text_format("%s%s", unit, expectation->kind == EXPECT_RATE ? "/s" : "");
    return expectation->kind == EXPECT_MEMORY    ? text_bytes(value)
           : expectation->kind == EXPECT_BURN_IN ? text_duration(value)
           : expectation->kind >= EXPECT_CARDS   ? text_exact(value)
                                                 : text_si(value, whole);
}

static void judge(struct audit *audit, const struct expectation *expectation,
                  const struct stored_device *device, double margin) {
    const struct observation seen = observe(expectation, audit->runs, device);
    const enum audit_mark mark =
        expectation_is_met(expectation, &seen, margin) ? MARK_PASS : MARK_FAIL;
    const char *subject =
        text_format("%s of %s", expectation->item, device ? device->handle : "the node");
    if (isnan(seen.value) && !*seen.text)
        audit_add(audit, mark, subject, "missing: %s", seen.absence);
    else if (isnan(seen.value + expectation->value))
        audit_add(audit, mark, subject, "'%s', and '%s' is expected", seen.text, expectation->text);
    else if (expectation->kind == EXPECT_FACT || expectation->kind == EXPECT_CARDS)
        audit_add(audit, mark, subject, "%s, and at least %s expected%s%s", text_exact(seen.value),
                  text_exact(expectation->value),
                  expectation->kind == EXPECT_CARDS && *expectation->device ? " of " : "",
                  expectation->kind == EXPECT_CARDS ? expectation->device : "");
    else
        audit_add(audit, mark, subject, "%s, %+.1f %% from the expected %s; the margin is %g %%%s",
                  amount_text(expectation, seen.value, seen.unit),
                  100 * (seen.value / expectation->value - 1),
                  amount_text(expectation, expectation->value, seen.unit),
                  100 * (isnan(expectation->margin) ? margin : expectation->margin),
                  seen.added_up ? ". It is added up from devices that ran alone" : "");
}

static void judge_devices(struct audit *audit, const struct expectation *expectation,
                          double margin) {
    const struct stored_run *run = audit->runs->items[0];
    const size_t lines = audit->count;
    struct names known = {0};
    FOR_EACH (device, run->devices) {
        names_add(&known, device->handle);
        names_add(&known, device->name);
        if (expectation_names(expectation, run, device))
            judge(audit, expectation, device, margin);
    }
    if (audit->count == lines)
        audit_add(audit, MARK_FAIL, expectation->item, "missing: the run has no device '%s'; %s",
                  expectation->device, suggest(expectation->device, &known));
    free(known.items);
}

void audit_soundness(struct audit *audit, enum audit_mark incomplete) {
    for (size_t i = 0; i < audit->runs->count; i++) {
        const struct stored_run *run = audit->runs->items[i];

        struct error reason;
        if (run_is_incomplete(run, &reason))
            audit_add(audit, run->finished ? MARK_UNKNOWN : incomplete, "runs", "%s",
                      reason.message);
        FOR_EVERY_ROW (row, run) {
            if (row_is_faulty(row, &reason) && !row_is_emulated(row))
                audit_add(audit, MARK_FAIL, row->name, "on %s in %s/%s: %s", row->device, run->path,
                          run_files[row->file].name, reason.message);
        }
    }
}

void audit_against(struct audit *audit, const struct expectations *expectations, double margin) {
    FOR_EACH (expectation, *expectations) {
        if (*expectation->device && expectation->kind != EXPECT_CARDS)
            judge_devices(audit, expectation, margin);
        else
            judge(audit, expectation, NULL, margin);
    }
}

bool audit_expectations(struct audit *audit, const char *path, double margin, struct error *error) {
    struct expectations expectations;
    const bool read = expectations_read(path, audit->runs, &expectations, error);
    if (read)
        audit_against(audit, &expectations, margin);
    expectations_free(&expectations);
    return read;
}

/* Of several devices that it names, the weakest. */
/* Whole numbers read the same in every locale, but would lose a slow program's digits. */
static const char *rate_text(struct observation rate) {
    const char *unit = strchr(rate.unit, '/') ? rate.unit : text_format("%s/s", rate.unit);
    if (rate.value < LEAST_BARE_AMOUNT) {
        const double period = rate_period(rate.value, &unit);
        return text_format("%.5f %s", period * rate.value, unit);
    }
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    size_t step = 0;
    for (; rate.value >= 1e6 && step + 1 < COUNT_OF(prefixes); step++)
        rate.value /= 1e3;
    return text_format("%.0f %s%s", floor(rate.value), prefixes[step], unit);
}

static void write_line(FILE *file, const struct stored_runs *runs, struct expectation expectation) {
    const struct stored_run *run = runs->items[0];
    const bool of_node = !*expectation.device || expectation.kind == EXPECT_CARDS;
    struct observation least = {NAN, "", ""};
    for (size_t i = 0; i < (of_node ? 1 : run->devices.count); i++) {
        if (!of_node && !expectation_names(&expectation, run, &run->devices.items[i]))
            continue;
        const struct observation seen =
            observe(&expectation, runs, of_node ? NULL : &run->devices.items[i]);
        if (isnan(seen.value) && !*seen.text)
            return;
        least = seen.value > least.value ? least : seen;
    }
    struct csv_writer out = {file};
    csv_text(&out, "", expectation.item);
    csv_text(&out, "", *expectation.device ? expectation.device : "node");
    const bool is_rate = expectation.kind == EXPECT_RATE || (expectation.kind == EXPECT_CEILING &&
                                                             !expectation_is_maximum(&expectation));
    csv_text(&out, "",
             isnan(least.value) ? least.text
             : is_rate          ? rate_text(least)
                                : text_fixed(floor(least.value), 0));
    csv_text(&out, "", "");
    csv_text(&out, "", expectation.size ? expectation.size : "");
    csv_text(&out, "", expectation.parameters ? expectation.parameters : "");
    csv_text(&out, "", expectation.together ? "yes" : "");
    csv_end_row(&out);
}

static void write_device(FILE *file, const struct stored_runs *runs, const char *name,
                         const struct stored_device *device) {
    const struct stored_run *run = runs->items[0];
    const bool is_cpu = text_equal(name, "cpu");
    write_line(file, runs,
               (struct expectation){is_cpu ? EXPECT_FACT : EXPECT_CARDS, is_cpu ? "name" : "gpus",
                                    name, ""});
    write_line(file, runs,
               (struct expectation){is_cpu ? EXPECT_FACT : EXPECT_MEMORY,
                                    is_cpu ? "cores" : "memory", name, ""});
    write_line(file, runs, (struct expectation){EXPECT_FACT, "ecc", name, ""});
    for (enum ceiling ceiling = 0; ceiling < CEILING_L1; ceiling++)
        write_line(file, runs,
                   (struct expectation){EXPECT_CEILING, ceiling_cases[ceiling].name, name, ""});
    struct names written = {0};
    FOR_EACH (row, run->results) {
        if (!row->ok || !row_is_ranked(row) || !row_is_on(row, device) ||
            names_find(&written, row->name))
            continue;
        names_add(&written, row->name);
        write_line(file, runs,
                   (struct expectation){EXPECT_RATE, row->name, name, "", .size = row->size,
                                        .parameters = row->parameters});
    }
    free(written.items);
}

static bool is_promised_ceiling(const char *name) {
    for (enum ceiling ceiling = 0; ceiling < CEILING_L1; ceiling++) {
        if (text_equal(ceiling_cases[ceiling].name, name))
            return true;
    }
    return false;
}

static void note_noisy_rates(struct audit *audit, double margin) {
    const char *names = "";
    FOR_EVERY_ROW (row, audit->runs->items[0]) {
        const bool is_promised = row->file == RUN_CEILINGS
                                     ? is_promised_ceiling(row->name)
                                     : row->file == RUN_RESULTS && row_is_ranked(row);
        if (is_promised && row->ok && row->rate_low < (1 - margin) * row->rate)
            text_add(&names, ", ", "%s on %s", row->name, row->device);
    }
    if (*names)
        audit_add(
            audit, MARK_NOTE, "expectations",
            "this run's own intervals are wider than a margin of %.0f %%, so widen that of %s",
            100 * margin, names);
}

bool audit_write_expectations(struct audit *audit, const char *path, double margin,
                              struct error *error) {
    const struct stored_runs *runs = audit->runs;
    const struct stored_run *run = runs->items[0];
    FILE *file = fopen(path, "wxe");
    if (!file)
        return FAIL(error, "cannot create %s: %s", path, strerror(errno));
    fputs("item,device,expected,margin,size,parameters,together\n", file);
    write_line(file, runs, (struct expectation){EXPECT_MEMORY, "memory", "", ""});
    /* Cards go by name, as their numbers may change. */
    struct names written = {0};
    FOR_EACH (device, run->devices) {
        const char *name = text_equal(device->handle, "cpu") ? "cpu" : device->name;
        if (device_is_physical(run, device) && !names_find(&written, name)) {
            names_add(&written, name);
            write_device(file, runs, name, device);
        }
    }
    free(written.items);
    FOR_EACH (row, run->together) {
        if (row->ok && text_equal(row->device, "node"))
            write_line(file, runs,
                       (struct expectation){EXPECT_RATE, row->name, "", "", .size = row->size,
                                            .parameters = row->parameters, .together = true});
    }
    audit_add(audit, MARK_PASS, "expectations", "written to %s", path);
    note_noisy_rates(audit, margin);
    return file_close(file, path, error);
}
