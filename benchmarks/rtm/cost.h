/* What one shot of rtm-shot does and holds, counted without running it. Its source is at the top,
 * and its receivers cover that. */
#pragma once

#include "benchmarks/rtm/shot.h"

struct shot_outline {
    double size[3]; /* of the model */
    double border, steps;
    int medium;
    enum scheme scheme;
    double every;
    double cells_a_step; /* of the fastest wave; infinite where every point is always stepped */
    double source_share; /* its place along x */
};

struct shot_cost {
    double work;         /* as the case counts it: the model's points, for each step of both ways */
    double propagations; /* steps of one wavefield, the recomputed ones among them */
    double stepped;      /* points, border included */
    /* Those, and for keeping and imaging the points whose stencil would move as many bytes. */
    double updates;
    double kept_bytes; /* of the source wavefield */
    double bytes;      /* all that is in the device's memory */
};

struct shot_cost shot_cost(struct shot_outline shot);
