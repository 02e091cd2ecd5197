/* Run folders with figures that a test chooses. */
#pragma once

#include <stdbool.h>

/* What is left out takes the value in brackets. */
struct made_row {
    const char *name;
    double rate;
    const char *device;      /* (cpu) */
    const char *device_name; /* (Model C for the cpu, and Model G for a card) */
    const char *id;          /* (cpu, or GPU- and the device's number) */
    const char *status;      /* (ok) */
    const char *size;        /* (standard) */
    const char *variant;     /* (tuned) */
    const char *flags, *tuning, *parameters;
    const char *input; /* (synthetic) */
    double work;       /* (1e9 cells) */
    double transfer_seconds;
    double watts;
    const char *meter; /* of those watts: (rapl for the cpu, nvml for a card), or model */
    double roof_fraction;
    double ranks, compute_share; /* of a row over MPI */
};

enum { MOST_MADE_ROWS = 32 };

struct made_run {
    const char *path;
    struct made_row rows[MOST_MADE_ROWS];
    struct made_row ceilings[8];
    struct made_row node; /* a total that was measured together */
    const char *label;    /* (the first part of the path) */
    int day;
    double spread;     /* of each interval, to either side (0.002) */
    const char *facts; /* more lines of machine.csv */
    bool unfinished;
};

#define MAKE_RUN(...) make_run(&(struct made_run){__VA_ARGS__})
void make_run(const struct made_run *run);

/* The same for the same seed, with a mean of 0 and a standard deviation of 1. */
double seeded_normal(unsigned *seed);
