/* What a backend implements. Each folder here defines `const struct backend <folder>_backend`, and
 * the build registers it. device.h has the meaning of each call; device.c has checked its bounds.
 */
#pragma once

#include "backends/device.h"

struct backend {
    const char *name;

    /* Fills a zeroed list, but for each device's handle, backend and index, and applies the options
     * that concern it. Finding no device is no failure: it is explained in `list->missing`. False
     * means that the options cannot be met. */
    bool (*list)(const struct device_options *options, struct device_list *list,
                 struct error *error);
    bool single_device; /* its handle has no number */

    /* Sets `device->context` as soon as there is something for `close` to release. */
    bool (*open)(struct device *device);
    void (*close)(struct device *device);

    /* All calls below explain a failure in `device->error`. Allocating reads `bytes` and sets
     * `handle`, and only a buffer with a handle is released. */
    bool (*allocate)(struct device *device, struct buffer *buffer);
    void (*release)(struct device *device, struct buffer *buffer);
    bool (*allocate_host)(struct device *device, struct host_buffer *buffer);
    void (*release_host)(struct device *device, struct host_buffer *buffer);

    bool (*upload)(struct device *device, void *buffer, size_t offset, const void *source,
                   size_t bytes);
    bool (*download)(struct device *device, void *buffer, size_t offset, void *destination,
                     size_t bytes);
    bool (*fill)(struct device *device, void *buffer, size_t offset, unsigned char value,
                 size_t bytes);

    bool (*build)(struct device *device, struct program *program);
    bool (*find_kernel)(struct device *device, const struct program *program, const char *name,
                        void **kernel);
    void (*discard)(struct device *device, struct program *program);
    bool (*launch)(struct device *device, const struct program *program, void *kernel,
                   const struct launch *launch);

    bool (*multiply)(struct device *device, const struct product *product); /* may be NULL */

    bool (*mark)(struct device *device, int mark);
    bool (*await)(struct device *device, int mark);
    bool (*wait_for)(struct device *device, int mark);
    bool (*finish)(struct device *device);

    /* Called just before and after a recorded command. Commands are numbered from 0, which finds
     * the device idle; one takes the place of that TIMELINE_POOL before it, whose times have been
     * read. */
    bool (*stamp)(struct device *device, size_t command, bool after);
    /* Waits for that command alone. Leaves as NaN what the API cannot give. */
    bool (*read_times)(struct device *device, size_t command, struct command_times *times);

    /* A vendor's tracer, in place of those two; both may be NULL. The first is false if it cannot
     * start. The second finds the device idle, and sets starts and ends by the host's clock. */
    bool (*start_tracer)(void);
    void (*stop_tracer)(struct timeline *timeline);

    bool (*count_kernels)(struct device *device, const struct kernel_counting *counting,
                          struct error *error); /* may be NULL */

    /* Both are NULL if the API has no copies between cards. */
    bool (*reaches)(struct device *device, const struct device *peer);
    bool (*copy_from)(struct device *device, void *buffer, const struct device *peer, void *source,
                      size_t bytes);

    /* `build` may be called from several threads at once, each with its own copy of the device. */
    bool builds_concurrently;
};

enum { MAX_PROGRAM_KERNELS = 32 };

struct program {
    const struct kernel_source *source;
    struct constants constants;
    void *handle; /* the backend's */
    size_t kernel_count;
    struct found_kernel {
        const char *name;
        void *handle;
    } kernels[MAX_PROGRAM_KERNELS];
};

/* In order of name, ending with NULL. */
extern const struct backend *const all_backends[];

/* Lists a backend's devices. Vendor drivers do not survive fork, so a process that will fork calls
 * this in a child. */
bool backend_list(const struct backend *backend, const struct device_options *options,
                  struct device_list *list, struct error *error);
