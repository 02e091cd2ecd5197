/* A card's PCIe link against what the card and its slot could have. */
#include "suite/health/checks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* From "generation 5 x16". */
static struct pci_link link_fact(const struct subject *card, const char *key) {
    const char *text = subject_fact(card, key);
    const char *lanes = strchr(text, 'x');
    if (!text_starts_with(text, "generation ") || !lanes)
        return (struct pci_link){NAN, NAN};
    return (struct pci_link){strtod(strchr(text, ' '), NULL), strtod(lanes + 1, NULL)};
}

/* In one direction, after the line code. */
static double bytes_per_second(struct pci_link link) {
    return link.lanes * (link.generation < 3 ? 0.25e9 * link.generation
                                             : 1e9 * 128 / 130 * exp2(link.generation - 3));
}

static const char *link_text(struct pci_link link) {
    return text_format("PCIe %g x%g", link.generation, link.lanes);
}

struct pci_link subject_link(const struct subject *card) {
    struct pci_link link = {NAN, NAN};
    FOR_EACH (row, card->run->ceilings) {
        if (row_is_on(row, card->device))
            link = (struct pci_link){fmax(link.generation, row->link_generation),
                                     fmax(link.lanes, row->link_lanes)};
    }
    return link.lanes > 0 ? link : link_fact(card, "pci_link");
}

static struct pci_link best_of_card(const struct subject *card) {
    const struct pci_link own = link_fact(card, "card_link");
    return card->sheet ? (struct pci_link){fmax(own.generation, card->sheet->link_generation),
                                           fmax(own.lanes, card->sheet->link_lanes)}
                       : own;
}

/* A slot that is a generation older, or half as wide, was most likely bought so. */
static void check_training(const struct subject *card, struct pci_link link) {
    const struct pci_link best = best_of_card(card);
    const struct pci_link slot = link_fact(card, "slot_link");
    /* NVML's generation is the most that card and slot share. */
    const struct pci_link shared = {
        fmin(link_fact(card, "pci_link").generation,
             slot.generation > 0 ? fmin(slot.generation, best.generation) : NAN),
        slot.lanes > 0 ? fmin(slot.lanes, best.lanes) : NAN};
    const double share = bytes_per_second(link) / bytes_per_second(best);
    if (link.generation < shared.generation || link.lanes < shared.lanes)
        subject_find(
            card, SEVERITY_FAULT, "link",
            "Reseat the card and its riser, and look at the slot's setting in the firmware",
            "under load it is %s, and card and slot can do %s", link_text(link),
            link_text((struct pci_link){fmax(shared.generation, link.generation),
                                        fmax(shared.lanes, link.lanes)}));
    else if (share < 0.99)
        subject_find(card,
                     share < 0.24 || link.lanes <= best.lanes / 4 ? SEVERITY_FAULT : SEVERITY_NOTE,
                     "link", "Reseat the card, or move it to a faster slot",
                     "it is %s, and the card can do %s", link_text(link), link_text(best));
    else if (!isnan(share))
        subject_find(card, SEVERITY_PASS, "link", NULL, "it is %s, as much as the card can do",
                     link_text(link));
}

void check_link(const struct subject *card) {
    const struct pci_link link = subject_link(card);
    const struct stored_row *transfer = subject_ceiling(card, ABILITY_TRANSFERS);
    /* Data that beats the link takes another way, as from Grace to Hopper or over AMD's fabric.
     * NVIDIA's cards have no other on x86. */
    const bool is_beaten = transfer && transfer->rate > bytes_per_second(link);
    const bool is_only_way = *subject_fact(card, "pci_link") &&
                             text_equal(stored_fact(card->run, "architecture"), "x86_64");
    if (!(bytes_per_second(link) > 0) || (is_beaten && !is_only_way) ||
        strstr(card->device->name, "GH200"))
        return;
    check_training(card, link);
    if (!is_beaten)
        subject_hold(card, ABILITY_TRANSFERS, transfer,
                     (struct norm){bytes_per_second(link), 0.6,
                                   text_format("that %s carries", link_text(link))});
}
