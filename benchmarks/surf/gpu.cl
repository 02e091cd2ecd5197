/* SURF on a GPU. */
#include "benchmarks/primitives/arrays.cl"
#include "benchmarks/surf/description.h"
#include "benchmarks/surf/detection.h"

/* A launch has as many groups for each frame of its batch. */
struct share {
    uint32_t slot, group;
};

FUNCTION struct share share_of(struct surf_frame frame) {
    const uint32_t groups = group_count() / frame.batch;
    const struct share share = {group_index() / groups, group_index() % groups};
    return share;
}

FUNCTION size_t integral_start(struct surf_frame frame, uint32_t slot) {
    return (size_t)slot * (frame.height + 1) * frame.pitch;
}

FUNCTION GLOBAL const uint8_t *pixel_row(GLOBAL const uint8_t *pixels, struct surf_frame frame,
                                         uint32_t y) {
    return pixels + ((size_t)frame.number * frame.height + y) * frame.width;
}

KERNEL(GROUP)
void surf_sum_rows(GLOBAL const uint8_t *pixels, GLOBAL uint32_t *integral,
                   struct surf_frame frame) {
    const uint32_t y = (uint32_t)global_index();
    if (y >= frame.height)
        return;
    for (uint32_t x = 0, sum = 0; x <= frame.width; x++) {
        integral[(y + 1) * frame.pitch + x] = sum;
        sum += x < frame.width ? pixel_row(pixels, frame, y)[x] : 0;
    }
}

KERNEL(GROUP) void surf_sum_columns(GLOBAL uint32_t *integral, struct surf_frame frame) {
    const uint32_t x = (uint32_t)global_index();
    for (uint32_t y = 0, sum = 0; x <= frame.width && y <= frame.height; y++) {
        sum += y > 0 ? integral[y * frame.pitch + x] : 0;
        integral[y * frame.pitch + x] = sum;
    }
}

/* A group for each row, and 8 pixels for each thread. */
KERNEL(256)
void surf_scan_rows(GLOBAL const uint8_t *pixels, GLOBAL uint32_t *integral,
                    struct surf_frame frame) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(256)];
    GLOBAL const uint8_t *row = pixel_row(pixels, frame, group_index());
    GLOBAL uint32_t *sums =
        integral + (size_t)(group_index() + group_index() / frame.height + 1) * frame.pitch;
    for (uint32_t left = 0, start = 0; left <= frame.width; left += 8 * 256) {
        const uint32_t x = left + 8 * local_index();
        uint32_t before[9] = {0};
        UNROLL
        for (uint32_t i = 0; i < 8; i++)
            before[i + 1] = before[i] + (x + i < frame.width ? row[x + i] : 0);
        uint32_t total = 0;
        const uint32_t own = start + group_scan(shared, 256, before[8], &total);
        UNROLL
        for (uint32_t i = 0; i < 8; i += 4) {
            const uint4 four = {own + before[i], own + before[i + 1], own + before[i + 2],
                                own + before[i + 3]};
            if (x <= frame.width)
                *(GLOBAL uint4 *)(sums + x + i) = four;
        }
        start += total;
    }
}

/* A group has 8 columns, each cut into 32 pieces. */
KERNEL(256) void surf_scan_columns(GLOBAL uint32_t *integral, struct surf_frame frame) {
    LOCAL_ARRAY uint32_t totals[256];
    const struct share share = share_of(frame);
    GLOBAL uint32_t *column =
        integral + integral_start(frame, share.slot) + 8 * share.group + local_index() % 8;
    const uint32_t piece = local_index() / 8;
    const uint32_t first = 1 + frame.height * piece / 32;
    const uint32_t end = 1 + frame.height * (piece + 1) / 32;
    uint32_t sum = 0;
    for (uint32_t y = first; y < end; y++)
        sum += column[y * frame.pitch];
    totals[local_index()] = sum;
    group_barrier();
    sum = 0;
    for (uint32_t i = local_index() % 8; i < 8 * piece; i += 8)
        sum += totals[i];
    if (piece == 0)
        *column = 0;
    for (uint32_t y = first; y < end; y += 8) {
        uint32_t rows[8];
        UNROLL
        for (uint32_t i = 0; i < 8; i++)
            rows[i] = y + i < end ? column[(y + i) * frame.pitch] : 0;
        UNROLL
        for (uint32_t i = 0; i < 8; i++) {
            sum += rows[i];
            if (y + i < end)
                column[(y + i) * frame.pitch] = sum;
        }
    }
}

KERNEL(GROUP)
void surf_hessian(GLOBAL const uint32_t *RESTRICT integral,
                  GLOBAL const struct surf_layout *RESTRICT layout,
                  GLOBAL float *RESTRICT responses, struct surf_frame frame) {
    const struct share share = share_of(frame);
    const uint32_t index = frame.first + share.group * GROUP + local_index();
    if (index < frame.end)
        respond(integral + integral_start(frame, share.slot), layout,
                responses + (size_t)share.slot * frame.responses, frame, index);
}

/* The first octave's filters reach so many pixels from every second one. A tile's even and odd
 * columns lie apart, so that a warp reads neighbouring words. */
#define FINE_REACH 14
#define TILE_PAIRS (SURF_TILE + FINE_REACH)
#define TILE_ROWS (2 * TILE_PAIRS - 1)

FUNCTION uint32_t tile_box(LOCAL const uint32_t *at, int32_t pitch, int32_t left, int32_t top,
                           int32_t right, int32_t bottom) {
    LOCAL const uint32_t *lefts = at + (left & 1) * TILE_PAIRS + (left >> 1);
    LOCAL const uint32_t *rights = at + (right & 1) * TILE_PAIRS + (right >> 1);
    return rights[bottom * pitch] - lefts[bottom * pitch] - rights[top * pitch] +
           lefts[top * pitch];
}

KERNEL(256)
void surf_hessian_tiles(GLOBAL const uint32_t *RESTRICT integral,
                        GLOBAL const struct surf_layout *RESTRICT layout,
                        GLOBAL float *RESTRICT responses, struct surf_frame frame) {
    LOCAL_ARRAY uint32_t tile[TILE_ROWS * 2 * TILE_PAIRS];
    const struct share share = share_of(frame);
    const uint32_t across = layout->layers[0].pitch / SURF_TILE;
    const uint32_t left = share.group % across * SURF_TILE;
    const uint32_t top = share.group / across * SURF_TILE;
    integral += integral_start(frame, share.slot);
    enum { ROWS_AT_ONCE = 256 / TILE_PAIRS };
    const uint32_t pair = local_index() % TILE_PAIRS;
    const uint32_t x = clamped(2 * (int32_t)(left + pair) - FINE_REACH, frame.pitch - 2);
    UNROLL
    for (uint32_t first = 0; first < TILE_ROWS; first += ROWS_AT_ONCE) {
        const uint32_t row = first + local_index() / TILE_PAIRS;
        const uint32_t y = clamped((int32_t)(2 * top + row) - FINE_REACH, frame.height);
        const uint2 sums = *(GLOBAL const uint2 *)(integral + (y * frame.pitch + x));
        if (local_index() < ROWS_AT_ONCE * TILE_PAIRS && row < TILE_ROWS) {
            tile[2 * row * TILE_PAIRS + pair] = sums.x;
            tile[(2 * row + 1) * TILE_PAIRS + pair] = sums.y;
        }
    }
    group_barrier();
    const uint32_t column = local_index() % SURF_TILE;
    UNROLL
    for (int32_t number = 0; number < SURF_FINE_LAYERS; number++) {
        const struct surf_layer layer = layout->layers[number];
        GLOBAL float *out =
            responses + (size_t)share.slot * frame.responses + layer.start + left + column;
        for (uint32_t row = local_index() / SURF_TILE; row < SURF_TILE; row += 256 / SURF_TILE) {
            LOCAL const uint32_t *at =
                tile + (2 * row + FINE_REACH) * 2 * TILE_PAIRS + column + FINE_REACH / 2;
            if (within(layer.columns, left + column) && within(layer.rows, top + row))
                out[(top + row) * layer.pitch] = determinant(
                    SECOND_DERIVATIVES(tile_box, at, 2 * TILE_PAIRS, 2 * number + 3), layer.weight);
        }
    }
}

/* Few cells pass the threshold, so a thread has several, and looks closer only at those. */
KERNEL(GROUP)
void surf_maxima(GLOBAL const float *RESTRICT responses,
                 GLOBAL const struct surf_layout *RESTRICT layout, GLOBAL uint32_t *RESTRICT bitmap,
                 struct surf_frame frame) {
    const struct share share = share_of(frame);
    const uint32_t first = frame.first + (share.group * GROUP + local_index()) * SURF_OWN_CELLS;
    if (first >= frame.end)
        return;
    responses += (size_t)share.slot * frame.responses;
    const struct place start = place_of(layout, first);
    const struct surf_span columns = layout->triples[start.triple].columns;
    const struct patch middle = patch_of(responses, layout, start, 1);
    if (!within(layout->triples[start.triple].rows, start.row))
        return;
    float values[SURF_OWN_CELLS + 2];
    UNROLL
    for (int32_t i = 0; i < SURF_OWN_CELLS + 2; i++) {
        const uint32_t column = start.column + (uint32_t)i;
        values[i] =
            column >= columns.first && column <= columns.end + 1 ? beside(middle, i - 1, 0) : 0;
    }
    uint32_t peaks = 0;
    UNROLL
    for (uint32_t i = 0; i < SURF_OWN_CELLS; i++)
        peaks |= (uint32_t)(values[i + 1] >= frame.threshold && values[i + 1] > values[i] &&
                            values[i + 1] > values[i + 2])
                 << i;
    for (; peaks != 0; peaks ^= 0x80000000U >> leading_zeros(peaks)) {
        const uint32_t i = 31 - leading_zeros(peaks);
        const struct place place = {start.triple, start.column + i, start.row};
        if (is_point(responses, layout, place, frame.threshold))
            atomic_or_u32(&bitmap[share.slot * frame.words + first / 32], 1U << (first + i) % 32);
    }
}

#define POINT_BUFFERS                                                                              \
    GLOBAL const uint32_t *RESTRICT integral, GLOBAL const struct surf_layout *RESTRICT layout,    \
        GLOBAL const float *RESTRICT responses, GLOBAL const uint32_t *RESTRICT ranks,             \
        GLOBAL const uint32_t *RESTRICT cells, GLOBAL uint32_t *counts,                            \
        GLOBAL struct surf_point *points, GLOBAL float *descriptors

KERNEL(GROUP) void surf_locate(POINT_BUFFERS, struct surf_frame frame) {
    const uint32_t index = (uint32_t)global_index();
    if (index == 0)
        counts[frame.number] = ranks[frame.words];
    if (index < kept_points(ranks, frame))
        points[slot_of(frame, index)] = locate(responses, layout, cells[index]);
}

KERNEL(GROUP) void surf_orient(POINT_BUFFERS, struct surf_frame frame) {
    const size_t slot = slot_of(frame, (uint32_t)global_index());
    if (global_index() < kept_points(ranks, frame))
        points[slot].angle = angle_of(orient(integral, layout, frame, points[slot]));
}

KERNEL(GROUP) void surf_describe(POINT_BUFFERS, struct surf_frame frame) {
    const uint32_t index = (uint32_t)(global_index() / SURF_REGIONS);
    if (index >= kept_points(ranks, frame))
        return;
    const struct surf_point point = points[slot_of(frame, index)];
    const struct arrow heading = {cosine_of(point.angle), sine_of(point.angle)};
    describe_region(integral, layout, frame, point, heading, local_index() % SURF_REGIONS,
                    descriptors + slot_of(frame, index) * SURF_DESCRIPTOR);
}

KERNEL(GROUP) void surf_normalise(POINT_BUFFERS, struct surf_frame frame) {
    if (global_index() < kept_points(ranks, frame))
        normalise(descriptors + slot_of(frame, (uint32_t)global_index()) * SURF_DESCRIPTOR);
}

#include "benchmarks/surf/points.cl"
