/* Finding and calling the kernels of a cpu.c, for any backend that runs them. */
#pragma once

#include "backends/backend.h"
#include "backends/cpu/kernel.h"

/* As `struct backend` has them. The second gives a `struct cpu_kernel`. */
bool cpu_build(struct device *device, struct program *program);
bool cpu_find_kernel(struct device *device, const struct program *program, const char *name,
                     void **kernel);
void cpu_discard(struct device *device, struct program *program);

/* On this thread, with denormal numbers flushed to zero. */
void cpu_run_kernel(const struct cpu_kernel *kernel, const struct cpu_call *call);
