#include "tests/support/made_runs.h"

#include "base/files.h"
#include "base/text.h"
#include "tests/support/shell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *or_else(const char *text, const char *usual) {
    return text ? text : usual;
}

static bool on_cpu(const struct made_row *row) {
    return !row->device || text_equal(row->device, "cpu");
}

static void device_cells(struct csv_writer *out, const struct made_row *row) {
    const char *device = or_else(row->device, "cpu");
    const char *id = text_format("GPU-%s", device + strcspn(device, "0123456789"));
    csv_text(out, "device", device);
    csv_text(out, "device_name", or_else(row->device_name, on_cpu(row) ? "Model C" : "Model G"));
    csv_text(out, "device_id", or_else(row->id, on_cpu(row) ? "cpu" : id));
    csv_text(out, "status", or_else(row->status, "ok"));
    csv_text(out, "reason", row->status ? "it was made so" : "");
    csv_number(out, "samples", 10);
}

static void result_cells(struct csv_writer *out, const struct made_row *row, double spread) {
    const double rate = row->status ? NAN : row->rate;
    const double work = row->work > 0 ? row->work : 1e9;
    const double watts = row->watts > 0 ? row->watts : NAN;
    const char *meter = or_else(row->meter, on_cpu(row) ? "rapl" : "nvml");
    csv_number(out, "format", 1);
    csv_text(out, "case", or_else(row->name, ""));
    csv_number(out, "case_version", 1);
    csv_text(out, "size", or_else(row->size, "standard"));
    csv_text(out, "parameters", or_else(row->parameters, ""));
    csv_text(out, "input", or_else(row->input, "synthetic"));
    device_cells(out, row);
    csv_text(out, "variant", or_else(row->variant, "tuned"));
    csv_text(out, "flags", or_else(row->flags, ""));
    csv_text(out, "tuning", or_else(row->tuning, ""));
    csv_number(out, "work", work);
    csv_text(out, "unit", "cells");
    csv_number(out, "seconds", work / rate);
    csv_number(out, "rate", rate);
    csv_number(out, "rate_low", rate * (1 - spread));
    csv_number(out, "rate_high", rate * (1 + spread));
    csv_number(out, "total_seconds", work / rate + row->transfer_seconds);
    csv_number(out, "upload_seconds", on_cpu(row) ? NAN : row->transfer_seconds);
    csv_number(out, "flops", 6 * work);
    csv_number(out, "bytes", 8 * work);
    csv_number(out, "roof_fraction", row->roof_fraction > 0 ? row->roof_fraction : NAN);
    csv_number(out, "ranks", fmax(row->ranks, 1));
    csv_text(out, "split", row->ranks > 0 ? "2x2x1" : "");
    csv_number(out, "compute_seconds", row->ranks > 0 ? row->compute_share * work / rate : NAN);
    csv_number(out, "watts", watts);
    csv_number(out, "joules", watts * work / rate);
    csv_text(out, "energy_source", isnan(watts) ? "" : meter);
    csv_text(out, "energy_covers",
             isnan(watts)  ? ""
             : row->meter  ? meter
             : on_cpu(row) ? "socket"
                           : "card");
}

static void ceiling_cells(struct csv_writer *out, const struct made_row *row, double spread) {
    const char *name = or_else(row->name, "");
    csv_text(out, "ceiling", name);
    device_cells(out, row);
    csv_number(out, "value", row->rate);
    csv_number(out, "value_low", row->rate * (1 - spread));
    csv_number(out, "value_high", row->rate * (1 + spread));
    csv_text(out, "unit",
             text_equal(name, "launch")     ? "s"
             : text_starts_with(name, "fp") ? "FLOP/s"
                                            : "B/s");
}

static FILE *create(const struct made_run *run, const char *name) {
    struct error error;
    FILE *file = file_create(path_join(run->path, name), &error);
    cr_assert(file, "%s", error.message);
    return file;
}

static void write_rows(const struct made_run *run, const char *name, const struct made_row *rows,
                       void (*cells)(struct csv_writer *, const struct made_row *, double)) {
    struct csv_writer out = {create(run, name), .header = true};
    for (const struct made_row *row = rows; out.header || row->name;) {
        cells(&out, row, run->spread > 0 ? run->spread : 0.002);
        csv_end_row(&out);
        row += !out.header;
        out.header = false;
    }
    fclose(out.file);
}

static void write_machine(const struct made_run *run) {
    const char *started = text_utc(1900000000 + 86400 * (time_t)run->day);
    const char *folder = text_format("%.*s", (int)strcspn(run->path, "/"), run->path);
    struct csv_writer out = {create(run, "machine.csv")};
    fprintf(out.file, "key,value\nformat,1\nstarted,%s\nended,%s\n%s", started,
            run->unfinished ? "" : started, or_else(run->facts, ""));
    csv_text(&out, "key", "label");
    csv_text(&out, "value", or_else(run->label, folder));
    csv_end_row(&out);
    fclose(out.file);
}

void make_run(const struct made_run *run) {
    struct error error;
    cr_assert(folder_create(run->path, &error), "%s", error.message);
    write_rows(run, "results.csv", run->rows, result_cells);
    write_rows(run, "ceilings.csv", run->ceilings, ceiling_cells);
    if (run->node.name)
        write_rows(run, "together.csv",
                   (struct made_row[]){{run->node.name, run->node.rate, "node"}, {0}},
                   result_cells);
    write_machine(run);
}

double seeded_normal(unsigned *seed) {
    const double radius = (rand_r(seed) + 1.0) / (RAND_MAX + 1.0);
    return sqrt(-2 * log(radius)) * cos(2 * M_PI * rand_r(seed) / RAND_MAX);
}
