#include "base/random.h"
#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/devices.h"
#include "tests/support/migrations.h"
#include "tests/support/shell.h"
#include "tests/support/traces.h"

#include <stdlib.h>
#include <string.h>

TestSuite(rtm_shot, IN_SCRATCH_FOLDER);

enum { WIDTH = 121, DEPTH = 60, REFLECTOR = 40 };

static double figure(const char *key) {
    const struct csv_table results = read_csv("run/results.csv");
    const char *found = strstr(csv_cell(&results, 0, "figures"), key);
    cr_assert(found, "%s", key);
    return strtod(found + strlen(key) + 1, NULL);
}

static void write_two_layers(const char *path, double upper, double lower) {
    static double model[DEPTH * WIDTH];
    for (size_t i = 0; i < COUNT_OF(model); i++)
        model[i] = i / WIDTH < REFLECTOR ? upper : lower;
    write_array(path, model, DEPTH, WIDTH);
}

static const char *const schemes[] = {"edges",     "store",      "compress",
                                      "subsample", "checkpoint", "random"};
enum { SCHEME_COUNT = COUNT_OF(schemes) };

static void expect_every_scheme_right(const char *grid) {
    for (size_t i = 0; i < 3UL * SCHEME_COUNT; i++) {
        const char *settings =
            text_format("%s medium=%s scheme=%s", grid,
                        ((const char *[]){"iso", "vti", "tti"})[i % 3], schemes[i / 3]);
        const struct problem *problem = solved_problem(case_named("rtm-shot"), NULL, settings);
        struct test_devices devices = devices_of(NULL);
        for (size_t j = 0; j < devices.count; j++) {
            /* The stencil tests cover the rest; here they would take minutes. */
            struct device_info *info = &devices.items[j];
            const bool slow =
                info->is_host_cpu && !info->runs_cpu_kernels && i % 3 > 0 && problem->values[1] > 1;
            if (!slow && (!info->runs_cpu_kernels || j == 0))
                expect_right(problem, (struct test_devices){1, info}, false);
        }
    }
}

Test(rtm_shot, every_scheme_is_right_in_every_medium_in_3d) {
    expect_every_scheme_right("nx=9 ny=5 nz=15 border=4 steps=130");
}

Test(rtm_shot, every_scheme_is_right_in_every_medium_in_2d) {
    expect_every_scheme_right("nx=45 ny=1 nz=33 steps=257");
}

Test(rtm_shot, schemes_trade_storage_for_error_and_report_both) {
    write_two_layers("model.npy", 2000, 2600);
    const struct array stored = migrate("--input model.npy --set steps=600 --set scheme=store");
    const double storage = figure("storage_bytes");
    cr_expect_eq(storage, 4.0 * WIDTH * DEPTH * 600);
    cr_expect_eq(
        rms_gap(stored, migrate("--input model.npy --set steps=600 --set scheme=checkpoint")), 0);
    cr_expect_lt(figure("storage_bytes"), storage / 4);
    cr_expect_lt(rms_gap(stored, migrate("--input model.npy --set steps=600")), 1e-5);
    cr_expect_eq(figure("storage_bytes"), 4.0 * ((WIDTH + 8) * (DEPTH + 8) - WIDTH * DEPTH) * 598);

    static const char *const lossy[] = {"compress", "subsample", "random"};
    for (size_t i = 0; i < COUNT_OF(lossy); i++) {
        const char *options =
            text_format("--input model.npy --set steps=600 --set scheme=%s", lossy[i]);
        const double gap = rms_gap(stored, migrate(options));
        cr_expect(gap > 1e-5 && gap < (i < 2 ? 0.05 : 1), "%s: %g", lossy[i], gap);
        cr_expect_float_eq(figure("image_rms_error"), gap, 0.02 * gap, "%s", lossy[i]);
        cr_expect_lt(figure("storage_bytes"), storage / 3.9, "%s", lossy[i]);
    }
}

Test(rtm_shot, a_flat_reflector_images_within_a_cell_of_its_depth) {
    write_two_layers("model.npy", 2000, 2600);
    const struct array single = migrate("--input model.npy");
    cr_assert(single.dimensions == 2 && single.shape[0] == DEPTH && single.shape[1] == WIDTH);
    cr_expect_float_eq(brightest_depth(single), REFLECTOR - 0.5, 1);
    const struct array stack = migrate("--input model.npy --set shots=5");
    cr_expect_float_eq(brightest_depth(stack), REFLECTOR - 0.5, 1);
    cr_expect_gt(rms_gap(single, stack), 0.5);

    write_two_layers("epsilon.npy", 0.2, 0.2);
    cr_expect_float_eq(brightest_depth(migrate(
                           "--input model.npy --set epsilon=epsilon.npy --set delta=epsilon.npy")),
                       REFLECTOR - 0.5, 1);
    cr_expect_float_eq(brightest_depth(migrate(
                           "--set nx=41 --set ny=41 --set nz=24 --set border=16 --set steps=230")),
                       9.5, 1);
}

/* In 2-D, a line source's wavelet is turned by 45 degrees and its image is a little broader. */
Test(rtm_shot, the_users_records_image_the_reflector_that_made_them) {
    write_two_layers("smooth.npy", 2000, 2000);
    for (int i = 0; i < 2 * 61; i++) {
        const int source = i < 61 ? 550 : 650;
        const int receiver = i % 61 * 20;
        float samples[200];
        for (size_t n = 0; n < COUNT_OF(samples); n++) {
            const double phase =
                M_PI * 25 * (0.004 * (double)n - hypot(receiver - source, 2 * 300) / 2000);
            samples[n] = (float)(1e12 * (1 - 2 * phase * phase) * exp(-fmin(phase * phase, 80)));
        }
        append_trace("shots.su", (struct test_trace){0, 0, 0, 4000, COUNT_OF(samples), samples,
                                                     source, receiver});
    }
    cr_expect_float_eq(brightest_depth(migrate("--input smooth.npy --set records=shots.su")), 30,
                       1);
    const struct csv_table results = read_csv("run/results.csv");
    expect_contains(csv_cell(&results, 0, "parameters"), "shots=2");
    expect_refusal("run rtm-shot --input smooth.npy --set records=shots.su --set spacing=5",
                   "shots.su: the receiver of trace 32, at x=620, y=0 m, is outside the model");
}

Test(rtm_shot, vx_and_eta_stand_for_epsilon_and_delta) {
    write_two_layers("vz.npy", 2000, 2500);
    write_two_layers("vx.npy", 2400, 3000);
    write_two_layers("eta.npy", 0.1, 0.1);
    write_two_layers("epsilon.npy", 0.22, 0.22);
    write_two_layers("delta.npy", 0.1, 0.1);
#define FIXED "--input vz.npy --set dt=0.001 --set border=20 --set steps=500 "
    const struct array thomsen = migrate(FIXED "--set epsilon=epsilon.npy --set delta=delta.npy");
    cr_expect_lt(rms_gap(thomsen, migrate(FIXED "--set vx=vx.npy --set eta=eta.npy")), 1e-3);
    cr_expect_lt(
        rms_gap(thomsen, migrate(FIXED "--set vx=vx.npy --set eta=eta.npy --set medium=tti")),
        1e-3);
    cr_expect_gt(rms_gap(thomsen, migrate(FIXED)), 0.1);
}

Test(rtm_shot, marmousi_is_right_from_raw_and_text_files) {
    need_data();
    migrate("--input data/velocity/marmhard.dat --set nx=384 --set nz=122 --set spacing=24 --set "
            "steps=400");
    migrate("--input data/velocity/marmvz.bin --set nx=737 --set nz=240 --set spacing=12.5 --set "
            "steps=500 "
            "--set vx=data/velocity/marmvx.bin --set eta=data/velocity/marmeta.bin");
    cr_expect_eq(read_image("run/outputs/rtm-shot/cpu/image.png").width, 737);
    expect_refusal("run rtm-shot --input data/velocity/marmvz.bin --set nx=737 --set nz=240 --set "
                   "spacing=12.5 --set dt=0.002",
                   "the largest stable dt is 0.00126");
}

Test(rtm_shot, a_tilt_that_changes_sharply_is_named_when_the_wavefield_blows_up) {
    static double theta[DEPTH * WIDTH];
    for (size_t i = 0; i < COUNT_OF(theta); i++)
        theta[i] = 1.5 * random_unit(1, i / WIDTH / 3 * WIDTH + i % WIDTH / 3);
    write_array("theta.npy", theta, DEPTH, WIDTH);
    write_two_layers("vz.npy", 2000, 2500);
    write_two_layers("epsilon.npy", 0.3, 0.3);
    const struct reply reply = shell(
        "archbench run rtm-shot --input vz.npy --set epsilon=epsilon.npy --set theta=theta.npy "
        "--set steps=1500 --device cpu" BRIEFLY);
    cr_expect_eq(reply.status, 1);
    expect_contains(reply.out, "blew up; the likely cause is a tilt");
}

Test(rtm_shot, a_scheme_that_needs_too_much_memory_names_those_that_fit) {
    expect_refusal("run rtm-shot --device cpu --set scheme=store --set nx=6000 --set ny=1 --set "
                   "nz=6000 --set steps=8000 --set device_memory=1 --set host_memory=0",
                   "it fits with --set scheme=");
    const struct reply reply =
        shell("archbench run rtm-shot --size tiny --device cpu --set scheme=compress" BRIEFLY);
    expect_contains(reply.err, "rtm-shot with scheme=compress on cpu needs ");
}

Test(rtm_shot, what_outgrows_the_device_goes_to_the_host_and_then_to_disk) {
    for (size_t i = 0; i < SCHEME_COUNT - 1; i++)
        expect_right_everywhere(
            "rtm-shot", NULL,
            text_format("nx=45 ny=1 nz=33 steps=257 scheme=%s device_memory=0 host_memory=2e-5",
                        schemes[i]));
    const struct array resident = migrate("--size tiny --set scheme=store");
    cr_expect_eq(rms_gap(resident, migrate("--size tiny --set scheme=store --set "
                                           "device_memory=0.001 --set host_memory=0.001")),
                 0);
    const double snapshot = 4.0 * 27 * 11 * 19;
    cr_expect_eq(figure("host_bytes"), 1e6);
    cr_expect_eq(figure("disk_bytes"), (141 - floor(1e6 / snapshot)) * snapshot - 1e6);
    migrate("--size tiny --set ny=1 --set shots=2 --set device_memory=0");
    succeed("grep -q spilled run/results.csv && grep -q ,node,.*spilled run/survey.csv");
    expect_reply("archbench project run", 2, "no valid result");
}

Test(rtm_shot, a_full_disk_is_an_error_that_names_it) {
    expect_reply("mkdir scratch; trap '' XFSZ; ulimit -f 1000; TMPDIR=scratch archbench run "
                 "rtm-shot --size tiny "
                 "--device cpu --set device_memory=0 --set host_memory=0 --out run" BRIEFLY,
                 1, "in scratch: File too large; set TMPDIR to a folder with room");
    cr_expect_str_empty(succeed("ls scratch"));
    expect_reply("archbench check run", 3, "has no result of rtm-shot");
    expect_reply("TMPDIR=absent archbench run rtm-shot --size tiny --device cpu --set "
                 "device_memory=0 --set host_memory=0",
                 2, "scratch folder absent: No such file");
}

Test(rtm_shot, a_problem_that_has_no_answer_is_no_fault_of_the_machine) {
    expect_reply("archbench run rtm-shot --size tiny --device cpu --set steps=10 --out run" BRIEFLY,
                 1, "no echo returns");
    expect_reply("archbench check run", 3, "has no result of rtm-shot");
}

static const struct problem *fast_waves(const char *settings) {
    static double model[150 * 400];
    for (size_t i = 0; i < COUNT_OF(model); i++)
        model[i] = i / 400 < 20 ? 3000 : 2900;
    write_array("fast.npy", model, 150, 400);
    return solved_problem(case_named("rtm-shot"), "fast.npy",
                          text_format("steps=600 %s", settings));
}

/* The model starts in the middle of a cache line, which holds several of the narrowest vectors. */
Test(rtm_shot, threads_on_neighbouring_tiles_keep_each_others_points) {
    struct device_info many = *devices_of("cpu").items;
    many.instruction_set = ISA_BASELINE;
    expect_right(fast_waves("dt=0.00184 frequency=50"), (struct test_devices){1, &many}, false);
}

/* The reference steps every point. A dt at its limit and short waves are the fastest on the grid.
 */
Test(rtm_shot, no_wave_outruns_the_box_that_is_stepped) {
    static const char *const settings[] = {"dt=0.00184 frequency=50", "dt=0.0003 frequency=70",
                                           "medium=tti frequency=50"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        expect_right(fast_waves(settings[i]), (struct test_devices){1, devices_of("cpu").items},
                     false);
}
