/* Reading a fleet's folders into nodes and groups. */
#include "analysis/fleet.h"

#include "analysis/offers.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Like nodes report a little more or less, and one that lacks a module of 24 has 4 % less. */
#define MEMORY_TOLERANCE 0.02

void fleet_blame(struct fleet *fleet, const char *node, enum fault kind, const char *subject,
                 const char *format, ...) {
    struct fleet_fault *fault = LIST_ADD(fleet->faults);
    fault->kind = kind;
    TEXT_SET(fault->node, "%s", node);
    TEXT_SET(fault->subject, "%s", subject);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->finding, sizeof fault->finding, format, arguments);
    va_end(arguments);
}

static int alphabetically(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static struct fleet_group hardware_of(const struct stored_run *run) {
    struct fleet_group group = {.memory = stored_fact_number(run, "memory.total_bytes")};
    const char *cpu = stored_fact(run, "cpu.name");
    if (*stored_fact(run, "cpu.cores"))
        TEXT_SET(group.processors, "%s cores of", stored_fact(run, "cpu.cores"));
    TEXT_ADD(group.processors, " ", "%s",
             *cpu || !stored_device(run, "cpu") ? cpu : stored_device(run, "cpu")->name);
    const char **cards = list_of(run->devices.count, sizeof *cards);
    size_t count = 0;
    for (size_t i = 0; i < run->devices.count; i++) {
        const struct stored_device *device = &run->devices.items[i];
        if (!text_equal(device->handle, "cpu") && device_is_physical(run, device))
            cards[count++] = device->name;
    }
    qsort(cards, count, sizeof *cards, alphabetically);
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end < count && text_equal(cards[end], cards[first]))
            continue;
        TEXT_ADD(group.processors, ", ", "%zu x %s", end - first, cards[first]);
        first = end;
    }
    free(cards);
    return group;
}

static size_t join_group(struct fleet *fleet, const struct stored_run *run) {
    const struct fleet_group own = hardware_of(run);
    size_t i = 0;
    while (i < fleet->groups.count &&
           (!text_equal(fleet->groups.items[i].processors, own.processors) ||
            fabs(own.memory / fleet->groups.items[i].memory - 1) > MEMORY_TOLERANCE))
        i++;
    if (i == fleet->groups.count)
        *LIST_ADD(fleet->groups) = own;
    fleet->groups.items[i].nodes++;
    return i;
}

static bool same_host(const struct stored_run *a, const struct stored_run *b) {
    return text_equal(stored_fact(a, "host"), stored_fact(b, "host"));
}

static void add_node(struct fleet *fleet, const char *name, const struct stored_runs *found,
                     const struct stored_run *latest) {
    struct fleet_node *node = LIST_ADD(fleet->nodes);
    const char *attempt = stored_fact(latest, "rules_batch");
    TEXT_SET(node->name, "%s", name);
    for (size_t i = 0; i < found->count; i++) {
        if (found->items[i] == latest ||
            (*attempt && text_equal(stored_fact(found->items[i], "rules_batch"), attempt)))
            *LIST_ADD(node->runs) = found->items[i];
    }
    node->group = join_group(fleet, latest);
}

/* A node has its folder's name, unless that holds several hosts, as one for each rack would. */
static void add_folder(struct fleet *fleet, const char *path) {
    struct stored_runs found = {0};
    struct error error;
    if (!stored_runs_add(&found, path, NULL, &error)) {
        fleet_blame(fleet, path_base_name(path), FAULT_INVALID, "its files", "%s", error.message);
        stored_runs_free(&found);
        return;
    }
    bool one_host = true;
    for (size_t i = 0; i < found.count; i++)
        one_host &= same_host(found.items[i], found.items[0]);
    for (size_t i = 0; i < found.count; i++) {
        size_t later = i + 1;
        while (later < found.count && !same_host(found.items[i], found.items[later]))
            later++;
        if (later == found.count)
            add_node(fleet, one_host ? path_base_name(path) : stored_fact(found.items[i], "host"),
                     &found, found.items[i]);
        *LIST_ADD(fleet->all) = found.items[i];
    }
    free(found.items);
}

bool fleet_read(const char *folder, struct fleet *fleet, struct error *error) {
    if (stored_is_run(folder))
        return FAIL(error, "%s is one run; name the folder above it, which has one for each node",
                    folder);
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        return FAIL(error, "cannot read %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const struct path path = path_join(folder, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' && stored_holds_runs(path.text))
            add_folder(fleet, path.text);
        free(entries[i]);
    }
    free(entries);
    return fleet->nodes.count + fleet->faults.count > 0 ||
           FAIL(error, "%s holds no run; start `archbench run --out %s/%%h` on each node", folder,
                folder);
}

void fleet_call_roll(struct fleet *fleet, const struct hosts *hosts) {
    const size_t earlier_faults = fleet->faults.count;
    const char **hostnames = list_of(fleet->nodes.count, sizeof *hostnames);
    for (size_t i = 0; i < fleet->nodes.count; i++)
        hostnames[i] = stored_fact(fleet->nodes.items[i].runs.items[0], "host");
    for (const struct host *host = hosts->items; host < hosts->items + hosts->count; host++) {
        bool known = false;
        for (size_t i = 0; !known && i < fleet->nodes.count; i++)
            known = host_names_agree(host->name, fleet->nodes.items[i].name) ||
                    host_names_agree(host->name, hostnames[i]);
        for (size_t i = 0; !known && i < earlier_faults; i++)
            known = host_names_agree(host->name, fleet->faults.items[i].node);
        if (!known)
            fleet_blame(fleet, host->name, FAULT_MISSING, "the node", "it has no run");
    }
    free(hostnames);
}

void fleet_free(struct fleet *fleet) {
    for (size_t i = 0; i < fleet->nodes.count; i++)
        free(fleet->nodes.items[i].runs.items);
    free(fleet->nodes.items);
    free(fleet->groups.items);
    free(fleet->spreads.items);
    free(fleet->faults.items);
    stored_runs_free(&fleet->all);
}
