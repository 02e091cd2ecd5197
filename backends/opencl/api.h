/* The OpenCL 1.2 calls that archbench makes, loaded at run time from the ICD loader. */
#pragma once

#include "base/error.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define OPENCL_CALLS(CALL)                                                                         \
    CALL(GetPlatformIDs)                                                                           \
    CALL(GetPlatformInfo)                                                                          \
    CALL(GetExtensionFunctionAddressForPlatform)                                                   \
    CALL(GetDeviceIDs)                                                                             \
    CALL(GetDeviceInfo)                                                                            \
    CALL(CreateContext)                                                                            \
    CALL(ReleaseContext)                                                                           \
    CALL(CreateCommandQueue)                                                                       \
    CALL(ReleaseCommandQueue)                                                                      \
    CALL(CreateBuffer)                                                                             \
    CALL(ReleaseMemObject)                                                                         \
    CALL(EnqueueMapBuffer)                                                                         \
    CALL(EnqueueUnmapMemObject)                                                                    \
    CALL(EnqueueWriteBuffer)                                                                       \
    CALL(EnqueueReadBuffer)                                                                        \
    CALL(EnqueueFillBuffer)                                                                        \
    CALL(CreateProgramWithSource)                                                                  \
    CALL(BuildProgram)                                                                             \
    CALL(GetProgramBuildInfo)                                                                      \
    CALL(ReleaseProgram)                                                                           \
    CALL(CreateKernel)                                                                             \
    CALL(ReleaseKernel)                                                                            \
    CALL(SetKernelArg)                                                                             \
    CALL(EnqueueNDRangeKernel)                                                                     \
    CALL(EnqueueMarkerWithWaitList)                                                                \
    CALL(EnqueueBarrierWithWaitList)                                                               \
    CALL(GetEventProfilingInfo)                                                                    \
    CALL(WaitForEvents)                                                                            \
    CALL(ReleaseEvent)                                                                             \
    CALL(Flush)                                                                                    \
    CALL(Finish)

/* cl.Finish is clFinish, and so on. */
struct opencl_api {
#define DECLARE(name) __typeof__(cl##name) *(name);
    OPENCL_CALLS(DECLARE)
#undef DECLARE
};

extern struct opencl_api cl;

/* Loads the system's ICD loader, or else the one that a bundle carries. */
bool opencl_load(struct error *error);

/* True for CL_SUCCESS; else sets the error to what failed and why. */
bool opencl_succeeded(cl_int code, const char *action, struct error *error);
