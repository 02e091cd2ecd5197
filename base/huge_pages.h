#pragma once

#include <stddef.h>

/* calloc for arrays of many megabytes, whose first touch is far quicker in huge pages. */
void *huge_calloc(size_t count, size_t bytes);
