#include "benchmarks/surf/demand.h"

#include "base/text.h"
#include "benchmarks/surf/keys.h"
#include "benchmarks/surf/scene.h"

enum { SECTOR = 32, CORNERS = 32, WAVELETS = SURF_RING + SURF_SAMPLES };

/* Of all frames. */
struct amounts {
    double frames, pixels, points;
    double fine, coarse;  /* responses of the first octave, and of the others */
    double strided_bytes; /* that a warp's load of one corner touches, for the coarse ones */
    double row_sums;      /* pixels in the rows that have responses, once for each layer */
    double searched;      /* responses in the rows that are searched for maxima */
};

static double length_of(struct surf_span span) {
    return span.end - span.first;
}

static struct amounts amounts_of(const struct problem *problem) {
    const struct scene *scene = problem->data;
    const double frames = (double)scene->footage.frames;
    struct amounts sums = {frames, frames * scene->frame.width * scene->frame.height};
    for (size_t frame = 0; frame < scene->footage.frames; frame++)
        sums.points += (double)problem->bench->points_in_frame(problem, frame);
    for (size_t i = 0; i < SURF_LAYERS; i++) {
        const struct surf_layer *layer = &scene->layout.layers[i];
        const double responses = frames * length_of(layer->columns) * length_of(layer->rows);
        *(i < SURF_FINE_LAYERS ? &sums.fine : &sums.coarse) += responses;
        sums.strided_bytes +=
            i < SURF_FINE_LAYERS ? 0 : responses * fmin(4 << layer->shift, SECTOR);
        sums.row_sums += frames * length_of(layer->rows) * scene->frame.pitch;
    }
    for (size_t i = 0; i < SURF_TRIPLES; i++) {
        const struct surf_triple *triple = &scene->layout.triples[i];
        sums.searched +=
            frames * length_of(triple->rows) * scene->layout.layers[triple->layers[1]].pitch;
    }
    return sums;
}

/* The integral image has 4 bytes a pixel, and a response has 4. A tile stages 8 words for each of
 * its places. A point's neighbours lie in 9 sectors. The listing of surf_points has 1080
 * instructions for the mean warp of a group of 128. */
static struct demand on_gpu(const struct job *job, const char *kernel, struct amounts all) {
    const double launches = ceil(all.frames / (double)job_constant(job, KEY_BATCH));
    const double batch_bytes = 4 * all.pixels / launches;
    const double unwritten = launches * fmin(bytes_left_in_cache(job->device->info), batch_bytes);
    if (text_equal(kernel, "surf_scan_rows"))
        return (struct demand){5 * all.pixels - unwritten, batch_bytes, CEILING_COPY};
    if (text_equal(kernel, "surf_scan_columns"))
        return (struct demand){8 * all.pixels, batch_bytes, CEILING_COPY};
    if (text_equal(kernel, "surf_hessian_tiles"))
        return (struct demand){4 * (all.pixels + all.fine), batch_bytes, CEILING_COPY,
                               .local_bytes = 4 * (CORNERS + 8.0 / SURF_FINE_LAYERS) * all.fine};
    if (text_equal(kernel, "surf_hessian"))
        return (struct demand){.l1_bytes = CORNERS * all.strided_bytes};
    if (text_equal(kernel, "surf_maxima"))
        return (struct demand){4 * all.searched + 9 * SECTOR * all.points, batch_bytes};
    if (text_equal(kernel, "surf_points"))
        return (struct demand){.instructions = 1080 * 128 * all.points};
    return (struct demand){0};
}

/* Combining rows takes 13 loads and stores and 11 operations. A response then takes 10 loads, each
 * with a shuffle, and 16 operations; and the search 5 loads and 9. A wavelet takes 22 scalar
 * instructions and 30 in vectors. */
static struct demand on_cpu(const struct job *job, const char *kernel, struct amounts all) {
    const double frame_bytes = 5 * all.pixels / all.frames;
    const double responses = all.fine + all.coarse;
    if (text_equal(kernel, "surf_integrate"))
        return (struct demand){5 * all.pixels, frame_bytes, CEILING_COPY};
    if (text_equal(kernel, "surf_hessian_rows"))
        return (struct demand){4 * (all.pixels + responses),
                               frame_bytes + 4 * responses / all.frames,
                               CEILING_COPY,
                               .instructions = 24 * all.row_sums + 36 * responses,
                               .shuffles = 10 * responses,
                               .l1_bytes = 4 * (13 * all.row_sums + 20 * responses)};
    if (text_equal(kernel, "surf_maxima_rows"))
        return (struct demand){4 * all.searched, 4 * responses / all.frames,
                               .instructions = 14 * all.searched};
    if (text_equal(kernel, "surf_points"))
        return (struct demand){.instructions = WAVELETS * all.points *
                                               (22 * scalar_lanes(job->device->info) + 30)};
    return (struct demand){0};
}

struct demand surf_demand(struct job *job, const char *kernel) {
    return (job->device->info->runs_cpu_kernels ? on_cpu : on_gpu)(job, kernel,
                                                                   amounts_of(job->problem));
}
