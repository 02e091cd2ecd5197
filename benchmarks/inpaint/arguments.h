/* What the driver passes to the kernels of every backend.
 *
 * Each channel is a plane of floats, and the mask a plane of bytes that are 0 or 1. Their rows are
 * padded with zeros to whole words of a bitmap, which has a bit for each pixel. The tuned kernels
 * work on holes: the masked pixels, numbered in rising order of position. A CPU numbers those of
 * the whole image, and a GPU's group those of its tile. */
#pragma once

#define INPAINT_WORD 32

/* The words of one partial sum. */
#define INPAINT_TILE_WORDS 256

/* The side of a GPU's tile, and the most steps that it takes in one launch. */
#define INPAINT_TILE 128
#define INPAINT_DEPTH 10

struct inpaint_image {
    uint32_t width, height, pitch, channels;
    uint32_t holes;
    uint32_t tiles;
    float known;              /* the number of pixels that are not masked */
    uint32_t steps, is_first; /* of a launch of inpaint_tiles */
};

/* The holes above and below a hole. A known pixel stands as the number of holes, whose value is
 * zero, and a place outside the image as the hole itself. */
struct inpaint_link {
    uint32_t north, south;
};

/* A hole's byte of flags: whether each neighbour along its row is a hole, and above these the
 * weight of its own value, which takes the place of what is outside the image. */
#define INPAINT_WEST 1
#define INPAINT_EAST 2
#define INPAINT_WEIGHT_SHIFT 2
