#include "benchmarks/formats/npy.h"

#include "tests/support/arrays.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(npy, IN_SCRATCH_FOLDER);

static void write_npy(const char *type, const char *order, const char *shape, const void *data,
                      size_t bytes) {
    char header[119];
    const int length =
        snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", type,
                 order, shape);
    FILE *file = fopen("a.npy", "wb");
    cr_assert(file);
    fwrite("\x93NUMPY\1\0\x76\0", 1, 10, file);
    fprintf(file, "%s%*s\n", header, 117 - length, "");
    fwrite(data, 1, bytes, file);
    fclose(file);
}

Test(npy, big_endian_integers_in_fortran_order_are_read_in_c_order) {
    write_npy(">i2", "True", "(2, 3)", "\0\1\0\4\0\2\0\5\0\3\xFF\xFA", 12);
    const struct array array = read_array("a.npy");
    cr_assert(array.dimensions == 2 && array.shape[0] == 2 && array.shape[1] == 3);
    cr_expect_arr_eq(array.values, ((const double[]){1, 2, 3, 4, 5, -6}), 6 * sizeof(double));
}

Test(npy, written_headers_are_those_of_the_format) {
    write_array("b.npy", (const double[]){1, 2, 3, 4, 5, 6}, 2, 3);
    const struct file_view file = read_file("b.npy");
    const size_t header_bytes = file.size - 6 * sizeof(double);
    cr_expect_eq(header_bytes % 64, 0);
    cr_expect_arr_eq(file.data, "\x93NUMPY\1\0", 8);
    cr_expect_eq(file.data[8] + 256U * file.data[9], header_bytes - 10);
    const char *header = keep(strndup((const char *)file.data + 10, header_bytes - 10));
    expect_contains(header, "'descr': '<f8'");
    expect_contains(header, "'fortran_order': False");
    expect_contains(header, "'shape': (2, 3");
}

Test(npy, unusable_arrays_are_refused_with_the_cause) {
    const char data[256] = {1};
    write_npy("<c8", "False", "(4, 4)", data, 128);
    expect_refusal("run heat --input a.npy", "a.npy: elements of type '<c8' are not supported");
    write_npy("<f4", "False", "(4, 4)", data, 60);
    expect_refusal("run heat --input a.npy", "holds 60 of the array's 64 bytes");
    write_npy("<f4", "False", "(4, 4, 4)", data, 256);
    expect_refusal("run heat --input a.npy", "3-D");
    write_npy("<f4", "False", "(4294967296, 4294967296)", data, 256);
    expect_refusal("run heat --input a.npy", "cut off");
}
