#include "cli/arguments.h"

#include <getopt.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "case/override.h"
#include "cli/duration.h"

enum option_id {
    OPTION_SET,
    OPTION_SWEEP,
    OPTION_OUTPUT,
    OPTION_DEVICE,
    OPTION_RESUME,
    OPTION_OVERWRITE,
    OPTION_MAX_WALLTIME,
    OPTION_CHECK,
    OPTION_QUIET,
    OPTION_BENCH,
    OPTION_JSON,
    OPTION_KEYS,
    OPTION_VERSION,
    OPTION_HELP,
    OPTION_COUNT,
};

enum option_use { FOR_RUN, FOR_BENCH, FOR_ALL };

static const struct {
    const char *name, *value; /* `value` is NULL for a switch */
    enum option_use use;
    const char *help;
} OPTIONS[OPTION_COUNT] = {
    {"--set", "KEY=VALUE", FOR_RUN, "change a key of the case, as in --set grid.nx=128"},
    {"--sweep", "KEY=VALUE", FOR_RUN, "the same, and write to a subdirectory named KEY=VALUE"},
    {"--output", "DIR", FOR_RUN, "where the files go (default: output/ and the case's name)"},
    {"--device", "auto|gpu|cpu", FOR_ALL, "auto, the default, takes a GPU where there is one"},
    {"--resume", NULL, FOR_RUN, "continue from the checkpoint, or start if there is none"},
    {"--overwrite", NULL, FOR_RUN, "replace the run that the directory holds"},
    {"--max-walltime", "DURATION", FOR_RUN,
     "stop at a checkpoint within 90m, 12:00:00, 1-00:00:00"},
    {"--check", NULL, FOR_RUN, "check the case and estimate its cost; write nothing"},
    {"--quiet", NULL, FOR_ALL, "print only warnings and errors"},
    {"--bench", NULL, FOR_ALL, "time the kernels: all of them, or those named"},
    {"--json", NULL, FOR_BENCH, "print the benchmarks as JSON"},
    {"--keys", NULL, FOR_ALL, "list every key of a case file"},
    {"--version", NULL, FOR_ALL, "print the version"},
    {"--help", NULL, FOR_ALL, "print this text"},
};

void arguments_print_help(FILE *stream) {
    fputs("Usage: cfdsim CASE [OPTION]...\n"
          "       cfdsim --bench [NAME]... [--json] [--device auto|gpu|cpu]\n"
          "       cfdsim --keys | --version | --help\n\n"
          "Runs the flow that the case file describes, as in: cfdsim configs/channel.cfg\n\n",
          stream);
    for (int id = 0; id < OPTION_COUNT; id++)
        fprintf(stream, "  %s %-*s %s\n", OPTIONS[id].name, 23 - (int)strlen(OPTIONS[id].name),
                OPTIONS[id].value ? OPTIONS[id].value : "", OPTIONS[id].help);
    fputs("\nExit codes: 0 finished, 2 bad arguments or case, 3 diverged, 4 file error,\n"
          "5 no device or too little memory, 75 stopped early (continue with --resume).\n",
          stream);
}

static size_t shared_length(const char *first, const char *second) {
    size_t length = 0;
    while (first[length] && first[length] == second[length])
        length++;
    return length;
}

static bool refuse_unknown(const char *word, struct error *error) {
    const char *letters = word + strspn(word, "-"), *nearest = NULL;
    size_t longest = strlen(letters) == 1 ? 0 : 1;
    for (int id = 0; id < OPTION_COUNT; id++) {
        size_t length = shared_length(letters, OPTIONS[id].name + 2);
        if (length > longest) {
            longest = length;
            nearest = OPTIONS[id].name;
        }
    }
    if (nearest)
        return FAIL(error, EXIT_BAD_INPUT, "unknown option %s; did you mean %s?", word, nearest);
    return FAIL(error, EXIT_BAD_INPUT, "unknown option %s; cfdsim --help lists them", word);
}

void arguments_set_output(struct arguments *arguments, const char *directory) {
    arguments->overrides[arguments->override_count++] =
        arena_format(&arguments->arena, "output.directory=%s", directory);
}

static bool name_member(struct arguments *arguments, const char *assignment, struct error *error) {
    char *name = arguments->member;
    size_t length = strlen(name), room = sizeof arguments->member - length;
    if ((size_t)snprintf(name + length, room, "%s%s", length ? "," : "", assignment) >= room)
        return FAIL(error, EXIT_BAD_INPUT,
                    "--sweep %.40s: too long to name a directory. Give --set and --output",
                    assignment);
    arguments->swept[arguments->swept_count++] = assignment;
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '_';
    return true;
}

static bool choose_device(struct arguments *arguments, const char *name, struct error *error) {
    static const char *const names[] = {"auto", "gpu", "cpu"};
    for (enum device_choice choice = CHOOSE_AUTO; choice <= CHOOSE_CPU; choice++)
        if (strcasecmp(name, names[choice]) == 0) {
            arguments->device = choice;
            return true;
        }
    return FAIL(error, EXIT_BAD_INPUT, "--device takes auto, gpu or cpu, not \"%s\"", name);
}

static bool take_value(struct arguments *arguments, int id, const char *value,
                       struct error *error) {
    switch (id) {
    case OPTION_SET:
    case OPTION_SWEEP:
        for (int i = 0; i < arguments->swept_count; i++)
            if (override_displaces(value, arguments->swept[i]))
                return FAIL(error, EXIT_BAD_INPUT,
                            "%s %.200s undoes --sweep %s, which names the directory: drop one",
                            OPTIONS[id].name, value, arguments->swept[i]);
        arguments->overrides[arguments->override_count++] = value;
        return id == OPTION_SET || name_member(arguments, value, error);
    case OPTION_OUTPUT:
        arguments_set_output(arguments, value);
        return true;
    case OPTION_DEVICE:
        return choose_device(arguments, value, error);
    default:
        return duration_parse(value, &arguments->max_walltime) ||
               FAIL(error, EXIT_BAD_INPUT,
                    "--max-walltime takes a duration such as 90m, 1h30m, 12:00:00 or 1-00:00:00, "
                    "not \"%s\"",
                    value);
    }
}

/* Of an option, for getopt_long: beyond those of all letters. */
enum { FIRST_CODE = 256 };

/* `word` is the option as it was written, and `code` what getopt_long made of it. */
static bool take_option(struct arguments *arguments, const char *word, int code, bool *given,
                        struct error *error) {
    bool is_faulty = code == '?' || code == ':';
    int id = (is_faulty ? optopt : code) - FIRST_CODE;
    if (strcmp(word, "-h") == 0)
        id = OPTION_HELP;
    else if (id < 0 || strcspn(word, "=") != strlen(OPTIONS[id].name)) /* or is abbreviated */
        return refuse_unknown(word, error);
    given[id] = true;
    if (!OPTIONS[id].value)
        return !is_faulty || FAIL(error, EXIT_BAD_INPUT, "%s takes no value", OPTIONS[id].name);
    if (is_faulty || !*optarg || (!strchr(word, '=') && strncmp(optarg, "--", 2) == 0))
        return FAIL(error, EXIT_BAD_INPUT, "%s needs a value: %s %s", OPTIONS[id].name,
                    OPTIONS[id].name, OPTIONS[id].value);
    return take_value(arguments, id, optarg, error);
}

static bool read_words(int count, char **words, struct arguments *arguments, bool *given,
                       struct error *error) {
    struct option table[OPTION_COUNT + 1] = {0};
    for (int id = 0; id < OPTION_COUNT; id++)
        table[id] = (struct option){OPTIONS[id].name + 2,
                                    OPTIONS[id].value ? required_argument : no_argument, NULL,
                                    FIRST_CODE + id};
    /* "-" keeps the words in their order, and ":" leaves the messages to us. */
    for (int at = 1, code; (code = getopt_long(count, words, "-:h", table, NULL)) != -1;
         at = optind)
        if (words[at][0] != '-')
            arguments->names[arguments->name_count++] = words[at];
        else if (!take_option(arguments, words[at], code, given, error))
            return false;
    while (optind < count) /* after "--" */
        arguments->names[arguments->name_count++] = words[optind++];
    return true;
}

static bool check_combination(const struct arguments *arguments, const bool *given,
                              struct error *error) {
    bool is_bench = arguments->command == COMMAND_BENCH;
    for (int id = 0; id < OPTION_COUNT; id++)
        if (given[id] && OPTIONS[id].use == (is_bench ? FOR_RUN : FOR_BENCH))
            return FAIL(error, EXIT_BAD_INPUT, "%s %s --bench", OPTIONS[id].name,
                        is_bench ? "does not go with" : "goes only with");
    if (is_bench)
        return true;
    if (arguments->resume && arguments->overwrite)
        return FAIL(error, EXIT_BAD_INPUT, "give --resume or --overwrite, not both");
    if (arguments->name_count == 0)
        return FAIL(error, EXIT_BAD_INPUT,
                    "no case file given. Usage: cfdsim CASE [OPTION]...\n"
                    "Try cfdsim configs/channel.cfg, or cfdsim --help");
    if (arguments->name_count > 1)
        return FAIL(error, EXIT_BAD_INPUT, "give one case file, not both \"%s\" and \"%s\"%s",
                    arguments->names[0], arguments->names[1],
                    strchr(arguments->names[1], '=') ? "; each KEY=VALUE needs its own --set" : "");
    return true;
}

bool arguments_parse(int count, char **words, struct arguments *arguments, struct error *error) {
    *arguments = (struct arguments){.max_walltime = INFINITY};
    size_t list_bytes = ((size_t)count + 1) * sizeof(char *);
    arguments->names = arena_zeroed(&arguments->arena, list_bytes);
    arguments->overrides = arena_zeroed(&arguments->arena, list_bytes);
    bool given[OPTION_COUNT] = {0};
    if (!read_words(count, words, arguments, given, error))
        return false;
    arguments->resume = given[OPTION_RESUME];
    arguments->overwrite = given[OPTION_OVERWRITE];
    arguments->check = given[OPTION_CHECK];
    arguments->quiet = given[OPTION_QUIET];
    arguments->json = given[OPTION_JSON];
    arguments->command = given[OPTION_HELP]      ? COMMAND_HELP
                         : given[OPTION_VERSION] ? COMMAND_VERSION
                         : given[OPTION_KEYS]    ? COMMAND_KEYS
                         : given[OPTION_BENCH]   ? COMMAND_BENCH
                                                 : COMMAND_RUN;
    return arguments->command > COMMAND_BENCH || check_combination(arguments, given, error);
}
