#include "plots/gnuplot.h"

#include "base/sizes.h"
#include "base/text.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool gnuplot_is_installed(void) {
    for (const char *next = getenv("PATH"); next && *next; next += strspn(next, ":")) {
        const size_t length = strcspn(next, ":");
        struct path program;
        TEXT_SET(program.text, "%.*s/gnuplot", (int)length, next);
        if (access(program.text, X_OK) == 0)
            return true;
        next += length;
    }
    return false;
}

static struct path chart_file(const struct chart *chart, const char *extension) {
    struct path path = path_join(chart->folder, chart->name);
    TEXT_ADD(path.text, ".", "%s", extension);
    return path;
}

bool chart_open(struct chart *chart, const char *folder, const char *name, struct error *error) {
    *chart = (struct chart){.folder = folder};
    TEXT_SET(chart->name, "%s", name);
    /* gnuplot would run a file name that starts with < or |. */
    for (char *c = chart->name; *c; c++) {
        if (!isalnum((unsigned char)*c) && *c != '-')
            *c = '_';
    }
    chart->script = file_create(chart_file(chart, "gp").text, error);
    chart->data = chart->script ? file_create(chart_file(chart, "dat").text, error) : NULL;
    if (!chart->data) {
        if (chart->script)
            fclose(chart->script);
        return false;
    }
    fprintf(chart->script, "# To draw this again, in this folder: gnuplot %s.gp\n", chart->name);
    fprintf(chart->script, "data = '%s.dat'\npicture = '%s.svg'\n", chart->name, chart->name);
    return true;
}

/* Inside single quotes gnuplot runs no backticks, but a line break would end the string. */
void chart_set_text(struct chart *chart, const char *variable, const char *text) {
    fprintf(chart->script, "%s = '", variable);
    for (; *text; text++) {
        if (*text == '\'')
            fputc('\'', chart->script);
        fputc(iscntrl((unsigned char)*text) ? ' ' : *text, chart->script);
    }
    fputs("'\n", chart->script);
}

void chart_add_text(struct chart *chart, const char *text) {
    fputc('\t', chart->data);
    for (; *text; text++)
        fputc(iscntrl((unsigned char)*text) ? ' ' : *text == '"' ? '\'' : *text, chart->data);
}

static bool draw(const struct chart *chart, struct error *error) {
    char script[sizeof chart->name + 8];
    TEXT_SET(script, "./%s.gp", chart->name);
    fflush(NULL);
    const pid_t pid = fork();
    if (pid == 0) {
        const int nothing = open("/dev/null", O_RDONLY);
        if (dup2(nothing, STDIN_FILENO) >= 0 && chdir(chart->folder) == 0)
            execlp("gnuplot", "gnuplot", "--default-settings", script, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    return (pid > 0 && waitpid(pid, &status, 0) == pid && status == 0) ||
           FAIL(error, "gnuplot failed on %s; version 5.2 or later is needed",
                chart_file(chart, "gp").text);
}

bool chart_finish(struct chart *chart, const char *template, struct error *error) {
    fprintf(chart->script, "\n%s", template);
    bool written = file_close(chart->script, chart_file(chart, "gp").text, error);
    written &= file_close(chart->data, chart_file(chart, "dat").text, error);
    return written && (!gnuplot_is_installed() || draw(chart, error));
}

unsigned chart_colour(size_t index) {
    /* Okabe and Ito's palette. */
    static const unsigned palette[] = {0x0072B2, 0xE69F00, 0x009E73, 0xD55E00,
                                       0xCC79A7, 0x56B4E9, 0x555555, 0xF0E442};
    return palette[index % COUNT_OF(palette)];
}
