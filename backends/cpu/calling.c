#include "backends/cpu/calling.h"

#include "base/text.h"

#include <stdint.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

bool cpu_build(struct device *device, struct program *program) {
    program->handle = (void *)program->source->cpu_tables[device->info->instruction_set];
    return program->handle || FAIL(&device->error, "%s has no kernels for this instruction set",
                                   program->source->name);
}

bool cpu_find_kernel(struct device *device, const struct program *program, const char *name,
                     void **kernel) {
    for (struct cpu_kernel *entry = program->handle; entry->name; entry++) {
        if (text_equal(entry->name, name)) {
            *kernel = entry;
            return true;
        }
    }
    return FAIL(&device->error, "no such CPU kernel");
}

void cpu_discard(struct device *device, struct program *program) {
    (void)device;
    (void)program;
}

/* Only while a kernel runs: references and checks share these threads, and keep full IEEE. */
void cpu_run_kernel(const struct cpu_kernel *kernel, const struct cpu_call *call) {
#if defined(__x86_64__)
    const unsigned flush_to_zero = 0x8000, denormals_are_zero = 0x40;
    const unsigned saved = _mm_getcsr();
    _mm_setcsr(saved | flush_to_zero | denormals_are_zero);
    kernel->run(call);
    _mm_setcsr(saved);
#elif defined(__aarch64__)
    const uint64_t flush_to_zero = 1U << 24;
    uint64_t saved = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved));
    __asm__ volatile("msr fpcr, %0" : : "r"(saved | flush_to_zero));
    kernel->run(call);
    __asm__ volatile("msr fpcr, %0" : : "r"(saved));
#else
    kernel->run(call);
#endif
}
