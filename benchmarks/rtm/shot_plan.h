/* A shot's buffers on a device, and what each scheme keeps in them. */
#pragma once

#include "benchmarks/rtm/shot.h"
#include "benchmarks/rtm/store.h"

enum {
    BUFFER_DAMPING,
    BUFFER_UNDAMPED,
    BUFFER_WAVELET,
    BUFFER_RECORDS,
    BUFFER_IMAGE,
    BUFFER_SNAPSHOTS,
    BUFFER_CHECKPOINTS,
    BUFFER_MEDIUM,
    BUFFER_RANDOM_MEDIUM = BUFFER_MEDIUM + MEDIUM_ARRAYS,
    BUFFER_TRUE_MEDIUM = BUFFER_RANDOM_MEDIUM + MEDIUM_ARRAYS, /* to model a survey's records in */
    BUFFER_SOURCE_WAVE = BUFFER_TRUE_MEDIUM + MEDIUM_ARRAYS,
    BUFFER_RECEIVER_WAVE = BUFFER_SOURCE_WAVE + WAVE_ARRAYS,
    BUFFER_PLACES = BUFFER_RECEIVER_WAVE + WAVE_ARRAYS /* of the receivers in the user's records */
};

enum { SNAPSHOTS, CHECKPOINTS, STORES };

struct grid shot_grid(const struct shot *shot, const struct device_info *device);

/* The model's rows of the image. Its buffer goes on to a whole group of packed planes. */
struct rows shot_image_rows(const struct shot *shot);
struct rows shot_record_rows(const struct shot *shot);

/* The one row of BUFFER_PLACES, and what it holds for a shot's list of points. */
struct rows shot_place_rows(const struct shot *shot);
void shot_places(const struct job *job, const size_t *points, int64_t *places);

/* The steps that the source wavefield may take, which subsampling carries beyond the shot's. */
size_t shot_source_steps(const struct problem *problem);

/* The shell of RTM_REACH points around the model. Those across y are empty in a flat one. */
struct box shot_face(const struct shot *shot, int face);

struct store_shape shot_store(const struct problem *problem, int store);

void shot_plan(const struct problem *problem, const struct variant *variant,
               const struct device_info *device, struct plan *plan);

/* What the scheme keeps in order to have the source wavefield again. */
size_t shot_storage_bytes(const struct problem *problem, const struct device_info *device);
