/* One device's ceilings, with each of its rows placed under them. */
#include "base/sizes.h"
#include "base/text.h"
#include "plots/charts.h"
#include "plots/gnuplot.h"

#include <math.h>

extern const char roofline_template[];

static const char *const roof_names[] = {"read", "copy", "update", "fp32", "fp64"};

static bool is_placed(const struct csv_table *results, size_t row, const char *device) {
    return text_equal(csv_cell(results, row, "device"), device) &&
           csv_cell(results, row, "bound")[0] && csv_cell_number(results, row, "flops") > 0;
}

/* In giga-units; a ceiling that was not measured is 0, and is not drawn. */
static void write_roofs(struct chart *chart, const struct csv_table *ceilings, const char *device) {
    for (size_t i = 0; i < COUNT_OF(roof_names); i++) {
        double value = 0;
        for (size_t row = 0; row < ceilings->row_count; row++) {
            if (text_equal(csv_cell(ceilings, row, "device"), device) &&
                text_equal(csv_cell(ceilings, row, "ceiling"), roof_names[i]))
                value = fmax(csv_cell_number(ceilings, row, "value"), 0);
        }
        fprintf(chart->script, "roof_%s = %#g\n", roof_names[i], value / 1e9);
    }
}

static void write_point(struct chart *chart, const struct csv_table *results, size_t row,
                        size_t point) {
    const double flops = csv_cell_number(results, row, "flops");
    fprintf(chart->data, "%g\t%g\n", flops / csv_cell_number(results, row, "bytes"),
            flops / csv_cell_number(results, row, "seconds") / 1e9);
    char variable[32];
    char label[160];
    TEXT_SET(variable, "labels[%zu]", point);
    TEXT_SET(label, "%s %s, %.0f %% of %s", csv_cell(results, row, "case"),
             csv_cell(results, row, "variant"),
             100 * csv_cell_number(results, row, "roof_fraction"), csv_cell(results, row, "bound"));
    chart_set_text(chart, variable, label);
    fprintf(chart->script, "colours[%zu] = %u\nshapes[%zu] = %zu\n", point,
            chart_colour(rank_of_value(results, row, "case")), point,
            rank_of_value(results, row, "case"));
    fprintf(chart->script, "filled[%zu] = %d\n", point,
            text_equal(csv_cell(results, row, "variant"), "tuned"));
}

bool chart_roofline(const struct csv_table *results, const struct csv_table *ceilings,
                    size_t device_row, const char *folder, struct error *error) {
    const char *device = csv_cell(results, device_row, "device");
    const char *roof_device = NULL;
    size_t points = 0;
    for (size_t row = 0; row < results->row_count; row++) {
        if (is_placed(results, row, device)) {
            roof_device = csv_cell(results, row, "roof_device");
            points++;
        }
    }
    if (!roof_device)
        return true;

    char text[256];
    struct chart chart;
    TEXT_SET(text, "roofline-%s", device);
    if (!chart_open(&chart, folder, text, error))
        return false;
    TEXT_SET(text, "%s: %.48s", device, csv_cell(results, device_row, "device_name"));
    if (!text_equal(device, roof_device))
        TEXT_ADD(text, ", ", "under the roofs of %s", roof_device);
    chart_set_text(&chart, "heading", text);
    write_roofs(&chart, ceilings, roof_device);
    fprintf(chart.script, "points = %zu\n", points);
    fputs(
        "array labels[points]\narray colours[points]\narray shapes[points]\narray filled[points]\n",
        chart.script);
    for (size_t row = 0, point = 0; row < results->row_count; row++) {
        if (is_placed(results, row, device))
            write_point(&chart, results, row, ++point);
    }
    return chart_finish(&chart, roofline_template, error);
}
