/* For a slow loop of a reference: it is compiled a second time, for CPUs with fused multiply-adds.
 */
#pragma once

#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
#define WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define WITH_FMA
#endif
