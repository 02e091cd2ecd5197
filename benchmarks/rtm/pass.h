/* What the driver passes to rtm_fused, on CPUs: the launches of several steps of ISO, to be done in
 * one pass over memory. Within a step, an operation may change only what that step has written. */
#pragma once

#include <stdint.h>

#include "benchmarks/rtm/arguments.h"
#include "benchmarks/rtm/window.h"

enum { STENCIL = -1, MOST_FUSED_STEPS = 8, MOST_COMMANDS_IN_A_STEP = 12 };

struct rtm_command {
    int step;               /* of the pass */
    int operation;          /* or STENCIL */
    void *buffers[4];       /* as its own kernel takes them */
    struct rtm_sweep sweep; /* with its box */
    struct rtm_window window;
};

struct rtm_pass {
    int32_t first[3], end[3]; /* around all the boxes */
    int steps, count;
    struct rtm_command commands[MOST_FUSED_STEPS * MOST_COMMANDS_IN_A_STEP];
};
