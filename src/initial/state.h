/* A case's first state, from its formulas or from `initial.file`, in pieces of bounded size. */
#pragma once

#include "backend/model.h"

struct initial_survey {
    struct step_limit limit;
    double mean_rho, mean_p; /* for flow */
};

/* Asked after each piece, unless it is NULL: false gives up. */
typedef bool go_ahead(struct error *error);

/* Checks the initial state in these boxes, and sums it up. Needs no device. */
bool initial_state_survey(const struct model *model, const struct box *boxes, int count,
                          go_ahead *may_go_on, struct initial_survey *survey, struct error *error);
/* The same over the whole grid, and for the case's other fields too. */
bool initial_state_check(const struct model *model, go_ahead *may_go_on,
                         struct initial_survey *survey, struct error *error);

/* Into an allocated model. */
bool initial_state_upload(struct model *model, go_ahead *may_go_on, struct error *error);
