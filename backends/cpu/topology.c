#include "backends/cpu/topology.h"

#include "base/build_info.h"
#include "base/host_limits.h"
#include "base/sizes.h"
#include "base/text.h"

#include <errno.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static hwloc_cpuset_t assigned; /* or NULL */

/* With OMP_PLACES or OMP_PROC_BIND set, the runtime narrows the first thread's binding before main
 * starts. Its places then tell what the process was given. */
static void add_openmp_places(hwloc_cpuset_t given) {
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        int *processors = calloc((size_t)count, sizeof *processors);
        if (!processors)
            continue;
        omp_get_place_proc_ids(place, processors);
        for (int i = 0; i < count; i++)
            hwloc_bitmap_set(given, (unsigned)processors[i]);
        free(processors);
    }
}

bool topology_load(hwloc_topology_t *topology, struct error *error) {
    if (hwloc_topology_init(topology) != 0)
        return FAIL(error, "hwloc cannot start: %s", strerror(errno));
    hwloc_cpuset_t given = hwloc_bitmap_alloc();
    bool loaded = given && hwloc_topology_load(*topology) == 0 &&
                  hwloc_get_cpubind(*topology, given, HWLOC_CPUBIND_PROCESS) == 0;
    if (loaded) {
        add_openmp_places(given);
        if (assigned)
            hwloc_bitmap_copy(given, assigned);
        loaded = hwloc_topology_restrict(*topology, given, 0) == 0;
    }
    hwloc_bitmap_free(given);
    if (loaded)
        return true;
    error_set(error, "hwloc cannot read this machine's processors: %s", strerror(errno));
    hwloc_topology_destroy(*topology);
    *topology = NULL;
    return false;
}

bool topology_assign(hwloc_const_cpuset_t processors, struct error *error) {
    hwloc_bitmap_free(assigned);
    assigned = hwloc_bitmap_dup(processors);
    hwloc_topology_t topology = NULL;
    if (!topology_load(&topology, error))
        return false;
    const bool bound = hwloc_set_cpubind(topology, processors, HWLOC_CPUBIND_PROCESS) == 0 ||
                       FAIL(error, "cannot bind to its processors: %s", strerror(errno));
    hwloc_topology_destroy(topology);
    return bound;
}

bool topology_keep_to_domain(hwloc_topology_t topology, const struct device_info *info,
                             struct error *error) {
    if (!info->in_first_domain)
        return true;
    const int number = info->domains[0].number;
    hwloc_obj_t node = hwloc_get_numanode_obj_by_os_index(topology, (unsigned)number);
    hwloc_cpuset_t processors = node ? hwloc_bitmap_dup(node->cpuset) : NULL;
    const bool kept = processors && hwloc_topology_restrict(topology, processors, 0) == 0;
    hwloc_bitmap_free(processors);
    return kept || FAIL(error, "cannot keep the threads to NUMA node %d", number);
}

void topology_stay_near(const struct device_info *card) {
    hwloc_topology_t topology = NULL;
    if (card->is_host_cpu || card->runs_cpu_kernels ||
        !topology_load(&topology, &(struct error){""}))
        return;
        /* The threads that check the output start now, or they would inherit the narrower binding.
         */
#pragma omp parallel
    __asm__ volatile("");
    double number = 0;
    hwloc_obj_t node = text_to_number(facts_find(&card->facts, "numa_node"), &number)
                           ? hwloc_get_numanode_obj_by_os_index(topology, (unsigned)number)
                           : NULL;
    node = node && !hwloc_bitmap_iszero(node->cpuset) ? node : hwloc_get_root_obj(topology);
    hwloc_set_cpubind(topology, node->cpuset, HWLOC_CPUBIND_THREAD);
    hwloc_topology_destroy(topology);
}

static int objects_of(hwloc_topology_t topology, hwloc_obj_type_t type) {
    return hwloc_get_nbobjs_by_type(topology, type);
}

/* Taking processors in rounds, one more from every core each time, keeps threads apart where cores
 * differ in their number of hardware threads. Neighbouring threads get neighbouring processors. */
static void choose_processors(hwloc_topology_t topology, int threads, hwloc_cpuset_t chosen) {
    const hwloc_obj_type_t type =
        objects_of(topology, HWLOC_OBJ_CORE) > 0 ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU;
    const int cores = objects_of(topology, type);
    const int used_cores = threads < cores ? threads : cores;
    for (int round = 0, left = threads; left > 0 && round < threads; round++) {
        for (int i = 0; i < used_cores && left > 0; i++) {
            hwloc_obj_t core = hwloc_get_obj_by_type(topology, type, i * cores / used_cores);
            hwloc_obj_t processor =
                hwloc_get_obj_inside_cpuset_by_type(topology, core->cpuset, HWLOC_OBJ_PU, round);
            if (processor) {
                hwloc_bitmap_or(chosen, chosen, processor->cpuset);
                left--;
            }
        }
    }
}

bool topology_pin_threads(hwloc_topology_t topology, int threads, struct error *error) {
    hwloc_cpuset_t chosen = hwloc_bitmap_alloc();
    if (!chosen)
        return FAIL(error, "out of memory");
    choose_processors(topology, threads, chosen);
    /* A smaller or larger team would let the runtime replace the pinned threads. */
    omp_set_dynamic(0);
    omp_set_num_threads(threads);
    int pinned = 0;
#pragma omp parallel reduction(+ : pinned)
    {
        hwloc_obj_t processor = hwloc_get_obj_inside_cpuset_by_type(
            topology, chosen, HWLOC_OBJ_PU, omp_get_thread_num() % hwloc_bitmap_weight(chosen));
        pinned +=
            processor && hwloc_set_cpubind(topology, processor->cpuset, HWLOC_CPUBIND_THREAD) == 0;
    }
    hwloc_bitmap_free(chosen);
    return pinned == threads ||
           FAIL(error, "only %d of %d threads could be started and pinned; check OMP_THREAD_LIMIT",
                pinned, threads);
}

bool topology_confine(int threads, int *cores, struct error *error) {
    hwloc_topology_t topology = NULL;
    if (!topology_load(&topology, error))
        return false;
    const int all = objects_of(topology, HWLOC_OBJ_CORE);
    *cores = all > 0 && all < threads ? all : threads;
    hwloc_cpuset_t chosen = hwloc_bitmap_alloc();
    if (chosen)
        choose_processors(topology, threads, chosen);
    const bool bound = (chosen && hwloc_set_cpubind(topology, chosen, HWLOC_CPUBIND_THREAD) == 0) ||
                       FAIL(error, "cannot bind to its processors: %s", strerror(errno));
    hwloc_bitmap_free(chosen);
    hwloc_topology_destroy(topology);
    return bound;
}

static size_t last_level_cache_bytes(hwloc_topology_t topology) {
    static const hwloc_obj_type_t levels[] = {HWLOC_OBJ_L4CACHE, HWLOC_OBJ_L3CACHE,
                                              HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L1CACHE};
    size_t bytes = 0;
    for (size_t level = 0; level < COUNT_OF(levels) && bytes == 0; level++) {
        for (int i = 0; i < objects_of(topology, levels[level]); i++)
            bytes += hwloc_get_obj_by_type(topology, levels[level], i)->attr->cache.size;
    }
    return bytes;
}

static void measure_cache_levels(hwloc_topology_t topology, struct device_info *info) {
    static const hwloc_obj_type_t levels[CACHE_LEVELS] = {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE,
                                                          HWLOC_OBJ_L3CACHE};
    hwloc_cpuset_t chosen = hwloc_bitmap_alloc();
    if (!chosen)
        return;
    choose_processors(topology, info->units, chosen);
    for (size_t level = 0; level < CACHE_LEVELS; level++) {
        for (int i = 0; i < objects_of(topology, levels[level]); i++) {
            hwloc_obj_t cache = hwloc_get_obj_by_type(topology, levels[level], i);
            if (hwloc_bitmap_intersects(cache->cpuset, chosen))
                info->level_bytes[level] += cache->attr->cache.size;
        }
    }
    hwloc_bitmap_free(chosen);
}

/* Memory that has no processors of its own, such as a second kind beside them, is left out. */
static void list_domains(hwloc_topology_t topology, struct device_info *info) {
    for (int i = 0; i < objects_of(topology, HWLOC_OBJ_NUMANODE); i++) {
        hwloc_obj_t node = hwloc_get_obj_by_type(topology, HWLOC_OBJ_NUMANODE, i);
        const int threads = hwloc_bitmap_weight(node->cpuset);
        if (threads > 0 && node->sibling_rank == 0 && info->domain_count < MAX_DOMAINS)
            info->domains[info->domain_count++] =
                (struct memory_domain){(int)node->os_index, threads};
    }
}

static enum instruction_set best_instruction_set(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return ISA_BASELINE;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl"))
        return ISA_AVX2;
    return ISA_AVX512;
#else
    return ISA_BASELINE;
#endif
}

static bool choose_instruction_set(const char *wanted, enum instruction_set *chosen,
                                   struct error *error) {
    const enum instruction_set best = best_instruction_set();
    *chosen = best;
    if (!wanted)
        return true;
    for (*chosen = 0; *chosen < ISA_COUNT; ++*chosen) {
        if (text_equal(wanted, instruction_set_name(*chosen)))
            return *chosen <= best || FAIL(error, "this CPU cannot run %s; use --isa %s or less",
                                           wanted, instruction_set_name(best));
    }
    return FAIL(error, "unknown instruction set '%s'; use baseline, avx2 or avx512", wanted);
}

static bool choose_threads(int wanted, int processors, int *threads, struct error *error) {
    if (wanted > processors)
        return FAIL(error, "--threads %d is more than the %d processors that this process may use",
                    wanted, processors);
    const int limits[] = {getenv("OMP_NUM_THREADS") ? omp_get_max_threads() : 0,
                          omp_get_thread_limit(), host_processor_quota()};
    *threads = wanted > 0 ? wanted : processors;
    for (size_t i = 0; wanted == 0 && i < COUNT_OF(limits); i++) {
        if (limits[i] > 0 && limits[i] < *threads)
            *threads = limits[i];
    }
    return true;
}

const char *topology_cpuset(hwloc_topology_t topology) {
    char *list = NULL;
    hwloc_bitmap_list_asprintf(&list, hwloc_get_root_obj(topology)->cpuset);
    const char *text = text_copy(list);
    free(list);
    return text;
}

/* Arm's /proc/cpuinfo has numbers in place of a name. */
static const char *arm_name(hwloc_obj_t package) {
    static const char *const cores[][3] = {
        {"0x41", "0xd0c", "Arm Neoverse N1"}, {"0x41", "0xd40", "Arm Neoverse V1"},
        {"0x41", "0xd49", "Arm Neoverse N2"}, {"0x41", "0xd4f", "Arm Neoverse V2"},
        {"0x41", "0xd84", "Arm Neoverse V3"}, {"0x46", "0x001", "Fujitsu A64FX"},
        {"0xc0", "0xac3", "AmpereOne"}};
    const char *maker = hwloc_obj_get_info_by_name(package, "CPUImplementer");
    const char *part = hwloc_obj_get_info_by_name(package, "CPUPart");
    for (size_t i = 0; i < COUNT_OF(cores); i++) {
        if (text_equal(maker, cores[i][0]) && text_equal(part, cores[i][1]))
            return cores[i][2];
    }
    return maker && part ? text_format("CPU of implementer %s, part %s", maker, part) : "CPU";
}

static void describe(hwloc_topology_t topology, struct device_info *info) {
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    hwloc_obj_t described = package ? package : hwloc_get_root_obj(topology);
    const char *model = hwloc_obj_get_info_by_name(described, "CPUModel");
    info->name = text_copy(model ? model : arm_name(described));
    info->id = HOST_CPU_ID;
    info->driver = text_format("OpenMP %d", _OPENMP);
    info->compiler = text_format("%s %s", build_info.compiler, build_info.flags);
    info->runs_cpu_kernels = info->is_host_cpu = info->uses_host_memory = info->has_fp64 = true;
    info->memory_bytes = info->largest_buffer_bytes = host_memory_total();
    info->cache_bytes = last_level_cache_bytes(topology);
    info->hardware_threads = objects_of(topology, HWLOC_OBJ_PU);
#if HWLOC_API_VERSION >= 0x20400
    info->is_hybrid = hwloc_cpukinds_get_nr(topology, 0) > 1;
#endif
    measure_cache_levels(topology, info);
    list_domains(topology, info);

    struct facts *facts = &info->facts;
    facts_add(facts, "instruction_set", "%s", instruction_set_name(info->instruction_set));
    /* Virtual machines often give several generations one name. */
    const char *family = hwloc_obj_get_info_by_name(described, "CPUFamilyNumber");
    const char *number = hwloc_obj_get_info_by_name(described, "CPUModelNumber");
    if (family && number)
        facts_add(facts, "model", "family %s model %s", family, number);
    facts_add(facts, "packages", "%d", objects_of(topology, HWLOC_OBJ_PACKAGE));
    facts_add(facts, "numa_nodes", "%d", objects_of(topology, HWLOC_OBJ_NUMANODE));
    facts_add(facts, "cores", "%d", objects_of(topology, HWLOC_OBJ_CORE));
    facts_add(facts, "hardware_threads", "%d", objects_of(topology, HWLOC_OBJ_PU));
    facts_add(facts, "hybrid", "%s", info->is_hybrid ? "yes" : "no");
    facts_add(facts, "cpuset", "%s", topology_cpuset(topology));
}

bool cpu_list(const struct device_options *options, struct device_list *list, struct error *error) {
    hwloc_topology_t topology = NULL;
    if (!topology_load(&topology, error))
        return false;
    struct device_info *info = &list->devices[list->count++];
    const bool chosen =
        choose_instruction_set(options->instruction_set, &info->instruction_set, error) &&
        choose_threads(options->threads, objects_of(topology, HWLOC_OBJ_PU), &info->units, error);
    if (chosen)
        describe(topology, info);
    hwloc_topology_destroy(topology);
    return chosen;
}
