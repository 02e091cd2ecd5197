/* Saves a migrated image, and a picture of it as it would be interpreted. */
#pragma once

#include "benchmarks/formats/picture.h"
#include "benchmarks/rtm/shot.h"

bool section_draw(const struct shot *shot, const float *image, struct picture *picture,
                  struct error *error);
bool section_save(const struct shot *shot, const float *image, const char *folder,
                  struct error *error);
