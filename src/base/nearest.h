/* Finding what a mistyped name was meant to be. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* Set `typed`, zero the rest, and offer each valid name. */
struct nearest {
    const char *typed;
    const char *best;
    int distance;
};

/* Insertions, deletions, changes and swaps of neighbours, ignoring letter case. */
int edit_distance(const char *a, const char *b);

/* Whether `typed` is our word, or what other codes call it. */
bool means(const char *typed, const char *ours);

void nearest_offer(struct nearest *nearest, const char *name);
/* `; did you mean "name"?`, or nothing if no name was close. */
const char *nearest_hint(struct arena *arena, const struct nearest *nearest);
