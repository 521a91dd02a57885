/* Checks on sampled fields, which name the first bad cell. */
#pragma once

#include "case/case.h"

/* Refuses initial values that are not finite in the run's precision, or not positive where they
 * must be, and says where. They may come from the formulas or from `initial.file`. */
bool check_initial(const struct sim_case *sim, const struct box *box, const double *values,
                   struct error *error);

/* Likewise for every other formula (inflow, ubar, speed), in `box` or facing it. */
bool case_check_fields(const struct sim_case *sim, const struct box *box, struct error *error);
