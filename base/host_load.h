/* What others are doing on this process's processors right now. The load average cannot tell: it
 * still remembers the build. */
#pragma once

/* How many are at work, over a tenth of a second. NaN if the system does not say. */
double host_busy_processors(void);
