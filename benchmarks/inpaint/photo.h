/* The inpainting problem: a photo, its mask, and the reference answer. */
#pragma once

#include "benchmarks/formats/image.h"
#include "benchmarks/problem.h"

enum { INPAINT_WIDTH, INPAINT_HEIGHT, INPAINT_STEPS, INPAINT_MASK };

/* In `problem->data`. */
struct photo {
    size_t width, height, channels;
    size_t holes;             /* masked pixels */
    struct image image, mask; /* the user's, or empty */
};

/* The parts of `problem->shared`. */
struct inpaint_answer {
    double *peak;        /* the largest value */
    double *planes;      /* [channel][row][column]; known pixels are exact in fp32 */
    unsigned char *mask; /* [row][column]: 1 for a hole */
};

bool inpaint_define(struct problem *problem, struct error *error);
void inpaint_release(struct problem *problem);
struct inpaint_answer inpaint_answer(const struct problem *problem);

/* Fills the answer's mask, and its planes with the photo. */
void inpaint_load(const struct problem *problem);

bool inpaint_solve(const struct problem *problem, struct error *error);
