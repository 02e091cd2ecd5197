/* PNG and JPEG images, recognised by content. Values are as stored: no gamma, profile or rotation
 * is applied, and transparency is dropped. */
#pragma once

#include "base/files.h"

#include <stdint.h>

enum { IMAGE_WHITE = 65535 };

struct image {
    size_t width, height;
    size_t channels;   /* 1 for grey, 3 for RGB */
    uint16_t *samples; /* [row][column][channel], from 0 to IMAGE_WHITE */
};

bool image_recognise(const struct file_view *file);

/* The error does not name the file. */
bool image_decode(const struct file_view *file, struct image *image, struct error *error);
void image_free(struct image *image);

/* From 0 to 1, by the luma weights of BT.601. */
double image_grey(const struct image *image, size_t pixel);
