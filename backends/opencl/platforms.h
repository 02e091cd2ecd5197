/* Lists OpenCL platforms, NVIDIA's among them even where its ICD file is missing. */
#pragma once

#include "backends/opencl/api.h"

enum { MAX_PLATFORMS = 16 };

struct platforms {
    cl_uint count;
    cl_platform_id ids[MAX_PLATFORMS];
    bool mended; /* NVIDIA's library was registered for this process */
};

bool opencl_platforms(struct platforms *platforms, struct error *error);
