/* What the launch shapes set, after FP64, NO_FMA, NO_SIMD and ENGINE, which the plan sets. */
#pragma once

enum {
    KEY_FP64,
    KEY_NO_FMA,
    KEY_NO_SIMD,
    KEY_GROUP,
    KEY_ITEMS,
    KEY_PARTS,
    KEY_AHEAD,
    KEY_STREAM,
    KEY_ENGINE,
    KEY_MIXED,
    KEY_SHORT
};
