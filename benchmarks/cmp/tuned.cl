/* Semblance for a batch of velocities at a time. Part of gpu.cl.
 *
 * A warp's loads from a trace straddle two cache lines, and take twice as long as from local
 * memory. So a group stages a stretch of several traces. If those are all of its gather, they serve
 * until the velocities outrun them. Where a batch reaches further than a stretch, the traces are
 * read from where they lie. */

#define STRETCH 512
#define TRACES 16

/* The velocities that a thread tries at once: BATCH, or fewer where a wide window fills registers.
 */
#define AT_ONCE (WINDOW <= 3 ? BATCH : (3 * BATCH + WINDOW - 1) / WINDOW)

/* How many samples after the output sample the reflection arrives. Where fp32 is too coarse to
 * subtract t0 from t, a Newton step mends the difference, and the root's approximation with it. */
FUNCTION float refined_shift(float t0, float moveout, float slowness_squared) {
    const float t = fast_sqrt(fma(moveout, slowness_squared, t0 * t0));
    const float rough = t - fabs(t0);
    const float residual =
        fma_negated(rough, rough, fma(moveout, slowness_squared, -2 * fabs(t0) * rough));
    return fma(0.5F * residual, fast_reciprocal(t), rough) + (fabs(t0) - t0);
}

FUNCTION float refined_reciprocal(float value) {
    const float rough = fast_reciprocal(value);
    return fma(fma_negated(rough, value, 1), rough, rough);
}

struct batch {
    float slowness_squared[AT_ONCE];
    float sums[AT_ONCE][WINDOW];
    float energy[AT_ONCE];
};

FUNCTION void add_window(struct batch *batch, int v, const float *taps, float fraction) {
    UNROLL
    for (int w = 0; w < WINDOW; w++) {
        const float a = fma(fraction, taps[w + 1] - taps[w], taps[w]);
        batch->sums[v][w] += a;
        batch->energy[v] = fma(a, a, batch->energy[v]);
    }
}

struct staged_trace {
    float moveout;
    int start;            /* of its stretch in its row */
    float least_slowness; /* squared, that the stretch serves */
    float origin;         /* the time of its start */
};

/* The padding replaces all bounds checks by one minimum. */
FUNCTION void add_unstaged(struct batch *batch, GLOBAL const float *at_sample, float t0,
                           float moveout, float past_end) {
    UNROLL
    for (int v = 0; v < AT_ONCE; v++) {
        const float shift = fmin(refined_shift(t0, moveout, batch->slowness_squared[v]), past_end);
        float taps[WINDOW + 1];
        UNROLL
        for (int w = 0; w <= WINDOW; w++)
            taps[w] = (at_sample + (int)shift)[w];
        add_window(batch, v, taps, shift - (float)(int)shift);
    }
}

FUNCTION void add_staged(struct batch *batch, LOCAL const float *stretch, struct staged_trace trace,
                         uint32_t sample, float t0, bool refined) {
    UNROLL
    for (int v = 0; v < AT_ONCE; v++) {
        const float place =
            refined
                ? refined_shift(t0, trace.moveout, batch->slowness_squared[v])
                : fast_sqrt(fma(trace.moveout, batch->slowness_squared[v], t0 * t0)) - trace.origin;
        LOCAL const float *first = stretch + (refined ? (int)sample - trace.start : 0) + (int)place;
        float taps[WINDOW + 1];
        UNROLL
        for (int w = 0; w <= WINDOW; w++)
            taps[w] = first[w];
        add_window(batch, v, taps, place - (float)(int)place);
    }
}

/* For the group's output samples from `first`. It ends with the latest arrival at that slowness.
 * The margins cover roundings. */
FUNCTION struct staged_trace stretch_for(float slowness_squared, float delay, uint32_t first,
                                         float moveout) {
    const float times[2] = {delay + (float)first, delay + (float)(first + GROUP - 1)};
    const float nearest = times[0] > 0 ? times[0] : fmin(times[1], 0.0F);
    const float furthest = fabs(times[0]) > fabs(times[1]) ? times[0] : times[1];
    const float latest = fast_sqrt(fma(moveout, slowness_squared, furthest * furthest));
    const int start = max((int)fmin(latest - delay, 1e6F) + WINDOW + 6 - STRETCH, 0) / 4 * 4;
    const float earliest = delay + (float)start + (start > 0 ? 2 : 0);
    const float least =
        earliest > fabs(nearest) ? (earliest - nearest) * (earliest + nearest) / moveout : 0;
    const struct staged_trace trace = {moveout, start, latest + fabs(delay) < 1e6F ? least : 1e30F,
                                       delay + (float)start};
    return trace;
}

/* Returns the least slowness that all stretches serve. Beyond a row there are zeros, as at its end.
 */
FUNCTION float stage(LOCAL float4 *stretches, LOCAL struct staged_trace *traces,
                     GLOBAL const float *rows, uint32_t count, struct cmp_search search) {
    enum { VECTORS = STRETCH / 4, AT_A_TIME = 4 };
    for (uint32_t first = local_index(); first < count * VECTORS; first += AT_A_TIME * GROUP) {
        float4 loaded[AT_A_TIME];
        UNROLL
        for (uint32_t i = 0; i < AT_A_TIME; i++) {
            const uint32_t j = min((first + i * GROUP) / VECTORS, count - 1);
            const uint32_t place = (uint32_t)traces[j].start + (first + i * GROUP) % VECTORS * 4;
            loaded[i] =
                *(GLOBAL const float4 *)(rows + (j * search.pitch + min(place, search.pitch - 4)));
        }
        UNROLL
        for (uint32_t i = 0; i < AT_A_TIME; i++)
            stretches[first + i * GROUP] = loaded[i];
    }
    float least = 0;
    for (uint32_t j = 0; j < count; j++)
        least = traces[j].least_slowness > least ? traces[j].least_slowness : least;
    return least;
}

FUNCTION void start_batch(struct batch *batch, struct cmp_search search, uint32_t first,
                          float epsilon) {
    UNROLL
    for (int v = 0; v < AT_ONCE; v++) {
        const float velocity = fma((float)first + v, search.velocity_step, search.first_velocity);
        batch->slowness_squared[v] = refined_reciprocal(velocity * velocity);
        batch->energy[v] = epsilon;
        UNROLL
        for (int w = 0; w < WINDOW; w++)
            batch->sums[v][w] = 0;
    }
}

FUNCTION void keep_best(const struct batch *batch, struct cmp_search search, uint32_t first,
                        struct pick *best) {
    UNROLL
    for (int v = 0; v < AT_ONCE; v++) {
        float coherent = 0;
        UNROLL
        for (int w = 0; w < WINDOW; w++)
            coherent = fma(batch->sums[v][w], batch->sums[v][w], coherent);
        const struct pick tried = {coherent * fast_reciprocal(batch->energy[v]), (float)first + v,
                                   batch->sums[v][HALF]};
        if (first + v < search.velocities && tried.semblance > best->semblance)
            *best = tried;
    }
}

KERNEL(GROUP)
void cmp_tuned(GLOBAL const float *RESTRICT samples, GLOBAL const float *RESTRICT moveouts,
               GLOBAL const struct cmp_gather *RESTRICT gathers, GLOBAL float *RESTRICT picks,
               struct cmp_search search) {
    LOCAL_ARRAY float4 stretches[TRACES * STRETCH / 4];
    LOCAL_ARRAY struct staged_trace traces[TRACES];
    const uint32_t gather_index = search.first_gather + group_index() / search.tiles;
    const uint32_t top = group_index() % search.tiles * GROUP;
    const uint32_t sample = top + local_index();
    const struct cmp_gather gather = gathers[gather_index];
    const float t0 = gather.delay + (float)sample;
    const float past_end = (float)(search.samples + HALF - sample);
    struct pick best = {-1, 0, 0};
    float least_slowness = 1e30F;
    for (uint32_t first = 0; first < search.velocities; first += AT_ONCE) {
        struct batch batch;
        start_batch(&batch, search, first, gather.epsilon);
        for (uint32_t done = 0; done < gather.fold; done += TRACES) {
            const uint32_t count = min(gather.fold - done, (uint32_t)TRACES);
            GLOBAL const float *rows = samples + (size_t)(gather.first_trace + done) * search.pitch;
            const float fastest = batch.slowness_squared[AT_ONCE - 1];
            if (gather.fold > TRACES || fastest < least_slowness) {
                group_barrier();
                if (local_index() < count)
                    traces[local_index()] =
                        stretch_for(batch.slowness_squared[0], gather.delay, top,
                                    moveouts[gather.first_trace + done + local_index()]);
                group_barrier();
                least_slowness = stage(stretches, traces, rows, count, search);
                group_barrier();
            }
            LOCAL const float *stretch = (LOCAL const float *)stretches;
            const uint32_t own_count = sample < search.samples ? count : 0;
            /* The loops are spelt out, so that each gets code of its own. */
            if (fastest < least_slowness) {
                NO_UNROLL
                for (uint32_t j = 0; j < own_count; j++)
                    add_unstaged(&batch, rows + j * search.pitch + sample, t0, traces[j].moveout,
                                 past_end);
            } else if (LONG_RECORD || sample >= gather.fading_from) {
                NO_UNROLL
                for (uint32_t j = 0; j < own_count; j++)
                    add_staged(&batch, stretch + j * STRETCH, traces[j], sample, t0, true);
            } else {
#pragma unroll 2
                for (uint32_t j = 0; j < own_count; j++, stretch += STRETCH)
                    add_staged(&batch, stretch, traces[j], sample, t0, false);
            }
        }
        keep_best(&batch, search, first, &best);
    }
    best.semblance /= (float)gather.fold;
    best.velocity = fma(best.velocity, search.velocity_step, search.first_velocity);
    if (sample < search.samples)
        store_pick(picks, search, gather_index, gather, sample, best);
}
