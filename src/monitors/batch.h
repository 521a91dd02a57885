/* Stepping in batches: the host enqueues many steps, with the monitors' rows between them, and
 * hears from the device once for all. */
#pragma once

#include "monitors/monitor.h"

/* Gives each monitor its row of the first state. */
bool batch_gather_first(struct monitors *all, struct error *error);

/* Steps towards the stop for about a quarter of a second: call again until clock_has_stopped. Where
 * the calls divide a run never changes its bits, but a stop's `time` does. Divergence is no failure
 * here: it shows in the clock's `bad_cell`. */
bool batch_advance(struct monitors *all, struct stop stop, struct error *error);
