#include "plots/report_contents.h"

#include "base/list.h"
#include "base/sizes.h"

#include <math.h>
#include <stdlib.h>

enum { WIDEST_RUN_NAME = 130, WIDEST_LABEL = 310 };

static void name_runs(struct report_contents *contents) {
    const struct stored_runs *runs = contents->runs;
    contents->run_names = list_of(runs->count, sizeof *contents->run_names);
    for (size_t i = 0; i < runs->count; i++) {
        const char *name = label_within(runs->items[i]->name, WIDEST_RUN_NAME);
        size_t alike = 0;
        size_t earlier = 0;
        for (size_t j = 0; j < runs->count; j++) {
            const bool same = text_equal(label_within(runs->items[j]->name, WIDEST_RUN_NAME), name);
            alike += same;
            earlier += same && j < i;
        }
        contents->run_names[i] = name;
        if (alike > 1)
            text_add(&contents->run_names[i], " ", "#%zu", earlier + 1);
    }
}

const struct report_device *report_device_of(const struct report_contents *contents,
                                             const struct stored_row *row) {
    for (size_t i = 0; i < contents->devices.count; i++) {
        if (contents->devices.items[i].run == row->run &&
            text_equal(contents->devices.items[i].handle, row->device))
            return &contents->devices.items[i];
    }
    return NULL;
}

static void add_device(struct report_contents *contents, const struct stored_row *row, size_t run) {
    struct report_device device = {row->run, row->device, row->device_name,
                                   chart_colour(contents->devices.count),
                                   .details = contents->details[run]};
    if (contents->runs->count > 1) {
        device.short_label = text_format("%s:", contents->run_names[run]);
        device.file_name = text_format("%zu", run + 1);
    }
    text_add(&device.short_label, " ", "%s", label_within(row->device, 80));
    text_add(&device.file_name, "-", "%s", row->device);
    device.label = device.short_label;
    text_add(&device.label, " ", "%s",
             label_within(row->device_name, WIDEST_LABEL - label_width(device.short_label)));
    *LIST_ADD(contents->devices) = device;
}

void report_contents_make(struct report_contents *contents, const struct stored_runs *runs) {
    *contents =
        (struct report_contents){runs, .details = list_of(runs->count, sizeof *contents->details)};
    name_runs(contents);
    for (size_t run = 0; run < runs->count; run++) {
        FOR_EACH (row, runs->items[run]->results) {
            if (!report_device_of(contents, row))
                add_device(contents, row, run);
            bool known = false;
            for (size_t i = 0; i < contents->cases.count; i++)
                known |= text_equal(contents->cases.items[i]->name, row->name);
            if (!known)
                *LIST_ADD(contents->cases) = row;
        }
    }
    for (size_t i = 0; i < contents->cases.count; i++) {
        for (size_t run = 0; run < runs->count; run++) {
            FOR_EACH (row, runs->items[run]->results) {
                if (text_equal(row->name, contents->cases.items[i]->name))
                    *LIST_ADD(contents->rows) = row;
            }
        }
    }
}

bool report_contents_read_details(struct report_contents *contents, struct error *error) {
    static const enum run_file files[] = {RUN_KERNELS, RUN_TIMELINE, RUN_FRAMES, RUN_COUNTERS,
                                          RUN_LOAD};
    bool read = true;
    for (size_t run = 0; run < contents->runs->count; run++) {
        for (size_t i = 0; read && i < COUNT_OF(files); i++)
            read = details_read(contents->runs->items[run], files[i],
                                &contents->details[run][files[i]], error);
    }
    return read;
}

void report_contents_free(struct report_contents *contents) {
    for (size_t i = 0; i < contents->runs->count * RUN_FILE_COUNT; i++)
        free(contents->details[i / RUN_FILE_COUNT][i % RUN_FILE_COUNT].items);
    free(contents->details);
    free(contents->run_names);
    free(contents->devices.items);
    free(contents->rows.items);
    free(contents->cases.items);
}

const char *case_label(const struct stored_row *row) {
    const char *label = label_within(row->name, 200);
    if (row_has(row, FLAG_UNCHECKED))
        text_add(&label, " ", "(unchecked)");
    if (!text_equal(row->variant, "tuned"))
        text_add(&label, " ", "%s", label_within(row->variant, 100));
    return label;
}

const char *row_label(const struct report_contents *contents, const struct stored_row *row) {
    const char *label = report_device_of(contents, row)->label;
    bool one_problem = true;
    for (size_t i = 0; i < contents->rows.count; i++) {
        const struct stored_row *other = contents->rows.items[i];
        one_problem &=
            *other->sweep || !text_equal(other->name, row->name) || rows_share_problem(other, row);
    }
    if (!text_equal(row->variant, "tuned"))
        text_add(&label, ", ", "%s", row->variant);
    if (row->ranks > 1)
        text_add(&label, ", ", "%g ranks", row->ranks);
    if (!one_problem)
        text_add(&label, ", ", "%s", row->size);
    return label;
}

const char *rate_text(const struct stored_row *row, double rate) {
    return isnan(rate) ? "-" : text_si(rate, text_format("%s/s", row->unit));
}

const char *share_text(double share) {
    const char *text = text_fixed(100 * share, fabs(share) < 0.0095);
    text_add(&text, "", "%s", isnan(share) ? "" : " %");
    return text;
}

const char *times_text(double ratio) {
    return text_fixed(ratio, ratio >= 99.95 ? 0 : ratio >= 9.995 ? 1 : ratio >= 0.01 ? 2 : 4);
}
