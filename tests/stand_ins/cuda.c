/* A CUDA driver with two cards that move memory and keep time, but run no kernel. With $CUDA_APART
 * they cannot reach each other, and with $CUDA_LOSSY a copy between them drops its last bytes.
 * $STAND_IN_VERSION makes it an older one. */
#include "backends/cuda/tracer.h"
#include "base/clock.h"
#include "tests/stand_ins/exported.h"

#include <stdlib.h>
#include <string.h>

enum { INVALID = 1, NO_PEER_ACCESS = 217, NOT_READY = 600 };

static int contexts[2];

/* For the stand-in CUPTI. */
void (*stand_in_cuda_listener)(int kind);

static int announce(int kind) {
    if (stand_in_cuda_listener)
        stand_in_cuda_listener(kind);
    return 0;
}

#define GIVES(name, type, value)                                                                   \
    EXPORTED(int, name, __typeof__(type) *result) {                                                \
        *result = (value);                                                                         \
        return 0;                                                                                  \
    }

#define SUCCEEDS(name)                                                                             \
    EXPORTED(int, name, void) {                                                                    \
        return 0;                                                                                  \
    }

#define ALLOCATES(name)                                                                            \
    EXPORTED(int, name, void **address, size_t bytes) {                                            \
        *address = malloc(bytes);                                                                  \
        return 0;                                                                                  \
    }

#define FREES(name)                                                                                \
    EXPORTED(int, name, void *address) {                                                           \
        free(address);                                                                             \
        return 0;                                                                                  \
    }

#define COPIES(name)                                                                               \
    EXPORTED(int, name, void *destination, const void *source, size_t bytes) {                     \
        memcpy(destination, source, bytes);                                                        \
        return announce(TRACED_COPY);                                                              \
    }

static int driver_version(void) {
    const char *chosen = getenv("STAND_IN_VERSION");
    return chosen ? (int)strtol(chosen, NULL, 10) : 15000;
}

GIVES(cuDriverGetVersion, int, driver_version())
GIVES(cuDeviceGetCount, int, 2)
GIVES(cuDeviceTotalMem_v2, size_t, (size_t)96 << 20)
GIVES(cuModuleLoadData, void *, contexts)
GIVES(cuModuleGetFunction, void *, contexts)
GIVES(cuStreamCreate, void *, contexts)
GIVES(cuEventCreate, void *, calloc(1, sizeof(double)))
SUCCEEDS(cuInit)
SUCCEEDS(cuGetErrorString)
SUCCEEDS(cuDevicePrimaryCtxRelease_v2)
SUCCEEDS(cuCtxSetCurrent)
SUCCEEDS(cuModuleUnload)
SUCCEEDS(cuStreamDestroy_v2)
SUCCEEDS(cuStreamWaitEvent)
SUCCEEDS(cuStreamSynchronize)
SUCCEEDS(cuEventSynchronize)
ALLOCATES(cuMemAlloc_v2)
ALLOCATES(cuMemAllocHost_v2)
FREES(cuMemFree_v2)
FREES(cuMemFreeHost)
FREES(cuEventDestroy_v2)
COPIES(cuMemcpyHtoDAsync_v2)
COPIES(cuMemcpyDtoHAsync_v2)

EXPORTED(int, cuDeviceGet, int *device, int ordinal) {
    *device = ordinal;
    return 0;
}

EXPORTED(int, cuDeviceGetName, char *name, int size) {
    strncpy(name, "Stand-in", (size_t)size);
    return 0;
}

EXPORTED(int, cuDeviceGetUuid_v2, unsigned char *uuid, int device) {
    memset(uuid, device, 16);
    return 0;
}

EXPORTED(int, cuDeviceGetAttribute, int *value, int attribute) {
    enum { MULTIPROCESSORS = 16, CAPABILITY_MAJOR = 75 };
    *value = attribute == CAPABILITY_MAJOR ? 9 : attribute == MULTIPROCESSORS;
    return 0;
}

EXPORTED(int, cuDevicePrimaryCtxRetain, void **context, int device) {
    *context = &contexts[device];
    return 0;
}

EXPORTED(int, cuMemsetD8Async, void *destination, unsigned char value, size_t bytes) {
    memset(destination, value, bytes);
    return announce(TRACED_FILL);
}

EXPORTED(int, cuLaunchKernel, void) {
    return announce(TRACED_KERNEL);
}

EXPORTED(int, cuEventRecord, double *event) {
    *event = clock_seconds();
    return 0;
}

/* Two times in three, the card is behind the host. */
EXPORTED(int, cuEventQuery, void) {
    static int calls;
    return calls++ % 3 ? NOT_READY : 0;
}

EXPORTED(int, cuEventElapsedTime, float *milliseconds, const double *first, const double *second) {
    *milliseconds = (float)(1e3 * (*second - *first));
    return 0;
}

EXPORTED(int, cuCtxEnablePeerAccess, void) {
    return getenv("CUDA_APART") ? NO_PEER_ACCESS : 0;
}

EXPORTED(int, cuMemcpyPeerAsync, void *destination, const void *its_context, const void *source,
         const void *source_context, size_t bytes) {
    memcpy(destination, source, bytes - (getenv("CUDA_LOSSY") ? 4 : 0));
    return its_context == source_context || getenv("CUDA_APART") ? INVALID : 0;
}

/* NVRTC asks the driver for its cache. */
EXPORTED(int, cuGetExportTable, void) {
    return INVALID;
}
