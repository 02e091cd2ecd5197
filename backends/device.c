#include "backends/device.h"

#include "backends/backend.h"
#include "base/sizes.h"
#include "base/text.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

bool backend_list(const struct backend *backend, const struct device_options *options,
                  struct device_list *list, struct error *error) {
    memset(list, 0, sizeof *list);
    for (size_t i = 0; i < MAX_DEVICES_PER_BACKEND; i++)
        list->devices[i] =
            (struct device_info){.id = "", .pci_address = "", .driver = "", .compiler = ""};
    if (!backend->list(options, list, error))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        struct device_info *info = &list->devices[i];
        info->index = (int)i;
        info->backend = backend->name;
        info->handle =
            backend->single_device ? backend->name : text_format("%s%zu", backend->name, i);
        info->name = text_trimmed(text_flat(info->name));
    }
    return true;
}

bool device_open(struct device *device, const struct device_info *info) {
    *device = (struct device){.info = info};
    for (size_t i = 0; all_backends[i]; i++) {
        if (text_equal(all_backends[i]->name, info->backend))
            device->backend = all_backends[i];
    }
    device->failed = !(device->backend ? device->backend->open(device)
                                       : FAIL(&device->error, "no backend '%s'", info->backend));
    return !device->failed;
}

void device_close(struct device *device) {
    if (device->context)
        device->backend->close(device);
    device->context = NULL;
}

void device_allocate(struct device *device, size_t bytes, struct buffer *buffer) {
    *buffer = (struct buffer){.bytes = bytes};
    device->failed = device->failed || !device->backend->allocate(device, buffer);
}

void device_allocate_on_host(struct device *device, size_t bytes, struct buffer *buffer) {
    *buffer = (struct buffer){.bytes = bytes, .is_on_host = true};
    device->failed = device->failed || !device->backend->allocate(device, buffer);
}

void device_release(struct device *device, struct buffer *buffer) {
    if (buffer->handle)
        device->backend->release(device, buffer);
    *buffer = (struct buffer){0};
}

void device_allocate_host(struct device *device, size_t bytes, struct host_buffer *buffer) {
    *buffer = (struct host_buffer){.bytes = bytes};
    device->failed = device->failed || !device->backend->allocate_host(device, buffer);
}

void device_release_host(struct device *device, struct host_buffer *buffer) {
    if (buffer->handle)
        device->backend->release_host(device, buffer);
    *buffer = (struct host_buffer){0};
}

static bool should_access(struct device *device, const struct buffer *buffer, size_t offset,
                          size_t bytes) {
    if (!device->failed && size_add(offset, bytes) > buffer->bytes) {
        error_set(&device->error, "%zu bytes at %zu lie outside a buffer of %zu", bytes, offset,
                  buffer->bytes);
        device->failed = true;
    }
    return !device->failed && bytes > 0;
}

static void announce(struct device *device, const char *name, size_t bytes) {
    if (device->observer)
        device->observer->before(device->observer->context, device, name);
    timeline_before(device, name, bytes);
}

static void conclude(struct device *device, const char *name, bool succeeded) {
    device->failed = device->failed || !succeeded;
    timeline_after(device);
    if (device->observer)
        device->observer->after(device->observer->context, device, name);
}

void device_upload(struct device *device, const struct buffer *buffer, size_t offset,
                   const void *source, size_t bytes) {
    if (!should_access(device, buffer, offset, bytes))
        return;
    announce(device, "upload", bytes);
    conclude(device, "upload",
             device->backend->upload(device, buffer->handle, offset, source, bytes));
}

void device_download(struct device *device, const struct buffer *buffer, size_t offset,
                     void *destination, size_t bytes) {
    if (!should_access(device, buffer, offset, bytes))
        return;
    announce(device, "download", bytes);
    conclude(device, "download",
             device->backend->download(device, buffer->handle, offset, destination, bytes));
}

void device_fill(struct device *device, const struct buffer *buffer, size_t offset,
                 unsigned char value, size_t bytes) {
    if (!should_access(device, buffer, offset, bytes))
        return;
    timeline_before(device, "fill", bytes);
    device->failed =
        device->failed || !device->backend->fill(device, buffer->handle, offset, value, bytes);
    timeline_after(device);
}

struct program *device_build(struct device *device, const struct kernel_source *source,
                             const struct constants *constants) {
    if (device->failed)
        return NULL;
    struct program *program = calloc(1, sizeof *program);
    if (program) {
        program->source = source;
        program->constants = *constants;
        if (device->backend->build(device, program))
            return program;
    } else {
        error_set(&device->error, "out of memory");
    }
    device->failed = true;
    device_discard(device, program);
    return NULL;
}

size_t device_build_ahead(const struct device *device, const struct kernel_source *source,
                          const struct constants *constants, size_t count,
                          struct program **programs) {
    if (device->failed || !device->backend->builds_concurrently || device->info->is_host_cpu)
        return 0;
    count = size_min(count, (size_t)omp_get_max_threads());
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        struct device own = *device;
        programs[i] = device_build(&own, source, &constants[i]);
    }
    return count;
}

void device_discard(struct device *device, struct program *program) {
    if (program && program->handle)
        device->backend->discard(device, program);
    free(program);
}

/* NULL on failure. */
static const struct found_kernel *find_kernel(struct device *device, struct program *program,
                                              const char *name) {
    for (size_t i = 0; i < program->kernel_count; i++) {
        if (text_equal(program->kernels[i].name, name))
            return &program->kernels[i];
    }
    if (program->kernel_count == MAX_PROGRAM_KERNELS) {
        error_set(&device->error, "more than %d kernels in one program", MAX_PROGRAM_KERNELS);
        return NULL;
    }
    struct found_kernel *found = &program->kernels[program->kernel_count];
    if (!device->backend->find_kernel(device, program, name, &found->handle))
        return NULL;
    found->name = text_copy(name);
    program->kernel_count++;
    return found;
}

void device_launch(struct device *device, struct program *program, const struct launch *launch) {
    if (device->failed)
        return;
    const struct found_kernel *kernel = find_kernel(device, program, launch->kernel);
    if (kernel) {
        announce(device, kernel->name, 0);
        conclude(device, kernel->name,
                 device->backend->launch(device, program, kernel->handle, launch));
    } else {
        device->failed = true;
    }
    if (device->failed)
        error_prefix(&device->error, launch->kernel);
}

void device_multiply(struct device *device, const struct product *product) {
    device->failed = device->failed || !device->backend->multiply(device, product);
}

void device_mark(struct device *device, int mark) {
    device->failed = device->failed || !device->backend->mark(device, mark);
}

void device_await(struct device *device, int mark) {
    device->failed = device->failed || !device->backend->await(device, mark);
}

void device_wait_for(struct device *device, int mark) {
    device->failed = device->failed || !device->backend->wait_for(device, mark);
}

bool device_reaches(struct device *device, const struct device *peer) {
    return !device->failed && !peer->failed && device->backend == peer->backend &&
           device->backend->reaches && device->backend->reaches(device, peer);
}

void device_copy_from(struct device *device, const struct buffer *buffer, const struct device *peer,
                      const struct buffer *source, size_t bytes) {
    if (should_access(device, buffer, 0, bytes) && should_access(device, source, 0, bytes))
        device->failed =
            !device->backend->copy_from(device, buffer->handle, peer, source->handle, bytes);
}

bool device_count_kernels(struct device *device, const struct kernel_counting *counting,
                          struct error *error) {
    return device->backend->count_kernels ? device->backend->count_kernels(device, counting, error)
                                          : FAIL(error, "only CUDA can read a card's counters");
}

bool device_finish(struct device *device) {
    device->failed = device->failed || !device->backend->finish(device);
    return !device->failed;
}

bool device_recover(struct device *device) {
    device->failed = false;
    return device_finish(device);
}
