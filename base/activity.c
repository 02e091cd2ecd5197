#include "base/activity.h"

#include "base/clock.h"
#include "base/text.h"

/* Before that, a share would only flicker. */
#define TOLD_AFTER_SECONDS 1.0

static struct activity *own;

void activity_adopt(struct activity *activity) {
    own = activity;
}

void activity_note(struct activity *activity, const char *phase) {
    if (!activity)
        return;
    activity->share_done = activity->furthest = 0;
    activity->has_overall_share = false;
    activity->started = clock_seconds();
    activity->phase = phase;
    activity->beats++;
}

void activity_note_overall(struct activity *activity, const char *phase, double share_done,
                           double seconds_left) {
    activity->has_overall_share = true;
    activity->ends_at = clock_seconds() + seconds_left;
    activity->share_done = share_done;
    activity->phase = phase;
    activity->beats++;
}

void activity_advance(double share_done) {
    if (!own)
        return;
    own->beats++;
    if (own->has_overall_share || share_done <= own->furthest)
        return;
    own->furthest = share_done;
    const double seconds = clock_seconds() - own->started;
    if (seconds < TOLD_AFTER_SECONDS)
        return;
    own->ends_at = own->started + seconds / share_done;
    own->share_done = share_done;
}

const char *activity_text(const struct activity *activity) {
    const double share = activity->share_done;
    return share > 0 ? text_format("%s, %d %% done", activity->phase, (int)(100 * share))
                     : activity->phase;
}
