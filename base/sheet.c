/* The one place that tells what separates cells or words. */
#include "base/sheet.h"

#include "base/list.h"
#include "base/text.h"

#include <ctype.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* A comma comes late, as it may be a decimal one, and a space last. */
static const char separators[] = ";|\t, ";

/* Pasted cells often carry no-break spaces. */
static void tidy(char *cell) {
    for (char *space; (space = strstr(cell, "\xC2\xA0"));) {
        *space = ' ';
        memmove(space + 1, space + 2, strlen(space + 2) + 1);
    }
    g_strstrip(cell);
}

static void make_column_name(char *cell) {
    cell[strcspn(cell, "([")] = '\0';
    tidy(cell);
    for (; *cell; cell++)
        *cell = (char)tolower((unsigned char)*cell);
}

static bool is_header(char *const *cells, size_t count, const char *const *required) {
    bool found = true;
    for (; found && *required; required++) {
        g_auto(GStrv) choices = g_strsplit(*required, "|", -1);
        found = false;
        for (size_t i = 0; !found && i < count; i++) {
            g_autofree char *name = g_strdup(cells[i]);
            make_column_name(name);
            found = g_strv_contains((const char *const *)choices, name);
        }
    }
    return found;
}

/* Drops what is above the header, and empty rows. False if there is no header. */
static bool start_at_header(struct csv_table *table, const char *const *required, bool by_hand) {
    const size_t width = table->column_count;
    size_t kept = 0;
    for (size_t row = 0; row <= table->row_count; row++) {
        char **cells = &table->cells[row * width];
        bool empty = true;
        for (size_t i = 0; i < width; i++) {
            if (by_hand)
                tidy(cells[i]);
            empty &= cells[i][0] == '\0';
        }
        if (kept > 0 ? empty : !is_header(cells, width, required))
            continue;
        memmove(&table->cells[kept * width], cells, width * sizeof *cells);
        table->widths[kept] = table->widths[row];
        table->lines[kept++] = table->lines[row];
    }
    table->units = list_of(width, sizeof *table->units);
    for (size_t i = 0; kept > 0 && i < width; i++) {
        char *bracket = strpbrk(table->cells[i], "([");
        table->units[i] = bracket ? sheet_header_unit(bracket + 1) : NULL;
        make_column_name(table->cells[i]);
    }
    table->row_count = kept - (kept > 0);
    return kept > 0;
}

/* With the separator that gives the header. */
static bool split(const char *path, const char *text, size_t size, const char *const *required,
                  bool by_hand, struct csv_table *table, struct error *error) {
    *table = (struct csv_table){0};
    const char *columns = "";
    for (size_t i = 0; required[i]; i++) {
        g_auto(GStrv) choices = g_strsplit(required[i], "|", -1);
        g_autofree char *any = g_strjoinv("' or '", choices);
        text_add(&columns, required[i + 1] ? ", " : " and ", "'%s'", any);
    }
    error_set(error, "no line has the columns %s; add that header", columns);
    for (const char *separator = ",;\t|"; *separator; separator++) {
        if (strchr(text, *separator) && csv_parse(text, size, *separator, true, table, error) &&
            start_at_header(table, required, by_hand))
            return true;
        csv_free(table);
    }
    error_prefix(error, path);
    return false;
}

static bool check_shape(const char *path, const struct csv_table *table, struct error *error) {
    size_t named = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        named = table->cells[i][0] ? i + 1 : named;
        if (table->cells[i][0] && csv_column(table, table->cells[i]) != i)
            return FAIL(error, "%s: line %zu has two columns '%s'; remove one", path,
                        table->lines[0], table->cells[i]);
    }
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t i = named; i < table->column_count; i++) {
            if (csv_row(table, row)[i][0])
                return FAIL(error,
                            "%s: line %zu has '%s' beyond the last column; put quotes round a cell "
                            "that holds the separator",
                            path, csv_line(table, row), csv_row(table, row)[i]);
        }
    }
    return table->row_count > 0 || FAIL(error, "%s has a header and no rows", path);
}

bool sheet_parse(const char *path, const char *text, size_t size, const char *const *required,
                 struct csv_table *table, struct error *error) {
    if (split(path, text, size, required, true, table, error) && check_shape(path, table, error))
        return true;
    csv_free(table);
    return false;
}

bool sheet_parse_exact(const char *path, const char *text, size_t size, const char *const *required,
                       struct csv_table *table, struct error *error) {
    bool read = split(path, text, size, required, false, table, error);
    for (size_t row = 1; read && row <= table->row_count; row++)
        read = table->widths[row] == table->widths[0] ||
               FAIL(error, "%s: line %zu has %zu cells, and the header has %zu", path,
                    table->lines[row], table->widths[row], table->widths[0]);
    if (!read)
        csv_free(table);
    return read;
}

bool sheet_read(const char *path, const char *const *required, struct csv_table *table,
                struct error *error) {
    *table = (struct csv_table){0};
    size_t size = 0;
    char *text = sheet_text(path, &size, error);
    const bool read = text && sheet_parse(path, text, size, required, table, error);
    free(text);
    return read;
}

/* By a line with a digit, far from the header and short of a footer. */
static char separator_of(const char *text, size_t size) {
    size -= size / 8;
    while (size > 0 && !isdigit((unsigned char)text[size - 1]))
        size--;
    while (size > 0 && !strchr("\r\n", text[size - 1]))
        size--;
    const char *line = text + size + strspn(text + size, " ");
    for (const char *separator = separators; *separator; separator++) {
        const char *found = memchr(line, *separator, strcspn(line, "\r\n"));
        if (found && !(*found == '\t' && found > line && found[-1] == ','))
            return *separator;
    }
    return ',';
}

/* Columns that are lined up with spaces keep one between them. */
bool sheet_parse_numbers(char *text, size_t size, struct csv_table *table, struct error *error) {
    const char separator = separator_of(text, size);
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        if (separator != ' ' || text[i] != ' ' ||
            (kept > 0 && !isspace((unsigned char)text[kept - 1])))
            text[kept++] = text[i];
    }
    return csv_parse(text, kept, separator, true, table, error);
}

/* Ends each word in place. */
static void split_words(char *text, struct sheet_line *line) {
    bool bracketed = false;
    char *word = NULL;
    for (char *next = text; *next; next++) {
        bracketed = *next == '[' || (bracketed && *next != ']');
        const bool decimal = *next == ',' && line->separator && line->separator != ',' &&
                             isdigit((unsigned char)next[-1]) && isdigit((unsigned char)next[1]);
        if (bracketed || decimal || !(*next == '"' || strchr(separators, *next))) {
            word = word ? word : (*LIST_ADD(line->words) = next);
            continue;
        }
        if (line->words.count > 0 && !line->separator && *next != '"')
            line->separator = *next;
        *next = '\0';
        word = NULL;
    }
}

bool sheet_each_line(const char *text, sheet_line_reader *read, void *context,
                     struct error *error) {
    bool sound = true;
    for (size_t number = 1; sound && *text; number++) {
        g_autofree char *copy = g_strndup(text, strcspn(text, "#\r\n"));
        struct sheet_line line = {number};
        split_words(copy, &line);
        sound = line.words.count == 0 || read(&line, context, error);
        if (!sound)
            error_prefix(error, text_format("line %zu", number));
        free(line.words.items);
        text += strcspn(text, "\r\n");
        text += (*text != '\0') + (text[0] == '\r' && text[1] == '\n');
    }
    return sound;
}

const char *sheet_column_unit(const struct csv_table *table, const char *column) {
    const char *unit = table->units ? table->units[csv_column(table, column)] : NULL;
    return unit ? unit : "";
}

bool sheet_blame(const char *path, const struct csv_table *table, size_t row, const char *column,
                 struct error *error) {
    const struct error cause = *error;
    const char *unit = sheet_column_unit(table, column);
    return FAIL(error, "%s: line %zu, column %s%s%s: %s", path, csv_line(table, row), column,
                *unit ? " in " : "", unit, cause.message);
}
