/* A case's first state, from its formulas or from `initial.file`, in pieces of bounded size. */
#pragma once

#include "backend/backend.h"

struct initial_survey {
    struct step_limit limit;
    double mean_rho, mean_p; /* for flow */
};

/* Checks the initial state in these boxes, and sums it up. Needs no device. */
bool initial_state_survey(const struct sim_case *sim, const struct box *boxes, int count,
                          struct initial_survey *survey, struct error *error);
/* The same over the whole grid, and for the case's other fields too. */
bool initial_state_check(const struct sim_case *sim, struct initial_survey *survey,
                         struct error *error);

/* Creates the back end, uploads the initial state and starts the clock. NULL on failure. */
struct backend *initial_state_start(const struct sim_case *sim, struct device *device,
                                    struct error *error);
