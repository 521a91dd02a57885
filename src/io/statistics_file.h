/* statistics.h5: profiles along z and wall quantities, with their standard errors. */
#pragma once

#include "case/case.h"
#include "physics/averages.h"
#include "physics/clock.h"

/* Into the claimed directory, from a record on the host that has samples. */
bool statistics_file_write(const struct sim_case *sim, const struct averages *averages,
                           const struct clock_state *now, struct error *error);
