#include "benchmarks/formats/capture.h"

#include "base/sizes.h"
#include "benchmarks/formats/npy.h"

#include <string.h>

static const struct number_format little_f32 = {NUMBER_IEEE, 4, false};

bool capture_has_channel(size_t channel, size_t channels, struct error *error) {
    return channel <= channels || FAIL(error, "has %zu channel%s, and no channel %zu", channels,
                                       channels == 1 ? "" : "s", channel);
}

/* Of two dimensions, the shorter one is the channels. */
static bool read_array(const struct file_view *file, size_t channel, struct capture *capture,
                       struct error *error) {
    struct npy_array array;
    if (!npy_parse(file, &array, error))
        return false;
    if (array.dimensions < 1 || array.dimensions > 2)
        return FAIL(error, "has %zu dimensions; save the samples in one", array.dimensions);
    const size_t rows = array.shape[0];
    const size_t columns = array.dimensions == 2 ? array.shape[1] : 1;
    const size_t channels = size_min(rows, columns);
    const bool interleaved = (rows >= columns) != array.fortran_order;
    *capture = (struct capture){.count = size_max(rows, columns),
                                .format = array.format,
                                .stride = array.format.bytes * (interleaved ? channels : 1)};
    if (!capture_has_channel(channel, channels, error))
        return false;
    capture->data =
        array.data + (channel - 1) * array.format.bytes * (interleaved ? 1 : capture->count);
    return true;
}

/* After 12 bytes, each waveform has a header, and each of its buffers another. All start with their
 * own length. */
static bool read_keysight(const struct file_view *file, size_t channel, struct capture *capture,
                          struct error *error) {
    enum {
        BUFFERS_AT = 8,
        INTERVAL_AT = 32,
        LEAST_HEADER = 40,
        TYPE_AT = 4,
        BYTES_AT = 8,
        BUFFER_HEADER = 12,
        LAST_FLOAT_TYPE = 3
    };
    if (!capture_has_channel(channel, load_unsigned(file->data + 8, 4, false), error))
        return false;
    size_t at = 12;
    for (size_t waveform = 1; at + LEAST_HEADER <= file->size; waveform++) {
        const unsigned char *header = file->data + at;
        at += size_max(load_unsigned(header, 4, false), LEAST_HEADER);
        for (size_t i = load_unsigned(header + BUFFERS_AT, 4, false);
             i > 0 && at + BUFFER_HEADER <= file->size; i--) {
            const unsigned char *buffer = file->data + at;
            const size_t start = at + size_max(load_unsigned(buffer, 4, false), BUFFER_HEADER);
            const size_t bytes = load_unsigned(buffer + BYTES_AT, 4, false);
            at = start + bytes;
            if (waveform < channel || at > file->size)
                continue;
            *capture = (struct capture){
                bytes / 4,
                load_number(header + INTERVAL_AT, (struct number_format){NUMBER_IEEE, 8}),
                file->data + start, 4, little_f32};
            return load_unsigned(buffer + TYPE_AT, 2, false) <= LAST_FLOAT_TYPE ||
                   FAIL(error, "channel %zu holds counts or logic levels; choose an analogue one",
                        channel);
        }
    }
    return FAIL(error, "ends before the samples of channel %zu do; copy it again", channel);
}

/* In any encoding, text has hardly a control character but zeros and line ends. */
static bool is_text(const struct file_view *file) {
    size_t digits = 0;
    size_t controls = 0;
    const size_t length = size_min(file->size, 4 * KIB);
    for (size_t i = 0; i < length; i++) {
        const unsigned char c = file->data[i];
        digits += c >= '0' && c <= '9';
        controls += c > 0 && c < ' ' && !strchr("\t\r\n", c);
    }
    return digits > 0 && controls == 0 &&
           (memchr(file->data, '\n', length) || memchr(file->data, '\r', length));
}

bool capture_read(const struct file_view *file, size_t channel, struct capture *capture,
                  struct error *error) {
    *capture = (struct capture){0};
    if (npy_recognise(file))
        return read_array(file, channel, capture, error);
    if (file->size >= 12 &&
        (memcmp(file->data, "AG10", 4) == 0 || memcmp(file->data, "AG01", 4) == 0))
        return read_keysight(file, channel, capture, error);
    if (is_text(file))
        return capture_read_text(file, channel, capture, error);
    *capture = (struct capture){file->size / 4, 0, file->data, 4, little_f32};
    return file->size % 4 == 0 ? capture_has_channel(channel, 1, error)
                               : FAIL(error,
                                      "is not .npy, Keysight .bin or CSV, and its %zu bytes are no "
                                      "whole number of f32 samples",
                                      file->size);
}
