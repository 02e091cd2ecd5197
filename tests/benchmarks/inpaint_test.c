#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/inpaint/photo.h"
#include "tests/support/arrays.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <string.h>

TestSuite(inpaint, IN_SCRATCH_FOLDER);

/* The known pixels are 0.2, 0.4, 0.8 and 1, so the holes start at 0.6. The corner has itself to its
 * north and west: (6 x 0.6 + 0.6 + 0.4) / 8. Its neighbour: (5 x 0.6 + 0.6 + 0.2 + 0.8) / 8. */
Test(inpaint, one_step_at_a_corner_is_as_worked_out_by_hand) {
    write_image("photo.png", (const unsigned char[]){9, 9, 51, 102, 204, 255}, 3, 2, 1);
    write_image("mask.png", (const unsigned char[]){1, 255, 0, 0, 0, 0}, 3, 2, 1);
    succeed("archbench run inpaint --input photo.png --set mask=mask.png --set steps=1 --device "
            "cpu --save --out run" BRIEFLY);
    const struct array image = read_array("run/outputs/inpaint/cpu/image.npy");
    cr_assert(image.shape[0] == 2 && image.shape[1] == 3 && image.shape[2] == 1);
    const double expected[] = {0.575, 0.575, 0.2, 0.4, 0.8, 1};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_expect_float_eq(image.values[i], expected[i], 1e-6);
    const struct csv_table results = read_csv("run/results.csv");
    cr_expect_eq(csv_cell_number(&results, 0, "work"), 2);
    expect_contains(csv_cell(&results, 0, "parameters"), "mask=");
}

Test(inpaint, scratches_in_a_colour_photo_are_mended) {
    need_data();
    const struct image photo = read_image("data/images/chelsea.png");
    const size_t pixels = photo.width * photo.height;
    unsigned char *mask = keep(calloc(pixels, 3));
    for (size_t i = 0; i < pixels; i++)
        mask[3 * i + 2] = (i / photo.width + i % photo.width) % 40 < 2;
    write_image("mask.png", mask, photo.width, photo.height, 3);
    expect_right_everywhere("inpaint", "data/images/chelsea.png", "mask=mask.png");

    succeed(
        "archbench run inpaint --input data/images/chelsea.png --set mask=mask.png --set steps=40 "
        "--device cpu --save --out run" BRIEFLY);
    const struct image mended = read_image("run/outputs/inpaint/cpu/image.png");
    size_t changed_known = 0;
    double error = 0;
    for (size_t i = 0; i < 3 * pixels; i++) {
        const int gap = abs(mended.samples[i] - photo.samples[i]) / 257;
        changed_known += gap > 0 && !mask[i / 3 * 3 + 2];
        error += gap;
    }
    cr_expect_eq(changed_known, 0);
    cr_expect_lt(error / (3.0 * (double)pixels / 20), 4);
}

Test(inpaint, photos_get_the_synthetic_mask_of_five_percent) {
    need_data();
    expect_right_everywhere("inpaint", "data/images/rocket.jpg", "steps=3");
    const struct problem *problem =
        solved_problem(case_named("inpaint"), "data/images/camera.png", "");
    double masked = 0;
    for (size_t i = 0; i < 512UL * 512; i++)
        masked += inpaint_answer(problem).mask[i];
    cr_expect_float_eq(masked, 0.05 * 512 * 512, 1);
    cr_expect_eq(problem->bench->count(problem, problem->bench->variants).units, 10 * masked);
}

Test(inpaint, any_shape_and_an_almost_full_mask_are_right) {
    static const char *const shapes[] = {"width=1 height=2", "width=70 height=1 steps=1",
                                         "width=1 height=70 steps=2",
                                         "width=64 height=128 steps=51"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        expect_right_everywhere("inpaint", NULL, shapes[i]);
    unsigned char mask[33 * 64];
    memset(mask, 255, sizeof mask);
    mask[100] = mask[sizeof mask - 2] = 0;
    write_image("mask.png", mask, 64, 33, 1);
    expect_right_everywhere("inpaint", NULL, "width=64 height=33 mask=mask.png");
}

/* The middle tile of a CPU touches no border, and every pixel of its region is a hole. */
Test(inpaint, full_tiles_are_right_over_several_launches) {
    enum { WIDTH = 900, HEIGHT = 280 };
    static unsigned char mask[WIDTH * HEIGHT];
    for (size_t i = 0; i < sizeof mask; i++)
        mask[i] =
            i % WIDTH >= 400 && i / WIDTH > 110 && i / WIDTH < 270 ? i % WIDTH < 850 : i % 7 > 1;
    write_image("mask.png", mask, WIDTH, HEIGHT, 1);
    expect_right_everywhere("inpaint", NULL, "width=900 height=280 steps=23 mask=mask.png");
}

Test(inpaint, unusable_masks_are_refused) {
    unsigned char pixels[12] = {0};
    write_image("black.png", pixels, 4, 3, 1);
    memset(pixels, 255, sizeof pixels);
    write_image("white.png", pixels, 4, 3, 1);
    write_image("turned.png", pixels, 3, 4, 1);
    succeed("echo BM............ >mask.bmp");
    expect_refusal("run inpaint --input white.png --set mask=turned.png",
                   "turned.png: the mask is 3 x 4 and the image is 4 x 3");
    expect_refusal("run inpaint --input white.png --set mask=black.png", "all black");
    expect_refusal("run inpaint --input white.png --set mask=white.png", "nothing is known");
    expect_refusal("run inpaint --input white.png --set mask=absent.png", "absent.png");
    expect_refusal("run inpaint --input white.png --set mask=mask.bmp", "ffmpeg -i");
    expect_refusal("run inpaint --set mask=", "name a file");
}
