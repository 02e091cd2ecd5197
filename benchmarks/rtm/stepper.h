/* Queues steps, and the operations between them. A launch shape with STEPS gathers so many into one
 * pass over memory. */
#pragma once

#include "benchmarks/rtm/grid.h"
#include "benchmarks/rtm/pass.h"

/* Flush it at the end. Empty boxes are passed over. */
struct stepper {
    struct job *job;
    struct grid grid;
    struct box box; /* of what is gathered */
    struct rtm_pass pass;
};

void stepper_start(struct stepper *stepper, struct job *job, struct grid grid);
void stepper_step(struct stepper *stepper, struct propagation buffers, size_t step, struct box box);

/* `buffers` are a wavefield, a store and the image. */
void stepper_operate(struct stepper *stepper, enum operation operation, const int *buffers,
                     struct box box, struct rtm_window window);

/* The same for KEEP or PUT on each face of a shell. `buffers` has no image. */
void stepper_operate_on_faces(struct stepper *stepper, enum operation operation, const int *buffers,
                              const struct box *boxes, struct rtm_faces faces);

/* What follows may read the neighbours of what was written. */
void stepper_end_step(struct stepper *stepper);

void stepper_flush(struct stepper *stepper);
