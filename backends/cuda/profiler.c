#include "backends/cuda/profiler.h"

#include "backends/cuda/api.h"
#include "backends/cuda/profiler_calls.h"
#include "base/library.h"
#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"

#include <stdlib.h>

enum { MOST_PASSES = 100 };

static struct {
    int (*begin)(struct profiler_plain *);
    int (*chip)(struct profiler_chip *);
    int (*availability)(struct profiler_availability *);
    int (*open_host)(struct profiler_host *);
    int (*close_host)(struct profiler_object *);
    int (*add_metrics)(struct profiler_metrics *);
    int (*config_size)(struct profiler_size *);
    int (*config)(struct profiler_image *);
    int (*evaluate)(struct profiler_values *);
    int (*enable)(struct profiler_enable *);
    int (*disable)(struct profiler_object *);
    int (*data_size)(struct profiler_data_size *);
    int (*clear_data)(struct profiler_image *);
    int (*configure)(struct profiler_config *);
    int (*start)(struct profiler_object *);
    int (*stop)(struct profiler_stop *);
    int (*decode)(struct profiler_size *);
    int (*ranges)(struct profiler_ranges *);
    int (*explain)(int code, const char **text);
} cupti;

static const struct library_symbol symbols[] = {
    {"cuptiProfilerInitialize", &cupti.begin},
    {"cuptiDeviceGetChipName", &cupti.chip},
    {"cuptiProfilerGetCounterAvailability", &cupti.availability},
    {"cuptiProfilerHostInitialize", &cupti.open_host},
    {"cuptiProfilerHostDeinitialize", &cupti.close_host},
    {"cuptiProfilerHostConfigAddMetrics", &cupti.add_metrics},
    {"cuptiProfilerHostGetConfigImageSize", &cupti.config_size},
    {"cuptiProfilerHostGetConfigImage", &cupti.config},
    {"cuptiProfilerHostEvaluateToGpuValues", &cupti.evaluate},
    {"cuptiRangeProfilerEnable", &cupti.enable},
    {"cuptiRangeProfilerDisable", &cupti.disable},
    {"cuptiRangeProfilerGetCounterDataSize", &cupti.data_size},
    {"cuptiRangeProfilerCounterDataImageInitialize", &cupti.clear_data},
    {"cuptiRangeProfilerSetConfig", &cupti.configure},
    {"cuptiRangeProfilerStart", &cupti.start},
    {"cuptiRangeProfilerStop", &cupti.stop},
    {"cuptiRangeProfilerDecodeData", &cupti.decode},
    {"cuptiRangeProfilerGetCounterDataInfo", &cupti.ranges},
    {"cuptiGetResultString", &cupti.explain},
};

struct session {
    const struct kernel_counting *counting;
    struct error *error;
    struct profiler_availability available;
    struct profiler_host host;
    struct profiler_enable target;
    struct profiler_image config, data;
};

static bool load_from(const char *folder, int major, struct error *error) {
    return library_load(text_format("%slibcupti.so.%d", folder, major), symbols, COUNT_OF(symbols),
                        error);
}

static bool succeeded(const struct session *session, const char *action, int code) {
    if (code == PROFILER_NO_RIGHTS)
        return FAIL(session->error,
                    "the driver keeps the card's counters for root; run as root, or have root put "
                    "`options nvidia NVreg_RestrictProfilingToAdminUsers=0` in a file of "
                    "/etc/modprobe.d and reboot. A container needs --cap-add SYS_ADMIN");
    if (code == PROFILER_NO_RIGHTS_AS_GUEST)
        return FAIL(session->error, "this virtual card may not read counters; have the host's "
                                    "owner set its vGPU parameter enable_profiling");
    const char *text = NULL;
    if (code != 0)
        cupti.explain(code, &text);
    return code == 0 ||
           FAIL(session->error, "CUPTI cannot %s: %s (%d)", action, text_or_empty(text), code);
}

static bool open_host(struct session *session, void *context, int ordinal) {
    struct profiler_chip chip = {sizeof chip, .device = (size_t)ordinal};
    struct profiler_availability *available = &session->available;
    *available = (struct profiler_availability){sizeof *available, .context = context};
    if (!succeeded(session, "start",
                   cupti.begin(&(struct profiler_plain){sizeof(struct profiler_plain)})) ||
        !succeeded(session, "name the chip", cupti.chip(&chip)) ||
        !succeeded(session, "find the counters", cupti.availability(available)))
        return false;
    available->image = list_of(available->bytes, 1);
    session->host =
        (struct profiler_host){sizeof session->host, .chip = chip.name, available->image};
    return succeeded(session, "find the counters", cupti.availability(available)) &&
           succeeded(session, "describe the chip", cupti.open_host(&session->host));
}

/* One at a time, so that a wrong one is named. */
static bool choose_metrics(struct session *session) {
    const struct kernel_counting *counting = session->counting;
    for (size_t i = 0; i < counting->metric_count; i++) {
        struct profiler_metrics metric = {sizeof metric, NULL, session->host.object,
                                          &counting->metrics[i], 1};
        if (!succeeded(session, text_format("count %s", counting->metrics[i]),
                       cupti.add_metrics(&metric)))
            return false;
    }
    struct profiler_size size = {sizeof size, NULL, session->host.object};
    if (!succeeded(session, "plan the passes", cupti.config_size(&size)))
        return false;
    session->config = (struct profiler_image){sizeof session->config, NULL, session->host.object,
                                              size.number, list_of(size.number, 1)};
    return succeeded(session, "plan the passes", cupti.config(&session->config));
}

static bool open_target(struct session *session, void *context) {
    const struct kernel_counting *counting = session->counting;
    session->target = (struct profiler_enable){sizeof session->target, NULL, context};
    if (!succeeded(session, "take the counters", cupti.enable(&session->target)))
        return false;
    struct profiler_data_size size = {sizeof size,
                                      NULL,
                                      session->target.object,
                                      counting->metrics,
                                      counting->metric_count,
                                      counting->launches,
                                      (uint32_t)counting->launches};
    if (!succeeded(session, "size the counts", cupti.data_size(&size)))
        return false;
    session->data = (struct profiler_image){sizeof session->data, NULL, session->target.object,
                                            size.bytes, list_of(size.bytes, 1)};
    return succeeded(session, "clear the counts", cupti.clear_data(&session->data));
}

/* The whole job is run for each pass. Replaying a kernel alone would empty the caches for it. */
static bool run_passes(struct session *session) {
    const struct kernel_counting *counting = session->counting;
    void *object = session->target.object;
    struct profiler_config config = {offsetof(struct profiler_config, level) + sizeof config.level,
                                     NULL,
                                     object,
                                     session->config.bytes,
                                     session->config.image,
                                     session->data.bytes,
                                     session->data.image,
                                     PROFILER_RANGE_OF_KERNEL,
                                     PROFILER_USER_REPLAY,
                                     counting->launches,
                                     1,
                                     1,
                                     0,
                                     1};
    struct profiler_stop stop = {offsetof(struct profiler_stop, is_done) + sizeof stop.is_done,
                                 NULL, object};
    if (!succeeded(session, "set the counters", cupti.configure(&config)))
        return false;
    for (int pass = 0; !stop.is_done && pass < MOST_PASSES; pass++) {
        counting->prepare(counting->context);
        if (!succeeded(session, "start a pass",
                       cupti.start(&(struct profiler_object){sizeof(struct profiler_object), NULL,
                                                             object})))
            return false;
        counting->run(counting->context);
        if (!succeeded(session, "end a pass", cupti.stop(&stop)) ||
            !succeeded(
                session, "read a pass",
                cupti.decode(&(struct profiler_size){sizeof(struct profiler_size), NULL, object})))
            return false;
    }
    return stop.is_done || FAIL(session->error, "these metrics take over %d passes", MOST_PASSES);
}

static bool evaluate(const struct session *session) {
    const struct kernel_counting *counting = session->counting;
    struct profiler_ranges ranges = {sizeof ranges, NULL, session->data.image, session->data.bytes};
    bool done = succeeded(session, "list the kernels", cupti.ranges(&ranges)) &&
                (ranges.count == counting->launches ||
                 FAIL(session->error, "CUPTI counted %zu of %zu launches", ranges.count,
                      counting->launches));
    for (size_t i = 0; done && i < ranges.count; i++) {
        struct profiler_values values = {sizeof values,
                                         NULL,
                                         session->host.object,
                                         ranges.data,
                                         ranges.bytes,
                                         i,
                                         counting->metrics,
                                         counting->metric_count,
                                         counting->values + i * counting->metric_count};
        done = succeeded(session, "work out the metrics", cupti.evaluate(&values));
    }
    return done;
}

bool profiler_count(void *context, int ordinal, const struct kernel_counting *counting,
                    struct error *error) {
    int version = 0;
    cuda.driver_version(&version);
    if (!toolkit_search(load_from, version / 1000, error))
        return FAIL(error,
                    "the card's counters need CUPTI 12.6 or later; install that CUDA toolkit, "
                    "or set CUDA_HOME to one");
    struct session session = {counting, error};
    const bool counted = open_host(&session, context, ordinal) && choose_metrics(&session) &&
                         open_target(&session, context) && run_passes(&session) &&
                         evaluate(&session);
    if (session.target.object)
        cupti.disable(
            &(struct profiler_object){sizeof(struct profiler_object), NULL, session.target.object});
    if (session.host.object)
        cupti.close_host(
            &(struct profiler_object){sizeof(struct profiler_object), NULL, session.host.object});
    free(session.available.image);
    free(session.config.image);
    free(session.data.image);
    return counted;
}
