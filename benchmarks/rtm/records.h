/* What the receivers of a shot heard, as [step][y][x] over the model's top plane. */
#pragma once

#include "benchmarks/rtm/shot.h"

/* Reads and checks the user's records, if there are any. */
bool records_define(const struct problem *problem, struct shot *shot, struct error *error);

struct cell records_source(const struct shot *shot, size_t number);

/* Puts a shot of the user's records on the nearest cells, at the times of the steps. */
void records_load(const struct shot *shot, size_t number, float *records);

/* Mutes the direct wave, and takes the derivative in reversed time, which makes a reflector's image
 * peak at its depth. */
void records_prepare(const struct problem *problem, size_t number, float *records);
