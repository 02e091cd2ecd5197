/* What the driver passes to the kernels of every backend.
 *
 * Each channel is a plane of floats, and the mask a plane of bytes that are 0 or 1. Their rows are
 * padded with zeros to whole words of a bitmap, which has a bit for each pixel. The tuned kernels
 * work on holes: the masked pixels of a tile, numbered in rising order of position. */
#pragma once

#define INPAINT_WORD 32

/* The words of one partial sum. */
#define INPAINT_TILE_WORDS 256

/* The side of a GPU's tile, and the most steps that any tile takes in one launch. */
#define INPAINT_TILE 128
#define INPAINT_DEPTH 10

struct inpaint_image {
    uint32_t width, height, pitch, channels;
    uint32_t tiles;
    float known;              /* the number of pixels that are not masked */
    uint32_t steps, is_first; /* of a launch of inpaint_tiles */
};
