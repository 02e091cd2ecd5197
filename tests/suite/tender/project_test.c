#include "backends/backend.h"
#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/rtm/shot_plan.h"
#include "harness/measure/prepared_job.h"
#include "suite/tender/projection/codesign.h"
#include "tests/support/devices.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"
#include <stdlib.h>
#include <string.h>

TestSuite(project, IN_SCRATCH_FOLDER);

static void expect_near(const struct csv_table *table, const char *name, const char *bench,
                        const char *column, double expected, double share) {
    size_t row = 0;
    while (row < table->row_count && !(text_equal(csv_cell(table, row, "name"), name) &&
                                       text_equal(csv_cell(table, row, "case"), bench)))
        row++;
    cr_assert(row < table->row_count, "no %s for %s", bench, name);
    const double found = csv_cell_number(table, row, column);
    cr_expect(fabs(found / expected - 1) <= share, "%s of %s at %s is %g, not %g", column, name,
              bench, found, expected);
}

#define EXACTLY 1e-9

Test(project, the_thesis_follows_from_its_inputs) {
    const struct csv_table table = csv_from(0, "archbench project --csv");
    expect_near(&table, "Green Wave ISO", "rtm-iso", "bandwidth_bound", 2816e6, 0.01);
    expect_near(&table, "Green Wave VTI", "rtm-vti", "bandwidth_bound", 1252e6, 0.01);
    expect_near(&table, "Green Wave TTI", "rtm-tti", "bandwidth_bound", 1024e6, 0.01);
    expect_near(&table, "Green Wave ISO", "rtm-iso", "megawatts", 4.4, 0.1);
    expect_near(&table, "Green Wave TTI", "rtm-tti", "megawatts", 29, 0.1);
    expect_near(&table, "Nehalem X5550 x 2", "rtm-iso", "megawatts", 29, 0.02);
    expect_near(&table, "Opteron 6172 x 2", "rtm-iso", "megawatts", 42, 0.02);
    expect_near(&table, "Xeon E5-2687W x 2", "rtm-iso", "megawatts", 16, 0.02);
    const struct csv_table alone = csv_from(0, "archbench project --csv --set concurrent=1");
    expect_near(&alone, "Green Wave ISO", "rtm-iso", "storage_bytes", 27.4e12, 0.01);
}

Test(project, the_codesign_model_finds_the_designs_of_the_thesis) {
    static const struct {
        const char *name;
        double kibibytes, cores;
    } designs[] = {{"rtm-iso", 120, 120}, {"rtm-vti", 250, 96}, {"rtm-tti", 80, 380}};
    const struct csv_table table = csv_from(0, "archbench project --design --csv");
    for (size_t i = 0; i < COUNT_OF(designs); i++) {
        expect_near(&table, "co-design", designs[i].name, "local_store_bytes",
                    1024 * designs[i].kibibytes, 0.05);
        expect_near(&table, "co-design", designs[i].name, "cores", designs[i].cores, 0.02);
    }
    expect_near(&table, "co-design", "rtm-iso", "watts", 55, 0.1);
    const struct csv_table capped =
        csv_from(0, "archbench project --design --csv --set stencil=tti --set cores=256");
    expect_near(&capped, "co-design", "rtm-tti", "rate", 560e6, 0.02);
    expect_near(&capped, "co-design", "rtm-tti", "watts", 81, 0.1);
    const struct csv_table other = csv_from(
        0,
        "archbench project --design --csv --set plane_x=10 --set plane_y=10 --set bandwidth=160e9");
    expect_near(&other, "co-design", "rtm-iso", "local_store_bytes", 4 * (15 * 100 + 160), EXACTLY);
    expect_near(&other, "co-design", "rtm-iso", "cores", 424, EXACTLY); /* 1e10 x 33 / 0.78e9 */
}

/* 2e9 points x 2 x 1000 steps x 43200 shots in 2 days are 1e12 a second. */
#define SURVEY                                                                                     \
    " --csv --set nx=2000 --set ny=1000 --set nz=1000 --set steps=1000 --set shots=43200 --set "   \
    "days=2 --set scheme=thesis "

Test(project, a_measured_node_gives_nodes_power_storage_and_cost) {
    MAKE_RUN("offer",
             {{"rtm-iso", 1e9, .watts = 90},
              {"rtm-iso", 9e9, "cuda0", .watts = 400},
              {"rtm-iso", 8e9, "opencl0", .watts = 400}},
             .facts = "cpu.memory_bytes,64e9\ncuda0.memory_bytes,5e9\n");
    write_text("prices.csv", "Name;Price\nOffer;12.000,00 €\n");
    const struct csv_table table =
        csv_from(0, "archbench project offer --prices prices.csv --set communication=20 --set "
                    "pue=1.5 --set electricity=0.25" SURVEY);
    expect_cell(&table, "offer", "nodes", 125);
    expect_cell(&table, "offer", "megawatts", 125 * 500 * 1.5 / 1e6);
    expect_cell(&table, "offer", "shots_at_once", 25); /* 24 GB take 5 cards */
    expect_cell(&table, "offer", "storage_bytes", 43200 * 120e6 + 8e9 + 25 * (8e9 / 32 * 250));
    expect_cell(&table, "offer", "purchase_cost", 1.5e6);
    expect_cell(&table, "offer", "electricity_cost", 93.75 * 48 * 0.25);
    expect_contains(csv_cell(&table, 0, "remarks"), "added up");
}

Test(project, a_run_over_mpi_gives_the_loss_to_communication) {
    MAKE_RUN("offer", {{"rtm-iso", 1e10}});
    MAKE_RUN("job", {{"rtm-iso", 3.2e10, .ranks = 4, .compute_share = 0.8}},
             .facts = "mpi.ranks,4\nmpi.hosts,4\n");
    const struct csv_table both = csv_from(0, "archbench project offer job" SURVEY);
    cr_expect_eq(both.row_count, 1);
    expect_near(&both, "offer", "rtm-iso", "communication", 0.2, EXACTLY);
    expect_cell(&both, "offer", "nodes", 125);
    const struct csv_table job = csv_from(0, "archbench project job" SURVEY);
    expect_cell(&job, "job", "nodes", 125);
    MAKE_RUN("crowd", {{"rtm-iso", 1e9, .ranks = 8, .compute_share = 0.1, .flags = "crowded"}},
             .facts = "mpi.ranks,8\n");
    expect_contains(succeed("archbench project offer crowd"), "communication is not counted");
    const struct csv_table all = csv_from(0, "archbench project offer crowd job" SURVEY);
    expect_cell(&all, "offer", "nodes", 125);
}

Test(project, a_forecast_is_that_of_a_ranking) {
    MAKE_RUN("offer", {{"rtm-iso", 1e10, "cuda0"}, {"heat", 1e10, "cuda0"}},
             .ceilings = {{"copy", 100e9, "cuda0"}, {"fp32", 1e12, "cuda0"}},
             .facts = "cuda0.architecture,sm_80\n", .spread = 1e-12);
    write_text("machines.csv",
               "Next year\n\nName;Bandwidth (GB/s);Flops;Watts;Sustained;Architecture;Cards\n"
               "=sibling;250;1 TFLOPS;1,99 kW;80 %;SM_80;3\n");
    const struct csv_table table = csv_from(
        0, "ARCHBENCH_REFERENCE=none archbench project offer --machines machines.csv" SURVEY);
    const double rate = 3 * 1e10 / (0.8 / 2 + 0.2);
    expect_near(&table, "=sibling", "rtm-iso", "rate", rate, EXACTLY);
    expect_near(&table, "=sibling", "rtm-iso", "rate_low", rate * 0.9 * 0.9, EXACTLY);
    expect_near(&table, "=sibling", "rtm-iso", "nodes_high", 25, EXACTLY);
    expect_near(&table, "=sibling", "rtm-iso", "megawatts_low", 19 * 2000 / 1e6, EXACTLY);
    expect_near(&table, "=sibling", "heat", "bandwidth_bound", 3 * 200e9 / 8, EXACTLY);
    cr_expect_str_eq(csv_cell(&table, 1, "source"), "forecast");
}

#define OWN "archbench project --csv --set network_watts=0 --set pue=2 --set electricity=0.25 "

Test(project, the_users_own_model_gives_nodes_days_energy_and_cost) {
    /* A shot takes 100 s on the card, with its copies. */
    MAKE_RUN("run",
             {{"rtm-shot", 1e9, "cuda0", .work = 9e10, .transfer_seconds = 10, .watts = 500,
               .parameters = "shots=30", .input = "salt.npy 01ab"}},
             .spread = 1e-12);
    write_text("list.csv", "name,run,cards,price,price per hour,watts\nrun,run,,43800,,\n"
                           "four,run,4,87600,,1800\ncloud,run,,,3,\n");
    const struct csv_table table =
        csv_from(0, OWN "run --machines list.csv --set shots=36000 --set days=10");
    expect_cell(&table, "run", "nodes", 5); /* for 1000 hours */
    expect_cell(&table, "run", "days", 1000 / 24.0 / 5);
    expect_cell(&table, "run", "kilowatt_hours", 1000);
    expect_cell(&table, "run", "cost", 1000 + 250);
    expect_cell(&table, "run", "purchase_cost", 5 * 43800);
    expect_cell(&table, "run", "shot_seconds", 100);
    expect_cell(&table, "run", "shot_kilowatt_hours", 1 / 36.0);
    expect_cell(&table, "run", "shot_cost", 1250 / 36000.0);
    expect_cell(&table, "four", "nodes", 2);
    expect_cell(&table, "four", "cost", 250 * (2 + 3.6 * 0.25));
    expect_cell(&table, "cloud", "cost", 3000);
    cr_expect_str_eq(csv_cell(&table, 1, "source"), "scaled");
    const struct csv_table few = csv_from(0, OWN "run --set nodes=100");
    expect_cell(&few, "run", "nodes", 30);
    expect_cell(&few, "run", "days", 100 / 86400.0);
    MAKE_RUN("other", {{"rtm-iso", 1e9}});
    expect_reply("archbench project run other", 3,
                 "other, which has no whole and valid run of your input");
}

Test(project, the_users_own_gathers_are_counted_one_by_one) {
    struct made_run run = {"run",
                           {{"cmp", 1e9, .work = 2e9, .watts = 100, .parameters = "gathers=100",
                             .input = "line 7.su 01ab"}}};
    make_run(&run);
    const struct csv_table table =
        csv_from(0, OWN "run --set gathers=18e6 --set days=1 --set price=4380");
    expect_cell(&table, "run", "nodes", 5); /* for 100 hours */
    expect_cell(&table, "run", "cost", 10 + 20 * 0.25);
    expect_cell(&table, "run", "shot_seconds", 0.02);
    expect_contains(succeed("archbench project run"), "100 gathers of line 7.su  ");
    expect_refusal("project run --set shots=9", "--set gathers for one of cmp");
    run.rows[0].flags = "part-of-input";
    make_run(&run);
    expect_refusal("project run", "give --set gathers=N");
    expect_refusal("project --set gathers=5", "needs a run of cmp");
}

Test(project, a_survey_of_the_users_model_comes_before_its_first_shot) {
    succeed("yes 2000 | head -n 1200 >model.txt && archbench run rtm-shot --input model.txt --set "
            "nx=40 "
            "--set nz=30 --set shots=3 --device cpu --out run" BRIEFLY);
    const struct csv_table survey = read_csv("run/survey.csv");
    const struct csv_table table = csv_from(0, "archbench project run --csv");
    cr_expect_eq(csv_cell_number(&table, 0, "shots"), 3);
    cr_expect_float_eq(
        csv_cell_number(&table, 0, "shot_seconds") *
            csv_cell_number(&survey, row_with(&survey, "device", "node"), "shots_per_hour"),
        3600, 1e-6);
}

#define H100 "archbench project --csv \"$SOURCE\"/tests/harness/record/format-1-h100 "
#define STANDARD_SHOT "--set nx=256 --set ny=256 --set nz=128 --set steps=300 "

Test(project, a_survey_of_measured_shots_takes_their_time) {
    succeed("archbench run rtm-shot --size tiny --device cpu --out run" BRIEFLY);
    const struct csv_table row = read_csv("run/results.csv");
    const struct csv_table table = csv_from(
        0, "archbench project run --csv --set nx=27 --set ny=11 --set nz=19 --set steps=141 "
           "--set border=5 --set shots=1e9 --set days=1");
    cr_expect_eq(csv_cell_number(&table, 0, "nodes"),
                 ceil(1e9 / 86400 * csv_cell_number(&row, 0, "seconds")));
    cr_expect_str_eq(csv_cell(&table, 0, "source"), "measured");
}

/* Those shots stepped every point, so a wave that is everywhere at once gives their time again. */
Test(project, a_shot_of_the_first_version_is_counted_as_it_ran) {
    const struct csv_table rows =
        csv_from(0, "grep -E '^format|,rtm-shot,.*,cuda0,' "
                    "\"$SOURCE\"/tests/harness/record/format-1-h100/results.csv");
    const struct shot_cost cost = shot_cost((struct shot_outline){
        {256, 256, 128}, 48, 300, RTM_ISO, SCHEME_CHECKPOINT, 4, INFINITY, 0.5});
    cr_expect_float_eq(cost.updates / 174e9 / csv_cell_number(&rows, 0, "seconds"), 1, 0.2);
    const struct csv_table table = csv_from(0, H100 STANDARD_SHOT "--set scheme=checkpoint");
    cr_expect_str_eq(csv_cell(&table, 0, "source"), "scaled");
    cr_expect_lt(csv_cell_number(&table, 0, "shot_seconds"),
                 csv_cell_number(&rows, 0, "seconds") / 3);
}

/* The EPYC's shot is slower for each point than its stencil, and not by a cost of each step. */
Test(project, a_smaller_grid_on_a_cpu_keeps_its_rate_and_may_gain_from_the_caches) {
    const int sides[] = {256, 64};
    double seconds_a_point[2];
    double high[2];
    for (size_t i = 0; i < 2; i++) {
        const struct csv_table table = csv_from(
            0, text_format(
                   "archbench project --csv \"$SOURCE\"/tests/harness/record/format-1-epyc --set "
                   "nx=%d --set ny=%d --set nz=128 --set steps=3000",
                   sides[i], sides[i]));
        const struct shot_cost cost = shot_cost((struct shot_outline){
            {sides[i], sides[i], 128}, 48, 3000, RTM_ISO, SCHEME_EDGES, 4, 0.3, 0.5});
        seconds_a_point[i] = csv_cell_number(&table, 0, "shot_seconds") / cost.updates;
        high[i] =
            csv_cell_number(&table, 0, "shot_rate_high") / csv_cell_number(&table, 0, "shot_rate");
    }
    cr_expect_float_eq(seconds_a_point[1] / seconds_a_point[0], 1, 0.05);
    cr_expect_gt(high[1], 1.5 * high[0]);
}

Test(project, a_shot_must_fit_the_cards_that_run_it) {
    const struct csv_table thesis = csv_from(0, H100 "--set shots=1 --set scheme=thesis");
    cr_expect_eq(csv_cell_number(&thesis, 0, "nodes"), 5); /* 412 GB in cards of 85 */
    const struct csv_table whole = csv_from(0, H100 "--set shots=1 --set scheme=store");
    const double volume = 4.0 * 4096 * 4096 * 2048;
    cr_expect_geq(csv_cell_number(&whole, 0, "nodes"), 12000 * volume / 85.02e9);
    cr_expect_eq(csv_cell_number(&whole, 0, "storage_bytes"), 120e6 + 2 * volume);
}

static double stepped_points, launches;

static bool count_points(struct device *device, const struct program *program, void *kernel,
                         const struct launch *launch) {
    const struct rtm_sweep *sweep = launch->arguments;
    (void)device;
    (void)program;
    (void)kernel;
    double points = text_starts_with(launch->kernel, "rtm_");
    for (int axis = X; points > 0 && axis <= Z; axis++)
        points *= sweep->end[axis] - sweep->first[axis];
    stepped_points += points;
    launches += points > 0;
    return true;
}

/* The kernels are only counted, so it needs no reference. */
Test(project, a_shot_is_counted_as_each_scheme_runs_it) {
    struct device device;
    cr_assert(device_open(&device, devices_of("cpu").items));
    struct backend counting = *device.backend;
    counting.launch = count_points;
    device.backend = &counting;
    for (int scheme = 0; scheme < SCHEME_THESIS; scheme++) {
        const char *settings[] = {text_format("scheme=%s", survey_schemes[scheme])};
        struct problem problem;
        struct error error;
        cr_assert(
            problem_define(&(struct request){case_named("rtm-shot"), SIZE_SMALL, NULL, settings, 1},
                           &problem, &error) &&
            problem_share(&problem, &error));
        struct prepared_job prepared;
        launches = stepped_points = 0;
        job_open(&prepared, &device, &problem, problem.variants, NULL);
        job_use_shape(&prepared, "");
        job_run(&prepared, 1);
        const struct shot_cost cost = shot_cost((struct shot_outline){
            {64, 64, 32}, 12, 150, RTM_ISO, (enum scheme)scheme, 4, 0.3, 0.5});
        const char *name = survey_schemes[scheme];
        cr_expect_eq(cost.work, problem.bench->count(&problem, problem.variants).units);
        cr_expect_eq(cost.propagations, launches, "%s: %g, not %g", name, cost.propagations,
                     launches);
        cr_expect_float_eq(cost.stepped / stepped_points, 1, 0.001, "%s: %g", name,
                           cost.stepped / stepped_points);
        /* Of a second medium, the device also holds the halo. */
        const double kept = cost.kept_bytes / (double)shot_storage_bytes(&problem, device.info);
        cr_expect_float_eq(kept, 1,
                           scheme == SCHEME_RANDOM     ? 0.4
                           : scheme == SCHEME_COMPRESS ? 0.12
                                                       : 1e-9,
                           "%s: %g", name, kept);
        job_close(&prepared);
        problem_release(&problem);
    }
    device_close(&device);
}

Test(project, every_key_is_in_the_manual) {
    const char *manual = succeed("cat \"$SOURCE/docs/projection.md\"");
    for (size_t i = 0; i < SURVEY_KEYS + DESIGN_KEYS; i++) {
        const char *quoted = text_format(
            "`%s`", i < SURVEY_KEYS ? survey_keys[i].key : design_keys[i - SURVEY_KEYS].key);
        expect_contains(manual, quoted);
    }
}

Test(project, a_node_is_not_sized_from_a_part_of_itself) {
    MAKE_RUN("broken", {{"rtm-iso", 1e9}, {"rtm-iso", 0, "cuda0", .status = "invalid"}});
    MAKE_RUN("cut", {{"rtm-iso", 1e9}}, .unfinished = true);
    MAKE_RUN("sound", {{"rtm-iso", 1e10}});
    cr_expect_eq(csv_from(3, "archbench project broken cut sound" SURVEY).row_count, 1);
    expect_reply("archbench project broken", 3, "broken at rtm-iso, which is invalid on cuda0");
    expect_reply("archbench project cut", 3, "cut is unfinished");
}

Test(project, bad_input_is_named) {
    MAKE_RUN("offer", {{"heat", 1e9}});
    expect_refusal("project offer", "no valid result of rtm-iso");
    expect_refusal("project --set dayz=3", "'days'");
    expect_refusal("project --set days=0", "--set days=0");
    expect_refusal("project --set cores=3", "add --design");
    write_text("bare.csv", "name,bandwidth,flops\nx,900,30 TFLOP/s\n");
    expect_refusal("project --machines bare.csv", "bare.csv: line 2, column bandwidth");
    write_text("prices.csv", "name,price\nGreen Wave,5\n");
    expect_refusal("project --prices prices.csv", "Green Wave ISO");
}
