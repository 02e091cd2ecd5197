#include "base/sizes.h"
#include "base/text.h"
#include "harness/machine/other_runs.h"
#include "tests/support/arrays.h"
#include "tests/support/devices.h"
#include "tests/support/migrations.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <string.h>

static void enter_with_mpi(void) {
    enter_scratch_folder();
    setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 1);
    setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 1);
    setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 1);
    setenv("OMPI_MCA_mpi_yield_when_idle", "1", 1);
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); /* MPI frees little */
}

TestSuite(mpi, .init = enter_with_mpi, .fini = leave_scratch_folder);

static void need_mpi(void) {
    need_program("mpirun");
    need_program("archbench-mpi");
}

#define MPIRUN "timeout 600 mpirun -n "

/* No number of parts divides it. */
#define ODD_GRID " --size tiny --set nx=43 --set ny=37 --set nz=35 --set steps=3 " BRIEFLY

static void expect_same_field(const char *run, const char *file) {
    const struct array whole = read_array(path_join("whole/outputs", file));
    const struct array parts = read_array(path_join(path_join(run, "outputs"), file));
    cr_assert(memcmp(whole.shape, parts.shape, sizeof whole.shape) == 0 && whole.count > 0);
    size_t different = 0;
    for (size_t i = 0; i < whole.count; i++)
        different += !(fabs(whole.values[i] - parts.values[i]) <= 2e-6);
    cr_expect_eq(different, 0, "%s of %s", file, run);
}

static void expect_result_of_one_process(const char *device) {
    static const char *const splits[] = {[1] = "1x1x1", "2x1x1", "3x1x1", "1x2x2", [8] = "2x2x2"};
    static const char *const files[][2] = {
        {"iso", "p"}, {"vti", "p"}, {"vti", "q"}, {"tti", "p"}, {"tti", "q"}};
    succeed("archbench run rtm-iso rtm-vti rtm-tti --device %s --save --out whole" ODD_GRID,
            device);
    for (size_t ranks = 1; ranks < COUNT_OF(splits); ranks++) {
        if (!splits[ranks])
            continue;
        const char *run = text_exact((double)ranks);
        succeed(MPIRUN "%zu archbench-mpi run --device %s --split %s --save --out %s" ODD_GRID,
                ranks, device, splits[ranks], run);
        const struct csv_table results = read_csv(path_join(run, "results.csv"));
        cr_assert_eq(results.row_count, 3);
        expect_cell(&results, "1", "ranks", (double)ranks);
        expect_cell(&results, "1", "work", 43 * 37 * 35 * 3);
        for (size_t i = 0; i < COUNT_OF(files); i++) {
            const char *file = text_format("rtm-%s/%s/%s.npy", files[i][0], device, files[i][1]);
            expect_same_field(run, file);
        }
    }
}

Test(mpi, any_number_of_ranks_gives_the_result_of_one_process_on_the_cpu) {
    need_mpi();
    expect_result_of_one_process("cpu");
}

Test(mpi, any_number_of_ranks_gives_the_result_of_one_process_under_opencl) {
    need_mpi();
    expect_result_of_one_process(devices_of("opencl").items->handle);
}

Test(mpi, any_number_of_ranks_gives_the_result_of_one_process_under_cuda) {
    need_mpi();
    expect_result_of_one_process(devices_of("cuda").items->handle);
}

Test(mpi, every_variant_is_right_without_overlap_and_in_parts_as_thin_as_the_halo) {
    need_mpi();
    succeed(MPIRUN
            "4 archbench-mpi run --device cpu --variant all --no-overlap --out apart" ODD_GRID);
    const struct csv_table results = read_csv("apart/results.csv");
    cr_expect_eq(results.row_count, 13);
    expect_contains(csv_cell(&results, 0, "flags"), "no-overlap");
    succeed(MPIRUN "6 archbench-mpi run --device cpu --split 2x3x1 --out thin" ODD_GRID
                   "--set nx=9 --set ny=12 --set nz=2");
}

static void expect_refused(const char *arguments, const char *cause) {
    const struct reply reply = shell(MPIRUN "3 archbench-mpi run %s", arguments);
    const char *said = strstr(reply.err, cause);
    cr_expect(reply.status == 2 && said && !strstr(said + 1, cause), "%s: %d, %s", arguments,
              reply.status, reply.err);
    succeed("test ! -e results");
}

Test(mpi, what_cannot_be_run_is_refused_once) {
    need_mpi();
    expect_refused("--set nx=11 --set ny=11 --set nz=11", "thinner than the halo of 4");
    expect_refused("--size tiny --set ny=11 --split 1x3x1", "11 points along y");
    expect_refused("--split 2x2x1", "4 parts, but there are 3 ranks");
    expect_refused("heat", "heat does not run over MPI");
    expect_refused("rtm-iso --variant fused", "no case runs over MPI with the variant 'fused'");
    expect_refused("rtm-shot --split 3x1x1", "each rank migrates whole shots");
    expect_refused("--device cpu --halos direct", "--halos direct needs a CUDA device");
    expect_refused("--together", "--together does not apply");
}

Test(mpi, a_sweep_has_strong_and_weak_scaling_and_the_phases_add_up) {
    need_mpi();
    need_program("gnuplot");
    expect_contains(succeed(MPIRUN
                            "4 archbench-mpi run rtm-iso --device cpu --size tiny --set nx=32 "
                            "--set ny=40 --set nz=48 --sweep ranks --tune-time 0 --out run"),
                    "over MPI");
    const struct csv_table results = read_csv("run/results.csv");
    static const char *const sweeps[] = {"strong", "weak", "strong", "weak", ""};
    static const double quarters[] = {4, 1, 4, 2, 4};
    cr_assert_eq(results.row_count, COUNT_OF(sweeps));
    for (size_t row = 0; row < results.row_count; row++) {
        cr_expect_str_eq(csv_cell(&results, row, "sweep"), sweeps[row]);
        cr_expect_eq(csv_cell_number(&results, row, "ranks"), 1 << row / 2);
        cr_expect_eq(csv_cell_number(&results, row, "work"), 32 * 40 * 48 * 2 * quarters[row] / 4);
    }
    cr_expect_eq(csv_cell_number(&results, 0, "pack_seconds"), 0);
    double sum = 0;
    static const char *const phases[] = {"pack_seconds", "exchange_seconds", "unpack_seconds",
                                         "compute_seconds"};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        cr_expect_gt(csv_cell_number(&results, 4, phases[i]), 0, "%s", phases[i]);
        sum += csv_cell_number(&results, 4, phases[i]);
    }
    cr_expect_float_eq(sum / csv_cell_number(&results, 4, "seconds"), 1, 1e-6);
    succeed("cd run/plots && test -s scaling-strong.svg -a -s scaling-weak.svg -a -s phases.svg");
    succeed(CHECK_ROWS("run") " && archbench project run | grep -E 'that of 4 ranks|were crowded'");
}

#define SURVEY " --input model.npy --set steps=300 --set shots=24 "
#define OVER_RANKS "3 archbench-mpi run rtm-shot --device cpu --save --out ranks" SURVEY BRIEFLY

static struct array stack_of_one_process(void) {
    static double model[30 * 61];
    for (size_t i = 0; i < COUNT_OF(model); i++)
        model[i] = i / 61 < 15 ? 2000 : 2600;
    write_array("model.npy", model, 30, 61);
    return migrate(SURVEY);
}

Test(mpi, a_survey_over_ranks_gives_the_stack_of_one_process_and_a_projection) {
    need_mpi();
    const struct array stack = stack_of_one_process();
    expect_contains(succeed(MPIRUN OVER_RANKS), "24 shots over 3 ranks");
    cr_expect_lt(rms_gap(stack, read_array("ranks/outputs/rtm-shot/cpu/image.npy")), 1e-6);
    const struct csv_table survey = read_csv("ranks/survey.csv");
    const struct csv_table plan = csv_from(
        0, "archbench project ranks --csv --set nx=61 --set ny=1 --set nz=30 --set steps=300 "
           "--set border=42 --set cells_a_step=0.26 --set shots=1e9 --set days=1");
    cr_expect_eq(csv_cell_number(&plan, 0, "nodes"),
                 ceil(1e9 / 24 / csv_cell_number(&survey, 0, "shots_per_hour")));
}

Test(mpi, a_survey_resumes_on_as_many_ranks) {
    need_mpi();
    const struct array stack = stack_of_one_process();
    expect_reply(MPIRUN OVER_RANKS "& until test -e ranks/results.csv; do kill -0 $! || exit; "
                                   "sleep 0.01; done; touch ranks/outputs; wait $!",
                 1, "--resume finishes the run");
    expect_refusal("run --resume ranks", "was made by archbench-mpi");
    expect_reply(MPIRUN "2 archbench-mpi run --resume ranks", 2,
                 "ranks or input files are not those");
    succeed("rm ranks/outputs && " MPIRUN "3 archbench-mpi run --resume ranks");
    cr_expect_lt(rms_gap(stack, read_array("ranks/outputs/rtm-shot/cpu/image.npy")), 1e-6);
    cr_expect_eq(read_csv("ranks/results.csv").row_count, 1);
}

Test(mpi, ranks_take_processors_of_their_own) {
    need_mpi();
    if (devices_of("cpu").items->hardware_threads < 2)
        cr_skip_test("there is one processor");
    succeed(MPIRUN "2 archbench-mpi run rtm-iso --device cpu --out run" ODD_GRID);
    cr_expect_str_neq(machine_fact("run", "mpi.rank0"), machine_fact("run", "mpi.rank1"));
    const struct csv_table results = read_csv("run/results.csv");
    cr_expect_not(strstr(csv_cell(&results, 0, "flags"), "crowded"));
    /* mpirun would give a single process one core. */
    succeed(MPIRUN "1 archbench run heat --size tiny --device cpu --out 'nodes/%%h'" BRIEFLY);
    succeed("grep -x \"cpu.hardware_threads,$(nproc)\" nodes/*/machine.csv");
}

#define WITH_STAND_IN(fault)                                                                       \
    MPIRUN "2 -x LD_PRELOAD=\"$STAND_INS/network/libnetwork.so.1\" -x NETWORK=" fault              \
           " -x ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0"                              \
           " archbench-mpi run rtm-iso --device cpu --out run" ODD_GRID

Test(mpi, a_damaged_halo_is_invalid_and_its_rank_is_named) {
    need_mpi();
    expect_reply(WITH_STAND_IN("garbles"), 1,
                 "invalid: before timing, in the part of rank 0, p at row");
    const struct csv_table results = read_csv("run/results.csv");
    cr_expect_str_empty(csv_cell(&results, 0, "rate"));
}

Test(mpi, a_rank_that_dies_ends_the_job) {
    need_mpi();
    const int status = shell(WITH_STAND_IN("dies")).status;
    cr_expect(status != 0 && status != 124, "%d", status);
    expect_reply("archbench check run --expect <(printf 'item,expected\\ngpus,0\\n')", 1,
                 "unfinished");
}

Test(mpi, a_rank_that_hangs_ends_the_job) {
    need_mpi();
    expect_reply(WITH_STAND_IN("hangs") "--timeout 5", 1, "has hung or died");
}

Test(mpi, another_run_on_the_host_disturbs_it_and_its_own_ranks_do_not) {
    need_mpi();
#define TWO_RANKS MPIRUN "2 archbench-mpi run rtm-iso --device cpu" ODD_GRID "--out "
    succeed("mkdir sys && " TWO_RANKS "alone && ! grep disturbed alone/results.csv");
    other_runs_announce();
    expect_reply(TWO_RANKS "beside", 0, "runs disturb each other");
    succeed("grep disturbed beside/results.csv");
}
