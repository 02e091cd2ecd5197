#include "benchmarks/rtm/cost.h"

#include "benchmarks/rtm/reach.h"
#include "benchmarks/rtm/window.h"

/* For one point: a wavefield read and kept; and a wavefield read into an image that is updated. */
#define KEEP_BYTES 8.0
#define IMAGE_BYTES 12.0

/* Numbers of points. */
struct volumes {
    double source, receivers;
    double source_in_model, shell; /* of the source's: in the model, and just around it */
    double lit;                    /* of the model, by both waves */
};

static double overlap(struct span a, struct span b) {
    return fmax(fmin(a.end, b.end) - fmax(a.first, b.first), 0);
}

static struct volumes volumes_at(struct shot_outline shot, double step) {
    struct volumes volumes = {1, 1, 1, 1, 1};
    for (int axis = X; axis <= Z; axis++) {
        if (axis == Y && shot.size[Y] == 1)
            continue;
        const double padded = shot.size[axis] + 2 * shot.border;
        const struct span model = {shot.border, shot.border + shot.size[axis]};
        const double at = shot.border + floor(shot.size[axis] * (axis == X   ? shot.source_share
                                                                 : axis == Y ? 0.5
                                                                             : 0));
        const struct span point = {at, at + 1};
        const struct span source = reach_after(point, shot.cells_a_step, step, padded, axis == X);
        const struct span receivers = reach_after(axis == Z ? point : model, shot.cells_a_step,
                                                  shot.steps - 1 - step, padded, axis == X);
        volumes.source *= source.end - source.first;
        volumes.receivers *= receivers.end - receivers.first;
        volumes.source_in_model *= overlap(source, model);
        volumes.shell *=
            overlap(source, (struct span){model.first - RTM_REACH, model.end + RTM_REACH});
        volumes.lit *= fmin(overlap(source, model), overlap(receivers, model));
    }
    volumes.shell -= volumes.source_in_model;
    return volumes;
}

/* Added up over the steps before `end`. */
static struct volumes volumes_until(struct shot_outline shot, double end) {
    const int samples = (int)fmin(end, 1000);
    struct volumes sum = {0};
    for (int i = 0; i < samples; i++) {
        const double weight = end / samples;
        const struct volumes each = volumes_at(shot, floor((i + 0.5) * weight));
        sum = (struct volumes){sum.source + weight * each.source,
                               sum.receivers + weight * each.receivers,
                               sum.source_in_model + weight * each.source_in_model,
                               sum.shell + weight * each.shell, sum.lit + weight * each.lit};
    }
    return sum;
}

/* What the scheme adds to two propagations and the imaging of each step. */
struct keeping {
    double propagations, stepped, moved_bytes, kept_bytes;
};

static struct keeping keeping_of(struct shot_outline shot, struct volumes sum, double points,
                                 double padded) {
    const double arrays = grid_wave_arrays(shot.medium);
    const double snapshot = sizeof(float) * points;
    const double state = sizeof(float) * padded * arrays;
    const double stored = (KEEP_BYTES + sizeof(float)) * sum.lit;
    const double packed = (double)sizeof(uint64_t) / PACKED_PLANES;
    const double nodes = fmax(floor((shot.steps - 1) / shot.every) + 2, 4);
    const double beyond = (nodes - 1) * shot.every + 1 - shot.steps;
    const double segment = fmin(ceil(sqrt(shot.steps * state / snapshot)), shot.steps);
    const double checkpoints = fmax(ceil(shot.steps / segment) - 2, 0);
    const double undone = fmax(shot.steps - 2, 0);
    struct shot_outline filled = shot;
    filled.cells_a_step = INFINITY;
    switch (shot.scheme) {
    case SCHEME_STORE:
        return (struct keeping){0, 0, stored, shot.steps * snapshot};
    case SCHEME_COMPRESS:
        return (struct keeping){0, 0, (sizeof(float) + 2 * packed) * sum.lit,
                                shot.steps * packed * points};
    case SCHEME_SUBSAMPLE:
        return (struct keeping){beyond, beyond * volumes_at(shot, shot.steps - 1).source,
                                KEEP_BYTES * sum.source_in_model / shot.every +
                                    4 * sizeof(float) * sum.lit,
                                nodes * snapshot};
    case SCHEME_CHECKPOINT:
        return (struct keeping){
            shot.steps - segment, volumes_until(shot, shot.steps - segment).source,
            stored + checkpoints * 2 * KEEP_BYTES * arrays * sum.source / shot.steps,
            segment * snapshot + checkpoints * state};
    case SCHEME_EDGES:
        return (struct keeping){undone, sum.source_in_model,
                                sizeof(float) * sum.lit + KEEP_BYTES * arrays * sum.shell,
                                undone * sizeof(float) * arrays / 2 * volumes_at(filled, 0).shell};
    default:
        return (struct keeping){undone, sum.source, sizeof(float) * sum.lit,
                                sizeof(float) * padded * grid_medium_arrays(shot.medium)};
    }
}

struct shot_cost shot_cost(struct shot_outline shot) {
    const bool flat = shot.size[Y] == 1;
    const double surface = shot.size[X] * shot.size[Y];
    const double points = surface * shot.size[Z];
    const double padded = (shot.size[X] + 2 * shot.border) *
                          (flat ? 1 : shot.size[Y] + 2 * shot.border) *
                          (shot.size[Z] + 2 * shot.border);
    const struct volumes sum = volumes_until(shot, shot.steps);
    const struct keeping keeping = keeping_of(shot, sum, points, padded);
    const double stepped = sum.source + sum.receivers + keeping.stepped;
    const double moved = keeping.moved_bytes + IMAGE_BYTES * sum.lit;
    const int arrays = 2 * grid_wave_arrays(shot.medium) + grid_medium_arrays(shot.medium);
    return (struct shot_cost){
        2 * shot.steps * points,
        2 * shot.steps + keeping.propagations,
        stepped,
        stepped + moved / grid_point_work(shot.medium, flat).bytes,
        keeping.kept_bytes,
        keeping.kept_bytes + sizeof(float) * (arrays * padded + points + shot.steps * surface)};
}
