/* A shot is so many steps of a wavefield, each as long as the device takes for so many points.
 * Measured stencils and shots both say how long that is. */
#include "suite/tender/projection/shot_rates.h"

#include "base/list.h"

#include <stdlib.h>

/* Beyond this ratio of sizes, launches or caches take over, which one size does not show. */
#define FAR 8.0
#define MOST_GAIN_IN_CACHE 4.0
/* A few launches and barriers. What a step takes beyond them grows with its points. */
#define MOST_FIXED_SECONDS 50e-6

static int choice_of(const struct stored_row *row, const char *key, const char *const *choices) {
    for (int i = 0; choices[i]; i++) {
        if (text_equal(row_parameter(row, key), choices[i]))
            return i;
    }
    return -1;
}

static bool is_shot(const struct stored_row *row) {
    return text_equal(row->name, "rtm-shot");
}

int medium_of_row(const struct stored_row *row) {
    return !row->ok || !row_is_ranked(row) || row_has(row, FLAG_SPILLED) ? -1
           : is_shot(row) ? choice_of(row, "medium", medium_names)
                          : medium_of_case(row->name);
}

static struct shot_outline outline_of(const struct stored_row *row) {
    return (struct shot_outline){
        {row_parameter_number(row, "nx"), row_parameter_number(row, "ny"),
         row_parameter_number(row, "nz")},
        row_parameter_number(row, "border"),
        row_parameter_number(row, "steps"),
        is_shot(row) ? choice_of(row, "medium", medium_names) : medium_of_case(row->name),
        (enum scheme)choice_of(row, "scheme", survey_schemes),
        row_parameter_number(row, "every"),
        row->case_version >= 2 ? row_figure(row, "cells_a_step") : INFINITY,
        row->file == RUN_SURVEY ? 0.5 : 0.5 / row_parameter_number(row, "shots")};
}

/* The cost is of receivers all over the top, and of cubes. */
static bool is_as_outlined(const struct stored_row *row) {
    const struct shot_cost cost = shot_cost(outline_of(row));
    return cost.work == row->work && cost.updates > 0 &&
           (row->case_version < 2 || !*row_parameter(row, "records"));
}

static bool is_that_shot(const struct stored_row *row, struct shot_outline shot) {
    const struct shot_outline own = outline_of(row);
    return is_shot(row) && !row_has(row, FLAG_SPILLED) && own.medium == shot.medium &&
           own.scheme == shot.scheme && own.size[X] == shot.size[X] &&
           own.size[Y] == shot.size[Y] && own.size[Z] == shot.size[Z] &&
           own.border == shot.border && own.steps == shot.steps &&
           fabs(own.cells_a_step / shot.cells_a_step - 1) < 0.01 &&
           shot_cost(own).work == row->work &&
           (own.scheme != SCHEME_SUBSAMPLE || own.every == shot.every);
}

struct step {
    double points, seconds;
    double low, high; /* the ends of the rate's interval, over the rate */
    bool of_shot, same_scheme, flattered, on_cpu;
};

struct steps {
    size_t count;
    struct step *items;
};

static struct step step_of(const struct stored_row *row, struct figure figure, enum scheme scheme) {
    const struct shot_outline outline = outline_of(row);
    const double work = row->work;
    const struct shot_cost cost =
        is_shot(row) ? shot_cost(outline)
                     : (struct shot_cost){work, fmax(outline.steps, 1), .updates = work};
    const bool tells = !is_shot(row) || is_as_outlined(row);
    return (struct step){tells ? cost.updates / cost.propagations : NAN,
                         work / figure.rate / cost.propagations,
                         figure.low / figure.rate,
                         figure.high / figure.rate,
                         is_shot(row),
                         is_shot(row) && outline.scheme == scheme,
                         row_has(row, FLAG_CACHED) || text_equal(row->size, "tiny"),
                         text_equal(row->device, "cpu")};
}

static int fewest_points_first(const void *left, const void *right) {
    const struct step *a = left;
    const struct step *b = right;
    return (a->points > b->points) - (a->points < b->points);
}

/* A shot with the same scheme tells more than one of about its size with another. */
static void drop_other_schemes(struct steps *steps) {
    bool *dropped = list_of(steps->count, sizeof *dropped);
    for (size_t i = 0; i < steps->count * steps->count; i++) {
        const struct step *step = &steps->items[i / steps->count];
        const struct step *other = &steps->items[i % steps->count];
        dropped[i / steps->count] |= step->of_shot && !step->same_scheme && other->same_scheme &&
                                     fabs(log2(step->points / other->points)) < 1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < steps->count; i++) {
        steps->items[kept] = steps->items[i];
        kept += !dropped[i];
    }
    steps->count = kept;
    free(dropped);
}

/* A CPU's shots take several steps in a pass, and may outrun the bare stencil at any size. */
static void drop_slower_stencils(struct steps *steps) {
    double least = INFINITY;
    FOR_EACH (step, *steps)
        least =
            step->of_shot && !step->flattered ? fmin(least, step->seconds / step->points) : least;
    size_t kept = 0;
    for (size_t i = 0; i < steps->count; i++) {
        const struct step step = steps->items[kept] = steps->items[i];
        kept += step.of_shot || step.seconds / step.points <= least;
    }
    steps->count = kept;
}

static struct steps measured_steps(const struct offer *offer, const struct stored_device *device,
                                   struct shot_outline shot) {
    struct steps steps = {0};
    for (size_t i = 0; i < offer->count; i++) {
        FOR_EACH (row, offer->items[i]->results) {
            if (medium_of_row(row) != shot.medium)
                continue;
            const struct step step =
                step_of(row, figure_of(offer, device, (struct question){row}), shot.scheme);
            if (step.seconds > 0 && step.points > 0)
                *LIST_ADD(steps) = step;
        }
    }
    drop_other_schemes(&steps);
    drop_slower_stencils(&steps);
    if (steps.count > 0)
        qsort(steps.items, steps.count, sizeof *steps.items, fewest_points_first);
    return steps;
}

/* What a step of no points would take, by the line through the smallest and the largest. */
static double fixed_seconds(const struct step *smallest, const struct step *largest) {
    if (largest->points < 2 * smallest->points)
        return 0;
    const double slope =
        (largest->seconds - smallest->seconds) / (largest->points - smallest->points);
    return fmin(fmax(smallest->seconds - slope * smallest->points, 0),
                fmin(smallest->seconds, MOST_FIXED_SECONDS));
}

/* Straight lines between the measured sizes and below them, and the largest one's rate above. */
static struct step step_at(const struct steps *steps, double points) {
    const struct step *largest = &steps->items[steps->count - 1];
    const struct step *above = steps->items;
    while (above < largest && above->points < points)
        above++;
    struct step step = *above;
    if (points >= largest->points) {
        step.seconds *= points / above->points;
    } else if (above == steps->items) {
        const double fixed = fixed_seconds(above, largest);
        step.seconds = fixed + (above->seconds - fixed) * points / above->points;
    } else {
        const struct step *below = above - 1;
        step.seconds = below->seconds + (above->seconds - below->seconds) *
                                            (points - below->points) /
                                            (above->points - below->points);
    }
    return step;
}

static void add_device(struct shot_rate *total, const struct steps *steps, struct shot_cost cost,
                       double copies) {
    const double points = cost.updates / cost.propagations;
    const struct step step = step_at(steps, points);
    const double rate = copies * cost.work / (step.seconds * cost.propagations);
    const double too_small = fmax(steps->items->points / points / FAR, 1);
    const bool outgrown = step.flattered && points > FAR * step.points;
    const double doubt = outgrown ? MOST_GAIN_IN_CACHE : too_small;
    /* More of a smaller grid stays in a CPU's caches, but its rows are shorter. */
    const double shrinking = step.on_cpu ? steps->items->points / points : 1;
    const double gain = fmax(sqrt(shrinking), doubt);
    total->rates[LOW] += rate * step.low * (1 - SCALING_ERROR) / fmax(cbrt(shrinking), doubt);
    total->rates[MIDDLE] += rate;
    total->rates[HIGH] += rate * step.high * (1 + SCALING_ERROR) * fmin(gain, MOST_GAIN_IN_CACHE);
    total->far |= doubt > 1;
}

/* A survey has what each shot costs beside its kernels, and what the devices lose together. */
struct shot_rate survey_rate_of(const struct stored_row *survey, struct shot_outline shot) {
    const struct shot_outline own = outline_of(survey);
    if (!survey->ok || !text_equal(survey->device, "node") || row_is_emulated(survey) ||
        row_has(survey, FLAG_SPILLED) || !text_equal(survey->variant, "tuned") ||
        own.medium != shot.medium || !(own.cells_a_step > 0))
        return (struct shot_rate){{NAN, NAN, NAN}};
    const double rate = survey->rate / fmax(stored_fact_number(survey->run, "mpi.hosts"), 1);
    if (is_that_shot(survey, shot))
        return (struct shot_rate){{rate, rate, rate}, .measured = true, .survey = survey};
    const struct shot_cost from = shot_cost(own);
    const struct shot_cost to = shot_cost(shot);
    const double scaled =
        is_as_outlined(survey) ? rate * from.updates / from.work * to.work / to.updates : NAN;
    const bool far = fabs(log(to.updates / from.updates)) > log(FAR);
    const double doubt = far ? MOST_GAIN_IN_CACHE : 1;
    return (struct shot_rate){
        {scaled * (1 - SCALING_ERROR) / doubt, scaled, scaled * (1 + SCALING_ERROR) * doubt},
        .far = far,
        survey};
}

struct shot_rate shot_rate_of(const struct offer *offer, const struct figure *node,
                              struct shot_outline shot) {
    struct shot_rate surveyed = {{NAN, NAN, NAN}};
    for (size_t i = 0; !offer->cards && i < offer->count; i++) {
        FOR_EACH (row, offer->items[i]->survey) {
            const struct shot_rate rate = survey_rate_of(row, shot);
            if (rate.rates[MIDDLE] > 0 && !rate.far && !surveyed.measured)
                surveyed = rate;
        }
    }
    if (surveyed.survey)
        return surveyed;
    for (size_t i = 0; i < offer->count; i++) {
        FOR_EACH (row, offer->items[i]->results) {
            const struct figure figure = is_that_shot(row, shot)
                                             ? figure_of(offer, NULL, (struct question){row})
                                             : (struct figure){NAN};
            if (figure.rate > 0 && figure.devices >= node->devices)
                return (struct shot_rate){
                    {figure.low * figure_kept(&figure, USUAL_JOINT_LOSS), figure.rate, figure.high},
                    .measured = true};
        }
    }
    struct shot_rate total = {0};
    const struct stored_run *run = offer->items[0];
    FOR_EACH (device, run->devices) {
        if (!device_is_physical(run, device))
            continue;
        const struct steps steps = measured_steps(offer, device, shot);
        if (steps.count > 0)
            add_device(&total, &steps, shot_cost(shot), offer_copies(offer, device));
        free(steps.items);
    }
    for (int end = LOW; end < ENDS; end++)
        total.rates[end] = total.rates[end] > 0 ? total.rates[end] * (1 - node->joint_loss) : NAN;
    total.rates[LOW] *=
        offer->cards > 1 ? 1 - USUAL_JOINT_LOSS : figure_kept(node, USUAL_JOINT_LOSS);
    return total;
}
