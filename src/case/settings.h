/* What the user wrote, as a flat list of dotted keys with their values as text. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

struct value {
    const char **items;
    int count;
    bool is_list;
    int columns; /* of a list of lists, such as points, stored row by row; else 0 */
};

struct setting {
    const char *key; /* in lower case */
    struct value value;
    bool is_group;     /* it has no value, and its members follow */
    const char *place; /* "channel.cfg:12" or "--set time.dt" */
    const char *file;  /* NULL on the command line */
    int order;         /* 0 in the file, and n for the nth --set, so the highest wins */
    bool is_reset;     /* --set KEY=default */
    bool seen;         /* it was used, or another setting took its place */
};

struct settings {
    struct arena *arena;
    struct setting *items;
    int count;
};

/* Appends the settings of a case file's text, or with `order` above 0 those of a group in --set. */
bool settings_read(struct settings *settings, const char *name, const char *text, int order,
                   struct error *error);
/* Appends one KEY=VALUE of --set. */
bool settings_override(struct settings *settings, const char *assignment, int order,
                       struct error *error);
void settings_add(struct settings *settings, struct setting setting);

/* A value written as on the command line, where nothing needs quotes. */
struct value value_from_words(struct arena *arena, const char *text, bool is_list);
/* A value as a case file has it. With `quote_numbers`, even those are strings. */
const char *value_text(struct arena *arena, const struct value *value, bool quote_numbers);
