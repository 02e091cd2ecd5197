/* The work of those kernels on one point, for the CPU and the GPU alike. */
#pragma once

#include "benchmarks/rtm/window.h"

union float_bits {
    float value;
    uint32_t bits;
};

/* The planes beyond a window's last are in the wavefield's border and halo, and are packed too. */
FUNCTION uint64_t pack_planes(GLOBAL const float *wave, int64_t plane) {
    union float_bits scale = {1e-30F};
    UNROLL
    for (int k = 0; k < PACKED_PLANES; k++) {
        const float magnitude = wave[k * plane] < 0 ? -wave[k * plane] : wave[k * plane];
        scale.value = magnitude > scale.value ? magnitude : scale.value;
    }
    const uint32_t top = (scale.bits >> 21) + 1;
    scale.bits = top << 21;
    const float gain = 31 / scale.value;
    uint64_t word = top;
    UNROLL
    for (int k = 0; k < PACKED_PLANES; k++)
        word = word << 6 | (uint32_t)(int32_t)(wave[k * plane] * gain + 32.5F);
    return word;
}

FUNCTION float unpack_plane(uint64_t word, int k) {
    union float_bits scale;
    scale.bits = (uint32_t)(word >> 6 * PACKED_PLANES) << 21;
    return (float)((int32_t)(word >> 6 * (PACKED_PLANES - 1 - k) & 63) - 32) *
           (scale.value * (1.0F / 31));
}

/* For the operations on packed words, z counts groups of planes. */
FUNCTION void operate(enum operation operation, GLOBAL float *wave, GLOBAL float *store,
                      GLOBAL float *image, struct rtm_window window, int64_t x, int y, int z) {
    const int64_t in_plane = window.kept_origin + (int64_t)y * window.kept_pitch + x;
    const int planes = operation == PACK || operation == IMAGE_PACKED ? PACKED_PLANES : 1;
    const int64_t i =
        window.origin + (int64_t)z * planes * window.plane + (int64_t)y * window.pitch + x;
    const int64_t point = (int64_t)z * planes * window.kept_plane + in_plane;
    const uint64_t kept = window.slots[0] + z * window.kept_plane + in_plane;
    if (operation == KEEP)
        store[kept] = wave[i];
    if (operation == PUT)
        wave[i] = store[kept];
    if (operation == ADD)
        wave[i] += store[kept];
    if (operation == SCATTER) {
        const int64_t place = ((GLOBAL const int64_t *)image)[x];
        if (place >= 0)
            wave[place] += store[kept];
    }
    if (operation == PACK)
        ((GLOBAL uint64_t *)store)[kept] = pack_planes(wave + i, window.plane);
    if (operation == IMAGE || operation == IMAGE_LIVE)
        image[point] += store[operation == IMAGE ? kept : (uint64_t)i] * wave[i];
    if (operation == IMAGE_INTERPOLATED) {
        float source = 0;
        UNROLL
        for (int k = 0; k < 4; k++)
            source += window.weights[k] * store[window.slots[k] + point];
        image[point] += source * wave[i];
    }
    if (operation == IMAGE_PACKED) {
        const uint64_t word = ((GLOBAL const uint64_t *)store)[kept];
        UNROLL
        for (int k = 0; k < PACKED_PLANES; k++)
            image[point + k * window.kept_plane] +=
                unpack_plane(word, k) * wave[i + k * window.plane];
    }
}
