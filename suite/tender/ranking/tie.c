#include "suite/tender/ranking/tie.h"

#include <math.h>
#include <stdlib.h>

const char *tie_rivals(const struct contest *contest) {
    enum { MOST_NAMED = 3 };
    const char *rivals = "";
    size_t count = 0;
    const struct ranking ordered = contest_order(contest);
    FOR_EACH (each, ordered) {
        if (each->order != contest->winner->order && catches_up(contest, each) &&
            count++ < MOST_NAMED)
            text_add(&rivals, ", ", "%s", offer_title(each));
    }
    free(ordered.items);
    if (count > MOST_NAMED)
        text_add(&rivals, " and ", "%zu more", count - MOST_NAMED);
    return rivals;
}

static const char *request_for(const struct ranking *ranking, const struct ranked_offer *ranked) {
    if (ranked->basis == BASIS_MEASURED && !ranked->added_up)
        return "Ask for three more runs of it.";
    const char *command = "Ask for a run of its whole node: archbench run";
    FOR_EACH (part, ranking->mix)
        text_add(&command, " ", "%s", text_shell_word(part->name));
    const char *size = ranking->mix.items->problem->size;
    if (text_has_word("tiny small large", size))
        text_add(&command, " ", "--size %s", size);
    if (ranked->figures->devices > 1)
        text_add(&command, " ", "--together");
    return command;
}

static double doubt_of(enum goal goal, const struct ranked_offer *each) {
    return (each->high - offer_least(each)) * offer_worth(goal, each);
}

/* Of the one whose range is the widest. */
void tie_tell_measurement(const struct contest *contest, struct remark_sink sink) {
    const enum goal goal = contest->goal;
    const struct ranked_offer *vaguest = contest->winner;
    const struct ranked_offer *safest = contest->winner;
    FOR_EACH (each, *contest->ranking) {
        if (!catches_up(contest, each))
            continue;
        if (doubt_of(goal, each) > doubt_of(goal, vaguest))
            vaguest = each;
        if (offer_least(each) * offer_worth(goal, each) >
            offer_least(safest) * offer_worth(goal, safest))
            safest = each;
    }
    double loses = 0;
    double wins = 0;
    FOR_EACH (each, *contest->ranking) {
        const double scale =
            each == vaguest ? 0 : offer_worth(goal, each) / offer_worth(goal, vaguest);
        loses = fmax(loses, offer_least(each) * scale);
        wins = fmax(wins, each->high * scale);
    }
    const char *outcomes = wins <= vaguest->high ? text_format("above %.4g it wins", wins) : "";
    if (loses >= offer_least(vaguest))
        text_add(&outcomes, ", and ", "below %.4g it is out", loses);
    remark_add(sink, "To settle it, measure %s. One node's %s is %.4g to %.4g (%s): %s.",
               offer_title(vaguest), ranking_score_name(contest->ranking), offer_least(vaguest),
               vaguest->high, offer_basis(vaguest),
               *outcomes ? outcomes : "its rivals may need measuring too");
    remark_add(sink, "%s", request_for(contest->ranking, vaguest));
    if (goal != GOAL_SPEED && !isnan(safest->spending.cost.total))
        remark_add(
            sink, "If you cannot wait, the safest is %s, for %s: its worst case is the best.",
            offer_order(goal, safest),
            money_phrase(offer_nodes(goal, safest) * safest->spending.cost.total, contest->terms));
}
