/* What a device returns for inpainting: checking it and saving it. */
#pragma once

#include "benchmarks/formats/picture.h"
#include "benchmarks/job.h"

/* `rows` has the rows of each channel in turn. */
void inpaint_compare(struct job *job, struct rows rows, struct deviation *deviation);
bool inpaint_save(struct job *job, struct rows rows, const char *folder, struct error *error);
bool inpaint_sketch(struct job *job, struct rows rows, struct picture *picture,
                    struct error *error);
