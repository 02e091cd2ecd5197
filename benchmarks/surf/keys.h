/* What the launch shapes set. */
#pragma once

enum { KEY_GROUP, KEY_WAVE, KEY_BATCH, KEY_POINTS, KEY_FETCH, KEY_REGISTERS };
