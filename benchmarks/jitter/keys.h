/* What the launch shapes set. */
#pragma once

enum { KEY_QUADS, KEY_AHEAD, KEY_KEEP };
