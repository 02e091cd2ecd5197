/* What the driver passes to the kernels that move and multiply a shot's wavefields.
 *
 * Their buffers are a wavefield, a store and the image. A window is a box of the wavefield; in the
 * other two its points are packed, from a slot in the store. */
#pragma once

/* Compression packs so many planes into a word of 64 bits: 6 bits each, and 10 for their scale. */
#define PACKED_PLANES 9

/* Threads in a GPU's group, one for each point. */
#define WINDOW_GROUP 256

struct rtm_window {
    int64_t origin, plane; /* as in rtm_sweep, but for the window's first point */
    uint64_t slot;
    int32_t pitch;
    int32_t size[3];
    float weights[4];
};
