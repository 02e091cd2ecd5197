#include "harness/measure/streaming.h"

#include "base/sizes.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

TestSuite(streaming, IN_SCRATCH_FOLDER);

static const struct stream_calls *right_calls;

static void run_all_but_the_first(struct job *job, struct piece piece) {
    if (piece.first > 0)
        right_calls->run(job, piece);
}

static struct extent half_of_the_input(const struct problem *problem, struct piece piece) {
    struct extent extent = right_calls->input(problem, piece);
    extent.bytes /= piece.end - piece.first < right_calls->items(problem) ? 2 : 1;
    return extent;
}

static void fetch_all_but_the_first(const struct problem *problem, struct piece piece,
                                    const uint32_t *sizes, struct fetcher *fetcher) {
    if (piece.first > 0)
        right_calls->outputs(problem, piece, sizes, fetcher);
}

static void expect_lost_pieces_to_be_found(const char *name) {
    struct bench_case bench = *case_named(name);
    right_calls = bench.stream;
    struct stream_calls ways[] = {*right_calls, *right_calls, *right_calls, *right_calls};
    ways[1].run = run_all_but_the_first;
    ways[2].input = half_of_the_input;
    ways[3].outputs = fetch_all_but_the_first;
    const struct problem *problem = solved_problem(&bench, NULL, "");
    const struct device_info *info = devices_of("opencl").items;
    const struct variant *tuned = variant_named(&bench, "tuned");
    struct device device;
    cr_assert(device_open(&device, info));
    struct prepared_job prepared;
    job_open(&prepared, &device, problem, tuned, NULL);
    job_use_shape(&prepared, tuned->gpu_shapes[0]);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        cr_assert(job_check(&prepared).passed);
        bench.stream = &ways[i];
        const struct streamed streamed = job_stream(&prepared, 0);
        cr_expect_gt(streamed.seconds, 0);
        cr_expect_eq(streamed.check.passed, i == 0, "%s, way %zu", name, i);
    }
    job_close(&prepared);
    device_close(&device);
}

Test(streaming, a_piece_that_is_not_uploaded_computed_or_downloaded_fails_the_check) {
    expect_lost_pieces_to_be_found("cmp");
    expect_lost_pieces_to_be_found("mjpeg");
}
