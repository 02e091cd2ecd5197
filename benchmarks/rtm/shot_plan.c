#include "benchmarks/rtm/shot_plan.h"

struct grid shot_grid(const struct shot *shot, const struct device_info *device) {
    return grid_on(device, shot->padded, shot->medium, shot->flat, true);
}

struct rows shot_image_rows(const struct shot *shot) {
    return (struct rows){BUFFER_IMAGE, shot->earth.size[Y] * shot->earth.size[Z],
                         shot->earth.size[X] * sizeof(float)};
}

struct rows shot_record_rows(const struct shot *shot) {
    return (struct rows){BUFFER_RECORDS, shot->steps, shot->receivers * sizeof(float)};
}

struct rows shot_place_rows(const struct shot *shot) {
    return (struct rows){BUFFER_PLACES, 1, shot->receivers * sizeof(int64_t)};
}

void shot_places(const struct job *job, const size_t *points, int64_t *places) {
    const struct shot *shot = job->problem->data;
    const struct grid grid = shot_grid(shot, job->device->info);
    for (size_t i = 0; i < shot->receivers; i++) {
        const struct box box = shot_cell_box(shot, shot_cell(shot, points[i]));
        places[i] = points[i] == NO_POINT ? -1 : grid_window(&grid, box, box).origin;
    }
}

static size_t packed_words(const struct shot *shot) {
    return shot_surface(shot) * size_divide_up(shot->earth.size[Z], PACKED_PLANES);
}

/* The steps that subsampling keeps: enough to surround the last, and for one cubic. */
static size_t node_count(const struct problem *problem) {
    const struct shot *shot = problem->data;
    return size_max((shot->steps - 1) / problem_count(problem, SHOT_EVERY) + 2, 4);
}

size_t shot_source_steps(const struct problem *problem) {
    return (node_count(problem) - 1) * problem_count(problem, SHOT_EVERY) + 1;
}

/* Each axis's faces cover the ends of those before it, as mixed derivatives need the edges. */
struct box shot_face(const struct shot *shot, int face) {
    struct box box = shot_model_box(shot);
    const int axis = face / 2;
    if (axis == Y && shot->flat)
        return (struct box){{0}};
    for (int other = X; other < axis; other++) {
        const size_t reach = other == Y && shot->flat ? 0 : RTM_REACH;
        box.first[other] -= reach;
        box.end[other] += reach;
    }
    box.first[axis] = face % 2 ? box.end[axis] : box.first[axis] - RTM_REACH;
    box.end[axis] = box.first[axis] + RTM_REACH;
    return box;
}

static size_t state_bytes(const struct shot *shot) {
    return size_multiply(shot->padded[X] * shot->padded[Y] * shot->padded[Z],
                         grid_wave_arrays(shot->medium) * sizeof(float));
}

/* The steps between checkpoints that need the least memory, with the snapshots of one segment. */
static size_t segment_steps(const struct shot *shot) {
    const double ratio = (double)state_bytes(shot) / sizeof(float) / (double)shot_points(shot);
    return size_min((size_t)ceil(sqrt((double)shot->steps * ratio)), shot->steps);
}

static size_t shell_bytes(const struct shot *shot) {
    size_t points = 0;
    for (int face = 0; face < FACES; face++)
        points += box_points(shot_face(shot, face));
    return points * (size_t)grid_wave_arrays(shot->medium) / 2 * sizeof(float);
}

struct store_shape shot_store(const struct problem *problem, int store) {
    const struct shot *shot = problem->data;
    const enum scheme scheme = shot_scheme(problem);
    /* The first segment starts from rest, and the last is kept as it is first computed. */
    const size_t checkpoints = size_max(size_divide_up(shot->steps, segment_steps(shot)), 2) - 2;
    if (store == CHECKPOINTS)
        return (struct store_shape){BUFFER_CHECKPOINTS,
                                    scheme == SCHEME_CHECKPOINT ? checkpoints : 0,
                                    state_bytes(shot), 1};
    const size_t snapshot = size_multiply(shot_points(shot), sizeof(float));
    switch (scheme) {
    case SCHEME_STORE:
        return (struct store_shape){BUFFER_SNAPSHOTS, shot->steps, snapshot, 1};
    case SCHEME_COMPRESS:
        return (struct store_shape){BUFFER_SNAPSHOTS, shot->steps,
                                    packed_words(shot) * sizeof(uint64_t), 1};
    case SCHEME_SUBSAMPLE:
        return (struct store_shape){BUFFER_SNAPSHOTS, node_count(problem), snapshot, 4};
    case SCHEME_CHECKPOINT:
        return (struct store_shape){BUFFER_SNAPSHOTS, segment_steps(shot), snapshot, 1};
    case SCHEME_EDGES: /* the wavefield itself has the last two steps */
        return (struct store_shape){BUFFER_SNAPSHOTS, size_max(shot->steps, 2) - 2,
                                    shell_bytes(shot), 1};
    default:
        return (struct store_shape){BUFFER_SNAPSHOTS};
    }
}

size_t shot_storage_bytes(const struct problem *problem, const struct device_info *device) {
    const struct grid grid = shot_grid(problem->data, device);
    const struct rows rows = grid_rows(&grid, 0);
    return shot_scheme(problem) == SCHEME_RANDOM
               ? rows.count * rows.bytes * (size_t)grid_medium_arrays(grid.medium)
               : store_bytes(shot_store(problem, SNAPSHOTS)) +
                     store_bytes(shot_store(problem, CHECKPOINTS));
}

void shot_plan(const struct problem *problem, const struct variant *variant,
               const struct device_info *device, struct plan *plan) {
    (void)variant;
    const struct shot *shot = problem->data;
    const struct grid grid = shot_grid(shot, device);
    const bool is_random = shot_scheme(problem) == SCHEME_RANDOM;
    const bool models = shot->shots > 1 && !shot_is_recorded(shot);
    grid_plan(&grid,
              (struct propagation){BUFFER_UNDAMPED,
                                   is_random ? BUFFER_RANDOM_MEDIUM : BUFFER_MEDIUM,
                                   BUFFER_SOURCE_WAVE},
              plan);
    grid_plan(&grid,
              (struct propagation){BUFFER_DAMPING, models ? BUFFER_TRUE_MEDIUM : BUFFER_MEDIUM,
                                   BUFFER_SOURCE_WAVE},
              plan);
    grid_plan(&grid, (struct propagation){BUFFER_DAMPING, BUFFER_MEDIUM, BUFFER_RECEIVER_WAVE},
              plan);
    plan_rows(plan, shot_record_rows(shot));
    if (shot_is_recorded(shot))
        plan_rows(plan, shot_place_rows(shot));
    plan_rows(plan, (struct rows){BUFFER_WAVELET, shot_source_steps(problem), sizeof(float)});
    plan->buffer_bytes[BUFFER_IMAGE] =
        size_multiply(packed_words(shot), PACKED_PLANES * sizeof(float));
    if (shot->shots > 1) /* its records are made ready there */
        plan->staging_bytes = size_max(plan->staging_bytes, plan->buffer_bytes[BUFFER_RECORDS]);
    const size_t room = plan_room(plan, problem, device);
    stores_plan(
        (struct store_shape[]){shot_store(problem, SNAPSHOTS), shot_store(problem, CHECKPOINTS)},
        STORES, size_min(room, shot->device_limit), plan);
    /* A device that has filled the host's memory has none to spill to. */
    plan->most_spilled_to_memory =
        device->uses_host_memory && room < shot->device_limit ? 0 : shot->host_limit;
}
