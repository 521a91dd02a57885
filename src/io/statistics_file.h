/* statistics.h5: profiles along z and wall quantities, with their standard errors. */
#pragma once

#include "case/case.h"
#include "physics/averages.h"
#include "physics/clock.h"

/* One number, or one for each z plane. */
struct statistic {
    const char *name;
    bool is_profile;
    const double *values, *errors;
};

/* Into the claimed directory. `verdict` may be NULL. */
bool statistics_file_write(const struct sim_case *sim, const struct clock_state *now,
                           const struct sample_log *log, const char *verdict,
                           const struct statistic *results, int count, struct error *error);
