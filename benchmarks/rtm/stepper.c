#include "benchmarks/rtm/stepper.h"

#include "base/sizes.h"
#include "benchmarks/rtm/keys.h"

/* The commands are left alone, as clearing them would take as long as a launch. */
void stepper_start(struct stepper *stepper, struct job *job, struct grid grid) {
    stepper->job = job;
    stepper->grid = grid;
    stepper->pass.count = 0;
    stepper->box = (struct box){{0}};
    stepper_flush(stepper);
}

static size_t fused_steps(const struct stepper *stepper) {
    return size_min(job_constant(stepper->job, KEY_STEPS), MOST_FUSED_STEPS);
}

static struct rtm_command *gather(struct stepper *stepper, int operation, const int *buffers,
                                  struct box box) {
    struct rtm_pass *pass = &stepper->pass;
    struct rtm_command *command = &pass->commands[pass->count++];
    *command =
        (struct rtm_command){pass->steps, operation, .sweep = grid_sweep(&stepper->grid, box)};
    for (size_t i = 0; buffers[i] >= 0; i++)
        command->buffers[i] = stepper->job->buffers[buffers[i]].handle;
    stepper->box = box_around(stepper->box, box);
    return command;
}

void stepper_step(struct stepper *stepper, struct propagation buffers, size_t step,
                  struct box box) {
    const int parity = (int)(step % 2);
    if (box_points(box) == 0)
        return;
    if (fused_steps(stepper))
        gather(stepper, STENCIL,
               BUFFERS(buffers.damping, buffers.wave + parity, buffers.wave + 1 - parity,
                       buffers.medium),
               box);
    else
        grid_step(stepper->job, &stepper->grid, buffers, step, box);
}

#define KERNEL_NAME(name, operation) [operation] = #name,

void stepper_operate(struct stepper *stepper, enum operation operation, const int *buffers,
                     struct box box, struct rtm_window window) {
    static const char *const kernels[] = {FOR_EACH_SHOT_OPERATION(KERNEL_NAME)};
    if (box_points(box) == 0)
        return;
    /* A packed word has planes that a pass would hold at different steps. */
    const bool is_packed = operation == PACK || operation == IMAGE_PACKED;
    if (fused_steps(stepper) && !is_packed) {
        gather(stepper, operation, buffers, box)->window = window;
        return;
    }
    stepper_flush(stepper);
    grid_launch_window(stepper->job, kernels[operation], buffers, window);
}

void stepper_operate_on_faces(struct stepper *stepper, enum operation operation, const int *buffers,
                              const struct box *boxes, struct rtm_faces faces) {
    size_t groups = 0;
    for (int i = 0; i < FACES; i++) {
        if (fused_steps(stepper))
            stepper_operate(stepper, operation, buffers, boxes[i], faces.windows[i]);
        groups += size_divide_up(box_points(boxes[i]), WINDOW_GROUP);
        faces.ends[i] = (uint32_t)groups;
    }
    if (!fused_steps(stepper) && groups > 0)
        job_launch(stepper->job, buffers,
                   (struct launch){operation == KEEP ? "shot_keep_edges" : "shot_restore_edges",
                                   {0},
                                   &faces,
                                   sizeof faces,
                                   groups,
                                   WINDOW_GROUP});
}

void stepper_end_step(struct stepper *stepper) {
    if ((size_t)++stepper->pass.steps >= fused_steps(stepper))
        stepper_flush(stepper);
}

void stepper_flush(struct stepper *stepper) {
    struct rtm_pass *pass = &stepper->pass;
    for (int axis = X; axis <= Z; axis++) {
        pass->first[axis] = (int32_t)stepper->box.first[axis];
        pass->end[axis] = (int32_t)stepper->box.end[axis];
    }
    if (pass->count > 0) {
        pass->steps = pass->commands[pass->count - 1].step + 1;
        job_launch(stepper->job, (const int[]){-1},
                   (struct launch){"rtm_fused", {0}, pass, sizeof *pass});
    }
    pass->steps = pass->count = 0;
    stepper->box = (struct box){{0}};
}
