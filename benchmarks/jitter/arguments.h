/* What the driver passes to the kernels of every backend.
 *
 * No kernel needs fp64. An edge's time is a whole number of ticks, rounded down from the fp32
 * distances of its two samples to the threshold. A gap is those ticks' difference in fp32, and its
 * count is one fp32 product, rounded to even. So every device counts alike, even at a tie. */
#pragma once

#define JITTER_TICK_BITS 20
#define JITTER_TICKS 1048576 /* in a sample */

#define JITTER_GROUP 256

/* The samples are padded with their last to a whole tile, and one more. A tile's own times fit in
 * 32 bits. */
#define JITTER_TILE 4096
#define JITTER_EDGE_TILE 1024

/* Selection narrows a range of keys, which are in the order of their floats, until one is left.
 * Each target's histogram is a count of the keys below its range, then the bins. */
#define JITTER_TARGETS 2
#define JITTER_BIN_BITS 16
#define JITTER_BINS 65536
#define JITTER_DRAWN 65536

struct jitter_range {
    uint32_t low, high;
};

struct jitter_selection {
    uint32_t count, targets;
    uint32_t is_first; /* the ranges are all keys */
    uint32_t drawn;    /* values to draw from the `count` */
    struct jitter_range ranks[JITTER_TARGETS];
};

struct jitter_signal {
    uint32_t tiles, edges;
    float threshold;
};

/* Unit interval n starts at origin + n (step + step_fraction / 2^32) ticks. */
struct jitter_clock {
    uint64_t origin, step;
    uint32_t step_fraction;
    uint32_t edges;
    float counts_in_tick; /* for counting */
    float units_in_tick;  /* for the error */
    float inverse_total;  /* of the unit intervals */
    uint32_t tiles;
};

/* The sums of a straight line's fit: of x, x x, y and x y. */
#define JITTER_MOMENTS 4

/* The rest is for the GPU's single pass; see one_pass.cl. */

/* So many groups each draw so many values, to bracket a percentile. */
#define JITTER_DRAWING_GROUPS 128
#define JITTER_DRAWS 1024

/* Threads in those groups, and in those that take a tile of edges. */
#define JITTER_DRAWING_GROUP 64
#define JITTER_EDGE_GROUP 128

#define JITTER_TILES_IN_GROUP 4

/* Counts are the same for any unit interval this near to the one that gave no doubtful count. */
#define JITTER_SURE_SHARE 0.001F

/* The targets are the two levels, and then the short gap. */
#define JITTER_GAP_TARGET 2

struct jitter_findings {
    uint64_t ends[2]; /* the times of the first and last edges */
    struct jitter_range ranges[3];
    uint32_t keys[3], found[3];
    uint32_t edges;
    uint32_t wraps;    /* of the times, in 32 bits */
    uint32_t unusual;  /* the signal needs the general way */
    uint32_t doubtful; /* a count is large, or near a tie */
};

struct jitter_search {
    uint32_t count; /* of samples or gaps */
    uint32_t first_target, targets;
    uint32_t ranks[JITTER_TARGETS];
    uint32_t drawn_ranks[JITTER_TARGETS];
    uint32_t tiles, most_edges;
};
