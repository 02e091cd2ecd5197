/* Finds and describes OpenCL devices. */
#pragma once

#include "backends/device_info.h"
#include "backends/opencl/api.h"

/* The backend's `list`. */
bool opencl_list(const struct device_options *options, struct device_list *list,
                 struct error *error);

/* Loads the library and finds the device that `opencl_list` described. */
bool opencl_find(const struct device_info *info, cl_device_id *device, struct error *error);
