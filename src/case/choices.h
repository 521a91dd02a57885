/* The words for models, precisions, fluxes and fields, in a case and in what a run writes. */
#pragma once

#include <stdbool.h>

#include "physics/kinds.h"

enum model_kind { MODEL_NAVIER_STOKES, MODEL_ADVECTION, MODEL_WAVE };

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

extern const struct choice model_choices[], precision_choices[], flux_choices[], field_choices[];

const char *model_name(enum model_kind model);
const char *precision_name(enum precision precision);
const char *flux_name(enum flux_scheme flux);
const char *field_name(enum field field);
/* Whether the model has this field, and it is not a derived one. */
bool is_own_field(enum model_kind model, enum field field);
