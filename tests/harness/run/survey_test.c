#include "base/text.h"
#include "harness/run/ledger.h"
#include "tests/support/devices.h"
#include "tests/support/migrations.h"
#include "tests/support/shell.h"

#include <stdlib.h>

TestSuite(survey, IN_SCRATCH_FOLDER);

#define SHOTS " --size tiny --set ny=1 --set shots=12 "
#define ON_CARDS                                                                                   \
    "archbench-cards run rtm-shot --device card --save --counters none --out cards" SHOTS BRIEFLY

static void expect_stack_of_one_device(const char *path) {
    cr_expect_lt(rms_gap(migrate(SHOTS), read_array(path)), 1e-6);
}

static double cell_of(const struct csv_table *survey, const char *device, const char *column) {
    return csv_cell_number(survey, row_with(survey, "device", device), column);
}

Test(survey, every_device_adds_its_shots_and_its_energy_to_one_stack) {
    expect_contains(succeed("CARD0=0.2 CARD1=0.2 " ON_CARDS "--watts 50,200"),
                    "shots an hour, at ");
    expect_stack_of_one_device("cards/outputs/rtm-shot/card1/image.npy");
    const struct csv_table survey = read_csv("cards/survey.csv");
    cr_assert_eq(survey.row_count, 3);
    double sums[3] = {0};
    for (size_t row = 0; row < 2; row++) {
        const double shots = csv_cell_number(&survey, row, "shots");
        sums[0] += shots;
        sums[1] += csv_cell_number(&survey, row, "shots_per_hour");
        sums[2] += shots * csv_cell_number(&survey, row, "joules");
        cr_expect_leq(csv_cell_number(&survey, row, "watts"), 200);
    }
    cr_expect(sums[0] == 12 && cell_of(&survey, "node", "shots") == 12);
    cr_expect_float_eq(cell_of(&survey, "node", "shots_per_hour") / sums[1], 1, 1e-9);
    cr_expect_float_eq(cell_of(&survey, "node", "joules") * 12 / sums[2], 1, 1e-9);

    const struct csv_table plan =
        csv_from(0, "archbench project cards --csv --set nx=27 --set ny=1 --set nz=19 "
                    "--set steps=141 --set border=5 --set shots=1e9 --set days=1");
    cr_expect_eq(csv_cell_number(&plan, 0, "nodes"),
                 ceil(1e9 / 24 / cell_of(&survey, "node", "shots_per_hour")));
    expect_contains(csv_cell(&plan, 0, "remarks"), "from a survey of 12 shots");
}

Test(survey, it_runs_without_save_and_under_opencl) {
    succeed("archbench run rtm-shot --device cpu --out plain" SHOTS BRIEFLY
            "&& test ! -e plain/outputs");
    const struct csv_table survey = read_csv("plain/survey.csv");
    cr_expect_eq(cell_of(&survey, "cpu", "shots"), 12);
    const char *device = devices_of("opencl").items->handle;
    succeed("archbench run rtm-shot --device %s --save --out other" SHOTS BRIEFLY, device);
    cr_expect_lt(rms_gap(migrate(SHOTS),
                         read_array(text_format("other/outputs/rtm-shot/%s/image.npy", device))),
                 1e-4);
}

#define ONCE_A_SHOT_IS_DONE                                                                        \
    " & until compgen -G 'cards/*.ledger'; do kill -0 $! || exit; sleep 0.01; done; "

Test(survey, the_shot_of_a_device_that_dies_goes_to_another) {
    expect_reply("CARD0=0.2 CARD1='0.2 dies doom' " ON_CARDS ONCE_A_SHOT_IS_DONE
                 "yes card1 | head -n 5 >doom; wait $!",
                 1, "the others made up for it");
    expect_stack_of_one_device("cards/outputs/rtm-shot/card0/image.npy");
    expect_reply("archbench check cards", 1, "rtm-shot on card1 failed: was killed");
}

Test(survey, a_device_that_is_wrong_gets_no_shot) {
    expect_reply("CARD1='0 breaks cards/samples.csv' " ON_CARDS, 1, "before the survey, image at");
    expect_stack_of_one_device("cards/outputs/rtm-shot/card0/image.npy");
}

Test(survey, an_interrupted_one_resumes_to_the_same_stack) {
    succeed("CARD0=0.2 CARD1=0.2 " ON_CARDS ONCE_A_SHOT_IS_DONE
            "kill -9 $!; wait; test ! -e cards/outputs");
    succeed("archbench-cards run --resume cards && ! ls cards/*.ledger*");
    expect_stack_of_one_device("cards/outputs/rtm-shot/card0/image.npy");
}

Test(survey, a_stack_that_cannot_be_saved_is_not_lost) {
    expect_reply("mkdir cards; CARD0=0.2 CARD1=0.2 " ON_CARDS ONCE_A_SHOT_IS_DONE
                 "touch cards/outputs; wait $!",
                 1, "--resume finishes the run");
    succeed("rm cards/outputs && archbench-cards run --resume cards");
    expect_stack_of_one_device("cards/outputs/rtm-shot/card0/image.npy");
}

static struct ledger *ledger_of(const struct problem *problem, double first_pace,
                                double second_pace) {
    struct ledger *ledger = ledger_open(problem, ".", 2, &(struct error){""});
    cr_assert(ledger);
    ledger_begin_round(ledger, (const double[]){first_pace, second_pace});
    return ledger;
}

Test(survey, a_ledger_goes_on_at_the_shots_that_are_not_done) {
    const struct problem *problem = solved_problem(case_named("rtm-shot"), NULL, "ny=1 shots=4");
    float *image = keep(calloc(problem->bench->survey->size(problem).image_floats, sizeof *image));
    image[7] = 3;
    struct ledger *ledger = ledger_of(problem, 1, 1);
    cr_expect(ledger_take(ledger, 0) == 0 && ledger_take(ledger, 1) == 1);
    ledger_give(ledger, 1, 1, image, (struct effort){0, 1});
    ledger_close(ledger);

    ledger = ledger_of(problem, 1, 1);
    static const size_t left[] = {0, 2, 3, NO_SHOT};
    for (size_t i = 0; i < 4; i++)
        cr_expect_eq(ledger_take(ledger, 0), left[i]);
    const struct ledger_state state = ledger_state(ledger);
    cr_expect(state.done == 1 && state.stack[7] == 3 && state.accounts[1].shots == 1);
    ledger_close(ledger);

    succeed("printf x | dd of=$(ls *.ledger) bs=1 seek=70 conv=notrunc");
    ledger = ledger_of(problem, 1, 1);
    cr_expect_eq(ledger_state(ledger).done, 0);
    ledger_close(ledger);
}

Test(survey, a_slow_device_takes_no_shot_that_would_end_last) {
    struct ledger *ledger =
        ledger_of(solved_problem(case_named("rtm-shot"), NULL, "ny=1 shots=6"), 1, 5);
    cr_expect_eq(ledger_take(ledger, 1), 0);
    cr_expect_eq(ledger_take(ledger, 0), 1);
    cr_expect_eq(ledger_take(ledger, 1), NO_SHOT);
    cr_expect_eq(ledger_take(ledger, 0), 2);
    ledger_close(ledger);
}

Test(survey, it_shows_how_far_it_is) {
    need_program("script");
    expect_contains(succeed("CARD0=0.5 TERM=xterm script -qec 'archbench-cards run rtm-shot --size "
                            "tiny --device card0 --set ny=1 --set shots=2 --out run" BRIEFLY
                            "' /dev/null"),
                    " left  the survey on card0: migrating the shots, 50 % done");
}
