/* The devices of this machine, each backend asked in a child process of its own. */
#pragma once

#include "backends/backend.h"

enum { MAX_BACKENDS = 8, MAX_DEVICES = MAX_BACKENDS * MAX_DEVICES_PER_BACKEND };

struct inventory {
    size_t backend_count;
    struct probed_backend {
        const struct backend *backend;
        struct device_list list;
    } backends[MAX_BACKENDS];

    size_t chosen_count;
    const struct device_info *chosen[MAX_DEVICES];
    const struct device_info *cpu; /* always there, chosen or not */
};

/* `selection` is the value of --device, or NULL for every device. Backends that it does not name
 * are left alone, so a broken driver can be avoided. The caller frees the result. */
struct inventory *inventory_take(const char *selection, const struct device_options *options,
                                 struct error *error);

/* The device whose ceilings bound this one: itself, or the cpu for a CPU under another API. */
const struct device_info *inventory_roof_device(const struct inventory *inventory,
                                                const struct device_info *device);

/* Leaves out the CPU under OpenCL, and the second API of all cards that are alike but the first. */
void inventory_spare_repeats(struct inventory *inventory);

/* Whether that one of the chosen is a card, under the first of its APIs. */
bool inventory_is_first_of_card(const struct inventory *inventory, size_t index);

bool inventory_has_chosen(const struct inventory *inventory, const struct device_info *device);
