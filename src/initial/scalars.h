/* The passive scalars' first values: from `initial.file` where it has them, else from formulas. */
#pragma once

#include "backend/model.h"
#include "initial/go_ahead.h"

/* Refuses values that are not finite, in the cells of these boxes. */
bool initial_scalars_check(const struct model *model, const struct box *boxes, int count,
                           struct error *error);
/* The same for the model's block, which it fills. `may_go_on` may be NULL. */
bool initial_scalars_load(struct model *model, go_ahead *may_go_on, struct error *error);
