/* Inpainting: the heat update on an image's masked pixels only.
 *
 * Both variants find the mean in one pass over the image. `naive` then makes a pass for each step.
 * `tuned` lists a tile's holes, links each to its neighbours, and steps through those compact
 * arrays, in a GPU's local memory or a core's cache. */
#include "benchmarks/workload.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/inpaint/arguments.h"
#include "benchmarks/inpaint/cpu_region.h"
#include "benchmarks/inpaint/demand.h"
#include "benchmarks/inpaint/keys.h"
#include "benchmarks/inpaint/outputs.h"
#include "benchmarks/inpaint/photo.h"
#include "benchmarks/primitives/primitives.h"

#include <string.h>

extern const struct kernel_source inpaint_kernels;

enum { PLANES, SPARE_PLANES, MASK, BITMAP, PARTIAL_SUMS, SUMS };

/* What a device is given for a hole: no image has it, so a hole that is left alone shows. */
#define MISSING (-1.0F)

static struct inpaint_image image_of(const struct problem *problem) {
    const struct photo *photo = problem->data;
    const size_t pitch = size_round_up(photo->width, INPAINT_WORD);
    return (struct inpaint_image){
        .width = (uint32_t)photo->width,
        .height = (uint32_t)photo->height,
        .pitch = (uint32_t)pitch,
        .channels = (uint32_t)photo->channels,
        .tiles = (uint32_t)size_divide_up(pitch / INPAINT_WORD * photo->height, INPAINT_TILE_WORDS),
        .known = (float)(photo->width * photo->height - photo->holes)};
}

static size_t word_count(struct inpaint_image image) {
    return (size_t)image.pitch / INPAINT_WORD * image.height;
}

static struct rows plane_rows(struct inpaint_image image, int buffer) {
    return (struct rows){buffer, (size_t)image.channels * image.height,
                         image.pitch * sizeof(float)};
}

static struct rows mask_rows(struct inpaint_image image) {
    return (struct rows){MASK, image.height, image.pitch};
}

static bool is_tuned(const struct variant *variant) {
    return text_equal(variant->name, "tuned");
}

/* The least: the image and the mask are read once, for the mean, and the holes are written once. */
static struct work count(const struct problem *problem, const struct variant *variant) {
    (void)variant;
    const struct photo *photo = problem->data;
    const double pixels = (double)photo->width * (double)photo->height;
    const double channels = (double)photo->channels;
    const double holes = (double)photo->holes;
    const double updates = holes * channels * problem->values[INPAINT_STEPS];
    const double image_bytes = pixels * (4 * channels + 1);
    return (struct work){updates, 6 * updates + (pixels - holes) * channels,
                         image_bytes + 4 * holes * channels, image_bytes, CEILING_READ};
}

static void plan(const struct problem *problem, const struct variant *variant,
                 const struct device_info *device, struct plan *plan) {
    (void)device;
    const struct inpaint_image image = image_of(problem);
    size_t *bytes = plan->buffer_bytes;
    plan_rows(plan, plane_rows(image, PLANES));
    plan_rows(plan, mask_rows(image));
    bytes[BITMAP] = word_count(image) * sizeof(uint32_t);
    bytes[SUMS] = image.channels * sizeof(float);
    bytes[PARTIAL_SUMS] = image.tiles * bytes[SUMS];
    if (!is_tuned(variant) || problem_count(problem, INPAINT_STEPS) > INPAINT_DEPTH)
        bytes[SPARE_PLANES] = bytes[PLANES];
}

static void make_plane_row(const struct job *job, struct row at, void *data) {
    const size_t row = at.index;
    const struct inpaint_image image = image_of(job->problem);
    const struct inpaint_answer answer = inpaint_answer(job->problem);
    const unsigned char *mask = answer.mask + row % image.height * image.width;
    for (size_t x = 0; x < image.pitch; x++)
        ((float *)data)[x] = x >= image.width ? 0
                             : mask[x]        ? MISSING
                                              : (float)answer.planes[row * image.width + x];
}

static void make_mask_row(const struct job *job, struct row at, void *data) {
    const size_t row = at.index;
    const struct inpaint_image image = image_of(job->problem);
    memcpy(data, inpaint_answer(job->problem).mask + row * image.width, image.width);
    memset((char *)data + image.width, 0, image.pitch - image.width);
}

static void reset(struct job *job) {
    job_upload_rows(job, plane_rows(image_of(job->problem), PLANES), make_plane_row);
    job_upload_rows(job, mask_rows(image_of(job->problem)), make_mask_row);
}

/* With a GPU thread for each of `items`. */
static void launch(struct job *job, const char *kernel, const int *buffers, size_t items) {
    const struct inpaint_image image = image_of(job->problem);
    const size_t group = size_max(job_constant(job, KEY_GROUP), 1);
    job_launch(
        job, buffers,
        (struct launch){kernel, {0}, &image, sizeof image, size_divide_up(items, group), group});
}

static void run_naive(struct job *job, size_t pixels, size_t steps) {
    launch(job, "inpaint_fill", BUFFERS(PLANES, MASK, SUMS), pixels);
    for (size_t step = 0; step < steps; step++)
        launch(job, "inpaint_naive",
               step % 2 ? BUFFERS(SPARE_PLANES, PLANES, MASK) : BUFFERS(PLANES, SPARE_PLANES, MASK),
               pixels);
}

/* A launch reads its neighbours' holes, so it writes to the other planes. The last ends in PLANES.
 */
static void run_tiled(struct job *job, struct inpaint_image image, size_t steps) {
    const size_t launches = size_divide_up(steps, INPAINT_DEPTH);
    const size_t tiles =
        size_divide_up(image.width, INPAINT_TILE) * size_divide_up(image.height, INPAINT_TILE);
    for (size_t i = 0, before = PLANES; i < launches; i++) {
        const size_t after = (launches - i) % 2 ? PLANES : SPARE_PLANES;
        image.steps = (uint32_t)size_min(steps - i * INPAINT_DEPTH, INPAINT_DEPTH);
        image.is_first = i == 0;
        job_launch(job, BUFFERS(PLANES, (int)before, (int)after, BITMAP, SUMS),
                   (struct launch){"inpaint_tiles",
                                   {0},
                                   &image,
                                   sizeof image,
                                   tiles,
                                   job_constant(job, KEY_GROUP),
                                   sizeof(struct region)});
        before = after;
    }
}

static void run(struct job *job) {
    const struct inpaint_image image = image_of(job->problem);
    const size_t steps = problem_count(job->problem, INPAINT_STEPS);
    job_launch(job, BUFFERS(PLANES, MASK, BITMAP, PARTIAL_SUMS),
               (struct launch){
                   "inpaint_survey", {0}, &image, sizeof image, image.tiles, INPAINT_TILE_WORDS});
    primitive_reduce(job, PARTIAL_SUMS, SUMS, image.channels, image.tiles);
    if (is_tuned(job->variant))
        run_tiled(job, image, job->trial ? size_min(steps, 10) : steps);
    else
        run_naive(job, word_count(image) * INPAINT_WORD, steps);
}

static struct rows result_rows(const struct job *job) {
    const bool swapped = !is_tuned(job->variant) && problem_count(job->problem, INPAINT_STEPS) % 2;
    return plane_rows(image_of(job->problem), swapped ? SPARE_PLANES : PLANES);
}

static void compare(struct job *job, struct deviation *deviation) {
    inpaint_compare(job, result_rows(job), deviation);
}

static bool sketch(struct job *job, struct picture *picture, struct error *error) {
    return inpaint_sketch(job, result_rows(job), picture, error);
}

static bool save(struct job *job, const char *folder, struct error *error) {
    return inpaint_save(job, result_rows(job), folder, error);
}

static const struct parameter parameters[] = {
    [INPAINT_WIDTH] =
        {"width", "pixels in a row", {331, 4096, 8192, 23168}, 1, LONGEST_SIDE, .from_input = true},
    [INPAINT_HEIGHT] =
        {"height", "rows", {157, 4096, 8192, 23168}, 1, LONGEST_SIDE, .from_input = true},
    [INPAINT_STEPS] = {"steps", "time steps in one job", AT_EVERY_SIZE(10), 1, 1e6},
    [INPAINT_MASK] = {"mask", "an image whose non-black pixels are missing", .is_file = true},
    {0},
};

static const struct variant variants[] = {
    {"naive", .cpu_shapes = {""}, .gpu_shapes = {"GROUP=256"}},
    {"tuned", .cpu_shapes = {"AHEAD=64", "AHEAD=32", "AHEAD=128"},
     .gpu_shapes = {"GROUP=256 REGISTERS=80", "GROUP=512 REGISTERS=40"}},
    {0},
};

static const struct bench_case cases[] = {{
    .name = "inpaint",
    .version = 1,
    .summary = "fills an image's masked pixels by diffusion; stresses irregular access",
    .about =
        "Diffusion fills the masked pixels of an image. The job lists those of each tile, "
        "and takes them through many steps there, so it stresses compaction and scattered access. "
        "Its roof counts only one pass over the image, so a low share is usual.",
    .unit = "updates",
    .input_help = "a PNG or JPEG, grey or colour",
    .tolerance = 2e-6,
    .parameters = parameters,
    .variants = variants,
    .kernels = &inpaint_kernels,
    .define = inpaint_define,
    .release = inpaint_release,
    .solve = inpaint_solve,
    .count = count,
    .demand = inpaint_demand,
    .plan = plan,
    .reset = reset,
    .run = run,
    .compare = compare,
    .sketch = sketch,
    .save = save,
}};

const struct workload inpaint_workload = {cases, COUNT_OF(cases)};
