/* Numbers as files store them, in either byte order and at any alignment. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum number_kind { NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_IEEE, NUMBER_IBM };

struct number_format {
    enum number_kind kind;
    size_t bytes; /* 1 to 8; for IEEE 4 or 8, and for IBM 4 */
    bool big_endian;
};

uint64_t load_unsigned(const unsigned char *data, size_t bytes, bool big_endian);
int64_t load_signed(const unsigned char *data, size_t bytes, bool big_endian);
double load_number(const unsigned char *data, struct number_format format);

void store_unsigned(unsigned char *data, size_t bytes, bool big_endian, uint64_t value);
