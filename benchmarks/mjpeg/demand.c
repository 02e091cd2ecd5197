#include "benchmarks/mjpeg/demand.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/mjpeg/keys.h"
#include "benchmarks/mjpeg/outputs.h"
#include "benchmarks/mjpeg/reference.h"

/* AC coefficients that are not zero, for a block. A warp walks each half of its 32 blocks for as
 * long as the fullest one needs. */
struct symbols {
    double mean, of_warp;
};

static void add_segment(const struct problem *problem, size_t segment, struct symbols *sums) {
    const struct movie *movie = problem->data;
    uint8_t places[64];
    mjpeg_zigzag(places);
    size_t most[MJPEG_MCU_BLOCKS * 2] = {0};
    for (size_t i = 0; i < MJPEG_MCUS; i++) {
        double blocks[MJPEG_MCU_BLOCKS][8][8];
        mjpeg_transform_mcu(
            problem, segment / movie->layout.segments,
            size_min(segment % movie->layout.segments * MJPEG_MCUS + i, movie->layout.mcus - 1),
            blocks);
        for (size_t half = 0; half < COUNT_OF(most); half++) {
            size_t count = 0;
            for (size_t k = half % 2 ? 32 : 1; k < 32 + half % 2 * 32; k++)
                count += fabs(blocks[half / 2][places[k] / 8][places[k] % 8]) >
                         movie->tables.steps[half / 2 >= 4][places[k]] / 2;
            sums->mean += (double)count / MJPEG_BLOCKS;
            most[half] = size_max(most[half], count);
        }
    }
    for (size_t half = 0; half < COUNT_OF(most); half++)
        sums->of_warp += (double)most[half] / MJPEG_MCU_BLOCKS;
}

/* From the reference's coefficients of some segments. */
static struct symbols symbols_of(const struct problem *problem) {
    const size_t all = ((const struct movie *)problem->data)->layout.all_segments;
    const size_t drawn = size_min(all, 61);
    struct symbols sums = {0};
    for (size_t i = 0; i < drawn; i++)
        add_segment(problem, i * all / drawn, &sums);
    return (struct symbols){sums.mean / (double)drawn, sums.of_warp / (double)drawn};
}

/* A GPU's listing has, for a block: 110 instructions to start; 720 for the colours, in four of six
 * warps; 1004 for the transform, with 128 shuffles among all these; 40 for each symbol; and 306 to
 * place the code.
 *
 * A CPU takes 14 vector operations a pixel for the colours, 2 shuffles, and for each of its 1.5
 * samples 7.5 in the transform and 5 to quantise; then 22 scalar ones for each symbol, of which a
 * block has two more than AC coefficients. */
static struct demand of_encoding(const struct job *job, double code_bytes) {
    const struct mjpeg_layout *layout = &((const struct movie *)job->problem->data)->layout;
    const double blocks = (double)layout->all_segments * MJPEG_BLOCKS;
    const double pixels = blocks * 64 / 1.5;
    const struct symbols symbols = symbols_of(job->problem);
    if (job->device->info->runs_cpu_kernels)
        return (struct demand){3 * pixels + code_bytes,
                               .instructions = (14 + 2 + 1.5 * 12.5) * pixels +
                                               22 * (symbols.mean + 2) * blocks *
                                                   scalar_lanes(job->device->info),
                               .shuffles = 2 * pixels};
    return (struct demand){3 * pixels + code_bytes,
                           .instructions = blocks * (110 + 480 + 1004 + 40 * symbols.of_warp + 306),
                           .shuffles = 128 * blocks};
}

/* A GPU's thread takes 90 instructions, and 135 for each word of its group's longest share. */
static struct demand of_packing(const struct job *job, double code_bytes) {
    const double segments = ((const struct movie *)job->problem->data)->layout.all_segments;
    const double group = (double)job_constant(job, KEY_GROUP);
    return (struct demand){2 * code_bytes, 2 * code_bytes, CEILING_COPY,
                           .instructions =
                               job->device->info->runs_cpu_kernels
                                   ? 0
                                   : segments * group *
                                         (90 + 135 * (code_bytes / segments / (4 * group) + 0.5))};
}

struct demand mjpeg_demand(struct job *job, const char *kernel) {
    const bool packs = text_equal(kernel, "mjpeg_pack");
    if (!packs && !text_equal(kernel, "mjpeg_colour_dct_huffman"))
        return (struct demand){0};
    const struct movie *movie = job->problem->data;
    const double first_frame = job_read_count(job, MJPEG_OFFSETS, movie->layout.segments);
    return (packs ? of_packing : of_encoding)(job, first_frame * (double)movie->frame_count);
}
