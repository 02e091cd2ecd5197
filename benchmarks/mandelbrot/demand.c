#include "benchmarks/mandelbrot/demand.h"

#include "base/sizes.h"
#include "benchmarks/mandelbrot/arguments.h"
#include "benchmarks/mandelbrot/keys.h"
#include "benchmarks/mandelbrot/reference.h"

enum { WARP = 32, EVERY = 7 };

/* Iterations that a warp takes with a test after each, in blocks, and in short blocks. */
struct iterations {
    double tested, in_blocks, in_short_blocks;
};

/* It goes on until its last point is out, and then counts again the block in which each left. */
static struct iterations of_warp(const struct job *job, size_t left, size_t top) {
    const struct mandelbrot_answer *answer = job->problem->shared;
    const size_t width = problem_count(job->problem, MANDELBROT_WIDTH);
    const size_t bottom = size_min(top + job_constant(job, KEY_POINTS),
                                   problem_count(job->problem, MANDELBROT_HEIGHT));
    const size_t first = job_constant(job, KEY_FIRST);
    const size_t block = job_constant(job, KEY_BLOCK);
    size_t most = 0;
    size_t again = 0;
    size_t tested = 0;
    for (size_t y = top; y < bottom; y++) {
        for (size_t x = left; x < size_min(left + WARP, width); x++) {
            const size_t count = answer->counts[y * width + x];
            most = size_max(most, count);
            if (count <= first || count == problem_count(job->problem, MANDELBROT_ITERATIONS))
                continue;
            const size_t in_block = (count - first - 1) % block;
            again = size_max(again, in_block + 1);
            tested = size_max(tested, in_block % MANDELBROT_SHORT_BLOCK + 1);
        }
    }
    return (struct iterations){(double)size_round_up(size_min(most, first) + tested, 2),
                               (double)size_round_up(most - size_min(most, first), block),
                               (double)size_round_up(again, MANDELBROT_SHORT_BLOCK)};
}

/* By the listing, an iteration of a point takes 3.5 arithmetic instructions in a block, and 7 more
 * end the block. With its test it takes 6.5, among 9 in all. A point takes 28 to start and to
 * store. A CPU's kernel is held against the problem's flops. */
struct demand mandelbrot_demand(struct job *job, const char *kernel) {
    (void)kernel;
    const struct problem *problem = job->problem;
    if (job->device->info->runs_cpu_kernels)
        return (struct demand){0};
    struct iterations sums = {0};
    double warps = 0;
    for (size_t y = 0; y < problem_count(problem, MANDELBROT_HEIGHT);
         y += EVERY * job_constant(job, KEY_POINTS)) {
        for (size_t x = 0; x < problem_count(problem, MANDELBROT_WIDTH); x += WARP, warps++) {
            const struct iterations own = of_warp(job, x, y);
            sums.tested += own.tested;
            sums.in_blocks += own.in_blocks;
            sums.in_short_blocks += own.in_short_blocks;
        }
    }
    const double pixels = problem->values[MANDELBROT_WIDTH] * problem->values[MANDELBROT_HEIGHT];
    const double tested = pixels * sums.tested / warps;
    const double in_blocks = pixels * (sums.in_blocks + sums.in_short_blocks) / warps;
    const double blocks = pixels / warps *
                          (sums.in_blocks / (double)job_constant(job, KEY_BLOCK) +
                           sums.in_short_blocks / MANDELBROT_SHORT_BLOCK);
    return (struct demand){sizeof(uint32_t) * pixels, .bandwidth = CEILING_COPY,
                           .flops = problem->bench->fp64 ? 2 * (6.5 * tested + 3.5 * in_blocks) : 0,
                           .instructions = 28 * pixels + 9 * tested + 3.5 * in_blocks + 7 * blocks};
}
