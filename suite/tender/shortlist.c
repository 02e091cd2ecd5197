#include "suite/tender/shortlist.h"

#include "base/files.h"
#include "harness/record/references.h"
#include "suite/tender/forecast/forecast.h"

#include "suite/terminal/command.h"
#include <glib.h>
#include <stdlib.h>
#include <string.h>

static struct offer *offer_named(const struct offers *offers, const char *name) {
    struct offer *found = NULL;
    FOR_EACH (offer, *offers) {
        if (text_equal(offer->name, name) || (!found && strcasecmp(offer->name, name) == 0))
            found = offer;
    }
    return found;
}

/* A path starts at the folder of the file that has it. NULL on failure. */
static const struct offer *listed_offer(struct shortlist *shortlist, const struct machine *machine,
                                        struct error *error) {
    g_autofree char *folder = g_path_get_dirname(machine->file);
    const char *path =
        *machine->run == '/' || text_equal(folder, ".") || text_starts_with(folder, "/dev")
            ? machine->run
            : path_join(folder, machine->run);
    FOR_EACH (listed, shortlist->listed) {
        if (text_equal(listed->path, path))
            return listed->offers.items;
    }
    struct listed_run *listed = LIST_ADD(shortlist->listed);
    listed->path = path;
    if (!stored_runs_add(&listed->runs, path, NULL, error))
        return NULL;
    listed->offers = offers_pool(&listed->runs);
    error_set(error, "%s holds runs of %zu machines; name those of one", path,
              listed->offers.count);
    return listed->offers.count == 1 ? listed->offers.items : NULL;
}

static bool set_cards(struct offer *offer, size_t cards, struct error *error) {
    const size_t own = offer->forecast ? 1 : run_card_count(offer->items[0]);
    offer->cards = cards == own ? 0 : cards;
    return cards == 0 || own > 0 ||
           FAIL(error, "%s has no card to scale to %zu", offer->items[0]->path, cards);
}

static size_t cards_of(const struct machine *machine) {
    return isnan(machine->cards) ? 0 : (size_t)machine->cards;
}

static struct offer *add_offer(struct shortlist *shortlist, const struct machine *machine,
                               struct offer model, struct error *error) {
    const struct offer *namesake = offer_named(&shortlist->offers, machine->name);
    if (namesake) {
        error_set(error, "an offer is named '%s' already; give this one another name",
                  namesake->name);
        return NULL;
    }
    struct offer *offer = LIST_ADD(shortlist->offers);
    *offer = model;
    offer->name = machine->name;
    offer->items = list_of(model.count, sizeof(struct stored_run *));
    memcpy(offer->items, model.items, model.count * sizeof(struct stored_run *));
    return offer;
}

static bool settle(struct offer *offer, const struct machine *machine, struct error *error) {
    if (offer) {
        offer->machine = machine;
        offer->price = machine->price;
    }
    if (offer && set_cards(offer, cards_of(machine), error))
        return true;
    error_prefix(error, machine->place);
    return false;
}

/* A line may give the cards and the price of an offer under its own name. */
static bool add_measured(struct shortlist *shortlist, const struct machine *machine,
                         struct error *error) {
    struct offer *named = offer_named(&shortlist->offers, machine->run);
    if (named && !named->machine && named == offer_named(&shortlist->offers, machine->name))
        return settle(named, machine, error);
    const struct offer *model = named ? named : listed_offer(shortlist, machine, error);
    return settle(model ? add_offer(shortlist, machine, *model, error) : NULL, machine, error);
}

bool shortlist_find_sources(struct shortlist *shortlist, struct error *error) {
    struct sources *sources = &shortlist->sources;
    if (sources->count > 0)
        return true;
    bool found = sources_add(sources, &shortlist->runs, false, &shortlist->parts, error);
    FOR_EACH (listed, shortlist->listed)
        found = found && sources_add(sources, &listed->runs, false, &shortlist->parts, error);
    return found && stored_references_add(&shortlist->references, error) &&
           sources_add(sources, &shortlist->references, true, &shortlist->parts, error);
}

static bool add_forecast(struct shortlist *shortlist, const struct machine *machine,
                         struct error *error) {
    if (!shortlist_find_sources(shortlist, error))
        return false;
    const char *how = "";
    const struct stored_run *run = *LIST_ADD(shortlist->forecasts) =
        forecast_run(machine, &shortlist->sources, &how);
    error_set(error, "no run has ceilings and results to forecast %s from; name one",
              machine->name);
    const struct offer model = {.count = 1, &run, .forecast = how};
    const bool has_rates = run->results.count > 0 || machine->by_thesis;
    return settle(has_rates ? add_offer(shortlist, machine, model, error) : NULL, machine, error);
}

/* Every run is loaded before the first forecast, which may start from any. */
static bool add_offers(struct shortlist *shortlist, struct error *error) {
    bool added = true;
    FOR_EACH (machine, shortlist->machines)
        added = added && (!*machine->run || add_measured(shortlist, machine, error));
    FOR_EACH (machine, shortlist->machines)
        added = added && (*machine->run || add_forecast(shortlist, machine, error));
    return added;
}

bool shortlist_add_machines(struct shortlist *shortlist, const char *path, struct error *error) {
    return machines_read(path, &shortlist->parts, &shortlist->currency, &shortlist->machines,
                         error) &&
           add_offers(shortlist, error);
}

static bool add_part(struct shortlist *shortlist, const char *name, size_t cards,
                     struct error *error) {
    const struct part_sheet *part = part_asked_for(&shortlist->parts, name, error);
    if (!part)
        return false;
    struct machine *machine = LIST_ADD(shortlist->machines);
    *machine = machine_of_part(part);
    machine->cards = text_equal(part->kind, "cpu") ? NAN : (double)cards;
    if (cards > 1 && isnan(machine->cards))
        warn(&(struct error){text_format(
            "%s stays one socket; for more, give it `cards` in --machines", part->name)});
    return (part->bandwidth > 0 && part->fp32 > 0) ||
           FAIL(error,
                "the data sheet of %s lacks its flops or bandwidth; give them in --machines, "
                "beside its `part`",
                part->name);
}

/* Not those that a line of a file describes. */
static bool scale_runs(struct shortlist *shortlist, size_t cards, struct error *error) {
    bool has_cards = cards == 0;
    FOR_EACH (offer, shortlist->offers) {
        if (offer->machine && *offer->machine->file)
            continue;
        has_cards |= run_card_count(offer->items[0]) > 0;
        if (!offer->machine && run_card_count(offer->items[0]) > 0)
            set_cards(offer, cards, error);
    }
    return has_cards || FAIL(error, "--cards finds no card in the runs or in --part; for a line of "
                                    "--machines, give a column `cards`");
}

bool shortlist_read(const struct arguments *arguments, bool single_nodes,
                    struct shortlist *shortlist, struct error *error) {
    *shortlist = (struct shortlist){.currency = ""};
    const size_t cards = (size_t)option_number(arguments, CARDS);
    bool read = parts_read(&shortlist->parts, error);
    for (size_t i = 0; read && i < arguments->operands.count; i++)
        read = stored_runs_add(&shortlist->runs, arguments->operands.items[i], NULL, error);
    struct stored_runs pooled = {0};
    FOR_EACH (run, shortlist->runs) {
        if (!single_nodes || !*stored_fact(*run, "mpi.ranks"))
            *LIST_ADD(pooled) = *run;
    }
    shortlist->offers = offers_pool(&pooled);
    free(pooled.items);
    for (size_t i = 0; read && i < arguments->options[MACHINES].count; i++)
        read = machines_read(arguments->options[MACHINES].items[i], &shortlist->parts,
                             &shortlist->currency, &shortlist->machines, error);
    for (size_t i = 0; read && i < arguments->options[PART].count; i++)
        read = add_part(shortlist, arguments->options[PART].items[i], cards, error);
    return read && add_offers(shortlist, error) && scale_runs(shortlist, cards, error);
}

void shortlist_free(struct shortlist *shortlist) {
    sources_free(&shortlist->sources);
    offers_free(&shortlist->offers);
    FOR_EACH (listed, shortlist->listed) {
        offers_free(&listed->offers);
        stored_runs_free(&listed->runs);
    }
    free(shortlist->listed.items);
    free(shortlist->machines.items);
    free(shortlist->parts.items);
    stored_runs_free(&shortlist->forecasts);
    stored_runs_free(&shortlist->references);
    stored_runs_free(&shortlist->runs);
}
