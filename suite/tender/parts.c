#include "suite/tender/parts.h"

#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/record/references.h"
#include "suite/tender/amounts.h"

#include "base/near.h"
#include "base/sheet.h"
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

extern const char parts_table[];

bool kind_read(const char *path, const struct csv_table *table, size_t row, const char **kind,
               struct error *error) {
    const char *written = csv_cell(table, row, "kind");
    *kind = !*written ? "" : strcasecmp(written, "cpu") == 0 ? "cpu" : "gpu";
    error_set(error, "'%s' will not do; write cpu or gpu", written);
    return strcasecmp(written, *kind) == 0 || sheet_blame(path, table, row, "kind", error);
}

static bool read_part(const char *path, const struct csv_table *table, size_t row,
                      struct part_sheet *part, struct error *error) {
    const char *ecc = csv_cell(table, row, "ecc");
    *part = (struct part_sheet){
        text_copy(csv_cell(table, row, "name")), text_copy(csv_cell(table, row, "known as")),
        .architecture = text_copy(csv_cell(table, row, "architecture")),
        .has_ecc = strcasecmp(ecc, "yes") == 0 || strcasecmp(ecc, "on") == 0};
    /* A rate below its least has lost its unit. */
    const struct {
        const char *column, *unit, *example;
        double least, *value;
    } cells[] = {{"units", "", "132", 1, &part->units},
                 {"bandwidth", "B", "900 GB/s", 1e6, &part->bandwidth},
                 {"fp32", "FLOP", "30 TFLOP/s", 1e6, &part->fp32},
                 {"fp64", "FLOP", "15 TFLOP/s", 1e6, &part->fp64},
                 {"memory", "B", "80 GB", 1e6, &part->memory},
                 {"bf16", "FLOP", "300 TFLOP/s", 1e6, &part->bf16},
                 {"watts", "W", "350", 1, &part->watts},
                 {"channels", "", "12", 1, &part->channels},
                 {"link generation", "", "5", 1, &part->link_generation},
                 {"link lanes", "", "16", 1, &part->link_lanes}};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        struct sheet_number number;
        if (!sheet_number(path, table, row, cells[i].column, &number, error))
            return false;
        *cells[i].value =
            number.value * (*cells[i].unit ? unit_factor(number.unit, cells[i].unit) : 1);
        if (isnan(number.value) || *cells[i].value >= cells[i].least)
            continue;
        error_set(error, "'%s' will not do; write it as %s", csv_cell(table, row, cells[i].column),
                  cells[i].example);
        return sheet_blame(path, table, row, cells[i].column, error);
    }
    return kind_read(path, table, row, &part->kind, error);
}

/* Without a path, the shipped table. */
static bool add_table(const char *path, struct parts *parts, struct error *error) {
    static const char *const required[] = {"name", "bandwidth", NULL};
    struct csv_table table;
    bool read =
        path ? sheet_read(path, required, &table, error)
             : sheet_parse("parts.csv", parts_table, strlen(parts_table), required, &table, error);
    for (size_t row = 0; read && row < table.row_count; row++)
        read = read_part(path ? path : "parts.csv", &table, row, LIST_ADD(*parts), error);
    csv_free(&table);
    return read;
}

bool parts_read(struct parts *parts, struct error *error) {
    const char *own = site_path("parts.csv");
    return (!own || add_table(own, parts, error)) && add_table(NULL, parts, error);
}

const struct part_sheet *part_named(const struct parts *parts, const char *device_name) {
    FOR_EACH (part, *parts) {
        g_auto(GStrv) names = g_strsplit(text_format("%s|%s", part->name, part->known_as), "|", -1);
        for (char **name = names; *name; name++) {
            if (*device_name && strcasecmp(g_strstrip(*name), device_name) == 0)
                return part;
        }
    }
    return NULL;
}

const struct part_sheet *part_asked_for(const struct parts *parts, const char *name,
                                        struct error *error) {
    const struct part_sheet *found = part_named(parts, name);
    if (found)
        return found;
    struct names known = {0};
    FOR_EACH (part, *parts)
        names_add(&known, part->name);
    error_set(error, "there is no part '%s'; %s. `archbench list parts` shows all", name,
              suggest(name, &known));
    free(known.items);
    return NULL;
}
