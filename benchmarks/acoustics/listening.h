/* What --save adds for a sound: each listener's impulse response, what they hear, and the wave. */
#pragma once

#include "benchmarks/acoustics/driver.h"

/* It overwrites the fields. */
bool acoustics_listen(struct job *job, const char *folder, struct error *error);

/* From above, with north up. Pressure is red and blue up to `full`, and what is solid is grey. */
bool acoustics_draw_slice(const struct problem *problem, const float *slice, double full,
                          struct picture *picture, struct error *error);
