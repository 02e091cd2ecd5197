/* NumPy's .npy files, versions 1 to 3: real numbers of any width, in either order. */
#pragma once

#include "base/files.h"
#include "benchmarks/formats/numbers.h"

enum { NPY_MAX_DIMENSIONS = 8 };

/* Points into the file's view. */
struct npy_array {
    size_t dimensions;
    size_t shape[NPY_MAX_DIMENSIONS];
    struct number_format format;
    bool fortran_order;
    const unsigned char *data;
};

bool npy_recognise(const struct file_view *file);

/* The error does not name the file. */
bool npy_parse(const struct file_view *file, struct npy_array *array, struct error *error);

/* `index` counts in C order, whatever the file's order. */
double npy_value(const struct npy_array *array, size_t index);

/* Creates a file and writes its header; the caller writes the elements and calls file_close. */
FILE *npy_create(const char *path, enum number_kind kind, size_t element_bytes, const size_t *shape,
                 size_t dimensions, struct error *error);
