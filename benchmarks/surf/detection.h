/* From the integral image to a point's place, for the CPU and the GPU alike. */
#pragma once

#include "benchmarks/surf/arguments.h"

FUNCTION bool within(struct surf_span span, uint32_t place) {
    return place >= span.first && place < span.end;
}

/* The pixels from (left, top) up to, and without, (right, bottom), counted from `origin`. */
FUNCTION uint32_t box_sum(GLOBAL const uint32_t *origin, int32_t pitch, int32_t left, int32_t top,
                          int32_t right, int32_t bottom) {
    return origin[bottom * pitch + right] - origin[bottom * pitch + left] -
           origin[top * pitch + right] + origin[top * pitch + left];
}

FUNCTION float determinant(uint32_t xx, uint32_t yy, uint32_t xy, float weight) {
    const float mixed = (float)(int32_t)xy;
    return ((float)(int32_t)xx * (float)(int32_t)yy - 0.81F * mixed * mixed) * weight;
}

/* The first three arguments of `determinant`, for a filter whose side is three lobes. */
#define SECOND_DERIVATIVES(box, at, pitch, lobe)                                                   \
    box(at, pitch, -(3 * (lobe) / 2), 1 - (lobe), 3 * (lobe) / 2 + 1, lobe) -                      \
        3 * box(at, pitch, -((lobe) / 2), 1 - (lobe), (lobe) / 2 + 1, lobe),                       \
        box(at, pitch, 1 - (lobe), -(3 * (lobe) / 2), lobe, 3 * (lobe) / 2 + 1) -                  \
            3 * box(at, pitch, 1 - (lobe), -((lobe) / 2), lobe, (lobe) / 2 + 1),                   \
        box(at, pitch, 1, -(lobe), (lobe) + 1, 0) + box(at, pitch, -(lobe), 1, 0, (lobe) + 1) -    \
            box(at, pitch, -(lobe), -(lobe), 0, 0) - box(at, pitch, 1, 1, (lobe) + 1, (lobe) + 1)

FUNCTION float response_at(GLOBAL const uint32_t *integral, int32_t pitch, struct surf_layer layer,
                           uint32_t column, uint32_t row) {
    GLOBAL const uint32_t *at =
        integral + (size_t)(row << layer.shift) * pitch + (column << layer.shift);
    const int32_t lobe = (int32_t)layer.filter / 3;
    return determinant(SECOND_DERIVATIVES(box_sum, at, pitch, lobe), layer.weight);
}

FUNCTION void respond(GLOBAL const uint32_t *integral, GLOBAL const struct surf_layout *layout,
                      GLOBAL float *responses, struct surf_frame frame, uint32_t index) {
    uint32_t number = 0;
    while (number + 1 < SURF_LAYERS && layout->layers[number + 1].start <= index)
        number++;
    const struct surf_layer layer = layout->layers[number];
    const uint32_t column = (index - layer.start) % layer.pitch;
    const uint32_t row = (index - layer.start) / layer.pitch;
    if (within(layer.columns, column) && within(layer.rows, row))
        responses[index] = response_at(integral, (int32_t)frame.pitch, layer, column, row);
}

struct place {
    uint32_t triple, column, row;
};

FUNCTION struct place place_of(GLOBAL const struct surf_layout *layout, uint32_t cell) {
    struct place place = {0, 0, 0};
    while (place.triple + 1 < SURF_TRIPLES &&
           layout->triples[place.triple + 1].first_word <= cell / 32)
        place.triple++;
    const uint32_t across = 32 * layout->triples[place.triple].words_across;
    const uint32_t own = cell - 32 * layout->triples[place.triple].first_word;
    place.column = own % across;
    place.row = own / across;
    return place;
}

/* One of a triple's layers at a place, with the distances to the neighbouring places. */
struct patch {
    GLOBAL const float *centre;
    int32_t right, down;
};

FUNCTION struct patch patch_of(GLOBAL const float *responses,
                               GLOBAL const struct surf_layout *layout, struct place place,
                               uint32_t level) {
    GLOBAL const uint32_t *numbers = layout->triples[place.triple].layers;
    GLOBAL const struct surf_layer *layer = &layout->layers[numbers[level]];
    struct patch patch;
    patch.right = 1 << (layout->layers[numbers[2]].shift - layer->shift);
    patch.down = patch.right * (int32_t)layer->pitch;
    patch.centre = responses + layer->start + place.row * patch.down + place.column * patch.right;
    return patch;
}

FUNCTION float beside(struct patch patch, int32_t right, int32_t down) {
    return patch.centre[right * patch.right + down * patch.down];
}

FUNCTION bool is_below(struct patch patch, float value, bool with_centre) {
    bool below = !with_centre || *patch.centre < value;
    UNROLL
    for (int32_t i = 0; i < 9; i++)
        below &= i == 4 || beside(patch, i % 3 - 1, i / 3 - 1) < value;
    return below;
}

/* In places and layers. */
struct offset {
    float x, y, layer;
};

/* To the peak of the parabola through the neighbours, by Cramer's rule. */
FUNCTION struct offset peak_offset(struct patch lower, struct patch middle, struct patch upper) {
    const float value = *middle.centre;
    const float unit = 1 / value; /* keeps the products in range */
    const float x = (beside(middle, 1, 0) - beside(middle, -1, 0)) * 0.5F * unit;
    const float y = (beside(middle, 0, 1) - beside(middle, 0, -1)) * 0.5F * unit;
    const float s = (*upper.centre - *lower.centre) * 0.5F * unit;
    const float xx = ((beside(middle, 1, 0) - value) + (beside(middle, -1, 0) - value)) * unit;
    const float yy = ((beside(middle, 0, 1) - value) + (beside(middle, 0, -1) - value)) * unit;
    const float ss = ((*upper.centre - value) + (*lower.centre - value)) * unit;
    const float xy = ((beside(middle, 1, 1) - beside(middle, -1, 1)) -
                      (beside(middle, 1, -1) - beside(middle, -1, -1))) *
                     0.25F * unit;
    const float xs = ((beside(upper, 1, 0) - beside(upper, -1, 0)) -
                      (beside(lower, 1, 0) - beside(lower, -1, 0))) *
                     0.25F * unit;
    const float ys = ((beside(upper, 0, 1) - beside(upper, 0, -1)) -
                      (beside(lower, 0, 1) - beside(lower, 0, -1))) *
                     0.25F * unit;
    const float minors[6] = {yy * ss - ys * ys, xs * ys - xy * ss, xy * ys - xs * yy,
                             xx * ss - xs * xs, xy * xs - xx * ys, xx * yy - xy * xy};
    const float inverse = -1 / (xx * minors[0] + xy * minors[1] + xs * minors[2]);
    const struct offset offset = {(minors[0] * x + minors[1] * y + minors[2] * s) * inverse,
                                  (minors[1] * x + minors[3] * y + minors[4] * s) * inverse,
                                  (minors[2] * x + minors[4] * y + minors[5] * s) * inverse};
    return offset;
}

FUNCTION bool is_point(GLOBAL const float *responses, GLOBAL const struct surf_layout *layout,
                       struct place place, float threshold) {
    if (!within(layout->triples[place.triple].columns, place.column) ||
        !within(layout->triples[place.triple].rows, place.row))
        return false;
    const struct patch middle = patch_of(responses, layout, place, 1);
    const float value = *middle.centre;
    if (!(value >= threshold) || !is_below(middle, value, false))
        return false;
    const struct patch lower = patch_of(responses, layout, place, 0);
    const struct patch upper = patch_of(responses, layout, place, 2);
    if (!is_below(lower, value, true) || !is_below(upper, value, true))
        return false;
    const struct offset offset = peak_offset(lower, middle, upper);
    return offset.x * offset.x < 0.25F && offset.y * offset.y < 0.25F &&
           offset.layer * offset.layer < 0.25F;
}

/* All but its angle. */
FUNCTION struct surf_point locate(GLOBAL const float *responses,
                                  GLOBAL const struct surf_layout *layout, uint32_t cell) {
    const struct place place = place_of(layout, cell);
    const struct patch middle = patch_of(responses, layout, place, 1);
    const struct offset offset = peak_offset(patch_of(responses, layout, place, 0), middle,
                                             patch_of(responses, layout, place, 2));
    GLOBAL const uint32_t *numbers = layout->triples[place.triple].layers;
    const int32_t step = 1 << layout->layers[numbers[2]].shift;
    const float filter = (float)layout->layers[numbers[1]].filter;
    struct surf_point point;
    point.cell = cell;
    point.column = (int32_t)place.column * step + round_to_int(offset.x * (float)step);
    point.row = (int32_t)place.row * step + round_to_int(offset.y * (float)step);
    point.x = ((float)place.column + offset.x) * (float)step;
    point.y = ((float)place.row + offset.y) * (float)step;
    point.scale = (filter + offset.layer * (float)(3 * step)) * (1.2F / 9);
    point.angle = 0;
    point.response = *middle.centre;
    return point;
}
