#include "benchmarks/surf/scene.h"

#include "base/sizes.h"
#include "benchmarks/workload.h"

#include <stdlib.h>

/* Offsets in the integral image and the responses have 31 bits. */
#define MOST_PIXELS 1e9

/* Room for points, unless `points` is set. Photographs have about one in 500 pixels. */
enum { PIXELS_FOR_A_POINT = 100, LEAST_ROOM = 256 };

/* The places whose filter lies within `side` pixels, less `rim` of them at each end. */
static struct surf_span span_within(uint32_t side, uint32_t filter, uint32_t shift, uint32_t rim) {
    const uint32_t reach = filter / 2;
    const uint32_t first = (uint32_t)size_divide_up(reach, 1U << shift) + rim;
    const uint32_t end = side > reach ? ((side - 1 - reach) >> shift) + 1 : 0;
    return end > first + rim ? (struct surf_span){first, end - rim} : (struct surf_span){0, 0};
}

static void lay_out_layers(struct scene *scene) {
    struct surf_frame *frame = &scene->frame;
    for (uint32_t i = 0; i < SURF_LAYERS; i++) {
        /* An octave after the first takes its two smaller filters from the one before. */
        const uint32_t shift = i < 4 ? 1 : i / 2;
        const uint32_t filter = 3 * (((i < 4 ? i + 1 : 3 + i % 2) << shift) + 1);
        const uint32_t pitch = (uint32_t)size_round_up((frame->width >> shift) + 1, 32);
        scene->layout.layers[i] = (struct surf_layer){filter,
                                                      shift,
                                                      pitch,
                                                      frame->responses,
                                                      span_within(frame->width, filter, shift, 0),
                                                      span_within(frame->height, filter, shift, 0),
                                                      (float)pow(255.0 * filter * filter, -2)};
        frame->responses += pitch * ((frame->height >> shift) + 1);
    }
    for (uint32_t i = 0; i < SURF_TRIPLES; i++) {
        const struct surf_layer *top = &scene->layout.layers[i + 2];
        scene->layout.triples[i] =
            (struct surf_triple){{i < 2 || i % 2 ? i : i - 1, i + 1, i + 2},
                                 top->pitch / 32,
                                 frame->words,
                                 span_within(frame->width, top->filter, top->shift, 1),
                                 span_within(frame->height, top->filter, top->shift, 1)};
        frame->words += top->pitch / 32 * ((frame->height >> top->shift) + 1);
    }
}

static int highest_first(const void *left, const void *right, void *heading) {
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const double *turn = heading;
    const double apart = ((double)(a & 255) - (b & 255)) * turn[1] +
                         ((double)(a >> 8 & 255) - (b >> 8 & 255)) * turn[0];
    return (apart > 0) - (apart < 0);
}

static void order_samples(struct surf_layout *layout) {
    for (int i = 0; i < SURF_HEADINGS; i++) {
        const double angle = M_PI * (i + 0.5) / SURF_HEADINGS;
        qsort_r(layout->orders[i], SURF_SAMPLES, sizeof(uint32_t), highest_first,
                (double[]){cos(angle), sin(angle)});
    }
}

static void lay_out_samples(struct surf_layout *layout) {
    for (int i = 0, count = 0; i < 11 * 11; i++) {
        const int x = i % 11 - 5;
        const int y = i / 11 - 5;
        if (x * x + y * y >= 36)
            continue;
        layout->ring_x[count] = (float)x;
        layout->ring_y[count] = (float)y;
        layout->ring_weights[count++] = (float)exp(-(x * x + y * y) / (2 * 2.5 * 2.5));
    }
    for (int i = 0; i < SURF_SAMPLES; i++) {
        const int column = i % 4 * 5 + i / SURF_REGIONS % 5;
        const int row = i / 4 % 4 * 5 + i / SURF_REGIONS / 5;
        for (int heading = 0; heading < SURF_HEADINGS; heading++)
            layout->orders[heading][i] = (uint32_t)(i << 16 | row << 8 | column);
        layout->along[i] = (float)column - 9.5F;
        layout->across[i] = (float)row - 9.5F;
        layout->weights[i] =
            (float)exp(-(pow(column - 9.5, 2) + pow(row - 9.5, 2)) / (2 * 3.3 * 3.3));
    }
}

static size_t pixel_bytes(const struct scene *scene) {
    return size_round_up(scene->footage.width * scene->footage.height, sizeof(size_t));
}

static size_t frame_bytes(const struct scene *scene) {
    return pixel_bytes(scene) + sizeof(size_t) +
           scene->frame.capacity * sizeof(struct expected_point);
}

static bool lay_out(struct problem *problem, struct error *error) {
    struct scene *scene = problem->data;
    const struct footage *footage = &scene->footage;
    if ((double)(footage->width + 64) * (double)(footage->height + 64) > MOST_PIXELS)
        return FAIL(error, "frames of %zu x %zu are too large; scale them down", footage->width,
                    footage->height);
    const size_t pixels = footage->width * footage->height;
    const size_t room = problem_count(problem, SURF_POINTS);
    scene->frame = (struct surf_frame){
        .width = (uint32_t)footage->width,
        .height = (uint32_t)footage->height,
        /* An odd number of cache lines, so that a column spreads over the cache's sets. */
        .pitch = (uint32_t)size_round_up(footage->width + 1, 32) + 16,
        .capacity = (uint32_t)(room ? room : pixels / PIXELS_FOR_A_POINT + LEAST_ROOM),
        .threshold = (float)problem->values[SURF_THRESHOLD],
        .batch = 1};
    lay_out_layers(scene);
    lay_out_samples(&scene->layout);
    order_samples(&scene->layout);
    problem->shared_bytes = size_multiply(footage->frames, frame_bytes(scene));
    problem->solve_bytes = 20 * pixels;
    return true;
}

bool surf_define(struct problem *problem, struct error *error) {
    struct scene *scene = problem->data = calloc(1, sizeof *scene);
    if (!scene)
        return FAIL(error, "out of memory");
    if (footage_define(problem, &scene->footage, lay_out, error))
        return true;
    error_prefix(error, problem->input_path ? problem->input_path : "surf");
    return false;
}

void surf_release(struct problem *problem) {
    footage_free(&((struct scene *)problem->data)->footage);
    free(problem->data);
}

struct expected_frame surf_expected(const struct problem *problem, size_t frame) {
    unsigned char *start = (unsigned char *)problem->shared + frame * frame_bytes(problem->data);
    size_t *count = (size_t *)(start + pixel_bytes(problem->data));
    return (struct expected_frame){start, count, (struct expected_point *)(count + 1)};
}

/* The synthetic scene fades in and out, so that its frames differ in their number of points. */
static double contrast_of(const struct problem *problem, size_t frame) {
    return problem->input_path ? 1 : 1.0 + 0.12 * sin(0.9 * (double)frame);
}

static bool load_pixels(const struct problem *problem, size_t frame, struct error *error) {
    const struct footage *footage = &((const struct scene *)problem->data)->footage;
    unsigned char *rgb = malloc(3 * footage->width * footage->height);
    if (!rgb)
        return FAIL(error, "out of memory");
    unsigned char *pixels = surf_expected(problem, frame).pixels;
    const double contrast = contrast_of(problem, frame);
#pragma omp parallel for
    for (size_t y = 0; y < footage->height; y++) {
        footage_row(problem, footage, frame * footage->height + y, rgb + 3 * y * footage->width);
        for (size_t i = y * footage->width; i < (y + 1) * footage->width; i++) {
            const double luma =
                0.299 * rgb[3 * i] + 0.587 * rgb[3 * i + 1] + 0.114 * rgb[3 * i + 2];
            const double level = 128.5 + contrast * (luma - 128);
            pixels[i] = (unsigned char)(level < 0 ? 0 : level > 255 ? 255 : level);
        }
    }
    free(rgb);
    return true;
}

bool surf_solve(const struct problem *problem, struct error *error) {
    const struct scene *scene = problem->data;
    for (size_t frame = 0; frame < scene->footage.frames; frame++) {
        const struct expected_frame expected = surf_expected(problem, frame);
        if (!load_pixels(problem, frame, error) ||
            !surf_reference(scene->footage.width, scene->footage.height,
                            problem->values[SURF_THRESHOLD], scene->frame.capacity, expected,
                            error))
            return false;
        if (*expected.count > scene->frame.capacity)
            return FAIL(error,
                        "%s: frame %zu has %zu points, and there is room for %u; raise --set "
                        "points, or --set threshold",
                        problem->input_path ? problem->input_path : "surf", frame + 1,
                        *expected.count, scene->frame.capacity);
    }
    return true;
}
