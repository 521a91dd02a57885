/* From a value's text to its member of struct sim_case. */
#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/nearest.h"
#include "case/bounds.h"
#include "case/paths.h"
#include "case/source.h"

static void refuse(struct sim_case *sim, const struct entry *entry, struct error *error,
                   const char *cause) {
    const struct setting *setting = entry->setting;
    error_record(error, EXIT_BAD_INPUT, "%s: %s%s", setting ? setting->place : sim->path,
                 setting ? setting->key : entry->name, cause);
}
#define REFUSE(...)                                                                                \
    (refuse(sim, entry, error, arena_format(&sim->source->arena, __VA_ARGS__)), false)

static bool compile(struct sim_case *sim, const struct entry *entry, const char *text,
                    const struct grid *grid, struct formula **formula, struct error *error) {
    struct formula_scope scope = sim->source->scope;
    scope.grid = grid;
    const char *problem = NULL;
    *formula = formula_compile(&sim->source->arena, text, &scope, &problem);
    return *formula || REFUSE(": %s", problem);
}

bool evaluate_number(struct sim_case *sim, const struct entry *entry, const char *text,
                     double *number, struct error *error) {
    struct formula *formula = NULL;
    if (!compile(sim, entry, text, NULL, &formula, error))
        return false;
    *number = formula_value(formula);
    return isfinite(*number) || REFUSE(" must be finite, but \"%.200s\" is %s", text,
                                       isnan(*number) ? "not a number" : "infinite");
}

static bool read_number(struct sim_case *sim, const struct entry *entry, const char *text,
                        double *number, struct error *error) {
    const struct range *range = entry->key->range;
    if (!evaluate_number(sim, entry, text, number, error))
        return false;
    double x = *number;
    if (range && (x < range->low || x > range->high || (range->excludes_low && x == range->low)))
        return REFUSE(" must be %s, not %.15g", range_text(&sim->source->arena, range), x);
    if (sim->precision != PRECISION_SINGLE || entry->key->may_change)
        return true;
    bool fits_single = x == 0 || (fabs(x) >= (double)FLT_MIN && fabs(x) <= (double)FLT_MAX);
    if (!fits_single)
        return REFUSE(" = %g is beyond the range of single precision", x);
    if (range && range->excludes_low && (double)(float)x == range->low)
        return REFUSE(" must be above %g in single precision, where %.15g is not", range->low, x);
    return true;
}

static bool read_integer(struct sim_case *sim, const struct entry *entry, int64_t *integer,
                         struct error *error) {
    double x = 0;
    if (!read_number(sim, entry, entry->value.items[0], &x, error))
        return false;
    if (fabs(x) > MAX_WHOLE_NUMBER)
        return REFUSE(" must be at most %g, not %.15g", MAX_WHOLE_NUMBER, x);
    /* "0.3/0.1" means 3. */
    if (fabs(x - round(x)) > 4 * DBL_EPSILON * fabs(x))
        return REFUSE(" must be a whole number, not %.15g", x);
    *integer = llround(x);
    return true;
}

/* Gives the item the table's spelling. */
static bool read_choice(struct sim_case *sim, const struct entry *entry, const char **item,
                        int *index, struct error *error) {
    struct arena *arena = &sim->source->arena;
    const struct choice *choices = entry->key->choices;
    struct nearest nearest = {.typed = *item};
    struct text valid = {.arena = arena};
    const char *whose = "";
    for (int i = 0; choices[i].name; i++) {
        bool matches = strcasecmp(choices[i].name, *item) == 0;
        if (!is_for_model(choices[i].models, sim->model)) {
            whose =
                matches ? arena_format(arena, " in the model %s", model_name(sim->model)) : whose;
        } else if (matches) {
            *index = i;
            *item = choices[i].name;
            return true;
        } else {
            nearest_offer(&nearest, choices[i].name);
            text_add(&valid, "%s%s", valid.length ? ", " : "", choices[i].name);
        }
    }
    return REFUSE(" cannot be \"%.100s\"%s: the choices are %s%s", *item, whose, valid.chars,
                  *whose ? "" : nearest_hint(arena, &nearest));
}

/* A choice that is named twice counts once. */
static bool read_choices(struct sim_case *sim, const struct entry *entry, int *indices, int *count,
                         struct error *error) {
    *count = 0;
    for (int i = 0; i < entry->value.count; i++) {
        int index = 0, earlier = 0;
        if (!read_choice(sim, entry, &entry->value.items[i], &index, error))
            return false;
        while (earlier < *count && indices[earlier] != index)
            earlier++;
        if (earlier == *count)
            indices[(*count)++] = index;
    }
    return *count > 0 || REFUSE(" must not be empty");
}

static bool read_numbers(struct sim_case *sim, const struct entry *entry, double *numbers,
                         struct error *error) {
    for (int i = 0; i < entry->value.count; i++)
        if (!read_number(sim, entry, entry->value.items[i], &numbers[i], error))
            return false;
    return true;
}

static bool read_path(struct sim_case *sim, const struct entry *entry, const char **path,
                      struct error *error) {
    struct arena *arena = &sim->source->arena;
    const char **item = &entry->value.items[0];
    if (!**item)
        return REFUSE(" must not be empty");
    /* An input's path is absolute in the resolved case, so that it runs from anywhere. */
    if (entry->key->type == KEY_FILE)
        *item = path_absolute(arena, path_find(arena, *item, entry->setting->file));
    *path = path_expand_home(arena, *item);
    return true;
}

static bool check_shape(struct sim_case *sim, const struct entry *entry, struct error *error) {
    const struct key *key = entry->key;
    const struct value *value = &entry->value;
    if (value->is_list && !key_is_list(key))
        return REFUSE(" takes one value, not a list");
    if (key->type == KEY_POINTS) {
        int columns = value->columns ? value->columns : value->count;
        if (value->count && (columns != 3 || value->count % 3 != 0))
            return REFUSE(" takes points of 3 numbers each, as in ([0, 0, 0], [1, 0.5, 0])");
    } else if (value->columns) {
        return REFUSE(" takes a plain list, not a list of lists");
    }
    if (key->type == KEY_VECTOR && value->count != 3)
        return REFUSE(" takes 3 numbers [x, y, z], not %d%s", value->count,
                      value->count > 3 ? "; use a decimal point, not a comma" : "");
    if ((key->type == KEY_NUMBERS && value->count > key->capacity) ||
        (key->type == KEY_POINTS && value->count > 3 * key->capacity))
        return REFUSE(" takes at most %d %s", key->capacity,
                      key->type == KEY_POINTS ? "points" : "values");
    return true;
}

bool store_entry(struct sim_case *sim, struct entry *entry, struct error *error) {
    if (!check_shape(sim, entry, error))
        return false;
    const struct key *key = entry->key;
    void *member = (char *)sim + key_offset(key, entry->face);
    int *count = (int *)((char *)sim + key->count_offset);
    int64_t integer = 0;
    switch (key->type) {
    case KEY_NUMBER:
        if (!read_numbers(sim, entry, member, error))
            return false;
        if (key->is_per_cell)
            *(double *)member *= (double)sim->grid.n[(double *)member - sim->grid.length];
        return true;
    case KEY_INTEGER:
        return read_integer(sim, entry, member, error);
    case KEY_COUNT:
        if (!read_integer(sim, entry, &integer, error))
            return false;
        *(int *)member = (int)integer;
        return true;
    case KEY_CHOICE:
        return read_choice(sim, entry, &entry->value.items[0], member, error);
    case KEY_FIELD:
        return compile(sim, entry, entry->value.items[0], &sim->grid, member, error);
    case KEY_FILE:
    case KEY_DIRECTORY:
        return read_path(sim, entry, member, error);
    case KEY_VECTOR:
        return read_numbers(sim, entry, member, error);
    case KEY_NUMBERS:
    case KEY_POINTS:
        *count = entry->value.count / (key->type == KEY_POINTS ? 3 : 1);
        return read_numbers(sim, entry, member, error);
    case KEY_CHOICES:
        return read_choices(sim, entry, member, count, error);
    }
    return false;
}
