/* How the kernel was started, and how it guards against the processor's flaws. Both cost speed. */
#pragma once

#include "harness/machine/machine.h"

void boot_describe(struct fact_sink sink);
