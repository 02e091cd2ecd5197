#include "benchmarks/mjpeg/reference.h"

#include "base/sizes.h"

#include <pthread.h>

static double cosines[8][8]; /* [sample][frequency] */

static void make_cosines(void) {
    for (int x = 0; x < 8; x++) {
        for (int u = 0; u < 8; u++)
            cosines[x][u] = cos(M_PI * u * (x + 0.5) / 8) / (u == 0 ? 2 * M_SQRT2 : 2);
    }
}

/* The suite's one integer formula for JFIF's colours. */
static void convert(const struct problem *problem, size_t frame, size_t mcu,
                    double blocks[MJPEG_MCU_BLOCKS][8][8]) {
    const struct mjpeg_layout *layout = &((const struct movie *)problem->data)->layout;
    int sums[8][8][3] = {0};
    for (size_t y = 0; y < 16; y++) {
        const size_t row = size_min(mcu / layout->mcus_across * 16 + y, layout->height - 1);
        const unsigned char *pixels = mjpeg_row(problem, frame * layout->height + row);
        for (size_t x = 0; x < 16; x++) {
            const unsigned char *rgb =
                pixels + 3 * size_min(mcu % layout->mcus_across * 16 + x, layout->width - 1);
            const int luma = (9798 * rgb[0] + 19235 * rgb[1] + 3735 * rgb[2] + 16384) / 32768;
            blocks[y / 8 * 2 + x / 8][y % 8][x % 8] = luma - 128;
            for (int i = 0; i < 3; i++)
                sums[y / 2][x / 2][i] += rgb[i];
        }
    }
    for (int i = 0; i < 64; i++) {
        const int *sum = sums[i / 8][i % 8];
        blocks[4][i / 8][i % 8] =
            floor((16384 * sum[2] - 5529 * sum[0] - 10855 * sum[1] + 65535) / 131072.0);
        blocks[5][i / 8][i % 8] =
            floor((16384 * sum[0] - 13720 * sum[1] - 2664 * sum[2] + 65535) / 131072.0);
    }
}

/* Transforms each row into a column, so that twice is the whole transform. */
static void transform_rows(double in[8][8], double out[8][8]) {
    for (int y = 0; y < 8; y++) {
        double sums[8] = {0};
        for (int x = 0; x < 8; x++) {
            for (int u = 0; u < 8; u++)
                sums[u] += in[y][x] * cosines[x][u];
        }
        for (int u = 0; u < 8; u++)
            out[u][y] = sums[u];
    }
}

void mjpeg_transform_mcu(const struct problem *problem, size_t frame, size_t mcu,
                         double blocks[MJPEG_MCU_BLOCKS][8][8]) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_cosines);
    convert(problem, frame, mcu, blocks);
    for (int block = 0; block < MJPEG_MCU_BLOCKS; block++) {
        double half_done[8][8];
        transform_rows(blocks[block], half_done);
        transform_rows(half_done, blocks[block]);
    }
}

void mjpeg_check_mcu(const struct problem *problem, size_t frame, size_t mcu,
                     const struct quantised_mcu *found, struct deviation *deviation) {
    const struct movie *movie = problem->data;
    double blocks[MJPEG_MCU_BLOCKS][8][8];
    mjpeg_transform_mcu(problem, frame, mcu, blocks);
    for (int block = 0; block < MJPEG_MCU_BLOCKS; block++) {
        for (int i = 0; i < 64; i++) {
            const double step = movie->tables.steps[block >= 4][i];
            deviation_note(deviation,
                           fabs(found->blocks[block][i] * step - blocks[block][i / 8][i % 8]) -
                               step / 2,
                           "a coefficient", frame, mcu);
        }
    }
}
