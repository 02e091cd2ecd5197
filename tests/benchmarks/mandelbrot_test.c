#include "base/sizes.h"
#include "tests/support/arrays.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

TestSuite(mandelbrot, IN_SCRATCH_FOLDER);

/* The centres are -1.5, -0.5 and 0.5, on the rows -1, 0 and 1. For example 0.5 gives 0.5,
 * 0.75, 1.06, 1.63 and 3.15, and -0.5 + i gives |z|^2 = 1.25, 1.56, 2.13 and 4.85. */
Test(mandelbrot, nine_points_have_the_counts_worked_out_by_hand) {
    succeed(
        "archbench run mandelbrot mandelbrot-f64 --set width=3 --set height=3 --set iterations=50 "
        "--device cpu --save --out run" BRIEFLY);
    const double counts[] = {2, 4, 2, 50, 50, 5, 2, 4, 2};
    cr_expect_arr_eq(read_array("run/outputs/mandelbrot/cpu/iterations.npy").values, counts,
                     sizeof counts);
    cr_expect_arr_eq(read_array("run/outputs/mandelbrot-f64/cpu/iterations.npy").values, counts,
                     sizeof counts);
    const struct csv_table results = read_csv("run/results.csv");
    cr_expect_eq(csv_cell_number(&results, 0, "work"), 121);
    cr_expect_eq(csv_cell_number(&results, 0, "flops"), 6 * 121);
}

Test(mandelbrot, the_set_has_its_known_area) {
    succeed("archbench run mandelbrot --set width=500 --set height=500 --device cpu --save --out "
            "run" BRIEFLY);
    const struct array counts = read_array("run/outputs/mandelbrot/cpu/iterations.npy");
    double inside = 0;
    for (size_t i = 0; i < counts.count; i++)
        inside += counts.values[i] == 1000;
    cr_expect_float_eq(9 * inside / (double)counts.count, 1.5066, 0.01);
}

Test(mandelbrot, the_middle_row_of_an_odd_height_is_the_real_axis) {
    succeed("archbench run mandelbrot-f64 --size tiny --device cpu --save --out run" BRIEFLY);
    const struct array counts = read_array("run/outputs/mandelbrot-f64/cpu/iterations.npy");
    const size_t width = counts.shape[1];
    for (size_t x = 0; 3 * ((double)x + 0.5) / (double)width - 2 < 0.25; x++)
        cr_assert_eq(counts.values[counts.shape[0] / 2 * width + x], 1000);
}

Test(mandelbrot, any_size_and_limit_is_right) {
    static const char *const views[] = {"width=1 height=1", "iterations=1",
                                        "iterations=7",     "iterations=8",
                                        "iterations=9",     "iterations=40",
                                        "iterations=77",    "width=262144 height=1 iterations=50"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        expect_right_everywhere("mandelbrot", NULL, views[i]);
        expect_right_everywhere("mandelbrot-f64", NULL, views[i]);
    }
    expect_refusal("run mandelbrot --input a.png", "takes no --input");
}
