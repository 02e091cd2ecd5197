/* An OpenCL loader with two MI300X that answer as ROCm does. They differ only in their PCI domain,
 * which it does not tell. Nothing can run on them. $ROCM_CARDS is another number of them. */
#include "tests/stand_ins/exported.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_VALUE = -30, INVALID_OPERATION = -59 };

static int cards[100];

static int answer(const void *value, size_t bytes, size_t room, void *result, size_t *needed) {
    if (result && room < bytes)
        return INVALID_VALUE;
    if (result)
        memcpy(result, value, bytes);
    if (needed)
        *needed = bytes;
    return 0;
}

#define TEXT(value) answer(value, sizeof(value), room, result, needed)
#define NUMBER(type, value) answer(&(type){value}, sizeof(type), room, result, needed)

EXPORTED(int, clGetPlatformIDs, unsigned room, void **platforms, unsigned *count) {
    platforms[0] = cards;
    *count = room > 0;
    return 0;
}

EXPORTED(int, clGetPlatformInfo, void *platform, unsigned property, size_t room, void *result,
         size_t *needed) {
    return platform && property ? TEXT("OpenCL 2.1 AMD-APP (3635.0)") : INVALID_VALUE;
}

EXPORTED(int, clGetDeviceIDs, void *platform, uint64_t type, unsigned room, void **devices,
         unsigned *count) {
    const char *wanted = getenv("ROCM_CARDS");
    *count = wanted ? (unsigned)strtoul(wanted, NULL, 10) : 2;
    for (unsigned i = 0; i < *count && i < room; i++)
        devices[i] = &cards[i];
    return platform && type ? 0 : INVALID_VALUE;
}

EXPORTED(int, clGetDeviceInfo, void *device, unsigned property, size_t room, void *result,
         size_t *needed) {
    static const unsigned char topology[24] = {1, [21] = 0xc5};
    switch (device ? property : 0) {
    case 0x1000: /* type */
        return NUMBER(uint64_t, 4);
    case 0x1001: /* vendor */
        return NUMBER(uint32_t, 0x1002);
    case 0x1002: /* compute units */
        return NUMBER(uint32_t, 304);
    case 0x101E: /* cache */
        return NUMBER(uint64_t, 32768);
    case 0x1010: /* largest buffer */
    case 0x101F: /* memory */
        return NUMBER(uint64_t, 192ULL << 30);
    case 0x1024: /* error correction */
        return NUMBER(uint32_t, 0);
    case 0x1027: /* available */
    case 0x1028: /* has a compiler */
        return NUMBER(uint32_t, 1);
    case 0x102B:
        return TEXT("gfx942:sramecc+:xnack-");
    case 0x102F:
        return TEXT("OpenCL 2.0 ");
    case 0x1031:
        return NUMBER(void *, cards);
    case 0x4037:
        return answer(topology, sizeof topology, room, result, needed);
    case 0x4038:
        return TEXT("AMD Instinct MI300X");
    default:
        return INVALID_VALUE;
    }
}

EXPORTED(void *, clCreateContext, const void *properties, unsigned count, const void *devices,
         void *notify, void *data, int *code) {
    *code = properties || count || devices || notify || data ? INVALID_OPERATION : INVALID_VALUE;
    return NULL;
}

#define REFUSES(name)                                                                              \
    EXPORTED(int, cl##name, void) {                                                                \
        return INVALID_OPERATION;                                                                  \
    }

REFUSES(GetExtensionFunctionAddressForPlatform)
REFUSES(ReleaseContext)
REFUSES(CreateCommandQueue)
REFUSES(ReleaseCommandQueue)
REFUSES(CreateBuffer)
REFUSES(ReleaseMemObject)
REFUSES(EnqueueMapBuffer)
REFUSES(EnqueueUnmapMemObject)
REFUSES(EnqueueWriteBuffer)
REFUSES(EnqueueReadBuffer)
REFUSES(EnqueueFillBuffer)
REFUSES(CreateProgramWithSource)
REFUSES(BuildProgram)
REFUSES(GetProgramBuildInfo)
REFUSES(ReleaseProgram)
REFUSES(CreateKernel)
REFUSES(ReleaseKernel)
REFUSES(SetKernelArg)
REFUSES(EnqueueNDRangeKernel)
REFUSES(EnqueueMarkerWithWaitList)
REFUSES(EnqueueBarrierWithWaitList)
REFUSES(GetEventProfilingInfo)
REFUSES(WaitForEvents)
REFUSES(ReleaseEvent)
REFUSES(Flush)
REFUSES(Finish)
