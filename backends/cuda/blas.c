#include "backends/cuda/blas.h"

#include "backends/cuda/api.h"
#include "base/library.h"
#include "base/sizes.h"
#include "base/text.h"

static struct {
    int (*create)(void **handle);
    int (*destroy)(void *handle);
    int (*set_stream)(void *handle, void *stream);
    int (*multiply)(void *handle, int a_form, int b_form, int m, int n, int k, const void *alpha,
                    const void *a, int a_type, int a_pitch, const void *b, int b_type, int b_pitch,
                    const void *beta, void *c, int c_type, int c_pitch, int arithmetic,
                    int algorithm);
} blas;

static const struct library_symbol symbols[] = {{"cublasCreate_v2", &blas.create},
                                                {"cublasDestroy_v2", &blas.destroy},
                                                {"cublasSetStream_v2", &blas.set_stream},
                                                {"cublasGemmEx", &blas.multiply}};

/* As cuBLAS numbers them. */
enum { PLAIN, TRANSPOSED };
enum { STORED_FP32, STORED_FP64, STORED_BF16 = 14 };
enum { IN_FP32 = 68, IN_FP64 = 70, IN_TF32 = 77, ANY_ALGORITHM = -1 };

static bool load_from(const char *folder, int major, struct error *error) {
    return library_load(text_format("%slibcublas.so.%d", folder, major), symbols, COUNT_OF(symbols),
                        error);
}

bool blas_load(struct error *error) {
    int version = 0;
    cuda.driver_version(&version);
    return blas.multiply || toolkit_search(load_from, version / 1000, error) ||
           FAIL(error, "there is no cuBLAS (libcublas.so); install a CUDA toolkit, or set "
                       "CUDA_HOME to one");
}

static bool succeeded(int code, struct error *error) {
    return code == 0 || FAIL(error, "cuBLAS failed with status %d", code);
}

/* It stores column after column, so it is asked for the transpose. */
bool blas_multiply(void **handle, void *stream, const struct product *product,
                   struct error *error) {
    static const struct {
        int factors, result, arithmetic;
    } types[] = {[MATRIX_FP64] = {STORED_FP64, STORED_FP64, IN_FP64},
                 [MATRIX_TF32] = {STORED_FP32, STORED_FP32, IN_TF32},
                 [MATRIX_BF16] = {STORED_BF16, STORED_FP32, IN_FP32}};
    static const double fp64_one = 1;
    static const float fp32_one = 1;
    const void *one = product->type == MATRIX_FP64 ? (const void *)&fp64_one : &fp32_one;
    const int factors = types[product->type].factors;
    const int depth = (int)product->depth;
    return (*handle || (blas_load(error) && succeeded(blas.create(handle), error) &&
                        succeeded(blas.set_stream(*handle, stream), error))) &&
           succeeded(blas.multiply(*handle, TRANSPOSED, PLAIN, (int)product->columns,
                                   (int)product->rows, depth, one, product->b->handle, factors,
                                   depth, product->a->handle, factors, depth, &(double){0},
                                   product->c->handle, types[product->type].result,
                                   (int)product->columns, types[product->type].arithmetic,
                                   ANY_ALGORITHM),
                     error);
}

void blas_close(void *handle) {
    if (handle)
        blas.destroy(handle);
}
