/* The bar charts of results.csv. */
#include "plots/bars.h"
#include "plots/charts.h"

#include <math.h>

/* Calls `add` for each main row, after starting a panel for each case. With `per_work`, the unit
 * follows that of its work. */
static void
by_case(struct bars *bars, const struct report_contents *contents, const char *unit, bool per_work,
        void (*add)(struct bars *, const struct report_contents *, const struct stored_row *)) {
    for (size_t i = 0; i < contents->rows.count; i++) {
        const struct stored_row *row = contents->rows.items[i];
        if (i == 0 || !text_equal(row->name, contents->rows.items[i - 1]->name)) {
            bars_panel(bars, row_title(row), text_format("%s%s", per_work ? row->unit : "", unit));
        }
        if (!*row->sweep)
            add(bars, contents, row);
    }
}

static void add_rate(struct bars *bars, const struct report_contents *contents,
                     const struct stored_row *row) {
    bars_lane(bars, row_label(contents, row),
              row->ok ? rate_text(row, row->rate) : status_name(row->status));
    bars_piece(bars, 0, row->rate, report_device_of(contents, row)->colour);
    bars_interval(bars, row->rate_low, row->rate_high);
}

void chart_rates(const struct report_contents *contents, struct chart_folder *charts) {
    struct bars bars = {0};
    by_case(&bars, contents, "/s", true, add_rate);
    bars_finish(&bars, charts, "rates", "Longer is faster. The black lines are 95 % intervals.");
}

static void add_energy(struct bars *bars, const struct report_contents *contents,
                       const struct stored_row *row) {
    const double per_joule = row->work / row->joules;
    if (!row->ok || !isfinite(per_joule))
        return;
    const bool modelled = text_equal(row->energy_source, "model");
    const char *note = text_format("%s/J (%s)",
                                   per_joule < 1 ? text_format("%.3g %s", per_joule, row->unit)
                                                 : text_si(per_joule, row->unit),
                                   modelled              ? "estimate"
                                   : *row->energy_covers ? row->energy_covers
                                                         : row->energy_source);
    bars_lane(bars, row_label(contents, row), note);
    bars_piece(bars, 0, per_joule, report_device_of(contents, row)->colour);
}

void chart_energy(const struct report_contents *contents, struct chart_folder *charts) {
    struct bars bars = {0};
    by_case(&bars, contents, "/J", true, add_energy);
    bars_finish(&bars, charts, "energy",
                "Longer is more frugal. In brackets: what the sensor covers. An estimate is "
                "modelled, not measured.");
}

static void add_speedup(struct bars *bars, const struct report_contents *contents,
                        const struct stored_row *row) {
    const double speedup = row->speedup;
    if (isnan(speedup) || (text_equal(row->device, "cpu") && row->threads == 1))
        return;
    bars_lane(bars, row_label(contents, row), times_text(speedup));
    bars_piece(bars, 0, speedup, report_device_of(contents, row)->colour);
}

void chart_speedups(const struct report_contents *contents, struct chart_folder *charts) {
    struct bars bars = {0};
    by_case(&bars, contents, "x one thread of the cpu", false, add_speedup);
    bars_finish(&bars, charts, "speedup", "");
}

static const struct stored_row *naive_beside(const struct stored_row *row) {
    const struct stored_row *naive = NULL;
    size_t variants = 0;
    FOR_EACH (other, row->run->results) {
        if (!other->ok || *other->sweep || !rows_share_problem(other, row) ||
            !text_equal(other->device, row->device))
            continue;
        naive = text_equal(other->variant, "naive") ? other : naive;
        variants++;
    }
    return variants > 1 ? naive : NULL;
}

static void add_rung(struct bars *bars, const struct report_contents *contents,
                     const struct stored_row *row) {
    const struct stored_row *naive = row->ok ? naive_beside(row) : NULL;
    if (!naive)
        return;
    const char *label = report_device_of(contents, row)->label;
    text_add(&label, ", ", "%s", row->variant);
    bars_lane(bars, label, times_text(row->rate / naive->rate));
    bars_piece(bars, 0, row->rate / naive->rate, report_device_of(contents, row)->colour);
    bars_interval(bars, row->rate_low / naive->rate, row->rate_high / naive->rate);
}

void chart_ladders(const struct report_contents *contents, struct chart_folder *charts) {
    struct bars bars = {0};
    by_case(&bars, contents, "x naive on the same device", false, add_rung);
    bars_finish(&bars, charts, "ladder", "");
}

/* Calls `add` for each main row that is ok, after starting a panel for each device. */
static void by_device(struct bars *bars, const struct report_contents *contents, const char *unit,
                      void (*add)(struct bars *, const struct report_device *,
                                  const struct stored_row *)) {
    FOR_EACH (device, contents->devices) {
        bars_panel(bars, device->label, unit);
        FOR_EACH (row, device->run->results) {
            if (row->ok && !*row->sweep && text_equal(row->device, device->handle))
                add(bars, device, row);
        }
    }
}

static void add_share(struct bars *bars, const struct report_device *device,
                      const struct stored_row *row) {
    const double share = row->roof_fraction;
    if (isnan(share))
        return;
    const char *note = text_format("%s of %s%s", share_text(share), row->bound,
                                   row_has(row, FLAG_CACHED) ? ", in cache" : "");
    bars_lane(bars, case_label(row), note);
    bars_piece(bars, 0, 100, 0xEEEEEE);
    bars_piece(bars, 0, 100 * share, device->colour);
}

void chart_roof_shares(const struct report_contents *contents, struct chart_folder *charts) {
    struct bars bars = {0};
    by_device(&bars, contents, "% of the ceiling that binds the case", add_share);
    bars_finish(&bars, charts, "roof-share", "");
}

static void add_split(struct bars *bars, const struct report_device *device,
                      const struct stored_row *row) {
    const double total = row_seconds_in_use(row);
    const double uploaded = 100 * row_transfers(row).upload_seconds / total;
    const double computed = uploaded + 100 * row->seconds / total;
    if (!isfinite(computed) || isnan(row->upload_seconds))
        return;
    bars_lane(
        bars, case_label(row),
        text_format("%s of %s", share_text((computed - uploaded) / 100), text_si(total, "s")));
    bars_piece(bars, 0, uploaded, DARK_GREY);
    bars_piece(bars, computed, 100, LIGHT_GREY);
    bars_piece(bars, uploaded, computed, device->colour);
}

void chart_transfers(const struct report_contents *contents, struct chart_folder *charts) {
    struct bars bars = {0};
    by_device(&bars, contents, "% of one job, with the transfers of real use", add_split);
    bars_finish(
        &bars, charts, "transfers",
        "Dark grey: upload. Colour: compute, whose share is written. Light grey: download.");
}
