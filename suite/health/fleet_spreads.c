/* Each rate of a fleet against the same one of its group. */
#include "suite/health/fleet.h"

#include "base/list.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One measurement on every node of a group. A node's like cards are all in it. */
struct poll {
    const struct stored_row *row;
    size_t count, nodes;
    struct reading {
        size_t node;
        const struct stored_row *row; /* the best of the node's runs */
    } * items;
};

struct polls {
    size_t count;
    struct poll *items;
};

static int stem_length(const char *name) {
    size_t length = strlen(name);
    while (length > 0 && strchr("0123456789", name[length - 1]))
        length--;
    return (int)length;
}

static bool same_stem(const char *a, const char *b) {
    return stem_length(a) == stem_length(b) && strncmp(a, b, (size_t)stem_length(a)) == 0;
}

const char *spread_title(const struct stored_row *row, bool with_number) {
    const char *title =
        text_format("%s on %.*s", row->name,
                    with_number ? (int)strlen(row->device) : stem_length(row->device), row->device);
    if (row->file == RUN_TOGETHER)
        text_add(&title, ", ", "together");
    if (row->file != RUN_CEILINGS && !text_equal(row->variant, "tuned"))
        text_add(&title, ", ", "%s", row->variant);
    if (row->file != RUN_CEILINGS && !text_equal(row->size, "standard"))
        text_add(&title, ", ", "%s", row->size);
    return title;
}

/* The ceilings that only explain a result are brief, and too noisy to judge a node by. */
static bool is_judged(const struct stored_row *row) {
    return row->ok && !*row->sweep && row->file != RUN_SURVEY && !row_is_emulated(row) &&
           !(row->file == RUN_CEILINGS &&
             text_has_word("l1 l2 l3 fp32-no-fma fp32-no-simd integer shuffle local launch queue",
                           row->name));
}

static bool belongs(const struct stored_row *row, const struct stored_row *model) {
    return row->file == model->file && rows_share_problem(row, model) &&
           text_equal(row->variant, model->variant) && same_stem(row->device, model->device) &&
           text_equal(row->device_name, model->device_name);
}

static void add_reading(struct polls *polls, size_t node, const struct stored_row *row) {
    size_t place = 0;
    while (place < polls->count && !belongs(row, polls->items[place].row))
        place++;
    if (place == polls->count)
        LIST_ADD(*polls)->row = row;
    struct poll *poll = &polls->items[place];
    poll->nodes += poll->count == 0 || poll->items[poll->count - 1].node != node;
    for (size_t i = poll->count; i-- > 0 && poll->items[i].node == node;) {
        struct reading *earlier = &poll->items[i];
        if (text_equal(earlier->row->device, row->device)) {
            earlier->row = row->rate > earlier->row->rate ? row : earlier->row;
            return;
        }
    }
    *LIST_ADD(*poll) = (struct reading){node, row};
}

static struct polls poll_group(const struct fleet *fleet, size_t group) {
    struct polls polls = {0};
    for (size_t node = 0; node < fleet->nodes.count; node++) {
        const struct stored_runs *runs = &fleet->nodes.items[node].runs;
        for (size_t i = 0; fleet->nodes.items[node].group == group && i < runs->count; i++) {
            FOR_EVERY_ROW (row, runs->items[i]) {
                if (is_judged(row))
                    add_reading(&polls, node, row);
            }
        }
    }
    return polls;
}

/* Of two middle values it takes the higher, so that one node of two can be slow. */
static struct spread spread_of(const struct poll *poll, size_t group) {
    double *rates = list_of(poll->count, sizeof *rates);
    for (size_t i = 0; i < poll->count; i++)
        rates[i] = poll->items[i].row->rate;
    median_of(rates, poll->count);
    const struct spread spread = {
        group, poll->row, poll->count, rates[0], rates[poll->count / 2], rates[poll->count - 1]};
    free(rates);
    return spread;
}

static void find_slow(struct fleet *fleet, const struct poll *poll, double median,
                      struct thresholds thresholds) {
    FOR_EACH (each, *poll) {
        const struct stored_row *row = each->row;
        fleet->nodes.items[each->node].compared |= poll->nodes > 1;
        const char *unit = text_format("%s%s", row->unit, row->file == RUN_CEILINGS ? "" : "/s");
        const double below = 1 - fmax(row->rate, row->rate_high) / median;
        const bool is_virtual_cpu =
            text_equal(row->device, "cpu") && text_equal(stored_fact(row->run, "virtual"), "yes");
        if (is_virtual_cpu && below <= thresholds.of_virtual_cpu)
            fleet->spared_virtual_cpu |= below > thresholds.usual;
        else if (below > thresholds.usual)
            fleet_blame(fleet, fleet->nodes.items[each->node].name, FAULT_SLOW,
                        spread_title(row, true), "%s, %.0f %% below its group's median of %s%s",
                        text_si(row->rate, unit), 100 * (1 - row->rate / median),
                        text_si(median, unit),
                        row_has(row, FLAG_THROTTLED) ? "; it was throttled" : "");
    }
}

/* What half of the group has, every node must have, and on as many devices. */
static void find_absent(struct fleet *fleet, const struct poll *poll, size_t group) {
    const size_t group_size = fleet->groups.items[group].nodes;
    const size_t usual = (poll->count + poll->nodes / 2) / poll->nodes;
    size_t next = 0;
    for (size_t node = 0; 2 * poll->nodes >= group_size && node < fleet->nodes.count; node++) {
        const size_t first = next;
        while (next < poll->count && poll->items[next].node == node)
            next++;
        if (fleet->nodes.items[node].group == group && next - first < usual)
            fleet_blame(fleet, fleet->nodes.items[node].name, FAULT_MISSING,
                        spread_title(poll->row, false),
                        "it has %zu valid results of it, and the others of its group have %zu",
                        next - first, usual);
    }
}

void fleet_compare(struct fleet *fleet, struct thresholds thresholds) {
    for (size_t group = 0; group < fleet->groups.count; group++) {
        const struct polls polls = poll_group(fleet, group);
        FOR_EACH (poll, polls) {
            const struct spread spread = spread_of(poll, group);
            *LIST_ADD(fleet->spreads) = spread;
            find_slow(fleet, poll, spread.median, thresholds);
            find_absent(fleet, poll, group);
            free(poll->items);
        }
        free(polls.items);
    }
}
