/* Saves a chart's script and data, and has gnuplot draw it. Users' text stays text throughout. */
#pragma once

#include "base/files.h"

/* NAME.gp and NAME.dat in a folder, from which gnuplot makes NAME.svg. */
struct chart {
    const char *folder;
    char name[64];
    FILE *script; /* takes the settings that precede the template */
    FILE *data;   /* takes tab-separated columns */
};

bool gnuplot_is_installed(void);

bool chart_open(struct chart *chart, const char *folder, const char *name, struct error *error);

/* Writes `variable = 'text'`. */
void chart_set_text(struct chart *chart, const char *variable, const char *text);

/* Writes a tab and a column of text. */
void chart_add_text(struct chart *chart, const char *text);

/* Appends the template and closes the files. Draws the chart if gnuplot is installed. */
bool chart_finish(struct chart *chart, const char *template, struct error *error);

/* Colours, as 0xRRGGBB, that people with any common colour blindness can tell apart. */
unsigned chart_colour(size_t index);
