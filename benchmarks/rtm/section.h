/* Saves a migrated image, and a picture of it as it would be interpreted. */
#pragma once

#include "benchmarks/rtm/shot.h"

bool section_save(const struct shot *shot, const float *image, const char *folder,
                  struct error *error);
