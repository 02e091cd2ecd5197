/* How this program was built. The values are generated from cmake/build_info.c.in. */
#pragma once

struct build_info {
    const char *version;
    const char *commit;   /* empty outside a git checkout */
    const char *modified; /* "yes", "no", or empty outside a git checkout */
    const char *compiler;
    const char *flags;
    const char *cuda_home; /* the CUDA toolkit found at build time, or empty */
};

extern const struct build_info build_info;
