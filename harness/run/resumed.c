#include "harness/run/resumed.h"

#include "base/hash.h"
#include "harness/record/soundness.h"

#include <string.h>

static bool is_of(const struct stored_row *row, const struct problem *problem) {
    return text_equal(row->name, problem->bench->name) &&
           text_equal(row->size, problem->size_name) &&
           text_equal(row->parameters, problem->parameters);
}

const struct stored_row *resumed_row(const struct stored_run *earlier,
                                     const struct scheduled_row *step) {
    if (!earlier)
        return NULL;
    FOR_EACH (row, earlier->results) {
        if (is_of(row, step->problem) && text_equal(row->device, step->device->handle) &&
            text_equal(row->variant, step->variant->name) &&
            text_equal(row->sweep, step->sweep ? step->sweep : "") &&
            (isnan(row->threads) || row->threads == step->device->units))
            return row;
    }
    return NULL;
}

bool resumed_has(const struct stored_run *earlier, enum run_file file,
                 const struct problem *problem) {
    if (!earlier)
        return false;
    FOR_EVERY_ROW (row, earlier) {
        if (row->file == file && is_of(row, problem))
            return true;
    }
    return false;
}

size_t resumed_failures(const struct stored_run *earlier) {
    size_t failures = 0;
    FOR_EVERY_ROW (row, earlier)
        failures += row_fails_run(row);
    return failures;
}

const char *schedule_hash(const struct row_schedule *schedule, const struct run_request *request,
                          const struct inventory *inventory) {
    const char *hash = "";
    for (size_t i = 0; i < request->case_count + inventory->chosen_count; i++) {
        const char *text;
        if (i < request->case_count) {
            const struct problem *problem = &schedule->problems[i][request->size];
            text = text_format("%s %s %s %s", hash, problem->bench->name, problem->parameters,
                               problem->input_name);
        } else {
            const struct device_info *device = inventory->chosen[i - request->case_count];
            text = text_format("%s %s %s %s %d", hash, device->handle, device->name, device->id,
                               device->units);
        }
        hash = hash_text(text, strlen(text));
    }
    return hash;
}
