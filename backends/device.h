/* A device, as workloads and the harness use it.
 *
 * Transfers, fills and launches are queued and run in order; host memory given to a transfer must
 * stay untouched until device_finish. The first failure is kept in the device and turns every later
 * call into nothing, so a driver queues its whole job and the harness asks once. */
#pragma once

#include "backends/device_info.h"
#include "backends/kernels.h"
#include "backends/timeline.h"
#include "base/error.h"

enum { DEVICE_QUEUES = 3, DEVICE_MARKS = 64, MAX_LAUNCH_BUFFERS = 16 };

struct backend;
struct program;
struct device;

struct buffer {
    void *handle; /* its address, on a device that runs CPU kernels */
    size_t bytes;
    bool is_on_host;
};

/* Page-locked host memory, which transfers at full speed and can overlap kernels. */
struct host_buffer {
    void *handle;
    void *data;
    size_t bytes;
};

/* A GPU kernel's parameters are the buffers in order, then `arguments` as one struct by value.
 * Grids are one-dimensional: that has no limit in reach, and tiles are cheap to decode. */
struct launch {
    const char *kernel;
    const struct buffer *buffers[MAX_LAUNCH_BUFFERS]; /* up to the first NULL */
    const void *arguments;
    size_t argument_bytes;
    size_t groups, group_size; /* GPU kernels only */
    size_t scratch_bytes;      /* CPU kernels only: private to each thread */
};

/* Lets the harness see every launch and transfer. `name` is a kernel, "upload" or "download". */
struct device_observer {
    void (*before)(void *context, struct device *device, const char *name);
    void (*after)(void *context, struct device *device, const char *name);
    void *context;
};

struct device {
    const struct backend *backend;
    void *context;
    const struct device_info *info;
    int queue;    /* the one that calls go to, below DEVICE_QUEUES; a driver may set it */
    size_t frame; /* the one that calls belong to, from 1, for the timeline; or 0 */
    const struct device_observer *observer;
    struct timeline *timeline; /* records every command, if it is not NULL */
    bool failed;
    struct error error;
};

/* `info` must outlive the device. Close it even if this fails. */
bool device_open(struct device *device, const struct device_info *info);
void device_close(struct device *device);

void device_allocate(struct device *device, size_t bytes, struct buffer *buffer);
/* For a device that `reaches_host_memory`. Kernels must use no atomics on it. */
void device_allocate_on_host(struct device *device, size_t bytes, struct buffer *buffer);
void device_release(struct device *device, struct buffer *buffer);
void device_allocate_host(struct device *device, size_t bytes, struct host_buffer *buffer);
void device_release_host(struct device *device, struct host_buffer *buffer);

void device_upload(struct device *device, const struct buffer *buffer, size_t offset,
                   const void *source, size_t bytes);
void device_download(struct device *device, const struct buffer *buffer, size_t offset,
                     void *destination, size_t bytes);
void device_fill(struct device *device, const struct buffer *buffer, size_t offset,
                 unsigned char value, size_t bytes);

/* NULL on failure. */
struct program *device_build(struct device *device, const struct kernel_source *source,
                             const struct constants *constants);
/* Builds the first few of `count` at once, as many as there are threads, and returns how many: none
 * where that would gain nothing. One that fails is NULL, and leaves the device sound. */
size_t device_build_ahead(const struct device *device, const struct kernel_source *source,
                          const struct constants *constants, size_t count,
                          struct program **programs);
void device_discard(struct device *device, struct program *program);
void device_launch(struct device *device, struct program *program, const struct launch *launch);

enum matrix_type { MATRIX_FP64, MATRIX_TF32, MATRIX_BF16 };

/* C = A times the transpose of B, each row after row. tf32 is stored as fp32, and C is fp32 unless
 * the others are fp64. */
struct product {
    enum matrix_type type;
    size_t rows, columns, depth;
    const struct buffer *a, *b, *c;
};

/* By the vendor's library, on a device that `has_blas`. */
void device_multiply(struct device *device, const struct product *product);

/* Marks are numbered points in a queue. The current queue can wait for a mark of another. */
void device_mark(struct device *device, int mark);
void device_await(struct device *device, int mark);

/* The host waits for a mark, while later commands run on. */
void device_wait_for(struct device *device, int mark);

/* Whether the device can copy from another card's memory by itself. Both are open, and this one was
 * opened last. */
bool device_reaches(struct device *device, const struct device *peer);
void device_copy_from(struct device *device, const struct buffer *buffer, const struct device *peer,
                      const struct buffer *source, size_t bytes);

/* A job whose kernels' hardware counters are read, in as many passes as they need. */
struct kernel_counting {
    const char *const *metrics; /* as the vendor names them */
    size_t metric_count;
    size_t launches; /* in one job */
    void (*prepare)(void *context), (*run)(void *context);
    void *context;
    double *values; /* [launch][metric] */
};

/* A failure here leaves the device sound. */
bool device_count_kernels(struct device *device, const struct kernel_counting *counting,
                          struct error *error);

/* Waits for all queues. False if any call has failed. */
bool device_finish(struct device *device);

/* Forgets a failure, such as a refused launch shape. False if the device is beyond use. */
bool device_recover(struct device *device);
