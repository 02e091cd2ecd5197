/* Semblance on a CPU. Constants: WINDOW, NEWTON. */
#include "backends/cpu/simd.h"
#include "base/sizes.h"
#include "benchmarks/cmp/arguments.h"

/* Output times that a thread takes at once. */
enum { TASK_SAMPLES = 128 };

/* One gather, and the output times to find picks for. */
struct task {
    struct cmp_search search;
    struct cmp_gather gather;
    const float *traces;
    const float *moveouts;
    float *picks;
    struct range samples;
};

static bool next_task(const struct cpu_call *call, struct task *task) {
    const struct cmp_search *search = call->arguments;
    const size_t tiles = size_divide_up(search->samples, TASK_SAMPLES);
    const size_t number = cpu_next_task(call);
    if (number >= search->gathers * tiles)
        return false;
    const struct cmp_gather gather = ((const struct cmp_gather *)call->buffers[2])[number / tiles];
    const size_t first = number % tiles * TASK_SAMPLES;
    *task = (struct task){
        .search = *search,
        .gather = gather,
        .traces = (const float *)call->buffers[0] + (size_t)gather.first_trace * search->pitch,
        .moveouts = (const float *)call->buffers[1] + gather.first_trace,
        .picks = (float *)call->buffers[3] + number / tiles * 3 * search->samples,
        .samples = {first, size_min(first + TASK_SAMPLES, search->samples)},
    };
    return true;
}

static float velocity_at(const struct task *task, size_t index) {
    return task->search.first_velocity + (float)index * task->search.velocity_step;
}

static void store_pick(const struct task *task, size_t sample, float semblance, float velocity,
                       float sum) {
    const size_t count = task->search.samples;
    task->picks[sample] = semblance;
    task->picks[count + sample] = velocity;
    task->picks[2 * count + sample] = sum / (float)task->gather.fold * task->gather.amplitude;
}

static void pick_one(const struct task *task, size_t sample, size_t window) {
    const float t0 = task->gather.delay + (float)sample;
    const size_t past_end = task->search.samples + window / 2 - sample;
    float best = -1;
    for (size_t v = 0; v < task->search.velocities; v++) {
        const float velocity = velocity_at(task, v);
        float sums[CMP_LARGEST_WINDOW];
        for (size_t w = 0; w < window; w++)
            sums[w] = 0;
        float energy = 0;
        for (size_t j = 0; j < task->gather.fold; j++) {
            const float squared = task->moveouts[j] / (velocity * velocity);
            const float shift = squared / (sqrtf(t0 * t0 + squared) + fabsf(t0)) + (fabsf(t0) - t0);
            if (shift >= (float)past_end)
                continue;
            const int below = (int)shift;
            const float fraction = shift - (float)below;
            const float *taps = task->traces + j * task->search.pitch + sample + below;
            for (size_t w = 0; w < window; w++) {
                const float a = taps[w] + fraction * (taps[w + 1] - taps[w]);
                sums[w] += a;
                energy += a * a;
            }
        }
        float coherent = 0;
        for (size_t w = 0; w < window; w++)
            coherent += sums[w] * sums[w];
        const float semblance =
            coherent / ((float)task->gather.fold * (energy + task->gather.epsilon));
        if (semblance > best) {
            best = semblance;
            store_pick(task, sample, semblance, velocity, sums[window / 2]);
        }
    }
}

static void cmp_naive(const struct cpu_call *call) {
    const size_t window = (size_t)constant_value(call->constants, "WINDOW");
    for (struct task task; next_task(call, &task);) {
        for (size_t sample = task.samples.begin; sample < task.samples.end; sample++)
            pick_one(&task, sample, window);
    }
}

/* The tuned kernel gives a vector's lanes consecutive output times. A reflection's time grows no
 * faster than t0, so all lanes arrive within one vector's length of the first: an unaligned load
 * and a shuffle then replace each gather. It is bound by the vector pipes. Locating all of a
 * gather's arrivals before reading any keeps the root's latency away from the sums. */

/* Where one trace is read for a vector of output times. */
struct arrival {
    vi32 index; /* from `taps` */
    vf32 fraction;
    const float *taps;
};

_Static_assert(sizeof(struct arrival) <= CMP_SCRATCH_PER_TRACE, "the scratch is too small");
_Static_assert(F32_LANES < CMP_SPARE_ZEROS, "the padding is too short");

/* t - t0, in forms that stay accurate however late t0 is. */
KERNEL_INLINE vf32 shift_of(vf32 t0, float squared, bool newton) {
    const vf32 t_squared = t0 * t0 + squared;
#ifdef SIMD_HAS_RSQRT14
    if (newton) {
        const vf32 inverse = simd_rsqrt14(t_squared);
        const vf32 rough = t_squared * inverse - t0;
        return rough + (squared - rough * (rough + 2 * t0)) * (0.5F * inverse);
    }
#endif
    (void)newton;
    return squared / (simd_sqrt(t_squared) + t0);
}

KERNEL_INLINE void locate(const struct task *task, size_t sample, float velocity, int window,
                          bool newton, struct arrival *restrict arrivals) {
    const vf32 lanes = simd_to_float(simd_lane_numbers());
    const vf32 t0 = task->gather.delay + (float)sample + lanes;
    const size_t remaining = task->search.samples + window / 2 - sample;
    const vf32 past_end = simd_broadcast((float)remaining);
    const vf32 last_index = simd_broadcast(F32_LANES * (1 - 0x1p-24F));
    const float slowness_squared = 1 / (velocity * velocity);
    const float *trace = task->traces + sample;
    for (size_t j = 0; j < task->gather.fold; j++, trace += task->search.pitch) {
        const vf32 shift = shift_of(t0, task->moveouts[j] * slowness_squared, newton);
        const vi32 start = simd_truncate(simd_min(shift, past_end));
        const vf32 position = simd_min(shift - (float)start[0] + lanes, last_index);
        const vi32 index = simd_truncate(position);
        arrivals[j] = (struct arrival){index, position - simd_to_float(index), trace + start[0]};
    }
}

/* Returns the semblance times the fold, and the sum at the window's centre. */
KERNEL_INLINE vf32 coherence_of(const struct task *task, const struct arrival *arrivals, int window,
                                vf32 *centre_sum) {
    vf32 sums[CMP_LARGEST_WINDOW];
    vf32 energies[3] = {simd_broadcast(task->gather.epsilon)};
    for (int w = 0; w < window; w++)
        sums[w] = (vf32){0};
    for (size_t j = 0; j < task->gather.fold; j++) {
        const struct arrival arrival = arrivals[j];
        vf32 before = simd_lookup(arrival.taps, arrival.index);
        for (int w = 0; w < window; w++) {
            const vf32 after = simd_lookup(arrival.taps + w + 1, arrival.index);
            const vf32 a = before + arrival.fraction * (after - before);
            sums[w] += a;
            energies[w % 3] += a * a;
            before = after;
        }
    }
    vf32 coherent = {0};
    for (int w = 0; w < window; w++)
        coherent += sums[w] * sums[w];
    *centre_sum = sums[window / 2];
    return coherent / (energies[0] + energies[1] + energies[2]);
}

KERNEL_INLINE void pick_vector(const struct task *task, size_t sample, int window, bool newton,
                               struct arrival *arrivals) {
    vf32 best = simd_broadcast(-1);
    vf32 best_velocity = {0};
    vf32 best_sum = {0};
    for (size_t v = 0; v < task->search.velocities; v++) {
        const float velocity = velocity_at(task, v);
        locate(task, sample, velocity, window, newton, arrivals);
        vf32 sum;
        const vf32 coherence = coherence_of(task, arrivals, window, &sum);
        const vi32 better = coherence > best;
        best = simd_select(better, coherence, best);
        best_velocity = simd_select(better, simd_broadcast(velocity), best_velocity);
        best_sum = simd_select(better, sum, best_sum);
    }
    for (size_t lane = 0; lane < F32_LANES && sample + lane < task->samples.end; lane++)
        store_pick(task, sample + lane, best[lane] / (float)task->gather.fold, best_velocity[lane],
                   best_sum[lane]);
}

static void cmp_tuned(const struct cpu_call *call) {
    const int window = constant_value(call->constants, "WINDOW");
    const bool newton = constant_value(call->constants, "NEWTON");
    for (struct task task; next_task(call, &task);) {
        size_t sample = task.samples.begin;
        /* Before time zero, arrivals run backward. */
        for (; sample < task.samples.end && task.gather.delay + (float)sample < 0; sample++)
            pick_one(&task, sample, (size_t)window);
        for (; sample < task.samples.end; sample += F32_LANES) {
            if (window == 3)
                pick_vector(&task, sample, 3, newton, call->scratch);
            else
                pick_vector(&task, sample, window, newton, call->scratch);
        }
    }
}

CPU_KERNELS = {{"cmp_naive", cmp_naive}, {"cmp_tuned", cmp_tuned}, {0}};
