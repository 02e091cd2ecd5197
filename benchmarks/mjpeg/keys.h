/* What the launch shapes set. */
#pragma once

enum { KEY_GROUP, KEY_REGISTERS };
