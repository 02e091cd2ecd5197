#include "base/text.h"
#include "suite/cli/command_list.h"

#include <stdio.h>

static void print_help(void) {
    printf("Usage: archbench COMMAND [OPTION]...\n\n"
           "Checked and tuned benchmarks for CPUs and GPUs.\n\nCommands:\n");
    for (size_t i = 0; all_commands[i]; i++)
        printf("  %-9s%s\n", all_commands[i]->name, all_commands[i]->summary);
    printf("\nExamples:\n"
           "  archbench run                            every case on every device\n"
           "  archbench run heat --device cpu          one case on one device\n"
           "  archbench run cmp --input line.su --save your own data\n"
           "  archbench run --help                     a command's options\n"
           "  archbench --version\n\n"
           "Exit status: " EXIT_STATUS_HELP);
}

static enum exit_status start(const struct command *command, char **argv) {
    struct arguments arguments = {.command_line = argv};
    struct error error;
    if (!arguments_parse(command->name, command->options, options_passed_on(command), argv + 2,
                         &arguments, &error))
        return complain(command->refusal_for ? command->refusal_for(argv) : EXIT_BAD_INPUT, &error);
    if (arguments.command && !command->takes_command) {
        error_set(&error, "%s runs no command; leave out --", command->name);
        return complain(EXIT_BAD_INPUT, &error);
    }
    if (!arguments.wants_help)
        return command->run(&arguments);
    command_print_help("archbench", command);
    return EXIT_OK;
}

static enum exit_status dispatch(char **argv) {
    const char *word = argv[1];
    if (text_equal(word, "--help") || text_equal(word, "-h") || text_equal(word, "help")) {
        print_help();
        return EXIT_OK;
    }
    if (text_equal(word, "--version")) {
        print_version("archbench");
        return EXIT_OK;
    }
    if (command_named(word))
        return start(command_named(word), argv);
    struct error error;
    error_set(&error, "unknown command '%s'; see `archbench --help`", word);
    return complain(EXIT_BAD_INPUT, &error);
}

int main(int argc, char **argv) {
    prepare_process();
    if (argc < 2)
        return complain(EXIT_BAD_INPUT, &(struct error){"name a command; see `archbench --help`"});
    const enum exit_status status = dispatch(argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_OK)
        return complain(EXIT_BAD_RESULT, &(struct error){"cannot write to standard output"});
    return status;
}
