#include "harness/record/overview.h"

#include "harness/record/references.h"
#include "harness/record/remarks.h"

#include <math.h>
#include <stdlib.h>

static bool is_cpu(const struct stored_device *device) {
    return text_equal(device->handle, "cpu");
}

/* The host under OpenCL stands in only where it did not run as the cpu. */
static bool has_column(const struct stored_run *run, const struct stored_device *device) {
    const struct stored_device *cpu = stored_device(run, "cpu");
    return device_is_physical(run, device) || (text_equal(device->id, "cpu") && !is_cpu(device) &&
                                               !(cpu && device_is_physical(run, cpu)));
}

/* The same part if there is one, or else a card or the widest CPU. Among equals, one with the same
 * kernels, and then the latest. */
static struct overview_column choose_reference(const struct overview_column *column,
                                               const struct stored_runs *references) {
    struct overview_column chosen = {0};
    double best = 0;
    FOR_EACH (run, *references) {
        FOR_EACH (device, (*run)->devices) {
            if (!device_is_physical(*run, device) || is_cpu(device) != is_cpu(column->device) ||
                runs_are_one(*run, column->run))
                continue;
            const double fit =
                0.5 * runs_share_kernels(*run, column->run) +
                (devices_are_same_part(column->run, column->device, *run, device) ? 1e9
                 : is_cpu(device) ? fmax(stored_fact_number(*run, "cpu.threads"), 1)
                                  : 1);
            if (fit >= best)
                chosen = (struct overview_column){*run, device};
            best = fmax(best, fit);
        }
    }
    return chosen;
}

/* Returns how many of the rows it rests on. */
static size_t take_index(struct overview_column *column, struct stored_rows rows,
                         struct overview_column reference) {
    double sum = 0;
    size_t count = 0;
    FOR_EACH (row, rows) {
        const bool counts =
            row->file == RUN_CEILINGS ? text_has_word("copy fp32", row->name) : row_is_ranked(row);
        if (!counts || !row->ok || best_row_on(row->run, column->device, row) != row)
            continue;
        const struct stored_row *other = best_row_on(reference.run, reference.device, row);
        if (other && other->ok) {
            sum += log(row->rate / other->rate);
            count++;
        }
    }
    column->index = count > 0 ? exp(sum / (double)count) : NAN;
    return count;
}

static void add_column(struct overview *overview, const struct stored_run *run,
                       const struct stored_device *device, const struct stored_runs *references) {
    struct overview_column *column = LIST_ADD(overview->columns);
    *column = (struct overview_column){run, device, "", NAN, ""};
    FOR_EACH (other, run->devices) {
        if (other != device && *device->id && !text_equal(device->id, "cpu") &&
            text_equal(other->id, device->id))
            text_add(&column->other_apis, " and ", "%s", other->handle);
    }
    const struct overview_column reference = choose_reference(column, references);
    if (!reference.run || !device_is_physical(run, device))
        return;
    const size_t cases = take_index(column, run->results, reference);
    const size_t ceilings = cases > 0 ? 0 : take_index(column, run->ceilings, reference);
    const size_t count = cases + ceilings;
    if (count > 0)
        column->index_basis =
            text_format("%zu %s%s, where 1 is the %s of '%s'", count, cases ? "case" : "ceiling",
                        count > 1 ? "s" : "", is_cpu(device) ? "CPU" : "card", reference.run->name);
}

static const char *label_of(const struct stored_row *row, const struct stored_runs *runs) {
    const char *label = row_title(row);
    if (row->file == RUN_CEILINGS)
        return label;
    if (!text_equal(row->variant, "tuned"))
        text_add(&label, " ", "%s", row->variant);
    if (row->ranks > 1)
        text_add(&label, ", ", "%g ranks", row->ranks);
    bool one_problem = true;
    FOR_EACH (run, *runs) {
        FOR_EACH (other, (*run)->results)
            one_problem &= *other->sweep || row_is_emulated(other) != row_is_emulated(row) ||
                           !text_equal(other->name, row->name) || rows_share_problem(other, row);
    }
    return one_problem ? label : text_format("%s, %s", label, row->size);
}

/* The prefix is that of the slowest column, so that no cell starts with a zero. */
static void add_line(struct overview *overview, const struct stored_row *row,
                     const struct stored_runs *runs) {
    FOR_EACH (line, overview->lines) {
        if (rows_are_alike(line->model, row))
            return;
    }
    double least = NAN;
    bool is_shown = false;
    FOR_EACH (column, overview->columns) {
        const struct stored_row *cell = best_row_on(column->run, column->device, row);
        is_shown |= cell != NULL;
        least = fmin(least, cell ? cell->rate : NAN);
        overview->has_uncertain_cell |= cell && cell->ok && row_is_uncertain(cell);
    }
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    const int power = (int)fmin(fmax(floor(log10(least) / 3), 0), 4);
    const char *unit =
        text_format("%s%s%s", prefixes[power], row->unit, row->file == RUN_CEILINGS ? "" : "/s");
    const double period = rate_period(least, &unit);
    if (is_shown)
        *LIST_ADD(overview->lines) =
            (struct overview_line){row, label_of(row, runs), pow(1000, power) / period, unit};
}

static void add_ceilings(struct overview *overview, const char *name,
                         const struct stored_runs *runs) {
    FOR_EACH (run, *runs) {
        FOR_EACH (row, (*run)->ceilings) {
            if (text_equal(row->name, name))
                add_line(overview, row, runs);
        }
    }
}

void overview_make(struct overview *overview, const struct stored_runs *runs,
                   const struct stored_runs *references) {
    *overview = (struct overview){0};
    bool has_triad = false;
    FOR_EACH (run, *runs) {
        FOR_EACH (device, (*run)->devices) {
            if (has_column(*run, device))
                add_column(overview, *run, device, references);
            has_triad |= stored_ceiling(*run, device->handle, "triad") != NULL;
        }
    }
    FOR_EACH (run, *runs) {
        FOR_EACH (row, (*run)->results) {
            if (!*row->sweep)
                add_line(overview, row, runs);
        }
    }
    const bool has_cases = overview->lines.count > 0;
    static const char *const ceilings[] = {"triad",       "read",   "copy",        "update",
                                           "fp32",        "fp64",   "matrix-fp64", "matrix-tf32",
                                           "matrix-bf16", "upload", "download",    NULL};
    for (const char *const *name = ceilings; *name; name++) {
        if (!has_cases ||
            text_has_word(has_triad ? "triad fp32 upload" : "copy fp32 upload", *name))
            add_ceilings(overview, *name, runs);
    }
}

void overview_free(struct overview *overview) {
    free(overview->columns.items);
    free(overview->lines.items);
}

const char *overview_number(double value) {
    return text_fixed(value, isnan(value) ? 0 : (int)fmax(2 - floor(log10(value * 1.0005)), 0));
}

const char *overview_cell(const struct overview_column *column, const struct overview_line *line) {
    const struct stored_row *row = best_row_on(column->run, column->device, line->model);
    if (!row || !row->ok)
        return row ? status_name(row->status) : "-";
    return text_format("%s%s", row_is_uncertain(row) ? "~" : "",
                       overview_number(row->rate / line->scale));
}

const char *overview_device_text(const struct overview_column *column) {
    const char *text = column->device->name;
    const char *threads = stored_fact(column->run, "cpu.threads");
    if (is_cpu(column->device) && *threads)
        text_add(&text, ", ", "%s thread%s", threads, text_equal(threads, "1") ? "" : "s");
    if (*column->other_apis)
        text_add(&text, "; ", "it is also %s, and the faster API counts", column->other_apis);
    return text;
}
