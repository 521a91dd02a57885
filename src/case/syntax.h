/* The pass before libconfig, whose versions misread some input silently and call the rest a
 * "syntax error". It refuses what is in doubt, with the cause, and rewrites the rest in a form that
 * every version reads alike: each number a string, each list in ( ), each setting on a new line. */
#pragma once

#include "case/scanner.h"

struct normal_form {
    struct text text;
    struct token *names; /* the name that opens each line */
    int line_count;
};

bool check_syntax(struct arena *arena, struct position start, struct normal_form *result,
                  struct error *error);
