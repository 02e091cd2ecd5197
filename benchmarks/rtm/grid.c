#include "benchmarks/rtm/grid.h"

#include "base/sizes.h"
#include "benchmarks/rtm/keys.h"

struct box box_within(struct box box, struct box limit) {
    for (int axis = X; axis <= Z; axis++) {
        box.first[axis] = size_max(box.first[axis], limit.first[axis]);
        box.end[axis] = size_min(box.end[axis], limit.end[axis]);
        if (box.first[axis] >= box.end[axis])
            return (struct box){{0}};
    }
    return box;
}

struct box box_around(struct box a, struct box b) {
    if (box_points(a) == 0 || box_points(b) == 0)
        return box_points(a) ? a : b;
    for (int axis = X; axis <= Z; axis++) {
        a.first[axis] = size_min(a.first[axis], b.first[axis]);
        a.end[axis] = size_max(a.end[axis], b.end[axis]);
    }
    return a;
}

struct grid grid_on(const struct device_info *device, const size_t size[3], int medium, bool flat,
                    bool prepared) {
    return (struct grid){
        {size[X], size[Y], size[Z]}, medium, flat, prepared, device->runs_cpu_kernels ? 16 : 32};
}

int grid_medium_arrays(int medium) {
    return medium == RTM_ISO ? 1 : medium == RTM_VTI ? AXIS : MEDIUM_ARRAYS;
}

int grid_wave_arrays(int medium) {
    return medium == RTM_ISO ? Q_EVEN : WAVE_ARRAYS;
}

/* The least flops of TTI: for each field, five first derivatives of 11, three second ones of 13,
 * and H1 in 11; then 3 for H2, and 5 to step each field. A flat grid has no terms in y. */
struct work grid_point_work(int medium, bool flat) {
    static const double flops[2][3] = {{34, 53, 223}, {26, 40, 118}};
    const int fields = grid_wave_arrays(medium) / 2;
    const double arrays = grid_wave_arrays(medium) + grid_medium_arrays(medium);
    return (struct work){1, flops[flat][medium], 4 * (arrays + fields), 4 * arrays, CEILING_UPDATE};
}

/* A row's right halo may lie in the next row's margin. */
static size_t pitch_of(const struct grid *grid) {
    return grid->margin + size_round_up(grid->size[X], grid->margin);
}

static size_t y_halo(const struct grid *grid) {
    return grid->flat ? 0 : RTM_REACH;
}

static size_t rows_in_plane(const struct grid *grid) {
    return grid->size[Y] + 2 * y_halo(grid);
}

struct rows grid_rows(const struct grid *grid, int buffer) {
    return (struct rows){buffer, rows_in_plane(grid) * (grid->size[Z] + 2UL * RTM_REACH) + 1,
                         pitch_of(grid) * sizeof(float)};
}

float *grid_row_points(const struct grid *grid, size_t row, const void *data, size_t *y,
                       size_t *z) {
    *y = row % rows_in_plane(grid) - y_halo(grid);
    *z = row / rows_in_plane(grid) - RTM_REACH;
    return *y < grid->size[Y] && *z < grid->size[Z] ? (float *)data + grid->margin : NULL;
}

struct rtm_sweep grid_sweep(const struct grid *grid, struct box box) {
    const size_t pitch = pitch_of(grid);
    struct rtm_sweep sweep = {
        .origin =
            (int64_t)((RTM_REACH * rows_in_plane(grid) + y_halo(grid)) * pitch + grid->margin),
        .plane = (int64_t)(rows_in_plane(grid) * pitch),
        .pitch = (int32_t)pitch,
        .damping = {0, (int32_t)pitch, (int32_t)(pitch + grid->size[Y])}};
    for (int axis = X; axis <= Z; axis++) {
        sweep.first[axis] = (int32_t)box.first[axis];
        sweep.end[axis] = (int32_t)box.end[axis];
    }
    return sweep;
}

struct box grid_whole(const struct grid *grid) {
    return (struct box){{0}, {grid->size[X], grid->size[Y], grid->size[Z]}};
}

struct rows grid_damping_rows(const struct grid *grid, int buffer) {
    return (struct rows){buffer, 1,
                         (pitch_of(grid) + grid->size[Y] + grid->size[Z]) * sizeof(float)};
}

void grid_make_undamped(const struct job *job, struct row row, void *data) {
    (void)job;
    for (size_t i = 0; i < row.of.bytes / sizeof(float); i++)
        ((float *)data)[i] = 1;
}

void grid_plan(const struct grid *grid, struct propagation buffers, struct plan *plan) {
    plan_rows(plan, grid_damping_rows(grid, buffers.damping));
    for (int i = 0; i < grid_medium_arrays(grid->medium); i++)
        plan_rows(plan, grid_rows(grid, buffers.medium + i));
    for (int i = 0; i < grid_wave_arrays(grid->medium); i++)
        plan_rows(plan, grid_rows(grid, buffers.wave + i));
    plan->constants.values[KEY_MEDIUM] = grid->medium;
    plan->constants.values[KEY_FLAT] = grid->flat;
    plan->constants.values[KEY_PREPARED] = grid->prepared;
}

/* A group's walk starts with a halo of planes. In a small box, short walks pay for that by keeping
 * every unit busy. */
static size_t planes_to_walk(const struct job *job, int medium, size_t tiles, size_t depth) {
    const size_t most = job_constant(job, KEY_PLANES);
    const size_t unit_threads = medium == RTM_TTI ? 512 / job_constant(job, KEY_LANES) : 768;
    const size_t threads = job_constant(job, KEY_COLUMNS) * job_constant(job, KEY_ROWS);
    const size_t at_once = (size_t)job->device->info->units * size_max(unit_threads / threads, 1);
    if (!job_constant(job, KEY_SHARED) || tiles * size_divide_up(depth, most) >= 2 * at_once)
        return most;
    size_t best = most;
    size_t least = SIZE_MAX;
    for (size_t walks = size_divide_up(depth, most); tiles * walks <= 4 * at_once && walks <= depth;
         walks++) {
        const size_t planes = size_divide_up(depth, walks);
        const size_t time = size_divide_up(tiles * walks, at_once) * (planes + 2UL * RTM_REACH);
        best = time < least ? planes : best;
        least = size_min(time, least);
    }
    return best;
}

static void count_groups(const struct job *job, const struct grid *grid, struct rtm_sweep *sweep,
                         struct launch *launch) {
    const size_t columns = job_constant(job, KEY_COLUMNS);
    const size_t rows = job_constant(job, KEY_ROWS);
    const size_t depth = (size_t)(sweep->end[Z] - sweep->first[Z]);
    const size_t overlap = job_constant(job, KEY_OVERLAP) ? 2 * RTM_REACH : 0;
    /* The kernels that share loads move four floats at once. */
    sweep->left = job_constant(job, KEY_SHARED) ? sweep->first[X] / 4 * 4 : sweep->first[X];
    sweep->tiles[X] = (int32_t)size_divide_up(sweep->end[X] - sweep->left,
                                              columns * job_constant(job, KEY_LANES) - overlap);
    sweep->tiles[Y] = (int32_t)size_divide_up(sweep->end[Y] - sweep->first[Y], rows - overlap);
    const size_t tiles = (size_t)sweep->tiles[X] * sweep->tiles[Y];
    sweep->planes = (int32_t)planes_to_walk(job, grid->medium, tiles, depth);
    launch->group_size = columns * rows;
    launch->groups = tiles * size_divide_up(depth, sweep->planes);
}

void grid_step(struct job *job, const struct grid *grid, struct propagation buffers, size_t step,
               struct box box) {
    struct rtm_sweep sweep = grid_sweep(grid, box);
    struct launch launch = {.kernel = job_constant(job, KEY_SHARED) ? "rtm_shared" : "rtm_points",
                            .arguments = &sweep,
                            .argument_bytes = sizeof sweep,
                            .scratch_bytes = RTM_SCRATCH_BYTES};
    if (!job->device->info->runs_cpu_kernels)
        count_groups(job, grid, &sweep, &launch);
    const int now = buffers.wave + (int)(step % 2);
    const int next = buffers.wave + 1 - (int)(step % 2);
    const int medium = buffers.medium;
    int list[] = {buffers.damping,
                  now,
                  next,
                  medium + VERTICAL,
                  now + Q_EVEN,
                  next + Q_EVEN,
                  medium + HORIZONTAL,
                  medium + CROSS,
                  medium + AXIS,
                  medium + AXIS + 1,
                  -1};
    list[1 + grid_wave_arrays(grid->medium) + grid_medium_arrays(grid->medium)] = -1;
    job_launch(job, list, launch);
}

struct rtm_window grid_window(const struct grid *grid, struct box part, struct box layout) {
    const struct rtm_sweep sweep = grid_sweep(grid, part);
    const size_t strides[] = {1, (size_t)sweep.pitch, (size_t)sweep.plane};
    const size_t kept[] = {1, box_span(layout, X), box_span(layout, X) * box_span(layout, Y)};
    struct rtm_window window = {sweep.origin, sweep.plane, .kept_plane = (int64_t)kept[Z],
                                .pitch = sweep.pitch, .kept_pitch = (int32_t)kept[Y]};
    for (int axis = X; axis <= Z; axis++) {
        window.origin += (int64_t)(part.first[axis] * strides[axis]);
        window.kept_origin += (int64_t)((part.first[axis] - layout.first[axis]) * kept[axis]);
        window.size[axis] = (int32_t)box_span(part, axis);
    }
    return window;
}

void grid_launch_window(struct job *job, const char *kernel, const int *buffers,
                        struct rtm_window window) {
    const size_t threads = (size_t)window.size[X] * (size_t)window.size[Y] * (size_t)window.size[Z];
    job_launch(job, buffers,
               (struct launch){kernel,
                               {0},
                               &window,
                               sizeof window,
                               size_divide_up(threads, WINDOW_GROUP),
                               WINDOW_GROUP});
}
