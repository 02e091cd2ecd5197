/* An endless synthetic picture with a photograph's statistics: smooth shading, regions with sharp
 * borders and textures of their own, and a few patches of glitter that hold every frequency. */
#pragma once

#include <stddef.h>

/* `count` pixels of a row from column `left`, as 8-bit RGB. */
void scenery_row(size_t row, size_t left, size_t count, unsigned char *rgb);
