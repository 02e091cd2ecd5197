/* What a device returns for CMP: checking it and saving it. */
#pragma once

#include "benchmarks/formats/picture.h"
#include "benchmarks/job.h"

enum { CMP_SAMPLES_BUFFER, CMP_MOVEOUTS_BUFFER, CMP_GATHERS_BUFFER, CMP_PICKS_BUFFER };
enum { PICK_SEMBLANCE, PICK_VELOCITY, PICK_STACK, PICK_PARTS };

/* A row for each gather. */
struct rows cmp_pick_rows(const struct problem *problem);

void cmp_compare(struct job *job, struct deviation *deviation);
bool cmp_save(struct job *job, const char *folder, struct error *error);
bool cmp_sketch(struct job *job, struct picture *picture, struct error *error);
