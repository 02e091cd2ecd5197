/* A device against the same part elsewhere: beside it, and in the reference runs. */
#include "suite/health/checks.h"

#include "harness/machine/identity.h"
#include "harness/record/references.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Like cards agree within a few percent. A virtual machine's processors vary with its neighbours.
 */
static double least_share(const struct subject *subject, const struct subject *peer) {
    if (!subject_is_cpu(subject))
        return 0.85;
    const bool on_metal = text_equal(stored_fact(subject->run, "virtual"), "no") &&
                          text_equal(stored_fact(peer->run, "virtual"), "no");
    return on_metal ? 0.8 : 0.35;
}

static const char *source_of(const struct subject *subject, const struct subject *peer) {
    return peer->run == subject->run ? text_format("of %s beside it", peer->device->handle)
                                     : text_format("of the same part in '%s'", peer->run->name);
}

static bool is_tuned(const struct stored_row *row) {
    return row && row->ok && !row_has(row, FLAG_UNTUNED) && !row_has(row, FLAG_PART_TUNED);
}

static bool links_differ(const struct subject *a, const struct subject *b) {
    return islessgreater(subject_link(a).generation, subject_link(b).generation) ||
           islessgreater(subject_link(a).lanes, subject_link(b).lanes) ||
           (a->run != b->run && isnan(subject_link(a).lanes));
}

struct pair {
    struct subject peer;
    const struct stored_row *own;
    double rate, ratio; /* the peer's, and the subject's over it; NaN if they share nothing */
    size_t cases;
};

/* Memory is slow if every way of using it is, and the others if any is. */
static struct pair pair_ceilings(const struct subject *subject, const struct subject *peer,
                                 enum ability ability) {
    struct pair pair = {*peer, .ratio = NAN};
    if (ability == ABILITY_TRANSFERS && links_differ(subject, peer))
        return pair;
    for (const char *const *name = abilities[ability].ceilings; *name; name++) {
        const struct stored_row *own = best_ceiling_on(subject->run, subject->device, *name);
        const struct stored_row *other = best_ceiling_on(peer->run, peer->device, *name);
        if (!own || !other || !text_equal(own->figures, other->figures) ||
            (subject_is_cpu(subject) && row_has(own, FLAG_UNTUNED)))
            continue;
        const double ratio = own->rate / other->rate;
        if (!pair.own || (ratio > pair.ratio) == (ability == ABILITY_MEMORY))
            pair = (struct pair){*peer, own,
                                 peer->run == subject->run ? fmin(other->rate, other->rate_low)
                                                           : other->rate,
                                 ratio};
    }
    return pair;
}

static bool share_api(const struct stored_row *a, const struct stored_row *b) {
    return strncmp(a->device, b->device, strcspn(a->device, "0123456789")) == 0;
}

/* Jobs of the smaller sizes are so brief that they measure the host too. */
static struct pair pair_cases(const struct subject *subject, const struct subject *peer) {
    struct pair pair = {*peer};
    double sum = 0;
    FOR_EACH (own, subject->run->results) {
        if (!row_is_on(own, subject->device) || !row_is_ranked(own) || !is_tuned(own) ||
            text_has_word("tiny small", own->size))
            continue;
        FOR_EACH (other, peer->run->results) {
            if (other->ok && row_is_on(other, peer->device) && rows_are_alike(own, other) &&
                share_api(own, other)) {
                sum += log(fmax(own->rate, own->rate_high) / other->rate);
                pair.cases++;
            }
        }
    }
    pair.ratio = pair.cases > 0 ? exp(sum / (double)pair.cases) : NAN;
    return pair;
}

/* The fastest sibling, or the slowest reference, as all of those are healthy. ABILITY_COUNT stands
 * for the cases. */
static struct pair find_pair(const struct subject *subject, const struct stored_runs *runs,
                             enum ability ability) {
    struct pair chosen = {.ratio = NAN};
    FOR_EACH (run, *runs) {
        const bool beside = *run == subject->run;
        FOR_EACH (device, (*run)->devices) {
            if (device == subject->device || (!beside && runs_are_one(*run, subject->run)) ||
                !device_is_physical(*run, device) ||
                !devices_are_same_part(subject->run, subject->device, *run, device))
                continue;
            const struct subject peer = {*run, device};
            if (subject_was_busy(subject) || subject_was_busy(&peer))
                continue;
            const struct pair pair = ability == ABILITY_COUNT
                                         ? pair_cases(subject, &peer)
                                         : pair_ceilings(subject, &peer, ability);
            if (!isnan(pair.ratio) &&
                (isnan(chosen.ratio) || (pair.ratio < chosen.ratio) == beside))
                chosen = pair;
        }
    }
    return chosen;
}

static struct pair pair_with_kernels(const struct subject *subject, const struct stored_runs *runs,
                                     const struct stored_run *model) {
    struct stored_runs alike = {0};
    FOR_EACH (run, *runs) {
        if (runs_share_kernels(*run, model))
            *LIST_ADD(alike) = *run;
    }
    const struct pair pair = find_pair(subject, &alike, ABILITY_COUNT);
    free(alike.items);
    return pair;
}

/* Other kernels give other rates. Today's are no slower than any reference's, so a run of them may
 * fall back on the latest of those. */
static struct pair find_pair_of_cases(const struct subject *subject,
                                      const struct stored_runs *runs) {
    struct pair pair = pair_with_kernels(subject, runs, subject->run);
    const bool is_of_today = text_equal(stored_fact(subject->run, "kernels_hash"), kernels_hash());
    for (size_t i = runs->count; is_of_today && pair.cases == 0 && i-- > 0;)
        pair = pair_with_kernels(subject, runs, runs->items[i]);
    return pair;
}

static void check_against(const struct subject *subject, const struct stored_runs *runs) {
    for (enum ability ability = 0; ability < ABILITY_COUNT; ability++) {
        const struct pair pair = find_pair(subject, runs, ability);
        if (pair.own)
            subject_hold(subject, ability, pair.own,
                         (struct norm){pair.rate, least_share(subject, &pair.peer),
                                       source_of(subject, &pair.peer)});
    }
    const struct pair pair = find_pair_of_cases(subject, runs);
    if (pair.cases > 0)
        subject_find(subject,
                     pair.ratio < least_share(subject, &pair.peer) ? SEVERITY_FAULT : SEVERITY_PASS,
                     "cases",
                     "If nothing else is found here, hold its driver and settings against the "
                     "other's with archbench compare",
                     "they run at %.0f %% of the speed %s", 100 * pair.ratio,
                     source_of(subject, &pair.peer));
}

/* Some pairs of cards may have a bridge that the others lack, so the middle one is the norm.
 */
static void check_links_between_cards(const struct subject *card) {
    double *rates = list_of(card->run->ceilings.count, sizeof *rates);
    size_t count = 0;
    FOR_EACH (row, card->run->ceilings) {
        if (row->ok && text_starts_with(row->name, "from-") &&
            text_equal(row->device_name, card->device->name))
            rates[count++] = row->rate;
    }
    median_of(rates, count);
    const double usual = rates[count / 2];
    free(rates);
    FOR_EACH (row, card->run->ceilings) {
        if (row->ok && text_starts_with(row->name, "from-") && row_is_on(row, card->device))
            subject_find(
                card,
                fmax(row->rate, row->rate_high) < 0.8 * usual ? SEVERITY_FAULT : SEVERITY_PASS,
                "links between cards", "Look at the bridge or switch between the two",
                "it reads %s from %s, and the usual link gives %s", text_si(row->rate, row->unit),
                row->name + strlen("from-"), text_si(usual, row->unit));
    }
}

void check_against_peers(const struct subject *subject, const struct stored_runs *references) {
    check_against(subject, references);
    check_against(subject, &(struct stored_runs){
                               1, (struct stored_run *[]){(struct stored_run *)subject->run}});
    check_links_between_cards(subject);
}
