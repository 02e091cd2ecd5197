/* Reverse-time migration: the stencils of three media, with the ladder of variants for each. */
#include "benchmarks/workload.h"

#include "base/sizes.h"
#include "benchmarks/rtm/noise.h"
#include "benchmarks/rtm/stencil.h"

extern const struct kernel_source rtm_kernels;

static const struct parameter stencil_parameters[] = {
    [RTM_NX] = {"nx", "points along x, the fastest axis", {77, 256, 512, 1024}, 1, 1e6},
    [RTM_NY] = {"ny", "points along y", {37, 256, 512, 1024}, 1, 1e6},
    [RTM_NZ] = {"nz", "points along z", {21, 256, 512, 1024}, 1, 1e6},
    [RTM_STEPS] = {"steps", "time steps in one job", AT_EVERY_SIZE(2), 1, 20},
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
        "VECTORS=1 COLUMNS=512 ROWS=32 AHEAD=0"

#define GPU_ISO_SHAPES                                                                             \
    "SHARED=1 LANES=4 COLUMNS=16 ROWS=16 PLANES=64 AHEAD=1 STAGED=1",                              \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=8 PLANES=64 AHEAD=1 STAGED=1",                           \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=16 PLANES=64 AHEAD=1 STAGED=1",                          \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=16 PLANES=128 AHEAD=1 STAGED=1",                         \
        "SHARED=1 LANES=4 COLUMNS=16 ROWS=32 PLANES=128 AHEAD=1 STAGED=1",                         \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=8 PLANES=128 AHEAD=1 STAGED=1",                          \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=8 PLANES=32 AHEAD=1 STAGED=1",                           \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=8 PLANES=64 AHEAD=1 STAGED=0",                           \
        "SHARED=1 LANES=2 COLUMNS=32 ROWS=8 PLANES=64 AHEAD=1 STAGED=0"

#define GPU_VTI_SHAPES                                                                             \
    "SHARED=1 LANES=4 COLUMNS=32 ROWS=16 PLANES=64 AHEAD=0",                                       \
        "SHARED=1 LANES=2 COLUMNS=32 ROWS=8 PLANES=64 AHEAD=0",                                    \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=4 PLANES=32 AHEAD=0",                                    \
        "SHARED=1 LANES=2 COLUMNS=32 ROWS=8 PLANES=64 AHEAD=1",                                    \
        "SHARED=1 LANES=4 COLUMNS=32 ROWS=8 PLANES=64 AHEAD=1"

#define CPU_TILTED_SHAPES                                                                          \
    "SHARED=1 COLUMNS=256 ROWS=32 AHEAD=2", "SHARED=1 COLUMNS=512 ROWS=32 AHEAD=1",                \
        "SHARED=1 COLUMNS=512 ROWS=16 AHEAD=1", "SHARED=1 COLUMNS=128 ROWS=32 AHEAD=2",            \
        "SHARED=1 COLUMNS=128 ROWS=64 AHEAD=2", "SHARED=1 COLUMNS=256 ROWS=64 AHEAD=1",            \
        "SHARED=1 COLUMNS=512 ROWS=64 AHEAD=1"

#define GPU_TILTED_SHAPES                                                                          \
    "SHARED=1 LANES=1 COLUMNS=40 ROWS=24 PLANES=128",                                              \
        "SHARED=1 LANES=1 COLUMNS=32 ROWS=32 PLANES=128",                                          \
        "SHARED=1 LANES=2 COLUMNS=20 ROWS=32 PLANES=128",                                          \
        "SHARED=1 LANES=2 COLUMNS=20 ROWS=24 PLANES=128",                                          \
        "SHARED=1 LANES=1 COLUMNS=16 ROWS=16 PLANES=128"

static const struct variant iso_variants[] = {
    NAIVE, BLOCKED, SIMD, {"tuned", {CPU_STRAIGHT_SHAPES}, {GPU_ISO_SHAPES}}, {0},
};

static const struct variant vti_variants[] = {
    NAIVE, BLOCKED, SIMD, {"tuned", {CPU_STRAIGHT_SHAPES}, {GPU_VTI_SHAPES}}, {0},
};

static const struct variant tilted_variants[] = {
    NAIVE,
    BLOCKED,
    SIMD,
    {"reuse", .cpu_shapes = {"SHARED=1 COLUMNS=512 ROWS=16"},
     .gpu_shapes = {"SHARED=1 LANES=1 COLUMNS=16 ROWS=16 PLANES=64"}},
    {"tuned", {CPU_TILTED_SHAPES}, {GPU_TILTED_SHAPES}},
    {0},
};

#define STENCIL_CASE                                                                               \
    .version = 1, .unit = "points", .tolerance = 2e-6, .parameters = stencil_parameters,           \
    .kernels = &rtm_kernels, .define = noise_define, .solve = noise_solve, .count = stencil_count, \
    .plan = stencil_plan, .reset = stencil_reset, .run = stencil_run, .compare = stencil_compare,  \
    .save = stencil_save

static const struct bench_case cases[] = {
    {.name = "rtm-iso",
     .summary = "3-D acoustic waves, eighth order; stresses bandwidth and caches",
     .variants = iso_variants,
     STENCIL_CASE},
    {.name = "rtm-vti",
     .summary = "the same with a vertical axis of anisotropy; stresses bandwidth",
     .variants = vti_variants,
     STENCIL_CASE},
    {.name = "rtm-tti",
     .summary = "the same with a tilted axis; stresses caches and arithmetic",
     .variants = tilted_variants,
     STENCIL_CASE},
};

const struct workload rtm_workload = {cases, COUNT_OF(cases)};
