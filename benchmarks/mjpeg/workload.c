/* Motion JPEG: baseline JPEG of each frame, from RGB to the finished stream on the device. */
#include "benchmarks/workload.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/mjpeg/demand.h"
#include "benchmarks/mjpeg/keys.h"
#include "benchmarks/mjpeg/movie.h"
#include "benchmarks/mjpeg/outputs.h"
#include "benchmarks/primitives/primitives.h"

#include <string.h>

extern const struct kernel_source mjpeg_kernels;

static const struct mjpeg_layout *layout_of(const struct problem *problem) {
    return &((const struct movie *)problem->data)->layout;
}

static bool stops_at_dct(const struct variant *variant) {
    return text_equal(variant->name, "dct");
}

static bool is_naive(const struct variant *variant) {
    return text_equal(variant->name, "naive");
}

static struct rows frame_rows(const struct problem *problem) {
    return (struct rows){MJPEG_FRAMES_BUFFER,
                         problem_count(problem, FOOTAGE_FRAMES) * layout_of(problem)->height,
                         layout_of(problem)->pitch};
}

static const struct rows table_rows = {MJPEG_TABLES, 1, sizeof(struct mjpeg_tables)};

/* The least flops for a pixel: 5 for luma and 4.75 for chroma, and for each of its 1.5 samples, 8.5
 * in the fast transform and 1 to quantise. The streams are small, and not counted among the bytes.
 */
static struct work count(const struct problem *problem, const struct variant *variant) {
    const double pixels = problem->values[FOOTAGE_WIDTH] * problem->values[FOOTAGE_HEIGHT] *
                          problem->values[FOOTAGE_FRAMES];
    const double bytes = pixels * (stops_at_dct(variant) ? 6 : 3);
    return (struct work){pixels, 24 * pixels, bytes, bytes,
                         stops_at_dct(variant) ? CEILING_COPY : CEILING_READ};
}

static void plan(const struct problem *problem, const struct variant *variant,
                 const struct device_info *device, struct plan *plan) {
    (void)device;
    const struct mjpeg_layout *layout = layout_of(problem);
    const size_t segments = layout->all_segments;
    plan_rows(plan, frame_rows(problem));
    plan_rows(plan, table_rows);
    plan->long_buffers = 1U << MJPEG_FRAMES_BUFFER | 1U << MJPEG_SLOTS | 1U << MJPEG_STREAMS;
    if (stops_at_dct(variant) || is_naive(variant))
        plan_rows(plan, mjpeg_coefficient_rows(problem));
    if (stops_at_dct(variant))
        return;
    size_t *bytes = plan->buffer_bytes;
    bytes[MJPEG_SAMPLES] = is_naive(variant) ? segments * MJPEG_BLOCKS * 64 : 0;
    bytes[MJPEG_SLOTS] = segments * layout->slot_bytes;
    bytes[MJPEG_LENGTHS] = bytes[MJPEG_SIZES] = segments * sizeof(uint32_t);
    bytes[MJPEG_OFFSETS] = (segments + 1) * sizeof(uint32_t);
    bytes[MJPEG_SCAN_SCRATCH] = primitive_scratch_bytes(segments);
    plan_rows(plan, (struct rows){MJPEG_STREAMS, problem_count(problem, FOOTAGE_FRAMES),
                                  layout->stream_bytes});
}

/* The padding is zeros: repeating the edges is the kernels' work. */
static void make_frame_row(const struct job *job, struct row at, void *data) {
    const size_t row = at.index;
    const struct mjpeg_layout *layout = layout_of(job->problem);
    const size_t used = (size_t)3 * layout->width;
    memset(mempcpy(data, mjpeg_row(job->problem, row), used), 0, layout->pitch - used);
}

static void make_tables(const struct job *job, struct row at, void *data) {
    (void)at;
    *(struct mjpeg_tables *)data = ((const struct movie *)job->problem->data)->tables;
}

static void reset(struct job *job) {
    job_upload_rows(job, frame_rows(job->problem), make_frame_row);
    job_upload_rows(job, table_rows, make_tables);
}

/* A GPU gets `threads` for each segment of those frames. */
static void launch(struct job *job, struct piece frames, const char *kernel, const int *buffers,
                   size_t threads, size_t group_size) {
    struct mjpeg_layout layout = *layout_of(job->problem);
    layout.first_segment = (uint32_t)frames.first * layout.segments;
    job_launch(
        job, buffers,
        (struct launch){
            kernel,
            {0},
            &layout,
            sizeof layout,
            size_divide_up(threads * (frames.end - frames.first) * layout.segments, group_size),
            group_size,
            MJPEG_SCRATCH_BYTES});
}

static void run_piece(struct job *job, struct piece frames) {
    const size_t group = size_max(job_constant(job, KEY_GROUP), 1);
    const bool naive = is_naive(job->variant);
    if (stops_at_dct(job->variant)) {
        launch(job, frames, "mjpeg_colour_dct",
               BUFFERS(MJPEG_FRAMES_BUFFER, MJPEG_TABLES, MJPEG_COEFFICIENTS), MJPEG_BLOCKS,
               MJPEG_BLOCKS);
        return;
    }
    if (naive) {
        launch(job, frames, "mjpeg_colour", BUFFERS(MJPEG_FRAMES_BUFFER, MJPEG_SAMPLES),
               (size_t)64 * MJPEG_MCUS, group);
        launch(job, frames, "mjpeg_dct", BUFFERS(MJPEG_SAMPLES, MJPEG_TABLES, MJPEG_COEFFICIENTS),
               MJPEG_BLOCKS, group);
        launch(job, frames, "mjpeg_huffman",
               BUFFERS(MJPEG_COEFFICIENTS, MJPEG_TABLES, MJPEG_SLOTS, MJPEG_LENGTHS, MJPEG_SIZES),
               1, group);
    } else {
        launch(job, frames, "mjpeg_colour_dct_huffman",
               BUFFERS(MJPEG_FRAMES_BUFFER, MJPEG_TABLES, MJPEG_SLOTS, MJPEG_LENGTHS, MJPEG_SIZES),
               MJPEG_BLOCKS, MJPEG_BLOCKS);
    }
    primitive_scan(job, MJPEG_SIZES, MJPEG_OFFSETS, MJPEG_SCAN_SCRATCH,
                   frames.end * layout_of(job->problem)->segments);
    launch(job, frames, naive ? "mjpeg_stuff" : "mjpeg_pack",
           BUFFERS(MJPEG_SLOTS, MJPEG_LENGTHS, MJPEG_OFFSETS, MJPEG_TABLES, MJPEG_STREAMS),
           naive ? 1 : group, group);
}

static size_t frame_count(const struct problem *problem) {
    return problem_count(problem, FOOTAGE_FRAMES);
}

static void run(struct job *job) {
    run_piece(job, (struct piece){0, frame_count(job->problem)});
}

static struct extent input_of(const struct problem *problem, struct piece frames) {
    const size_t height = layout_of(problem)->height;
    return extent_of_rows(frame_rows(problem),
                          (struct piece){frames.first * height, frames.end * height});
}

static struct extent offsets_of(const struct problem *problem, struct piece frames) {
    const size_t segments = layout_of(problem)->segments;
    return extent_of_rows((struct rows){MJPEG_OFFSETS, .bytes = sizeof(uint32_t)},
                          (struct piece){frames.first * segments, frames.end * segments + 1});
}

static void fetch_outputs(const struct problem *problem, struct piece frames,
                          const uint32_t *offsets, struct fetcher *fetcher) {
    const struct mjpeg_layout *layout = layout_of(problem);
    for (size_t frame = frames.first; frame < frames.end; frame++, offsets += layout->segments)
        fetcher->fetch(fetcher, (struct extent){MJPEG_STREAMS, frame * layout->stream_bytes,
                                                size_min(offsets[layout->segments] - *offsets,
                                                         layout->stream_bytes)});
}

static const struct stream_calls stream = {frame_count, 1,          input_of,
                                           run_piece,   offsets_of, fetch_outputs};

static void compare(struct job *job, struct deviation *deviation) {
    (stops_at_dct(job->variant) ? mjpeg_compare_coefficients : mjpeg_compare_streams)(job,
                                                                                      deviation);
}

static bool sketch(struct job *job, struct picture *picture, struct error *error) {
    return stops_at_dct(job->variant) ? FAIL(error, "this variant makes no frame")
                                      : mjpeg_sketch(job, picture, error);
}

static bool save(struct job *job, const char *folder, struct error *error) {
    return (stops_at_dct(job->variant) ? mjpeg_save_coefficients : mjpeg_save_streams)(job, folder,
                                                                                       error);
}

static const struct parameter parameters[] = {
    [FOOTAGE_WIDTH] =
        {"width", "pixels in a row", {421, 3840, 3840, 3840}, 1, LONGEST_SIDE, .from_input = true},
    [FOOTAGE_HEIGHT] =
        {"height", "rows", {135, 2160, 2160, 2160}, 1, LONGEST_SIDE, .from_input = true},
    [FOOTAGE_FRAMES] = {"frames",
                        "of a video, the most to read; of a still image, repeats",
                        {3, 2, 16, 128},
                        1,
                        1e6},
    [MJPEG_QUALITY] = {"quality", "on the IJG scale", AT_EVERY_SIZE(75), 1, 100},
    {0},
};

static const struct variant variants[] = {
    {"naive", .cpu_shapes = {""}, .gpu_shapes = {"GROUP=64"}},
    {"dct", .cpu_shapes = {""}, .gpu_shapes = {"GROUP=64"}},
    {"tuned", .cpu_shapes = {""},
     .gpu_shapes = {"GROUP=128 REGISTERS=64", "GROUP=64 REGISTERS=80"}},
    {0},
};

static const struct bench_case cases[] = {{
    .name = "mjpeg",
    .version = 1,
    .summary = "Motion JPEG encoding; stresses integer work and output of uneven length",
    .about = "A whole JPEG encoder: colour conversion, DCT, quantising and Huffman coding into "
             "streams of uneven length. Most of it is integer work and shuffles, which the flop "
             "count leaves out, so a low share of the roof is usual.",
    .unit = "pixels",
    .input_help = "Y4M, PNG or JPEG",
    .reads_in_part = true,
    .tolerance = 0.5,
    .parameters = parameters,
    .variants = variants,
    .kernels = &mjpeg_kernels,
    .define = mjpeg_define,
    .release = mjpeg_release,
    .solve = mjpeg_load,
    .count = count,
    .demand = mjpeg_demand,
    .plan = plan,
    .reset = reset,
    .run = run,
    .compare = compare,
    .sketch = sketch,
    .save = save,
    .stream = &stream,
}};

const struct workload mjpeg_workload = {cases, COUNT_OF(cases)};
