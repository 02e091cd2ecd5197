/* The driver of rtm-shot. */
#pragma once

#include "benchmarks/rtm/shot.h"

struct work shot_count(const struct problem *problem, const struct variant *variant);
void shot_reset(struct job *job);
void shot_run(struct job *job);
void shot_compare(struct job *job, struct deviation *deviation);

/* Runs the other shots too, and saves the stack of all. */
bool shot_save(struct job *job, const char *folder, struct error *error);
bool shot_sketch(struct job *job, struct picture *picture, struct error *error);

bool shot_read_image(struct job *job, float *image, struct error *error);

/* In shot_survey.c. */
extern const struct survey_calls shot_survey;
