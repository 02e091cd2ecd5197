/* What the driver passes to the kernels of every backend. */
#pragma once

struct heat_grid {
    uint32_t width, height;
    uint32_t pitch;  /* cells from one row to the next: whole 128-byte lines */
    uint32_t strips; /* GPU work-groups across one row */
};
