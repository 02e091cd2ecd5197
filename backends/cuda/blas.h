/* cuBLAS, loaded at run time, for the matrix ceilings. */
#pragma once

#include "backends/device.h"

bool blas_load(struct error *error);

/* `*handle` is made on first use, in the current context. */
bool blas_multiply(void **handle, void *stream, const struct product *product, struct error *error);
void blas_close(void *handle);
