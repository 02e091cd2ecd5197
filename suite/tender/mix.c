#include "suite/tender/mix.h"

#include "base/library.h"
#include "base/list.h"
#include "base/sheet.h"
#include "base/sizes.h"
#include "benchmarks/workload.h"
#include "harness/record/references.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

struct names known_cases(const struct stored_runs *runs) {
    struct names names = {0};
    for (size_t i = 0; case_at(i); i++)
        names_add(&names, case_at(i)->name);
    for (size_t i = 0; i < runs->count; i++) {
        FOR_EACH (row, runs->items[i]->results)
            names_add(&names, row->name);
    }
    return names;
}

static bool add_cases(struct mix *mix, const char *name, double weight, const struct names *known,
                      struct error *error) {
    const char *exact = names_find(known, name);
    const size_t first = mix->count;
    for (size_t i = 0; i < known->count; i++) {
        const char *candidate = known->items[i];
        if (exact ? candidate != exact
                  : !*name || strncasecmp(candidate, name, strlen(name)) != 0 ||
                        candidate[strlen(name)] != '-')
            continue;
        for (size_t j = 0; j < first; j++) {
            if (mix->items[j].name == candidate)
                return FAIL(error, "%s has a weight already; give it once", candidate);
        }
        *LIST_ADD(*mix) = (struct mix_case){candidate};
    }
    for (size_t i = first; i < mix->count; i++)
        mix->items[i].weight = weight / (double)(mix->count - first);
    return mix->count > first ||
           FAIL(error, "there is no case '%s'; %s", name, suggest(name, known));
}

static bool read_rows(const char *path, const struct csv_table *table, const struct names *known,
                      struct mix *mix, struct error *error) {
    struct sheet_number first = {0};
    double total = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        struct sheet_number weight;
        if (!sheet_number(path, table, row, "weight", &weight, error))
            return false;
        first = row == 0 ? weight : first;
        if (!(weight.value >= 0) || !text_equal(weight.unit, first.unit) ||
            (*weight.unit && !text_equal(weight.unit, "%"))) {
            error_set(error, "'%s' is no weight; give each as a number from 0 up, or each in %%",
                      csv_cell(table, row, "weight"));
            return sheet_blame(path, table, row, "weight", error);
        }
        if (!add_cases(mix, csv_cell(table, row, "case"), weight.value, known, error))
            return sheet_blame(path, table, row, "case", error);
        total += weight.value;
    }
    size_t kept = 0;
    for (size_t i = 0; i < mix->count; i++) {
        mix->items[kept] = mix->items[i];
        mix->items[kept].weight /= total;
        kept += mix->items[kept].weight > 0;
    }
    mix->count = kept;
    return total > 0 || FAIL(error, "%s: all its weights are 0", path);
}

/* A folder of that name is no mix, but a pipe may be. NULL on failure. */
static const char *find_mix(const char *name, struct error *error) {
    if (strchr(name, '/') || text_equal(name, "-") ||
        (g_file_test(name, G_FILE_TEST_EXISTS) && !g_file_test(name, G_FILE_TEST_IS_DIR)))
        return name;
    const char *const folders[] = {site_path("mixes"), shipped_folder("mixes")};
    struct names known = {0};
    const char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(folders); i++) {
        g_autoptr(GDir) folder = folders[i] ? g_dir_open(folders[i], 0, NULL) : NULL;
        for (const char *file; folder && (file = g_dir_read_name(folder));) {
            if (!g_str_has_suffix(file, ".csv"))
                continue;
            const char *stem = text_format("%.*s", (int)(strlen(file) - strlen(".csv")), file);
            names_add(&known, stem);
            found = strcasecmp(stem, name) == 0 ? path_join(folders[i], file) : found;
        }
    }
    error_set(error, "there is no file or mix '%s'; %s", name, suggest(name, &known));
    free(known.items);
    return found;
}

bool mix_read(const char *name, const struct offers *offers, struct mix *mix, struct error *error) {
    const char *path = find_mix(name, error);
    if (!path)
        return false;
    struct csv_table table;
    struct stored_runs runs = {0};
    FOR_EACH (offer, *offers) {
        FOR_EACH (run, *offer)
            *LIST_ADD(runs) = (struct stored_run *)*run;
    }
    struct names known = known_cases(&runs);
    free(runs.items);
    const bool read =
        sheet_read(path, (const char *const[]){"case", "weight", NULL}, &table, error) &&
        read_rows(path, &table, &known, mix, error);
    csv_free(&table);
    free(known.items);
    return read;
}

/* A case's name starts with its workload's. */
static bool same_workload(const char *a, const char *b) {
    const size_t length = strcspn(a, "-");
    return length == strcspn(b, "-") && strncmp(a, b, length) == 0;
}

void mix_weigh_by_workload(struct mix *mix) {
    double total = 0;
    for (size_t i = 0; i < mix->count; i++) {
        double siblings = 0;
        for (size_t j = 0; j < mix->count; j++)
            siblings += same_workload(mix->items[i].name, mix->items[j].name);
        mix->items[i].weight = 1 / siblings;
        total += mix->items[i].weight;
    }
    for (size_t i = 0; i < mix->count; i++)
        mix->items[i].weight /= total;
}
