/* Semblance for a batch of velocities at a time. Part of gpu.cl.
 *
 * A warp's loads from a trace straddle two cache lines, and take twice as long as from local
 * memory. So a group stages the stretch of each trace that its batch can reach, while it works on
 * the trace before. A stretch that is too long is read from where it lies. */

#define STRETCH (2 * GROUP)
#define NOT_STAGED (-1)

/* The velocities that a thread tries at once: BATCH, or fewer where a wide window fills registers.
 */
#define AT_ONCE (WINDOW <= 3 ? BATCH : (3 * BATCH + WINDOW - 1) / WINDOW)

/* How many samples after the output sample the reflection arrives. Where fp32 is too coarse to
 * subtract t0 from t, a Newton step mends the difference, and the root's approximation with it. */
FUNCTION float shift_of(float t0, float moveout, float slowness_squared, bool refined) {
    const float t = fast_sqrt(fma(moveout, slowness_squared, t0 * t0));
    if (!refined)
        return t - t0;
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

/* The output sample is at `stretch`, or at `trace`. The padding replaces all bounds
 * checks by one minimum. */
FUNCTION void add_trace(struct batch *batch, LOCAL const float *stretch, GLOBAL const float *trace,
                        float t0, float moveout, float past_end, bool staged, bool refined) {
    UNROLL
    for (int v = 0; v < AT_ONCE; v++) {
        float shift = shift_of(t0, moveout, batch->slowness_squared[v], refined);
        shift = staged ? shift : fmin(shift, past_end);
        const int below = (int)shift;
        float taps[WINDOW + 1];
        UNROLL
        for (int w = 0; w <= WINDOW; w++)
            taps[w] = staged ? (stretch + below)[w] : (trace + below)[w];
        add_window(batch, v, taps, shift - (float)below);
    }
}

/* For the group's output samples from `first`. Arrivals are earliest for the time nearest to zero,
 * and the margin covers that time's rounding. */
FUNCTION int stretch_start(const struct batch *batch, float delay, uint32_t first, float moveout) {
    const float ends[2] = {(float)first, (float)(first + GROUP - 1)};
    const float nearest = fmin(-fmin(delay, -ends[0]), ends[1]);
    const float furthest = fabs(delay + ends[0]) > fabs(delay + ends[1]) ? ends[0] : ends[1];
    const float slowest = batch->slowness_squared[0];
    const float fastest = batch->slowness_squared[AT_ONCE - 1];
    const float early = nearest + shift_of(delay + nearest, moveout, fastest, true) - 2;
    const float late = furthest + shift_of(delay + furthest, moveout, slowest, true) + 2;
    return late - early + WINDOW + 3 < STRETCH && late + fabs(delay) < 1e6F
               ? max((int)early, 0) / 2 * 2
               : NOT_STAGED;
}

/* Beyond the trace's row there are zeros, as at its end. */
FUNCTION float2 fetch(GLOBAL const float *row, int start, struct cmp_search search) {
    return *(GLOBAL const float2 *)(row + min((uint32_t)max(start, 0) + 2 * local_index(),
                                              search.pitch - 2));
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
    LOCAL_ARRAY float2 stretches[2][GROUP];
    LOCAL_ARRAY int starts[GROUP];
    const uint32_t gather_index = search.first_gather + group_index() / search.tiles;
    const uint32_t top = group_index() % search.tiles * GROUP;
    const uint32_t sample = top + local_index();
    const struct cmp_gather gather = gathers[gather_index];
    const float t0 = gather.delay + (float)sample;
    const float past_end = (float)(search.samples + HALF - sample);
    struct pick best = {-1, 0, 0};
    for (uint32_t first = 0; first < search.velocities; first += AT_ONCE) {
        struct batch batch;
        start_batch(&batch, search, first, gather.epsilon);
        for (uint32_t done = 0; done < gather.fold; done += GROUP) {
            const uint32_t count = min(gather.fold - done, (uint32_t)GROUP);
            GLOBAL const float *moveout = moveouts + gather.first_trace + done;
            GLOBAL const float *row = samples + (size_t)(gather.first_trace + done) * search.pitch;
            if (local_index() < count)
                starts[local_index()] =
                    stretch_start(&batch, gather.delay, top, moveout[local_index()]);
            group_barrier();
            float2 next = fetch(row, starts[0], search);
            for (uint32_t j = 0; j < count; j++, row += search.pitch) {
                const int start = starts[j];
                const float own_moveout = moveout[j];
                stretches[j % 2][local_index()] = next;
                if (j + 1 < count)
                    next = fetch(row + search.pitch, starts[j + 1], search);
                group_barrier();
                LOCAL const float *stretch =
                    (LOCAL const float *)stretches[j % 2] + ((int)sample - start);
                /* The calls are spelt out, so that each gets code of its own. */
                if (sample >= search.samples)
                    continue;
                if (start == NOT_STAGED)
                    add_trace(&batch, stretch, row + sample, t0, own_moveout, past_end, false,
                              true);
                else if (LONG_RECORD || sample >= gather.fading_from)
                    add_trace(&batch, stretch, row, t0, own_moveout, past_end, true, true);
                else
                    add_trace(&batch, stretch, row, t0, own_moveout, past_end, true, false);
            }
        }
        keep_best(&batch, search, first, &best);
    }
    best.semblance /= (float)gather.fold;
    best.velocity = fma(best.velocity, search.velocity_step, search.first_velocity);
    if (sample < search.samples)
        store_pick(picks, search, gather_index, gather, sample, best);
}
