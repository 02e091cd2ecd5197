#include "benchmarks/rtm/store.h"

enum { KERNEL_QUEUE, TRANSFER_QUEUE };

/* A store's marks. Slots take turns at two halves of its staging, each with a mark of its own. */
enum { READY, MOVED, MARKS = MOVED + 2 };

/* Beside those in use, one is on its way and one has arrived. */
static size_t fewest_resident(struct store_shape shape) {
    return size_min(shape.used_at_once + 2, shape.slots);
}

static size_t fewest_bytes(struct store_shape shape) {
    return size_multiply(fewest_resident(shape), shape.slot_bytes);
}

void stores_plan(const struct store_shape *shapes, size_t count, size_t room, struct plan *plan) {
    size_t staging = 0;
    for (size_t i = 0; i < count; i++)
        room -= size_min(fewest_bytes(shapes[i]), room);
    for (const struct store_shape *shape = shapes; shape < shapes + count; shape++) {
        if (store_bytes(*shape) == 0)
            continue;
        const size_t more =
            size_min(room / shape->slot_bytes, shape->slots - fewest_resident(*shape));
        const size_t resident = fewest_resident(*shape) + more;
        room -= more * shape->slot_bytes;
        plan->buffer_bytes[shape->buffer] = size_multiply(resident, shape->slot_bytes);
        plan->spill_bytes =
            size_add(plan->spill_bytes, size_multiply(shape->slots - resident, shape->slot_bytes));
        if (resident < shape->slots)
            staging = size_add(staging, size_multiply(2, shape->slot_bytes));
    }
    plan->staging_bytes = size_max(plan->staging_bytes, staging);
}

void stores_open(const struct store_shape *shapes, size_t count, struct stepper *stepper,
                 struct store *stores) {
    struct store store = {stepper};
    for (size_t i = 0; i < count; i++) {
        store.shape = shapes[i];
        store.count = shapes[i].slots;
        store.resident =
            stepper->job->planned_bytes[shapes[i].buffer] / size_max(shapes[i].slot_bytes, 1);
        stores[i] = store;
        store.first_mark += MARKS;
        store.spill_offset += (store.count - store.resident) * shapes[i].slot_bytes;
        store.staging_offset += store.resident < store.count ? 2 * shapes[i].slot_bytes : 0;
    }
}

/* Also for slots before the first, whose numbers have wrapped. */
static bool is_spilled(const struct store *store, size_t slot) {
    return slot < store->count && slot + store->resident < store->count;
}

static char *staged(const struct store *store, size_t slot) {
    return (char *)store->stepper->job->staging.data + store->staging_offset +
           slot % 2 * store->shape.slot_bytes;
}

static int moved_mark(const struct store *store, size_t slot) {
    return store->first_mark + MOVED + (int)(slot % 2);
}

static size_t spill_place(const struct store *store, size_t slot) {
    return store->spill_offset + slot * store->shape.slot_bytes;
}

static void transfer(const struct store *store, size_t slot, bool is_upload) {
    struct job *job = store->stepper->job;
    struct device *device = job->device;
    const struct buffer *buffer = &job->buffers[store->shape.buffer];
    stepper_flush(store->stepper);
    device_mark(device, store->first_mark + READY);
    device->queue = TRANSFER_QUEUE;
    device_await(device, store->first_mark + READY);
    if (is_upload)
        device_upload(device, buffer, store_place(store, slot), staged(store, slot),
                      store->shape.slot_bytes);
    else
        device_download(device, buffer, store_place(store, slot), staged(store, slot),
                        store->shape.slot_bytes);
    device_mark(device, moved_mark(store, slot));
    device->queue = KERNEL_QUEUE;
}

/* The host has seen a slot leave before it queues the commands that take its place. */
void store_kept(const struct store *store, size_t slot) {
    struct job *job = store->stepper->job;
    struct device *device = job->device;
    if (is_spilled(store, slot))
        transfer(store, slot, false);
    if (!is_spilled(store, slot - 1))
        return;
    device_wait_for(device, moved_mark(store, slot - 1));
    device->failed = device->failed ||
                     !spill_write(&job->spill, spill_place(store, slot - 1),
                                  staged(store, slot - 1), store->shape.slot_bytes, &device->error);
}

/* And it has seen one arrive before it queues those that read it. */
void store_used(const struct store *store, size_t slot) {
    struct job *job = store->stepper->job;
    struct device *device = job->device;
    const size_t wanted = slot - store->resident;
    if (is_spilled(store, wanted + 2))
        device_wait_for(device, moved_mark(store, wanted + 2));
    if (!is_spilled(store, wanted))
        return;
    device->failed = device->failed ||
                     !spill_read(&job->spill, spill_place(store, wanted), staged(store, wanted),
                                 store->shape.slot_bytes, &device->error);
    transfer(store, wanted, true);
}
