/* How a case came about, and the steps from settings to a checked struct sim_case. */
#pragma once

#include "case/keys.h"
#include "case/settings.h"
#include "formula/formula.h"

/* A key that has an effect, in the order of the resolved case. */
struct entry {
    const char *name;      /* a face's key names its own end */
    const struct key *key; /* NULL for a constant */
    int face;
    struct value value;
    const struct setting *setting; /* NULL for a default */
};

struct case_source {
    struct arena arena;
    struct settings settings;
    struct formula_scope scope; /* the constants */
    struct entry *entries;
    int entry_count;
    const char *resolved_text;
};

/* Fills in the case from the settings whose order is `last_order` or lower. */
bool resolve(struct sim_case *sim, int last_order, struct error *error);
/* Converts an entry's text, checks its range, and stores it in the case. */
bool store_entry(struct sim_case *sim, struct entry *entry, struct error *error);
bool evaluate_number(struct sim_case *sim, const struct entry *entry, const char *text,
                     double *number, struct error *error);

/* Refuse settings that no key matches, and then those that have no effect. */
bool check_known(const struct sim_case *sim, struct error *error);
bool check_all_used(struct sim_case *sim, struct error *error);
/* What concerns several keys together. */
bool check_case(const struct sim_case *sim, struct error *error);

const char *write_resolved(const struct sim_case *sim);

const struct entry *entry_find(const struct sim_case *sim, const char *name);
/* The last setting of exactly this key, also if it has no effect; or NULL. */
const struct setting *setting_in_force(const struct sim_case *sim, const char *name);
/* Whether the user set a key that has an effect. */
bool is_given(const struct sim_case *sim, const char *name);

/* Bad input, reported at the place where the key `name` was set. */
void refuse_key(const struct sim_case *sim, const char *name, struct error *error,
                const char *format, ...) __attribute__((format(printf, 4, 5)));
#define REFUSE_KEY(...) (refuse_key(__VA_ARGS__), false)
