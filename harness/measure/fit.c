#include "harness/measure/fit.h"

#include "base/host_limits.h"
#include "base/sizes.h"
#include "base/text.h"

struct memory_need memory_need_of(const struct problem *problem, const struct variant *variant,
                                  const struct device_info *device) {
    const struct footprint footprint = job_footprint(problem, variant, device);
    struct memory_need need = {
        .host = size_add(problem->shared_bytes,
                         size_add(footprint.staging_bytes, footprint.host_bytes)),
        .shared = problem->shared_bytes,
        .spill = footprint.spill_bytes,
        .most_spilled_to_memory = footprint.most_spilled_to_memory,
        .solve_spill = problem->solve_spill_bytes};
    if (device->uses_host_memory)
        need.host = size_add(need.host, footprint.device_bytes);
    need.host = size_max(need.host, size_add(problem->shared_bytes, problem->solve_bytes));
    if (!device->runs_cpu_kernels) {
        need.device = footprint.device_bytes;
        need.largest_buffer = footprint.largest_buffer_bytes;
    }
    return need;
}

struct memory_need memory_need_add(struct memory_need a, struct memory_need b) {
    a.host = size_add(a.host, b.host);
    a.device = size_add(a.device, b.device);
    a.largest_buffer = size_max(a.largest_buffer, b.largest_buffer);
    a.shared = size_add(a.shared, b.shared);
    return a;
}

static bool within(size_t needed, size_t available, const char *what, struct error *error) {
    return needed <= available ||
           FAIL(error, "needs %s%s %s, and %s is available", needed == SIZE_MAX ? "over " : "",
                text_bytes((double)needed), what, text_bytes((double)available));
}

/* A caller that has only a part of the host's memory gets the same part of this. */
static size_t room_for_shared(size_t shared, size_t host_available) {
    const size_t extra = host_memory_only_shared();
    if (extra == 0)
        return 0;
    const double part = fmin((double)host_available / fmax((double)host_memory_available(), 1), 1);
    return size_min(shared, (size_t)(part * (double)extra));
}

/* The reference is gone before the job starts, so each may have all the disk. */
static bool spill_fits(struct memory_need need, size_t host_available, struct error *error) {
    const size_t room = spill_memory_room(host_available - size_min(need.host, host_available));
    const size_t on_disk =
        size_max(need.spill - size_min(need.spill, size_min(room, need.most_spilled_to_memory)),
                 need.solve_spill - size_min(need.solve_spill, room));
    return on_disk == 0 ||
           (spill_folder_is_writable(error) &&
            within(on_disk, spill_disk_room(),
                   text_format("of disk in %s, which TMPDIR chooses", scratch_folder()), error));
}

bool memory_fits(struct memory_need need, const struct device_info *device, size_t host_available,
                 struct error *error) {
    /* Drivers, page tables and the program itself take their part. */
    const size_t host_reserve = device->runs_cpu_kernels ? 32 * MIB : 256 * MIB;
    return within(size_add(need.host, size_add(need.host / 128, host_reserve)),
                  size_add(host_available, room_for_shared(need.shared, host_available)),
                  "of host memory", error) &&
           within(need.device, device_usable_bytes(device), "of device memory", error) &&
           within(need.largest_buffer, device->largest_buffer_bytes, "in one buffer", error) &&
           spill_fits(need, host_available, error);
}
