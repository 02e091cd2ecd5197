#include "suite/table.h"

#include "base/csv.h"
#include "base/sizes.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = 16 };

void table_add(struct table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    table->cells = realloc(table->cells, (table->cell_count + 1) * sizeof *table->cells);
    if (!table->cells || vasprintf(&table->cells[table->cell_count++], format, arguments) < 0) {
        fputs("archbench: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    va_end(arguments);
}

/* The header comes first. */
static const char *cell_at(const struct table *table, size_t index) {
    return index < table->column_count ? table->columns[index].name
                                       : table->cells[index - table->column_count];
}

static void print_csv(const struct table *table) {
    struct csv_writer writer = {.file = stdout};
    for (size_t i = 0; i < table->column_count + table->cell_count; i++) {
        csv_text(&writer, "", cell_at(table, i));
        if ((i + 1) % table->column_count == 0)
            csv_end_row(&writer);
    }
}

static void print_aligned(const struct table *table) {
    size_t widths[MAX_COLUMNS] = {0};
    const size_t count = table->column_count + table->cell_count;
    for (size_t i = 0; i < count; i++)
        widths[i % table->column_count] =
            size_max(widths[i % table->column_count], strlen(cell_at(table, i)));
    /* Spaces are held back until text follows, so that no line ends with them. */
    size_t spaces = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t column = i % table->column_count;
        const char *cell = cell_at(table, i);
        const size_t padding = widths[column] - strlen(cell);
        const size_t before = table->columns[column].right_aligned ? padding : 0;
        spaces += before;
        if (*cell) {
            printf("%*s%s", (int)spaces, "", cell);
            spaces = 0;
        }
        spaces += padding - before + (table->tight ? 1 : 2);
        if (column + 1 == table->column_count) {
            putchar('\n');
            spaces = 0;
        }
    }
}

void table_finish(struct table *table, bool as_csv) {
    (as_csv ? print_csv : print_aligned)(table);
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i]);
    free(table->cells);
    table->cells = NULL;
    table->cell_count = 0;
}
