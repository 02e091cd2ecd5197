/* Whether a run's figures follow from its samples. */
#include "suite/tender/audit.h"

#include <stdlib.h>

/* A spreadsheet keeps 15 digits. */
static bool agree(double a, double b) {
    return (isnan(a) && isnan(b)) || fabs(a - b) <= 1e-9 * fabs(b);
}

static const char *first_mismatch(const struct stored_row *row, const struct samples *samples) {
    const struct estimate seconds = estimate_median(samples);
    const double work = row->work;
    if (samples->count == 0 || row->samples != (double)samples->count)
        return "number of samples";
    if (!agree(row->rate, work / seconds.median) ||
        (row->file != RUN_CEILINGS && !agree(row->seconds, seconds.median)))
        return "rate";
    if (!agree(row->rate_low, work / seconds.high) || !agree(row->rate_high, work / seconds.low))
        return "interval";
    const double transfers = fmax(row->upload_seconds + row->download_seconds, 0);
    if (row->file == RUN_RESULTS &&
        !agree(row->total_seconds, fmin(seconds.median + transfers, row->streamed_seconds)))
        return "host-to-host time";
    /* Energy has a pass of its own, whose jobs take about as long as the samples'. */
    if (row->file == RUN_RESULTS && fabs(log(row->watts * seconds.median / row->joules)) >
                                        (text_equal(row->energy_source, "model") ? 1e-9 : log(10)))
        return "power";
    const double done = text_starts_with(row->bound, "fp") ? row->flops : row->bytes;
    if (row->file == RUN_RESULTS && !agree(row->roof_fraction, done / seconds.median / row->roof))
        return "share of the roof";
    return row->file == RUN_RESULTS && !(row->error <= row->tolerance) &&
                   !(row_is_of_program(row) && row_has(row, FLAG_UNCHECKED))
               ? "status, given its error,"
               : NULL;
}

static void check_total(struct audit *audit, const struct stored_row *total) {
    double sum = 0;
    FOR_EACH (row, total->run->together)
        sum += row != total && rows_share_problem(row, total) ? row->rate : 0;
    if (!agree(total->rate, sum))
        audit_add(audit, MARK_FAIL, "samples",
                  "%s: the node's total of %s is not the sum of its devices", total->run->path,
                  total->name);
}

static size_t check_rows(struct audit *audit, struct stored_rows rows,
                         const struct details *details) {
    size_t checked = 0;
    FOR_EACH (row, rows) {
        if (islessgreater(row->row, (double)row->index + 1)) {
            audit_add(audit, MARK_FAIL, "samples",
                      "%s/%s: rows were removed or moved before line %zu", row->run->path,
                      run_files[row->file].name, row->line);
            break;
        }
        if (row->ok && text_equal(row->device, "node")) {
            check_total(audit, row);
        } else if (row->ok) {
            const struct samples samples = samples_of(details, row);
            const char *mismatch = first_mismatch(row, &samples);
            checked++;
            if (mismatch)
                audit_add(audit, MARK_FAIL, "samples",
                          "%s/%s: line %zu: the %s of %s on %s does not follow from its samples",
                          row->run->path, run_files[row->file].name, row->line, mismatch, row->name,
                          row->device);
        }
    }
    return checked;
}

bool audit_samples(struct audit *audit, struct error *error) {
    const size_t failures = audit->failures;
    size_t checked = 0;
    bool read = true;
    for (size_t i = 0; read && i < audit->runs->count; i++) {
        const struct stored_run *run = audit->runs->items[i];
        struct details samples;
        struct details load = {0};
        read = details_read(run, RUN_SAMPLES, &samples, error) &&
               details_read(run, RUN_LOAD, &load, error);
        if (read)
            checked += check_rows(audit, run->results, &samples) +
                       check_rows(audit, run->ceilings, &samples) +
                       check_rows(audit, run->together, &load);
        free(samples.items);
        free(load.items);
    }
    if (read && checked > 0 && audit->failures == failures)
        audit_add(audit, MARK_PASS, "samples", "%s",
                  checked > 1 ? text_format("all %zu rates follow from their samples", checked)
                              : "the one rate follows from its samples");
    return read;
}
