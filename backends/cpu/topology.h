/* The processors that this process was given, and where its threads go. */
#pragma once

#include "backends/device_info.h"

#include <hwloc.h>

/* Restricted to the cpuset that the process started with. The caller destroys it. */
bool topology_load(hwloc_topology_t *topology, struct error *error);

/* Makes these processors the ones that the process was given, and binds it to them. */
bool topology_assign(hwloc_const_cpuset_t processors, struct error *error);

/* Restricts it further, if the device is one memory domain of the machine. */
bool topology_keep_to_domain(hwloc_topology_t topology, const struct device_info *info,
                             struct error *error);

/* Binds each OpenMP thread to a processor of its own, spread over packages, caches and cores. */
bool topology_pin_threads(hwloc_topology_t topology, int threads, struct error *error);

/* Binds the calling thread, and so what it starts, to all the processors that so many threads would
 * have. Those lie on so many `cores`. */
bool topology_confine(int threads, int *cores, struct error *error);

/* The backend's `list`. */
bool cpu_list(const struct device_options *options, struct device_list *list, struct error *error);

/* Its processors, as "0-3,8". */
const char *topology_cpuset(hwloc_topology_t topology);

/* For a process that will only drive this card: moves its first thread, and so the host memory that
 * it touches first, to the card's NUMA node. If that is not known or not among the processors that
 * it was given, the thread may use all of those. */
void topology_stay_near(const struct device_info *card);
