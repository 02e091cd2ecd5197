#include "suite/earlier_picks.h"

static bool is_same_work(const struct stored_row *row, const struct task *task) {
    return row->ok && text_equal(row->name, task_name(task)) &&
           text_starts_with(row->device, task->device->backend) &&
           (text_equal(row->device_name, task->device->name) ||
            text_equal(row->device_id, task->device->id)) &&
           (row->kind == ROW_CEILING || (text_equal(row->variant, task->variant->name) &&
                                         text_equal(row->parameters, task->problem->parameters)));
}

/* Of several that fit, the one from the very same card and number of threads. */
static const char *find(const void *context, const struct task *task, bool is_ceiling) {
    const struct stored_run *run = context;
    const char *shape = NULL;
    int best = -1;
    FOR_EACH_ROW (row, is_ceiling ? run->ceilings : run->results) {
        const int likeness =
            text_equal(row->device_id, task->device->id) + (row->threads == task->device->units);
        if (is_same_work(row, task) && likeness > best) {
            shape = row_text(row, "tuning");
            best = likeness;
        }
    }
    return shape;
}

struct earlier_picks earlier_picks_of(const struct stored_run *run) {
    return (struct earlier_picks){find, run};
}
