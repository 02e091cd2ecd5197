/* Reverse-time migration: the stencils of three media with their ladders of variants, and a whole
 * shot. */
#include "benchmarks/workload.h"

#include "base/sizes.h"
#include "benchmarks/rtm/demand.h"
#include "benchmarks/rtm/noise.h"
#include "benchmarks/rtm/shot_driver.h"
#include "benchmarks/rtm/shot_plan.h"
#include "benchmarks/rtm/stencil.h"

extern const struct kernel_source rtm_kernels;

static const struct parameter stencil_parameters[] = {
    [RTM_NX] = {"nx", "points along x, the fastest axis", {77, 256, 512, 1024}, 1, 1e6},
    [RTM_NY] = {"ny", "points along y", {37, 256, 512, 1024}, 1, 1e6},
    [RTM_NZ] = {"nz", "points along z", {21, 256, 512, 1024}, 1, 1e6},
    [RTM_STEPS] = {"steps", "time steps in one job", AT_EVERY_SIZE(2), 1, 100},
    {0},
};

static const char *const media[] = {"iso", "vti", "tti", NULL};
static const char *const schemes[] = {"store",  "compress", "subsample", "checkpoint",
                                      "random", "edges",    NULL};
static const char *const byte_orders[] = {"little", "big", NULL};

static const struct parameter shot_parameters[] = {
    [SHOT_NX] = {"nx", "the model's points along x", {27, 64, 256, 512}, 1, 1e5},
    [SHOT_NY] = {"ny", "along y; 1 for a 2-D model", {11, 64, 256, 512}, 1, 1e5},
    [SHOT_NZ] = {"nz", "along z, downward", {19, 32, 128, 256}, 1, 1e4},
    [SHOT_SPACING] = {"spacing", "of the points, in m; for a model also DX,DZ or DX,DY,DZ",
                      AT_EVERY_SIZE(10), 1e-3, 1e4, .fractional = true, .may_be_list = true},
    [SHOT_STEPS] = {"steps",
                    "time steps; for a model, by default until an echo from its bottom",
                    {141, 150, 300, 300},
                    1,
                    1e6},
    [SHOT_DT] = {"dt", "a step in seconds; 0 chooses it", AT_EVERY_SIZE(0), 0, 1,
                 .fractional = true},
    [SHOT_FREQUENCY] = {"frequency", "the source's peak in Hz; 0 chooses it", AT_EVERY_SIZE(0), 0,
                        1e6, .fractional = true},
    [SHOT_BORDER] = {"border",
                     "absorbing cells on each side; 0 chooses four wavelengths",
                     {5, 12, 0, 0},
                     0,
                     1000},
    [SHOT_MEDIUM] = {"medium", "iso, vti or tti; for a model, by default what its files describe",
                     .choices = media},
    [SHOT_SCHEME] = {"scheme", "edges, checkpoint, store, compress, subsample or random",
                     AT_EVERY_SIZE(SCHEME_EDGES), .choices = schemes, .trades_memory = true},
    [SHOT_EVERY] = {"every", "steps between those that subsample keeps", AT_EVERY_SIZE(4), 4, 1000},
    [SHOT_SHOTS] = {"shots", "in the survey; with records, by default all", AT_EVERY_SIZE(1), 1,
                    1e6},
    [SHOT_ENDIAN] = {"endian", "little or big: the byte order of raw files",
                     .choices = byte_orders},
    [SHOT_EPSILON] = {"epsilon", "a file of Thomsen's epsilon", .is_file = true},
    [SHOT_DELTA] = {"delta", "a file of Thomsen's delta", .is_file = true},
    [SHOT_THETA] = {"theta", "a file of the axis's tilt", .is_file = true},
    [SHOT_PHI] = {"phi", "a file of the axis's azimuth", .is_file = true},
    [SHOT_VX] = {"vx", "a file of horizontal velocity, in place of epsilon", .is_file = true},
    [SHOT_ETA] = {"eta", "a file of anellipticity, in place of delta", .is_file = true},
    [SHOT_RECORDS] = {"records", "shot records as SU or SEG-Y; without it they are modelled",
                      .is_file = true},
    [SHOT_UNITS] = {"units", "where files leave them open, as in km/s or ft/s,m,degrees",
                    .is_text = true},
    [SHOT_ORIGIN] = {"origin", "X,Y of the model's first column on the records' map", .least = -1e9,
                     .most = 1e9, .is_text = true},
    [SHOT_AZIMUTH] = {"azimuth", "of the model's x, in degrees clockwise from north", .least = -360,
                      .most = 360, .is_text = true},
    [SHOT_DATUM] = {"datum", "the elevation of the model's top", .least = -1e5, .most = 1e5,
                    .is_text = true},
    [SHOT_RECEIVERS] = {"receivers", "floor or surface, for those with only a water depth",
                        .is_text = true},
    [SHOT_DEVICE_MEMORY] = {"device_memory", "the most GB of wavefields to keep on the device",
                            .most = 1e9, .fractional = true, .is_text = true},
    [SHOT_HOST_MEMORY] = {"host_memory", "the most GB of the rest to keep in the host's memory",
                          .most = 1e9, .fractional = true, .is_text = true},
    {0},
};

#define NAIVE                                                                                      \
    {                                                                                              \
        "naive", .cpu_shapes = {""}, .gpu_shapes = {                                               \
            "SHARED=0 LANES=1 COLUMNS=128 ROWS=1 PLANES=1"                                         \
        }                                                                                          \
    }
#define BLOCKED                                                                                    \
    {                                                                                              \
        "blocked", .cpu_shapes = {"COLUMNS=512 ROWS=16"}, .gpu_shapes = {                          \
            "SHARED=0 LANES=1 COLUMNS=32 ROWS=8 PLANES=16"                                         \
        }                                                                                          \
    }
#define SIMD                                                                                       \
    {                                                                                              \
        "simd", .cpu_shapes = { "VECTORS=1 COLUMNS=512 ROWS=16" }                                  \
    }

#define CPU_STRAIGHT_SHAPES                                                                        \
    "VECTORS=1 COLUMNS=512 ROWS=32 AHEAD=1", "VECTORS=1 COLUMNS=512 ROWS=16 AHEAD=1",              \
        "VECTORS=1 COLUMNS=512 ROWS=24 AHEAD=1", "VECTORS=1 COLUMNS=512 ROWS=64 AHEAD=1",          \
        "VECTORS=1 COLUMNS=512 ROWS=128 AHEAD=1", "VECTORS=1 COLUMNS=512 ROWS=24 AHEAD=2",         \
        "VECTORS=1 COLUMNS=512 ROWS=32 AHEAD=0", "VECTORS=1 UNCUT=1 COLUMNS=512 ROWS=32 AHEAD=1"

#define CPU_ISO_SHAPES CPU_STRAIGHT_SHAPES, "VECTORS=1 STACKED=1 COLUMNS=512 ROWS=64 LINES=6"
#define CPU_VTI_SHAPES CPU_STRAIGHT_SHAPES, "VECTORS=1 COLUMNS=512 ROWS=128 LINES=8"

#define CPU_SHOT_SHAPES                                                                            \
    "VECTORS=1 COLUMNS=512 ROWS=32 AHEAD=1", "STEPS=4 ROWS=18 AHEAD=1 EARLY=1",                    \
        "STEPS=3 ROWS=32 AHEAD=1", "VECTORS=1 STACKED=1 COLUMNS=512 ROWS=64 LINES=6",              \
        "VECTORS=1 UNCUT=1 COLUMNS=512 ROWS=32 AHEAD=1", "STEPS=6 ROWS=32 LINES=8"

#define GPU_ISO_SHAPES                                                                             \
    "SHARED=1 LANES=2 COLUMNS=32 ROWS=8 PLANES=64 STAGED=0",                                       \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=8 PLANES=128 STAGED=1",                                  \
        "SHARED=1 LANES=4 COLUMNS=16 ROWS=16 PLANES=128 STAGED=1",                                 \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=16 PLANES=128 STAGED=1",                                 \
        "SHARED=1 LANES=4 COLUMNS=16 ROWS=8 PLANES=128 STAGED=1"

#define GPU_VTI_SHAPES                                                                             \
    "SHARED=1 LANES=2 COLUMNS=32 ROWS=8 PLANES=64 STAGED=0",                                       \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=16 PLANES=64 STAGED=0",                                  \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=4 PLANES=32 STAGED=0",                                   \
        "SHARED=1 LANES=1 COLUMNS=32 ROWS=8 PLANES=64 STAGED=0"

#define CPU_TILTED_SHAPES                                                                          \
    "SHARED=1 COLUMNS=512 ROWS=32 AHEAD=1", "SHARED=1 JOINED=1 COLUMNS=512 ROWS=128 LINES=10",     \
        "SHARED=1 JOINED=1 COLUMNS=512 ROWS=12 LINES=6", "SHARED=1 COLUMNS=512 ROWS=16 AHEAD=1",   \
        "SHARED=1 COLUMNS=256 ROWS=32 AHEAD=2", "SHARED=1 COLUMNS=256 ROWS=16 AHEAD=2",            \
        "SHARED=1 COLUMNS=512 ROWS=24 AHEAD=0", "SHARED=1 COLUMNS=256 ROWS=24 AHEAD=2",            \
        "SHARED=1 COLUMNS=256 ROWS=64 AHEAD=2", "SHARED=1 COLUMNS=512 ROWS=12 AHEAD=1",            \
        "SHARED=1 JOINED=1 COLUMNS=512 ROWS=32 LINES=10",                                          \
        "SHARED=1 JOINED=1 COLUMNS=512 ROWS=16 LINES=10"

#define GPU_TILTED_SHAPES                                                                          \
    "SHARED=1 LANES=2 COLUMNS=32 ROWS=8 PLANES=256 AHEAD=2 LINES=32 STAGED=0",                     \
        "SHARED=1 LANES=2 COLUMNS=32 ROWS=8 PLANES=256 AHEAD=2 LINES=32 STAGED=1",                 \
        "SHARED=1 LANES=2 COLUMNS=16 ROWS=8 PLANES=256 AHEAD=2 LINES=32 STAGED=0",                 \
        "SHARED=1 LANES=1 COLUMNS=32 ROWS=16 PLANES=256 AHEAD=2 LINES=32 STAGED=0",                \
        "SHARED=1 LANES=1 COLUMNS=16 ROWS=16 PLANES=128 AHEAD=2 LINES=32 STAGED=1",                \
        "SHARED=1 LANES=1 COLUMNS=40 ROWS=24 PLANES=128 OVERLAP=1",                                \
        "SHARED=1 LANES=1 COLUMNS=16 ROWS=16 PLANES=128 OVERLAP=1"

static const struct variant iso_variants[] = {
    NAIVE,
    BLOCKED,
    SIMD,
    {"tuned", {CPU_ISO_SHAPES}, {GPU_ISO_SHAPES}},
    {"fused", .cpu_shapes = {"STEPS=4 ROWS=18 AHEAD=1 EARLY=1", "STEPS=4 ROWS=32 AHEAD=1",
                             "STEPS=2 ROWS=32 AHEAD=1", "STEPS=3 ROWS=18 AHEAD=1 EARLY=1",
                             "STEPS=4 ROWS=18 LINES=8 EARLY=1", "STEPS=4 ROWS=64 AHEAD=1",
                             "STEPS=6 ROWS=32 LINES=8", "STEPS=4 ROWS=32 STACKED=1 LINES=6"}},
    {0},
};

static const struct variant vti_variants[] = {
    NAIVE, BLOCKED, SIMD, {"tuned", {CPU_VTI_SHAPES}, {GPU_VTI_SHAPES}}, {0},
};

static const struct variant tilted_variants[] = {
    NAIVE,
    BLOCKED,
    SIMD,
    {"reuse", .cpu_shapes = {"SHARED=1 COLUMNS=512 ROWS=16"},
     .gpu_shapes = {"SHARED=1 LANES=1 COLUMNS=16 ROWS=16 PLANES=64 OVERLAP=1"}},
    {"tuned", {CPU_TILTED_SHAPES}, {GPU_TILTED_SHAPES}},
    {0},
};

/* A shot has the kernels of its medium. Planes of a 2-D grid are single rows, which stay in the
 * cache. */
static const struct variant shot_variants[][3] = {
    [RTM_ISO] = {NAIVE, {"tuned", {CPU_SHOT_SHAPES}, {GPU_ISO_SHAPES}}},
    [RTM_VTI] = {NAIVE, {"tuned", {CPU_VTI_SHAPES}, {GPU_VTI_SHAPES}}},
    [RTM_TTI] = {NAIVE, {"tuned", {CPU_TILTED_SHAPES}, {GPU_TILTED_SHAPES}}},
};

static const struct variant flat_variants[] = {
    NAIVE,
    {"tuned",
     {"VECTORS=1 COLUMNS=4096 ROWS=1", "VECTORS=1 COLUMNS=256 ROWS=1"},
     {"SHARED=0 LANES=1 COLUMNS=128 ROWS=1 PLANES=2",
      "SHARED=0 LANES=1 COLUMNS=128 ROWS=1 PLANES=8"}},
    {0},
};

static bool define_shot(struct problem *problem, struct error *error) {
    if (!shot_define(problem, error))
        return false;
    const struct shot *shot = problem->data;
    problem->variants = shot->flat ? flat_variants : shot_variants[shot->medium];
    return true;
}

#define STENCIL_CASE                                                                               \
    .version = 1, .unit = "points", .steps_in_use = 12000, .tolerance = 2e-6,                      \
    .parameters = stencil_parameters, .kernels = &rtm_kernels, .define = noise_define,             \
    .solve = noise_solve, .count = stencil_count, .demand = rtm_demand, .plan = stencil_plan,      \
    .reset = stencil_reset, .run = stencil_run, .compare = stencil_compare,                        \
    .sketch = stencil_sketch, .save = stencil_save

static const struct bench_case cases[] = {
    {.name = "rtm-iso",
     .summary = "3-D acoustic waves, eighth order; stresses bandwidth and caches",
     .about = "The 25-point stencil at the heart of seismic imaging. It reaches the speed of "
              "memory only if nine planes of the wavefield stay in cache or registers.",
     .variants = iso_variants,
     STENCIL_CASE},
    {.name = "rtm-vti",
     .summary = "the same with a vertical axis of anisotropy; stresses bandwidth",
     .about = "Two coupled wavefields, for layered rock. Each point moves 36 bytes, so memory "
              "bandwidth decides.",
     .variants = vti_variants,
     STENCIL_CASE},
    {.name = "rtm-tti",
     .summary = "the same with a tilted axis; stresses caches and arithmetic",
     .about =
         "Two coupled wavefields with mixed derivatives, for tilted layers. Each point takes over "
         "200 flops and some hundred loads, so caches and arithmetic count as much as memory.",
     .variants = tilted_variants,
     STENCIL_CASE},
    {.name = "rtm-shot",
     .version = 2,
     .summary = "a whole migration of one shot; stresses bandwidth and memory",
     .about =
         "One shot from start to finish: the source wavefield forward, the records backward, "
         "and their correlation. Its roof counts only the model's points that the waves reach, "
         "and neither the absorbing border nor recomputed steps, so a low share is usual.",
     .unit = "points",
     .input_help = "a velocity model: .npy, SEG-Y, raw fp32 or text",
     .tolerance = 1e-4,
     .parameters = shot_parameters,
     .variants = shot_variants[RTM_ISO],
     .kernels = &rtm_kernels,
     .define = define_shot,
     .release = shot_release,
     .solve = shot_solve,
     .count = shot_count,
     .demand = rtm_demand,
     .plan = shot_plan,
     .reset = shot_reset,
     .run = shot_run,
     .compare = shot_compare,
     .sketch = shot_sketch,
     .save = shot_save,
     .survey = &shot_survey},
};

const struct workload rtm_workload = {cases, COUNT_OF(cases)};
