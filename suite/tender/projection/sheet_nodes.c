#include "suite/tender/projection/sheet_nodes.h"

#include "suite/tender/forecast/forecast.h"

static double bandwidth_bound(const struct offer *offer, double bytes) {
    const struct machine *machine = offer->machine;
    return bytes > 0
               ? fmax((double)offer->cards, 1) * machine->sheet.bandwidth *
                     (isnan(machine->sustained) ? USUALLY_SUSTAINED : machine->sustained) / bytes
               : NAN;
}

void node_describe_forecast(struct projected_node *node, const struct offer *offer, double bytes) {
    node->bandwidth_bound = bandwidth_bound(offer, bytes);
    text_add(&node->remarks, "; ", "%s", offer->forecast);
    if (!text_equal(offer->machine->source, "given"))
        text_add(&node->remarks, "; ", "its hardware is %s", offer->machine->source);
}

void nodes_add_given(struct projected_nodes *nodes, const struct offer *offer, int medium) {
    const struct machine *machine = offer->machine;
    const struct work point = grid_point_work(medium, false);
    struct projected_node *node =
        nodes_add(nodes, offer->name, text_format("rtm-%s", medium_names[medium]), machine->source);
    node->devices = fmax((double)offer->cards, 1);
    node->memory = machine->sheet.memory;
    for (int end = LOW; end < ENDS; end++)
        node->rates[end] = machine->rates[medium];
    node->bandwidth_bound = bandwidth_bound(offer, point.bytes);
    node_take_terms(node, offer);
    if (machine->rates[medium] >
        1.05 * node->devices *
            fmin(machine->sheet.bandwidth * fmin(machine->sustained, 1) / point.bytes,
                 machine->sheet.fp32 / point.flops))
        node->remarks = "its rate is more than its bandwidth or flops allow";
}

void nodes_add_other_cases(struct projected_nodes *nodes, const struct offer *offer) {
    FOR_EACH (row, offer->items[0]->results) {
        bool is_wanted = !text_starts_with(row->name, "rtm-");
        FOR_EACH (other, offer->items[0]->results)
            is_wanted &= !text_equal(other->name, row->name) || other->work < row->work ||
                         (other->work == row->work && other >= row);
        if (!is_wanted)
            continue;
        const struct figure figure = figure_of(offer, NULL, (struct question){row});
        struct projected_node *node =
            nodes_add(nodes, offer->name, row->name, basis_name(figure.basis));
        node->unit = row->unit;
        node->rates[LOW] = figure.low;
        node->rates[MIDDLE] = figure.rate;
        node->rates[HIGH] = figure.high;
        node_take_terms(node, offer);
        node_describe_forecast(node, offer, row->bytes / row->work);
    }
}
