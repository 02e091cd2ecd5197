#include "base/host_load.h"

#include "base/clock.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

struct ticks {
    double all, idle, processors;
};

static struct ticks read_ticks(const cpu_set_t *allowed) {
    enum { IDLE = 3, WAITING_FOR_IO = 4, FIELDS = 8 };
    struct ticks ticks = {0};
    FILE *file = fopen("/proc/stat", "re");
    for (char line[512]; file && fgets(line, sizeof line, file) && text_starts_with(line, "cpu");) {
        char *next = line + 3;
        if (!isdigit((unsigned char)*next))
            continue;
        const size_t processor = strtoul(next, &next, 10);
        if (!CPU_ISSET(processor, allowed))
            continue;
        ticks.processors++;
        for (int field = 0; field < FIELDS; field++) {
            const double count = strtod(next, &next);
            ticks.all += count;
            ticks.idle += field == IDLE || field == WAITING_FOR_IO ? count : 0;
        }
    }
    if (file)
        fclose(file);
    return ticks;
}

double host_busy_processors(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return NAN;
    const struct ticks before = read_ticks(&allowed);
    clock_sleep(0.1);
    const struct ticks after = read_ticks(&allowed);
    return after.all > before.all
               ? after.processors * (1 - (after.idle - before.idle) / (after.all - before.all))
               : NAN;
}
