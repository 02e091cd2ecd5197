/* A panel for each case, with a bar for each device and variant. */
#include "base/sizes.h"
#include "base/text.h"
#include "plots/charts.h"
#include "plots/gnuplot.h"

#include <math.h>
#include <string.h>

extern const char rates_template[];

static bool same_case(const struct csv_table *results, size_t a, size_t b) {
    return text_equal(csv_cell(results, a, "case"), csv_cell(results, b, "case"));
}

static double largest_rate(const struct csv_table *results, size_t first) {
    double largest = 0;
    for (size_t row = first; row < results->row_count; row++) {
        if (same_case(results, first, row))
            largest = fmax(largest, fmax(csv_cell_number(results, row, "rate"),
                                         csv_cell_number(results, row, "rate_high")));
    }
    return largest;
}

/* Returns the length of the bar's label. */
static size_t write_bar(struct chart *chart, const struct csv_table *results, size_t row,
                        size_t position, double scale) {
    const double rate = csv_cell_number(results, row, "rate");
    const double shown = isnan(rate) ? 0 : rate;
    fprintf(chart->data, "%zu\t%g\t%g\t%g\t%u", position, shown / scale,
            fmin(csv_cell_number(results, row, "rate_low"), shown) / scale,
            fmax(csv_cell_number(results, row, "rate_high"), shown) / scale,
            chart_colour(rank_of_value(results, row, "device")));
    char label[128];
    TEXT_SET(label, "%s %.40s, %s, %s", csv_cell(results, row, "device"),
             csv_cell(results, row, "device_name"), csv_cell(results, row, "variant"),
             csv_cell(results, row, "size"));
    chart_add_text(chart, label);
    char value[96];
    if (isnan(rate))
        TEXT_SET(value, "%s", csv_cell(results, row, "status"));
    else
        TEXT_SET(value, "%.*g", 3 + (rate / scale >= 999.5), rate / scale);
    chart_add_text(chart, value);
    fputc('\n', chart->data);
    return strlen(label);
}

/* Returns the length of the longest label. */
static size_t write_panel(struct chart *chart, const struct csv_table *results, size_t first,
                          size_t panel) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    const double largest = fmax(largest_rate(results, first), 1);
    const size_t prefix = size_min((size_t)(log10(largest) / 3), COUNT_OF(prefixes) - 1);
    const double scale = pow(1000, (double)prefix);
    size_t bars = 0;
    size_t longest = 0;
    for (size_t row = first; row < results->row_count; row++) {
        if (same_case(results, first, row))
            longest = size_max(longest, write_bar(chart, results, row, ++bars, scale));
    }
    fputs("\n\n", chart->data);

    char variable[32];
    char heading[160];
    TEXT_SET(variable, "headings[%zu]", panel);
    TEXT_SET(heading, "%s (%s%s/s)", csv_cell(results, first, "case"), prefixes[prefix],
             csv_cell(results, first, "unit"));
    chart_set_text(chart, variable, heading);
    fprintf(chart->script, "bars[%zu] = %zu\nlargest[%zu] = %g\n", panel, bars, panel,
            largest / scale);
    return longest;
}

bool chart_rates(const struct csv_table *results, const char *folder, struct error *error) {
    size_t panels = 0;
    bool any_rate = false;
    for (size_t row = 0; row < results->row_count; row++) {
        panels += first_row_like(results, row, "case") == row;
        any_rate |= !isnan(csv_cell_number(results, row, "rate"));
    }
    struct chart chart;
    if (!any_rate || !chart_open(&chart, folder, "rates", error))
        return !any_rate;
    fprintf(chart.script, "panels = %zu\n", panels);
    fputs("array headings[panels]\narray bars[panels]\narray largest[panels]\n", chart.script);
    size_t longest = 0;
    for (size_t row = 0, panel = 0; row < results->row_count; row++) {
        if (first_row_like(results, row, "case") == row)
            longest = size_max(longest, write_panel(&chart, results, row, ++panel));
    }
    fprintf(chart.script, "longest_label = %zu\n", longest);
    return chart_finish(&chart, rates_template, error);
}
