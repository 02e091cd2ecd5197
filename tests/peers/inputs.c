/* Writes the standard input of mjpeg, surf or jitter for a peer: a line of dimensions, slowest
 * first, and then the values. */
#include "base/text.h"
#include "benchmarks/jitter/waveform.h"
#include "benchmarks/surf/scene.h"
#include "benchmarks/workload.h"

static void write_input(const struct problem *problem) {
    if (text_equal(problem->bench->name, "jitter")) {
        const size_t count = problem_count(problem, JITTER_SAMPLES);
        printf("%zu\n", count);
        fwrite(((const struct jitter_answer *)problem->shared)->samples, sizeof(float), count,
               stdout);
        return;
    }
    const size_t frames = problem_count(problem, FOOTAGE_FRAMES);
    const size_t height = problem_count(problem, FOOTAGE_HEIGHT);
    const size_t width = problem_count(problem, FOOTAGE_WIDTH);
    if (text_equal(problem->bench->name, "mjpeg")) {
        printf("%zu %zu %zu 3\n", frames, height, width);
        fwrite(problem->shared, 1, problem->shared_bytes, stdout);
        return;
    }
    printf("%zu %zu %zu\n", frames, height, width);
    for (size_t frame = 0; frame < frames; frame++)
        fwrite(surf_expected(problem, frame).pixels, width, height, stdout);
}

int main(int count, char **words) {
    struct problem problem;
    struct error error = {"name mjpeg, surf or jitter"};
    const struct bench_case *bench = count == 2 ? case_named(words[1]) : NULL;
    if (!bench || !problem_define(&(struct request){bench, SIZE_STANDARD}, &problem, &error) ||
        !problem_share(&problem, &error) || !bench->solve(&problem, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    write_input(&problem);
    problem_release(&problem);
    return fflush(stdout) != 0 || ferror(stdout);
}
