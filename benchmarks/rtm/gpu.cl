/* Reverse-time migration on a GPU. Constants: MEDIUM, FLAT, PREPARED, and the launch shape: a group
 * has COLUMNS x ROWS threads, each with LANES points along x, and walks down PLANES planes at most.
 * SHARED chooses the kernels that share loads or derivatives between points, and STAGED has ISO
 * use local memory, and TTI more of it. */
#include "benchmarks/rtm/imaging.h"
#include "benchmarks/rtm/scalar_point.h"

#define GROUP (COLUMNS * ROWS)

#define INPUT(name) GLOBAL const float *RESTRICT name
#define ISO_BUFFERS INPUT(damping), INPUT(p), GLOBAL float *RESTRICT p_next, INPUT(vertical)
#define VTI_BUFFERS                                                                                \
    ISO_BUFFERS, INPUT(q), GLOBAL float *RESTRICT q_next, INPUT(horizontal), INPUT(cross_term)

#define AT(array) (array + sweep.origin)
#if MEDIUM == RTM_ISO
#define STENCIL_BUFFERS ISO_BUFFERS
#define STENCIL_ARRAYS                                                                             \
    { damping, AT(p), AT(vertical), 0, 0, 0, {0, 0}, AT(p_next), 0 }
#elif MEDIUM == RTM_VTI
#define STENCIL_BUFFERS VTI_BUFFERS
#define STENCIL_ARRAYS                                                                             \
    {                                                                                              \
        damping, AT(p), AT(vertical), AT(q), AT(horizontal), AT(cross_term), {0, 0}, AT(p_next),   \
            AT(q_next)                                                                             \
    }
#else
#define STENCIL_BUFFERS VTI_BUFFERS, INPUT(axis_0), INPUT(axis_1)
#define STENCIL_ARRAYS                                                                             \
    {                                                                                              \
        damping, AT(p), AT(vertical), AT(q), AT(horizontal), AT(cross_term),                       \
            {AT(axis_0), AT(axis_1)}, AT(p_next), AT(q_next)                                       \
    }
#endif

/* A thread's first point, and the planes that it walks. */
struct column {
    int x, y, top, bottom;
};

/* Tiles that overlap do so by RTM_REACH on every side. */
FUNCTION struct column find_column(struct rtm_sweep sweep) {
    const int tile = (int)group_index();
    const int thread = (int)local_index();
    const int halo = OVERLAP ? RTM_REACH : 0;
    struct column column;
    column.x = sweep.left + tile % sweep.tiles[0] * (COLUMNS * LANES - 2 * halo) +
               thread % COLUMNS * LANES - halo;
    column.y = sweep.first[1] + tile / sweep.tiles[0] % sweep.tiles[1] * (ROWS - 2 * halo) +
               thread / COLUMNS - halo;
    column.top = sweep.first[2] + tile / sweep.tiles[0] / sweep.tiles[1] * sweep.planes;
    column.bottom = min(column.top + sweep.planes, sweep.end[2]);
    return column;
}

#include "benchmarks/rtm/lanes.cl"

#if OVERLAP
#include "benchmarks/rtm/tilted_overlap.cl"
#elif MEDIUM == RTM_TTI && SHARED
#include "benchmarks/rtm/tilted.cl"
#elif SHARED
#include "benchmarks/rtm/march.cl"
#else
/* `naive` gives it a row of threads, and `blocked` a tile that stays in the first-level cache. */
KERNEL(GROUP) void rtm_points(STENCIL_BUFFERS, struct rtm_sweep sweep) {
    const struct arrays at = STENCIL_ARRAYS;
    const struct equation equation = {MEDIUM, FLAT, PREPARED};
    const struct column column = find_column(sweep);
    if (column.x >= sweep.end[0] || column.y >= sweep.end[1])
        return;
    for (int z = column.top; z < column.bottom; z++)
        step_point(&at, sweep, equation, column.x, column.y, z);
}
#endif

#define IMAGING_KERNEL(name, operation)                                                            \
    KERNEL(WINDOW_GROUP)                                                                           \
    void name(GLOBAL float *wave, GLOBAL float *store, GLOBAL float *image,                        \
              struct rtm_window window) {                                                          \
        operate_on_own(operation, wave, store, image, window, global_index());                     \
    }

FUNCTION void operate_on_own(enum operation operation, GLOBAL float *wave, GLOBAL float *store,
                             GLOBAL float *image, struct rtm_window window, size_t point) {
    const uint32_t row = (uint32_t)(point / (uint32_t)window.size[0]);
    if (row / window.size[1] < window.size[2])
        operate(operation, wave, store, image, window,
                (int64_t)(point - (size_t)row * window.size[0]), (int)(row % window.size[1]),
                (int)(row / window.size[1]));
}

FOR_EACH_OPERATION(IMAGING_KERNEL)

FUNCTION void operate_on_faces(enum operation operation, GLOBAL float *wave, GLOBAL float *store,
                               struct rtm_faces faces) {
    UNROLL
    for (int i = 0; i < FACES; i++) {
        const uint32_t first = i > 0 ? faces.ends[i - 1] : 0;
        if (group_index() >= first && group_index() < faces.ends[i])
            operate_on_own(operation, wave, store, store, faces.windows[i],
                           global_index() - (size_t)first * WINDOW_GROUP);
    }
}

KERNEL(WINDOW_GROUP)
void shot_keep_edges(GLOBAL float *wave, GLOBAL float *store, struct rtm_faces faces) {
    operate_on_faces(KEEP, wave, store, faces);
}

KERNEL(WINDOW_GROUP)
void shot_restore_edges(GLOBAL float *wave, GLOBAL float *store, struct rtm_faces faces) {
    operate_on_faces(PUT, wave, store, faces);
}
