/* A process's sign of life, which restarts its time limit, and how far its work is. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

struct activity {
    atomic_ulong beats;
    _Atomic(const char *) phase; /* a literal, which has one address in every process */
    _Atomic double share_done;   /* of a long phase that can tell; otherwise 0 */
    _Atomic double ends_at;      /* by the host's clock, where there is a share */

    double started, furthest;
    bool has_overall_share;
};

/* Makes it that of this process, for activity_advance. */
void activity_adopt(struct activity *activity);

/* A phase begins. Here `activity` may be NULL, outside a child. */
void activity_note(struct activity *activity, const char *phase);

/* For a phase of many parts. Until the next phase, their own shares count only as signs of life. */
void activity_note_overall(struct activity *activity, const char *phase, double share_done,
                           double seconds_left);

/* From work that may take long. A share below an earlier one of its phase is only a sign of life.
 */
void activity_advance(double share_done);

/* Its phase, with the share if there is one. */
const char *activity_text(const struct activity *activity);
