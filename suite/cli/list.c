/* archbench list */
#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/workload.h"
#include "harness/machine/inventory.h"
#include "harness/programs/case_file.h"
#include "harness/record/schema.h"
#include "suite/run/run_record.h"
#include "suite/tender/parts.h"
#include "suite/terminal/command.h"
#include "suite/terminal/table.h"

#include <stdlib.h>

enum { OPTION_CSV };

static void list_cases(bool as_csv) {
    static const struct column columns[] = {{"case"}, {"variants"}, {"unit"}, {"summary"}};
    struct table table = {columns, COUNT_OF(columns)};
    for (size_t i = 0; case_at(i); i++) {
        const struct bench_case *bench = case_at(i);
        const char *variants = "";
        for (const struct variant *variant = bench->variants; variant->name; variant++)
            text_add(&variants, " ", "%s", variant->name);
        table_add(&table, "%s", bench->name);
        table_add(&table, "%s", variants);
        table_add(&table, "%s", bench->unit);
        table_add(&table, "%s", bench->summary);
    }
    table_finish(&table, as_csv);
}

static enum exit_status list_programs(bool as_csv) {
    static const struct column columns[] = {{"case"}, {"unit"}, {"summary"}};
    struct error error;
    const struct programs *shipped = shipped_programs(&error);
    if (!shipped)
        return complain(EXIT_BAD_INPUT, &error);
    struct table table = {columns, COUNT_OF(columns)};
    FOR_EACH (program, *shipped) {
        table_add(&table, "%s", (*program)->bench.name);
        table_add(&table, "%s", (*program)->bench.unit);
        table_add(&table, "%s", text_or_empty((*program)->bench.summary));
    }
    table_finish(&table, as_csv);
    return EXIT_OK;
}

static enum exit_status list_parts(bool as_csv) {
    static const struct column columns[] = {
        {"part"},       {"kind"},       {"architecture"}, {"memory", true}, {"bandwidth", true},
        {"fp32", true}, {"fp64", true}, {"watts", true}};
    struct error error;
    struct parts parts = {0};
    const bool read = parts_read(&parts, &error);
    struct table table = {columns, COUNT_OF(columns)};
    for (size_t i = 0; read && i < parts.count; i++) {
        const struct part_sheet *part = &parts.items[i];
        const double values[] = {part->memory, part->bandwidth, part->fp32, part->fp64,
                                 part->watts};
        static const char *const units[] = {"B", "B/s", "FLOP/s", "FLOP/s", "W"};
        table_add(&table, "%s", part->name);
        table_add(&table, "%s", part->kind);
        table_add(&table, "%s", part->architecture);
        for (size_t j = 0; j < COUNT_OF(values); j++)
            table_add(&table, "%s",
                      isnan(values[j]) ? ""
                      : as_csv         ? text_exact(values[j])
                                       : text_si(values[j], units[j]));
    }
    free(parts.items);
    if (read)
        table_finish(&table, as_csv);
    return read ? EXIT_OK : complain(EXIT_BAD_INPUT, &error);
}

static void list_settings(bool as_csv) {
    static const struct column columns[] = {
        {"case"},           {"key"},         {"tiny", true}, {"small", true},
        {"standard", true}, {"large", true}, {"meaning"}};
    struct table table = {columns, COUNT_OF(columns)};
    for (size_t i = 0; case_at(i); i++) {
        for (const struct parameter *parameter = case_at(i)->parameters; parameter->key;
             parameter++) {
            table_add(&table, "%s", case_at(i)->name);
            table_add(&table, "%s", parameter->key);
            for (size_t size = 0; size < SIZE_COUNT; size++)
                table_add(&table, "%s", parameter_text(parameter, parameter->defaults[size]));
            table_add(&table, "%s", parameter->help);
        }
    }
    table_finish(&table, as_csv);
}

static void list_columns(bool as_csv) {
    static const struct column columns[] = {{"file"}, {"column"}, {"type"}, {"unit"}, {"meaning"}};
    struct table table = {columns, COUNT_OF(columns)};
    for (enum run_file file = 0; file < RUN_FILE_COUNT; file++) {
        for (const struct column_schema *each = run_files[file].columns; each->member; each++) {
            table_add(&table, "%s", run_files[file].name);
            table_add(&table, "%s", column_name(file, each));
            table_add(&table, "%s", each->type == CELL_NUMBER ? "number" : "text");
            table_add(&table, "%s", column_declaration(file, each)->unit);
            table_add(&table, "%s", column_declaration(file, each)->meaning);
        }
    }
    table_finish(&table, as_csv);
}

static enum exit_status list_devices(bool as_csv) {
    static const struct column columns[] = {{"device"},       {"name"}, {"units", true},
                                            {"memory", true}, {"fp64"}, {"id"}};
    struct error error;
    struct inventory *inventory = inventory_take(NULL, &(struct device_options){0}, &error);
    if (!inventory)
        return complain(EXIT_BAD_RESULT, &error);
    struct table table = {columns, COUNT_OF(columns)};
    for (size_t i = 0; i < inventory->chosen_count; i++) {
        const struct device_info *device = inventory->chosen[i];
        table_add(&table, "%s", device->handle);
        table_add(&table, "%s", device->name);
        table_add(&table, "%d", device->units);
        table_add(&table, "%s", (as_csv ? text_exact : text_bytes)((double)device->memory_bytes));
        table_add(&table, "%s", device->has_fp64 ? "yes" : "no");
        table_add(&table, "%s", device->id);
    }
    table_finish(&table, as_csv);
    warn_of_hidden_devices(inventory);
    free(inventory);
    return EXIT_OK;
}

static enum exit_status list(const struct arguments *arguments) {
    const bool as_csv = option_is_given(arguments, OPTION_CSV);
    const struct words *operands = &arguments->operands;
    const char *what = operands->count == 1 ? operands->items[0] : "";
    if (text_equal(what, "devices"))
        return list_devices(as_csv);
    if (text_equal(what, "programs"))
        return list_programs(as_csv);
    if (text_equal(what, "parts"))
        return list_parts(as_csv);
    if (text_has_word("settings columns", what)) {
        (text_equal(what, "settings") ? list_settings : list_columns)(as_csv);
        return EXIT_OK;
    }
    if (operands->count > 0 && !text_equal(what, "cases")) {
        struct error error;
        error_set(
            &error,
            "cannot list '%s'; name one of cases, programs, devices, parts, settings and columns",
            operands->items[operands->count - 1]);
        return complain(EXIT_BAD_INPUT, &error);
    }
    list_cases(as_csv);
    if (operands->count > 0 || as_csv)
        return EXIT_OK;
    putchar('\n');
    return list_devices(false);
}

static const struct option options[] = {
    [OPTION_CSV] = {"csv", NULL, "write CSV; without an operand, of the cases"},
    {0},
};

const struct command list_command = {
    .name = "list",
    .operands = " [cases|programs|devices|parts|settings|columns]",
    .summary = "Show the cases, programs, devices, data sheets, keys of --set, or columns",
    .options = options,
    .examples = "  archbench list\n"
                "  archbench list devices --csv\n",
    .run = list,
};
