/* The verdict, the short table, and one chart. */
#include "plots/report.h"

#include "base/sizes.h"
#include "harness/record/overview.h"
#include "harness/record/soundness.h"
#include "plots/bars.h"

#include <math.h>

static const char *prefix_for(const struct report_contents *contents,
                              const struct stored_run *run) {
    for (size_t i = 0; contents->runs->count > 1 && i < contents->runs->count; i++) {
        if (contents->runs->items[i] == run)
            return text_format("%s: ", contents->run_names[i]);
    }
    return "";
}

static void tell_verdict(struct page *page, const struct health *health, const char *prefix) {
    enum { MOST_FINDINGS = 8 };
    const enum severity verdict = health_verdict(health);
    page_write(page,
               "<div class=\"verdict %s\">\n<p class=\"headline\">%s<b>%s:</b> %s</p>\n<ul>\n",
               verdict == SEVERITY_FAULT     ? "bad"
               : verdict == SEVERITY_UNKNOWN ? "unknown"
                                             : "good",
               prefix, health_word(health), health_headline(health));
    size_t count = 0;
    for (enum severity severity = SEVERITY_FAULT; severity >= SEVERITY_NOTE; severity--) {
        FOR_EACH (finding, *health) {
            if (finding->severity == severity && count++ < MOST_FINDINGS)
                page_write(page, "<li><b>%s, %s</b>%s: %s</li>\n", finding->part, finding->check,
                           severity == SEVERITY_NOTE ? " (a note)" : "", finding_text(finding));
        }
    }
    if (count > MOST_FINDINGS)
        page_write(page, "<li>And %s more, among the checks below.</li>\n",
                   text_fixed((double)(count - MOST_FINDINGS), 0));
    page_write(page, "</ul>\n");
    if (verdict == SEVERITY_PASS && *health_unchecked(health))
        page_write(page, "<p class=\"quiet\">%s</p>\n", health_unchecked(health));
    page_write(page, "</div>\n");
}

static void describe_host(struct page *page, const struct stored_run *run, const char *prefix) {
    const char *text = "";
    if (*stored_fact(run, "host"))
        text = text_format("The host %s", stored_fact(run, "host"));
    if (*stored_fact(run, "cpu.cores"))
        text_add(&text, ", ", "%s cores", stored_fact(run, "cpu.cores"));
    if (stored_fact_number(run, "memory.total_bytes") > 0)
        text_add(&text, ", ", "%s of memory",
                 text_bytes(stored_fact_number(run, "memory.total_bytes")));
    if (*stored_fact(run, "os"))
        text_add(&text, ", ", "%s", stored_fact(run, "os"));
    if (*run->started)
        text_add(&text, ", ", "measured on %.10s", run->started);
    if (*stored_fact(run, "mpi.ranks"))
        text_add(&text, " ", "in the first of the MPI job's ranks (ranks: %s, hosts: %s)",
                 stored_fact(run, "mpi.ranks"), stored_fact(run, "mpi.hosts"));
    page_write(page, "<p>%s%s.</p>\n", prefix, text);
}

static void tell_validity(struct page *page, const struct report_contents *contents) {
    double ok = 0;
    double unchecked = 0;
    double skipped = 0;
    bool has_programs = false;
    double bad = 0;
    bool finished = true;
    for (size_t i = 0; i < contents->runs->count; i++) {
        const struct stored_run *run = contents->runs->items[i];
        finished &= run->finished;
        FOR_EVERY_ROW (row, run) {
            *(row_has(row, FLAG_UNCHECKED) ? &unchecked : &ok) +=
                row->ok && row->file == RUN_RESULTS;
            has_programs |= row_is_of_program(row);
            skipped += row->status == STATUS_SKIPPED && row->file == RUN_RESULTS;
            bad += row_went_wrong(row) && !text_equal(row->device, "node");
        }
    }
    page_write(page, bad > 0 ? "<p class=\"verdict bad\">" : "<p>");
    if (bad > 0)
        page_write(
            page,
            "<b>Not every result is valid:</b> %s wrong or failed, and without a rate; %s right.",
            text_fixed(bad, 0), text_fixed(ok, 0));
    else if (ok > 0 && has_programs)
        page_write(page, "Results that passed their checks: %s.", text_fixed(ok, 0));
    else if (ok > 0)
        page_write(page,
                   "Every result is valid: %s matched the reference, before and after timing.",
                   text_fixed(ok, 0));
    else if (unchecked == 0)
        page_write(page, "No case has a result.");
    if (unchecked > 0)
        page_write(page, " Results that nothing checked: %s.", text_fixed(unchecked, 0));
    if (skipped > 0)
        page_write(page, " %s %s skipped.", text_fixed(skipped, 0), skipped > 1 ? "were" : "was");
    page_write(page, "%s</p>\n", finished ? "" : " A run is unfinished.");
}

static void write_table(struct page *page, const struct report_contents *contents,
                        const struct overview *overview) {
    page_write(page, "<div class=\"wide\"><table id=\"overview\">\n<thead><tr><th></th><th></th>");
    bool has_index = false;
    FOR_EACH (column, overview->columns) {
        page_write(page, "<th class=\"number\">%s%s</th>", prefix_for(contents, column->run),
                   column->device->handle);
        has_index |= !isnan(column->index);
    }
    page_write(page, "</tr></thead>\n");
    FOR_EACH (line, overview->lines) {
        page_write(page, "<tr>");
        page_cell(page, line->label);
        page_cell(page, line->unit);
        FOR_EACH (column, overview->columns)
            page_number(page, overview_cell(column, line));
        page_write(page, "</tr>\n");
    }
    if (has_index) {
        page_write(page, "<tr class=\"total\"><td>index</td><td></td>");
        FOR_EACH (column, overview->columns)
            page_number(page, overview_number(column->index));
        page_write(page, "</tr>\n");
    }
    page_table_end(page);
}

static void write_legend(struct page *page, const struct report_contents *contents,
                         const struct overview *overview) {
    FOR_EACH (column, overview->columns) {
        page_write(page, "<p><b>%s%s</b>: %s.", prefix_for(contents, column->run),
                   column->device->handle, overview_device_text(column));
        if (*column->index_basis)
            page_write(page, " The index is over %s.", column->index_basis);
        page_write(page, "</p>\n");
    }
    if (overview->has_uncertain_cell)
        page_write(page, "<p>%s</p>\n", UNCERTAIN_MEANING);
}

static void add_lane(struct bars *bars, const struct finding *finding, const char *prefix) {
    enum { BLUE = 0x0072B2, VERMILION = 0xD55E00 };
    const char *note = text_si(finding->measured, finding->unit);
    if (finding->expected > 0)
        text_add(&note, ", ", "%s", share_text(finding->measured / finding->expected));
    bars_lane(bars, text_format("%s%s", prefix, finding->part), note);
    bars_piece(bars, 0, finding->expected, LIGHT_GREY);
    bars_piece(bars, 0, finding->measured, finding->severity == SEVERITY_FAULT ? VERMILION : BLUE);
}

static void chart_health(const struct report_contents *contents, const struct health *healths,
                         struct chart_folder *charts) {
    static const char *const panels[][2] = {
        {"memory bandwidth", "B/s"}, {"arithmetic", "FLOP/s"}, {"transfers", "B/s"}};
    struct bars bars = {.width = 600};
    for (size_t panel = 0; panel < COUNT_OF(panels); panel++) {
        bars_panel(&bars, panels[panel][0], panels[panel][1]);
        for (size_t i = 0; i < contents->runs->count; i++) {
            FOR_EACH (finding, healths[i]) {
                if (finding->unit && text_equal(finding->check, panels[panel][0]))
                    add_lane(&bars, finding, prefix_for(contents, contents->runs->items[i]));
            }
        }
    }
    bars_finish(&bars, charts, "health", "Grey is what the part was held against.");
}

void report_first_screen(struct page *page, const struct report_contents *contents,
                         struct report_sources sources) {
    for (size_t i = 0; i < contents->runs->count; i++)
        tell_verdict(page, &sources.healths[i], prefix_for(contents, contents->runs->items[i]));
    struct overview overview;
    overview_make(&overview, contents->runs, sources.references);
    page_write(page, "<div class=\"first\"><div>\n");
    write_table(page, contents, &overview);
    page_write(page, "</div><div>\n");
    chart_health(contents, sources.healths, &page->charts);
    page_charts(page, NULL, NULL);
    page_write(page, "</div></div>\n<div class=\"quiet\">\n");
    write_legend(page, contents, &overview);
    overview_free(&overview);
    for (size_t i = 0; i < contents->runs->count; i++)
        describe_host(page, contents->runs->items[i],
                      prefix_for(contents, contents->runs->items[i]));
    tell_validity(page, contents);
    page_write(page, "</div>\n");
}
