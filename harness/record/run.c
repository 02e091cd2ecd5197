#include "harness/record/run.h"

#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/workload.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool complete_row(struct stored_row *row, struct error *error) {
    if (row->file == RUN_CEILINGS) {
        const bool latency = text_equal(row->unit, "s");
        row->rate = latency ? 1 / row->value : row->value;
        row->rate_low = latency ? 1 / row->value_high : row->value_low;
        row->rate_high = latency ? 1 / row->value_low : row->value_high;
    }
    row->ranks = fmax(row->ranks, 1);
    row->ok = row->status == STATUS_OK;
    if (!row->ok)
        row->rate = row->rate_low = row->rate_high = NAN;
    return !row->ok ||
           (row->rate > 1e-30 && row->rate < 1e30 && !(row->rate_low <= 0) &&
            !(row->rate_high > 1e30)) ||
           FAIL(error,
                "%s/%s: line %zu, column %s: a row that is ok needs a positive value and interval",
                row->run->path, run_files[row->file].name, row->line,
                row->file == RUN_CEILINGS ? "value" : "rate");
}

const struct stored_device *stored_device(const struct stored_run *run, const char *handle) {
    for (size_t i = 0; i < run->devices.count; i++) {
        if (text_equal(run->devices.items[i].handle, handle))
            return &run->devices.items[i];
    }
    return NULL;
}

static bool read_rows(struct stored_run *run, enum run_file file, struct stored_rows *rows,
                      struct error *error) {
    rows->items = lines_read(run->path, file, &rows->count, error);
    bool read = rows->items != NULL;
    for (size_t i = 0; read && i < rows->count; i++) {
        struct stored_row *row = &rows->items[i];
        row->run = run;
        row->file = file;
        row->index = i;
        read = complete_row(row, error);
        if ((file == RUN_RESULTS || file == RUN_CEILINGS) && !stored_device(run, row->device))
            *LIST_ADD(run->devices) =
                (struct stored_device){row->device, row->device_name, row->device_id};
    }
    return read;
}

struct stored_run *stored_run_load(const char *folder, struct error *error) {
    struct stored_run *run = list_of(1, sizeof *run);
    run->path = folder = text_copy(folder);
    if (read_rows(run, RUN_RESULTS, &run->results, error) &&
        read_rows(run, RUN_CEILINGS, &run->ceilings, error) &&
        read_rows(run, RUN_TOGETHER, &run->together, error) &&
        read_rows(run, RUN_SURVEY, &run->survey, error) &&
        read_rows(run, RUN_ROUNDS, &run->rounds, error))
        run->facts.items = lines_read(folder, RUN_MACHINE, &run->facts.count, error);
    if (!run->facts.items) {
        stored_run_free(run);
        return NULL;
    }
    struct stat status = {0};
    stat(folder, &status);
    run->volume = status.st_dev;
    run->inode = status.st_ino;
    run->name = stored_fact(run, "label");
    run->name = *run->name ? run->name : stored_fact(run, "host");
    run->name = *run->name ? run->name : run->path;
    run->started = stored_fact(run, "started");
    const char *first_row = run->results.count ? run->results.items->started : "";
    if (!*run->started ||
        (isnan(text_to_moment(run->started)) && !isnan(text_to_moment(first_row))))
        run->started = first_row;
    run->moment = text_to_moment(run->started);
    run->finished = *stored_fact(run, "ended");
    return run;
}

void stored_run_free(struct stored_run *run) {
    if (!run)
        return;
    free(run->facts.items);
    free(run->results.items);
    free(run->ceilings.items);
    free(run->together.items);
    free(run->survey.items);
    free(run->rounds.items);
    free(run->devices.items);

    free(run);
}

const struct stored_row *row_after(const struct stored_run *run, const struct stored_row *row) {
    const struct stored_rows files[] = {run->results, run->ceilings, run->together, run->survey};
    size_t file = !row || row->file == RUN_RESULTS ? 0
                  : row->file == RUN_CEILINGS      ? 1
                  : row->file == RUN_TOGETHER      ? 2
                                                   : 3;
    for (size_t index = row ? row->index + 1 : 0; file < COUNT_OF(files); file++, index = 0) {
        if (index < files[file].count)
            return &files[file].items[index];
    }
    return NULL;
}

const char *stored_fact(const struct stored_run *run, const char *key) {
    FOR_EACH (fact, run->facts) {
        if (text_equal(fact->key, key))
            return fact->value;
    }
    return "";
}

const char *stored_device_fact(const struct stored_run *run, const char *device, const char *key) {
    return stored_fact(run, text_format("%s.%s", device, key));
}

double stored_fact_number(const struct stored_run *run, const char *key) {
    double value = 0;
    return text_to_number(stored_fact(run, key), &value) ? value : NAN;
}

bool round_is_of(const struct stored_row *round, const struct stored_row *row) {
    return round->row == row->row && text_equal(round->name, row->name) &&
           text_equal(round->kind, "ceiling") == (row->file == RUN_CEILINGS);
}

bool row_is_of_program(const struct stored_row *row) {
    return text_starts_with(row->parameters, PROGRAM_KEY "=");
}

const char *row_title(const struct stored_row *row) {
    return row_has(row, FLAG_UNCHECKED) ? text_format("%s (unchecked)", row->name) : row->name;
}

bool rows_share_problem(const struct stored_row *a, const struct stored_row *b) {
    return text_equal(a->name, b->name) && !islessgreater(a->case_version, b->case_version) &&
           text_equal(a->size, b->size) && text_equal(a->parameters, b->parameters) &&
           text_equal(a->input, b->input);
}

bool row_is_emulated(const struct stored_row *row) {
    return row_has(row, FLAG_UNRANKED) ||
           (text_equal(row->device_id, "cpu") && !text_equal(row->device, "cpu"));
}

bool row_is_ranked(const struct stored_row *row) {
    return text_equal(row->variant, "tuned") && !*row->sweep && !row_is_emulated(row) &&
           row->ranks == 1;
}

bool row_is_first_of_device(const struct stored_row *row) {
    for (const struct stored_row *earlier = row - row->index; earlier < row; earlier++) {
        if (text_equal(earlier->device, row->device))
            return false;
    }
    return true;
}

static const char *value_among(const char *words, const char *key) {
    const char *value = "";
    for (const char *next = words; *next; next += strspn(next, " ")) {
        const size_t length = strcspn(next, " ");
        if (text_starts_with(next, key) && next[strlen(key)] == '=')
            value = text_format("%.*s", (int)(length - strlen(key) - 1), next + strlen(key) + 1);
        next += length;
    }
    return value;
}

const char *row_parameter(const struct stored_row *row, const char *key) {
    return value_among(row->parameters, key);
}

double row_parameter_number(const struct stored_row *row, const char *key) {
    double value = 0;
    return text_to_number(row_parameter(row, key), &value) ? value : NAN;
}

double row_figure(const struct stored_row *row, const char *key) {
    double value = 0;
    return text_to_number(value_among(row->figures, key), &value) ? value : NAN;
}

struct transfers row_transfers(const struct stored_row *row) {
    const struct bench_case *bench = case_named(row->name);
    const double share = bench && bench->steps_in_use > 0
                             ? fmin(row_parameter_number(row, "steps") / bench->steps_in_use, 1)
                             : 1;
    const double all = row->upload_seconds + row->download_seconds;
    const double unhidden = fmax(fmin((row->streamed_seconds - row->seconds) / all, 1), 0);
    return (struct transfers){share * unhidden * fmax(row->upload_seconds, 0),
                              share * unhidden * fmax(row->download_seconds, 0)};
}

double row_seconds_in_use(const struct stored_row *row) {
    const struct transfers transfers = row_transfers(row);
    return row->seconds + transfers.upload_seconds + transfers.download_seconds;
}

const struct stored_row *stored_ceiling(const struct stored_run *run, const char *device,
                                        const char *name) {
    FOR_EACH (row, run->ceilings) {
        if (text_equal(row->device, device) && text_equal(row->name, name))
            return row;
    }
    return NULL;
}

bool details_read(const struct stored_run *run, enum run_file file, struct details *details,
                  struct error *error) {
    details->items = lines_read(run->path, file, &details->count, error);
    return details->items != NULL;
}

static bool detail_is_of(const struct detail *detail, const struct stored_row *row) {
    if (islessgreater(detail->row, row->row) || !text_equal(detail->name, row->name) ||
        !text_equal(detail->device, row->device) ||
        text_equal(detail->kind, "ceiling") != (row->file == RUN_CEILINGS))
        return false;
    return detail->row == row->row || row->file != RUN_RESULTS ||
           (text_equal(detail->variant, row->variant) && text_equal(detail->size, row->size));
}

const struct detail *detail_next(const struct details *details, const struct detail *from,
                                 const struct stored_row *row) {
    for (; from && from < details->items + details->count; from++) {
        if (detail_is_of(from, row))
            return from;
    }
    return NULL;
}

struct samples samples_of(const struct details *samples, const struct stored_row *row) {
    struct samples found = {0};
    FOR_EACH_DETAIL (sample, samples, row) {
        if (found.count < MAX_SAMPLES)
            found.values[found.count++] = sample->seconds;
    }
    return found;
}
