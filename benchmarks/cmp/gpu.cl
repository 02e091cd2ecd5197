/* Semblance on a GPU, a thread for each output time. */
#include "benchmarks/cmp/arguments.h"

#define HALF (WINDOW / 2)

struct pick {
    float semblance, velocity, sum;
};

FUNCTION void store_pick(GLOBAL float *picks, struct cmp_search search, uint32_t gather_index,
                         struct cmp_gather gather, uint32_t sample, struct pick best) {
    GLOBAL float *out = picks + (size_t)gather_index * 3 * search.samples + sample;
    out[0] = best.semblance;
    out[search.samples] = best.velocity;
    out[2 * search.samples] = best.sum / (float)gather.fold * gather.amplitude;
}

KERNEL(GROUP)
void cmp_naive(GLOBAL const float *RESTRICT samples, GLOBAL const float *RESTRICT moveouts,
               GLOBAL const struct cmp_gather *RESTRICT gathers, GLOBAL float *RESTRICT picks,
               struct cmp_search search) {
    const uint32_t sample = group_index() % search.tiles * GROUP + local_index();
    if (sample >= search.samples)
        return;
    const struct cmp_gather gather = gathers[group_index() / search.tiles];
    const float t0 = gather.delay + (float)sample;
    struct pick best = {-1, 0, 0};
    for (uint32_t v = 0; v < search.velocities; v++) {
        const float velocity = search.first_velocity + (float)v * search.velocity_step;
        float sums[WINDOW] = {0};
        float energy = 0;
        for (uint32_t j = gather.first_trace; j < gather.first_trace + gather.fold; j++) {
            GLOBAL const float *trace = samples + (size_t)j * search.pitch + sample;
            const float squared = moveouts[j] / (velocity * velocity);
            const float shift = squared / (sqrt(t0 * t0 + squared) + fabs(t0)) + (fabs(t0) - t0);
            if (shift >= (float)(search.samples + HALF - sample))
                continue;
            const int below = (int)shift;
            const float fraction = shift - (float)below;
            for (int w = 0; w < WINDOW; w++) {
                const float a =
                    trace[below + w] + fraction * (trace[below + w + 1] - trace[below + w]);
                sums[w] += a;
                energy += a * a;
            }
        }
        float coherent = 0;
        for (int w = 0; w < WINDOW; w++)
            coherent += sums[w] * sums[w];
        const struct pick tried = {coherent / ((float)gather.fold * (energy + gather.epsilon)),
                                   velocity, sums[HALF]};
        if (tried.semblance > best.semblance)
            best = tried;
    }
    store_pick(picks, search, group_index() / search.tiles, gather, sample, best);
}

#include "benchmarks/cmp/tuned.cl"
