#include "suite/run/summary.h"

#include "base/sizes.h"
#include "base/text.h"
#include "harness/record/remarks.h"
#include "harness/record/scaling.h"
#include "suite/terminal/table.h"

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* There the tables are made to fit 80 columns: units lose their noun, and flags become letters. */
static bool on_narrow_terminal(void) {
    struct winsize window = {0};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 &&
           window.ws_col < 130;
}

static void add_status(struct table *table, const struct stored_row *row) {
    const char *letters = "";
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        if (row_has(row, i))
            text_add(&letters, "", "%c", (char)('a' + i));
    }
    if (table->tight)
        table_add(table, "%s%s%s", status_name(row->status), *letters ? " " : "", letters);
    else
        table_add(table, "%s%s%s%s", status_name(row->status), *row->flags ? " (" : "", row->flags,
                  *row->flags ? ")" : "");
}

static void add_ceiling(struct table *table, const struct stored_row *row) {
    if (!row || !row->ok) {
        table_add(table, "%s", row ? status_name(row->status) : "-");
        return;
    }
    const char *figure = text_si(
        row->value, table->tight && text_starts_with(row->unit, "FLOP") ? "F/s" : row->unit);
    /* Seven noisy ceilings fit 80 columns only without the space before their units. */
    const char *space = table->tight ? strchr(figure, ' ') : NULL;
    table_add(table, "%s%s", row_has(row, FLAG_NOISY) ? "~" : "",
              space ? text_format("%.*s%s", (int)(space - figure), figure, space + 1) : figure);
}

static void print_ceiling_columns(const struct stored_run *run, const struct column *columns,
                                  size_t count) {
    struct table table = {columns, count, .tight = on_narrow_terminal()};
    FOR_EACH (row, run->ceilings) {
        if (!row_is_first_of_device(row))
            continue;
        table_add(&table, "%s", row->device);
        for (size_t i = 1; i < count; i++)
            add_ceiling(&table, stored_ceiling(run, row->device, columns[i].name));
    }
    table_finish(&table, false);
    putchar('\n');
}

static void print_ceilings(const struct stored_run *run) {
    static const struct column binding[] = {{"ceilings"},     {"read", true},    {"copy", true},
                                            {"update", true}, {"fp32", true},    {"fp64", true},
                                            {"upload", true}, {"download", true}};
    static const struct column inner[] = {
        {""},         {"triad", true},       {"l1", true},           {"l2", true},
        {"l3", true}, {"fp32-no-fma", true}, {"fp32-no-simd", true}, {"launch", true}};
    static const struct column other[] = {
        {""}, {"integer", true}, {"shuffle", true}, {"local", true}, {"queue", true}};
    static const struct column matrices[] = {
        {""}, {"matrix-fp64", true}, {"matrix-tf32", true}, {"matrix-bf16", true}};
    static const struct column of_parts[] = {
        {"device"}, {"part or link"}, {"bandwidth", true}, {""}};
    print_ceiling_columns(run, binding, COUNT_OF(binding));
    print_ceiling_columns(run, matrices, COUNT_OF(matrices));
    print_ceiling_columns(run, inner, COUNT_OF(inner));
    print_ceiling_columns(run, other, COUNT_OF(other));
    struct table table = {of_parts, COUNT_OF(of_parts)};
    FOR_EACH (row, run->ceilings) {
        if (!text_starts_with(row->name, "read-numa") && !text_starts_with(row->name, "from-"))
            continue;
        table_add(&table, "%s", row->device);
        table_add(&table, "%s", row->name);
        add_ceiling(&table, row);
        table_add(&table, "%s", row_has(row, FLAG_VIA_HOST) ? "through the host" : "");
    }
    if (table.cell_count > 0) {
        table_finish(&table, false);
        putchar('\n');
    }
}

/* The number and its unit are two cells, so that both line up. */
static void add_scaled(struct table *table, double value, const char *noun, const char *per) {
    const char *scaled = text_si(value, table->tight ? "" : noun);
    const size_t digits = strcspn(scaled, " ");
    table_add(table, "%.*s", isnan(value) ? 1 : (int)digits, isnan(value) ? "-" : scaled);
    table_add(table, "%s%s", isnan(value) ? "" : scaled + digits + 1, isnan(value) ? "" : per);
}

static void add_figure(struct table *table, double value, int decimals, const char *unit) {
    table_add(table, "%s%s", text_fixed(value, decimals), isnan(value) ? "" : unit);
}

static void add_identity(struct table *table, const struct stored_row *row) {
    table_add(table, "%s", row->name);
    table_add(table, "%s", row->device);
    table_add(table, "%s", row->variant);
}

static void add_result(struct table *table, const struct stored_row *row) {
    const double fraction = row->roof_fraction;
    const double below = 100 * (1 - row->rate_low / row->rate);
    const double above = 100 * (row->rate_high / row->rate - 1);
    add_identity(table, row);
    table_add(table, "%s", row->size);
    add_scaled(table, row->rate, row->unit, "/s");
    if (isnan(row->rate_low))
        table_add(table, "-");
    else if (table->tight)
        table_add(table, "+-%.1f %%", fmax(below, above));
    else
        table_add(table, "-%.1f +%.1f %%", below, above);
    if (isnan(fraction))
        table_add(table, "-");
    else
        table_add(table, "%3.*f %% %s", fraction < 0.0095, 100 * fraction, row->bound);
    add_status(table, row);
}

static void add_energy(struct table *table, const struct stored_row *row) {
    const bool modelled = text_equal(row->energy_source, "model");
    add_identity(table, row);
    add_figure(table, row->watts, 0, "");
    add_scaled(table, row->work_per_joule, row->unit, "/J");
    if (modelled)
        table_add(table, "estimate");
    else
        table_add(table, "%s, %s", row->energy_source, row->energy_covers);
    if (table->tight)
        return;
    add_figure(table, row->instructions_per_cycle, 2, "");
    add_figure(table, row->clock_hz / 1e6, 0, " MHz");
    add_figure(table, row->celsius, 0, " C");
}

static void add_swept(struct table *table, const struct stored_row *row) {
    add_identity(table, row);
    add_figure(table, row->threads, 0, "");
    table_add(table, "%s", isnan(row->work) ? row->size : text_si(row->work, ""));
    add_scaled(table, row->rate, row->unit, "/s");
    add_figure(table, row->speedup, 2, "");
    add_figure(table, 100 * row->parallel_efficiency, 0, " %");
    if (!table->tight)
        add_status(table, row);
}

static void add_ranks(struct table *table, const struct stored_row *row) {
    add_identity(table, row);
    table_add(table, "%s", row->split);
    add_scaled(table, row->rate, row->unit, "/s");
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        add_figure(table, 100 * phase_share(row, phase), 0, " %");
    for (enum scaling scaling = SCALING_STRONG; scaling <= SCALING_WEAK; scaling++)
        add_figure(table, 100 * scaling_efficiency(row, scaling_base(row, scaling)), 0, " %");
    if (!table->tight)
        add_figure(table, row->threads, 0, "");
}

static void add_together(struct table *table, const struct stored_row *row) {
    table_add(table, "%s", row->name);
    table_add(table, "%s", row->device);
    add_scaled(table, row->rate, row->unit, "/s");
    add_figure(table, 100 * row->ratio, 0, " %");
    table_add(table, "%s%s%s%s", status_name(row->status), *row->flags ? " (" : "", row->flags,
              *row->flags ? ")" : "");
}

static bool is_main(const struct stored_row *row) {
    return !*row->sweep;
}

static bool has_energy(const struct stored_row *row) {
    return !*row->sweep && !isnan(row->joules);
}

static bool is_in_a_sweep(const struct stored_row *row) {
    bool swept = false;
    FOR_EACH (other, row->run->results)
        swept |= *other->sweep && text_equal(other->name, row->name);
    return swept && !row_is_over_mpi(row);
}

static void print_rows(struct stored_rows rows, const struct column *columns, size_t count,
                       bool (*shown)(const struct stored_row *),
                       void (*add)(struct table *, const struct stored_row *)) {
    struct table table = {columns, count, .tight = on_narrow_terminal()};
    FOR_EACH (row, rows) {
        if (shown(row))
            add(&table, row);
    }
    if (table.cell_count > 0) {
        table_finish(&table, false);
        putchar('\n');
    }
}

void summary_print_sweeps(const struct stored_run *run) {
    static const struct column sweep[] = {
        {"sweep"},      {"device"}, {"variant"},        {"threads", true},    {"work", true},
        {"rate", true}, {""},       {"speed-up", true}, {"efficiency", true}, {"status"}};
    print_rows(run->results, sweep, COUNT_OF(sweep) - on_narrow_terminal(), is_in_a_sweep,
               add_swept);
}

static void print_tables(const struct stored_run *run) {
    static const struct column results[] = {{"case"},           {"device"},     {"variant"},
                                            {"size"},           {"rate", true}, {""},
                                            {"interval", true}, {"of roof"},    {"status"}};
    static const struct column energy[] = {
        {"energy"}, {"device"}, {"variant"},   {"watts", true}, {"work", true},
        {""},       {"source"}, {"IPC", true}, {"clock", true}, {"hottest", true}};
    static const struct column together[] = {{"together"}, {"device"},         {"rate", true},
                                             {""},         {"of alone", true}, {"status"}};
    static const struct column ranks[] = {{"over MPI"},      {"device"},         {"variant"},
                                          {"split"},         {"rate", true},     {""},
                                          {"pack", true},    {"exchange", true}, {"unpack", true},
                                          {"compute", true}, {"strong", true},   {"weak", true},
                                          {"threads", true}};
    const size_t narrow = on_narrow_terminal();
    if (run->ceilings.count > 0)
        print_ceilings(run);
    print_rows(run->results, results, COUNT_OF(results), is_main, add_result);
    summary_print_limits(run);
    print_rows(run->results, energy, COUNT_OF(energy) - 3 * narrow, has_energy, add_energy);
    summary_print_sweeps(run);
    print_rows(run->results, ranks, COUNT_OF(ranks) - narrow, row_is_over_mpi, add_ranks);
    print_rows(run->together, together, COUNT_OF(together), is_main, add_together);
}

static bool any_has_flag(struct stored_rows rows, enum flag flag) {
    bool found = false;
    FOR_EACH (row, rows)
        found |= row_has(row, flag);
    return found;
}

static void print_reasons(struct stored_rows rows) {
    FOR_EACH (row, rows) {
        if ((!row->ok || flags_effect(row->flags) >= EFFECT_TOLD) &&
            !(row->file == RUN_SURVEY && text_equal(row->device, "node")))
            printf("%s on %s%s: %s\n", row->name, row->device,
                   row->file == RUN_TOGETHER ? ", together" : "", row->reason);
    }
}

static void print_trace_cost(const struct stored_row *row) {
    printf("%s on %s: recording the trace costs %+.1f %%", row->name, row->device,
           100 * row->trace_overhead);
    if (isnan(row->trace_overhead_low))
        printf(", from too few batches for an interval\n");
    else
        printf(" (%+.1f to %+.1f)\n", 100 * row->trace_overhead_low,
               100 * row->trace_overhead_high);
}

static void print_sentence(void *context, const char *sentence) {
    (void)context;
    puts(sentence);
}

void summary_print_figures(const struct stored_run *run, bool of_every_row) {
    FOR_EACH (row, run->results) {
        if (*row->figures && !*row->sweep && of_every_row)
            printf("%s on %s: %s\n", row->name, row->device, row->figures);
        if (!isnan(row->trace_overhead))
            print_trace_cost(row);
    }
    find_crossovers(run, (struct remark_sink){print_sentence});
    find_surveys(run, (struct remark_sink){print_sentence});
}

static void print_notes(const struct stored_run *run) {
    FOR_EACH (row, run->results) {
        if (row_is_first_of_device(row))
            printf("%s: %s\n", row->device, row->device_name);
    }
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        if (!any_has_flag(run->results, i))
            continue;
        if (on_narrow_terminal())
            printf("%c, ", (char)('a' + i));
        printf("%s: %s\n", all_flags[i].word, all_flags[i].meaning);
    }
    if (any_has_flag(run->ceilings, FLAG_NOISY))
        printf("~: a noisy ceiling\n");
    summary_print_figures(run, true);
    print_reasons(run->ceilings);
    print_reasons(run->results);
    print_reasons(run->together);
    print_reasons(run->survey);
}

void summary_print_long(const struct stored_run *run) {
    print_tables(run);
    print_notes(run);
}
