/* The 8-point DCT of Arai, Agui and Nakajima, in place. Output k is too large by the factor
 * sqrt(8) x (1 for k = 0, else sqrt(2) cos(k pi / 16)), which quantisation takes out. The includer
 * defines `lanes`: a float, or a vector with a block in each lane. */
#pragma once

FUNCTION void fast_dct(lanes *v, int stride) {
    lanes sums[4];
    lanes gaps[4];
    UNROLL
    for (int i = 0; i < 4; i++) {
        sums[i] = v[i * stride] + v[(7 - i) * stride];
        gaps[i] = v[i * stride] - v[(7 - i) * stride];
    }
    const float cos_4 = 0.70710678F;
    const float cos_2 = 0.92387953F;
    const float cos_6 = 0.38268343F;

    const lanes outer = sums[0] + sums[3];
    const lanes inner = sums[1] + sums[2];
    const lanes outer_gap = sums[0] - sums[3];
    const lanes both_gaps = sums[1] - sums[2] + outer_gap;
    v[0] = outer + inner;
    v[4 * stride] = outer - inner;
    v[2 * stride] = outer_gap + cos_4 * both_gaps;
    v[6 * stride] = outer_gap - cos_4 * both_gaps;

    const lanes high = gaps[0] + gaps[1];
    const lanes middle = gaps[1] + gaps[2];
    const lanes low = gaps[2] + gaps[3];
    const lanes turned_high = cos_2 * high + cos_6 * low;
    const lanes turned_low = cos_2 * low - cos_6 * high;
    const lanes raised = gaps[0] + cos_4 * middle;
    const lanes lowered = gaps[0] - cos_4 * middle;
    v[stride] = raised + turned_high;
    v[7 * stride] = raised - turned_high;
    v[5 * stride] = lowered + turned_low;
    v[3 * stride] = lowered - turned_low;
}

/* Samples keep their offset of 128, which shows only here. */
#define DC_OFFSET 8192.0F
