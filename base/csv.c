#include "base/csv.h"

#include "base/files.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool needs_guard(const char *text) {
    return text[0] != '\0' && strchr("=+-@\t\r\n'", text[0]) != NULL;
}

static void start_cell(struct csv_writer *writer) {
    if (writer->in_row)
        fputc(',', writer->file);
    writer->in_row = true;
}

void csv_text(struct csv_writer *writer, const char *column, const char *text) {
    if (writer->header)
        text = column;
    start_cell(writer);
    /* Semicolons and tabs too: some spreadsheets split on them. */
    const bool quoted = strpbrk(text, ",;\t\"\r\n") != NULL;
    if (quoted)
        fputc('"', writer->file);
    if (needs_guard(text))
        fputc('\'', writer->file);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', writer->file);
        fputc(*text, writer->file);
    }
    if (quoted)
        fputc('"', writer->file);
}

void csv_number(struct csv_writer *writer, const char *column, double value) {
    if (writer->header || !isfinite(value)) {
        csv_text(writer, column, "");
        return;
    }
    start_cell(writer);
    fputs(text_exact(value).text, writer->file);
}

void csv_end_row(struct csv_writer *writer) {
    fputc('\n', writer->file);
    writer->in_row = false;
}

struct parser {
    const unsigned char *next, *end;
    char *output;
    size_t line;
};

/* Copies one cell. Returns what ended it: ',' or '\n', or '"' for a quote that is never closed. */
static char parse_cell(struct parser *parser) {
    bool quoted = false;
    char ending = '\n';
    while (parser->next < parser->end) {
        const char c = (char)*parser->next++;
        parser->line += c == '\n';
        if (c == '"' && quoted && parser->next < parser->end && *parser->next == '"') {
            *parser->output++ = (char)*parser->next++;
        } else if (c == '"') {
            quoted = !quoted;
        } else if (!quoted && (c == ',' || c == '\n')) {
            ending = c;
            break;
        } else if (quoted || c != '\r') {
            *parser->output++ = c;
        }
    }
    *parser->output++ = '\0';
    if (quoted)
        return '"';
    return ending;
}

static bool parse_rows(const struct file_view *view, struct csv_table *table, struct error *error) {
    struct parser parser = {view->data, view->data + view->size, table->storage, 1};
    size_t cell_count = 0;
    while (parser.next < parser.end) {
        const size_t line = parser.line;
        size_t columns = 0;
        for (char ending = ','; ending == ','; columns++) {
            char *cell = parser.output;
            ending = parse_cell(&parser);
            if (ending == '"')
                return FAIL(error, "line %zu: a quote is never closed", line);
            table->cells[cell_count++] = cell + (cell[0] == '\'' && needs_guard(cell + 1));
        }
        if (line == 1)
            table->column_count = columns;
        else if (columns == table->column_count)
            table->row_count++;
        else
            return FAIL(error, "line %zu has %zu cells, and the header has %zu", line, columns,
                        table->column_count);
    }
    return true;
}

bool csv_read(const char *path, struct csv_table *table, struct error *error) {
    *table = (struct csv_table){0};
    struct file_view view;
    if (!file_view_open(path, &view, error))
        return false;
    size_t most_cells = 1;
    for (size_t i = 0; i < view.size; i++)
        most_cells += view.data[i] == ',' || view.data[i] == '\n';
    table->storage = malloc(view.size + 1);
    table->cells = calloc(most_cells, sizeof *table->cells);
    const bool parsed = table->storage && table->cells ? parse_rows(&view, table, error)
                                                       : FAIL(error, "out of memory");
    file_view_close(&view);
    if (!parsed) {
        csv_free(table);
        error_prefix(error, path);
    }
    return parsed;
}

void csv_free(struct csv_table *table) {
    free(table->cells);
    free(table->storage);
    *table = (struct csv_table){0};
}

const char *csv_cell(const struct csv_table *table, size_t row, const char *column) {
    for (size_t i = 0; row < table->row_count && i < table->column_count; i++) {
        if (text_equal(table->cells[i], column))
            return table->cells[(row + 1) * table->column_count + i];
    }
    return "";
}

double csv_cell_number(const struct csv_table *table, size_t row, const char *column) {
    double value = 0;
    return text_to_number(csv_cell(table, row, column), &value) ? value : NAN;
}
