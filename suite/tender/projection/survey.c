#include "suite/tender/projection/survey.h"

#include "base/list.h"
#include "base/text.h"
#include <string.h>

#define WHOLE(key, help, value)                                                                    \
    { key, help, {value}, 1, 1e12 }
#define AMOUNT(key, help, value, least, most)                                                      \
    { key, help, {value}, least, most, .fractional = true }

const char *const survey_schemes[SCHEME_THESIS + 2] = {
    [SCHEME_STORE] = "store",         [SCHEME_COMPRESS] = "compress",
    [SCHEME_SUBSAMPLE] = "subsample", [SCHEME_CHECKPOINT] = "checkpoint",
    [SCHEME_RANDOM] = "random",       [SCHEME_EDGES] = "edges",
    [SCHEME_THESIS] = "thesis"};

const struct parameter survey_keys[SURVEY_KEYS + 1] = {
    [SURVEY_NX] = WHOLE("nx", "points of a shot's grid along x", 4096),
    [SURVEY_NY] = WHOLE("ny", "along y", 4096),
    [SURVEY_NZ] = WHOLE("nz", "along z", 2048),
    [SURVEY_STEPS] = WHOLE("steps", "time steps each way", 12000),
    [SURVEY_SHOTS] = WHOLE("shots", "in the survey", 120000),
    [SURVEY_DAYS] = AMOUNT("days", "until the deadline", 7, 0.001, 1e5),
    [SURVEY_RECEIVERS] = WHOLE("receivers", "of one shot", 10000),
    [SURVEY_SAMPLES] = WHOLE("samples", "in a trace", 3000),
    [SURVEY_SCHEME] = {"scheme",
                       "one of rtm-shot's, or thesis",
                       {SCHEME_EDGES},
                       .choices = survey_schemes},
    [SURVEY_BORDER] = {"border", "absorbing cells on each side", {48}, RTM_REACH, 1000},
    [SURVEY_EVERY] = {"every", "steps between those that subsample keeps", {4}, 4, 1000},
    [SURVEY_CELLS_A_STEP] = AMOUNT("cells_a_step", "that the fastest wave moves", 0.3, 0.001, 1),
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
    [SURVEY_YEARS] = AMOUNT("years", "over which a price is spread", 5, 0.01, 100),
    [SURVEY_UTILISATION] = AMOUNT("utilisation", "percent of those under load", 100, 0.1, 100),
    [SURVEY_NODES] = WHOLE("nodes", "in place of a deadline", NAN),
    [SURVEY_GATHERS] = WHOLE("gathers", "in the survey, for a run of cmp", NAN),
};

/* An InfiniBand adapter and its port of a switch, as in the thesis. */
#define USUAL_NETWORK_WATTS 10

/* A quotient that is whole on paper must not gain a node by rounding. */
#define WHOLE_ON_PAPER (1 - 1e-12)

struct projected_node *nodes_add(struct projected_nodes *nodes, const char *name, const char *bench,
                                 const char *source) {
    struct projected_node *node = LIST_ADD(*nodes);
    *node =
        (struct projected_node){.unit = "points", .remarks = "", .source = source, .devices = 1};
    node->name = text_copy(name);
    node->bench = text_copy(bench);
    for (int end = LOW; end < ENDS; end++) {
        node->rates[end] = node->shot_rates[end] = node->nodes[end] = node->megawatts[end] = NAN;
        node->days[end] = node->kilowatt_hours[end] = node->cost[end] = NAN;
    }
    node->price = NO_PRICE;
    node->bandwidth_bound = node->loss = node->network_watts = node->shots = node->shot_work = NAN;
    node->memory = node->least_seconds = node->shots_at_once = node->storage_bytes = NAN;
    node->shot_bytes = node->nodes_for_a_shot = node->purchase = node->electricity = NAN;
    return node;
}

static double points_of(const double *survey) {
    return survey[SURVEY_NX] * survey[SURVEY_NY] * survey[SURVEY_NZ];
}

struct shot_outline survey_shot(const double *survey, int medium) {
    return (struct shot_outline){{survey[SURVEY_NX], survey[SURVEY_NY], survey[SURVEY_NZ]},
                                 survey[SURVEY_BORDER],
                                 survey[SURVEY_STEPS],
                                 medium,
                                 (enum scheme)survey[SURVEY_SCHEME],
                                 survey[SURVEY_EVERY],
                                 survey[SURVEY_CELLS_A_STEP],
                                 0.5};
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

void node_take_terms(struct projected_node *node, const struct offer *offer) {
    const double measured_watts = node->price.watts;
    node->price = offer->price;
    node->price.watts = or_else(offer->price.watts, measured_watts);
    node->power_remark = isnan(offer->price.watts) ? node->power_remark : NULL;
    if (!offer->machine)
        return;
    const int medium = medium_of_case(node->bench);
    node->network_watts = offer->machine->network_watts;
    node->by_thesis = offer->machine->by_thesis;
    if (medium >= 0 && !isnan(offer->machine->losses[medium])) {
        node->loss = offer->machine->losses[medium];
        node->loss_remark = NULL;
    }
}

void node_remark_on_power(struct projected_node *node, const char *metering) {
    if (!isnan(node->price.watts))
        node->power_remark = strstr(metering, "model") || strstr(metering, "rated")
                                 ? "the power is an estimate, of the processors alone"
                                 : "the power is that of the processors alone";
}

static void settle_terms(const double *survey, struct projected_node *node) {
    node->loss = or_else(survey[SURVEY_COMMUNICATION] / 100, node->loss);
    if ((!node->power_remark && !isnan(node->price.watts + survey[SURVEY_WATTS])) ||
        !isnan(fmin(node->price.purchase, node->price.hourly) + survey[SURVEY_PRICE]))
        text_add(&node->remarks, "; ", "--set replaces its own watts or price");
    node->price.watts = or_else(survey[SURVEY_WATTS], node->price.watts);
    if (!isnan(survey[SURVEY_PRICE]))
        node->price = (struct price){survey[SURVEY_PRICE], NAN, node->price.watts};
    node->network_watts =
        or_else(survey[SURVEY_NETWORK_WATTS], or_else(node->network_watts, USUAL_NETWORK_WATTS));
    if (node->power_remark && isnan(survey[SURVEY_WATTS]))
        text_add(&node->remarks, "; ", "%s", node->power_remark);
    if (text_is_set(node->loss_remark) && isnan(survey[SURVEY_COMMUNICATION]))
        text_add(&node->remarks, "; ", "%s", node->loss_remark);
    if (isnan(node->loss) && !node->input)
        text_add(&node->remarks, "; ", "communication is not counted");
}

static void take_thesis_shot(const double *survey, int medium, struct projected_node *node) {
    for (int end = LOW; end < ENDS; end++)
        node->shot_rates[end] = node->rates[end];
    node->shot_bytes = points_of(survey) * grid_point_work(medium, false).working_set;
    text_add(&node->remarks, "; ", "by the thesis's method, which counts the bare stencil");
}

static void take_whole_shot(const double *survey, int medium, struct projected_node *node) {
    const struct shot_cost cost = shot_cost(survey_shot(survey, medium));
    node->shot_bytes = cost.bytes;
    if (!isnan(node->shot_rates[MIDDLE]))
        return;
    for (int end = LOW; end < ENDS; end++)
        node->shot_rates[end] =
            node->rates[end] * cost.work / cost.updates * (1 + (end - MIDDLE) * SCALING_ERROR);
    node->source = "scaled";
}

/* Each shot takes the fewest devices that hold it, which costs the least communication. */
static void place_shots(const double *survey, struct projected_node *node) {
    const double nodes = node->nodes[MIDDLE];
    const double devices = ceil(node->shot_bytes / node->memory);
    const double most = isnan(devices) ? fmin(or_else(survey[SURVEY_CONCURRENT], 1), nodes)
                                       : floor(nodes * node->devices / devices);
    node->shots_at_once = fmin(fmin(most, survey[SURVEY_CONCURRENT]), survey[SURVEY_SHOTS]);
    if (isnan(devices))
        text_add(&node->remarks, "; ", "its memory is not known, so a shot may not fit");
    if (node->shots_at_once == survey[SURVEY_CONCURRENT])
        text_add(&node->remarks, "; ", "shots spread over more nodes, at no further loss");
}

/* The records and the model; and the image, or as in the thesis the wavefields of running shots. */
static double storage_bytes(const double *survey, int medium, const struct projected_node *node) {
    const double volume = sizeof(float) * points_of(survey);
    return survey_record_bytes(survey) + volume * grid_medium_arrays(medium) +
           (node->by_thesis ? node->shots_at_once * survey_wavefield_bytes(survey) : volume);
}

/* Shots are independent, so nodes are added until the deadline is met. */
static void size_cluster(const double *survey, struct projected_node *node) {
    const struct use use = {survey[SURVEY_YEARS], survey[SURVEY_UTILISATION] / 100,
                            survey[SURVEY_PUE], survey[SURVEY_ELECTRICITY]};
    struct price price = node->price;
    price.watts += node->network_watts;
    double seconds[ENDS]; /* of one node */
    for (int end = LOW; end < ENDS; end++) {
        seconds[end] = node->shots * node->shot_work /
                       (node->shot_rates[HIGH - end] * (1 - or_else(node->loss, 0)));
        const double needed = ceil(seconds[end] / (86400 * survey[SURVEY_DAYS]) * WHOLE_ON_PAPER);
        const double nodes = or_else(survey[SURVEY_NODES], needed);
        node->nodes[end] =
            node->input ? fmin(nodes, node->shots) : fmax(nodes, node->nodes_for_a_shot);
        node->megawatts[end] = node->nodes[end] * price.watts * use.pue / 1e6;
        const struct cost cost = cost_of(price, use, seconds[end] / 3600);
        node->kilowatt_hours[end] = cost.kilowatt_hours;
        node->cost[end] = cost.total;
        node->electricity = end == MIDDLE ? cost.electricity : node->electricity;
    }
    for (int end = LOW; end < ENDS; end++)
        node->days[end] = fmax(seconds[end] / node->nodes[MIDDLE], node->least_seconds) / 86400;
    node->purchase = node->nodes[MIDDLE] * price.purchase;
    if (node->least_seconds > 86400 * survey[SURVEY_DAYS])
        text_add(&node->remarks, "; ", "one shot alone takes longer than the deadline");
}

void survey_project(const double *survey, struct projected_node *node) {
    const int medium = medium_of_case(node->bench);
    if (node->input) {
        settle_terms(survey, node);
        size_cluster(survey, node);
    }
    if (medium < 0)
        return;
    node->by_thesis |= survey[SURVEY_SCHEME] == SCHEME_THESIS;
    (node->by_thesis ? take_thesis_shot : take_whole_shot)(survey, medium, node);
    settle_terms(survey, node);
    node->shots = survey[SURVEY_SHOTS];
    node->shot_work = points_of(survey) * 2 * survey[SURVEY_STEPS];
    node->nodes_for_a_shot = ceil(ceil(node->shot_bytes / node->memory) / node->devices);
    size_cluster(survey, node);
    place_shots(survey, node);
    node->storage_bytes = storage_bytes(survey, medium, node);
}
