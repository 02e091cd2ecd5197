/* Tables as spreadsheets save them: commas, semicolons or tabs; UTF-8, UTF-16 or Windows-1252; a
 * title above the header, empty rows, and any letter case. */
#pragma once

#include "base/csv.h"
#include "base/files.h"

/* As iconv names it, in small letters. UTF-16 is known by its byte-order mark. */
const char *sheet_encoding(const struct file_view *view);

/* A file's text as UTF-8, without a byte-order mark. The caller frees it. NULL if it is no text. */
char *sheet_decode(const struct file_view *view, size_t *size, struct error *error);
char *sheet_text(const char *path, size_t *size, struct error *error);

/* The header is the first row with all the `required` columns, a list that ends with NULL and
 * has | between columns of which one will do. Its names lose their capitals and what is in
 * brackets. Cells are trimmed. Free it with csv_free. */
bool sheet_read(const char *path, const char *const *required, struct csv_table *table,
                struct error *error);

/* The same from text in memory. */
bool sheet_parse(const char *path, const char *text, size_t size, const char *const *required,
                 struct csv_table *table, struct error *error);

/* For a table that a program wrote: cells are not trimmed, each row must have them all, and there
 * may be no rows. */
bool sheet_parse_exact(const char *path, const char *text, size_t size, const char *const *required,
                       struct csv_table *table, struct error *error);

/* For columns of numbers under any header or none: every line is kept, and spaces may separate too.
 * It changes the text. The error names no file. */
bool sheet_parse_numbers(char *text, size_t size, struct csv_table *table, struct error *error);

/* A line of a file that is typed as often as it is saved from a spreadsheet. Any separator or quote
 * ends a word, but not within [brackets], and # starts a comment. A comma between digits is a
 * decimal one, and stays, unless the line's first separator is a comma. */
struct sheet_line {
    size_t number;
    char separator; /* the first, or 0 */
    struct {
        size_t count;
        char **items; /* they last for the call */
    } words;
};

typedef bool sheet_line_reader(const struct sheet_line *line, void *context, struct error *error);

/* Reads each line that has words, and puts "line 4: " before an error. */
bool sheet_each_line(const char *text, sheet_line_reader *read, void *context, struct error *error);

/* Puts "FILE: line 4, column price: " before the error, and returns false. */
bool sheet_blame(const char *path, const struct csv_table *table, size_t row, const char *column,
                 struct error *error);

/* A cell such as "1.234,50 €", "$12,500", "40 %" or "1.5 kW". */
struct sheet_number {
    double value;     /* NaN for an empty cell */
    const char *unit; /* what stands before or after the digits, or else in the header */
};

/* Whether "1,234" is about one or about a thousand is settled by the rest of its column, by a
 * currency, or by the file's being plain CSV. Otherwise it is an error, which names the cell. */
bool sheet_number(const char *path, const struct csv_table *table, size_t row, const char *column,
                  struct sheet_number *number, struct error *error);

/* Whether a unit is money. */
bool sheet_is_currency(const char *unit);

/* As in "watts (kW)"; or "". */
const char *sheet_column_unit(const struct csv_table *table, const char *column);

/* The unit among the words after a header's bracket, which it may cut; NULL if there is none. With
 * a multiplier, as in "thousand EUR", it is all of them. */
const char *sheet_header_unit(char *remark);
