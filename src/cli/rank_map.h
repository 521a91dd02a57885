/* The start-up lines of a run on several ranks. With one rank they say nothing. */
#pragma once

#include "backend/backend.h"

void say_partition(const struct sim_case *sim);
/* That too, how ghost cells travel, and each rank's node, device and cells. */
bool say_rank_map(const struct sim_case *sim, const struct device *device, struct error *error);
