/* Wavefields that are kept in order and used in reverse. The device has the latest. Earlier ones go
 * to the job's spill and come back on the second queue, while the first computes. */
#pragma once

#include "base/sizes.h"
#include "benchmarks/rtm/stepper.h"

struct store_shape {
    int buffer;
    size_t slots, slot_bytes;
    size_t used_at_once;
};

static inline size_t store_bytes(struct store_shape shape) {
    return size_multiply(shape.slots, shape.slot_bytes);
}

/* Shares `room` on the device among the stores, the first ones first. */
void stores_plan(const struct store_shape *shapes, size_t count, size_t room, struct plan *plan);

struct store {
    struct stepper *stepper;
    struct store_shape shape;
    size_t resident; /* the slots of the buffer */
    size_t spill_offset, staging_offset;
    int first_mark;
    size_t count; /* of the slots that will be kept this time; set it before the first */
};

void stores_open(const struct store_shape *shapes, size_t count, struct stepper *stepper,
                 struct store *stores);

/* Where a slot is in the buffer, in bytes. */
static inline size_t store_place(const struct store *store, size_t slot) {
    return slot % store->resident * store->shape.slot_bytes;
}

/* After the commands that fill a slot, and after the last that read it. */
void store_kept(const struct store *store, size_t slot);
void store_used(const struct store *store, size_t slot);
