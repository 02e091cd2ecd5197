#include "benchmarks/inpaint/outputs.h"

#include "benchmarks/formats/npy.h"
#include "benchmarks/formats/picture.h"
#include "benchmarks/inpaint/photo.h"

#include <stdlib.h>

static void compare_row(const struct job *job, struct row at, const void *data,
                        struct deviation *deviation) {
    const size_t row = at.index;
    const struct photo *photo = job->problem->data;
    const struct inpaint_answer answer = inpaint_answer(job->problem);
    const double *expected = answer.planes + row * photo->width;
    const double scale = *answer.peak > 0 ? 1 / *answer.peak : 1;
    for (size_t x = 0; x < photo->width; x++)
        deviation_note(deviation, scale * fabs(((const float *)data)[x] - expected[x]), "image",
                       row % photo->height, x);
}

void inpaint_compare(struct job *job, struct rows rows, struct deviation *deviation) {
    job_compare_rows(job, rows, compare_row, deviation);
}

struct interleaved {
    const struct photo *photo;
    float *values; /* [row][column][channel] */
};

static void interleave_row(void *context, size_t row, const void *data) {
    const struct interleaved *image = context;
    const struct photo *photo = image->photo;
    float *out =
        image->values + row % photo->height * photo->width * photo->channels + row / photo->height;
    for (size_t x = 0; x < photo->width; x++)
        out[x * photo->channels] = ((const float *)data)[x];
}

static bool save_array(const struct interleaved *image, const char *path, struct error *error) {
    const struct photo *photo = image->photo;
    const size_t shape[] = {photo->height, photo->width, photo->channels};
    FILE *file = npy_create(path, NUMBER_IEEE, sizeof(float), shape, 3, error);
    if (file)
        fwrite(image->values, sizeof(float), shape[0] * shape[1] * shape[2], file);
    return file && file_close(file, path, error);
}

static bool save_picture(const struct interleaved *image, const char *path, struct error *error) {
    const struct photo *photo = image->photo;
    struct picture picture;
    if (!picture_create(&picture, photo->width, photo->height, error))
        return false;
    for (size_t pixel = 0; pixel < photo->width * photo->height; pixel++) {
        unsigned char parts[3];
        for (size_t i = 0; i < 3; i++)
            parts[i] = (unsigned char)lroundf(
                255 * image->values[pixel * photo->channels + i % photo->channels]);
        picture.pixels[pixel] = (struct colour){parts[0], parts[1], parts[2]};
    }
    return picture_finish(&picture, path, error);
}

bool inpaint_save(struct job *job, struct rows rows, const char *folder, struct error *error) {
    const struct photo *photo = job->problem->data;
    struct interleaved image = {photo, calloc(rows.count * photo->width, sizeof(float))};
    if (!image.values)
        return FAIL(error, "out of memory");
    const bool saved = job_visit_rows(job, rows, interleave_row, &image, error) &&
                       save_array(&image, path_join(folder, "image.npy").text, error) &&
                       save_picture(&image, path_join(folder, "image.png").text, error);
    free(image.values);
    return saved;
}
