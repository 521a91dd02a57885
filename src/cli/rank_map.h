/* The start-up lines of a run on several ranks. With one rank they say nothing. */
#pragma once

#include "backend/model.h"

void say_partition(const struct partition *partition);
/* That too, how ghost cells travel, and each rank's node, device and cells. */
bool say_rank_map(const struct partition *partition, const struct device *device,
                  struct error *error);
