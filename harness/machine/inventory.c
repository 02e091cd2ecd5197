#include "harness/machine/inventory.h"

#include "base/child.h"
#include "base/list.h"
#include "base/near.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/machine/hwmon.h"
#include "harness/machine/nvml.h"
#include "harness/machine/pci.h"

#include <stdlib.h>
#include <string.h>

enum { PROBE_SECONDS = 120 };

struct probe {
    const struct backend *backend;
    const struct device_options *options;
};

struct probe_result {
    struct device_list list;
    bool refused;
    struct error error;
};

static void list_devices(const void *input, void *output, struct activity *activity) {
    const struct probe *probe = input;
    struct probe_result *result = output;
    activity_note(activity, "listing its devices");
    result->refused = !backend_list(probe->backend, probe->options, &result->list, &result->error);
    if (result->refused)
        return;
    pci_find_slices(&result->list);
    pci_complete_addresses(&result->list);
    for (size_t i = 0; i < result->list.count; i++) {
        pci_add_facts(&result->list.devices[i]);
        hwmon_add_facts(&result->list.devices[i]);
        if (!result->list.devices[i].is_host_cpu)
            nvml_add_facts(&result->list.devices[i]);
    }
}

static bool probe_backend(const struct probe *probe, struct device_list *list,
                          struct error *error) {
    struct probe_result *result = list_of(1, sizeof *result);
    const struct child child = {list_devices, probe, result, sizeof *result, PROBE_SECONDS};
    struct error death;
    if (child_run(&child, &death)) {
        *list = result->list;
    } else {
        error_set(&list->missing, "the driver %s; repair it, or avoid it with --device",
                  death.message);
        list->hides_hardware = true;
    }
    const bool accepted = !result->refused || FAIL(error, "%s", result->error.message);
    free(result);
    return accepted;
}

static bool names_backend(const char *name, const struct backend *backend) {
    if (!text_starts_with(name, backend->name))
        return false;
    const char *number = name + strlen(backend->name);
    return number[strspn(number, "0123456789")] == '\0';
}

static bool split_selection(const char *selection, struct names *names, struct error *error) {
    for (const char *next = selection; next;) {
        const char *name = text_trimmed(text_format("%.*s", (int)strcspn(next, ","), next));
        *LIST_ADD(*names) = name;
        next = strchr(next, ',');
        next = next ? next + 1 : NULL;
        const char *known = "";
        bool found = false;
        for (size_t i = 0; all_backends[i]; i++) {
            found |= names_backend(name, all_backends[i]);
            text_add(&known, ", ", "%s", all_backends[i]->name);
        }
        if (!found)
            return FAIL(error,
                        "unknown device '%s'; use %s, or one that `archbench list devices` shows",
                        name, known);
    }
    return true;
}

static bool is_wanted(const struct backend *backend, const struct names *names) {
    for (size_t i = 0; i < names->count; i++) {
        if (names_backend(names->items[i], backend))
            return true;
    }
    return names->count == 0 || text_equal(backend->name, "cpu");
}

static void choose(struct inventory *inventory, const struct device_info *device) {
    for (size_t i = 0; i < inventory->chosen_count; i++) {
        if (inventory->chosen[i] == device)
            return;
    }
    inventory->chosen[inventory->chosen_count++] = device;
}

static bool choose_named(struct inventory *inventory, const char *name, struct error *error) {
    const struct probed_backend *probed = inventory->backends;
    while (probed->backend && !names_backend(name, probed->backend))
        probed++;
    const char *present = "";
    bool found = false;
    for (size_t i = 0; i < probed->list.count; i++) {
        const struct device_info *device = &probed->list.devices[i];
        text_add(&present, ", ", "%s", device->handle);
        if (text_equal(name, device->handle) || text_equal(name, device->backend)) {
            choose(inventory, device);
            found = true;
        }
    }
    if (probed->list.count == 0)
        return FAIL(error, "no device '%s': %s", name, probed->list.missing.message);
    return found || FAIL(error, "no device '%s'; this machine has %s", name, present);
}

/* OpenCL reports the first-level caches of some GPUs. Another API to the same card knows better. */
static void reconcile_caches(struct inventory *inventory) {
    struct device_info *all[MAX_DEVICES];
    size_t count = 0;
    for (size_t backend = 0; backend < inventory->backend_count; backend++) {
        for (size_t i = 0; i < inventory->backends[backend].list.count; i++)
            all[count++] = &inventory->backends[backend].list.devices[i];
    }
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count && !all[a]->runs_cpu_kernels; b++) {
            if (text_equal(all[a]->id, all[b]->id))
                all[a]->cache_bytes = size_max(all[a]->cache_bytes, all[b]->cache_bytes);
        }
    }
}

static bool fill(struct inventory *inventory, const struct names *names,
                 const struct device_options *options, struct error *error) {
    for (size_t i = 0; i < MAX_BACKENDS && all_backends[i]; i++) {
        if (!is_wanted(all_backends[i], names))
            continue;
        struct probed_backend *probed = &inventory->backends[inventory->backend_count++];
        probed->backend = all_backends[i];
        if (!probe_backend(&(struct probe){probed->backend, options}, &probed->list, error))
            return false;
        if (text_equal(probed->backend->name, "cpu")) {
            if (probed->list.count == 0)
                return FAIL(error, "cpu: %s", probed->list.missing.message);
            inventory->cpu = &probed->list.devices[0];
        }
        for (size_t device = 0; names->count == 0 && device < probed->list.count; device++)
            choose(inventory, &probed->list.devices[device]);
    }
    reconcile_caches(inventory);
    for (size_t i = 0; i < names->count; i++) {
        if (!choose_named(inventory, names->items[i], error))
            return false;
    }
    return true;
}

struct inventory *inventory_take(const char *selection, const struct device_options *options,
                                 struct error *error) {
    struct names names = {0};
    struct inventory *inventory = calloc(1, sizeof *inventory);
    const bool taken =
        split_selection(selection, &names, error) &&
        (inventory ? fill(inventory, &names, options, error) : FAIL(error, "out of memory"));
    free(names.items);
    if (taken)
        return inventory;
    free(inventory);
    return NULL;
}

const struct device_info *inventory_roof_device(const struct inventory *inventory,
                                                const struct device_info *device) {
    return device_emulates(device) ? inventory->cpu : device;
}

void inventory_spare_repeats(struct inventory *inventory) {
    size_t kept = 0;
    for (size_t i = 0; i < inventory->chosen_count; i++) {
        const struct device_info *device = inventory->chosen[i];
        bool is_measured = false;
        bool has_twin = false;
        for (size_t j = 0; j < kept; j++) {
            is_measured |= text_equal(inventory->chosen[j]->id, device->id);
            has_twin |= devices_are_alike(inventory->chosen[j], device);
        }
        if (!device_emulates(device) && (!is_measured || !has_twin))
            inventory->chosen[kept++] = device;
    }
    inventory->chosen_count = kept;
}

bool inventory_is_first_of_card(const struct inventory *inventory, size_t index) {
    for (size_t i = 0; i < index; i++) {
        if (text_equal(inventory->chosen[i]->id, inventory->chosen[index]->id))
            return false;
    }
    return !inventory->chosen[index]->is_host_cpu;
}

bool inventory_has_chosen(const struct inventory *inventory, const struct device_info *device) {
    bool chosen = false;
    for (size_t i = 0; i < inventory->chosen_count; i++)
        chosen |= inventory->chosen[i] == device;
    return chosen;
}
