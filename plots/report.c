#include "plots/report.h"

#include "harness/record/remarks.h"

static void write_sentence(void *page, const char *sentence) {
    page_write(page, "<p>%s</p>\n", sentence);
}

static void write_charts(struct page *page, const struct report_contents *contents) {
    struct chart_folder *charts = &page->charts;
    chart_rates(contents, charts);
    page_charts(page, "Rates", "With the data already on the device.");
    chart_scaling(contents, SCALING_STRONG, charts);
    chart_scaling(contents, SCALING_WEAK, charts);
    chart_phases(contents, charts);
    page_charts(page, "Over MPI", NULL);
    chart_roof_shares(contents, charts);
    page_charts(
        page, "Share of the roof",
        "The roof is the most that the device's measured bandwidth or arithmetic allows the case.");
    for (size_t i = 0; i < contents->devices.count; i++)
        chart_roofline(&contents->devices.items[i], charts);
    page_charts(page, "Rooflines",
                "A case under a slope is bound by bandwidth, and one under a level by arithmetic. "
                "The lines are the ceilings at the run's start, and each share is of its ceiling "
                "as sampled beside that case.");
    chart_energy(contents, charts);
    page_charts(page, "Work per joule", NULL);
    chart_transfers(contents, charts);
    page_charts(page, "Upload, compute and download", NULL);
    chart_speedups(contents, charts);
    page_charts(page, "Speed-up over one thread", NULL);
    chart_ladders(contents, charts);
    page_charts(page, "The ladder: what each optimisation buys", NULL);
    for (size_t i = 0; i < contents->cases.count; i++) {
        chart_size_sweep(contents, contents->cases.items[i]->name, charts);
        chart_thread_sweep(contents, contents->cases.items[i]->name, charts);
    }
    page_charts(page, "Sweeps", NULL);
    for (size_t i = 0; i < contents->runs->count; i++)
        find_crossovers(contents->runs->items[i], (struct remark_sink){write_sentence, page});
}

static void write_together(struct page *page, const struct report_contents *contents) {
    for (size_t i = 0, shown = 0; i < contents->runs->count; i++) {
        if (contents->runs->items[i]->together.count == 0)
            continue;
        if (shown++ == 0)
            page_heading(page, "The whole node at once");
        page_table(page, (const char *const[]){"Run", "Case", "Device", ">Rate",
                                               ">Of running alone", "Notes", NULL});
        FOR_EACH (row, contents->runs->items[i]->together) {
            page_write(page, "<tr>");
            page_cell(page, contents->run_names[i]);
            page_cell(page, row->name);
            page_cell(page, row->device);
            page_number(page, rate_text(row, row->rate));
            page_number(page, share_text(row->ratio));
            page_cell(page, row->reason);
            page_write(page, "</tr>\n");
        }
        page_table_end(page);
    }
}

static void explain_flags(struct page *page, const struct report_contents *contents) {
    for (size_t i = 0, shown = 0; i < FLAG_COUNT; i++) {
        bool used = false;
        for (size_t j = 0; j < contents->rows.count; j++)
            used |= row_has(contents->rows.items[j], i);
        if (used && shown++ == 0)
            page_heading(page, "What the notes mean");
        if (used)
            page_write(page, "<p><b>%s</b>: %s.</p>\n", all_flags[i].word, all_flags[i].meaning);
    }
}

static void write_machine(struct page *page, const struct stored_run *run, const char *name) {
    page_heading(page, text_format("The machine: %s", name));
    if (run->ceilings.count > 0)
        page_table(page, (const char *const[]){"Device", "Ceiling", ">Measured", "Notes", NULL});
    FOR_EACH (row, run->ceilings) {
        page_write(page, "<tr>");
        page_cell(page, row->device);
        page_cell(page, row->name);
        page_number(page, row->ok ? text_si(row->value, row->unit) : status_name(row->status));
        page_cell(page, row->reason);
        page_write(page, "</tr>\n");
    }
    if (run->ceilings.count > 0)
        page_table_end(page);
    page_write(page, "<table class=\"facts\">\n");
    for (size_t row = 0; row < run->facts.count; row++) {
        const char *value = run->facts.items[row].value;
        page_write(page, "<tr><td>%s</td><td>%s</td></tr>\n", run->facts.items[row].key,
                   *value ? value : "-");
    }
    page_write(page, "</table>\n<h3>To repeat the run</h3>\n<pre>%s</pre>\n",
               stored_fact(run, *stored_fact(run, "repeat") ? "repeat" : "command"));
}

static void write_body(struct page *page, const struct report_contents *contents,
                       struct report_sources sources) {
    report_first_screen(page, contents, sources);
    for (size_t i = 0; i < contents->runs->count; i++)
        find_surveys(contents->runs->items[i], (struct remark_sink){write_sentence, page});
    page->folds = true;
    report_checks(page, contents, sources.healths);
    report_remarks(page, contents);
    report_winners(page, contents);
    report_references(page, contents, sources.references);
    write_charts(page, contents);
    write_together(page, contents);
    chart_load(contents, &page->charts);
    page_charts(page, NULL, NULL);
    for (size_t i = 0; i < contents->cases.count; i++)
        report_case(page, contents, contents->cases.items[i]->name);
    explain_flags(page, contents);
    for (size_t i = 0; i < contents->runs->count; i++)
        write_machine(page, contents->runs->items[i],
                      contents->runs->count > 1 ? contents->run_names[i]
                                                : contents->runs->items[i]->name);
}

bool report_write(struct report_sources sources, const char *folder, const char *format,
                  struct error *warning, struct error *error) {
    const struct stored_runs *runs = sources.runs;
    struct report_contents contents;
    report_contents_make(&contents, runs);
    bool written = report_contents_read_details(&contents, error);
    const char *title = "";
    if (runs->count > 1)
        title = text_format("archbench report: %zu runs side by side", runs->count);
    else
        title = text_format("archbench report: %s", label_within(runs->items[0]->name, 500));
    struct page page;
    written = written && page_open(&page, folder, "report.html", title, format, error);
    if (written) {
        write_body(&page, &contents, sources);
        written = page_close(&page, warning, error);
    }
    report_contents_free(&contents);

    return written;
}
