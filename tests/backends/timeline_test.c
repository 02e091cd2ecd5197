#include "backends/device.h"

#include "base/files.h"
#include "base/text.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

#include <dlfcn.h>
#include <stdlib.h>

TestSuite(timeline, IN_SCRATCH_FOLDER);

static void record_more_than_the_pool(struct device *device) {
    enum { COMMANDS = TIMELINE_POOL + 100 };
    static const char source[64];
    struct buffer buffer;
    struct timeline timeline = {0};
    device_allocate(device, sizeof source, &buffer);
    timeline_start(&timeline, device);
    for (int i = 0; i < COMMANDS / 2; i++) {
        device_upload(device, &buffer, 0, source, sizeof source);
        device_fill(device, &buffer, 0, 1, 8);
    }
    cr_expect_eq(timeline.read, 100, "only what the pool cannot hold is waited for");
    timeline_stop(device);
    cr_assert(device_finish(device), "%s", device->error.message);
    cr_assert_eq(timeline.count, COMMANDS);

    const double resolution = 1e-5;
    const bool queues = !text_equal(device->info->backend, "cpu");
    for (size_t i = 1; i < COMMANDS; i++) {
        const struct timeline_command *command = &timeline.commands[i];
        cr_assert_str_eq(command->name, i % 2 ? "fill" : "upload");
        cr_assert_eq(command->bytes, i % 2 ? 8 : sizeof source);
        cr_assert(command->times.ended >= command->times.started &&
                      command->times.started + resolution >= command[-1].times.ended,
                  "%s, command %zu", device->info->handle, i);
        cr_assert_eq(!isnan(command->times.queued), queues);
        cr_assert_eq(!isnan(command->times.submitted), text_equal(device->info->backend, "opencl"));
    }
    cr_expect_gt(timeline.commands[COMMANDS - 1].times.ended, 0);
    timeline_free(&timeline);
    device_release(device, &buffer);
}

Test(timeline, every_command_has_its_times_in_order) {
    on_every_device(record_more_than_the_pool);
}

Test(timeline, cuda_events_give_them_too) {
    cr_assert(dlopen(path_join(getenv("STAND_INS"), "cuda/libcuda.so.1").text, RTLD_NOW));
    struct device device;
    cr_assert(device_open(&device, devices_of("cuda").items), "%s", device.error.message);
    record_more_than_the_pool(&device);
    device_close(&device);
}
