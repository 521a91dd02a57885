/* A setting's value as text: one item, a list, or a list of lists. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

struct value {
    const char **items;
    int count;
    bool is_list;
    int columns; /* of a list of lists, such as points, stored row by row; else 0 */
};

/* A value written as on the command line, where nothing needs quotes. */
struct value value_from_words(struct arena *arena, const char *text, bool is_list);
/* A value as a case file has it. With `quote_numbers`, even those are strings. */
const char *value_text(struct arena *arena, const struct value *value, bool quote_numbers);
