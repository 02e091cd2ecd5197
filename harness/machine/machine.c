#include "harness/machine/machine.h"

#include "base/build_info.h"
#include "base/files.h"
#include "base/host_limits.h"
#include "base/host_load.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/machine/boot.h"
#include "harness/machine/identity.h"
#include "harness/machine/sensor.h"
#include "harness/machine/smbios.h"

#include <ctype.h>
#include <glib.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

const char *machine_folder_name(void) {
    g_autofree char *name = g_strdup(g_get_host_name());
    for (char *c = name; *c; c++) {
        if (!isalnum((unsigned char)*c) && (c == name || !strchr("-.", *c)))
            *c = '_';
    }
    return text_copy(name);
}

static void add(struct fact_sink sink, const char *key, const char *value) {
    sink.add(sink.context, key, value ? value : "");
}

static void add_scoped(struct fact_sink sink, const char *scope, const char *key,
                       const char *value) {
    add(sink, text_format("%s.%s", scope, key), value);
}

static void add_count(struct fact_sink sink, const char *scope, const char *key, size_t count) {
    add_scoped(sink, scope, key, count > 0 ? text_exact((double)count) : "");
}

/* Strips the quotes of os-release, and takes the choice from "always [madvise] never". */
static const char *unwrap(const char *value) {
    const char *opening = strpbrk(text_or_empty(value), "\"[");
    return opening ? text_format("%.*s", (int)strcspn(opening + 1, "\"]"), opening + 1) : value;
}

/* Only x86 tells. */
static const char *virtuality(void) {
    const char *flags = file_value("/proc/cpuinfo", "flags");
    if (!flags)
        return "";
    return text_has_word(flags, "hypervisor") ? "yes" : "no";
}

static void describe_system(struct fact_sink sink) {
    static const char *const sources[][3] = {
        {"os", "/etc/os-release", "PRETTY_NAME"},
        {"vendor", "/sys/class/dmi/id/sys_vendor", ""},
        {"product", "/sys/class/dmi/id/product_name", ""},
        {"bios", "/sys/class/dmi/id/bios_version", ""},
        {"microcode", "/proc/cpuinfo", "microcode"},
        {"smt", "/sys/devices/system/cpu/smt/control", ""},
        {"huge_pages", "/sys/kernel/mm/transparent_hugepage/enabled", ""},
        {"numa_balancing", "/proc/sys/kernel/numa_balancing", ""},
    };
    struct utsname system = {0};
    uname(&system);
    add(sink, "host", system.nodename);
    add(sink, "kernel", system.release);
    add(sink, "architecture", system.machine);
    add(sink, "virtual", virtuality());
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        add(sink, sources[i][0], unwrap(file_value(sources[i][1], sources[i][2])));
    }
    double load = 0;
    add(sink, "load", getloadavg(&load, 1) == 1 ? text_exact(load) : "");
    const double busy = host_busy_processors();
    add(sink, "busy_processors", isnan(busy) ? "" : text_exact(round(10 * busy) / 10));
    add_count(sink, "memory", "total_bytes", host_memory_total());
    add_count(sink, "memory", "available_bytes", host_memory_available());
    add(sink, "modules", getenv("LOADEDMODULES"));
}

static void describe_processors(struct fact_sink sink) {
    static const char *const clock_files[][2] = {
        {"governor", "scaling_governor"},
        {"governor_driver", "scaling_driver"},
        {"energy_preference", "energy_performance_preference"}};
    const char *folder = sensor_path("devices/system/cpu/cpu0/cpufreq");
    for (size_t i = 0; i < COUNT_OF(clock_files); i++)
        add(sink, clock_files[i][0], file_first_line(path_join(folder, clock_files[i][1])));
    add(sink, "online_processors", text_exact((double)sysconf(_SC_NPROCESSORS_ONLN)));
    const struct memory_slots memory = smbios_memory_slots();
    add_count(sink, "memory", "slots", (size_t)memory.slots);
    add_count(sink, "memory", "modules", (size_t)memory.filled);
    add_count(sink, "sockets", "total", (size_t)memory.sockets);
    add_count(sink, "sockets", "filled", (size_t)memory.processors);
}

static void describe_environment(struct fact_sink sink) {
    static const char *const prefixes[] = {"OMP_",     "GOMP_", "KMP_",
                                           "OCL_ICD_", "POCL_", "CUDA_VISIBLE_DEVICES="};
    for (char **variable = environ; *variable; variable++) {
        for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
            const char *equals = strchr(*variable, '=');
            if (!equals || !text_starts_with(*variable, prefixes[i]))
                continue;
            add_scoped(sink, "environment",
                       text_format("%.*s", (int)(equals - *variable), *variable), equals + 1);
        }
    }
}

static int add_library(struct dl_phdr_info *library, size_t size, void *sink) {
    (void)size;

    const bool is_plug_in =
        text_starts_with(path_base_name(library->dlpi_name), "mca_"); /* MPI's */
    if (strchr(library->dlpi_name, '/') && !is_plug_in)
        add_scoped(*(struct fact_sink *)sink, "library", path_base_name(library->dlpi_name),
                   path_resolved(library->dlpi_name));
    return 0;
}

static void describe_program(struct fact_sink sink) {
    add(sink, "version", build_info.version);
    add(sink, "commit", build_info.commit);
    add(sink, "modified", build_info.modified);
    add(sink, "program_hash", program_hash(NULL));
    add(sink, "kernels_hash", kernels_hash());
    add(sink, "compiler", build_info.compiler);
    add(sink, "compiler_flags", build_info.flags);
    add(sink, "glibc", gnu_get_libc_version());
    dl_iterate_phdr(add_library, &sink);
}

static void add_facts(struct fact_sink sink, const char *scope, const struct facts *facts) {
    for (size_t i = 0; i < facts->count; i++)
        add_scoped(sink, scope, facts->items[i].key, facts->items[i].value);
}

static void describe_device(struct fact_sink sink, const struct device_info *device) {
    const char *scope = device->handle;
    add_scoped(sink, scope, "name", device->name);
    add_scoped(sink, scope, "id", device->id);
    add_scoped(sink, scope, "driver", device->driver);
    add_scoped(sink, scope, "compiler", device->compiler);
    add_count(sink, scope, device->runs_cpu_kernels ? "threads" : "compute_units",
              (size_t)device->units);
    add_count(sink, scope, "memory_bytes", device->memory_bytes);
    add_count(sink, scope, "cache_bytes", device->cache_bytes);
    add_scoped(sink, scope, "fp64", device->has_fp64 ? "yes" : "no");
    add_facts(sink, scope, &device->facts);
}

void machine_describe(const struct inventory *inventory, struct fact_sink sink) {
    describe_system(sink);
    boot_describe(sink);
    describe_processors(sink);
    for (size_t i = 0; i < inventory->backend_count; i++) {
        const struct probed_backend *probed = &inventory->backends[i];
        add_facts(sink, probed->backend->name, &probed->list.facts);
        if (text_is_set(probed->list.missing.message))
            add_scoped(sink, probed->backend->name, "missing", probed->list.missing.message);
        for (size_t device = 0; device < probed->list.count; device++)
            describe_device(sink, &probed->list.devices[device]);
    }
    describe_program(sink);
    describe_environment(sink);
}
