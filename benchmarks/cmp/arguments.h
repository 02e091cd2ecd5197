/* What the driver passes to the kernels of every backend. Times are in samples.
 *
 * Buffers: samples, moveouts, gathers, picks. A trace's row has WINDOW / 2 zeros, its samples, and
 * zeros to the end of `pitch`; its moveout is (offset / dt)^2. A gather's row of picks has
 * `samples` semblances, then as many velocities, then as many stacks. */
#pragma once

/* Zeros that follow a trace beyond its last window: one more than the widest vector. */
#define CMP_SPARE_ZEROS 17

/* `fading_from` is a multiple of this, so that no warp lies across it. */
#define CMP_FADING_STEP 32

/* The widest window, which sizes the CPU kernels' sums. */
#define CMP_LARGEST_WINDOW 63

/* The CPU kernel's scratch for each trace of a gather, in bytes. */
#define CMP_SCRATCH_PER_TRACE 128

struct cmp_gather {
    uint32_t first_trace, fold;
    float delay;     /* the time of the first sample */
    float epsilon;   /* the e of the semblance formula, for the scaled samples */
    float amplitude; /* what the samples were divided by */
    /* From this output sample on, few traces may be left. Semblance then hangs on their exact
     * arrivals, for which t - t0 is too coarse. */
    uint32_t fading_from;
};

struct cmp_search {
    uint32_t gathers, samples, pitch;
    uint32_t velocities;
    float first_velocity, velocity_step;
    uint32_t tiles;        /* GPU work-groups for one gather */
    uint32_t first_gather; /* of a launch of the tuned GPU kernel */
};
