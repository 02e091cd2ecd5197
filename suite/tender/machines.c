#include "suite/tender/machines.h"

#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"
#include "suite/tender/amounts.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

extern const char published_table[];

/* Twice that of any part in the table. */
enum { MOST_FLOPS_A_BYTE = 210 };

const char *const medium_names[MEDIA + 1] = {"iso", "vti", "tti"};

int medium_of_case(const char *name) {
    for (int medium = 0; text_starts_with(name, "rtm-") && medium < MEDIA; medium++) {
        if (text_equal(name + 4, medium_names[medium]))
            return medium;
    }
    return -1;
}

struct line {
    const char *path;
    const struct csv_table *table;
    size_t row;
    struct error *error;
};

static bool refuse(struct line line, const char *column, const char *example) {
    error_set(line.error, "'%s' will not do; write it as %s",
              csv_cell(line.table, line.row, column), example);
    return sheet_blame(line.path, line.table, line.row, column, line.error);
}

/* A bare number is in base units. One below that of any machine has lost its unit. An empty cell
 * leaves the value as it is. */
static bool read_amount(struct line line, const char *column, const char *unit, const char *example,
                        double *value) {
    const double least = text_equal(unit, "W") ? 0 : 1e6;
    struct sheet_number number;
    if (!sheet_number(line.path, line.table, line.row, column, &number, line.error))
        return false;
    if (isnan(number.value))
        return true;
    *value = number.value * unit_factor(number.unit, unit);
    return (*value >= least && *value < 1e24) || refuse(line, column, example);
}

static bool read_share(struct line line, const char *column, double most, double *share) {
    struct sheet_number number;
    if (!sheet_number(line.path, line.table, line.row, column, &number, line.error))
        return false;
    *share = number.value / 100;
    const bool is_percent =
        *number.unit ? text_equal(number.unit, "%") : number.value == 0 || number.value > 1;
    return isnan(number.value) || (is_percent && *share >= 0 && *share <= most) ||
           refuse(line, column, "a percentage, such as 90 %");
}

static bool read_source(struct line line, struct machine *machine) {
    static const char *const sources[] = {"given", "published", "modelled", "measured"};
    const char *written = csv_cell(line.table, line.row, "source");
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        machine->source = sources[i];
        if (!*written || strcasecmp(written, sources[i]) == 0)
            return true;
    }
    return refuse(line, "source", "published, modelled or measured");
}

static bool read_method(struct line line, struct machine *machine) {
    const char *written = csv_cell(line.table, line.row, "method");
    machine->by_thesis = strcasecmp(written, "thesis") == 0;
    return !*written || machine->by_thesis || refuse(line, "method", "thesis, or leave it empty");
}

static bool read_cards(struct line line, double *cards) {
    struct sheet_number number;
    if (!sheet_number(line.path, line.table, line.row, "cards", &number, line.error))
        return false;
    *cards = number.value;
    return isnan(*cards) ||
           (*cards >= 1 && *cards <= MOST_CARDS && *cards == floor(*cards) && !*number.unit) ||
           refuse(line, "cards", "a whole number, such as 8");
}

static bool is_given(struct line line, const char *column, double value, const char *example) {
    error_set(line.error, "it is missing; give it as %s, or name a `part` or a `run`", example);
    return value > 0 || sheet_blame(line.path, line.table, line.row, column, line.error);
}

/* Its own cells come before those of its part. */
static bool read_sheet(struct line line, struct machine *machine) {
    struct part_sheet *sheet = &machine->sheet;
    const char *architecture = csv_cell(line.table, line.row, "architecture");
    const char *kind;
    if (!kind_read(line.path, line.table, line.row, &kind, line.error))
        return false;
    sheet->kind = *kind ? kind : sheet->kind;
    sheet->architecture = *architecture ? text_copy(architecture) : sheet->architecture;
    return read_amount(line, "bandwidth", "B", "900 GB/s", &sheet->bandwidth) &&
           is_given(line, "bandwidth", sheet->bandwidth, "900 GB/s") &&
           read_share(line, "sustained", 1, &machine->sustained) &&
           (machine->sustained != 0 || refuse(line, "sustained", "88 %")) &&
           read_amount(line, "flops", "FLOP", "30 TFLOP/s", &sheet->fp32) &&
           is_given(line, "flops", sheet->fp32, "30 TFLOP/s") &&
           (sheet->fp32 < MOST_FLOPS_A_BYTE * sheet->bandwidth ||
            refuse(line, "flops", "that of fp32 without matrix units")) &&
           read_amount(line, "fp64 flops", "FLOP", "15 TFLOP/s", &sheet->fp64) &&
           read_amount(line, "memory", "B", "512 GiB", &sheet->memory);
}

static bool has_no_sheet(struct line line) {
    static const char *const columns[] = {"part", "bandwidth", "flops", "fp64 flops", "sustained"};
    error_set(line.error, "a line with a `run` is measured or scaled from it; leave this empty");
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        if (*csv_cell(line.table, line.row, columns[i]))
            return sheet_blame(line.path, line.table, line.row, columns[i], line.error);
    }
    return true;
}

static bool read_projection(struct line line, struct machine *machine) {
    bool read = read_source(line, machine) && read_method(line, machine) &&
                read_amount(line, "network watts", "W", "10 W", &machine->network_watts);
    for (int medium = 0; read && medium < MEDIA; medium++) {
        read = read_amount(line, text_format("%s rate", medium_names[medium]), "points",
                           "2.5 Gpoints/s", &machine->rates[medium]) &&
               read_share(line, text_format("%s loss", medium_names[medium]), 0.99,
                          &machine->losses[medium]);
    }
    return read;
}

struct machine machine_of_part(const struct part_sheet *part) {
    return (struct machine){part->name,     "",    "--part", "",
                            *part,          NAN,   NAN,      NO_PRICE,
                            "given",        false, NAN,      {NAN, NAN, NAN},
                            {NAN, NAN, NAN}};
}

static bool read_machine(struct line line, const struct parts *parts, const char **currency,
                         struct machine *machine) {
    static const struct part_sheet blank = {"", "", "", "", NAN, NAN, NAN, NAN, NAN, NAN};
    const char *part_name = csv_cell(line.table, line.row, "part");
    const struct part_sheet *part =
        *part_name ? part_asked_for(parts, part_name, line.error) : &blank;
    if (!part)
        return sheet_blame(line.path, line.table, line.row, "part", line.error);
    *machine = machine_of_part(part);
    machine->name = text_copy(csv_cell(line.table, line.row, "name"));
    machine->run = text_copy(csv_cell(line.table, line.row, "run"));
    machine->file = line.path;
    struct error place = {""};
    sheet_blame(line.path, line.table, line.row, *machine->run ? "run" : "name", &place);
    machine->place =
        text_format("%.*s", (int)(strlen(place.message) - strlen(": ")), place.message);
    return (*machine->name || refuse(line, "name", "a name")) &&
           (*machine->run ? has_no_sheet(line) : read_sheet(line, machine)) &&
           read_cards(line, &machine->cards) && read_projection(line, machine) &&
           price_read(line.path, line.table, line.row, currency, &machine->price, line.error);
}

/* Other columns do not matter, but one that stands for a missing one would change the answer. */
static bool has_plain_names(const char *path, const struct csv_table *table, struct error *error) {
    static const char *const others[][2] = {
        {"cards", "card gpu gpus accelerators devices sockets count"},
        {"watts", "watt power tdp kw"},
        {"price", "cost"},
        {"price per hour", "price/hour price/h price_per_hour hourly rent"}};
    for (size_t i = 0; i < COUNT_OF(others) * table->column_count; i++) {
        const char *const *names = others[i / table->column_count];
        const char *written = table->cells[i % table->column_count];
        g_auto(GStrv) words = g_strsplit(written, " ", -1);
        bool is_there = false;
        bool stands_for = false;
        for (size_t column = 0; column < table->column_count; column++)
            is_there |= text_equal(table->cells[column], *names);
        for (char **word = words; *word; word++)
            stands_for |= text_has_word(names[1], *word) || text_equal(*word, *names);
        if (stands_for && !is_there && !text_has_word("network price", *words))
            return FAIL(error,
                        "%s has a column '%s', and none named `%s`; rename it, or add that one",
                        path, written, *names);
    }
    return true;
}

bool machines_read(const char *path, const struct parts *parts, const char **currency,
                   struct machines *machines, struct error *error) {
    static const char *const required[] = {"name", "bandwidth|part|run", NULL};
    struct csv_table table;
    bool read =
        text_equal(path, PUBLISHED_MACHINES) && access(path, F_OK) != 0
            ? sheet_parse(path, published_table, strlen(published_table), required, &table, error)
            : sheet_read(path, required, &table, error);
    read = read && has_plain_names(path, &table, error);
    for (size_t row = 0; read && row < table.row_count; row++)
        read = read_machine((struct line){path, &table, row, error}, parts, currency,
                            LIST_ADD(*machines));
    csv_free(&table);
    return read;
}
