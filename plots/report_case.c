/* One case's part of the report. */
#include "plots/report.h"

#include "base/sizes.h"
#include "benchmarks/workload.h"

#include <math.h>
#include <string.h>

static bool is_shown(const struct stored_row *row, const char *name) {
    return !*row->sweep && text_equal(row->name, name);
}

static const char *about_program(const struct report_contents *contents, const char *name) {
    FOR_EACH (run, *contents->runs) {
        const char *command = stored_fact(*run, text_format("case.%s.command", name));
        const char *about = stored_fact(*run, text_format("case.%s.about", name));
        const char *checks = stored_fact(*run, text_format("case.%s.checks", name));
        if (*command)
            return text_format("%s%sIts command: %s. Its checks: %s.", about, *about ? ". " : "",
                               command, *checks ? checks : "none");
    }
    return "This version of archbench does not know the case.";
}

static void introduce(struct page *page, const struct report_contents *contents, const char *name) {
    const struct bench_case *bench = case_named(name);
    page_write(page, "<div class=\"intro\">\n");
    for (size_t i = 0; i < contents->runs->count && !strchr(name, '/'); i++) {
        const char *path = text_format("%s/pictures/%s.jpg", contents->runs->items[i]->path, name);
        if (page_photo(page, path, "The checked output"))
            break;
    }
    page_write(page, "<div>\n<p>%s</p>\n",
               !bench         ? about_program(contents, name)
               : bench->about ? bench->about
                              : bench->summary);
    for (size_t i = 0; i < contents->rows.count; i++) {
        const struct stored_row *row = contents->rows.items[i];
        bool first = is_shown(row, name);
        for (size_t j = 0; first && j < i; j++)
            first = *contents->rows.items[j]->sweep ||
                    !rows_share_problem(contents->rows.items[j], row);
        if (first)
            page_write(page, "<p class=\"quiet\">Size %s: %s; input %s.</p>\n", row->size,
                       row->parameters, row->input);
    }
    page_write(page, "</div></div>\n");
}

static void start_row(struct page *page, const struct report_contents *contents,
                      const struct stored_row *row) {
    page_write(page, "<tr><td class=\"word\">");
    page_swatch(page, report_device_of(contents, row)->colour);
    page_write(page, "%s</td>", report_device_of(contents, row)->short_label);
    page_cell(page, row->variant);
}

static const char *brief(double value) {
    const char *text = "-";
    if (!isnan(value))
        text = text_format("%.3g", value);
    return text;
}

static const char *measure_text(double value, const char *unit) {
    return isnan(value) ? "-" : text_si(value, unit);
}

static void write_notes(struct page *page, const struct stored_row *row) {
    page_write(page, "<td>");
    if (!row->ok)
        page_write(page, "<b>%s</b>: %s", status_name(row->status), row->reason);
    for (size_t i = 0; row->ok && i < FLAG_COUNT; i++) {
        if (row_has(row, i))
            page_write(page, "<span class=\"word\" title=\"%s\">%s</span> ", all_flags[i].meaning,
                       all_flags[i].word);
    }
    if (!isnan(row_figure(row, "run_seconds")))
        page_write(page, "<span class=\"word\">· %s a run</span> ",
                   text_si(row_figure(row, "run_seconds"), "s"));
    if (!isnan(row_figure(row, "peak_bytes")))
        page_write(page, "<span class=\"word\">· %s of memory</span> ",
                   text_bytes(row_figure(row, "peak_bytes")));
    if (!isnan(row->clock_hz))
        page_write(page, "<span class=\"word\">%s MHz</span> ", text_fixed(row->clock_hz / 1e6, 0));
    if (!isnan(row->celsius))
        page_write(page, "<span class=\"word\">%s °C</span>", text_fixed(row->celsius, 0));
    page_write(page, "</td>");
}

static void write_result(struct page *page, const struct report_contents *contents,
                         const struct stored_row *row) {
    const char *text = "-";
    start_row(page, contents, row);
    page_cell(page, row->size);
    page_number(page, rate_text(row, row->rate));
    if (!isnan(row->rate_low))
        text = text_format("−%.1f +%.1f %%", 100 * (1 - row->rate_low / row->rate),
                           100 * (row->rate_high / row->rate - 1));
    page_number(page, text);
    text = text_format("%s %s", share_text(row->roof_fraction), row->bound);
    page_number(page, text);
    page_number(page, measure_text(row_is_of_program(row) ? NAN : row->total_seconds, "s"));
    text = measure_text(row->joules, "J");
    if (row_is_of_program(row) && row->ok)
        text_add(&text, " ", "for %.6g %s", row->work, row->unit);
    if (!isnan(row->joules))
        text_add(&text, " ", "(%s)",
                 text_equal(row->energy_source, "model") ? "estimate" : row->energy_covers);
    page_number(page, text);
    page_number(page, brief(row->error));
    page_number(page, brief(row->tolerance));
    write_notes(page, row);
    page_write(page, "</tr>\n");
}

static const char *event_name(const char *event) {
    static const char *const names[][2] = {
        {"PAPI_TOT_CYC", "cycles"},          {"PAPI_TOT_INS", "instructions"},
        {"PAPI_L1_DCM", "L1 misses"},        {"PAPI_L2_DCM", "L2 misses"},
        {"PAPI_L3_TCM", "L3 misses"},        {"PAPI_TLB_DM", "TLB misses"},
        {"PAPI_BR_MSP", "branch misses"},    {"perf::TASK-CLOCK", "ns of CPU time"},
        {"perf::PAGE-FAULTS", "page faults"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_equal(event, names[i][0]))
            return names[i][1];
    }
    return event;
}

static void write_counters(struct page *page, const struct report_contents *contents,
                           const struct stored_row *row) {
    const char *counted = "";
    size_t missing = 0;
    FOR_EACH_DETAIL (counter, &report_device_of(contents, row)->details[RUN_COUNTERS], row) {
        if (*counter->kernel)
            continue;
        const double each = counter->value / row->work;
        missing += isnan(each);
        if (!isnan(each))
            text_add(&counted, ", ", "%s %s", brief(each), event_name(counter->event));
    }
    if (!counted[0] && missing == 0)
        return;
    page_write(page, "<p class=\"counters\">Counters of %s, %s",
               report_device_of(contents, row)->short_label, row->variant);
    if (counted[0])
        page_write(page, ", for each of the %s: %s", row->unit, counted);
    if (!isnan(row->instructions_per_cycle))
        page_write(page, "; %s instructions per cycle", text_fixed(row->instructions_per_cycle, 2));
    page_write(page, ".");
    if (missing > 0)
        page_write(page, " <span class=\"quiet\">%s of the events could not be counted.</span>",
                   text_fixed((double)missing, 0));
    page_write(page, "</p>\n");
}

void report_case(struct page *page, const struct report_contents *contents, const char *name) {
    page_heading(page, text_format("The case %s", name));
    page_write(page, "<section class=\"case\" id=\"case-%s\">\n", name);
    introduce(page, contents, name);
    page_table(page, (const char *const[]){"Device", "Variant", "Size", ">Rate", ">Interval",
                                           ">Of roof", ">Host to host", ">Energy a job", ">Error",
                                           ">Tolerance", "Notes", NULL});
    for (size_t i = 0; i < contents->rows.count; i++) {
        if (is_shown(contents->rows.items[i], name))
            write_result(page, contents, contents->rows.items[i]);
    }
    page_table_end(page);
    report_kernels(page, contents, name);
    for (size_t i = 0; i < contents->rows.count; i++) {
        const struct stored_row *row = contents->rows.items[i];
        if (is_shown(row, name))
            write_counters(page, contents, row);
    }
    chart_kernels(contents, name, &page->charts);
    chart_frames(contents, name, &page->charts);
    chart_timelines(contents, name, &page->charts);
    page_charts(page, NULL, NULL);
    page_write(page, "</section>\n");
}
