#include "benchmarks/acoustics/listening.h"

#include "base/activity.h"
#include "base/sizes.h"
#include "benchmarks/formats/avi.h"
#include "benchmarks/formats/npy.h"

#include <stdlib.h>

enum { SIDE = 640, MOST_FRAMES = 60, STILL_FRAME = 10, FRAMES_A_SECOND = 12 };

/* Undoing the pulse's differences stops below this many hertz. */
#define LOWEST_TONE 20
#define LOUDEST 0.9

static struct colour pressure_colour(double level) {
    const double strength = fmin(fabs(level), 1);
    const unsigned char strong = (unsigned char)(255 - 60 * strength);
    const unsigned char middle = (unsigned char)(255 - 190 * strength);
    const unsigned char weak = (unsigned char)(255 - 235 * strength);
    return level > 0 ? (struct colour){strong, middle, weak}
                     : (struct colour){weak, middle, strong};
}

bool acoustics_draw_slice(const struct problem *problem, const float *slice, double full,
                          struct picture *picture, struct error *error) {
    const struct hall *hall = problem->data;
    const size_t pitch = hall->grid.pitch;
    const double zoom = (double)SIDE / (double)size_max(hall->cells[0], hall->cells[1]);
    const size_t width = 2 * (size_t)ceil(zoom * (double)hall->cells[0] / 2);
    const size_t height = 2 * (size_t)ceil(zoom * (double)hall->cells[1] / 2);
    if (!picture_create(picture, width, height, error))
        return false;
    const uint8_t *kinds = acoustics_answer(problem).kinds + hall->slice_start;
    for (size_t i = 0; i < width * height; i++) {
        const size_t cell = (hall->cells[1] - i / width * hall->cells[1] / height) * pitch +
                            i % width * hall->cells[0] / width;
        picture->pixels[i] = kinds[cell] % 8 == ACOUSTICS_SOLID
                                 ? (struct colour){90, 90, 90}
                                 : pressure_colour(full > 0 ? slice[cell] / full : 0);
    }
    for (size_t i = 0; i < hall->room.sources.count + hall->room.listeners.count; i++) {
        const size_t row = hall->spots[i] / pitch % (hall->cells[1] + 1);
        picture_fill(picture, lround(zoom * ((double)(hall->spots[i] % pitch) + 0.5)) - 4,
                     (long)height - lround(zoom * ((double)row - 0.5)) - 4, 8, 8,
                     i < hall->room.sources.count ? (struct colour){0}
                                                  : (struct colour){0, 150, 80});
    }
    return true;
}

struct recording {
    size_t steps;
    float *heard; /* [step][listener] */
    size_t width, height, frame_count;
    char *frames[MOST_FRAMES];
    size_t frame_bytes[MOST_FRAMES];
};

/* Each frame has a scale of its own, as the wave soon fades. */
static bool film(struct job *job, const float *slice, const char *folder,
                 struct recording *recording, struct error *error) {
    const struct hall *hall = job->problem->data;
    double squares = 0;
    for (size_t i = 0; i < hall->grid.plane; i++)
        squares += pow(slice[i], 2);
    struct picture picture;
    if (!acoustics_draw_slice(job->problem, slice, 4 * sqrt(squares / (double)hall->grid.plane),
                              &picture, error))
        return false;
    const size_t frame = recording->frame_count++;
    recording->width = picture.width;
    recording->height = picture.height;
    FILE *memory = open_memstream(&recording->frames[frame], &recording->frame_bytes[frame]);
    bool kept = memory && picture_write_jpeg(&picture, picture.width, picture.height, memory);
    kept = (memory && fclose(memory) == 0 && kept) || FAIL(error, "out of memory");
    if (kept && frame <= STILL_FRAME && frame % 10 == 0)
        kept = picture_finish(&picture, path_join(folder, "wave.png"), error);
    free(picture.pixels);
    return kept;
}

/* The film lasts while sound crosses the room about twice. The host takes in one batch while
 * the device works on the next. */
static bool simulate(struct job *job, const char *folder, struct recording *recording,
                     struct error *error) {
    const struct hall *hall = job->problem->data;
    const size_t listeners = hall->room.listeners.count;
    const size_t batches = size_divide_up(recording->steps, BATCH_STEPS);
    const size_t stride =
        size_max(4 * size_max(hall->cells[0], hall->cells[1]) / BATCH_STEPS / MOST_FRAMES, 1);
    for (int field = FIELD; field <= OTHER_FIELD; field++)
        device_fill(job->device, &job->buffers[field], 0, 0, job->planned_bytes[field]);
    bool going = true;
    for (size_t next = 0; going && next <= batches; next++) {
        going = device_finish(job->device) || FAIL(error, "%s", job->device->error.message);
        activity_advance((double)next / (double)(batches + 1));
        if (next < batches)
            acoustics_queue_batch(job, next, recording->steps,
                                  acoustics_staged_heard(job) + next % 2 * BATCH_STEPS * listeners);
        if (!going || next == 0)
            continue;
        const size_t first = (next - 1) * BATCH_STEPS;
        for (size_t i = 0; i < size_min(BATCH_STEPS, recording->steps - first) * listeners; i++)
            recording->heard[first * listeners + i] =
                acoustics_staged_heard(job)[(next - 1) % 2 * BATCH_STEPS * listeners + i];
        if (first >= PULSE_DELAY - BATCH_STEPS && next % stride == 0 &&
            recording->frame_count < MOST_FRAMES)
            going = film(job, acoustics_staged_slice(job, next - 1), folder, recording, error);
    }
    return going;
}

static const void *fetch_frame(void *recording, size_t frame, struct error *error) {
    (void)error;
    return ((struct recording *)recording)->frames[frame];
}

/* As [listener][sample], from the pulse's peak on. */
static void find_responses(const struct recording *recording, size_t listeners, double rate,
                           float *responses) {
    const size_t length = recording->steps - PULSE_DELAY;
    const double memory = exp(-2 * M_PI * LOWEST_TONE / rate);
    for (size_t listener = 0; listener < listeners; listener++) {
        double sum = 0;
        for (size_t step = 0; step < recording->steps; step++) {
            sum = memory * sum + recording->heard[step * listeners + listener];
            if (step >= PULSE_DELAY)
                responses[listener * length + step - PULSE_DELAY] = (float)sum;
        }
    }
}

static bool save_responses(const float *responses, size_t listeners, size_t length,
                           const char *path, struct error *error) {
    FILE *file =
        npy_create(path, NUMBER_IEEE, sizeof(float), (size_t[]){listeners, length}, 2, error);
    if (file)
        fwrite(responses, sizeof(float), listeners * length, file);
    return file && file_close(file, path, error);
}

static void convolve(const struct sound *dry, const float *response, size_t length, float *wet) {
#pragma omp parallel for schedule(static, 1024)
    for (size_t i = 0; i < dry->count + length - 1; i++) {
        float sum = 0;
        const size_t end = size_min(i + 1, length);
#pragma omp simd reduction(+ : sum)
        for (size_t lag = i < dry->count ? 0 : i + 1 - dry->count; lag < end; lag++)
            sum += response[lag] * dry->samples[i - lag];
        wet[i] = sum;
    }
}

/* One gain serves all listeners, so that a far one stays quieter. */
static bool save_sounds(const struct hall *hall, int rate, const float *responses, size_t length,
                        const char *folder, struct error *error) {
    const size_t listeners = hall->room.listeners.count;
    struct sound dry;
    bool saved = sound_resample(&hall->sound, rate, &dry, error);
    const size_t count = dry.count + length - 1;
    float *wet = calloc(listeners * count, sizeof *wet);
    saved = saved && (wet || FAIL(error, "out of memory"));
    float loudest = 1e-30F;
    for (size_t i = 0; saved && i < listeners; i++)
        convolve(&dry, responses + i * length, length, wet + i * count);
    for (size_t i = 0; saved && i < listeners * count; i++)
        loudest = fmaxf(loudest, fabsf(wet[i]));
    for (size_t i = 0; saved && i < listeners * count; i++)
        wet[i] = (float)(wet[i] * LOUDEST / loudest);
    for (size_t i = 0; saved && i < listeners; i++) {
        const char *name = text_format("listener-%zu.wav", i + 1);
        saved = sound_write(&(struct sound){count, rate, wet + i * count}, path_join(folder, name),
                            error);
    }
    free(wet);
    free(dry.samples);
    return saved;
}

bool acoustics_listen(struct job *job, const char *folder, struct error *error) {
    const struct hall *hall = job->problem->data;
    const size_t listeners = hall->room.listeners.count;
    const double rate = job->problem->values[ACOUSTICS_RATE];
    const size_t length = (size_t)ceil(job->problem->values[ACOUSTICS_SECONDS] * rate);
    struct recording recording = {length + PULSE_DELAY,
                                  calloc((length + PULSE_DELAY) * listeners, sizeof(float))};
    float *responses = calloc(length * listeners, sizeof *responses);
    bool saved = recording.heard && responses ? simulate(job, folder, &recording, error)
                                              : FAIL(error, "out of memory");
    if (saved)
        find_responses(&recording, listeners, rate, responses);
    saved =
        saved &&
        save_responses(responses, listeners, length, path_join(folder, "responses.npy"), error) &&
        avi_write(path_join(folder, "wave.avi"),
                  &(struct avi_movie){recording.width,
                                      recording.height,
                                      {FRAMES_A_SECOND, 1},
                                      recording.frame_count,
                                      recording.frame_bytes,
                                      fetch_frame,
                                      &recording},
                  error) &&
        (hall->sound.count == 0 || save_sounds(hall, (int)rate, responses, length, folder, error));
    for (size_t i = 0; i < recording.frame_count; i++)
        free(recording.frames[i]);
    free(responses);
    free(recording.heard);
    return saved;
}
