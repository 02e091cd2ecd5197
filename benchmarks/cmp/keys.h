/* What the launch shapes set, after WINDOW and LONG_RECORD, which the plan sets. */
#pragma once

enum { KEY_WINDOW, KEY_LONG_RECORD, KEY_GROUP, KEY_BATCH, KEY_NEWTON, KEY_REGISTERS };
