/* A case's kernels in the report: what limits each, and what a card counted for it. */
#include "plots/report.h"

#include <math.h>

static const char *limit_in_words(const char *ceiling) {
    return text_has_word("read copy update", ceiling) ? text_format("memory (%s)", ceiling)
           : text_has_word("l1 l2 l3", ceiling)       ? text_format("cache (%s)", ceiling)
           : text_has_word("fp32 fp64", ceiling)      ? text_format("arithmetic (%s)", ceiling)
           : text_equal(ceiling, "integer")           ? "instructions (integer)"
           : text_equal(ceiling, "local")             ? "local memory"
           : text_equal(ceiling, "queue")             ? "launches (queue)"
           : *ceiling                                 ? ceiling
                                                      : "not counted";
}

static const char *counted_for(const struct details *counters, const struct stored_row *row,
                               const char *kernel) {
    static const char *const shares[][2] = {
        {"lts__t_sector_hit_rate.pct", "L2 hits"},
        {"l1tex__t_sector_hit_rate.pct", "L1 hits"},
        {"sm__warps_active.avg.pct_of_peak_sustained_active", "occupancy"},
        {"smsp__issue_active.avg.pct_of_peak_sustained_active", "issue"},
        {0}};
    const char *text = "";
    FOR_EACH_DETAIL (counter, counters, row) {
        if (!text_equal(counter->kernel, kernel))
            continue;
        if (text_equal(counter->event, "dram__bytes.sum"))
            text_add(&text, ", ", "%s of memory", text_si(counter->value, "B"));
        for (size_t i = 0; shares[i][0]; i++) {
            if (text_equal(counter->event, shares[i][0]))
                text_add(&text, ", ", "%s %.0f\u00A0%%", shares[i][1], counter->value);
        }
    }
    return text;
}

static bool is_listed(const struct stored_row *row, const char *name) {
    return row->ok && row_is_ranked(row) && text_equal(row->name, name);
}

void report_kernels(struct page *page, const struct report_contents *contents, const char *name) {
    bool has_limits = false;
    bool has_counters = false;
    FOR_EACH (row, contents->rows) {
        const struct details *details = report_device_of(contents, *row)->details;
        FOR_EACH_DETAIL (kernel, &details[RUN_KERNELS], *row) {
            has_limits |= is_listed(*row, name) && *kernel->limit;
            has_counters |=
                is_listed(*row, name) && *counted_for(&details[RUN_COUNTERS], *row, kernel->kernel);
        }
    }
    if (!has_limits && !has_counters)
        return;
    page_table(page, (const char *const[]){"Device", "Kernel", ">Of the job", "What limits it",
                                           ">Of that limit",
                                           has_counters ? "The card's counters" : NULL, NULL});
    FOR_EACH (row, contents->rows) {
        const struct details *details = report_device_of(contents, *row)->details;
        FOR_EACH_DETAIL (kernel, &details[RUN_KERNELS], *row) {
            if (!is_listed(*row, name) || !(kernel->share >= 0.02) || !isnan(kernel->bytes))
                continue;
            page_write(page, "<tr><td class=\"word\">");
            page_swatch(page, report_device_of(contents, *row)->colour);
            page_write(page, "%s</td>", report_device_of(contents, *row)->short_label);
            page_cell(page, kernel->kernel);
            page_number(page, share_text(kernel->share));
            page_cell(page, (*row)->run->ceilings.count ? limit_in_words(kernel->limit)
                                                        : "the run has no ceilings");
            page_number(page, share_text(kernel->limit_share));
            if (has_counters)
                page_cell(page, counted_for(&details[RUN_COUNTERS], *row, kernel->kernel));
            page_write(page, "</tr>\n");
        }
    }
    page_table_end(page);
}
