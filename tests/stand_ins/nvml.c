/* An NVML for the cards of cards.c, which it lists in the opposite order. Card n draws 100 (n + 1)
 * W, and its counter moves every 100 ms. $NVML_REASONS is the mask of clock reasons, and with
 * $NVML_OLD there is no counter; with $NVML_NO_POWER no reading either. $NVML_FAULT names what is
 * wrong with card 0. */
#include "base/clock.h"
#include "tests/stand_ins/exported.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_SUPPORTED = 3, NOT_FOUND = 6 };

static const unsigned watts[] = {200, 100};

static bool has_fault(const unsigned *card, const char *name) {
    const char *fault = getenv("NVML_FAULT");
    return card == &watts[1] && fault && strcmp(fault, name) == 0;
}

/* With the fault it rises by 100 each millisecond, and without it stands where it always did. */
static unsigned count_of(const unsigned *card, const char *name) {
    return has_fault(card, name) ? (unsigned)fmod(1e5 * clock_seconds(), 4e9) : 3;
}

EXPORTED(int, nvmlInit_v2, void) {
    return 0;
}

EXPORTED(int, nvmlDeviceGetHandleByUUID, const char *uuid, const unsigned **card) {
    *card = &watts[strcmp(uuid, "GPU-0") == 0];
    return strcmp(uuid, "GPU-0") == 0 || strcmp(uuid, "GPU-1") == 0 ? 0 : NOT_FOUND;
}

EXPORTED(int, nvmlDeviceGetTotalEnergyConsumption, const unsigned *card,
         unsigned long long *millijoules) {
    *millijoules = (unsigned long long)floor(10 * clock_seconds()) * 100 * *card;
    return getenv("NVML_OLD") || getenv("NVML_NO_POWER") ? NOT_SUPPORTED : 0;
}

EXPORTED(int, nvmlDeviceGetPowerUsage, const unsigned *card, unsigned *milliwatts) {
    *milliwatts = 1000 * *card + 1000;
    return getenv("NVML_NO_POWER") ? NOT_SUPPORTED : 0;
}

EXPORTED(int, nvmlDeviceGetClockInfo, const unsigned *card, int which, unsigned *megahertz) {
    *megahertz = which == 1 ? 1500 + *card : 2600;
    return 0;
}

EXPORTED(int, nvmlDeviceGetTemperature, const unsigned *card, int which, unsigned *celsius) {
    *celsius = 60 + *card / 100;
    return which;
}

EXPORTED(int, nvmlDeviceGetCurrentClocksThrottleReasons, const unsigned *card,
         unsigned long long *reasons) {
    const char *mask = getenv("NVML_REASONS");
    *reasons = card && mask ? strtoull(mask, NULL, 0) : 0;
    return 0;
}

EXPORTED(int, nvmlDeviceGetEnforcedPowerLimit, const unsigned *card, unsigned *milliwatts) {
    *milliwatts = (has_fault(card, "capped") ? 2000 : 3000) * *card;
    return 0;
}

#define GIVES(name, value)                                                                         \
    EXPORTED(int, name, const unsigned *card, unsigned *result) {                                  \
        *result = (value);                                                                         \
        return card ? 0 : NOT_FOUND;                                                               \
    }

GIVES(nvmlDeviceGetPowerManagementDefaultLimit, 3000 * *card)
GIVES(nvmlDeviceGetDefaultEccMode, 1)
GIVES(nvmlDeviceGetMaxPcieLinkGeneration, 5)
GIVES(nvmlDeviceGetCurrPcieLinkGeneration, has_fault(card, "slow-link") ? 4 : 5)
GIVES(nvmlDeviceGetCurrPcieLinkWidth, has_fault(card, "narrow-link") ? 8 : 16)
GIVES(nvmlDeviceGetPcieReplayCounter, count_of(card, "replays"))
GIVES(nvmlDeviceGetUtilizationRates, has_fault(card, "busy") ? 97 : 0)

EXPORTED(int, nvmlDeviceGetTotalEccErrors, const unsigned *card, int uncorrected, int for_life,
         unsigned long long *count) {
    *count = uncorrected ? has_fault(card, "uncorrected") : count_of(card, "corrected");
    return for_life;
}

EXPORTED(int, nvmlDeviceGetRemappedRows, const unsigned *card, unsigned *corrected,
         unsigned *uncorrected, unsigned *pending, unsigned *failed) {
    *corrected = 0;
    *uncorrected = count_of(card, "remapped");
    *pending = has_fault(card, "pending");
    *failed = has_fault(card, "remap-failed");
    return 0;
}

/* nvmlFieldValue_t */
struct field {
    unsigned id, scope;
    long long timestamp, latency;
    int type, status;
    unsigned long long nanoseconds;
};

EXPORTED(int, nvmlDeviceGetFieldValues, const unsigned *card, int count, struct field *field) {
    field->nanoseconds = 1000000ULL * count_of(card, field->id == 271 ? "braked" : "hot");
    field->status = field->id >= 269 && field->id <= 271 && count == 1 ? 0 : NOT_SUPPORTED;
    return 0;
}

#define UNSUPPORTED(name)                                                                          \
    EXPORTED(int, name, void) {                                                                    \
        return NOT_SUPPORTED;                                                                      \
    }

UNSUPPORTED(nvmlDeviceGetHandleByPciBusId_v2)
UNSUPPORTED(nvmlSystemGetDriverVersion)
UNSUPPORTED(nvmlDeviceGetVbiosVersion)
