#include "suite/regressions/comparison_tables.h"

#include "base/files.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/record/soundness.h"
#include "suite/regressions/criteria.h"
#include "suite/terminal/table.h"

#include <math.h>
#include <stdlib.h>

/* An unfinished baseline matters only if it left a result with nothing to be held against. */
static bool lacks_evidence(const struct comparison *comparison, struct error *lack) {
    bool has_newcomer = false;
    for (size_t i = 0; i < comparison->count; i++)
        has_newcomer |= !comparison->items[i].before && comparison->items[i].after->ok;
    return (run_was_cut_short(comparison->later) && run_is_incomplete(comparison->later, lack)) ||
           (has_newcomer && run_is_incomplete(comparison->earlier, lack));
}

enum exit_status comparison_status(const struct comparison *comparison, bool strict,
                                   struct error *summary) {
    const struct tally tally = comparison_tally(comparison);
    if (tally.joined == 0 || (tally.judged == 0 && tally.failing == 0)) {
        error_set(summary, "Nothing could be judged: %s.",
                  tally.joined ? "no row has that figure in both" : "no result is in both");
        return EXIT_UNDECIDED;
    }
    struct error lack = {"No result rules out a loss"};
    const bool in_doubt =
        lacks_evidence(comparison, &lack) || (tally.cleared == 0 && tally.failing == 0);
    error_set(
        summary, "%s: %zu slower, %zu lost or broken, %zu faster, %zu the same, %zu inconclusive.",
        tally.failing        ? "Regression"
        : in_doubt           ? "Not known"
        : tally.inconclusive ? "No regression found"
                             : "No regression",
        tally.slower, tally.failing - tally.slower, tally.faster, tally.same, tally.inconclusive);
    if (tally.slower_machine > 0)
        text_add(&summary->message, " ", "%s",
                 tally.slower_machine == tally.slower
                     ? "The machine got slower, not the code."
                     : "The machine got slower, and so did the code.");
    if (in_doubt)
        text_add(&summary->message, " ", "%s.", lack.message);
    return tally.failing                                ? EXIT_BAD_RESULT
           : in_doubt || (strict && tally.inconclusive) ? EXIT_UNDECIDED
                                                        : EXIT_OK;
}

struct span {
    double change, low, high; /* as shares */
};

static struct span span_of(struct shift shift) {
    const double change = shift.change;
    const double margin = shift_margin(shift);
    return isfinite(margin)
               ? (struct span){expm1(change), expm1(change - margin), expm1(change + margin)}
               : (struct span){expm1(change), NAN, NAN};
}

static const char *unit_of(const struct comparison *comparison, const struct stored_row *row) {
    if (row->file == RUN_CEILINGS)
        return text_equal(row->unit, "s") ? "launches/s" : row->unit;
    return text_format("%s/%s", row->unit,
                       comparison->criteria.metric == METRIC_ENERGY ? "J" : "s");
}

static const char *variant_of(const struct stored_row *row) {
    return row->file == RUN_CEILINGS ? "ceiling" : row->variant;
}

static void add_change(struct table *table, double change) {
    table_add(table, "%s", isnan(change) ? "-" : text_format("%+.1f %%", 100 * expm1(change)));
}

static void add_judgement(struct table *table, const struct comparison *comparison,
                          const struct judgement *judgement, bool apart) {
    const struct stored_row *row = judged_row(judgement);
    const struct span span = span_of(judged_shift(judgement));
    table_add(table, "%s", row_title(row));
    table_add(table, "%s", row->device);
    table_add(table, "%s", variant_of(row));
    if (text_equal(row->sweep, "threads"))
        table_add(table, "%s, %.0f threads", row->size, row->threads);
    else
        table_add(table, "%s", row->size);
    table_add(table, "%s",
              isnan(span.change) ? "-"
                                 : text_si(judgement->earlier_value, unit_of(comparison, row)));
    table_add(table, "%s",
              isnan(span.change) ? "-" : text_si(judgement->value, unit_of(comparison, row)));
    add_change(table, judgement->shift.change);
    if (apart) {
        add_change(table, judgement->machine_change);
        add_change(table, judgement->code.change);
    }
    if (isnan(span.low))
        table_add(table, "-");
    else
        table_add(table, "%s%+.1f to %+.1f",
                  apart && isnan(judgement->code.change) ? "in all, " : "", 100 * span.low,
                  100 * span.high);
    table_add(table, "%s%s", judgement->verdict,
              text_equal(text_or_empty(judgement->cause), "machine") ? " (machine)" : "");
}

static void print_notes(const struct comparison *comparison, bool markdown) {
    size_t extras = 0;
    for (size_t i = 0, shown = 0; i < comparison->count; i++) {
        const struct judgement *judgement = &comparison->items[i];
        const struct stored_row *row = judged_row(judgement);
        const bool extra =
            row->file == RUN_CEILINGS && !judgement->fails && isnan(judgement->shift.change);
        extras += extra;
        if (!text_is_set(judgement->note) || extra)
            continue;
        const char *line = text_format("%s %s on %s (%s): %s", row->name, variant_of(row),
                                       row->device, judgement->verdict, judgement->note);
        printf("%s%s", shown++ ? "" : "\n", markdown ? "- " : "");
        (markdown ? print_markdown : print_plain)(line);
        putchar('\n');
    }
    if (extras > 0)
        printf("\n%zu ceilings were not measured in both.\n", extras);
}

/* The median over the cpu's results. */
static void print_drift(const struct comparison *comparison) {
    struct samples changes = {0};
    FOR_EACH (judgement, *comparison) {
        if (!isnan(judgement->machine_change) && judgement->after->file == RUN_RESULTS &&
            text_equal(judgement->after->device, "cpu") && changes.count < MAX_SAMPLES)
            changes.values[changes.count++] = judgement->machine_change;
    }
    const double change = estimate_median(&changes).median;
    if (fabs(change) >= log1p(THRESHOLD_OF_RUNS))
        printf("\nBy its yardsticks, the cpu is %.0f %% %s today than in the baseline.\n",
               100 * fabs(expm1(change)), change < 0 ? "slower" : "faster");
}

void comparison_print(const struct comparison *comparison, const char *summary, bool markdown) {
    struct column columns[] = {
        {"case"},      {"device"},       {"variant"},       {"size"},       {"baseline", true},
        {"now", true}, {"change", true}, {"machine", true}, {"code", true}, {"95 % interval", true},
        {"verdict"}};
    bool apart = false;
    FOR_EACH (judgement, *comparison)
        apart |= !isnan(judgement->machine_change) && judgement->after->file == RUN_RESULTS;
    struct table table = {columns, COUNT_OF(columns) - (apart ? 0 : 2)};
    columns[table.column_count - 2] = columns[COUNT_OF(columns) - 2];
    columns[table.column_count - 1] = columns[COUNT_OF(columns) - 1];
    columns[table.column_count - 2].name = apart ? "its 95 % interval" : "95 % interval";
    size_t runs = 0;
    FOR_EACH (judgement, *comparison) {
        runs = size_max(runs, judgement->runs);
        if (judged_row(judgement)->file != RUN_CEILINGS || judgement->fails ||
            !isnan(judgement->shift.change))
            add_judgement(&table, comparison, judgement, apart);
    }
    if (markdown)
        table_finish_markdown(&table);
    else
        table_finish(&table, false);
    print_notes(comparison, markdown);
    print_drift(comparison);
    struct differences differences = differences_between(comparison->earlier, comparison->later);
    if (differences.count > 0) {
        printf("\nWhat changed since ");
        (markdown ? print_markdown : print_plain)(comparison->earlier->path);
        printf(markdown ? ":\n\n" : ":\n");
    } else {
        printf(
            "\nThe machine's description, the threads and the launch shapes are as they were.\n");
    }
    print_differences(&differences, markdown ? "- " : "  ",
                      markdown ? print_markdown : print_plain);
    free(differences.items);
    if (runs == 1 && comparison_tally(comparison).inconclusive > 0)
        printf("\nOne run cannot show how much runs differ here. A folder of runs, or --paired, "
               "decides more.\n");
    printf(markdown ? "\n**%s**\n" : "\n%s\n", summary);
}

static void write_csv_row(struct csv_writer *out, const struct comparison *comparison,
                          const struct judgement *judgement) {
    const struct stored_row *row = judged_row(judgement);
    const struct span span = span_of(judgement->shift);
    csv_text(out, "case", row->name);
    csv_text(out, "device", row->device);
    csv_text(out, "variant", variant_of(row));
    csv_text(out, "verdict", judgement->verdict);
    csv_number(out, "change", span.change);
    csv_number(out, "change_low", span.low);
    csv_number(out, "change_high", span.high);
    csv_number(out, "baseline", judgement->earlier_value);
    csv_number(out, "value", judgement->value);
    csv_text(out, "unit", unit_of(comparison, row));
    csv_number(out, "runs", judgement->runs ? (double)judgement->runs : NAN);
    csv_text(out, "kind", row->file == RUN_CEILINGS ? "ceiling" : "result");
    csv_text(out, "size", row->size);
    csv_text(out, "parameters", row->parameters);
    csv_number(out, "threads", row->threads);
    csv_text(out, "device_name", row->device_name);
    csv_text(out, "fails", judgement->fails ? "yes" : "no");
    csv_text(out, "note", judgement->note);
    const struct span code = span_of(judgement->code);
    csv_text(out, "cause", text_or_empty(judgement->cause));
    csv_number(out, "machine_change", expm1(judgement->machine_change));
    csv_number(out, "code_change", code.change);
    csv_number(out, "code_low", code.low);
    csv_number(out, "code_high", code.high);
    csv_number(out, "rounds", judgement->rounds ? (double)judgement->rounds : NAN);
    csv_end_row(out);
}

void comparison_print_csv(const struct comparison *comparison) {
    static const struct stored_row blank = {.name = "", .unit = ""};
    write_csv_row(&(struct csv_writer){stdout, .header = true}, comparison,
                  &(struct judgement){&blank});
    for (size_t i = 0; i < comparison->count; i++)
        write_csv_row(&(struct csv_writer){stdout}, comparison, &comparison->items[i]);
}

/* "failure", "skipped" or NULL. */
static const char *junit_element(const struct judgement *judgement, bool strict) {
    const bool inconclusive = text_equal(judgement->verdict, "inconclusive");
    return judgement->fails || (strict && inconclusive)     ? "failure"
           : inconclusive || isnan(judgement->shift.change) ? "skipped"
                                                            : NULL;
}

static void write_testcase(FILE *file, const char *group, const char *name, const char *element,
                           const char *message) {
    fputs("    <testcase classname=\"", file);
    text_write_markup(file, group);
    fputs("\" name=\"", file);
    text_write_markup(file, name);
    fprintf(file, element ? "\"><%s message=\"" : "\"><%s>", element ? element : "system-out");
    text_write_markup(file, message);
    fputs(element ? "\"/></testcase>\n" : "</system-out></testcase>\n", file);
}

static void write_judgement(FILE *file, const struct judgement *judgement, bool strict) {
    const struct stored_row *row = judged_row(judgement);
    const struct span span = span_of(judgement->shift);
    const char *name = text_format("%s %s %s", row->name, variant_of(row),
                                   text_equal(row->size, "custom") ? row->parameters : row->size);
    name = text_trimmed(name);
    if (text_equal(row->sweep, "threads"))
        text_add(&name, " ", "threads=%.0f", row->threads);
    const char *message = judgement->verdict;
    if (!isnan(span.change))
        text_add(&message, ": ", "%+.1f %%", 100 * span.change);
    if (!isnan(span.low))
        text_add(&message, " ", "(%+.1f to %+.1f)", 100 * span.low, 100 * span.high);
    if (!isnan(judgement->machine_change))
        text_add(&message, ", ", "of which %+.1f %% is the machine's",
                 100 * expm1(judgement->machine_change));
    if (text_is_set(judgement->note))
        text_add(&message, ": ", "%s", judgement->note);
    write_testcase(file, row->device, name, junit_element(judgement, strict), message);
}

/* A dashboard reads this file and not the exit status, so having judged nothing is a failure in it
 * too. */
bool comparison_write_junit(const struct comparison *comparison, bool strict, const char *path,
                            struct error *error) {
    struct error summary;
    const bool blind = comparison_status(comparison, false, &summary) == EXIT_UNDECIDED;
    size_t failures = blind;
    size_t skipped = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        const char *element = junit_element(&comparison->items[i], strict);
        failures += element && text_equal(element, "failure");
        skipped += element && text_equal(element, "skipped");
    }
    FILE *file = file_create(path, error);
    if (!file)
        return false;
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"archbench\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
            "skipped=\"%zu\">\n",
            comparison->count + blind, failures, skipped);
    if (blind)
        write_testcase(file, "archbench", "anything is judged", "failure", summary.message);
    for (size_t i = 0; i < comparison->count; i++)
        write_judgement(file, &comparison->items[i], strict);
    fputs("  </testsuite>\n</testsuites>\n", file);
    return file_close(file, path, error);
}
