#include "backends/cpu/topology.h"

#include "tests/support/devices.h"
#include "tests/support/shell.h"

#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

TestSuite(topology, IN_SCRATCH_FOLDER);

/* As a mask of processors 0 and 1, each of which is a NUMA node. */
static int processors_near(const char *node) {
    cpu_set_t set = {0};
    CPU_SET(0, &set);
    CPU_SET(1, &set);
    if (sched_setaffinity(0, sizeof set, &set) != 0 ||
        sched_getaffinity(0, sizeof set, &set) != 0 || CPU_COUNT(&set) != 2)
        cr_skip_test("needs processors 0 and 1");
    setenv("HWLOC_THISSYSTEM", "1", 1);
    setenv("HWLOC_SYNTHETIC", "package:2 [numa] core:1 pu:1", 1);
    struct device_info card = {0};
    facts_add(&card.facts, "numa_node", "%s", node);
    topology_stay_near(&card);
    sched_getaffinity(0, sizeof set, &set);
    return (CPU_ISSET(0, &set) ? 1 : 0) + (CPU_ISSET(1, &set) ? 2 : 0);
}

Test(topology, a_card_is_driven_from_its_own_numa_node) {
    cr_expect_eq(processors_near("1"), 2);
    cr_expect_eq(processors_near("0"), 1);
    cr_expect_eq(processors_near(""), 3);
    cr_expect_eq(processors_near("7"), 3);
}

static void count_page_faults(long *of_thread, int sign) {
#pragma omp parallel
    {
        struct rusage usage = {0};
        getrusage(RUSAGE_THREAD, &usage);
        of_thread[omp_get_thread_num()] += sign * usage.ru_minflt;
    }
}

/* Linux puts a page on the node of the thread that first touches it. */
Test(topology, on_two_sockets_of_128_cores_each_thread_first_touches_its_share_of_a_buffer) {
    enum { THREADS = 256, PAGES_EACH = 64 };
    setenv("HWLOC_SYNTHETIC", "package:2 l3:4 [numa] core:32 pu:1", 1);
    if (prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) != 0)
        cr_skip_test("huge pages cannot be turned off");
    const struct test_devices cpus = devices_of("cpu");
    const struct device_info *cpu = &cpus.items[cpus.count - 1];
    cr_assert_eq(cpu->units, THREADS, "%d", cpu->units);
    cr_expect_eq(cpu->domain_count, 8);
    struct device device;
    struct buffer buffer;
    long faults[THREADS] = {0};
    cr_assert(device_open(&device, cpu), "%s", device.error.message);
    count_page_faults(faults, -1);
    device_allocate(&device, (size_t)getpagesize() * THREADS * PAGES_EACH, &buffer);
    count_page_faults(faults, 1);
    for (size_t i = 0; i < THREADS; i++)
        cr_expect_geq(faults[i], PAGES_EACH - 2, "thread %zu had %ld", i, faults[i]);
    device_release(&device, &buffer);
    device_close(&device);
}

/* The outer shell stands for the launcher, which keeps all processors. */
Test(topology, the_default_binding_of_open_mpi_5_is_undone_and_a_chosen_one_is_kept) {
    if (shell("taskset -c 0 true && taskset -c 1 true").status != 0)
        cr_skip_test("needs processors 0 and 1");
    write_text(
        "launch",
        "PRTE_LAUNCHED=1 taskset -c 0 archbench run heat --size tiny --device cpu --out $1" BRIEFLY
        "; true\n");
    succeed("taskset -c 0,1 sh launch usual --map-by ppr:1:node; taskset -c 0,1 sh launch chosen "
            "--bind-to core");
    cr_expect_str_eq(machine_fact("usual", "cpu.cpuset"), "0-1");
    cr_expect_str_eq(machine_fact("chosen", "cpu.cpuset"), "0");
}

#define SETS                                                                                       \
    "os_index=\"0\" cpuset=\"0x1\" complete_cpuset=\"0x1\" nodeset=\"0x1\" "                       \
    "complete_nodeset=\"0x1\""

Test(topology, an_arm_cpu_is_named_after_its_core) {
    write_text("grace.xml",
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<topology version=\"2.0\">\n"
               "<object type=\"Machine\" " SETS "><object type=\"NUMANode\" " SETS "/>\n"
               "<object type=\"Package\" " SETS "><info name=\"CPUImplementer\" value=\"0x41\"/>"
               "<info name=\"CPUPart\" value=\"0xd4f\"/><object type=\"PU\" " SETS "/>\n"
               "</object></object></topology>\n");
    expect_contains(succeed("HWLOC_XMLFILE=grace.xml archbench list devices"), "Arm Neoverse V2");
}
