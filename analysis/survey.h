/* A seismic survey with its deadline, and the cluster that migrates it in time. */
#pragma once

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

enum { MEDIA = RTM_TTI + 1 };
extern const char *const medium_names[MEDIA + 1];

/* -1 for a case that is no RTM stencil. */
int medium_of_case(const char *name);

enum { LOW, MIDDLE, HIGH, ENDS };

/* One kind of node at one case. What is not known is NaN. */
struct prospect {
    char name[320], bench[32], unit[24];
    const char *source; /* of the rate: measured, published, modelled, given or predicted */
    double rates[ENDS];
    double bandwidth_bound;
    double loss; /* the share of that rate that communication takes */
    double watts, network_watts, memory, price;
    char remarks[400];
    const char *power_remark; /* of `watts`, until others are given; or NULL */
    char loss_remark[96];     /* likewise, or empty */

    /* What survey_project works out, for the RTM stencils. */
    double nodes[ENDS], megawatts[ENDS];
    double shots_at_once, storage_bytes, purchase, electricity;
};

struct prospects {
    size_t count;
    struct prospect *items; /* the caller frees them */
};

/* Of which only the names are known. Earlier ones may move. */
struct prospect *prospect_add(struct prospects *prospects, const char *name, const char *bench,
                              const char *source);

/* Points stepped, forward and backward, over all shots. */
double survey_updates(const double *survey);
double survey_record_bytes(const double *survey);
double survey_wavefield_bytes(const double *survey); /* kept of one shot */

void survey_project(const double *survey, struct prospect *prospect);
