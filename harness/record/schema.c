#include "harness/record/schema.h"

#include "base/list.h"
#include "base/sheet.h"
#include "base/text.h"
#include "harness/record/tables.h"

#include <glib.h>
#include <math.h>

#define BLANK_text ""
#define BLANK_number NAN
#define BLANK_status STATUS_OK
#define BLANK(type, member, unit, meaning) .member = BLANK_##type,
#define BLANKS(list) list(BLANK, NO_MEMBER)

const struct stored_row blank_row = {BLANKS(RESULT_COLUMNS) BLANKS(CEILING_COLUMNS) BLANKS(
    TOGETHER_COLUMNS) BLANKS(SURVEY_COLUMNS) BLANKS(ROUND_COLUMNS)};
const struct detail blank_detail = {
    BLANKS(SAMPLE_COLUMNS) BLANKS(TUNING_COLUMNS) BLANKS(KERNEL_COLUMNS) BLANKS(TIMELINE_COLUMNS)
        BLANKS(FRAME_COLUMNS) BLANKS(COUNTER_COLUMNS) BLANKS(LOAD_COLUMNS)};
static const struct stored_fact blank_fact = {BLANKS(FACT_COLUMNS)};

// clang-format off
#define PLACE(member) #member, \
    _Generic(((LINE *)0)->member, text_cell: CELL_TEXT, number_cell: CELL_NUMBER, status_cell: CELL_STATUS), \
    offsetof(LINE, member)
// clang-format on
#define DECLARED(type, member, unit, meaning) {PLACE(member), unit, meaning},
#define REPEATED(member) {PLACE(member)},
#define SCHEMA(name, list, required, blank)                                                        \
    {                                                                                              \
        name, (const struct column_schema[]){list(DECLARED, REPEATED){0}}, required, &(blank),     \
            sizeof(blank)                                                                          \
    }

const struct file_schema run_files[RUN_FILE_COUNT] = {
#define LINE struct stored_row
    [RUN_RESULTS] = SCHEMA("results.csv", RESULT_COLUMNS, "case device status rate", blank_row),
    [RUN_CEILINGS] =
        SCHEMA("ceilings.csv", CEILING_COLUMNS, "device ceiling value unit", blank_row),
    [RUN_TOGETHER] = SCHEMA("together.csv", TOGETHER_COLUMNS, "case device status rate", blank_row),
    [RUN_SURVEY] = SCHEMA("survey.csv", SURVEY_COLUMNS, "case device status rate", blank_row),
    [RUN_ROUNDS] =
        SCHEMA("rounds.csv", ROUND_COLUMNS, "case device kind row status rate", blank_row),
#undef LINE
#define LINE struct detail
    [RUN_SAMPLES] = SCHEMA("samples.csv", SAMPLE_COLUMNS, "case device seconds", blank_detail),
    [RUN_TUNING] = SCHEMA("tuning.csv", TUNING_COLUMNS, "case device shape", blank_detail),
    [RUN_KERNELS] =
        SCHEMA("kernels.csv", KERNEL_COLUMNS, "case device kernel seconds", blank_detail),
    [RUN_TIMELINE] =
        SCHEMA("timeline.csv", TIMELINE_COLUMNS, "case device kernel start end", blank_detail),
    [RUN_FRAMES] = SCHEMA("frames.csv", FRAME_COLUMNS, "case device points seconds", blank_detail),
    [RUN_COUNTERS] =
        SCHEMA("counters.csv", COUNTER_COLUMNS, "case device event value", blank_detail),
    [RUN_LOAD] = SCHEMA("load.csv", LOAD_COLUMNS, "case device elapsed seconds", blank_detail),
#undef LINE
#define LINE struct stored_fact
    [RUN_MACHINE] = SCHEMA("machine.csv", FACT_COLUMNS, "key value", blank_fact),
};

const char *status_name(enum status status) {
    static const char *const names[] = {"ok", "invalid", "skipped", "error"};
    return names[status];
}

const char *column_name(enum run_file file, const struct column_schema *column) {
    return !text_equal(column->member, "name") ? column->member
           : file == RUN_CEILINGS              ? "ceiling"
                                               : "case";
}

const struct column_schema *column_declaration(enum run_file file,
                                               const struct column_schema *column) {
    for (const struct file_schema *other = run_files; other < run_files + RUN_FILE_COUNT; other++) {
        for (const struct column_schema *each = other->columns; each->member; each++) {
            if (other->blank == run_files[file].blank && each->offset == column->offset &&
                each->meaning)
                return each;
        }
    }
    return column;
}

void line_write(FILE *out, enum run_file file, const void *line) {
    struct csv_writer writer = {out, .header = !line};
    for (const struct column_schema *column = run_files[file].columns; column->member; column++) {
        const void *cell = (const char *)(line ? line : run_files[file].blank) + column->offset;
        if (column->type == CELL_NUMBER)
            csv_number(&writer, column_name(file, column), *(const number_cell *)cell);
        else
            csv_text(&writer, column_name(file, column),
                     column->type == CELL_TEXT ? *(const text_cell *)cell
                                               : status_name(*(const status_cell *)cell));
    }
    csv_end_row(&writer);
}

static bool read_status(const char *text, status_cell *status, struct error *error) {
    for (*status = STATUS_OK; *status <= STATUS_ERROR; ++*status) {
        if (text_equal(text, status_name(*status)))
            return true;
    }
    return FAIL(error, "'%s' is none of ok, invalid, skipped and error", text);
}

static bool read_cell(const struct csv_table *table, const char *text,
                      const struct column_schema *column, void *cell, struct error *error) {
    if (column->type == CELL_STATUS)
        return read_status(text, cell, error);
    if (column->type == CELL_TEXT) {
        *(text_cell *)cell = text_copy(text);
        return true;
    }
    /* A spreadsheet that separates by another mark may have saved decimal commas. */
    g_autofree char *digits = g_strdelimit(g_strdup(text), table->separator == ',' ? "" : ",", '.');
    return !*text || text_to_number(digits, cell) || FAIL(error, "'%s' is not a number", text);
}

void *lines_read(const char *folder, enum run_file file, size_t *count, struct error *error) {
    const struct file_schema *schema = &run_files[file];
    struct csv_table table;
    *count = 0;
    bool read = (file == RUN_RESULTS || file == RUN_MACHINE ? stored_table_read
                                                            : stored_table_read_if_there)(
        folder, schema->name, schema->required, &table, error);
    char *lines = list_of(table.row_count, schema->line_bytes);
    for (size_t row = 0; row < table.row_count; row++)
        *(size_t *)memcpy(lines + row * schema->line_bytes, schema->blank, schema->line_bytes) =
            csv_line(&table, row);
    for (const struct column_schema *column = schema->columns; read && column->member; column++) {
        const size_t place = csv_column(&table, column_name(file, column));
        for (size_t row = 0; read && place < table.column_count && row < table.row_count; row++)
            read = read_cell(&table, csv_row(&table, row)[place], column,
                             lines + row * schema->line_bytes + column->offset, error) ||
                   sheet_blame(path_join(folder, schema->name), &table, row,
                               column_name(file, column), error);
    }
    *count = read ? table.row_count : 0;
    csv_free(&table);
    if (!read)
        g_clear_pointer(&lines, free);
    return lines;
}
