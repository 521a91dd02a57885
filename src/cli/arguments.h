/* The command line. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/error.h"

enum command { COMMAND_RUN, COMMAND_BENCH, COMMAND_KEYS, COMMAND_VERSION, COMMAND_HELP };
enum device_choice { CHOOSE_AUTO, CHOOSE_GPU, CHOOSE_CPU };

struct arguments {
    struct arena arena; /* holds the lists */
    enum command command;
    const char **names; /* the case file, or the benchmarks */
    int name_count;
    const char **overrides; /* KEY=VALUE of each --set, --sweep and --output, in order */
    int override_count;
    char member[NAME_MAX + 1];   /* the subdirectory that --sweep names, or empty */
    const char *swept[NAME_MAX]; /* each KEY=VALUE in that name */
    int swept_count;
    enum device_choice device;
    double max_walltime; /* seconds, or INFINITY */
    bool resume, overwrite, check, quiet, json;
};

/* Free the arena whether or not it succeeds. */
bool arguments_parse(int count, char **words, struct arguments *arguments, struct error *error);
/* Sends the output there, whatever was given before. */
void arguments_set_output(struct arguments *arguments, const char *directory);

void arguments_print_help(FILE *stream);
