/* The charts of a stored run, made from its CSV files alone. */
#pragma once

#include "base/csv.h"

/* Fills the run's plots/ folder. Without gnuplot it leaves the scripts and their data. */
bool charts_draw(const char *run_folder, struct error *error);

/* The charts themselves. One with nothing to show is left out. */
bool chart_rates(const struct csv_table *results, const char *folder, struct error *error);
bool chart_roofline(const struct csv_table *results, const struct csv_table *ceilings,
                    size_t device_row, const char *folder, struct error *error);

/* The first row with this row's value in a column, and how many other values come before it. */
size_t first_row_like(const struct csv_table *table, size_t row, const char *column);
size_t rank_of_value(const struct csv_table *table, size_t row, const char *column);
