/* Saving a buffer that holds a 2-D array. */
#pragma once

#include "benchmarks/formats/numbers.h"
#include "benchmarks/formats/picture.h"
#include "benchmarks/job.h"

struct saved_grid {
    const char *name; /* of the files, which end in .npy and .png */
    struct rows rows;
    size_t width; /* the elements of a row that count */
    enum number_kind kind;
    size_t element_bytes;
    double (*shade)(double value); /* for the picture; NULL shows the values as they are */
};

bool save_grid(struct job *job, struct saved_grid grid, const char *folder, struct error *error);
bool sketch_grid(struct job *job, struct saved_grid grid, struct picture *picture,
                 struct error *error);
