/* What a workload's cpu.c is written against. That file is compiled once per instruction set.
 *
 * Every thread calls the kernel once. Denormal numbers are flushed to zero, as on the GPUs. */
#pragma once

#include "backends/device.h"

#include <stdatomic.h>

struct cpu_call {
    void *buffers[MAX_LAUNCH_BUFFERS]; /* aligned to CACHE_LINE */
    const void *arguments;
    const struct constants *constants;
    size_t thread, threads;
    void *scratch; /* this thread's own, aligned to CACHE_LINE */
    atomic_size_t *next_task;
};

struct cpu_kernel {
    const char *name;
    void (*run)(const struct cpu_call *call);
};

/* `CPU_KERNELS = {{"name", function}, ..., {0}};` ends each cpu.c. The build names the table. */
#define CPU_KERNELS const struct cpu_kernel CPU_KERNEL_TABLE[]

/* For helpers whose arguments must fold to constants, or whose vectors must stay in registers. */
#define KERNEL_INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 32")

/* Before a loop whose iterations touch no memory of each other's. */
#ifdef __clang__
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* The compiler forgets how an integer or a pointer was computed. With ANEW it does so in every
 * iteration, and so moves nothing that follows from it out of the loop. */
#define OPAQUE(variable) __asm__("" : "+r"(variable))
#define OPAQUE_ANEW(variable) __asm__ volatile("" : "+r"(variable))

enum { CACHE_LINE = 64 };

struct range {
    size_t begin, end;
};

/* This thread's even share of `count` items. Buffers are first touched in the same shares, so a
 * kernel that splits a buffer this way finds its pages on its own NUMA node. */
static inline struct range cpu_share(const struct cpu_call *call, size_t count) {
    return (struct range){count * call->thread / call->threads,
                          count * (call->thread + 1) / call->threads};
}

/* Hands out 0, 1, 2, ... across all threads of a launch, for uneven work or uneven cores. */
static inline size_t cpu_next_task(const struct cpu_call *call) {
    return atomic_fetch_add_explicit(call->next_task, 1, memory_order_relaxed);
}

static inline void cpu_barrier(void) {
#pragma omp barrier
}
