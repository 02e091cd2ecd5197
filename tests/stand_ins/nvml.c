/* An NVML for the cards of cards.c, which it lists in the opposite order. Card n draws 100 (n + 1)
 * W, and its counter moves every 100 ms. $NVML_REASONS is the mask of clock reasons, and with
 * $NVML_OLD there is no counter. */
#include "base/clock.h"
#include "tests/stand_ins/exported.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_SUPPORTED = 3, NOT_FOUND = 6 };

static const unsigned watts[] = {200, 100};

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
    return getenv("NVML_OLD") ? NOT_SUPPORTED : 0;
}

EXPORTED(int, nvmlDeviceGetPowerUsage, const unsigned *card, unsigned *milliwatts) {
    *milliwatts = 1000 * *card + 1000;
    return 0;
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
    *milliwatts = 3000 * *card;
    return 0;
}

#define UNSUPPORTED(name)                                                                          \
    EXPORTED(int, name, void) {                                                                    \
        return NOT_SUPPORTED;                                                                      \
    }

UNSUPPORTED(nvmlDeviceGetHandleByPciBusId_v2)
UNSUPPORTED(nvmlSystemGetDriverVersion)
UNSUPPORTED(nvmlDeviceGetMaxPcieLinkGeneration)
UNSUPPORTED(nvmlDeviceGetCurrPcieLinkWidth)
UNSUPPORTED(nvmlDeviceGetVbiosVersion)
