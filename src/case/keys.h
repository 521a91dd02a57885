/* The table of keys, from which come reading, checking, suggestions, the resolved case, the
 * comparison of two cases and the reference. */
#pragma once

#include "base/arena.h"
#include "case/case.h"

enum key_type {
    KEY_NUMBER,    /* double */
    KEY_INTEGER,   /* int64_t */
    KEY_COUNT,     /* int */
    KEY_CHOICE,    /* an enum */
    KEY_FIELD,     /* struct formula * */
    KEY_FILE,      /* char *, made absolute */
    KEY_DIRECTORY, /* char * */
    KEY_VECTOR,    /* double[3] */
    KEY_NUMBERS,   /* double[] and an int for their count */
    KEY_POINTS,    /* double[][3] and an int */
    KEY_CHOICES,   /* an array of enums and an int */
};

enum {
    FOR_FLOW = 1 << MODEL_NAVIER_STOKES,
    FOR_ADVECTION = 1 << MODEL_ADVECTION,
    FOR_WAVE = 1 << MODEL_WAVE,
    MODEL_COUNT = MODEL_WAVE + 1,
};

/* A set of models is a sum of FOR_ bits, or 0 for all. */
static inline bool is_for_model(unsigned models, enum model_kind model) {
    return !models || models >> model & 1;
}

struct choice {
    const char *name;
    unsigned models;
};

struct range {
    double low, high;
    bool excludes_low;
};

/* When a key has any effect. It may look only at the keys above that one in the table. */
struct condition {
    const char *text;
    bool (*holds)(const struct sim_case *sim);
    enum boundary_type boundary; /* without `holds`: the type that the key's face must have */
};

struct key {
    const char *name; /* FACE stands for x, x_min, x_max, y, ... */
    enum key_type type;
    size_t offset;        /* in struct sim_case, or for a FACE in struct boundary_settings */
    size_t count_offset;  /* of a list's length */
    int capacity;         /* of a list */
    const char *fallback; /* the default, as --set would have it; or words, with `derive` */
    const char *(*derive)(struct arena *arena, const struct sim_case *sim);
    bool required;
    const struct range *range;
    const struct choice *choices; /* in the order of the enum; a NULL name ends them */
    unsigned models;
    const struct condition *needs;
    const char *alternative; /* the key that may be given instead */
    bool is_gas_state;       /* one of rho, p and temperature, of which two are given */
    bool is_per_cell;        /* stored times the number of cells */
    bool may_change;         /* when a run is resumed */
    const char *help;
};

extern const struct key case_keys[]; /* ends with a NULL name */

enum { FACE_COUNT = 6 }; /* face 2 * axis + side */
extern const char *const axis_names[3];
extern const char *const face_names[FACE_COUNT];

/* The first row for a dotted key in lower case, or NULL. */
const struct key *key_find(const char *name);
bool key_matches(const struct key *key, const char *name);
bool key_is_group(const char *name);
/* "boundary.x" is short for "boundary.x.type". */
const char *key_spelled_out(struct arena *arena, const char *name);
/* A row's name with FACE replaced by `face`. */
const char *key_name_on(struct arena *arena, const struct key *key, const char *face);
/* The key of this model that a mistyped name most likely means. */
const char *key_nearest(struct arena *arena, const char *name, enum model_kind model);

bool key_is_per_face(const struct key *key);
bool key_is_list(const struct key *key);
bool key_is_path(const struct key *key);

/* Where a key's value is kept, from the start of struct sim_case. */
size_t key_offset(const struct key *key, int face);

/* For messages and the reference. */
const char *range_text(struct arena *arena, const struct range *range);
const char *models_text(struct arena *arena, unsigned models);
