#include "plots/charts.h"

#include "base/files.h"
#include "base/text.h"

size_t first_row_like(const struct csv_table *table, size_t row, const char *column) {
    size_t first = 0;
    while (!text_equal(csv_cell(table, first, column), csv_cell(table, row, column)))
        first++;
    return first;
}

size_t rank_of_value(const struct csv_table *table, size_t row, const char *column) {
    size_t rank = 0;
    for (size_t earlier = 0; earlier < first_row_like(table, row, column); earlier++)
        rank += first_row_like(table, earlier, column) == earlier;
    return rank;
}

bool charts_draw(const char *run_folder, struct error *error) {
    const struct path folder = path_join(run_folder, "plots");
    struct csv_table results = {0};
    struct csv_table ceilings = {0};
    bool drawn = csv_read(path_join(run_folder, "results.csv").text, &results, error) &&
                 csv_read(path_join(run_folder, "ceilings.csv").text, &ceilings, error) &&
                 folder_create(folder.text, error) && chart_rates(&results, folder.text, error);
    for (size_t row = 0; drawn && row < results.row_count; row++) {
        if (first_row_like(&results, row, "device") == row)
            drawn = chart_roofline(&results, &ceilings, row, folder.text, error);
    }
    csv_free(&results);
    csv_free(&ceilings);
    return drawn;
}
