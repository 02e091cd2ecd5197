/* Every tuned kernel on random dimensions and launch shapes. $ARCHBENCH_SEED gives other draws. */
#include "base/random.h"
#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

#include <stdlib.h>

TestSuite(shapes, IN_SCRATCH_FOLDER);

enum { DRAWS = 6 };

struct dimension {
    const char *key;
    double least, most;
};

static const struct {
    const char *workload;
    struct dimension extents[5];
} ranges[] = {
    {"acoustics", {{"rate", 1500, 3000}, {"steps", 1, 25}}},
    {"cmp", {{"gathers", 1, 6}, {"traces", 6, 90}, {"samples", 30, 900}, {"velocities", 1, 120}}},
    {"heat", {{"width", 3, 2500}, {"height", 3, 300}, {"steps", 1, 30}}},
    {"inpaint", {{"width", 20, 900}, {"height", 20, 300}, {"steps", 1, 12}}},
    {"jitter", {{"samples", 2000, 300000}}},
    {"mandelbrot", {{"width", 1, 400}, {"height", 1, 100}, {"iterations", 1, 1200}}},
    {"mjpeg", {{"width", 1, 700}, {"height", 1, 200}, {"frames", 1, 3}, {"quality", 1, 100}}},
    {"rtm-shot", {{"nx", 8, 40}, {"ny", 2, 14}, {"nz", 8, 24}, {"steps", 120, 160}}},
    {"rtm", {{"nx", 1, 600}, {"ny", 1, 80}, {"nz", 1, 40}, {"steps", 1, 4}}},
    {"surf", {{"width", 30, 500}, {"height", 30, 300}, {"frames", 1, 2}}},
};

static uint64_t draws;

static double draw(void) {
    const char *seed = getenv("ARCHBENCH_SEED");
    return random_unit(seed ? strtoull(seed, NULL, 10) : 1, draws++);
}

/* Evenly in the logarithm, so that sizes below a tile come up too. */
static const struct problem *draw_problem(const struct bench_case *bench) {
    size_t place = 0;
    while (place < COUNT_OF(ranges) && !text_starts_with(bench->name, ranges[place].workload))
        place++;
    cr_assert(place < COUNT_OF(ranges), "%s has no ranges here", bench->name);
    const char *settings = "";
    for (const struct dimension *extent = ranges[place].extents; extent->key; extent++)
        text_add(&settings, " ", "%s=%.0f", extent->key,
                 extent->least * pow(extent->most / extent->least, draw()));
    return solved_problem(bench, NULL, settings);
}

Test(shapes, every_tuned_kernel_is_right_on_random_dimensions) {
    const struct test_devices devices = devices_of(NULL);
    for (size_t i = 0; case_at(i / DRAWS); i++) {
        struct problem problem = *draw_problem(case_at(i / DRAWS));
        const struct variant *tuned =
            problem.variants + (variant_named(problem.bench, "tuned") - problem.bench->variants);
        size_t cpu_shapes = 0;
        variant_shapes(tuned, devices_of("cpu").items, &cpu_shapes);
        /* A GPU keeps its first shape, as each other one would have to be compiled. */
        const struct variant one[] = {{"tuned",
                                       {tuned->cpu_shapes[(size_t)(draw() * (double)cpu_shapes)]},
                                       {tuned->gpu_shapes[0]}},
                                      {0}};
        problem.variants = one;
        expect_right(&problem, devices, false);
    }
}
