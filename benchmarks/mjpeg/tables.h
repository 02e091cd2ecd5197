/* What the encoder needs beside the pixels. The standard tables come from libjpeg. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "benchmarks/mjpeg/arguments.h"

/* Fills `layout->header_bytes` too, from its width and height. */
void mjpeg_make_tables(int quality, struct mjpeg_layout *layout, struct mjpeg_tables *tables);

/* No pixels give a segment a longer code, before stuffing. */
size_t mjpeg_longest_segment(const struct mjpeg_tables *tables);

/* The place in row order of each zigzag position. */
void mjpeg_zigzag(uint8_t places[64]);
