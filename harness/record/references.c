#include "harness/record/references.h"

#include "base/library.h"
#include "base/sizes.h"
#include "base/text.h"

#include <stdlib.h>
#include <unistd.h>

/* NULL if there is none, or the user wants none. */
static const char *find_folder(void) {
    const char *chosen = getenv("ARCHBENCH_REFERENCE");
    if (text_is_set(chosen))
        return text_equal(chosen, "none") ? NULL : chosen;
    const char *folder = shipped_folder("reference");
    return folder && stored_is_published(folder) ? folder : NULL;
}

const char *site_path(const char *name) {
    const char *chosen = getenv("ARCHBENCH_SITE");
    const char *path = path_join(text_is_set(chosen) ? chosen : "/etc/archbench", name);
    return access(path, F_OK) == 0 ? path : NULL;
}

static bool is_latest(const struct stored_runs *references, size_t index) {
    for (size_t later = index + 1; later < references->count; later++) {
        if (text_equal(references->items[later]->name, references->items[index]->name))
            return false;
    }
    return true;
}

bool stored_references_add(struct stored_runs *references, struct error *error) {
    const char *site = getenv("ARCHBENCH_SITE");
    if (text_is_set(site) && access(site, F_OK) != 0)
        return FAIL(error, "ARCHBENCH_SITE names %s, which does not exist", site);
    const char *const folders[] = {find_folder(), site_path("reference")};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (folders[i] && !stored_runs_add(references, folders[i], NULL, error)) {
            stored_runs_free(references);
            return false;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < references->count; i++) {
        if (is_latest(references, i))
            references->items[kept++] = references->items[i];
        else
            stored_run_free(references->items[i]);
    }
    references->count = kept;
    return true;
}

bool runs_share_kernels(const struct stored_run *a, const struct stored_run *b) {
    return text_equal(stored_fact(a, "kernels_hash"), stored_fact(b, "kernels_hash"));
}

bool devices_are_same_part(const struct stored_run *run, const struct stored_device *device,
                           const struct stored_run *other_run, const struct stored_device *other) {
    static const char *const of_cpus[] = {"model", "threads", "cores", "instruction_set"};
    const bool is_cpu = text_equal(device->handle, "cpu");
    bool same = text_equal(device->name, other->name) &&
                is_cpu == text_equal(other->handle, "cpu") &&
                text_equal(stored_device_fact(run, device->handle, "compute_units"),
                           stored_device_fact(other_run, other->handle, "compute_units"));
    for (size_t i = 0; is_cpu && i < COUNT_OF(of_cpus); i++)
        same &= text_equal(stored_device_fact(run, "cpu", of_cpus[i]),
                           stored_device_fact(other_run, "cpu", of_cpus[i]));
    return same;
}
