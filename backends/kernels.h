/* A workload's kernels, and the constants that they are built with. */
#pragma once

#include "base/error.h"

#include <stddef.h>

enum instruction_set { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT };

const char *instruction_set_name(enum instruction_set set);

struct cpu_kernel; /* cpu/kernel.h */

enum { MAX_CONSTANTS = 24 };

/* The build makes one of these for each workload folder, named <folder>_kernels. */
struct kernel_source {
    const char *name;
    const char *gpu_text;                           /* gpu.cl, with its includes inlined */
    const struct cpu_kernel *cpu_tables[ISA_COUNT]; /* cpu.c; NULL where not built */
    const char *hash;                               /* of all the code that affects their speed */
    const char *keys[MAX_CONSTANTS];                /* "ROWS" at KEY_ROWS; NULL where unused */
};

/* A launch shape and facts of the problem, indexed by the KEY_ names of the folder's keys.h. A GPU
 * kernel sees each as a macro without that prefix. One that nothing sets is 0. */
struct constants {
    int values[MAX_CONSTANTS];
};

/* Sets those of a shape such as "GROUP=256 ROWS=4". Fails on a key that the kernels lack. */
bool constants_parse(struct constants *constants, const struct kernel_source *source,
                     const char *shape, struct error *error);

/* The key REGISTERS, which limits those of a thread on NVIDIA's cards; or 0. */
int constants_registers(const struct constants *constants, const struct kernel_source *source);

/* What a GPU compiler is given: the constants, the dialect, then the kernels. The caller frees it.
 * NULL if memory ran out. */
char *kernels_assemble(const struct kernel_source *source, const struct constants *constants,
                       const char *dialect);

/* The part of a compiler's log that is worth one line: from its first error on. */
const char *kernels_first_error(const char *log);
