/* What state a flow is in, and whether its averages are good enough. Each answer follows from the
 * log alone, so it is the same wherever batches of steps or restarts divide a run. */
#pragma once

#include "case/case.h"
#include "physics/averages.h"

/* Why a cross-flow in this case is no sign of turbulence, or NULL. */
const char *verdict_obstacle(const struct sim_case *sim);
/* "laminar", "transient" or "turbulent"; or NULL, because of the obstacle. */
const char *verdict_name(const struct sim_case *sim, const struct sample_log *log);

bool verdict_has_relaminarised(const struct sim_case *sim, const struct sample_log *log);

/* The standard error of the wall friction over its mean; NaN while there is none. */
double verdict_friction_error(const struct sim_case *sim, const struct sample_log *log);

/* Whether `statistics.tolerance` ends the run at this step. */
bool verdict_has_converged(const struct sim_case *sim, const struct sample_log *log, int64_t step);
/* The first later step at which it could; INT64_MAX without a tolerance. */
int64_t verdict_next_test(const struct sim_case *sim, const struct sample_log *log, int64_t step);
