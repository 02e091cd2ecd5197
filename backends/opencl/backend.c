/* Any OpenCL 1.2 device. */
#include "backends/backend.h"

#include "backends/opencl/api.h"
#include "backends/opencl/discovery.h"
#include "base/sizes.h"
#include "base/text.h"

#include <stdlib.h>

extern const char opencl_dialect[];

struct opencl_context {
    cl_device_id id;
    cl_context context;
    cl_command_queue queues[DEVICE_QUEUES];
    cl_event marks[DEVICE_MARKS];
    cl_event commands[TIMELINE_POOL];
    cl_kernel far_fill;   /* built when first needed */
    cl_event *next_event; /* where the command being recorded leaves its event; or NULL */
    cl_ulong origin;      /* a double cannot hold the clock's nanoseconds since 1970 */
};

static struct opencl_context *context_of(const struct device *device) {
    return device->context;
}

static cl_command_queue queue_of(const struct device *device) {
    return context_of(device)->queues[device->queue];
}

static cl_event *event_of(const struct device *device) {
    return context_of(device)->next_event;
}

static void forget(cl_event *event) {
    if (*event)
        cl.ReleaseEvent(*event);
    *event = NULL;
}

static bool check(struct device *device, const char *action, cl_int code) {
    return opencl_succeeded(code, action, &device->error);
}

static bool opencl_open(struct device *device) {
    struct opencl_context *context = device->context = calloc(1, sizeof *context);
    if (!context)
        return FAIL(&device->error, "out of memory");
    if (!opencl_find(device->info, &context->id, &device->error))
        return false;
    cl_int code = CL_SUCCESS;
    context->context = cl.CreateContext(NULL, 1, &context->id, NULL, NULL, &code);
    for (int i = 0; i < DEVICE_QUEUES && code == CL_SUCCESS; i++)
        context->queues[i] =
            cl.CreateCommandQueue(context->context, context->id, CL_QUEUE_PROFILING_ENABLE, &code);
    return check(device, "open the device", code);
}

static void opencl_close(struct device *device) {
    struct opencl_context *context = context_of(device);
    for (int i = 0; i < DEVICE_MARKS; i++)
        forget(&context->marks[i]);
    for (int i = 0; i < TIMELINE_POOL; i++)
        forget(&context->commands[i]);
    if (context->far_fill)
        cl.ReleaseKernel(context->far_fill);
    for (int i = 0; i < DEVICE_QUEUES && context->queues[i]; i++)
        cl.ReleaseCommandQueue(context->queues[i]);
    if (context->context)
        cl.ReleaseContext(context->context);
    free(context);
}

/* NVIDIA's driver moves any other buffer to the card, so it has a call of its own for this. */
static cl_mem create_on_host(const struct opencl_context *context, size_t bytes, cl_int *code) {
    enum { NVIDIA_LOCATION_HOST = 1 };
    cl_platform_id platform = NULL;
    cl.GetDeviceInfo(context->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    const union {
        void *address;
        cl_mem (*create)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
    } nvidia = {cl.GetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV")};
    return nvidia.create
               ? nvidia.create(context->context, CL_MEM_READ_WRITE, NVIDIA_LOCATION_HOST, bytes,
                               NULL, code)
               : cl.CreateBuffer(context->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes,
                                 NULL, code);
}

static bool opencl_allocate(struct device *device, struct buffer *buffer) {
    const struct opencl_context *context = context_of(device);
    cl_int code = CL_SUCCESS;
    buffer->handle = buffer->is_on_host ? create_on_host(context, buffer->bytes, &code)
                                        : cl.CreateBuffer(context->context, CL_MEM_READ_WRITE,
                                                          buffer->bytes, NULL, &code);
    return check(device, "allocate", code);
}

static void opencl_release(struct device *device, struct buffer *buffer) {
    (void)device;
    cl.ReleaseMemObject(buffer->handle);
}

/* Drivers pin the memory behind a mapped CL_MEM_ALLOC_HOST_PTR buffer. */
static bool opencl_allocate_host(struct device *device, struct host_buffer *buffer) {
    cl_int code = CL_SUCCESS;
    buffer->handle =
        cl.CreateBuffer(context_of(device)->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                        buffer->bytes, NULL, &code);
    if (code == CL_SUCCESS)
        buffer->data =
            cl.EnqueueMapBuffer(queue_of(device), buffer->handle, CL_TRUE,
                                CL_MAP_READ | CL_MAP_WRITE, 0, buffer->bytes, 0, NULL, NULL, &code);
    return check(device, "allocate pinned memory", code);
}

static void opencl_release_host(struct device *device, struct host_buffer *buffer) {
    if (buffer->data) {
        cl.EnqueueUnmapMemObject(queue_of(device), buffer->handle, buffer->data, 0, NULL, NULL);
        cl.Finish(queue_of(device));
    }
    cl.ReleaseMemObject(buffer->handle);
}

static bool opencl_upload(struct device *device, void *buffer, size_t offset, const void *source,
                          size_t bytes) {
    return check(device, "upload",
                 cl.EnqueueWriteBuffer(queue_of(device), buffer, CL_FALSE, offset, bytes, source, 0,
                                       NULL, event_of(device)));
}

static bool opencl_download(struct device *device, void *buffer, size_t offset, void *destination,
                            size_t bytes) {
    return check(device, "download",
                 cl.EnqueueReadBuffer(queue_of(device), buffer, CL_FALSE, offset, bytes,
                                      destination, 0, NULL, event_of(device)));
}

/* NVIDIA's driver hangs or loses the queue when a fill reaches far into a buffer, so a kernel does
 * those. */
static bool build_far_fill(struct device *device) {
    static const char *text =
        "kernel void fill(global uchar *bytes, ulong first, ulong end, uchar value) {"
        "    for (ulong i = first + get_global_id(0); i < end; i += get_global_size(0))"
        "        bytes[i] = value;"
        "}";
    struct opencl_context *context = context_of(device);
    cl_int code = CL_SUCCESS;
    cl_program program = cl.CreateProgramWithSource(context->context, 1, &text, NULL, &code);
    if (code == CL_SUCCESS)
        code = cl.BuildProgram(program, 1, &context->id, "", NULL, NULL);
    if (code == CL_SUCCESS)
        context->far_fill = cl.CreateKernel(program, "fill", &code);
    if (program)
        cl.ReleaseProgram(program);
    return check(device, "build the kernel that fills", code);
}

static bool fill_far(struct device *device, cl_mem buffer, cl_ulong first, cl_uchar value,
                     size_t bytes) {
    if (!context_of(device)->far_fill && !build_far_fill(device))
        return false;
    cl_kernel kernel = context_of(device)->far_fill;
    const cl_ulong end = first + bytes;
    const size_t items = size_min(size_round_up(bytes, KIB), GIB);
    return check(device, "fill", cl.SetKernelArg(kernel, 0, sizeof(cl_mem), &buffer)) &&
           check(device, "fill", cl.SetKernelArg(kernel, 1, sizeof first, &first)) &&
           check(device, "fill", cl.SetKernelArg(kernel, 2, sizeof end, &end)) &&
           check(device, "fill", cl.SetKernelArg(kernel, 3, sizeof value, &value)) &&
           check(device, "fill",
                 cl.EnqueueNDRangeKernel(queue_of(device), kernel, 1, NULL, &items, NULL, 0, NULL,
                                         event_of(device)));
}

static bool opencl_fill(struct device *device, void *buffer, size_t offset, unsigned char value,
                        size_t bytes) {
    if (offset + bytes >= 2 * GIB)
        return fill_far(device, buffer, offset, value, bytes);
    const cl_uint pattern = value * 0x01010101U;
    const size_t pattern_bytes = (offset | bytes) % sizeof pattern == 0 ? sizeof pattern : 1;
    return check(device, "fill",
                 cl.EnqueueFillBuffer(queue_of(device), buffer, &pattern, pattern_bytes, offset,
                                      bytes, 0, NULL, event_of(device)));
}

static void explain_build_failure(struct device *device, cl_program program) {
    cl_device_id id = context_of(device)->id;
    size_t bytes = 0;
    cl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log)
        cl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    error_set(&device->error, "OpenCL cannot compile the kernels: %s",
              log ? kernels_first_error(log) : "no log");
    free(log);
}

/* NVIDIA's compiler does not tell a kernel which instructions the card has. */
static const char *build_options(cl_device_id id, const struct program *program) {
    enum { NVIDIA_MAJOR = 0x4000, NVIDIA_MINOR };
    cl_uint major = 0;
    cl_uint minor = 0;
    cl.GetDeviceInfo(id, NVIDIA_MAJOR, sizeof major, &major, NULL);
    cl.GetDeviceInfo(id, NVIDIA_MINOR, sizeof minor, &minor, NULL);
    const int registers = constants_registers(&program->constants, program->source);
    return text_format(
        "-cl-std=CL1.2 -cl-denorms-are-zero -w -DNVIDIA_ARCHITECTURE=%u%s", 10 * major + minor,
        major > 0 && registers > 0 ? text_format(" -cl-nv-maxrregcount=%d", registers) : "");
}

static bool opencl_build(struct device *device, struct program *program) {
    struct opencl_context *context = context_of(device);
    char *text = kernels_assemble(program->source, &program->constants, opencl_dialect);
    if (!text)
        return FAIL(&device->error, "out of memory");
    cl_int code = CL_SUCCESS;
    program->handle =
        cl.CreateProgramWithSource(context->context, 1, (const char **)&text, NULL, &code);
    free(text);
    if (!check(device, "take the kernels", code))
        return false;
    code = cl.BuildProgram(program->handle, 1, &context->id, build_options(context->id, program),
                           NULL, NULL);
    if (code != CL_SUCCESS)
        explain_build_failure(device, program->handle);
    return code == CL_SUCCESS;
}

static bool opencl_find_kernel(struct device *device, const struct program *program,
                               const char *name, void **kernel) {
    cl_int code = CL_SUCCESS;
    *kernel = cl.CreateKernel(program->handle, name, &code);
    return check(device, "find the kernel", code);
}

static void opencl_discard(struct device *device, struct program *program) {
    (void)device;
    for (size_t i = 0; i < program->kernel_count; i++)
        cl.ReleaseKernel(program->kernels[i].handle);
    cl.ReleaseProgram(program->handle);
}

static bool opencl_launch(struct device *device, const struct program *program, void *kernel,
                          const struct launch *launch) {
    (void)program;
    cl_int code = CL_SUCCESS;
    cl_uint count = 0;
    for (; code == CL_SUCCESS && count < MAX_LAUNCH_BUFFERS && launch->buffers[count]; count++)
        code = cl.SetKernelArg(kernel, count, sizeof(cl_mem), &launch->buffers[count]->handle);
    if (code == CL_SUCCESS && launch->arguments)
        code = cl.SetKernelArg(kernel, count, launch->argument_bytes, launch->arguments);
    const size_t items = launch->groups * launch->group_size;
    return check(device, "pass the arguments", code) &&
           check(device, "launch",
                 cl.EnqueueNDRangeKernel(queue_of(device), kernel, 1, NULL, &items,
                                         &launch->group_size, 0, NULL, event_of(device)));
}

static bool opencl_mark(struct device *device, int mark) {
    cl_event *event = &context_of(device)->marks[mark];
    forget(event);
    return check(device, "mark", cl.EnqueueMarkerWithWaitList(queue_of(device), 0, NULL, event));
}

/* An event that was never flushed to the device may never complete for another queue. */
static bool flush(struct device *device) {
    for (int i = 0; i < DEVICE_QUEUES; i++) {
        if (!check(device, "flush", cl.Flush(context_of(device)->queues[i])))
            return false;
    }
    return true;
}

static bool opencl_await(struct device *device, int mark) {
    const cl_event *event = &context_of(device)->marks[mark];
    return flush(device) && check(device, "wait for a mark",
                                  cl.EnqueueBarrierWithWaitList(queue_of(device), 1, event, NULL));
}

static bool opencl_wait_for(struct device *device, int mark) {
    return flush(device) &&
           check(device, "wait for a mark", cl.WaitForEvents(1, &context_of(device)->marks[mark]));
}

static bool opencl_stamp(struct device *device, size_t command, bool after) {
    struct opencl_context *context = context_of(device);
    context->next_event = after ? NULL : &context->commands[command % TIMELINE_POOL];
    if (context->next_event)
        forget(context->next_event);
    return true;
}

static bool opencl_read_times(struct device *device, size_t command, struct command_times *times) {
    static const cl_profiling_info moments[] = {
        CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START,
        CL_PROFILING_COMMAND_END};
    double *const seconds[] = {&times->queued, &times->submitted, &times->started, &times->ended};
    struct opencl_context *context = context_of(device);
    cl_event *event = &context->commands[command % TIMELINE_POOL];
    if (!check(device, "wait for a command", cl.WaitForEvents(1, event)))
        return false;
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        cl_ulong nanoseconds = 0;
        cl.GetEventProfilingInfo(*event, moments[i], sizeof nanoseconds, &nanoseconds, NULL);
        context->origin = context->origin ? context->origin : nanoseconds;
        if (nanoseconds)
            *seconds[i] = 1e-9 * (double)(cl_long)(nanoseconds - context->origin);
    }
    forget(event);
    return true;
}

static bool opencl_finish(struct device *device) {
    for (int i = 0; i < DEVICE_QUEUES; i++) {
        if (!check(device, "finish", cl.Finish(context_of(device)->queues[i])))
            return false;
    }
    return true;
}

const struct backend opencl_backend = {
    .name = "opencl",
    .list = opencl_list,
    .open = opencl_open,
    .close = opencl_close,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .allocate_host = opencl_allocate_host,
    .release_host = opencl_release_host,
    .upload = opencl_upload,
    .download = opencl_download,
    .fill = opencl_fill,
    .build = opencl_build,
    .builds_concurrently = true,
    .find_kernel = opencl_find_kernel,
    .discard = opencl_discard,
    .launch = opencl_launch,
    .mark = opencl_mark,
    .await = opencl_await,
    .wait_for = opencl_wait_for,
    .finish = opencl_finish,
    .stamp = opencl_stamp,
    .read_times = opencl_read_times,
};
