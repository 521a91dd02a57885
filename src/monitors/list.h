/* All monitors at once: the time loop, --resume, --check and --bench know no single one. */
#pragma once

#include "monitors/monitor.h"

/* Changes nothing but `past`. */
bool monitors_may_resume(const struct sim_case *sim, struct past *past, struct error *error);

/* Declares the case's model and its monitors, which own it. A benchmark, with no files, has only
 * those that take part in a batch. Call monitors_close whether or not it succeeds. */
bool monitors_declare(struct monitors *all, const struct sim_case *sim, enum device_kind kind,
                      bool has_files, struct error *error);
struct disk_use monitors_estimate(const struct monitors *all, double steps, double end);

/* Starts the allocated model from `past`, or without one from the state that it has been given. */
bool monitors_start(struct monitors *all, const struct past *past, struct error *error);
/* Takes the claimed directory back to `past`; or clears it, and stores the first state. */
bool monitors_open(struct monitors *all, const struct past *past, struct error *error);

/* The earliest of all, which is no later than the end of the run. */
struct stop monitors_next_stop(struct monitors *all);
bool monitors_write(struct monitors *all, struct error *error);
bool monitors_have_ended(const struct monitors *all);
/* For those whose stop has been reached. */
bool monitors_take(struct monitors *all, bool has_ended, struct error *error);
/* Whatever is to be taken at this step must come first. */
bool monitors_checkpoint(struct monitors *all, bool is_last, struct error *error);

/* Waits for the writer, and frees all. */
void monitors_close(struct monitors *all);
