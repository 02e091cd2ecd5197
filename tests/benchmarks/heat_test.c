#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/arrays.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

TestSuite(heat, IN_SCRATCH_FOLDER);

Test(heat, a_sine_mode_shrinks_at_its_analytic_rate) {
    enum { WIDTH = 83, HEIGHT = 41, STEPS = 7 };
    const double a = 5 * M_PI / (WIDTH - 1);
    const double b = 3 * M_PI / (HEIGHT - 1);
    static double mode[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++)
            mode[y][x] = sin(a * x) * sin(b * y);
    }
    write_array("mode.npy", &mode[0][0], HEIGHT, WIDTH);
    succeed("archbench run heat heat-f64 --input mode.npy --set steps=%d --device cpu --save "
            "--out run" BRIEFLY,
            STEPS);
    const struct array single = read_array("run/outputs/heat/cpu/field.npy");
    const struct array precise = read_array("run/outputs/heat-f64/cpu/field.npy");
    cr_assert(single.shape[0] == HEIGHT && single.shape[1] == WIDTH);
    const double decay = pow((2 + cos(a) + cos(b)) / 4, STEPS);
    for (size_t i = 0; i < single.count; i++) {
        cr_assert_float_eq(single.values[i], decay * mode[i / WIDTH][i % WIDTH], 1e-6);
        cr_assert_float_eq(precise.values[i], decay * mode[i / WIDTH][i % WIDTH], 1e-14);
    }
    cr_expect_eq(read_image("run/outputs/heat/cpu/field.png").width, WIDTH);
}

Test(heat, any_grid_and_step_count_is_right) {
    static const char *const grids[] = {
        "width=3 height=3 steps=1",     "width=4 height=301 steps=2",
        "width=2049 height=3 steps=3",  "width=16 height=16 steps=5",
        "width=17 height=18 steps=11",  "width=1024 height=9 steps=20",
        "width=130 height=131 steps=97"};
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        expect_right_everywhere("heat", NULL, grids[i]);
        expect_right_everywhere("heat-f64", NULL, grids[i]);
    }
}

Test(heat, the_largest_and_smallest_values_allowed_are_right) {
    static double field[40 * 50];
    for (int exponent = -28; exponent <= 28; exponent += 56) {
        for (size_t i = 0; i < COUNT_OF(field); i++)
            field[i] = pow(10, exponent) * (exponent < 0 ? 1.1 : 0.9) * (i % 7 ? 1 : 0.5);
        write_array("field.npy", field, 40, 50);
        expect_right_everywhere("heat", "field.npy", "");
    }
}

Test(heat, thousands_of_steps_on_a_warm_field_are_right) {
    static double field[30 * 30];
    for (size_t i = 0; i < COUNT_OF(field); i++)
        field[i] = 293.15 + sin((double)i);
    write_array("warm.npy", field, 30, 30);
    expect_right(solved_problem(case_named("heat"), "warm.npy", "steps=3000"), devices_of("cpu"),
                 false);
    cr_expect_eq(solved_problem(case_named("heat"), NULL, "")->tolerance, 2e-6);
}

Test(heat, the_standard_job_is_counted_as_defined) {
    struct problem problem;
    struct error error;
    const struct bench_case *heat = case_named("heat");
    cr_assert(problem_define(&(struct request){heat, SIZE_STANDARD}, &problem, &error));
    const struct work work = heat->count(&problem, variant_named(heat, "tuned"));
    cr_expect_eq(work.units, 16382.0 * 16382 * 20);
    cr_expect_eq(work.flops, 6 * work.units);
    cr_expect_eq(work.bytes, 8 * work.units);
    const struct work fused = heat->count(&problem, variant_named(heat, "fused"));
    cr_expect(fused.units == work.units && fused.bytes == work.bytes / 20);
    problem_release(&problem);
}

Test(heat, photos_are_taken_as_grey) {
    need_data();
    expect_right_everywhere("heat", "data/images/chelsea.png", "");
    expect_right_everywhere("heat", "data/images/rocket.jpg", "");
}

Test(heat, fields_that_cannot_be_checked_are_refused) {
    double field[4 * 4] = {0};
    write_array("zeros.npy", field, 4, 4);
    expect_refusal("run heat --input zeros.npy", "zeros.npy: holds only one value");
    field[6] = 1e35;
    write_array("huge.npy", field, 4, 4);
    expect_refusal("run heat --input huge.npy", "scale it");
    write_array("thin.npy", field, 2, 8);
    expect_refusal("run heat --input thin.npy", "is 8 x 2");
    field[6] = NAN;
    write_array("nan.npy", field, 4, 4);
    expect_refusal("run heat --input nan.npy", "row 1, column 2 is not a finite number");
}
