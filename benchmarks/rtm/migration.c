#include "benchmarks/rtm/migration.h"

#include "base/activity.h"
#include "benchmarks/rtm/shot_plan.h"

struct migration {
    const struct shot *shot;
    struct propagation source, receivers;
    struct box model, source_box, receiver_box; /* the last two are where the waves start */
    struct store stores[STORES];
    struct stepper stepper;
};

static void start(struct migration *migration, struct job *job, struct cell source,
                  const size_t *points) {
    const struct shot *shot = migration->shot = job->problem->data;
    migration->source = (struct propagation){BUFFER_DAMPING, BUFFER_MEDIUM, BUFFER_SOURCE_WAVE};
    migration->receivers =
        (struct propagation){BUFFER_DAMPING, BUFFER_MEDIUM, BUFFER_RECEIVER_WAVE};
    migration->model = shot_model_box(shot);
    migration->source_box = shot_cell_box(shot, source);
    migration->receiver_box = shot_receiver_box(shot, points);
    stepper_start(&migration->stepper, job, shot_grid(shot, job->device->info));
    stores_open((struct store_shape[]){shot_store(job->problem, SNAPSHOTS),
                                       shot_store(job->problem, CHECKPOINTS)},
                STORES, &migration->stepper, migration->stores);
}

static int array_count(const struct migration *migration) {
    return grid_wave_arrays(migration->shot->medium);
}

static struct box source_reach(const struct migration *migration, size_t step) {
    return shot_reach(migration->shot, migration->source_box, step);
}

/* The p that a step wrote. */
static int result_of(struct propagation buffers, size_t step) {
    return buffers.wave + 1 - (int)(step % 2);
}

/* On `part` of a wavefield, which is stored as `layout` from so many bytes into a buffer. */
static void operate(struct migration *migration, enum operation operation, int wave, int store,
                    struct box part, struct box layout, size_t place) {
    struct rtm_window window = grid_window(&migration->stepper.grid, part, layout);
    window.slots[0] = place / sizeof(float);
    stepper_operate(&migration->stepper, operation, BUFFERS(wave, store, BUFFER_IMAGE), part,
                    window);
}

static void clear(struct migration *migration, int first, int count) {
    struct job *job = migration->stepper.job;
    stepper_flush(&migration->stepper);
    for (int i = first; i < first + count; i++)
        device_fill(job->device, &job->buffers[i], 0, 0, job->planned_bytes[i]);
}

/* Where nothing is damped, the same step once more undoes it. */
static void step_source(struct migration *migration, size_t step, struct box box) {
    stepper_step(&migration->stepper, migration->source, step, box);
    for (int field = 0; field < array_count(migration); field += 2)
        operate(migration, ADD, result_of(migration->source, step) + field, BUFFER_WAVELET,
                migration->source_box, migration->source_box, step * sizeof(float));
}

static void advance_source(struct migration *migration, size_t step) {
    step_source(migration, step, source_reach(migration, step));
}

/* The way back is the greater part of a shot. */
static void step_receivers(struct migration *migration, size_t step) {
    const struct shot *shot = migration->shot;
    const struct box box = migration->receiver_box;
    const bool scatters = shot_is_recorded(shot);
    struct rtm_window window = scatters
                                   ? (struct rtm_window){.size = {(int32_t)shot->receivers, 1, 1}}
                                   : grid_window(&migration->stepper.grid, box, box);
    window.slots[0] = step * shot->receivers;
    activity_advance(1 - 0.7 * (double)step / (double)shot->steps);
    stepper_step(&migration->stepper, migration->receivers, step,
                 shot_reach(shot, box, shot->steps - 1 - step));
    for (int field = 0; field < array_count(migration); field += 2)
        stepper_operate(&migration->stepper, scatters ? SCATTER : ADD,
                        BUFFERS(result_of(migration->receivers, step) + field, BUFFER_RECORDS,
                                scatters ? BUFFER_PLACES : BUFFER_IMAGE),
                        box, window);
}

static void end_forward_step(struct migration *migration, size_t step) {
    activity_advance(0.3 * (double)step / (double)migration->shot->steps);
    stepper_end_step(&migration->stepper);
}

/* Where both waves may be. */
static struct box lit_at(const struct migration *migration, size_t step) {
    const struct shot *shot = migration->shot;
    return box_within(box_within(source_reach(migration, step), migration->model),
                      shot_reach(shot, migration->receiver_box, shot->steps - 1 - step));
}

/* For packed words, the window is of whole groups of planes from the model's top. */
static void move_snapshot(struct migration *migration, enum operation operation, int wave,
                          size_t step, size_t slot) {
    const size_t place = store_place(&migration->stores[SNAPSHOTS], slot);
    struct box part = lit_at(migration, step);
    if (operation == KEEP || operation == IMAGE || box_points(part) == 0) {
        operate(migration, operation, wave, BUFFER_SNAPSHOTS, part, migration->model, place);
        return;
    }
    part.first[Z] = migration->model.first[Z];
    struct rtm_window window = grid_window(&migration->stepper.grid, part, migration->model);
    window.size[Z] = (int32_t)size_divide_up(box_span(part, Z), PACKED_PLANES);
    window.slots[0] = place / sizeof(uint64_t);
    stepper_operate(&migration->stepper, operation, BUFFERS(wave, BUFFER_SNAPSHOTS, BUFFER_IMAGE),
                    part, window);
}

static void store_and_image(struct migration *migration, size_t first, size_t end, bool packs) {
    struct store *store = &migration->stores[SNAPSHOTS];
    store->count = end - first;
    for (size_t step = first; step < end; step++) {
        advance_source(migration, step);
        move_snapshot(migration, packs ? PACK : KEEP, result_of(migration->source, step), step,
                      step - first);
        end_forward_step(migration, step);
        store_kept(store, step - first);
    }
    for (size_t step = end; step-- > first;) {
        step_receivers(migration, step);
        move_snapshot(migration, packs ? IMAGE_PACKED : IMAGE,
                      result_of(migration->receivers, step), step, step - first);
        stepper_end_step(&migration->stepper);
        store_used(store, step - first);
    }
}

static void run_subsampled(struct migration *migration) {
    const struct problem *problem = migration->stepper.job->problem;
    const struct store *store = &migration->stores[SNAPSHOTS];
    const size_t every = problem_count(problem, SHOT_EVERY);
    for (size_t step = 0; step < shot_source_steps(problem); step++) {
        advance_source(migration, step);
        /* A node serves steps up to three nodes later. */
        if (step % every == 0)
            operate(migration, KEEP, result_of(migration->source, step), BUFFER_SNAPSHOTS,
                    box_within(source_reach(migration, step + 3 * every), migration->model),
                    migration->model, store_place(store, step / every));
        end_forward_step(migration, step);
        if (step % every == 0)
            store_kept(store, step / every);
    }
    size_t unused = store->count;
    for (size_t step = migration->shot->steps; step-- > 0;) {
        const size_t first = size_min(size_max(step / every, 1) - 1, store->count - 4);
        while (unused > first + 4)
            store_used(store, --unused);
        const struct box part = lit_at(migration, step);
        struct rtm_window window = grid_window(&migration->stepper.grid, part, migration->model);
        for (int node = 0; node < 4; node++) {
            window.slots[node] = store_place(store, first + (size_t)node) / sizeof(float);
            window.weights[node] =
                (float)cubic_weight(node, (double)step / (double)every - (double)first);
        }
        step_receivers(migration, step);
        stepper_operate(
            &migration->stepper, IMAGE_INTERPOLATED,
            BUFFERS(result_of(migration->receivers, step), BUFFER_SNAPSHOTS, BUFFER_IMAGE), part,
            window);
        stepper_end_step(&migration->stepper);
    }
}

/* It covers all that the two segments from there will write, and so restores what is at rest. */
static void move_checkpoint(struct migration *migration, enum operation operation, size_t slot,
                            size_t step) {
    const struct store *store = &migration->stores[CHECKPOINTS];
    const struct box part =
        source_reach(migration, step + 2 * migration->stores[SNAPSHOTS].shape.slots);
    const struct box whole = grid_whole(&migration->stepper.grid);
    stepper_flush(&migration->stepper);
    for (int i = 0; i < array_count(migration); i++)
        operate(migration, operation, BUFFER_SOURCE_WAVE + i, BUFFER_CHECKPOINTS, part, whole,
                store_place(store, slot) + (size_t)i * box_points(whole) * sizeof(float));
    stepper_flush(&migration->stepper);
    (operation == KEEP ? store_kept : store_used)(store, slot);
}

/* The short segment is the first, so that the last, which is computed only once, is a whole one. */
static void run_checkpointed(struct migration *migration) {
    const size_t steps = migration->shot->steps;
    const size_t length = migration->stores[SNAPSHOTS].shape.slots;
    const size_t last = size_divide_up(steps, length) - 1;
    const size_t missing = (last + 1) * length - steps;
    for (size_t step = 0; step < steps - length; step++) {
        if (step > 0 && (step + missing) % length == 0)
            move_checkpoint(migration, KEEP, (step + missing) / length - 1, step);
        advance_source(migration, step);
        end_forward_step(migration, step);
    }
    for (size_t segment = last + 1; segment-- > 0;) {
        const size_t first = size_max(segment * length, missing) - missing;
        if (segment == 0 && last > 0)
            clear(migration, BUFFER_SOURCE_WAVE, array_count(migration));
        else if (segment < last)
            move_checkpoint(migration, PUT, segment - 1, first);
        store_and_image(migration, first, (segment + 1) * length - missing, false);
    }
}

/* The shell around the model, as a step left it. */
static void move_edges(struct migration *migration, enum operation operation, size_t step) {
    size_t slot = store_place(&migration->stores[SNAPSHOTS], step) / sizeof(float);
    const struct box reach = source_reach(migration, step);
    for (int field = 0; field < array_count(migration); field += 2) {
        struct box parts[FACES];
        struct rtm_faces faces;
        for (int i = 0; i < FACES; i++) {
            const struct box face = shot_face(migration->shot, i);
            parts[i] = box_within(face, reach);
            faces.windows[i] = grid_window(&migration->stepper.grid, parts[i], face);
            faces.windows[i].slots[0] = slot;
            slot += box_points(face);
        }
        stepper_operate_on_faces(
            &migration->stepper, operation,
            BUFFERS(result_of(migration->source, step) + field, BUFFER_SNAPSHOTS), parts, faces);
    }
}

/* The source wavefield runs backward beside the receivers': all of it within a random border, or
 * the model's part of it from its edges. Undoing a step gives the result of the last but one. */
static void run_reversed(struct migration *migration, bool from_edges) {
    const struct store *store = &migration->stores[SNAPSHOTS];
    if (!from_edges)
        migration->source =
            (struct propagation){BUFFER_UNDAMPED, BUFFER_RANDOM_MEDIUM, BUFFER_SOURCE_WAVE};
    for (size_t step = 0; step < migration->shot->steps; step++) {
        advance_source(migration, step);
        if (step < store->count)
            move_edges(migration, KEEP, step);
        end_forward_step(migration, step);
        if (step < store->count)
            store_kept(store, step);
    }
    for (size_t step = migration->shot->steps; step-- > 0;) {
        const struct box reach = source_reach(migration, step);
        step_receivers(migration, step);
        operate(migration, IMAGE_LIVE, result_of(migration->receivers, step),
                result_of(migration->source, step), lit_at(migration, step), migration->model, 0);
        if (step >= 2)
            step_source(migration, step, from_edges ? box_within(reach, migration->model) : reach);
        if (step >= 2 && from_edges)
            move_edges(migration, PUT, step - 2);
        stepper_end_step(&migration->stepper);
        if (step >= 2 && from_edges)
            store_used(store, step - 2);
    }
}

void migration_model(struct job *job, struct cell source) {
    struct migration migration;
    start(&migration, job, source, NULL);
    const struct box surface = migration.receiver_box;
    migration.source.medium = BUFFER_TRUE_MEDIUM;
    clear(&migration, BUFFER_SOURCE_WAVE, array_count(&migration));
    for (size_t step = 0; step < migration.shot->steps; step++) {
        advance_source(&migration, step);
        operate(&migration, KEEP, result_of(migration.source, step), BUFFER_RECORDS, surface,
                surface, step * box_points(surface) * sizeof(float));
        end_forward_step(&migration, step);
    }
    stepper_flush(&migration.stepper);
}

/* A few steps of each wave, early and late in the shot, as their boxes grow. */
static void run_trial(struct migration *migration) {
    enum { STEPS = 12 };
    const struct store *store = &migration->stores[SNAPSHOTS];
    const bool takes_single_steps = store->resident < store->count ||
                                    shot_scheme(migration->stepper.job->problem) == SCHEME_COMPRESS;
    const size_t steps = migration->shot->steps;
    for (size_t i = 0; i < 4UL * STEPS; i++) {
        const size_t step = size_min((i / STEPS % 2 ? 3 : 1) * steps / 4 + i % STEPS, steps - 1);
        if (i < 2UL * STEPS)
            advance_source(migration, step);
        else
            step_receivers(migration, step);
        stepper_end_step(&migration->stepper);
        if (takes_single_steps)
            stepper_flush(&migration->stepper);
    }
}

void migration_run(struct job *job, struct cell source, const size_t *points) {
    const enum scheme scheme = shot_scheme(job->problem);
    struct migration migration;
    start(&migration, job, source, points);
    clear(&migration, BUFFER_SOURCE_WAVE, array_count(&migration));
    clear(&migration, BUFFER_RECEIVER_WAVE, array_count(&migration));
    clear(&migration, BUFFER_IMAGE, 1);
    if (job->trial)
        run_trial(&migration);
    else if (scheme == SCHEME_STORE || scheme == SCHEME_COMPRESS)
        store_and_image(&migration, 0, migration.shot->steps, scheme == SCHEME_COMPRESS);
    else if (scheme == SCHEME_SUBSAMPLE)
        run_subsampled(&migration);
    else if (scheme == SCHEME_CHECKPOINT)
        run_checkpointed(&migration);
    else
        run_reversed(&migration, scheme == SCHEME_EDGES);
    stepper_flush(&migration.stepper);
}
