/* What the launch shapes set, after MEDIUM, FLAT and PREPARED, which the plan sets. */
#pragma once

enum {
    KEY_MEDIUM,
    KEY_FLAT,
    KEY_PREPARED,
    KEY_COLUMNS,
    KEY_ROWS,
    KEY_PLANES,
    KEY_LANES,
    KEY_SHARED,
    KEY_STAGED,
    KEY_VECTORS,
    KEY_STACKED,
    KEY_JOINED,
    KEY_AHEAD,
    KEY_LINES,
    KEY_UNCUT,
    KEY_STEPS,
    KEY_EARLY,
    KEY_OVERLAP
};
