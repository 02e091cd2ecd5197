/* What is known of a device without opening it. Plain data, so that it can cross processes. */
#pragma once

#include "backends/kernels.h"

#include <stdbool.h>
#include <stddef.h>

enum { MAX_FACTS = 32, CACHE_LEVELS = 3, MAX_DOMAINS = 64 };

/* Eight cards in eight partitions each. */
enum { MAX_DEVICES_PER_BACKEND = 64 };

/* Lines for the machine description. */
struct facts {
    size_t count;
    struct fact {
        const char *key;
        const char *value;
    } items[MAX_FACTS];
};

__attribute__((format(printf, 3, 4))) void facts_add(struct facts *facts, const char *key,
                                                     const char *format, ...);

/* Adds nothing for NaN. */
void facts_add_number(struct facts *facts, const char *key, double value);

struct device_info {
    const char *handle; /* what --device takes: cpu, opencl0, cuda1 */
    const char *backend;
    int index; /* within its backend */
    const char *name;
    const char *id; /* the physical device: the same under every API */
    const char *pci_address;
    const char *driver;
    const char *compiler; /* of its kernels */

    bool runs_cpu_kernels; /* cpu.c, and not gpu.cl */
    bool is_host_cpu;      /* under any API */
    bool uses_host_memory;
    bool reaches_host_memory; /* its kernels can work on a buffer that stays there */
    bool has_fp64;
    bool has_blas;           /* for device_multiply */
    const char *why_no_blas; /* NULL where its API has none */
    bool is_slice;           /* a partition or tile of a card, which shares its sensors */
    int units;               /* threads on a CPU, compute units on a GPU */
    enum instruction_set instruction_set; /* of cpu.c */
    size_t memory_bytes;
    size_t taken_bytes; /* of a card's memory, by other programs as it was listed */
    size_t largest_buffer_bytes;
    size_t cache_bytes; /* its last-level caches, added up */
    size_t local_bytes; /* for one work-group */

    /* Of the cpu device only. */
    size_t level_bytes[CACHE_LEVELS]; /* the data caches that its threads use, added up by level */
    int hardware_threads;
    bool is_hybrid; /* it has several kinds of cores */
    size_t domain_count;
    struct memory_domain {
        int number; /* the system's, for this NUMA node */
        int hardware_threads;
    } domains[MAX_DOMAINS];
    bool in_first_domain; /* the threads keep to domains[0] */

    struct facts facts;
};

/* The host's processors under an API for GPUs, which proves kernels right and is not ranked. */
static inline bool device_emulates(const struct device_info *info) {
    return info->is_host_cpu && !info->runs_cpu_kernels;
}

/* Its driver takes a part too. */
static inline size_t device_usable_bytes(const struct device_info *info) {
    const size_t unusable = info->memory_bytes / 32 + info->taken_bytes;
    return info->memory_bytes > unusable ? info->memory_bytes - unusable : 0;
}

/* The user's choices. Zero means the default. */
struct device_options {
    int threads;
    const char *instruction_set;
};

/* What one backend found. */
struct device_list {
    size_t count;
    struct device_info devices[MAX_DEVICES_PER_BACKEND];
    struct facts facts;   /* the libraries that it loaded */
    struct error missing; /* why devices are absent or left out, and how to mend that; or empty */
    bool hides_hardware;  /* `missing` concerns hardware that this machine has */
};

/* False, and why, if `count` devices are as many as a list holds. */
bool device_list_has_room(size_t count, struct error *missing);

/* Whether one's best launch shape is the other's. */
bool devices_are_alike(const struct device_info *a, const struct device_info *b);

/* "" if there is no such fact. */
const char *facts_find(const struct facts *facts, const char *key);

/* As PCI and OpenCL number them. */
enum { AMD_VENDOR = 0x1002, INTEL_VENDOR = 0x8086, NVIDIA_VENDOR = 0x10DE };

/* Starts a `pci_address` whose driver does not tell the domain. */
#define ANY_PCI_DOMAIN "*"

/* The `id` of the host's processors. */
#define HOST_CPU_ID "cpu"

/* Sets `id` from a GPU's UUID, in the form that nvidia-smi prints. */
void device_info_set_uuid(struct device_info *info, const unsigned char uuid[16]);
