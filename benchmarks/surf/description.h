/* A point's orientation and descriptor, for the CPU and the GPU alike. */
#pragma once

#include "benchmarks/surf/arguments.h"

#define WHOLE_TURN 6.2831853F

struct arrow {
    float x, y;
};

FUNCTION uint32_t clamped(int32_t place, uint32_t last) {
    return place < 0 ? 0 : (uint32_t)place > last ? last : (uint32_t)place;
}

/* Right minus left, and lower minus upper, of a square. What is outside the frame is black. */
FUNCTION struct arrow haar(GLOBAL const uint32_t *integral, struct surf_frame frame, int32_t x,
                           int32_t y, int32_t reach) {
    const uint32_t left = clamped(x - reach, frame.width);
    const uint32_t centre = clamped(x, frame.width);
    const uint32_t right = clamped(x + reach, frame.width);
    GLOBAL const uint32_t *top = integral + clamped(y - reach, frame.height) * frame.pitch;
    GLOBAL const uint32_t *middle = integral + clamped(y, frame.height) * frame.pitch;
    GLOBAL const uint32_t *bottom = integral + clamped(y + reach, frame.height) * frame.pitch;
    const uint32_t falling = bottom[right] - top[left];
    const uint32_t rising = top[right] - bottom[left];
    const struct arrow wavelet = {
        (float)(int32_t)(falling - rising - 2 * (bottom[centre] - top[centre])),
        (float)(int32_t)(falling + rising - 2 * (middle[right] - middle[left]))};
    return wavelet;
}

FUNCTION float magnitude(float value) {
    return value > -value ? value : -value;
}

/* From 0 to a whole turn, with no branch. The series is Abramowitz and Stegun's 4.4.49. */
FUNCTION float angle_of(struct arrow arrow) {
    const float x = magnitude(arrow.x);
    const float y = magnitude(arrow.y);
    const float t = (x < y ? x : y) / ((x > y ? x : y) + 1e-30F);
    const float u = t * t;
    const float tail =
        0.1065626393F +
        u * (-0.0752896400F + u * (0.0429096138F + u * (-0.0161657367F + u * 0.0028662257F)));
    const float in_eighth =
        t * (1 + u * (-0.3333314528F + u * (0.1999355085F + u * (-0.1420889944F + u * tail))));
    const float in_quarter = magnitude((y > x ? WHOLE_TURN / 4 : 0) - in_eighth);
    const float in_half = magnitude((arrow.x < 0 ? WHOLE_TURN / 2 : 0) - in_quarter);
    return magnitude((arrow.y < 0 ? WHOLE_TURN : 0) - in_half);
}

FUNCTION int32_t bin_of(struct arrow arrow) {
    const int32_t bin =
        (int32_t)(angle_of(arrow) * (SURF_BINS / WHOLE_TURN) + (1 - SURF_BIN_START));
    return bin < SURF_BINS ? bin : 0;
}

FUNCTION struct arrow ring_sample(GLOBAL const uint32_t *integral,
                                  GLOBAL const struct surf_layout *layout, struct surf_frame frame,
                                  struct surf_point point, uint32_t index) {
    const int32_t scale = round_to_int(point.scale);
    struct arrow wavelet =
        haar(integral, frame, point.column + (int32_t)layout->ring_x[index] * scale,
             point.row + (int32_t)layout->ring_y[index] * scale, 2 * scale);
    wavelet.x *= layout->ring_weights[index];
    wavelet.y *= layout->ring_weights[index];
    return wavelet;
}

FUNCTION float squared_length(struct arrow arrow) {
    return arrow.x * arrow.x + arrow.y * arrow.y;
}

FUNCTION struct arrow of_unit_length(struct arrow arrow) {
    const float length = fast_sqrt(squared_length(arrow));
    const struct arrow unit = {length > 0 ? arrow.x / length : 1,
                               length > 0 ? arrow.y / length : 0};
    return unit;
}

/* The bins go on for a window beyond the last. */
FUNCTION struct arrow strongest_window(struct arrow *bins) {
    for (uint32_t i = 0; i < SURF_WINDOW; i++)
        bins[SURF_BINS + i] = bins[i];
    struct arrow best = {0, 0};
    for (uint32_t first = 0; first < SURF_BINS; first++) {
        struct arrow sum = {0, 0};
        UNROLL
        for (uint32_t i = 0; i < SURF_WINDOW; i++) {
            sum.x += bins[first + i].x;
            sum.y += bins[first + i].y;
        }
        if (squared_length(sum) > squared_length(best))
            best = sum;
    }
    return of_unit_length(best);
}

FUNCTION struct arrow orient(GLOBAL const uint32_t *integral,
                             GLOBAL const struct surf_layout *layout, struct surf_frame frame,
                             struct surf_point point) {
    struct arrow bins[SURF_BINS + SURF_WINDOW] = {{0, 0}};
    for (uint32_t i = 0; i < SURF_RING; i++) {
        const struct arrow sample = ring_sample(integral, layout, frame, point, i);
        const int32_t bin = bin_of(sample);
        bins[bin].x += sample.x;
        bins[bin].y += sample.y;
    }
    return strongest_window(bins);
}

/* Along and across the point's heading, as is the place, which is in scales. */
FUNCTION struct arrow turned_sample(GLOBAL const uint32_t *integral, struct surf_frame frame,
                                    struct surf_point point, struct arrow heading,
                                    struct arrow place, float weight) {
    const float along = place.x * point.scale;
    const float across = place.y * point.scale;
    const struct arrow wavelet =
        haar(integral, frame, point.column + round_to_int(along * heading.x - across * heading.y),
             point.row + round_to_int(along * heading.y + across * heading.x),
             round_to_int(point.scale));
    const struct arrow turned = {(wavelet.x * heading.x + wavelet.y * heading.y) * weight,
                                 (wavelet.y * heading.x - wavelet.x * heading.y) * weight};
    return turned;
}

FUNCTION struct arrow window_sample(GLOBAL const uint32_t *integral,
                                    GLOBAL const struct surf_layout *layout,
                                    struct surf_frame frame, struct surf_point point,
                                    struct arrow heading, uint32_t index) {
    const struct arrow place = {layout->along[index], layout->across[index]};
    return turned_sample(integral, frame, point, heading, place, layout->weights[index]);
}

FUNCTION void describe_region(GLOBAL const uint32_t *integral,
                              GLOBAL const struct surf_layout *layout, struct surf_frame frame,
                              struct surf_point point, struct arrow heading, uint32_t region,
                              GLOBAL float *descriptor) {
    float sums[4] = {0, 0, 0, 0};
    for (uint32_t i = region; i < SURF_SAMPLES; i += SURF_REGIONS) {
        const struct arrow sample = window_sample(integral, layout, frame, point, heading, i);
        sums[0] += sample.x;
        sums[1] += sample.y;
        sums[2] += magnitude(sample.x);
        sums[3] += magnitude(sample.y);
    }
    for (uint32_t i = 0; i < 4; i++)
        descriptor[4 * region + i] = sums[i];
}

FUNCTION float normalising_factor(float sum_of_squares) {
    return sum_of_squares > 0 ? 1 / fast_sqrt(sum_of_squares) : 0;
}

FUNCTION void normalise(GLOBAL float *descriptor) {
    float sums[4] = {0, 0, 0, 0};
    for (uint32_t i = 0; i < SURF_DESCRIPTOR; i += 4) {
        for (uint32_t j = 0; j < 4; j++)
            sums[j] += descriptor[i + j] * descriptor[i + j];
    }
    const float factor = normalising_factor(sums[0] + sums[1] + sums[2] + sums[3]);
    for (uint32_t i = 0; i < SURF_DESCRIPTOR; i++)
        descriptor[i] *= factor;
}

/* The points of this frame that there is room for. */
FUNCTION uint32_t kept_points(GLOBAL const uint32_t *ranks, struct surf_frame frame) {
    return ranks[frame.words] < frame.capacity ? ranks[frame.words] : frame.capacity;
}

FUNCTION size_t slot_of(struct surf_frame frame, uint32_t point) {
    return (size_t)frame.number * frame.capacity + point;
}
