#include "benchmarks/formats/numbers.h"

#include <math.h>
#include <string.h>

uint64_t load_unsigned(const unsigned char *data, size_t bytes, bool big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value = value << 8 | data[big_endian ? i : bytes - 1 - i];
    return value;
}

int64_t load_signed(const unsigned char *data, size_t bytes, bool big_endian) {
    const uint64_t sign = (uint64_t)1 << (8 * bytes - 1);
    return (int64_t)((load_unsigned(data, bytes, big_endian) ^ sign) - sign);
}

static double from_ieee(uint64_t bits, size_t bytes) {
    if (bytes == sizeof(double)) {
        double wide = 0;
        memcpy(&wide, &bits, sizeof wide);
        return wide;
    }
    const uint32_t narrow_bits = (uint32_t)bits;
    float narrow = 0;
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    return narrow;
}

/* A sign, a power of 16 biased by 64, and a 24-bit fraction that need not be normalised. */
static double from_ibm(uint64_t bits) {
    const int exponent = (int)(bits >> 24 & 0x7F) - 64;
    const double magnitude = ldexp((double)(bits & 0xFFFFFF), 4 * exponent - 24);
    return bits >> 31 ? -magnitude : magnitude;
}

double load_number(const unsigned char *data, struct number_format format) {
    if (format.kind == NUMBER_SIGNED)
        return (double)load_signed(data, format.bytes, format.big_endian);
    const uint64_t bits = format.bytes == 4 ? load_unsigned(data, 4, format.big_endian)
                                            : load_unsigned(data, format.bytes, format.big_endian);
    if (format.kind == NUMBER_UNSIGNED)
        return (double)bits;
    return format.kind == NUMBER_IBM ? from_ibm(bits) : from_ieee(bits, format.bytes);
}

void store_unsigned(unsigned char *data, size_t bytes, bool big_endian, uint64_t value) {
    for (size_t i = 0; i < bytes; i++)
        data[big_endian ? bytes - 1 - i : i] = (unsigned char)(value >> 8 * i);
}
