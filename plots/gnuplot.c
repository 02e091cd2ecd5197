#include "plots/gnuplot.h"

#include "base/library.h"
#include "base/list.h"
#include "base/sizes.h"

#include <ctype.h>
#include <glib.h>
#include <math.h>
#include <string.h>

extern const char style_template[];

/* The bundle has its own. */
static const char *gnuplot_program(void) {
    const char *carried = path_join(program_folder(), "../lib/gnuplot/gnuplot");
    return g_file_test(carried, G_FILE_TEST_IS_EXECUTABLE) ? carried : "gnuplot";
}

bool gnuplot_is_installed(void) {
    g_autofree char *program = g_find_program_in_path(gnuplot_program());
    return program != NULL;
}

void chart_folder_open(struct chart_folder *charts, const char *folder, const char *format) {
    *charts = (struct chart_folder){path_join(folder, "plots"),
                                    text_equal(format, "svg") ? NULL : format};
    charts->failed = !folder_create(charts->folder, &charts->error);
}

static void note_failure(struct chart_folder *charts, const struct error *error) {
    if (!charts->failed)
        charts->error = *error;
    charts->failed = true;
}

static const char *chart_file(const struct chart *chart, const char *extension) {
    return text_format("%s/%s.%s", chart->charts->folder, chart->drawn.name, extension);
}

bool chart_open(struct chart *chart, struct chart_folder *charts, const char *name,
                const char *title) {
    *chart = (struct chart){charts, .drawn.title = title};
    /* gnuplot would run a file name that starts with < or |. */
    g_autofree char *plain = g_strdup(name);
    chart->drawn.name =
        text_copy(g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_'));
    struct error error;
    chart->script = file_create(chart_file(chart, "gp"), &error);
    chart->data = chart->script ? file_create(chart_file(chart, "dat"), &error) : NULL;
    if (!chart->data) {
        if (chart->script)
            fclose(chart->script);
        note_failure(charts, &error);
        return false;
    }
    name = chart->drawn.name;
    fprintf(
        chart->script,
        "# In this folder: gnuplot %s.gp, or gnuplot -e \"format = 'png'\" %s.gp\n\nname = '%s'\n",
        name, name, name);
    return true;
}

/* Single quotes run no backticks. In them a quote is doubled, and a line break would end the
 * string. */
void chart_set_text(struct chart *chart, const char *variable, size_t index, const char *text) {
    fputs(variable, chart->script);
    if (index > 0)
        fprintf(chart->script, "[%zu]", index);
    fputs(" = '", chart->script);
    const char *line = label_within(text, INFINITY);
    for (const char *c = line; *c; c++) {
        /* gnuplot loses count of doubled quotes at the start of a string. */
        if (*c == '\'')
            fputs(c == line ? " '" : "'", chart->script);
        fputc(*c, chart->script);
    }
    fputs("'\n", chart->script);
}

static bool draw(const struct chart *chart, const char *format, struct error *error) {
    const char *script = text_format("./%s.gp", chart->drawn.name);
    const char *setting = text_format("format = '%s'", format);
    const char *words[] = {gnuplot_program(), "--default-settings", "-e", setting, script, NULL};
    int status = 0;
    fflush(NULL);
    return (g_spawn_sync(chart->charts->folder, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL,
                         NULL, NULL, NULL, &status, NULL) &&
            status == 0) ||
           FAIL(error, "gnuplot failed on %s; version 5.2 or later is needed%s",
                chart_file(chart, "gp"),
                text_equal(format, "svg") ? "" : ", with its cairo terminals");
}

/* gnuplot leaves every > of a label as it is, which XML forbids after two brackets. */
static bool mend_svg(const char *path, struct error *error) {
    struct file_view view;
    if (!file_view_open(path, &view, error))
        return false;
    g_autofree char *text = g_strndup((const char *)view.data, view.size);
    file_view_close(&view);
    g_auto(GStrv) parts = g_strsplit(text, "]]>", 0);
    g_autofree char *mended = g_strjoinv("]]&gt;", parts);
    return text_equal(mended, text) || file_replace(path, mended, error);
}

void chart_finish(struct chart *chart, const char *template) {
    struct chart_folder *charts = chart->charts;
    struct error error;
    fprintf(chart->script, "\n%s\n%s", style_template, template);
    bool sound = file_close(chart->script, chart_file(chart, "gp"), &error);
    sound &= file_close(chart->data, chart_file(chart, "dat"), &error);
    if (sound && gnuplot_is_installed()) {
        sound = draw(chart, "svg", &error) && mend_svg(chart_file(chart, "svg"), &error);
        if (sound)
            *LIST_ADD(charts->drawn) = chart->drawn;
        sound = sound && (!charts->format || draw(chart, charts->format, &error));
    }
    if (!sound)
        note_failure(charts, &error);
}

unsigned chart_colour(size_t index) {
    /* Okabe and Ito's palette. Beyond eight it comes round again, lighter or darker. */
    static const unsigned palette[] = {0x0072B2, 0xE69F00, 0x009E73, 0xD55E00,
                                       0xCC79A7, 0x56B4E9, 0x222222, 0xF0E442};
    const unsigned colour = palette[index % COUNT_OF(palette)];
    const size_t round = index / COUNT_OF(palette) % 3;
    return round == 0 ? colour : (colour >> 1 & 0x7F7F7F) + (round == 1 ? 0x808080 : 0);
}

static double character_width(const char *text) {
    const ptrdiff_t bytes = g_utf8_next_char(text) - text;
    if (bytes != 1)
        return bytes == 2 ? 9.5 : bytes == 4 ? 16 : 12.5;
    return strchr("MWmw@%", *text)                                          ? 12
           : strchr("fijlrtI .,:;'()[]/-!|", *text)                         ? 5
           : islower((unsigned char)*text) || isdigit((unsigned char)*text) ? 7.7
                                                                            : 10;
}

double label_width(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text_or_empty(text), -1);
    double width = 0;
    for (const char *next = valid; *next; next = g_utf8_next_char(next))
        width += character_width(next);
    return width;
}

const char *label_within(const char *text, double width) {
    g_autofree char *valid = g_utf8_make_valid(text_flat(text), -1);
    const double whole = label_width(valid);
    const double kept = width - label_width("…");
    const char *gap = NULL;
    const char *rest = NULL;
    double before = 0;
    for (const char *next = valid; whole > width && *next; next = g_utf8_next_char(next)) {
        const double after = before + character_width(next);
        if (after > 0.65 * kept && whole - before > 0.35 * kept) {
            gap = gap ? gap : next;
            rest = g_utf8_next_char(next);
        }
        before = after;
    }
    return gap ? text_format("%.*s…%s", (int)(gap - valid), valid, rest) : text_copy(valid);
}

struct scale scale_for(double largest, const char *unit) {
    static const char *const prefixes[] = {"n", "µ", "m", "", "k", "M", "G", "T", "P"};
    const bool plain = unit[0] == '%' || unit[0] == 'x' || !(largest > 0);
    const double lowest = text_equal(unit, "s") ? -3 : 0;
    const double power = plain ? 0 : fmin(fmax(floor(log10(largest) / 3), lowest), 5);
    struct scale scale = {pow(1000, power)};
    scale.unit = text_format("%s%s", prefixes[(int)power + 3], label_within(unit, 400));
    return scale;
}
