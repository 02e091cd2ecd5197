/* The values of the constant FAULT. */
#pragma once

#define FAULT_NONE 0
#define FAULT_NOTHING 1
#define FAULT_LAST_ROW 2
#define FAULT_TILE 3
#define FAULT_NAN 4
#define FAULT_SLIGHT 5
#define FAULT_OVERRUN 6
#define FAULT_LATE 7
#define FAULT_CRASH 8
#define FAULT_HANG 9

/* Of the cells that the faulty kernel leaves unwritten. */
#define IS_SKIPPED(fault, x, y, height)                                                            \
    ((fault) == FAULT_NOTHING || ((fault) == FAULT_LAST_ROW && (y) == (height)-2) ||               \
     ((fault) == FAULT_TILE && (x) / 16 == 3 && (y) / 4 == 5))
