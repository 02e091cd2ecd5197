/* Reading a file of expectations. */
#include "suite/tender/expectations.h"

#include "base/list.h"
#include "base/sheet.h"
#include "base/sizes.h"
#include "harness/ceilings/cases.h"
#include "suite/tender/amounts.h"
#include "suite/tender/mix.h"

#include <stdlib.h>
#include <string.h>

/* What a run records where the machine has it, so that its absence is a failure and no misspelling.
 */
static const char *const usual_facts[] = {"name",
                                          "ecc",
                                          "fp64",
                                          "cores",
                                          "threads",
                                          "hardware_threads",
                                          "packages",
                                          "numa_nodes",
                                          "instruction_set",
                                          "compute_units",
                                          "architecture",
                                          "clock_mhz",
                                          "driver",
                                          "kernel_driver",
                                          "firmware",
                                          "power_limit_watts",
                                          "pci_link",
                                          "pci_lanes",
                                          "pci_speed",
                                          "numa_node"};

struct vocabulary {
    struct names cases, ceilings, all;
    const struct stored_runs *runs;
};

static struct vocabulary vocabulary_of(const struct stored_runs *runs) {
    struct vocabulary words = {known_cases(runs), .runs = runs};
    const struct stored_run *run = runs->items[0];
    for (size_t i = 0; i < CEILING_COUNT; i++)
        names_add(&words.ceilings, ceiling_cases[i].name);
    FOR_EACH (row, run->ceilings)
        names_add(&words.ceilings, row->name);
    for (size_t i = 0; i < words.cases.count + words.ceilings.count; i++)
        names_add(&words.all, i < words.cases.count ? words.cases.items[i]
                                                    : words.ceilings.items[i - words.cases.count]);
    names_add(&words.all, "gpus");
    names_add(&words.all, "burn-in");
    names_add(&words.all, "memory");
    for (size_t i = 0; i < COUNT_OF(usual_facts); i++)
        names_add(&words.all, usual_facts[i]);
    FOR_EACH (fact, run->facts) {
        const char *key = fact->key;
        const char *scope = text_format("%.*s", (int)strcspn(key, "."), key);
        names_add(&words.all, key);
        if (key[strlen(scope)] == '.' && stored_device(run, scope))
            names_add(&words.all, key + strlen(scope) + 1);
    }
    return words;
}

static bool classify(struct expectation *expectation, const struct vocabulary *words,
                     struct error *error) {
    const char *written = expectation->item;
    const bool of_a_part =
        text_starts_with(written, "read-numa") || text_starts_with(written, "from-");
    const char *item = of_a_part ? written : names_find(&words->all, written);
    if (!item)
        return FAIL(error, "there is no case, ceiling or fact '%s'; %s", written,
                    suggest(written, &words->all));
    expectation->item = item;
    /* fp64 is a ceiling, and also a fact that is yes or no. */
    const bool ceiling = of_a_part || (names_find(&words->ceilings, item) &&
                                       strpbrk(expectation->text, "0123456789"));
    expectation->kind = names_find(&words->cases, item) ? EXPECT_RATE
                        : ceiling                       ? EXPECT_CEILING
                        : text_equal(item, "gpus")      ? EXPECT_CARDS
                        : text_equal(item, "burn-in")   ? EXPECT_BURN_IN
                        : text_equal(item, "memory")    ? EXPECT_MEMORY
                                                        : EXPECT_FACT;
    return true;
}

static const char *unit_of_case(const struct stored_runs *runs, const char *name) {
    FOR_EACH (run, *runs) {
        FOR_EACH (row, (*run)->results) {
            if (row_is_of_program(row) && text_equal(row->name, name))
                return row->unit;
        }
    }
    return case_named(name) ? case_named(name)->unit : "";
}

static const char *unit_for(const struct expectation *expectation) {
    if (expectation->kind == EXPECT_RATE)
        return expectation->unit;
    if (expectation->kind == EXPECT_CARDS)
        return "";
    const bool computes =
        text_starts_with(expectation->item, "fp") || text_starts_with(expectation->item, "matrix");
    return expectation_is_maximum(expectation) ? "s" : computes ? "FLOP" : "B";
}

/* A bare number is in base units. One that no machine could miss has lost its unit. */
static bool read_amount(const char *path, const struct csv_table *table, size_t row,
                        struct expectation *expectation, struct error *error) {
    const double longest_bare = 0.01;
    struct sheet_number number;
    if (!sheet_number(path, table, row, "expected", &number, error))
        return false;
    const bool counts = expectation->kind == EXPECT_CARDS;
    const char *unit = *number.unit || counts ? number.unit : csv_cell(table, row, "unit");
    const bool is_time = expectation_is_maximum(expectation);
    const bool lost_unit =
        !*unit && !counts &&
        (is_time ? number.value > longest_bare : number.value < LEAST_BARE_AMOUNT);
    expectation->value = lost_unit ? NAN : number.value * unit_factor(unit, unit_for(expectation));
    error_set(error, "'%s' is no amount of %s; write it as %s%s%s", expectation->text,
              expectation->item,
              counts                                                               ? "a count"
              : is_time                                                            ? "5 u"
              : expectation->kind == EXPECT_RATE && !case_named(expectation->item) ? "2.5 "
                                                                                   : "2.5 G",
              unit_for(expectation), expectation->kind <= EXPECT_CEILING && !is_time ? "/s" : "");
    return expectation->value >= 0 || sheet_blame(path, table, row, "expected", error);
}

/* A bare number could be in any unit of time. */
static bool read_burn_in(const char *path, const struct csv_table *table, size_t row,
                         struct expectation *expectation, struct error *error) {
    struct sheet_number number;
    if (!sheet_number(path, table, row, "expected", &number, error))
        return false;
    const char *unit = *number.unit ? number.unit : csv_cell(table, row, "unit");
    const char *duration = text_format("%s%s", text_exact(number.value), unit);
    expectation->device = "";
    error_set(error, "'%s' is no length of a burn-in; write it as 2h", expectation->text);
    return (*unit && text_to_duration(duration, &expectation->value) && expectation->value > 0) ||
           sheet_blame(path, table, row, "expected", error);
}

/* As 8 or 8,00. NaN for all else, such as the version 550.54. */
static double whole_number(const char *text) {
    const char *rest = text + strspn(text, "0123456789");
    const size_t zeros = *rest == '.' || *rest == ',' ? strspn(rest + 1, "0") : 0;
    return rest > text && (!*rest || (zeros > 0 && zeros < 3 && !rest[1 + zeros]))
               ? (double)strtoull(text, NULL, 10)
               : NAN;
}

static bool read_row(const char *path, const struct csv_table *table, size_t row,
                     const struct vocabulary *words, struct expectation *expectation,
                     struct error *error) {
    *expectation = (struct expectation){EXPECT_FACT,
                                        csv_cell(table, row, "item"),
                                        csv_cell(table, row, "device"),
                                        csv_cell(table, row, "expected"),
                                        NAN,
                                        NAN,
                                        csv_cell(table, row, "size"),
                                        csv_cell(table, row, "parameters"),
                                        strcasecmp(csv_cell(table, row, "together"), "yes") == 0};
    if (strcasecmp(expectation->device, "node") == 0)
        expectation->device = "";
    if (!classify(expectation, words, error))
        return sheet_blame(path, table, row, "item", error);
    /* Only cards tell of ECC. */
    if (!*expectation->device && text_equal(expectation->item, "ecc"))
        expectation->device = "gpu";
    struct sheet_number number;
    if (!sheet_number(path, table, row, "margin", &number, error))
        return false;
    expectation->margin = number.value / 100;
    if (number.value < 0 || number.value >= 100 ||
        (*number.unit ? !text_equal(number.unit, "%") : number.value > 0 && number.value < 1)) {
        error_set(error, "'%s' is no margin; write it as 5 %%", csv_cell(table, row, "margin"));
        return sheet_blame(path, table, row, "margin", error);
    }
    expectation->unit = unit_of_case(words->runs, expectation->item);
    if (expectation->kind == EXPECT_BURN_IN)
        return read_burn_in(path, table, row, expectation, error);
    if (expectation->kind != EXPECT_FACT)
        return read_amount(path, table, row, expectation, error);
    expectation->value = whole_number(expectation->text);
    error_set(error, "it is empty; say what %s must be", expectation->item);
    return *expectation->text || sheet_blame(path, table, row, "expected", error);
}

bool expectations_read(const char *path, const struct stored_runs *runs,
                       struct expectations *expectations, struct error *error) {
    *expectations = (struct expectations){0};
    struct vocabulary words = vocabulary_of(runs);
    bool read = sheet_read(path, (const char *const[]){"item", "expected", NULL},
                           &expectations->table, error);
    for (size_t row = 0; read && row < expectations->table.row_count; row++)
        read = read_row(path, &expectations->table, row, &words, LIST_ADD(*expectations), error);
    free(words.cases.items);
    free(words.ceilings.items);
    free(words.all.items);
    return read;
}

void expectations_free(struct expectations *expectations) {
    free(expectations->items);
    csv_free(&expectations->table);
}
