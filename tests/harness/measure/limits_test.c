#include "harness/record/limits.h"

#include "backends/backend.h"
#include "base/text.h"
#include "harness/measure/card_counters.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

#include "base/sizes.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

TestSuite(limits, IN_SCRATCH_FOLDER);

static double rate_of(const void *context, const char *ceiling) {
    (void)context;
    return text_equal(ceiling, "fp32") ? 400 : text_equal(ceiling, "l1") ? NAN : 100;
}

static void expect_limit(struct detail kernel, const char *ceiling, double seconds) {
    kernel.memory_ceiling = "copy";
    kernel.seconds = 10;
    const struct need limit = kernel_limit(&kernel, false, (struct ceiling_rates){rate_of});
    cr_expect_str_eq(limit.ceiling, ceiling);
    cr_expect_float_eq(limit.seconds, seconds, 1e-12);
}

Test(limits, the_slowest_ceiling_binds) {
    expect_limit((struct detail){.memory_bytes = 300, .flops = 800, .calls = 1}, "copy", 3);
    expect_limit((struct detail){.memory_bytes = 100, .flops = 800}, "fp32", 2);
    expect_limit((struct detail){.instructions = 800, .shuffles = 300}, "integer", 4);
    expect_limit((struct detail){.local_bytes = 500, .l1_bytes = 900}, "local", 5);
    expect_limit((struct detail){.calls = 700}, "queue", 7);
    expect_limit((struct detail){.calls = 100}, "", 0);
}

Test(limits, each_kernel_of_a_pipeline_gets_its_own_beside_the_roof) {
    shrink_the_machine();
    expect_contains(succeed("archbench run jitter heat --size tiny --device cpu --tune-time 0 "
                            "--sample-time 0 --threads 1 --counters none --long --out run"),
                    "of limit");
    const struct csv_table kernels = read_csv("run/kernels.csv");
    const struct csv_table results = read_csv("run/results.csv");
    const size_t heat = row_with(&kernels, "kernel", "heat_tuned");
    cr_expect_eq(csv_cell_number(&kernels, heat, "memory_bytes"), 8.0 * 1089 * 65 * 20);
    const double edges =
        strtod(csv_cell(&results, row_with(&results, "case", "jitter"), "figures") + 6, NULL);
    const size_t keep = row_with(&kernels, "kernel", "jitter_keep");
    cr_expect_eq(csv_cell_number(&kernels, keep, "memory_bytes"), 4 * 100003 + 10 * edges);
    cr_expect_gt(csv_cell_number(&kernels, keep, "limit_share"), 0);
    expect_contains(succeed("cat run/report.html"), "What limits it");
}

Test(limits, every_case_counts_something_for_every_device) {
    const struct test_devices devices = devices_of("cpu");
    for (size_t i = 0; case_at(i); i++) {
        struct device device;
        struct prepared_job prepared;
        struct timeline timeline = {0};
        struct profile profile = {0};
        const struct problem *problem = solved_problem(case_at(i), NULL, "");
        const struct variant *tuned =
            problem->variants + (variant_named(case_at(i), "tuned") - case_at(i)->variants);
        cr_assert(device_open(&device, devices.items));
        job_open(&prepared, &device, problem, tuned, NULL);
        job_use_shape(&prepared, tuned->cpu_shapes[0]);
        job_reset(&prepared);
        timeline_start(&timeline, &device);
        job_run(&prepared, 1);
        timeline_stop(&device);
        profile_add_job(&profile, &timeline);
        const struct work work = case_at(i)->count(problem, tuned);
        profile_add_demands(&profile, &prepared.job, work);
        double bytes = 0;
        for (size_t j = 0; j < profile.count; j++)
            bytes += profile.entries[j].demand.bytes;
        cr_expect(bytes > 0 && isfinite(bytes), "%s", case_at(i)->name);
        timeline_free(&timeline);
        job_close(&prepared);
        device_close(&device);
    }
}

/* The counters are of a run with --counters usual, in the reference run's launch shapes. */
Test(limits, the_counts_behind_the_h100s_limits_agree_with_its_counters) {
    static const struct {
        const char *limits, *count, *metric;
        double each;
    } kinds[] = {{"read copy update", "memory_bytes", "dram__bytes.sum", 1},
                 {"integer", "instructions", "smsp__inst_executed.sum", 32},
                 {"local", "local_bytes", "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", 128},
                 {"l1", "l1_bytes", "l1tex__t_bytes.sum", 1}};
    const struct csv_table counters =
        csv_from(0, "cat \"$SOURCE/tests/harness/measure/h100-counters.csv\"");
    const struct csv_table kernels =
        csv_from(0, "grep -E '^case|,cuda0,' \"$SOURCE/results/reference/h100-host/kernels.csv\"");
    size_t checked = 0;
    for (size_t i = 0; i < counters.row_count * kernels.row_count * COUNT_OF(kinds); i++) {
        const size_t kind = i % COUNT_OF(kinds);
        const size_t kernel = i / COUNT_OF(kinds) % kernels.row_count;
        const size_t counted = i / COUNT_OF(kinds) / kernels.row_count;
        const char *name = csv_cell(&kernels, kernel, "kernel");
        if (!text_equal(name, csv_cell(&counters, counted, "kernel")) ||
            !text_equal(csv_cell(&kernels, kernel, "case"), csv_cell(&counters, counted, "case")) ||
            !text_has_word(kinds[kind].limits, csv_cell(&kernels, kernel, "limit")))
            continue;
        const double ratio =
            csv_cell_number(&kernels, kernel, kinds[kind].count) /
            (kinds[kind].each * csv_cell_number(&counters, counted, kinds[kind].metric));
        cr_expect_float_eq(ratio, 1, 0.15, "%s: %.2f", name, ratio);
        checked++;
    }
    cr_expect_eq(checked, 20);
}

/* Launch n lasts n + 1, moves 10 bytes, and has a share of n. */
static bool count_made_up(struct device *device, const struct kernel_counting *counting,
                          struct error *error) {
    (void)device;
    (void)error;
    for (size_t i = 0; i < counting->launches; i++)
        memcpy(counting->values + 3 * i, (double[]){(double)i + 1, 10, (double)i},
               3 * sizeof(double));
    return true;
}

Test(limits, a_cards_counters_add_up_for_each_kernel_and_shares_go_by_time) {
    struct device device;
    cr_assert(device_open(&device, devices_of("cpu").items));
    struct backend counting = *device.backend;
    const struct problem *problem = solved_problem(case_named("heat"), NULL, "steps=3");
    struct prepared_job prepared;
    job_open(&prepared, &device, problem, problem->variants, NULL);
    job_use_shape(&prepared, "");
    job_reset(&prepared);
    struct counter_plan plan;
    cr_assert(counters_choose(&plan, "dram__bytes.sum,x__hits.pct", &(struct error){""}));
    const struct profile profile = {2, {{"other"}, {"heat_naive"}}};
    static struct card_counts counts;
    card_counters_measure(&prepared, &plan, &profile, &counts);
    expect_contains(counts.lack, "only CUDA");
    counting.count_kernels = count_made_up;
    device.backend = &counting;
    card_counters_measure(&prepared, &plan, &profile, &counts);
    cr_expect(counts.values[0][1] == 0 && counts.values[1][0] == 6 && counts.values[1][1] == 30);
    cr_expect_float_eq(counts.values[1][2], (0 * 1 + 1 * 2 + 2 * 3) / 6.0, 1e-12);
    job_close(&prepared);
    device_close(&device);
}

Test(limits, only_the_users_own_video_stays_on_the_host_and_only_as_much_as_must) {
    const struct problem *own = solved_problem(case_named("mjpeg"), NULL, "frames=40");
    const struct variant *tuned = variant_named(own->bench, "tuned");
    struct device_info card = {.reaches_host_memory = true,
                               .memory_bytes = SIZE_MAX / 2,
                               .largest_buffer_bytes = SIZE_MAX};
    const struct footprint whole = job_footprint(own, tuned, &card);
    cr_expect_eq(whole.host_bytes, 0);
    card.largest_buffer_bytes = whole.largest_buffer_bytes - 1;
    const struct footprint small_buffers = job_footprint(own, tuned, &card);
    cr_expect(small_buffers.host_bytes >= whole.largest_buffer_bytes &&
              small_buffers.device_bytes > 40UL * 3 * 421 * 135);
    card.largest_buffer_bytes = SIZE_MAX;
    card.memory_bytes = whole.device_bytes;
    const struct footprint part = job_footprint(own, tuned, &card);
    cr_expect(part.host_bytes > 0 && part.device_bytes > 40UL * 3 * 421 * 135);
    card.memory_bytes = 100000;
    const struct footprint all = job_footprint(own, tuned, &card);
    cr_expect(all.device_bytes < 100000 && all.device_bytes + all.host_bytes == whole.device_bytes);
    cr_expect_eq(job_footprint(solved_problem(own->bench, NULL, ""), tuned, &card).host_bytes, 0);
}
