#include "backends/device.h"

#include "base/files.h"
#include "base/text.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

#include <dlfcn.h>
#include <stdlib.h>

TestSuite(timeline, IN_SCRATCH_FOLDER);

enum { COMMANDS = TIMELINE_POOL + 100 };

static const char source[64];

static struct timeline record_more_than_the_pool(struct device *device, bool may_trace) {
    struct buffer buffer;
    struct timeline timeline = {.may_trace = may_trace};
    device_allocate(device, sizeof source, &buffer);
    timeline_start(&timeline, device);
    for (int i = 0; i < COMMANDS / 2; i++) {
        device_upload(device, &buffer, 0, source, sizeof source);
        device_fill(device, &buffer, 0, 1, 8);
    }
    cr_expect_eq(timeline.read, timeline.traced ? 0 : 100,
                 "only what the pool cannot hold is waited for");
    timeline_stop(device);
    cr_assert(device_finish(device), "%s", device->error.message);
    cr_assert_eq(timeline.count, COMMANDS);
    device_release(device, &buffer);
    keep(timeline.commands);
    return timeline;
}

static void expect_in_order(const struct device *device, struct timeline timeline) {
    const double resolution = 1e-5;
    const bool opencl = text_equal(device->info->backend, "opencl");
    const bool cuda = text_equal(device->info->backend, "cuda");
    for (size_t i = 1; i < COMMANDS; i++) {
        const struct timeline_command *command = &timeline.commands[i];
        cr_assert_str_eq(command->name, i % 2 ? "fill" : "upload");
        cr_assert_eq(command->bytes, i % 2 ? 8 : sizeof source);
        cr_assert(command->times.ended >= command->times.started &&
                      command->times.started + resolution >= command[-1].times.ended,
                  "%s, command %zu", device->info->handle, i);
        if (opencl || cuda || text_equal(device->info->backend, "cpu")) {
            cr_assert_eq(!isnan(command->times.queued), opencl || cuda);
            cr_assert_eq(!isnan(command->times.submitted), opencl);
        }
    }
    cr_expect_gt(timeline.commands[COMMANDS - 1].times.ended, 0);
}

static void record_both_ways(struct device *device) {
    expect_in_order(device, record_more_than_the_pool(device, false));
    expect_in_order(device, record_more_than_the_pool(device, true));
}

Test(timeline, every_command_has_its_times_in_order) {
    on_every_device(record_both_ways);
}

static void open_stand_in(struct device *device) {
    unsetenv("CUDA_HOME"); /* whose CUPTI would come first */
    cr_assert(dlopen(path_join(getenv("STAND_INS"), "cuda/libcuda.so.1"), RTLD_NOW));
    cr_assert(dlopen(path_join(getenv("STAND_INS"), "cupti/libcupti.so.15"), RTLD_NOW));
    cr_assert(device_open(device, devices_of("cuda").items), "%s", device->error.message);
}

static struct timeline record_on_stand_in(bool may_trace, bool in_order) {
    struct device device;
    open_stand_in(&device);
    const struct timeline timeline = record_more_than_the_pool(&device, may_trace);
    if (in_order)
        expect_in_order(&device, timeline);
    device_close(&device);
    return timeline;
}

Test(timeline, cuda_events_give_them_too) {
    cr_expect_not(record_on_stand_in(false, true).traced);
}

Test(timeline, cupti_gives_them_and_events_stand_in_when_it_is_busy) {
    cr_expect(record_on_stand_in(true, true).traced);
    setenv("CUPTI_BUSY", "1", 1);
    cr_expect_not(record_on_stand_in(true, true).traced);
}

static void record_after_a_lead_in(struct device *device) {
    struct buffer buffer;
    struct timeline timeline = {.may_trace = true};
    device_allocate(device, sizeof source, &buffer);
    timeline_start(&timeline, device);
    device_upload(device, &buffer, 0, source, sizeof source);
    timeline.lead_in = timeline.count;
    device_fill(device, &buffer, 0, 1, 8);
    timeline_stop(device);
    cr_assert(device_finish(device) && timeline.count == 1);
    cr_expect_str_eq(timeline.commands->name, "fill");
    cr_expect_eq(fmin(timeline.commands->times.queued, timeline.commands->times.started), 0);
    timeline_free(&timeline);
    device_release(device, &buffer);
}

Test(timeline, a_lead_in_is_dropped) {
    on_every_device(record_after_a_lead_in);
}

Test(timeline, a_lost_record_leaves_times_unknown_and_not_shifted) {
    setenv("CUPTI_LOSSY", "1", 1);
    const struct timeline timeline = record_on_stand_in(true, false);
    cr_expect(isnan(timeline.commands[1].times.started) && timeline.commands[1].times.queued > 0);
}

Test(timeline, without_the_rights_to_counters_it_says_how_to_get_them) {
    struct device device;
    struct error error;
    double value = 0;
    open_stand_in(&device);
    const struct kernel_counting counting = {(const char *[]){"dram__bytes.sum"}, 1, 1,
                                             .values = &value};
    cr_expect_not(device_count_kernels(&device, &counting, &error));
    expect_contains(error.message, "NVreg_RestrictProfilingToAdminUsers=0");
    cr_expect(device_finish(&device), "the device stays sound");
    device_close(&device);
}
