/* capture_read_text. Instruments put anything above, and some beside, their samples. So the last
 * line says which columns hold numbers, and the samples start where all of those do. */
#include "benchmarks/formats/capture.h"

#include "base/sheet.h"
#include "base/sizes.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 64 };

/* Here the table's header is line 0 like any other. */
struct trace {
    struct csv_table table;
    size_t first, end;
    size_t columns[MOST_COLUMNS], column_count;
};

static char *cell_at(const struct trace *trace, size_t line, size_t column) {
    return trace->table.cells[line * trace->table.column_count + column];
}

/* NaN for text. */
static double number_at(const struct trace *trace, size_t line, size_t column) {
    char text[64];
    double value = 0;
    TEXT_SET(text, "%s", cell_at(trace, line, column));
    text_trim(text);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    return text_to_number(text, &value) ? value : NAN;
}

/* By the last line with a digit. */
static char separator_of(const char *text, size_t size) {
    while (size > 0 && !isdigit((unsigned char)text[size - 1]))
        size--;
    while (size > 0 && !strchr("\r\n", text[size - 1]))
        size--;
    const char *line = text + size + strspn(text + size, " ");
    for (const char *separator = ";\t, "; *separator; separator++) {
        if (memchr(line, *separator, strcspn(line, "\r\n")))
            return *separator;
    }
    return ',';
}

/* Columns that are lined up with spaces keep one between them. */
static bool parse(char *text, size_t size, struct csv_table *table, struct error *error) {
    const char separator = separator_of(text, size);
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        if (separator != ' ' || text[i] != ' ' ||
            (kept > 0 && !isspace((unsigned char)text[kept - 1])))
            text[kept++] = text[i];
    }
    return csv_parse(text, kept, separator, true, table, error);
}

static bool has_samples(const struct trace *trace, size_t line) {
    bool all = true;
    for (size_t i = 0; all && i < trace->column_count; i++)
        all = !isnan(number_at(trace, line, trace->columns[i]));
    return all;
}

static bool find_samples(struct trace *trace, struct error *error) {
    trace->end = trace->table.row_count + 2;
    while (trace->column_count == 0 && --trace->end > 0) {
        for (size_t i = 0; i < trace->table.column_count && trace->column_count < MOST_COLUMNS;
             i++) {
            if (!isnan(number_at(trace, trace->end - 1, i)))
                trace->columns[trace->column_count++] = i;
        }
    }
    if (trace->column_count == 0)
        return FAIL(error, "has no line of numbers");
    for (size_t i = trace->columns[trace->column_count - 1];
         trace->end > 2 && i < trace->table.column_count; i++) {
        if (isnan(number_at(trace, trace->end - 1, i)) &&
            !isnan(number_at(trace, trace->end - 2, i)))
            return FAIL(error, "line %zu has fewer numbers than the one before; was it cut off?",
                        trace->table.lines[trace->end - 1]);
    }
    while (!has_samples(trace, trace->first))
        trace->first++;
    return true;
}

/* Beside its name, or else under it. */
static double stated_interval(const struct trace *trace) {
    const size_t width = trace->table.column_count;
    for (size_t i = 0; i < size_min(trace->first + 20, trace->end - 1) * width; i++) {
        const char *name = trace->table.cells[i];
        if (!strcasestr(name, "interval") && !strcasestr(name, "increment") &&
            !strcasestr(name, "xinc"))
            continue;
        const double beside = (i + 1) % width ? number_at(trace, i / width, i % width + 1) : NAN;
        const double stated = isnan(beside) && i / width + 1 < trace->first
                                  ? number_at(trace, i / width + 1, i % width)
                                  : beside;
        if (stated > 0)
            return stated;
    }
    return 0;
}

/* As in "Time (ms)". */
static double time_unit(const struct trace *trace) {
    static const char *const names[] = {"ms", "us", "µs", "ns", "ps"};
    static const double units[] = {1e-3, 1e-6, 1e-6, 1e-9, 1e-12};
    for (size_t line = trace->first; line-- > 0 && line + 3 > trace->first;) {
        const char *cell = cell_at(trace, line, trace->columns[0]);
        const char *bracket = strpbrk(cell, "([");
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            if (bracket ? text_starts_with(bracket + 1, names[i]) : text_equal(cell, names[i]))
                return units[i];
        }
    }
    return 1;
}

/* Of the first column, if that is time or a count; else 0. */
static double first_step(const struct trace *trace) {
    const size_t column = trace->columns[0];
    const size_t steps = trace->end - 1 - trace->first;
    bool rises = trace->column_count > 1 && steps > 0;
    for (size_t i = 0; rises && i < size_min(steps, 1000); i++)
        rises = !(number_at(trace, trace->first + i + 1, column) <
                  number_at(trace, trace->first + i, column));
    const double step =
        rises
            ? (number_at(trace, trace->end - 1, column) - number_at(trace, trace->first, column)) /
                  (double)steps
            : 0;
    /* A channel may start flat; time has moved by the hundredth line. */
    return step > 0 && number_at(trace, trace->first + size_min(steps, 100), column) >
                           number_at(trace, trace->first, column)
               ? step
               : 0;
}

static bool read_samples(const struct trace *trace, size_t channel, struct capture *capture,
                         struct error *error) {
    const double step = first_step(trace);
    const size_t timed = step > 0;
    if (!capture_has_channel(channel, trace->column_count - timed, error))
        return false;
    const size_t count = trace->end - trace->first;
    float *samples = calloc(count, sizeof *samples);
    const double start = number_at(trace, trace->first, trace->columns[0]);
    const bool counts = step == 1 && start == floor(start) && time_unit(trace) == 1;
    *capture = (struct capture){count,
                                timed && !counts ? step * time_unit(trace) : stated_interval(trace),
                                (const unsigned char *)samples,
                                sizeof *samples,
                                {NUMBER_IEEE, 4, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__},
                                samples};
    if (!samples)
        return FAIL(error, "out of memory");
    const size_t column = trace->columns[channel - 1 + timed];
    double before = start;
    for (size_t line = trace->first; line < trace->end; line++) {
        const double time = timed ? number_at(trace, line, trace->columns[0]) : 0;
        samples[line - trace->first] = (float)number_at(trace, line, column);
        if (isnan(samples[line - trace->first]))
            return FAIL(error, "line %zu: '%.40s' is not a number", trace->table.lines[line],
                        cell_at(trace, line, column));
        /* Times printed with few digits stand still and then jump; after a gap they only jump. */
        if (timed && !(time >= before && (time - before < 1.5 * step ||
                                          number_at(trace, line - 1 - (line > trace->first + 1),
                                                    trace->columns[0]) == before ||
                                          (time - before < 2.5 * step && !counts))))
            return FAIL(error,
                        "line %zu: the time jumps from %g to %g; the samples must be evenly spaced",
                        trace->table.lines[line], before, time);
        before = time;
    }
    return true;
}

bool capture_read_text(const struct file_view *file, size_t channel, struct capture *capture,
                       struct error *error) {
    size_t size = 0;
    char *text = sheet_decode(file, &size);
    struct trace trace = {0};
    const bool read = (text || FAIL(error, "is neither text nor a capture of a known kind")) &&
                      parse(text, size, &trace.table, error) && find_samples(&trace, error) &&
                      read_samples(&trace, channel, capture, error);
    csv_free(&trace.table);
    free(text);
    return read;
}
