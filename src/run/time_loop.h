/* Stepping from a started model to the end of the run, or to an early stop. */
#pragma once

#include "monitors/list.h"

/* Calls `report` between batches. Returns the reason for an early stop, or NULL. */
const char *time_loop_run(struct monitors *monitors, void (*report)(void *context), void *context,
                          struct error *error);
/* Stores the last state. An early stop is then a failure with the code EXIT_INTERRUPTED. */
bool time_loop_finish(struct monitors *monitors, const char *reason, struct error *error);
