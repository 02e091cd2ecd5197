/* NVIDIA cards through the driver API. */
#include "backends/backend.h"

#include "backends/cuda/api.h"
#include "backends/cuda/blas.h"
#include "backends/cuda/compile.h"
#include "backends/cuda/discovery.h"
#include "backends/cuda/profiler.h"
#include "backends/cuda/tracer.h"
#include "base/clock.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct cuda_context {
    struct cuda_card card;
    void *primary, *blas;
    void *streams[DEVICE_QUEUES];

    /* Events are made on first use. */
    void *marks[DEVICE_MARKS];
    void *origin;
    double origin_seconds; /* the host's clock just after the card passed it */
    struct stamped {
        void *start, *end;
        double queued;
        int queue;
        bool follows; /* it starts as the one before it in its queue ends */
    } commands[TIMELINE_POOL];
    void *last_events[DEVICE_QUEUES]; /* the ends of the latest commands; NULL after a wait */
    struct read_end {
        void *event;
        double seconds;
    } read_ends[DEVICE_QUEUES]; /* of the latest commands whose times were read */
};

static struct cuda_context *context_of(const struct device *device) {
    return device->context;
}

static void *stream_of(const struct device *device) {
    return context_of(device)->streams[device->queue];
}

static bool check(struct device *device, const char *action, int code) {
    return cuda_succeeded(code, action, &device->error);
}

static bool cuda_open(struct device *device) {
    struct cuda_context *context = device->context = calloc(1, sizeof *context);
    if (!context)
        return FAIL(&device->error, "out of memory");
    bool opened = cuda_find(device->info, &context->card, &device->error) &&
                  check(device, "open the card",
                        cuda.context_retain(&context->primary, context->card.device)) &&
                  check(device, "use the card", cuda.context_set(context->primary));
    for (int i = 0; opened && i < DEVICE_QUEUES; i++)
        opened = check(device, "create a stream",
                       cuda.stream_create(&context->streams[i], CUDA_NON_BLOCKING_STREAM));
    return opened;
}

static void destroy_events(void **events, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (events[i])
            cuda.event_destroy(events[i]);
    }
}

static void cuda_close(struct device *device) {
    struct cuda_context *context = context_of(device);
    blas_close(context->blas);
    destroy_events(context->marks, DEVICE_MARKS);
    destroy_events(&context->origin, 1);
    for (int i = 0; i < TIMELINE_POOL; i++)
        destroy_events((void *[]){context->commands[i].start, context->commands[i].end}, 2);
    for (int i = 0; i < DEVICE_QUEUES && context->streams[i]; i++) {
        destroy_events(&context->read_ends[i].event, 1);
        cuda.stream_destroy(context->streams[i]);
    }
    if (context->primary)
        cuda.context_release(context->card.device);
    free(context);
}

static bool cuda_allocate(struct device *device, struct buffer *buffer) {
    return check(
        device, "allocate",
        (buffer->is_on_host ? cuda.allocate_host : cuda.allocate)(&buffer->handle, buffer->bytes));
}

static void cuda_release(struct device *device, struct buffer *buffer) {
    (void)device;
    (buffer->is_on_host ? cuda.release_host : cuda.release)(buffer->handle);
}

static bool cuda_allocate_host(struct device *device, struct host_buffer *buffer) {
    const int code = cuda.allocate_host(&buffer->handle, buffer->bytes);
    buffer->data = buffer->handle;
    return check(device, "allocate pinned memory", code);
}

static void cuda_release_host(struct device *device, struct host_buffer *buffer) {
    (void)device;
    cuda.release_host(buffer->handle);
}

static bool cuda_upload(struct device *device, void *buffer, size_t offset, const void *source,
                        size_t bytes) {
    return check(device, "upload",
                 cuda.upload((char *)buffer + offset, source, bytes, stream_of(device)));
}

static bool cuda_download(struct device *device, void *buffer, size_t offset, void *destination,
                          size_t bytes) {
    return check(device, "download",
                 cuda.download(destination, (char *)buffer + offset, bytes, stream_of(device)));
}

static bool cuda_fill(struct device *device, void *buffer, size_t offset, unsigned char value,
                      size_t bytes) {
    return check(device, "fill",
                 cuda.fill((char *)buffer + offset, value, bytes, stream_of(device)));
}

static bool cuda_build(struct device *device, struct program *program) {
    const struct cuda_card *card = &context_of(device)->card;
    char *image = card->shipment ? shipment_read(card->shipment, program->source,
                                                 &program->constants, &device->error)
                                 : cuda_compile(program->source, &program->constants,
                                                card->architecture, &device->error);
    const bool loaded =
        image && check(device, "use the card", cuda.context_set(context_of(device)->primary)) &&
        check(device, "load the kernels", cuda.module_load(&program->handle, image));
    free(image);
    return loaded;
}

static bool cuda_find_kernel(struct device *device, const struct program *program, const char *name,
                             void **kernel) {
    return check(device, "find the kernel", cuda.module_function(kernel, program->handle, name));
}

static void cuda_discard(struct device *device, struct program *program) {
    (void)device;
    cuda.module_unload(program->handle);
}

static bool cuda_launch(struct device *device, const struct program *program, void *kernel,
                        const struct launch *launch) {
    (void)program;
    if (launch->groups > INT32_MAX)
        return FAIL(&device->error, "%zu groups are more than CUDA allows", launch->groups);
    void *parameters[MAX_LAUNCH_BUFFERS + 1];
    size_t count = 0;
    for (; count < MAX_LAUNCH_BUFFERS && launch->buffers[count]; count++)
        parameters[count] = (void *)&launch->buffers[count]->handle;
    parameters[count] = (void *)launch->arguments;
    return check(device, "launch",
                 cuda.launch(kernel, (unsigned)launch->groups, 1, 1, (unsigned)launch->group_size,
                             1, 1, 0, stream_of(device), parameters, NULL));
}

static bool cuda_multiply(struct device *device, const struct product *product) {
    return blas_multiply(&context_of(device)->blas, stream_of(device), product, &device->error);
}

static bool record(struct device *device, void **event) {
    return (*event || check(device, "create an event", cuda.event_create(event, 0))) &&
           check(device, "record an event", cuda.event_record(*event, stream_of(device)));
}

static bool cuda_mark(struct device *device, int mark) {
    return record(device, &context_of(device)->marks[mark]);
}

static bool cuda_await(struct device *device, int mark) {
    context_of(device)->last_events[device->queue] = NULL;
    return check(device, "wait for an event",
                 cuda.stream_wait(stream_of(device), context_of(device)->marks[mark], 0));
}

static bool cuda_wait_for(struct device *device, int mark) {
    return check(device, "wait for an event", cuda.event_finish(context_of(device)->marks[mark]));
}

/* An event holds up the card for about 2 us. So a command that joins a busy stream gets none for
 * its start, which is the end of the one before it. */
static bool cuda_stamp(struct device *device, size_t command, bool after) {
    struct cuda_context *context = context_of(device);
    if (command == 0 && !after) {
        if (!record(device, &context->origin) ||
            !check(device, "wait for an event", cuda.event_finish(context->origin)))
            return false;
        context->origin_seconds = clock_seconds();
        memset(context->last_events, 0, sizeof context->last_events);
    }
    struct stamped *stamped = &context->commands[command % TIMELINE_POOL];
    void **last = &context->last_events[device->queue];
    if (after) {
        const bool recorded = record(device, &stamped->end);
        *last = stamped->end;
        return recorded;
    }
    stamped->queue = device->queue;
    stamped->queued = clock_seconds() - context->origin_seconds;
    stamped->follows = *last && cuda.event_query(*last) == CUDA_NOT_READY;
    return stamped->follows || record(device, &stamped->start);
}

static bool read_event(struct device *device, void *first, void *second, double *seconds) {
    float milliseconds = 0;
    const int code = cuda.event_milliseconds(&milliseconds, first, second);
    *seconds = 1e-3 * milliseconds;
    return check(device, "time events", code);
}

/* The driver does not tell when it submitted a command. */
static bool cuda_read_times(struct device *device, size_t command, struct command_times *times) {
    struct cuda_context *context = context_of(device);
    struct stamped *stamped = &context->commands[command % TIMELINE_POOL];
    struct read_end *before = &context->read_ends[stamped->queue];
    double length = 0;
    times->queued = stamped->queued;
    times->started = before->seconds;
    const bool read = check(device, "wait for an event", cuda.event_finish(stamped->end)) &&
                      (stamped->follows ||
                       read_event(device, context->origin, stamped->start, &times->started)) &&
                      read_event(device, stamped->follows ? before->event : stamped->start,
                                 stamped->end, &length);
    times->ended = times->started + length;
    /* The next command may need this event after its place in the pool is taken again. */
    void *spare = before->event;
    *before = (struct read_end){stamped->end, times->ended};
    stamped->end = spare;
    return read;
}

static bool cuda_count_kernels(struct device *device, const struct kernel_counting *counting,
                               struct error *error) {
    return profiler_count(context_of(device)->primary, context_of(device)->card.device, counting,
                          error);
}

static bool cuda_reaches(struct device *device, const struct device *peer) {
    (void)device; /* its context is the current one */
    return cuda.peer_enable(context_of(peer)->primary, 0) == 0;
}

static bool cuda_copy_from(struct device *device, void *buffer, const struct device *peer,
                           void *source, size_t bytes) {
    return check(device, "copy between cards",
                 cuda.peer_copy(buffer, context_of(device)->primary, source,
                                context_of(peer)->primary, bytes, stream_of(device)));
}

static bool cuda_finish(struct device *device) {
    for (int i = 0; i < DEVICE_QUEUES; i++) {
        if (!check(device, "finish", cuda.stream_finish(context_of(device)->streams[i])))
            return false;
    }
    return true;
}

const struct backend cuda_backend = {
    .name = "cuda",
    .list = cuda_list,
    .open = cuda_open,
    .close = cuda_close,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .allocate_host = cuda_allocate_host,
    .release_host = cuda_release_host,
    .upload = cuda_upload,
    .download = cuda_download,
    .fill = cuda_fill,
    .build = cuda_build,
    .builds_concurrently = true,
    .find_kernel = cuda_find_kernel,
    .discard = cuda_discard,
    .launch = cuda_launch,
    .multiply = cuda_multiply,
    .mark = cuda_mark,
    .await = cuda_await,
    .wait_for = cuda_wait_for,
    .finish = cuda_finish,
    .stamp = cuda_stamp,
    .read_times = cuda_read_times,
    .start_tracer = tracer_start,
    .stop_tracer = tracer_stop,
    .count_kernels = cuda_count_kernels,
    .reaches = cuda_reaches,
    .copy_from = cuda_copy_from,
};
