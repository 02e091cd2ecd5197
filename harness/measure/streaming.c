#include "harness/measure/streaming.h"

#include "base/clock.h"
#include "base/host_limits.h"
#include "base/list.h"
#include "base/sizes.h"
#include "base/statistics.h"

#include <stdlib.h>
#include <string.h>

enum { KERNEL_QUEUE, UPLOAD_QUEUE, DOWNLOAD_QUEUE };
enum { MOST_PIECES = 16, UPLOADED = 0, COMPUTED = MOST_PIECES };

struct stream {
    struct fetcher fetcher;
    struct job *job;
    const struct stream_calls *calls;
    size_t items, pieces;
    struct extent whole;              /* of the input */
    struct host_buffer input, output; /* the second has the arrivals one after another */
    size_t used;
    struct {
        size_t count;
        struct extent *items;
    } arrivals;
};

static struct piece piece_at(const struct stream *stream, size_t index) {
    return (struct piece){stream->items * index / stream->pieces,
                          stream->items * (index + 1) / stream->pieces};
}

/* Until there is a buffer for the outputs, it only adds up their bytes. What has no room is wrong,
 * and is missed by the check. */
static void fetch(struct fetcher *fetcher, struct extent output) {
    struct stream *stream = (struct stream *)fetcher;
    if (stream->output.data && stream->used + output.bytes > stream->output.bytes)
        return;
    if (stream->output.data)
        device_download(stream->job->device, &stream->job->buffers[output.buffer], output.offset,
                        (char *)stream->output.data + stream->used, output.bytes);
    *LIST_ADD(stream->arrivals) = output;
    stream->used += size_round_up(output.bytes, sizeof(uint32_t));
}

static void allocate(struct stream *stream) {
    struct job *job = stream->job;
    for (size_t i = 0; i < stream->pieces; i++) {
        const struct extent extent = stream->calls->sizes
                                         ? stream->calls->sizes(job->problem, piece_at(stream, i))
                                         : (struct extent){0};
        uint32_t *sizes = list_of(extent.bytes, 1);
        job_read(job, extent.buffer, extent.offset, sizes, extent.bytes);
        fetch(&stream->fetcher, extent);
        stream->calls->outputs(job->problem, piece_at(stream, i), sizes, &stream->fetcher);
        free(sizes);
    }
    device_allocate_host(job->device, stream->whole.bytes, &stream->input);
    device_allocate_host(job->device, stream->used + sizeof(uint32_t), &stream->output);
    device_download(job->device, &job->buffers[stream->whole.buffer], 0, stream->input.data,
                    stream->input.bytes);
    device_finish(job->device);
}

/* Everything but the downloads is queued first, so that no queue waits for the host. */
static double run_once(struct stream *stream) {
    struct job *job = stream->job;
    struct device *device = job->device;
    const uint32_t *sizes[MOST_PIECES] = {0};
    stream->used = stream->arrivals.count = 0;
    const double start = clock_seconds();
    for (int i = 0; i < (int)stream->pieces; i++) {
        const struct piece piece = piece_at(stream, (size_t)i);
        const struct extent input = stream->calls->input(job->problem, piece);
        device->queue = UPLOAD_QUEUE;
        device_upload(device, &job->buffers[stream->whole.buffer], input.offset,
                      (char *)stream->input.data + input.offset, input.bytes);
        device_mark(device, UPLOADED + i);
        device->queue = KERNEL_QUEUE;
        device_await(device, UPLOADED + i);
        stream->calls->run(job, piece);
        sizes[i] = (const uint32_t *)((char *)stream->output.data + stream->used);
        if (stream->calls->sizes)
            fetch(&stream->fetcher, stream->calls->sizes(job->problem, piece));
        device_mark(device, COMPUTED + i);
    }
    device->queue = DOWNLOAD_QUEUE;
    for (int i = 0; i < (int)stream->pieces; i++) {
        device_wait_for(device, COMPUTED + i);
        if (!device->failed)
            stream->calls->outputs(job->problem, piece_at(stream, (size_t)i), sizes[i],
                                   &stream->fetcher);
    }
    device->queue = KERNEL_QUEUE;
    device_finish(device);
    return clock_seconds() - start;
}

/* The device starts without the input. It is then given only what arrived, for the case to compare.
 */
static struct output_check check_once(struct stream *stream, struct prepared_job *prepared) {
    struct job *job = stream->job;
    job_reset(prepared);
    device_fill(job->device, &job->buffers[stream->whole.buffer], 0, JOB_POISON,
                stream->input.bytes);
    if (!device_finish(job->device))
        return (struct output_check){.complaint = ""};
    memset(stream->output.data, JOB_POISON, stream->output.bytes);
    run_once(stream);
    job_reset(prepared);
    const char *next = stream->output.data;
    FOR_EACH (arrival, stream->arrivals) {
        device_upload(job->device, &job->buffers[arrival->buffer], arrival->offset, next,
                      arrival->bytes);
        next += size_round_up(arrival->bytes, sizeof(uint32_t));
    }
    return job_check_outputs(prepared);
}

struct streamed job_stream(struct prepared_job *prepared, double budget_seconds) {
    struct job *job = &prepared->job;
    struct streamed streamed = {NAN, {.passed = true}};
    struct stream stream = {{fetch}, job, job->problem->bench->stream};
    if (!stream.calls || prepared->footprint.host_bytes > 0 ||
        job->device->info->runs_cpu_kernels || !text_equal(job->variant->name, "tuned"))
        return streamed;
    stream.items = stream.calls->items(job->problem);
    stream.whole = stream.calls->input(job->problem, (struct piece){0, stream.items});
    const size_t least = job->problem->size == SIZE_TINY ? 1 : stream.calls->least_items;
    stream.pieces = size_min(stream.items / least, MOST_PIECES);
    if (stream.pieces < 2 || stream.whole.bytes > host_memory_available() / 4)
        return streamed;
    activity_note(prepared->activity, "streaming");
    allocate(&stream);
    struct samples samples = {0};
    for (const double end = clock_seconds() + budget_seconds;
         !job->device->failed && samples.count < MAX_SAMPLES &&
         (samples.count < 3 || clock_seconds() < end);) {
        activity_note(prepared->activity, "streaming");
        samples.values[samples.count++] = run_once(&stream);
    }
    streamed = (struct streamed){estimate_median(&samples).median, check_once(&stream, prepared)};
    device_release_host(job->device, &stream.input);
    device_release_host(job->device, &stream.output);
    free(stream.arrivals.items);
    return streamed;
}
