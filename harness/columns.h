/* The columns of the run folder's files. They are a contract: add to them, and change none. */
#pragma once

#include "harness/measure.h"

void write_result_header(FILE *file);
void write_result(FILE *file, const struct task *task, const struct outcome *outcome);

void write_ceiling_header(FILE *file);
void write_ceiling(FILE *file, const struct task *task, const struct outcome *outcome);

/* `kind` is "result" or "ceiling". */
void write_sample_header(FILE *file);
void write_samples(FILE *file, const char *kind, const struct task *task,
                   const struct outcome *outcome);

void write_trial_header(FILE *file);
void write_trials(FILE *file, const char *kind, const struct task *task,
                  const struct outcome *outcome);

void write_kernel_header(FILE *file);
void write_kernels(FILE *file, const struct task *task, const struct outcome *outcome);
