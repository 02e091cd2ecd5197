/* What the driver passes to the kernels that move and multiply a shot's wavefields.
 *
 * Their buffers are a wavefield, a store and the image. A window is a box of the wavefield. In the
 * other two it is part of a box whose points follow each other. */
#pragma once

/* KEEP stores the wavefield, PUT restores it, and ADD adds what is stored. SCATTER adds that to
 * listed places; the list takes the image's place, rises, and ends with negative entries, which are
 * none. The others add the wavefield's product with a source wavefield to the image: one that is
 * stored, one that is interpolated from four, one that is packed, or one that is a wavefield too.
 */
enum operation {
    KEEP,
    PUT,
    ADD,
    SCATTER,
    PACK,
    IMAGE,
    IMAGE_INTERPOLATED,
    IMAGE_PACKED,
    IMAGE_LIVE
};

#define FOR_EACH_SHOT_OPERATION(DO)                                                                \
    DO(shot_keep, KEEP)                                                                            \
    DO(shot_restore, PUT)                                                                          \
    DO(shot_add, ADD)                                                                              \
    DO(shot_scatter, SCATTER)                                                                      \
    DO(shot_pack, PACK)                                                                            \
    DO(shot_image, IMAGE)                                                                          \
    DO(shot_image_interpolated, IMAGE_INTERPOLATED)                                                \
    DO(shot_image_packed, IMAGE_PACKED) DO(shot_image_live, IMAGE_LIVE)

/* Halos have names of their own, by which a timeline tells them. */
#define FOR_EACH_OPERATION(DO) FOR_EACH_SHOT_OPERATION(DO) DO(halo_pack, KEEP) DO(halo_unpack, PUT)

/* Compression packs so many planes into a word of 64 bits: 6 bits each, and 10 for their scale. */
#define PACKED_PLANES 9

/* Threads in a GPU's group, one for each point. */
#define WINDOW_GROUP 256

struct rtm_window {
    int64_t origin, plane;           /* as in rtm_sweep, but for the window's first point */
    int64_t kept_origin, kept_plane; /* the same in the image, and from a slot of the store */
    uint64_t slots[4];               /* only interpolation has more than one */
    int32_t pitch, kept_pitch;
    int32_t size[3];
    float weights[4];
};

/* For shot_keep_edges and shot_restore_edges, which take the faces of a shell in one launch. */
#define FACES 6

struct rtm_faces {
    struct rtm_window windows[FACES];
    uint32_t ends[FACES]; /* of each one's groups, on a GPU */
};
