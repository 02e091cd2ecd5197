/* All points of a batch. Part of gpu.cl. Groups take them in turn, so the host need not know how
 * many there are. */

struct listed {
    uint32_t slot, cell;
    size_t place; /* in the points */
    bool has_room;
};

FUNCTION struct listed listed_at(GLOBAL const uint32_t *ranks, GLOBAL const uint32_t *cells,
                                 struct surf_frame frame, uint32_t index) {
    const uint32_t slot = cells[index] / 32 / frame.words;
    const uint32_t own = index - ranks[slot * frame.words];
    const struct listed listed = {slot, cells[index] - 32 * slot * frame.words,
                                  slot_of(frame, min(own, frame.capacity - 1)) +
                                      (size_t)slot * frame.capacity,
                                  own < frame.capacity};
    return listed;
}

KERNEL(GROUP) void surf_locate_all(POINT_BUFFERS, struct surf_frame frame) {
    if (global_index() < frame.batch)
        counts[frame.number + global_index()] =
            ranks[(global_index() + 1) * frame.words] - ranks[global_index() * frame.words];
    for (uint32_t index = (uint32_t)global_index(); index < ranks[frame.batch * frame.words];
         index += group_count() * GROUP) {
        const struct listed listed = listed_at(ranks, cells, frame, index);
        if (listed.has_room)
            points[listed.place] =
                locate(responses + (size_t)listed.slot * frame.responses, layout, listed.cell);
    }
}

#define RING_PARTS (GROUP / SURF_BINS < 4 ? GROUP / SURF_BINS : 4)
#define PART_SAMPLES ((SURF_RING + RING_PARTS - 1) / RING_PARTS)
#define BIN_SUMS (RING_PARTS * SURF_BINS)
#define STRENGTHS 44 /* whole vectors */

/* `ring` has each sample and its bin. Sums have all their x before their y, for PoCL 5.
 * A window's strength has its number in its last bits, so that one maximum finds the first of the
 * strongest. */
FUNCTION struct arrow orient_together(LOCAL const float4 *ring, LOCAL float *bins,
                                      LOCAL float *windows, LOCAL uint4 *strengths) {
    const uint32_t thread = local_index();
    if (thread < BIN_SUMS) {
        struct arrow sum = {0, 0};
        UNROLL
        for (uint32_t i = 0; i < PART_SAMPLES; i++) {
            const float4 sample = ring[thread / SURF_BINS * PART_SAMPLES + i];
            if (sample.z == (float)(thread % SURF_BINS)) {
                sum.x += sample.x;
                sum.y += sample.y;
            }
        }
        bins[thread] = sum.x;
        bins[BIN_SUMS + thread] = sum.y;
    }
    group_barrier();
    if (thread < STRENGTHS) {
        struct arrow sum = {0, 0};
        UNROLL
        for (uint32_t i = 0; i < SURF_WINDOW * RING_PARTS; i++) {
            const uint32_t bin = (thread + i / RING_PARTS) % SURF_BINS + i % RING_PARTS * SURF_BINS;
            sum.x += bins[bin];
            sum.y += bins[BIN_SUMS + bin];
        }
        windows[thread] = sum.x;
        windows[STRENGTHS + thread] = sum.y;
        ((LOCAL uint32_t *)strengths)[thread] = (bits_of_float(squared_length(sum)) | 63) - thread;
    }
    group_barrier();
    uint32_t best = 0;
    UNROLL
    for (uint32_t i = 0; i < STRENGTHS / 4; i++)
        best = max(max(max(best, strengths[i].x), strengths[i].y),
                   max(strengths[i].z, strengths[i].w));
    const struct arrow strongest = {windows[63 - best % 64], windows[STRENGTHS + 63 - best % 64]};
    return of_unit_length(strongest);
}

/* Bound by the cache lines that its loads touch, so a warp takes samples from a few rows. */
KERNEL(GROUP) void surf_points(POINT_BUFFERS, struct surf_frame frame) {
    LOCAL_ARRAY float4 ring[RING_PARTS * PART_SAMPLES];
    LOCAL_ARRAY float bins[2 * BIN_SUMS];
    LOCAL_ARRAY float windows[2 * STRENGTHS];
    LOCAL_ARRAY uint4 strengths[STRENGTHS / 4];
    LOCAL_ARRAY struct arrow samples[SURF_SAMPLES];
    LOCAL_ARRAY float weights[SURF_SAMPLES];
    LOCAL_ARRAY float4 squares[SURF_DESCRIPTOR / 4];
    const uint32_t thread = local_index();
    for (uint32_t i = thread; i < SURF_SAMPLES; i += GROUP)
        weights[i] = layout->weights[i];
    for (uint32_t index = group_index(); index < ranks[frame.batch * frame.words];
         index += group_count()) {
        const struct listed listed = listed_at(ranks, cells, frame, index);
        /* Not its angle, which another thread writes. */
        GLOBAL const struct surf_point *found = &points[listed.place];
        struct surf_point point = {0};
        point.column = found->column;
        point.row = found->row;
        point.scale = found->scale;
        GLOBAL const uint32_t *own = integral + integral_start(frame, listed.slot);
        for (uint32_t i = thread; i < RING_PARTS * PART_SAMPLES; i += GROUP) {
            const struct arrow sample =
                ring_sample(own, layout, frame, point, min(i, (uint32_t)SURF_RING - 1));
            /* In parts, for PoCL 5. */
            LOCAL float *binned = (LOCAL float *)&ring[i];
            binned[0] = sample.x;
            binned[1] = sample.y;
            binned[2] = (float)bin_of(sample);
        }
        group_barrier();
        const struct arrow heading = orient_together(ring, bins, windows, strengths);
        const float angle = angle_of(heading);
        GLOBAL const uint32_t *order =
            layout->orders[(uint32_t)(angle * (2 * SURF_HEADINGS / WHOLE_TURN)) % SURF_HEADINGS];
        UNROLL
        for (uint32_t first = 0; first < SURF_SAMPLES; first += GROUP) {
            if (first + thread >= SURF_SAMPLES)
                break;
            const uint32_t sample = order[first + thread];
            const struct arrow place = {(float)(sample & 255) - 9.5F,
                                        (float)(sample >> 8 & 255) - 9.5F};
            samples[sample >> 16] =
                turned_sample(own, frame, point, heading, place, weights[sample >> 16]);
        }
        group_barrier();
        float sum = 0;
        if (thread < SURF_DESCRIPTOR) {
            UNROLL
            for (uint32_t i = 0; i < SURF_SAMPLES; i += SURF_REGIONS) {
                const float value = ((LOCAL const float *)(samples + i + thread / 4))[thread % 2];
                sum += thread % 4 < 2 ? value : fabs(value);
            }
            ((LOCAL float *)squares)[thread] = sum * sum;
        }
        group_barrier();
        if (thread < SURF_DESCRIPTOR) {
            float total = 0;
            UNROLL
            for (uint32_t i = 0; i < SURF_DESCRIPTOR / 4; i++)
                total += (squares[i].x + squares[i].y) + (squares[i].z + squares[i].w);
            if (listed.has_room)
                descriptors[listed.place * SURF_DESCRIPTOR + thread] =
                    sum * normalising_factor(total);
        }
        if (thread == 0 && listed.has_room)
            points[listed.place].angle = angle;
    }
}
