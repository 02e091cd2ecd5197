/* Turns a workload's gpu.cl into something that the driver can load. Needs no GPU. */
#pragma once

#include "backends/kernels.h"

/* The architecture to compile for, such as 90: the card's own, or the newest below it that NVRTC
 * knows. 0 if the card is too old for this NVRTC. Call nvrtc_load first. */
int cuda_target_for(int card_architecture);

/* Machine code where NVRTC knows the card, else PTX for the driver to finish. The caller frees it.
 * NULL on failure. */
char *cuda_compile(const struct kernel_source *source, const struct constants *constants,
                   int card_architecture, struct error *error);
char *cuda_compile_ptx(const struct kernel_source *source, const struct constants *constants,
                       int architecture, struct error *error);

/* What NVRTC is given. The caller frees it. */
char *cuda_source_text(const struct kernel_source *source, const struct constants *constants);
