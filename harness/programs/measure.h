/* Measures one row of a program in this process: warm up, sample, and then explain. */
#pragma once

#include "harness/measure/measure.h"

/* A program's runs are long, and cannot be batched. */
struct budgets program_budgets(enum size size);

void program_measure(const struct task *task, struct outcome *outcome, struct activity *activity);
