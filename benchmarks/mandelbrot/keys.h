/* What the launch shapes set, after FP64, which the plan sets. */
#pragma once

enum { KEY_FP64, KEY_GROUP, KEY_ROWS, KEY_BLOCK, KEY_POINTS, KEY_FIRST, KEY_ACROSS };
