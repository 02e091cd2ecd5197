#include "suite/summary.h"

#include "base/csv.h"
#include "base/files.h"
#include "base/sizes.h"
#include "base/text.h"
#include "plots/charts.h"
#include "suite/table.h"

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char *const flag_meanings[][2] = {
    {"noisy", "the interval was still wider than 1 % when the time budget ran out"},
    {"few-samples", "the job is too slow for the six samples that an interval needs"},
    {"cached", "the data is under four times the caches, so this is not memory's speed"},
    {"above-roof", "more than 1.05 times the measured ceiling; do not rely on the share"},
    {"earlier-roof", "the ceiling could not be sampled beside the row"},
    {"untuned", "the launch shape was not tuned"},
    {"part-tuned", "the tuner ran out of time; try --retune with more --tune-time"},
    {"reduced", "a smaller size, because the usual one does not fit"},
    {"unranked", "the host's CPU under OpenCL, which proves kernels right and is not a contender"},
};

/* There the tables are made to fit 80 columns: units lose their noun, and flags become letters. */
static bool on_narrow_terminal(void) {
    struct winsize window = {0};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 &&
           window.ws_col < 130;
}

static void add_status(struct table *table, const char *status, const char *flags) {
    char letters[COUNT_OF(flag_meanings) + 1] = "";
    for (size_t i = 0; i < COUNT_OF(flag_meanings); i++) {
        if (strstr(flags, flag_meanings[i][0]))
            TEXT_ADD(letters, "", "%c", (char)('a' + i));
    }
    if (table->tight)
        table_add(table, "%s%s%s", status, *letters ? " " : "", letters);
    else
        table_add(table, "%s%s%s%s", status, *flags ? " (" : "", flags, *flags ? ")" : "");
}

static void add_ceiling(struct table *table, const struct csv_table *ceilings, const char *device,
                        const char *name) {
    for (size_t row = 0; row < ceilings->row_count; row++) {
        if (!text_equal(csv_cell(ceilings, row, "device"), device) ||
            !text_equal(csv_cell(ceilings, row, "ceiling"), name))
            continue;
        const double value = csv_cell_number(ceilings, row, "value");
        const char *unit = csv_cell(ceilings, row, "unit");
        if (isnan(value))
            table_add(table, "%s", csv_cell(ceilings, row, "status"));
        else
            table_add(
                table, "%s%s", strstr(csv_cell(ceilings, row, "flags"), "noisy") ? "~" : "",
                text_si(value, table->tight && text_starts_with(unit, "FLOP") ? "F/s" : unit).text);
        return;
    }
    table_add(table, "-");
}

static void print_ceilings(const struct csv_table *ceilings) {
    static const struct column columns[] = {{"ceilings"},     {"read", true},    {"copy", true},
                                            {"update", true}, {"fp32", true},    {"fp64", true},
                                            {"upload", true}, {"download", true}};
    struct table table = {columns, COUNT_OF(columns), .tight = on_narrow_terminal()};
    for (size_t row = 0; row < ceilings->row_count; row++) {
        if (first_row_like(ceilings, row, "device") != row)
            continue;
        const char *device = csv_cell(ceilings, row, "device");
        table_add(&table, "%s", device);
        for (size_t i = 1; i < COUNT_OF(columns); i++)
            add_ceiling(&table, ceilings, device, columns[i].name);
    }
    table_finish(&table, false);
    putchar('\n');
}

static void add_result(struct table *table, const struct csv_table *results, size_t row) {
    static const char *const keys[] = {"case", "device", "variant", "size"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        table_add(table, "%s", csv_cell(results, row, keys[i]));
    const double rate = csv_cell_number(results, row, "rate");
    const double low = csv_cell_number(results, row, "rate_low");
    const double high = csv_cell_number(results, row, "rate_high");
    const double fraction = csv_cell_number(results, row, "roof_fraction");
    char cells[4][48] = {"-", "", "-", "-"};
    if (!isnan(rate)) {
        const struct short_text scaled =
            text_si(rate, table->tight ? "" : csv_cell(results, row, "unit"));
        const size_t digits = strcspn(scaled.text, " ");
        TEXT_SET(cells[0], "%.*s", (int)digits, scaled.text);
        TEXT_SET(cells[1], "%s/s", scaled.text + digits + 1);
    }
    if (!isnan(low) && table->tight)
        TEXT_SET(cells[2], "+-%.1f %%", 100 * fmax(1 - low / rate, high / rate - 1));
    else if (!isnan(low))
        TEXT_SET(cells[2], "-%.1f +%.1f %%", 100 * (1 - low / rate), 100 * (high / rate - 1));
    if (!isnan(fraction))
        TEXT_SET(cells[3], "%3.*f %% %s", fraction < 0.0095, 100 * fraction,
                 csv_cell(results, row, "bound"));
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        table_add(table, "%s", cells[i]);
    add_status(table, csv_cell(results, row, "status"), csv_cell(results, row, "flags"));
}

static void print_results(const struct csv_table *results) {
    static const struct column columns[] = {{"case"},           {"device"},     {"variant"},
                                            {"size"},           {"rate", true}, {""},
                                            {"interval", true}, {"of roof"},    {"status"}};
    struct table table = {columns, COUNT_OF(columns), .tight = on_narrow_terminal()};
    for (size_t row = 0; row < results->row_count; row++)
        add_result(&table, results, row);
    table_finish(&table, false);
    putchar('\n');
}

static bool any_has_flag(const struct csv_table *table, const char *flag) {
    for (size_t row = 0; row < table->row_count; row++) {
        if (strstr(csv_cell(table, row, "flags"), flag))
            return true;
    }
    return false;
}

static void print_reasons(const struct csv_table *table, const char *subject_column) {
    for (size_t row = 0; row < table->row_count; row++) {
        if (!text_equal(csv_cell(table, row, "status"), "ok") ||
            strstr(csv_cell(table, row, "flags"), "unsaved"))
            printf("%s on %s: %s\n", csv_cell(table, row, subject_column),
                   csv_cell(table, row, "device"), csv_cell(table, row, "reason"));
    }
}

static void print_notes(const struct csv_table *results, const struct csv_table *ceilings) {
    for (size_t row = 0; row < results->row_count; row++) {
        if (first_row_like(results, row, "device") == row)
            printf("%s: %s\n", csv_cell(results, row, "device"),
                   csv_cell(results, row, "device_name"));
    }
    for (size_t i = 0; i < COUNT_OF(flag_meanings); i++) {
        if (!any_has_flag(results, flag_meanings[i][0]))
            continue;
        if (on_narrow_terminal())
            printf("%c, ", (char)('a' + i));
        printf("%s: %s\n", flag_meanings[i][0], flag_meanings[i][1]);
    }
    if (any_has_flag(ceilings, "noisy"))
        printf("~: a noisy ceiling\n");
    for (size_t row = 0; row < results->row_count; row++) {
        if (*csv_cell(results, row, "figures"))
            printf("%s on %s: %s\n", csv_cell(results, row, "case"),
                   csv_cell(results, row, "device"), csv_cell(results, row, "figures"));
    }
    print_reasons(ceilings, "ceiling");
    print_reasons(results, "case");
}

bool summary_print(const char *run_folder, struct error *error) {
    struct csv_table results = {0};
    struct csv_table ceilings = {0};
    const bool read = csv_read(path_join(run_folder, "results.csv").text, &results, error) &&
                      csv_read(path_join(run_folder, "ceilings.csv").text, &ceilings, error);
    if (read) {
        if (ceilings.row_count > 0)
            print_ceilings(&ceilings);
        print_results(&results);
        print_notes(&results, &ceilings);
    }
    csv_free(&results);
    csv_free(&ceilings);
    return read;
}
