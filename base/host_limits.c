#include "base/host_limits.h"

#include "base/files.h"
#include "base/sizes.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *cgroup_root(void) {
    const char *root = getenv("ARCHBENCH_CGROUP");
    return root && *root == '/' && root[1] ? root : "/sys/fs/cgroup";
}

/* SIZE_MAX for a missing file, and for the "max" and -1 that mean no limit. */
static size_t read_count(const char *folder, const char *name, const char *key) {
    char text[64];
    if (!file_find_value(path_join(folder, name).text, key, text, sizeof text) || text[0] < '0' ||
        text[0] > '9')
        return SIZE_MAX;
    return strtoull(text, NULL, 10);
}

/* This process's group for a version 1 controller, or for version 2 if `controller` is empty. */
static bool find_group(const char *controller, struct path *folder) {
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return false;
    char line[PATH_MAX];
    bool found = false;
    while (!found && fgets(line, sizeof line, file)) {
        text_trim(line);
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group)
            continue;
        *group++ = '\0';
        found = text_equal(controllers, controller);
        TEXT_SET(folder->text, "%s/%s%s", cgroup_root(), controllers, group);
    }
    fclose(file);
    return found;
}

/* A limit anywhere between the process's group and the root applies. */
static size_t tightest(const char *controller, size_t (*limit_of)(const char *folder)) {
    size_t limit = SIZE_MAX;
    struct path folder;
    if (!find_group(controller, &folder))
        return limit;
    while (text_starts_with(folder.text, cgroup_root())) {
        limit = size_min(limit, limit_of(folder.text));
        *strrchr(folder.text, '/') = '\0';
    }
    return limit;
}

/* The page cache counts as used, but gives way. */
static size_t headroom(const char *folder, const char *limit_file, const char *used_file) {
    const size_t limit = read_count(folder, limit_file, "");
    size_t used = read_count(folder, used_file, "");
    if (limit == SIZE_MAX || used == SIZE_MAX)
        return limit;
    static const char *const cached[] = {"inactive_file ", "active_file "};
    for (size_t i = 0; i < COUNT_OF(cached); i++) {
        const size_t bytes = read_count(folder, "memory.stat", cached[i]);
        used -= bytes <= used ? bytes : 0;
    }
    return limit - size_min(limit, used);
}

static size_t memory_limit_v1(const char *folder) {
    return headroom(folder, "memory.limit_in_bytes", "memory.usage_in_bytes");
}

static size_t memory_limit_v2(const char *folder) {
    return headroom(folder, "memory.max", "memory.current");
}

static size_t processors(size_t quota, size_t period) {
    return quota == SIZE_MAX || period == 0 ? SIZE_MAX : size_divide_up(quota, period);
}

static size_t processor_limit_v1(const char *folder) {
    return processors(read_count(folder, "cpu.cfs_quota_us", ""),
                      read_count(folder, "cpu.cfs_period_us", ""));
}

static size_t processor_limit_v2(const char *folder) {
    char text[64];
    file_first_line(path_join(folder, "cpu.max").text, text, sizeof text);
    const char *period = strchr(text, ' ');
    return processors(read_count(folder, "cpu.max", ""), period ? strtoull(period, NULL, 10) : 0);
}

size_t host_memory_total(void) {
    return size_multiply((size_t)sysconf(_SC_PHYS_PAGES), (size_t)sysconf(_SC_PAGESIZE));
}

size_t host_memory_available(void) {
    const size_t machine = size_multiply(read_count("/proc", "meminfo", "MemAvailable"), KIB);
    const size_t groups =
        size_min(tightest("memory", memory_limit_v1), tightest("", memory_limit_v2));
    return size_min(size_min(machine, host_memory_total()), groups);
}

int host_processor_quota(void) {
    const size_t limit = size_min(
        size_min(tightest("cpu,cpuacct", processor_limit_v1), tightest("cpu", processor_limit_v1)),
        tightest("", processor_limit_v2));
    return limit > INT_MAX ? 0 : (int)limit;
}
