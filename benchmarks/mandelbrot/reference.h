/* The Mandelbrot problem's parameters and its reference answer. */
#pragma once

#include "benchmarks/problem.h"

#include <stdint.h>

enum { MANDELBROT_WIDTH, MANDELBROT_HEIGHT, MANDELBROT_ITERATIONS };

/* In `problem->shared`. */
struct mandelbrot_answer {
    uint64_t total;
    uint32_t counts[];
};

/* From one pixel to the next along the side that the parameter names, exact in the case's
 * precision. */
double mandelbrot_step(const struct problem *problem, int side);

bool mandelbrot_solve(const struct problem *problem, struct error *error);
