#include "suite/regressions/paired.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/list.h"
#include "base/near.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/measure/turns.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The rows are judged after so many rounds, and then after each doubling. */
enum { FIRST_LOOK = 6, CANNOT_START = 127 };

static const char *const sides[] = {"old", "new"};

struct player {
    const char *folder, *log;
    pid_t pid;
    int socket; /* -1 once it has ended */
    char said;  /* as its last turn ended */
};

/* A command and a file of cases are run by this archbench, with one build or the other. */
static bool pairs_own_programs(const struct pairing *pairing) {
    bool has_file = false;
    FOR_EACH (word, *pairing->run_options)
        has_file |= text_starts_with(*word, "--cases");
    return has_file || pairing->command;
}

static struct names words_of(const struct pairing *pairing, size_t side, const struct words *cases,
                             const char *folder) {
    const char *const first[] = {pairs_own_programs(pairing) ? path_resolved("/proc/self/exe")
                                                             : pairing->programs[side],
                                 "run",
                                 "--no-ceilings",
                                 "--no-report",
                                 "--counters",
                                 "none",
                                 "--out",
                                 folder};
    struct names words = {0};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        *LIST_ADD(words) = first[i];
    for (size_t i = 0; pairs_own_programs(pairing) && i < 2; i++)
        *LIST_ADD(words) = text_format("--replace=%s=%s", path_base_name(pairing->programs[i]),
                                       pairing->programs[side]);
    FOR_EACH (word, *cases)
        *LIST_ADD(words) = *word;
    FOR_EACH (word, *pairing->run_options)
        *LIST_ADD(words) = *word;
    if (pairing->command)
        *LIST_ADD(words) = "--";
    for (char **word = pairing->command; word && *word; word++)
        *LIST_ADD(words) = *word;
    *LIST_ADD(words) = NULL;
    return words;
}

static _Noreturn void become_program(const struct pairing *pairing, size_t side,
                                     const struct words *cases, const struct player *player,
                                     int socket) {
    const char **words = words_of(pairing, side, cases, player->folder).items;
    const int log = open(player->log, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setenv(TURNS_VARIABLE, text_exact(dup(socket)), 1);
    if (dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
        execvp(words[0], (char *const *)words);
    dprintf(STDERR_FILENO, "archbench: it cannot be started: %s\n", strerror(errno));
    _exit(CANNOT_START);
}

static void await_turn_end(struct player *player) {
    if (recv(player->socket, &player->said, 1, 0) != 1) {
        close(player->socket);
        player->socket = -1;
    }
}

/* Returns once it has had its first turn. */
static void start(const struct pairing *pairing, size_t side, const struct words *cases,
                  struct player *player) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return;
    fflush(NULL);
    player->pid = fork();
    if (player->pid == 0)
        become_program(pairing, side, cases, player, sockets[1]);
    close(sockets[1]);
    player->socket = sockets[0];
    await_turn_end(player);
}

static enum exit_status collect(struct pairing *pairing, size_t side, const struct player *player,
                                struct error *error) {
    int status = 0;
    if (player->pid <= 0 || waitpid(player->pid, &status, 0) != player->pid) {
        error_set(error, "cannot start a process: %s", strerror(errno));
        return EXIT_BAD_RESULT;
    }
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if ((code == EXIT_OK || code == EXIT_BAD_RESULT) &&
        stored_runs_add(&pairing->runs[side], player->folder, NULL, error))
        return EXIT_OK;
    const char *said = "it left no run";
    g_autofree char *log = NULL;
    const char *last =
        g_file_get_contents(player->log, &log, NULL, NULL) ? g_strrstr(log, "archbench: ") : NULL;
    if (last) {
        last += strlen("archbench: ");
        said = text_format("%.*s", (int)strcspn(last, "\n"), last);
    }
    error_set(error, "%s: %s (its output is in %s)", pairing->programs[side], said, player->log);
    return code == EXIT_BAD_INPUT || code == CANNOT_START || code == EXIT_OK ? EXIT_BAD_INPUT
                                                                             : EXIT_BAD_RESULT;
}

/* Only one of the two runs at any moment. Which goes first changes from round to round. */
static enum exit_status play_round(struct pairing *pairing, const char *folder, size_t round,
                                   const struct words *cases, struct error *error) {
    struct player players[2];
    for (size_t side = 0; side < 2; side++) {
        players[side] = (struct player){.socket = -1};
        players[side].folder = text_format("%s/%s-%zu", folder, sides[side], round);
        players[side].log = text_format("%s.log", players[side].folder);
    }
    for (size_t turn = round + 1; turn < round + 3; turn++)
        start(pairing, turn % 2, cases, &players[turn % 2]);
    for (size_t turn = round + 1; players[0].socket >= 0 || players[1].socket >= 0; turn++) {
        struct player *player = &players[turn % 2];
        if (player->socket >= 0) {
            send(player->socket, &players[1 - turn % 2].said, 1, MSG_NOSIGNAL);
            await_turn_end(player);
        }
    }
    struct error second;
    const enum exit_status old_status = collect(pairing, 0, &players[0], error);
    const enum exit_status new_status =
        collect(pairing, 1, &players[1], old_status == EXIT_OK ? error : &second);
    pairing->only_new_failed = old_status == EXIT_OK && new_status != EXIT_OK;
    return old_status == EXIT_OK ? new_status : old_status;
}

static struct words undecided_cases(const struct comparison *comparison) {
    struct words cases = {0};
    for (size_t i = 0; i < comparison->count && cases.count < MAX_WORDS; i++) {
        const char *name = judged_row(&comparison->items[i])->name;
        if (text_equal(comparison->items[i].verdict, "inconclusive") &&
            (cases.count == 0 || !text_equal(cases.items[cases.count - 1], name)))
            cases.items[cases.count++] = name;
    }
    return cases;
}

/* A setting or variant may belong to a case that is decided, and would then be refused. */
static bool can_narrow(const struct words *options) {
    for (size_t i = 0; i < options->count; i++) {
        if (text_starts_with(options->items[i], "--set") ||
            text_starts_with(options->items[i], "--variant"))
            return false;
    }
    return true;
}

static bool make_folder(const char *out, const char **folder, struct error *error) {
    if (out) {
        *folder = text_copy(out);
        return (access(path_join(out, "old-1"), F_OK) != 0 ||
                FAIL(error, "%s already holds paired runs; give --out a new folder", out)) &&
               folder_create(out, error);
    }
    *folder = folder_create_temporary("archbench-paired", error);
    if (!*folder)
        text_add(&error->message, "; ", "give --out a folder");
    return *folder != NULL;
}

enum exit_status pairing_run(struct pairing *pairing, struct comparison *comparison,
                             struct error *error) {
    const char *folder;
    if (!make_folder(pairing->out, &folder, error))
        return EXIT_BAD_INPUT;
    struct words cases = {pairing->case_count};
    memcpy(cases.items, pairing->cases, cases.count * sizeof *cases.items);
    const double deadline = clock_seconds() + pairing->budget_seconds;
    size_t looks = 1;
    for (size_t rounds = FIRST_LOOK; rounds < pairing->most_rounds; rounds *= 2)
        looks++;
    for (size_t round = 1, look = FIRST_LOOK; round <= pairing->most_rounds; round++) {
        const enum exit_status status = play_round(pairing, folder, round, &cases, error);
        if (status != EXIT_OK)
            return status;
        fprintf(stderr, "round %zu of at most %zu is done\n", round, pairing->most_rounds);
        const bool is_late = round >= FIRST_LOOK && clock_seconds() > deadline;
        if (round != size_min(look, pairing->most_rounds) && !is_late)
            continue;
        look *= 2;
        free(comparison->items);
        if (!compare_rounds(&pairing->runs[0], &pairing->runs[1], pairing->criteria, looks,
                            comparison, error))
            return EXIT_BAD_RESULT;
        const struct words undecided = undecided_cases(comparison);
        if (undecided.count == 0 || is_late)
            break;
        cases = can_narrow(pairing->run_options) ? undecided : cases;
    }
    fprintf(stderr, "The runs are in %s\n", folder);
    return EXIT_OK;
}
