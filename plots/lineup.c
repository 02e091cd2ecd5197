#include "plots/lineup.h"

#include "base/list.h"

#include <math.h>
#include <stdlib.h>

enum { WIDEST_RUN_NAME = 130, WIDEST_LABEL = 310 };

static void name_runs(struct lineup *lineup) {
    const struct stored_runs *runs = lineup->runs;
    lineup->run_names = list_of(runs->count, sizeof *lineup->run_names);
    for (size_t i = 0; i < runs->count; i++) {
        const struct label name = label_within(runs->items[i]->name, WIDEST_RUN_NAME);
        size_t alike = 0;
        size_t earlier = 0;
        for (size_t j = 0; j < runs->count; j++) {
            const bool same =
                text_equal(label_within(runs->items[j]->name, WIDEST_RUN_NAME).text, name.text);
            alike += same;
            earlier += same && j < i;
        }
        lineup->run_names[i] = name;
        if (alike > 1)
            TEXT_ADD(lineup->run_names[i].text, " ", "#%zu", earlier + 1);
    }
}

const struct entrant *entrant_of(const struct lineup *lineup, const struct stored_row *row) {
    for (size_t i = 0; i < lineup->devices.count; i++) {
        if (lineup->devices.items[i].run == row->run &&
            text_equal(lineup->devices.items[i].handle, row->device))
            return &lineup->devices.items[i];
    }
    return NULL;
}

static void add_device(struct lineup *lineup, const struct stored_row *row, size_t run) {
    struct entrant device = {row->run, row->device, row->device_name,
                             chart_colour(lineup->devices.count)};
    if (lineup->runs->count > 1) {
        TEXT_SET(device.short_label.text, "%s:", lineup->run_names[run].text);
        TEXT_SET(device.file_name, "%zu", run + 1);
    }
    TEXT_ADD(device.short_label.text, " ", "%s", label_within(row->device, 80).text);
    TEXT_ADD(device.file_name, "-", "%s", row->device);
    device.label = device.short_label;
    TEXT_ADD(
        device.label.text, " ", "%s",
        label_within(row->device_name, WIDEST_LABEL - label_width(device.short_label.text)).text);
    *LIST_ADD(lineup->devices) = device;
}

void lineup_make(struct lineup *lineup, const struct stored_runs *runs) {
    *lineup = (struct lineup){runs};
    name_runs(lineup);
    for (size_t run = 0; run < runs->count; run++) {
        FOR_EACH_ROW (row, runs->items[run]->results) {
            if (!entrant_of(lineup, row))
                add_device(lineup, row, run);
            bool known = false;
            for (size_t i = 0; i < lineup->cases.count; i++)
                known |= text_equal(lineup->cases.items[i]->name, row->name);
            if (!known)
                *LIST_ADD(lineup->cases) = row;
        }
    }
    for (size_t i = 0; i < lineup->cases.count; i++) {
        for (size_t run = 0; run < runs->count; run++) {
            FOR_EACH_ROW (row, runs->items[run]->results) {
                if (text_equal(row->name, lineup->cases.items[i]->name))
                    *LIST_ADD(lineup->rows) = row;
            }
        }
    }
}

void lineup_free(struct lineup *lineup) {
    free(lineup->run_names);
    free(lineup->devices.items);
    free(lineup->rows.items);
    free(lineup->cases.items);
}

struct label case_label(const struct stored_row *row) {
    struct label label = label_within(row->name, 200);
    if (!text_equal(row->variant, "tuned"))
        TEXT_ADD(label.text, " ", "%s", label_within(row->variant, 100).text);
    return label;
}

struct label row_label(const struct lineup *lineup, const struct stored_row *row) {
    struct label label = entrant_of(lineup, row)->label;
    bool one_problem = true;
    for (size_t i = 0; i < lineup->rows.count; i++) {
        const struct stored_row *other = lineup->rows.items[i];
        one_problem &=
            *other->sweep || !text_equal(other->name, row->name) || rows_share_problem(other, row);
    }
    if (!text_equal(row->variant, "tuned"))
        TEXT_ADD(label.text, ", ", "%s", row->variant);
    if (row->ranks > 1)
        TEXT_ADD(label.text, ", ", "%g ranks", row->ranks);
    if (!one_problem)
        TEXT_ADD(label.text, ", ", "%s", row->size);
    return label;
}

struct short_text rate_text(const struct stored_row *row, double rate) {
    char unit[32];
    TEXT_SET(unit, "%s/s", row->unit);
    return isnan(rate) ? (struct short_text){"-"} : text_si(rate, unit);
}

struct short_text share_text(double share) {
    struct short_text text = text_fixed(100 * share, fabs(share) < 0.0095);
    TEXT_ADD(text.text, "", "%s", isnan(share) ? "" : " %");
    return text;
}

struct short_text times_text(double ratio) {
    return text_fixed(ratio, ratio >= 99.95 ? 0 : ratio >= 9.995 ? 1 : ratio >= 0.01 ? 2 : 4);
}
