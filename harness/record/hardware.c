/* A run's devices as pieces of hardware, whatever their APIs. run.h declares these. */
#include "harness/record/run.h"

#include <math.h>

bool device_is_physical(const struct stored_run *run, const struct stored_device *device) {
    for (const struct stored_device *earlier = run->devices.items; *device->id && earlier < device;
         earlier++) {
        if (text_equal(earlier->id, device->id) && !text_equal(device->id, "cpu"))
            return false;
    }
    const struct stored_rows rows = run->results.count > 0 ? run->results : run->ceilings;
    bool measured = false;
    FOR_EACH (row, rows)
        measured |= text_equal(row->device, device->handle) && !row_is_emulated(row);
    return measured;
}

bool run_has_measured(const struct stored_run *run, const char *id) {
    FOR_EACH (device, run->devices) {
        if (text_equal(device->id, id) && device_is_physical(run, device))
            return true;
    }
    return false;
}

bool row_is_on(const struct stored_row *row, const struct stored_device *device) {
    return !row_is_emulated(row) && (text_equal(row->device, device->handle) ||
                                     (*device->id && text_equal(row->device_id, device->id)));
}

bool rows_are_alike(const struct stored_row *a, const struct stored_row *b) {
    return a->file == b->file && rows_share_problem(a, b) && text_equal(a->variant, b->variant) &&
           !islessgreater(a->ranks, b->ranks) && text_equal(a->sweep, b->sweep);
}

const struct stored_row *best_row_on(const struct stored_run *run,
                                     const struct stored_device *device,
                                     const struct stored_row *model) {
    const struct stored_row *best = NULL;
    FOR_EVERY_ROW (row, run) {
        const bool is_its = text_equal(row->device, device->handle) ||
                            (!text_equal(device->id, "cpu") && row_is_on(row, device));
        if (is_its && rows_are_alike(row, model) &&
            (!best || (row->ok && !(row->rate <= best->rate))))
            best = row;
    }
    return best;
}

const struct stored_row *best_ceiling_on(const struct stored_run *run,
                                         const struct stored_device *device, const char *name) {
    const struct stored_row *best = NULL;
    FOR_EACH (row, run->ceilings) {
        if (row->ok && text_equal(row->name, name) && row_is_on(row, device) &&
            (!best || row->rate > best->rate))
            best = row;
    }
    return best;
}
