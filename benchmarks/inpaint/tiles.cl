/* Up to INPAINT_DEPTH steps on a tile's holes, in local memory. Part of gpu.cl.
 *
 * A group lists the holes of its tile and of a halo as wide as the steps are many, which is all
 * that can reach the tile. A tile with more holes than fit is halved until its parts do. */
#include "benchmarks/inpaint/element.h"
#include "benchmarks/primitives/group.cl"

#define MOST_HOLES 2048
#define OWN_HOLES (MOST_HOLES / GROUP)
#define KNOWN MOST_HOLES /* stands for a known pixel, and has the value 0 */

/* A tile has so many cells of 32 x 16 pixels. One of them fits with its halo, whatever the mask. */
#define CELLS 32

/* A region is a tile's bitmap, from half a word to its left and INPAINT_DEPTH rows above it. */
#define REGION_LEFT 16
#define REGION_WIDTH (INPAINT_TILE + 2 * REGION_LEFT)
#define ROW_WORDS (REGION_WIDTH / 32)
#define OWN_WORDS (((INPAINT_TILE + 2 * INPAINT_DEPTH) * ROW_WORDS + GROUP - 1) / GROUP)

/* Within a region. The ends are not in it. */
struct box {
    int left, top, right, bottom;
};

struct region {
    LOCAL uint32_t *words;
    LOCAL uint16_t *ranks, *places;
    int x, y; /* of its corner in the image */
    struct box part, reach;
    uint32_t holes;
};

/* The bits of a cell's number stand for rows and columns in turn. */
FUNCTION struct box part_of(uint32_t first, uint32_t count) {
    const uint32_t last = first + count - 1;
    const struct box box = {
        REGION_LEFT + 32 * (int)((first >> 2 & 2) | (first >> 1 & 1)),
        INPAINT_DEPTH + 16 * (int)((first >> 2 & 4) | (first >> 1 & 2) | (first & 1)),
        REGION_LEFT + 32 + 32 * (int)((last >> 2 & 2) | (last >> 1 & 1)),
        INPAINT_DEPTH + 16 + 16 * (int)((last >> 2 & 4) | (last >> 1 & 2) | (last & 1))};
    return box;
}

FUNCTION uint32_t bits_from(int first) {
    return first <= 0 ? ~0U : first >= 32 ? 0 : ~0U << first;
}

FUNCTION uint32_t region_word(GLOBAL const uint32_t *bitmap, const struct region *region,
                              struct inpaint_image image, uint32_t index) {
    const int row = (int)(index / ROW_WORDS);
    const int column = (int)(index % ROW_WORDS) * 32;
    if (row < region->reach.top || row >= region->reach.bottom)
        return 0;
    const uint32_t across = image.pitch / 32;
    const uint32_t right = (uint32_t)(region->x + REGION_LEFT + column) / 32;
    GLOBAL const uint32_t *words = bitmap + (size_t)(region->y + row) * across;
    const uint32_t word = words[min(max(right, 1U) - 1, across - 1)] >> REGION_LEFT |
                          words[min(right, across - 1)] << REGION_LEFT;
    return word & bits_from(region->reach.left - column) & ~bits_from(region->reach.right - column);
}

/* Lists them if they fit. A place is y x REGION_WIDTH + x. */
FUNCTION void find_holes(GLOBAL const uint32_t *bitmap, LOCAL uint32_t *shared,
                         struct region *region, struct inpaint_image image) {
    const int steps = (int)image.steps;
    const struct box reach = {max(region->part.left - steps, -region->x),
                              max(region->part.top - steps, -region->y),
                              min(region->part.right + steps, (int)image.width - region->x),
                              min(region->part.bottom + steps, (int)image.height - region->y)};
    region->reach = reach;
    uint32_t words[OWN_WORDS];
    uint32_t count = 0;
    UNROLL
    for (uint32_t i = 0; i < OWN_WORDS; i++) {
        words[i] = region_word(bitmap, region, image, local_index() * OWN_WORDS + i);
        count += count_ones(words[i]);
    }
    uint32_t rank = group_scan(shared, GROUP, count, &region->holes);
    UNROLL
    for (uint32_t i = 0; i < OWN_WORDS; i++) {
        const uint32_t index = local_index() * OWN_WORDS + i;
        region->words[index] = words[i];
        region->ranks[index] = (uint16_t)rank;
        for (uint32_t bits = region->holes <= MOST_HOLES ? words[i] : 0; bits != 0;
             bits &= bits - 1)
            region->places[rank++] = (uint16_t)(32 * index + 31 - leading_zeros(bits & (0 - bits)));
    }
    group_barrier();
}

FUNCTION uint32_t hole_in(const struct region *region, uint32_t place) {
    const uint32_t word = region->words[place / 32];
    const uint32_t bit = 1U << place % 32;
    return word & bit ? region->ranks[place / 32] + count_ones(word & (bit - 1)) : KNOWN;
}

/* Each word has two neighbours, as offsets in bytes. One beyond the reach is the hole itself: that
 * is right at the image's edge, and elsewhere too far away to matter. */
struct links {
    uint32_t vertical, horizontal;
};

FUNCTION struct links links_of(const struct region *region, uint32_t hole) {
    const uint32_t place = region->places[hole];
    const int x = (int)(place % REGION_WIDTH);
    const int y = (int)(place / REGION_WIDTH);
    const struct box reach = region->reach;
    const uint32_t north = hole_in(region, place - (y > reach.top ? REGION_WIDTH : 0));
    const uint32_t south = hole_in(region, place + (y + 1 < reach.bottom ? REGION_WIDTH : 0));
    const uint32_t west = x == reach.left                                     ? hole
                          : hole > 0 && region->places[hole - 1] == place - 1 ? hole - 1
                                                                              : KNOWN;
    const uint32_t east = x + 1 == reach.right ? hole
                          : hole + 1 < region->holes && region->places[hole + 1] == place + 1
                              ? hole + 1
                              : KNOWN;
    const struct links links = {4 * (north | south << 16), 4 * (west | east << 16)};
    return links;
}

FUNCTION uint32_t pixel_of(const struct region *region, struct inpaint_image image, uint32_t hole) {
    const uint32_t place = region->places[hole];
    return (uint32_t)(region->y + (int)(place / REGION_WIDTH)) * image.pitch +
           (uint32_t)(region->x + (int)(place % REGION_WIDTH));
}

FUNCTION float sum_of_known(GLOBAL const float *pixel, struct links links, uint32_t pitch) {
    const float north = (links.vertical & 0xFFFF) == 4 * KNOWN ? *(pixel - pitch) : 0;
    const float south = links.vertical >> 16 == 4 * KNOWN ? pixel[pitch] : 0;
    const float west = (links.horizontal & 0xFFFF) == 4 * KNOWN ? pixel[-1] : 0;
    const float east = links.horizontal >> 16 == 4 * KNOWN ? pixel[1] : 0;
    return (north + south) + (west + east);
}

FUNCTION bool is_in_part(const struct region *region, uint32_t hole) {
    const int x = (int)(region->places[hole] % REGION_WIDTH);
    const int y = (int)(region->places[hole] / REGION_WIDTH);
    return x >= region->part.left && x < region->part.right && y >= region->part.top &&
           y < region->part.bottom;
}

FUNCTION float sum_of_pair(LOCAL const float *values, uint32_t pair) {
    LOCAL const char *bytes = (LOCAL const char *)values;
    return *(LOCAL const float *)(bytes + (pair & 0xFFFF)) +
           *(LOCAL const float *)(bytes + (pair >> 16));
}

/* Threads beyond the last hole repeat it, so that a group never parts. */
#define EACH_OWN_HOLE                                                                              \
    UNROLL                                                                                         \
    for (uint32_t i = 0; i < OWN_HOLES; i++)                                                       \
        if (i * GROUP < region->holes)
#define HOLE min(i *GROUP + local_index(), region->holes - 1)

FUNCTION void diffuse_part(const struct region *region, LOCAL float *values,
                           GLOBAL const float *planes, GLOBAL const float *before,
                           GLOBAL float *after, GLOBAL const float *sums,
                           struct inpaint_image image) {
    struct links links[OWN_HOLES];
    EACH_OWN_HOLE links[i] = links_of(region, HOLE);
    for (uint32_t channel = 0; channel < image.channels; channel++) {
        const size_t plane = channel * plane_size(image);
        const float mean = sums[channel] * fast_reciprocal(image.known);
        float sources[OWN_HOLES];
        float own[OWN_HOLES];
        EACH_OWN_HOLE {
            const size_t pixel = plane + pixel_of(region, image, HOLE);
            sources[i] = sum_of_known(planes + pixel, links[i], image.pitch);
            own[i] = image.is_first ? mean : before[pixel];
        }
        for (uint32_t step = 0; step < image.steps; step++) {
            LOCAL float *now = values + step % 2 * (MOST_HOLES + 1);
            EACH_OWN_HOLE now[i * GROUP + local_index()] = own[i];
            group_barrier();
            EACH_OWN_HOLE own[i] =
                (sum_of_pair(now, links[i].vertical) + sum_of_pair(now, links[i].horizontal) +
                 fma(4.0F, own[i], sources[i])) *
                0.125F;
        }
        EACH_OWN_HOLE {
            if (i * GROUP + local_index() < region->holes && is_in_part(region, HOLE))
                after[plane + pixel_of(region, image, HOLE)] = own[i];
        }
        group_barrier();
    }
}

/* The known pixels are in `planes`. The holes go from `before`, or the mean, to `after`, and either
 * may be `planes`. */
KERNEL(GROUP)
void inpaint_tiles(GLOBAL const float *planes, GLOBAL const float *before, GLOBAL float *after,
                   GLOBAL const uint32_t *RESTRICT bitmap, GLOBAL const float *RESTRICT sums,
                   struct inpaint_image image) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(GROUP)];
    LOCAL_ARRAY uint32_t words[OWN_WORDS * GROUP];
    LOCAL_ARRAY uint16_t ranks[OWN_WORDS * GROUP];
    LOCAL_ARRAY uint16_t places[MOST_HOLES];
    LOCAL_ARRAY float values[2 * (MOST_HOLES + 1)];
    if (local_index() < 2)
        values[local_index() * (MOST_HOLES + 1) + KNOWN] = 0;
    /* From the end, which the survey has left in the cache. */
    const uint32_t tile = group_count() - 1 - group_index();
    const uint32_t across = (image.width + INPAINT_TILE - 1) / INPAINT_TILE;
    struct region region = {words, ranks, places, (int)(tile % across) * INPAINT_TILE - REGION_LEFT,
                            (int)(tile / across) * INPAINT_TILE - INPAINT_DEPTH};
    for (uint32_t first = 0, count = CELLS; first < CELLS;) {
        region.part = part_of(first, count);
        find_holes(bitmap, shared, &region, image);
        const bool fits = region.holes <= MOST_HOLES;
        if (fits && region.holes > 0)
            diffuse_part(&region, values, planes, before, after, sums, image);
        first += fits ? count : 0;
        count = fits ? min(first & (0 - first), 2 * count) : count / 2;
    }
}
