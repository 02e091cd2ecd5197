/* SURF: interest points and their descriptors, frame by frame, as a pipeline of short kernels.
 *
 * `naive` has a launch for each layer and each stage, and reads back the number of points to size
 * the last four. `tuned` has few for all layers and one for a point's heading and descriptor, and
 * never waits. On a GPU each launch takes a batch of frames. */
#include "benchmarks/workload.h"

#include "base/sizes.h"
#include "benchmarks/primitives/primitives.h"
#include "benchmarks/surf/demand.h"
#include "benchmarks/surf/keys.h"
#include "benchmarks/surf/outputs.h"
#include "benchmarks/surf/scene.h"

#include <string.h>

extern const struct kernel_source surf_kernels;

static const struct scene *scene_of(const struct problem *problem) {
    return problem->data;
}

static size_t points_in_frame(const struct problem *problem, size_t frame) {
    const struct expected_frame expected = surf_expected(problem, frame);
    size_t points = 0;
    for (size_t i = 0; i < *expected.count; i++)
        points += expected.points[i].is_point;
    return points;
}

/* The sums of the integral image are integers, and are not counted. */
static struct work count(const struct problem *problem, const struct variant *variant) {
    (void)variant;
    const struct scene *scene = scene_of(problem);
    const double frames = problem->values[FOOTAGE_FRAMES];
    const double pixels = frames * scene->frame.width * scene->frame.height;
    double responses = 0;
    for (const struct surf_layer *layer = scene->layout.layers;
         layer < scene->layout.layers + SURF_LAYERS; layer++)
        responses += frames * (layer->columns.end - layer->columns.first) *
                     (layer->rows.end - layer->rows.first);
    double points = 0;
    for (size_t frame = 0; frame < scene->footage.frames; frame++)
        points += (double)points_in_frame(problem, frame);
    const double bytes =
        pixels + points * (sizeof(struct surf_point) + SURF_DESCRIPTOR * sizeof(float));
    return (struct work){pixels,       5 * responses + points * (109 * 4 + SURF_SAMPLES * 20),
                         bytes,        bytes,
                         CEILING_READ, frames};
}

static struct rows pixel_rows(const struct scene *scene) {
    return (struct rows){PIXELS, scene->footage.frames * scene->footage.height,
                         scene->footage.width};
}

/* The most frames in a launch. */
static size_t slot_count(const struct problem *problem, const struct variant *variant,
                         const struct device_info *device) {
    enum { MOST_SLOTS = 8, MOST_PIXELS = 1 << 25 };
    const struct footage *footage = &scene_of(problem)->footage;
    if (device->runs_cpu_kernels || !text_equal(variant->name, "tuned"))
        return 1;
    return size_max(size_min(size_min(footage->frames, MOST_SLOTS),
                             MOST_PIXELS / (footage->width * footage->height)),
                    1);
}

static void plan(const struct problem *problem, const struct variant *variant,
                 const struct device_info *device, struct plan *plan) {
    const size_t slots = slot_count(problem, variant, device);
    const struct scene *scene = scene_of(problem);
    const struct surf_frame frame = scene->frame;
    const size_t frames = scene->footage.frames;
    size_t *bytes = plan->buffer_bytes;
    plan_rows(plan, pixel_rows(scene));
    plan->long_buffers = 1U << PIXELS | 1U << POINTS | 1U << DESCRIPTORS;
    bytes[LAYOUT] = sizeof scene->layout;
    bytes[INTEGRAL] = sizeof(uint32_t) * slots * frame.pitch * (frame.height + 1);
    bytes[BAND_SUMS] = sizeof(uint16_t) * frame.width * size_divide_up(frame.height, SURF_BAND);
    bytes[RESPONSES] = sizeof(float) * slots * frame.responses;
    bytes[BITMAP] = sizeof(uint32_t) * slots * frame.words;
    bytes[RANKS] = bytes[BITMAP] + sizeof(uint32_t);
    bytes[CELLS] = 32 * bytes[BITMAP];
    bytes[SCRATCH] = primitive_scratch_bytes(slots * frame.words);
    bytes[COUNTS] = sizeof(uint32_t) * frames;
    bytes[POINTS] = sizeof(struct surf_point) * frames * frame.capacity;
    bytes[DESCRIPTORS] = sizeof(float) * SURF_DESCRIPTOR * frames * frame.capacity;
    plan->staging_bytes =
        size_max(plan->staging_bytes, (bytes[POINTS] + bytes[DESCRIPTORS]) / frames);
}

static void make_row(const struct job *job, struct row at, void *data) {
    const size_t height = scene_of(job->problem)->footage.height;
    memcpy(data,
           surf_expected(job->problem, at.index / height).pixels + at.index % height * at.of.bytes,
           at.of.bytes);
}

static void reset(struct job *job) {
    const struct scene *scene = scene_of(job->problem);
    device_upload(job->device, &job->buffers[LAYOUT], 0, &scene->layout, sizeof scene->layout);
    job_upload_rows(job, pixel_rows(scene), make_row);
}

/* With so many for each frame. */
static void launch_groups(struct job *job, const char *kernel, const int *buffers,
                          struct surf_frame frame, size_t groups, size_t group_size) {
    job_launch(job, buffers,
               (struct launch){kernel,
                               {0},
                               &frame,
                               sizeof frame,
                               size_max(groups, 1) * frame.batch,
                               group_size,
                               4 * sizeof(uint32_t) * frame.pitch});
}

/* With a GPU thread for each of `items`. */
static void launch(struct job *job, const char *kernel, const int *buffers, struct surf_frame frame,
                   size_t items) {
    const size_t group = size_max(job_constant(job, KEY_GROUP), 1);
    launch_groups(job, kernel, buffers, frame, size_divide_up(items, group), group);
}

/* A launch for every `stride` layers from `first`, and then for as many triples. */
static void find_maxima(struct job *job, struct surf_frame frame, size_t first, size_t stride) {
    const struct surf_layout *layout = &scene_of(job->problem)->layout;
    for (size_t i = first; i < SURF_LAYERS; i += stride) {
        frame.first = layout->layers[i].start;
        frame.end = i + stride < SURF_LAYERS ? layout->layers[i + stride].start : frame.responses;
        launch(job, "surf_hessian", BUFFERS(INTEGRAL, LAYOUT, RESPONSES), frame,
               frame.end - frame.first);
    }
    device_fill(job->device, &job->buffers[BITMAP], 0, 0,
                sizeof(uint32_t) * frame.batch * frame.words);
    for (size_t i = 0; i < SURF_TRIPLES; i += stride) {
        frame.first = 32 * layout->triples[i].first_word;
        frame.end =
            32 * (i + stride < SURF_TRIPLES ? layout->triples[i + stride].first_word : frame.words);
        launch(job, "surf_maxima", BUFFERS(RESPONSES, LAYOUT, BITMAP), frame,
               (frame.end - frame.first) / SURF_OWN_CELLS);
    }
}

#define POINT_BUFFERS                                                                              \
    BUFFERS(INTEGRAL, LAYOUT, RESPONSES, RANKS, CELLS, COUNTS, POINTS, DESCRIPTORS)

static void run_naive(struct job *job, struct surf_frame frame) {
    launch(job, "surf_sum_rows", BUFFERS(PIXELS, INTEGRAL), frame, frame.height);
    launch(job, "surf_sum_columns", BUFFERS(INTEGRAL), frame, frame.width + 1);
    find_maxima(job, frame, 0, 1);
    primitive_compact(job, BITMAP, RANKS, CELLS, SCRATCH, frame.words);
    const size_t points = size_min(job_read_count(job, RANKS, frame.words), frame.capacity);
    launch(job, "surf_locate", POINT_BUFFERS, frame, points);
    launch(job, "surf_orient", POINT_BUFFERS, frame, points);
    launch(job, "surf_describe", POINT_BUFFERS, frame, points * SURF_REGIONS);
    launch(job, "surf_normalise", POINT_BUFFERS, frame, points);
}

static void run_on_cpu(struct job *job, struct surf_frame frame) {
    launch(job, "surf_integrate", BUFFERS(PIXELS, INTEGRAL, BAND_SUMS), frame, 0);
    launch(job, "surf_hessian_rows", BUFFERS(INTEGRAL, LAYOUT, RESPONSES), frame, 0);
    launch(job, "surf_maxima_rows", BUFFERS(RESPONSES, LAYOUT, BITMAP), frame, 0);
    primitive_compact(job, BITMAP, RANKS, CELLS, SCRATCH, frame.words);
    launch(job, "surf_points", POINT_BUFFERS, frame, 0);
}

static void run_on_gpu(struct job *job, struct surf_frame frame) {
    const size_t units = (size_t)job->device->info->units;
    const size_t tiles = size_divide_up(frame.width / 2 + 1, SURF_TILE) *
                         size_divide_up(frame.height / 2 + 1, SURF_TILE);
    launch_groups(job, "surf_scan_rows", BUFFERS(PIXELS, INTEGRAL), frame, frame.height, 256);
    launch_groups(job, "surf_scan_columns", BUFFERS(INTEGRAL), frame, frame.width / 8 + 1, 256);
    launch_groups(job, "surf_hessian_tiles", BUFFERS(INTEGRAL, LAYOUT, RESPONSES), frame, tiles,
                  256);
    find_maxima(job, frame, SURF_FINE_LAYERS, SURF_LAYERS);
    primitive_compact(job, BITMAP, RANKS, CELLS, SCRATCH, (size_t)frame.batch * frame.words);
    launch(job, "surf_locate_all", POINT_BUFFERS, frame, 64 * units);
    launch_groups(job, "surf_points", POINT_BUFFERS, frame, job_constant(job, KEY_WAVE) * units,
                  job_constant(job, KEY_GROUP));
}

static void run_piece(struct job *job, struct piece frames) {
    const bool on_cpu = job->device->info->runs_cpu_kernels;
    const size_t batch = job->frame_by_frame
                             ? 1
                             : size_min(size_max(job_constant(job, KEY_BATCH), 1),
                                        slot_count(job->problem, job->variant, job->device->info));
    struct surf_frame frame = scene_of(job->problem)->frame;
    for (frame.number = (uint32_t)frames.first; frame.number < frames.end;
         frame.number += frame.batch) {
        frame.batch = (uint32_t)size_min(batch, frames.end - frame.number);
        job->device->frame = frame.number + 1;
        (!text_equal(job->variant->name, "tuned") ? run_naive
         : on_cpu                                 ? run_on_cpu
                                                  : run_on_gpu)(job, frame);
    }
    job->device->frame = 0;
}

static size_t frame_count(const struct problem *problem) {
    return scene_of(problem)->footage.frames;
}

static void run(struct job *job) {
    const size_t in_trial = job->device->info->runs_cpu_kernels ? 4 : 8;
    run_piece(job, (struct piece){
                       0, size_min(frame_count(job->problem), job->trial ? in_trial : SIZE_MAX)});
}

static struct extent input_of(const struct problem *problem, struct piece frames) {
    const size_t height = scene_of(problem)->footage.height;
    return extent_of_rows(pixel_rows(scene_of(problem)),
                          (struct piece){frames.first * height, frames.end * height});
}

static struct extent counts_of(const struct problem *problem, struct piece frames) {
    (void)problem;
    return extent_of_rows((struct rows){COUNTS, .bytes = sizeof(uint32_t)}, frames);
}

static void fetch_outputs(const struct problem *problem, struct piece frames,
                          const uint32_t *counts, struct fetcher *fetcher) {
    const size_t capacity = scene_of(problem)->frame.capacity;
    for (size_t frame = frames.first; frame < frames.end; frame++) {
        const struct piece points = {frame * capacity,
                                     frame * capacity + size_min(*counts++, capacity)};
        fetcher->fetch(
            fetcher,
            extent_of_rows((struct rows){POINTS, .bytes = sizeof(struct surf_point)}, points));
        fetcher->fetch(fetcher, extent_of_rows((struct rows){DESCRIPTORS, .bytes = SURF_DESCRIPTOR *
                                                                                   sizeof(float)},
                                               points));
    }
}

static const struct stream_calls stream = {frame_count, 4,         input_of,
                                           run_piece,   counts_of, fetch_outputs};

static const struct parameter parameters[] = {
    [FOOTAGE_WIDTH] =
        {"width", "pixels in a row", {331, 1280, 1920, 3840}, 1, LONGEST_SIDE, .from_input = true},
    [FOOTAGE_HEIGHT] =
        {"height", "rows", {217, 720, 1080, 2160}, 1, LONGEST_SIDE, .from_input = true},
    [FOOTAGE_FRAMES] = {"frames", "frames in one job", {3, 8, 16, 32}, 1, MAX_TIMED_FRAMES},
    [SURF_THRESHOLD] = {"threshold", "the least determinant of a point", AT_EVERY_SIZE(0.0004),
                        1e-9, 1, .fractional = true},
    [SURF_POINTS] = {"points", "room for a frame's points; 0 for one in 100 pixels",
                     AT_EVERY_SIZE(0), 0, 1e8},
    {0},
};

static const struct variant variants[] = {
    {"naive", .cpu_shapes = {""}, .gpu_shapes = {"GROUP=64"}},
    {"tuned",
     .cpu_shapes = {"POINTS=32 FETCH=6", "POINTS=32 FETCH=0", "POINTS=32 FETCH=4",
                    "POINTS=8 FETCH=6", "POINTS=0 FETCH=0", "POINTS=0 FETCH=4", "POINTS=0 FETCH=6"},
     .gpu_shapes = {"GROUP=128 WAVE=10 BATCH=8 REGISTERS=48",
                    "GROUP=128 WAVE=10 BATCH=2 REGISTERS=48", "GROUP=64 WAVE=16 BATCH=4"}},
    {0},
};

static const struct bench_case cases[] = {{
    .name = "surf",
    .version = 1,
    .summary = "finds and describes interest points in video; stresses many short kernels",
    .about =
        "Each frame passes through an integral image, twelve box filters, a search for maxima, "
        "and a descriptor for each point found. The kernels are short and their sizes depend "
        "on the picture, so it stresses launches and scattered loads from the caches. Its roof "
        "counts neither, so a low share is usual.",
    .unit = "pixels",
    .input_help = "Y4M video, or a PNG or JPEG",
    .reads_in_part = true,
    .counts_by_answer = true,
    .tolerance = SURF_TOLERANCE,
    .parameters = parameters,
    .variants = variants,
    .kernels = &surf_kernels,
    .define = surf_define,
    .release = surf_release,
    .solve = surf_solve,
    .count = count,
    .demand = surf_demand,
    .points_in_frame = points_in_frame,
    .plan = plan,
    .reset = reset,
    .run = run,
    .compare = surf_compare,
    .sketch = surf_sketch,
    .save = surf_save,
    .stream = &stream,
}};

const struct workload surf_workload = {cases, COUNT_OF(cases)};
