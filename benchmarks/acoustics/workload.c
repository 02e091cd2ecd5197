/* Room acoustics: the wave equation on a 3-D grid, with lossy walls. */
#include "benchmarks/workload.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/acoustics/listening.h"
#include "benchmarks/formats/npy.h"

extern const struct kernel_source acoustics_kernels;

/* A cell reads two pressures and its byte, and writes one pressure. `fused` needs only one pass,
 * which from the second step on writes both. */
static struct work count(const struct problem *problem, const struct variant *variant) {
    const size_t *sides = ((const struct hall *)problem->data)->cells;
    const double cells = (double)(sides[0] * sides[1] * sides[2]);
    const double updates = cells * problem->values[ACOUSTICS_STEPS];
    const bool is_one_pass = acoustics_is_fused(variant) && updates > cells;
    return (struct work){updates, 7 * updates, is_one_pass ? 17 * cells : 13 * updates, 9 * cells,
                         CEILING_UPDATE};
}

/* The probes and the slice move next to nothing. */
static struct demand demand(struct job *job, const char *kernel) {
    const struct work work = count(job->problem, job->variant);
    return text_equal(kernel, "acoustics_tuned")
               ? (struct demand){work.bytes, 0, work.bandwidth, work.flops}
               : (struct demand){0};
}

static int result_field(const struct job *job) {
    return problem_count(job->problem, ACOUSTICS_STEPS) % 2 ? OTHER_FIELD : FIELD;
}

static void compare_values(const float *values, const double *expected, size_t count, double peak,
                           const char *output, size_t row, struct deviation *deviation) {
    for (size_t i = 0; i < count; i++)
        deviation_note(deviation, fabs(values[i] - expected[i]) * (1 / peak), output, row, i);
}

static void compare_row(const struct job *job, struct row at, const void *data,
                        struct deviation *deviation) {
    const struct acoustics_answer answer = acoustics_answer(job->problem);
    const size_t pitch = at.of.bytes / sizeof(float);
    compare_values(data, answer.field + at.index * pitch, pitch, *answer.peak, "field", at.index,
                   deviation);
}

/* What the job has brought back goes first, as the field passes through the same buffer. */
static void compare(struct job *job, struct deviation *deviation) {
    const struct hall *hall = job->problem->data;
    const struct acoustics_answer answer = acoustics_answer(job->problem);
    const size_t steps = problem_count(job->problem, ACOUSTICS_STEPS);
    compare_values(acoustics_staged_heard(job), answer.heard, steps * hall->room.listeners.count,
                   *answer.peak, "what is heard", 0, deviation);
    compare_values(acoustics_staged_slice(job, (steps - 1) / BATCH_STEPS),
                   answer.field + hall->slice_start, hall->grid.plane, *answer.peak, "the slice", 0,
                   deviation);
    job_compare_rows(job, acoustics_rows(hall, result_field(job)), compare_row, deviation);
}

/* It leaves the slice at the start of the staging buffer. */
static bool sketch(struct job *job, struct picture *picture, struct error *error) {
    const struct hall *hall = job->problem->data;
    device_download(job->device, &job->buffers[result_field(job)],
                    hall->slice_start * sizeof(float), job->staging.data,
                    job->planned_bytes[SLICE]);
    return (device_finish(job->device) || FAIL(error, "%s", job->device->error.message)) &&
           acoustics_draw_slice(job->problem, job->staging.data,
                                *acoustics_answer(job->problem).peak / 3, picture, error);
}

static bool save_slice(const struct job *job, const char *path, struct error *error) {
    const struct hall *hall = job->problem->data;
    FILE *file = npy_create(path, NUMBER_IEEE, sizeof(float),
                            (size_t[]){hall->cells[1], hall->cells[0]}, 2, error);
    for (size_t y = 1; file && y <= hall->cells[1]; y++)
        fwrite((const float *)job->staging.data + y * hall->grid.pitch, sizeof(float),
               hall->cells[0], file);
    return file && file_close(file, path, error);
}

static bool save(struct job *job, const char *folder, struct error *error) {
    struct picture picture;
    const bool listens = job->problem->input_path || job->problem->given[ACOUSTICS_SECONDS];
    return sketch(job, &picture, error) &&
           picture_finish(&picture, path_join(folder, "slice.png"), error) &&
           save_slice(job, path_join(folder, "slice.npy"), error) &&
           (!listens || acoustics_listen(job, folder, error));
}

static const struct parameter parameters[] = {
    [ACOUSTICS_RATE] = {"rate",
                        "steps in a second of sound; 8000 with an input",
                        {2203, 22050, 44100, 88200},
                        500,
                        1e6},
    [ACOUSTICS_STEPS] = {"steps", "time steps in one job", AT_EVERY_SIZE(20), 1, 1e6},
    [ACOUSTICS_ABSORPTION] = {"absorption", "of every surface; below 0 for the room's own",
                              AT_EVERY_SIZE(-1), -1, MOST_ABSORPTION, .fractional = true},
    [ACOUSTICS_SECONDS] = {"seconds", "of the impulse response that --save simulates",
                           AT_EVERY_SIZE(1), 0.01, 100, .fractional = true},
    [ACOUSTICS_ROOM] = {"room", "a room's description", .is_file = true},
    [ACOUSTICS_SOURCE] = {"source", "X,Y,Z in metres, in place of the room's", .is_text = true},
    [ACOUSTICS_LISTENER] = {"listener", "X,Y,Z in metres, in place of the room's", .is_text = true},
    {0},
};

static const struct variant variants[] = {
    {"naive", .cpu_shapes = {""}, .gpu_shapes = {"GROUP=256 ROWS=1 PLANES=1"}},
    {"tuned",
     .cpu_shapes = {"ROWS=32 PLANES=1 AHEAD=1024 NEAR=1", "ROWS=16 PLANES=1 AHEAD=2048 NEAR=1",
                    "ROWS=32 PLANES=1 AHEAD=2048", "ROWS=32 PLANES=1 AHEAD=0",
                    "ROWS=16 PLANES=2 AHEAD=1024", "ROWS=32 PLANES=2 AHEAD=0",
                    "ROWS=16 PLANES=1 AHEAD=2048", "ROWS=64 PLANES=1 AHEAD=2048",
                    "ROWS=64 PLANES=2 AHEAD=1024", "ROWS=64 PLANES=1 AHEAD=4096"},
     .gpu_shapes = {"GROUP=128 ROWS=2 PLANES=2", "GROUP=256 ROWS=1 PLANES=2",
                    "GROUP=128 ROWS=1 PLANES=4", "GROUP=256 ROWS=2 PLANES=1",
                    "GROUP=512 ROWS=1 PLANES=1"}},
    {"fused", .cpu_shapes = {"STEPS=10 ROWS=32 AHEAD=1024 NEAR=1", "STEPS=10 ROWS=64 AHEAD=1024",
                             "STEPS=10 ROWS=16 AHEAD=1024", "STEPS=5 ROWS=32 AHEAD=1024",
                             "STEPS=5 ROWS=16 AHEAD=1024 NEAR=1", "STEPS=10 ROWS=8 AHEAD=1024"}},
    {0},
};

static const struct bench_case cases[] = {{
    .name = "acoustics",
    .steps_in_use = 44100, /* a second of sound */
    .version = 1,
    .summary = "sound in a room with lossy walls; stresses bandwidth, and transfers beside compute",
    .about =
        "Each step advances the pressure in every cell of a room from its six neighbours, with "
        "a byte that tells walls from air. It is bound by main memory. What the listener hears "
        "and a slice of the wave come back on a second queue while the next steps run.",
    .unit = "cells",
    .input_help = "a WAV for the sources to play",
    .tolerance = 5e-6,
    .parameters = parameters,
    .variants = variants,
    .kernels = &acoustics_kernels,
    .define = acoustics_define,
    .release = acoustics_release,
    .solve = acoustics_solve,
    .count = count,
    .demand = demand,
    .plan = acoustics_plan,
    .reset = acoustics_reset,
    .run = acoustics_run,
    .compare = compare,
    .sketch = sketch,
    .save = save,
}};

const struct workload acoustics_workload = {cases, COUNT_OF(cases)};
