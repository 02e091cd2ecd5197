/* A seismic survey with its deadline, and the cluster that migrates it in time. */
#pragma once

#include "benchmarks/rtm/cost.h"
#include "benchmarks/rtm/grid.h"

enum survey_key {
    SURVEY_NX,
    SURVEY_NY,
    SURVEY_NZ,
    SURVEY_STEPS,
    SURVEY_SHOTS,
    SURVEY_DAYS,
    SURVEY_RECEIVERS,
    SURVEY_SAMPLES,
    SURVEY_SCHEME,
    SURVEY_BORDER,
    SURVEY_EVERY,
    SURVEY_CELLS_A_STEP,
    SURVEY_IMAGE_EVERY,
    SURVEY_IMAGE_REDUCTION,
    SURVEY_CONCURRENT,
    SURVEY_COMMUNICATION,
    SURVEY_WATTS,
    SURVEY_NETWORK_WATTS,
    SURVEY_PUE,
    SURVEY_PRICE,
    SURVEY_ELECTRICITY,
    SURVEY_KEYS
};

/* Their defaults are the thesis's survey. NaN leaves a figure to each machine. */
extern const struct parameter survey_keys[SURVEY_KEYS + 1];

/* After those of rtm-shot: the bare stencil, with the source wavefield on disk. */
enum { SCHEME_THESIS = SCHEME_EDGES + 1 };
extern const char *const survey_schemes[SCHEME_THESIS + 2];

/* How far a shot may be from what is scaled to it. */
#define SCALING_ERROR 0.2

enum { MEDIA = RTM_TTI + 1 };
extern const char *const medium_names[MEDIA + 1];

/* -1 for a case that is no RTM stencil. */
int medium_of_case(const char *name);

enum { LOW, MIDDLE, HIGH, ENDS };

/* One kind of node at one case. What is not known is NaN. */
struct projected_node {
    const char *name, *bench, *unit;
    const char *source;      /* measured, scaled, published, modelled, given or predicted */
    bool by_thesis;          /* it keeps the thesis's method, whatever the survey's scheme */
    double rates[ENDS];      /* of the case */
    double shot_rates[ENDS]; /* of the survey's shots; if not known, scaled from those */
    double bandwidth_bound;
    double loss; /* the share of that rate that communication takes */
    double watts, network_watts, price;
    double devices, memory; /* those of its fastest kind, and what each holds */
    const char *remarks;
    const char *power_remark; /* of `watts`, until others are given; or NULL */
    const char *loss_remark;  /* likewise, or empty */

    /* What survey_project works out, for the RTM stencils. */
    double nodes[ENDS], megawatts[ENDS];
    double shot_bytes, nodes_for_a_shot;
    double shots_at_once, storage_bytes, purchase, electricity;
};

struct projected_nodes {
    size_t count;
    struct projected_node *items; /* the caller frees them */
    struct error unknown;         /* the nodes that are left out for lack of sound rows, if any */
};

/* Of which only the names are known. Earlier ones may move. */
struct projected_node *nodes_add(struct projected_nodes *nodes, const char *name, const char *bench,
                                 const char *source);

struct shot_outline survey_shot(const double *survey, int medium);

/* The model's points, for each step of both ways, of one shot. */
double survey_shot_work(const double *survey);
double survey_record_bytes(const double *survey);
double survey_wavefield_bytes(const double *survey); /* that the thesis keeps of one shot */

void survey_project(const double *survey, struct projected_node *node);
