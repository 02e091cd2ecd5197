#include "analysis/survey.h"

#include "base/list.h"
#include "base/text.h"

#define WHOLE(key, help, value)                                                                    \
    { key, help, {value}, 1, 1e12 }
#define AMOUNT(key, help, value, least, most)                                                      \
    { key, help, {value}, least, most, .fractional = true }

const struct parameter survey_keys[SURVEY_KEYS + 1] = {
    [SURVEY_NX] = WHOLE("nx", "points of a shot's grid along x", 4096),
    [SURVEY_NY] = WHOLE("ny", "along y", 4096),
    [SURVEY_NZ] = WHOLE("nz", "along z", 2048),
    [SURVEY_STEPS] = WHOLE("steps", "time steps each way", 12000),
    [SURVEY_SHOTS] = WHOLE("shots", "in the survey", 120000),
    [SURVEY_DAYS] = AMOUNT("days", "until the deadline", 7, 0.001, 1e5),
    [SURVEY_RECEIVERS] = WHOLE("receivers", "of one shot", 10000),
    [SURVEY_SAMPLES] = WHOLE("samples", "in a trace", 3000),
    [SURVEY_IMAGE_EVERY] = WHOLE("image_every", "steps between the wavefields that are kept", 4),
    [SURVEY_IMAGE_REDUCTION] =
        AMOUNT("image_reduction", "points for each one that is kept", 32, 1, 1e9),
    [SURVEY_CONCURRENT] = WHOLE("concurrent", "the most shots that run at once", NAN),
    [SURVEY_COMMUNICATION] =
        AMOUNT("communication", "percent of the rate that it takes", NAN, 0, 99),
    [SURVEY_WATTS] = AMOUNT("watts", "of one node under load", NAN, 0.001, 1e7),
    [SURVEY_NETWORK_WATTS] = AMOUNT("network_watts", "for each node", NAN, 0, 1e7),
    [SURVEY_PUE] = AMOUNT("pue", "the site's power over that of its machines", 1, 1, 10),
    [SURVEY_PRICE] = AMOUNT("price", "of one node", NAN, 0, 1e15),
    [SURVEY_ELECTRICITY] = AMOUNT("electricity", "the price of a kWh", NAN, 0, 1e6),
};

/* An InfiniBand adapter and its port of a switch, as in the thesis. */
#define USUAL_NETWORK_WATTS 10

/* A quotient that is whole on paper must not gain a node by rounding. */
#define WHOLE_ON_PAPER (1 - 1e-12)

const char *const medium_names[MEDIA + 1] = {"iso", "vti", "tti"};

int medium_of_case(const char *name) {
    for (int medium = 0; text_starts_with(name, "rtm-") && medium < MEDIA; medium++) {
        if (text_equal(name + 4, medium_names[medium]))
            return medium;
    }
    return -1;
}

struct prospect *prospect_add(struct prospects *prospects, const char *name, const char *bench,
                              const char *source) {
    struct prospect *prospect = LIST_ADD(*prospects);
    *prospect = (struct prospect){.unit = "points", .source = source};
    TEXT_SET(prospect->name, "%s", name);
    TEXT_SET(prospect->bench, "%s", bench);
    for (int end = LOW; end < ENDS; end++)
        prospect->rates[end] = prospect->nodes[end] = prospect->megawatts[end] = NAN;
    prospect->bandwidth_bound = prospect->loss = prospect->watts = prospect->network_watts = NAN;
    prospect->memory = prospect->price = prospect->shots_at_once = prospect->storage_bytes = NAN;
    prospect->purchase = prospect->electricity = NAN;
    return prospect;
}

static double points_of(const double *survey) {
    return survey[SURVEY_NX] * survey[SURVEY_NY] * survey[SURVEY_NZ];
}

double survey_updates(const double *survey) {
    return points_of(survey) * 2 * survey[SURVEY_STEPS] * survey[SURVEY_SHOTS];
}

double survey_record_bytes(const double *survey) {
    return sizeof(float) * survey[SURVEY_SHOTS] * survey[SURVEY_RECEIVERS] * survey[SURVEY_SAMPLES];
}

double survey_wavefield_bytes(const double *survey) {
    return sizeof(float) * points_of(survey) / survey[SURVEY_IMAGE_REDUCTION] *
           ceil(survey[SURVEY_STEPS] / survey[SURVEY_IMAGE_EVERY]);
}

static double or_else(double value, double other) {
    return isnan(value) ? other : value;
}

static void settle_terms(const double *survey, struct prospect *prospect) {
    prospect->loss = or_else(survey[SURVEY_COMMUNICATION] / 100, prospect->loss);
    prospect->watts = or_else(survey[SURVEY_WATTS], prospect->watts);
    prospect->price = or_else(survey[SURVEY_PRICE], prospect->price);
    prospect->network_watts = or_else(survey[SURVEY_NETWORK_WATTS],
                                      or_else(prospect->network_watts, USUAL_NETWORK_WATTS));
    if (prospect->power_remark && isnan(survey[SURVEY_WATTS]))
        TEXT_ADD(prospect->remarks, "; ", "%s", prospect->power_remark);
    if (*prospect->loss_remark && isnan(survey[SURVEY_COMMUNICATION]))
        TEXT_ADD(prospect->remarks, "; ", "%s", prospect->loss_remark);
    if (isnan(prospect->loss))
        TEXT_ADD(prospect->remarks, "; ", "communication is not counted");
    if (isnan(prospect->memory) && isnan(survey[SURVEY_CONCURRENT]))
        TEXT_ADD(prospect->remarks, "; ",
                 "its memory is not known, so storage is for one shot at a time");
}

/* Shots are independent, so nodes are added until the deadline is met. Each shot takes the fewest
 * nodes that hold it, which costs the least communication. */
void survey_project(const double *survey, struct prospect *prospect) {
    const int medium = medium_of_case(prospect->bench);
    if (medium < 0)
        return;
    settle_terms(survey, prospect);
    const double seconds = 86400 * survey[SURVEY_DAYS];
    const double for_a_shot =
        ceil(points_of(survey) * grid_point_work(medium, false).working_set / prospect->memory);
    const double watts = (prospect->watts + prospect->network_watts) * survey[SURVEY_PUE];
    const double kept = 1 - or_else(prospect->loss, 0);
    for (int end = LOW; end < ENDS; end++) {
        const double rate = prospect->rates[HIGH - end] * kept;
        prospect->nodes[end] =
            fmax(ceil(survey_updates(survey) / seconds / rate * WHOLE_ON_PAPER), for_a_shot);
        prospect->megawatts[end] = prospect->nodes[end] * watts / 1e6;
    }
    const double nodes = prospect->nodes[MIDDLE];
    const double most = isnan(for_a_shot) ? fmin(or_else(survey[SURVEY_CONCURRENT], 1), nodes)
                                          : floor(nodes / for_a_shot);
    prospect->shots_at_once = fmin(fmin(most, survey[SURVEY_CONCURRENT]), survey[SURVEY_SHOTS]);
    if (prospect->shots_at_once == survey[SURVEY_CONCURRENT])
        TEXT_ADD(prospect->remarks, "; ", "shots spread over more nodes, at no further loss");
    prospect->storage_bytes = survey_record_bytes(survey) +
                              sizeof(float) * points_of(survey) * grid_medium_arrays(medium) +
                              prospect->shots_at_once * survey_wavefield_bytes(survey);
    prospect->purchase = nodes * prospect->price;
    const double node_hours = survey_updates(survey) / (prospect->rates[MIDDLE] * kept) / 3600;
    prospect->electricity = node_hours * watts / 1000 * survey[SURVEY_ELECTRICITY];
}
