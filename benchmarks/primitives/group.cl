/* Scan and reduction within a work-group, whose `size` is a multiple of 16. All its threads make
 * the call. `shared` has GROUP_SCRATCH(size) elements, and may be passed to the next call at once.
 */

#define GROUP_SCRATCH(size) ((size) + (size) / 8)

/* Runs of 16 are 17 apart, so that the threads that walk them use different banks. Their totals
 * follow the last. */
#define GROUP_SLOT(thread) ((thread) + (thread) / 16)

/* Returns the sum of the values of all earlier threads. */
FUNCTION uint32_t group_scan(LOCAL uint32_t *shared, uint32_t size, uint32_t value,
                             uint32_t *total) {
    const uint32_t thread = local_index();
    LOCAL uint32_t *totals = shared + GROUP_SLOT(size);
    shared[GROUP_SLOT(thread)] = value;
    group_barrier();
    if (thread < size / 16) {
        uint32_t run[16];
        UNROLL
        for (uint32_t i = 0; i < 16; i++)
            run[i] = shared[17 * thread + i];
        uint32_t sum = 0;
        UNROLL
        for (uint32_t i = 0; i < 16; i++) {
            shared[17 * thread + i] = sum;
            sum += run[i];
        }
        totals[thread] = sum;
    }
    group_barrier();
    uint32_t before = shared[GROUP_SLOT(thread)];
    *total = 0;
    for (uint32_t run = 0; run < size / 16; run++) {
        before += run < thread / 16 ? totals[run] : 0;
        *total += totals[run];
    }
    return before;
}

/* Returns the sum to every thread. */
FUNCTION float group_sum(LOCAL float *shared, uint32_t size, float value) {
    const uint32_t thread = local_index();
    LOCAL float *totals = shared + GROUP_SLOT(size);
    shared[GROUP_SLOT(thread)] = value;
    group_barrier();
    if (thread < size / 16) {
        float sum = 0;
        UNROLL
        for (uint32_t i = 0; i < 16; i++)
            sum += shared[17 * thread + i];
        totals[thread] = sum;
    }
    group_barrier();
    float total = 0;
    for (uint32_t run = 0; run < size / 16; run++)
        total += totals[run];
    return total;
}
