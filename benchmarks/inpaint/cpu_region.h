/* What a CPU's thread keeps of a tile and its halo. */
#pragma once

#include <stdint.h>

#include "benchmarks/inpaint/arguments.h"

/* A region is whole words of 64 bits wide, and its holes' numbers fit in 16 bits. */
enum {
    REGION_LEFT = 16,
    REGION_WIDTH = 448,
    REGION_HEIGHT = 146,
    CPU_TILE_WIDTH = REGION_WIDTH - 2 * REGION_LEFT,
    CPU_TILE_HEIGHT = REGION_HEIGHT - 2 * INPAINT_DEPTH
};

/* A place is a pixel's index in `numbers`, which has a margin all round. Holes are numbered from 1.
 * KNOWN stands for a known pixel, and has the value 0. */
enum { PLACE_PITCH = 512, KNOWN = 0, HOLE_ROOM = REGION_WIDTH * REGION_HEIGHT + 64 };

/* The holes above and below a hole. A place outside the image stands as the hole itself. */
struct link {
    uint16_t north, south;
};

/* A hole's byte of flags: whether each neighbour along its row is a hole, and above these the
 * weight of its own value, which takes the place of what is outside the image. */
enum { WEST = 1, EAST = 2, WEIGHT_SHIFT = 2 };

struct region {
    float values[2][HOLE_ROOM], sources[HOLE_ROOM];
    struct link links[HOLE_ROOM];
    uint32_t places[HOLE_ROOM];
    uint8_t flags[HOLE_ROOM];
    uint16_t numbers[(REGION_HEIGHT + 2) * PLACE_PITCH];
    uint32_t row_starts[REGION_HEIGHT + 1];
};
