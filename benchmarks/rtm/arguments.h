/* What the driver passes to the stencil kernels of every backend.
 *
 * A step overwrites the previous wavefield with the next, within a box of the grid:
 *
 *   next = g (2 now + acceleration - g previous),    g = damping[x] damping[y] damping[z]
 *
 * where g is 1 outside an absorbing border. All arrays have one layout. Around the grid they have a
 * halo of RTM_REACH points, which the kernels read and never write.
 *
 * Buffers: the damping, p now, p next, `vertical`; for VTI also q now, q next, `horizontal` and
 * `cross`; for TTI also the two of the axis. With s = (dt / spacing)^2, `vertical` is s vpz^2,
 * `horizontal` s vpx^2, and `cross` s vpz vpn. The axis is theta and phi, or where the constant
 * PREPARED is set, (nx, ny) / (1 + nz). The constant FLAT drops the terms in y. */
#pragma once

#define RTM_ISO 0
#define RTM_VTI 1
#define RTM_TTI 2

#define RTM_REACH 4

/* The largest tile of the CPU kernels that share first derivatives, and their scratch. */
#define RTM_MOST_COLUMNS 512
#define RTM_MOST_ROWS 128
#define RTM_SCRATCH_BYTES 607040

struct rtm_sweep {
    int64_t origin;           /* the index of point (0, 0, 0), on a cache line */
    int64_t plane;            /* from one z to the next */
    int32_t pitch;            /* from one y to the next */
    int32_t first[3], end[3]; /* the box, in x, y and z */
    int32_t damping[3];       /* where each axis starts in that buffer */
    int32_t tiles[2];         /* GPU work-groups across x and y */
    int32_t left, planes;     /* where those start in x, and how far each walks */
};
