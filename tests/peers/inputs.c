/* Writes the standard input of mjpeg, surf, jitter or rtm-shot for a peer. Each array is a line of
 * dimensions, slowest first, and then the values. */
#include "base/text.h"
#include "benchmarks/jitter/waveform.h"
#include "benchmarks/rtm/earth.h"
#include "benchmarks/surf/scene.h"
#include "benchmarks/workload.h"

static void write_float(double value) {
    fwrite(&(float){(float)value}, sizeof(float), 1, stdout);
}

/* The squared cells a step with the border, the damping along z, y and x, the wavelet, the records.
 */
static void write_shot(const struct problem *problem) {
    const struct shot *shot = problem->data;
    const size_t *size = shot->padded;
    printf("%zu %zu %zu\n", size[Z], size[Y], size[X]);
    for (size_t i = 0; i < size[Z] * size[Y] * size[X]; i++) {
        const struct rock rock = earth_rock(problem, EARTH_SMOOTH, i % size[X],
                                            i / size[X] % size[Y], i / size[X] / size[Y]);
        write_float(pow(rock.vpz * shot->dt / shot->spacing, 2));
    }
    for (int axis = Z; axis >= X; axis--) {
        printf("%zu\n", size[axis]);
        for (size_t i = 0; i < size[axis]; i++)
            write_float(shot_damping(shot, axis, i));
    }
    printf("%zu\n", shot->steps);
    for (size_t step = 0; step < shot->steps; step++)
        write_float(shot_wavelet(shot, step));
    printf("%zu %zu %zu\n", shot->steps, shot->earth.size[Y], shot->earth.size[X]);
    fwrite(shot_answer(problem).records.values, sizeof(float), shot->steps * shot->receivers,
           stdout);
}

static void write_input(const struct problem *problem) {
    if (text_equal(problem->bench->name, "rtm-shot")) {
        write_shot(problem);
        return;
    }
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
    struct error error = {"name mjpeg, surf, jitter or rtm-shot, and any settings"};
    const struct bench_case *bench = count >= 2 ? case_named(words[1]) : NULL;
    if (!bench ||
        !problem_define(&(struct request){bench, SIZE_STANDARD, NULL,
                                          (const char *const *)words + 2, (size_t)count - 2},
                        &problem, &error) ||
        !problem_share(&problem, &error) || !bench->solve(&problem, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    write_input(&problem);
    problem_release(&problem);
    return fflush(stdout) != 0 || ferror(stdout);
}
