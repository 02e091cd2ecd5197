/* CUPTI for the stand-in CUDA driver. It gives its records last first, and each copy in two pieces.
 * With $CUPTI_BUSY it refuses to start, and with $CUPTI_LOSSY it drops a fill's record. */
#include "backends/cuda/profiler_calls.h"
#include "backends/cuda/tracer.h"
#include "base/clock.h"
#include "tests/stand_ins/exported.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { RECORD_BYTES = 128, MOST_RECORDS = 16384, REFUSED = 39 };

extern void (*stand_in_cuda_listener)(int kind);

static void (*lend)(uint8_t **, size_t *, size_t *);
static void (*take_back)(void *, uint32_t, uint8_t *, size_t, size_t);
static uint8_t records[MOST_RECORDS][RECORD_BYTES];
static size_t count;

EXPORTED(int, cuptiGetTimestamp, uint64_t *nanoseconds) {
    *nanoseconds = (uint64_t)(1e9 * (clock_seconds() + 1000));
    return 0;
}

static void add_records(int kind) {
    static uint32_t call;
    call += 2;
    const int pieces = kind == TRACED_COPY ? 2 : kind == TRACED_KERNEL || !getenv("CUPTI_LOSSY");
    for (int i = 0; i < pieces && count < MOST_RECORDS; i++) {
        uint8_t *record = records[MOST_RECORDS - ++count];
        uint64_t times[2];
        cuptiGetTimestamp(&times[0]);
        cuptiGetTimestamp(&times[1]);
        memcpy(record, &kind, sizeof kind);
        memcpy(record + TRACED_START, times, sizeof times);
        memcpy(record + (kind == TRACED_KERNEL ? TRACED_KERNEL_CALL : TRACED_TRANSFER_CALL), &call,
               sizeof call);
    }
}

EXPORTED(int, cuptiActivityRegisterCallbacks, __typeof__(lend) lender,
         __typeof__(take_back) taker) {
    lend = lender;
    take_back = taker;
    return 0;
}

EXPORTED(int, cuptiActivityEnable, void) {
    stand_in_cuda_listener = add_records;
    return getenv("CUPTI_BUSY") ? REFUSED : 0;
}

EXPORTED(int, cuptiActivityDisable, void) {
    stand_in_cuda_listener = NULL;
    return 0;
}

EXPORTED(int, cuptiActivityFlushAll, void) {
    uint8_t *buffer = NULL;
    size_t bytes = 0;
    lend(&buffer, &bytes, &(size_t){0});
    memcpy(buffer, records + (MOST_RECORDS - count), count * RECORD_BYTES);
    take_back(NULL, 0, buffer, bytes, count * RECORD_BYTES);
    count = 0;
    return 0;
}

EXPORTED(int, cuptiActivityGetNextRecord, uint8_t *buffer, size_t bytes, uint8_t **record) {
    *record = *record ? *record + RECORD_BYTES : buffer;
    return *record >= buffer + bytes;
}

/* Its profiler has no rights. */
#define REFUSES(name)                                                                              \
    EXPORTED(int, cupti##name, void) {                                                             \
        return PROFILER_NO_RIGHTS;                                                                 \
    }

REFUSES(ProfilerInitialize)
REFUSES(DeviceGetChipName)
REFUSES(ProfilerGetCounterAvailability)
REFUSES(ProfilerHostInitialize)
REFUSES(ProfilerHostDeinitialize)
REFUSES(ProfilerHostConfigAddMetrics)
REFUSES(ProfilerHostGetConfigImageSize)
REFUSES(ProfilerHostGetConfigImage)
REFUSES(ProfilerHostEvaluateToGpuValues)
REFUSES(RangeProfilerEnable)
REFUSES(RangeProfilerDisable)
REFUSES(RangeProfilerGetCounterDataSize)
REFUSES(RangeProfilerCounterDataImageInitialize)
REFUSES(RangeProfilerSetConfig)
REFUSES(RangeProfilerStart)
REFUSES(RangeProfilerStop)
REFUSES(RangeProfilerDecodeData)
REFUSES(RangeProfilerGetCounterDataInfo)
REFUSES(GetResultString)
