#include "base/host_load.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/times.h>
#include <unistd.h>

const char *proc_path(const char *under_proc) {
    const char *root = getenv("ARCHBENCH_PROC");
    return path_join(text_is_set(root) ? root : "/proc", under_proc);
}

struct host_load host_load_now(void) {
    enum { SYSTEM = 2, STOLEN = 7 };
    FILE *file = fopen(proc_path("stat"), "re");
    cpu_set_t allowed;
    struct tms own;
    times(&own);
    const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0 && file;
    double others = -(double)(own.tms_utime + own.tms_stime + own.tms_cutime + own.tms_cstime);
    double stolen = 0;
    for (char line[512];
         known && fgets(line, sizeof line, file) && text_starts_with(line, "cpu");) {
        char *next = line + 3;
        if (!isdigit((unsigned char)*next))
            continue;
        const size_t processor = strtoul(next, &next, 10);
        for (int field = 0; CPU_ISSET(processor, &allowed) && field <= STOLEN; field++) {
            const double ticks = strtod(next, &next);
            others += field <= SYSTEM ? ticks : 0;
            stolen += field == STOLEN ? ticks : 0;
        }
    }
    if (file)
        fclose(file);
    const double tick = known ? 1 / (double)sysconf(_SC_CLK_TCK) : NAN;
    return (struct host_load){clock_seconds(), tick * others, tick * stolen};
}

double host_busy_processors(void) {
    const struct host_load before = host_load_now();
    if (isnan(before.others))
        return NAN;
    clock_sleep(0.1);
    const struct host_load after = host_load_now();
    const double busy = (after.others - before.others) / (after.now - before.now);
    return busy < 0 ? 0 : busy;
}
