/* A run's averages on the host: on their way to statistics.h5, and through checkpoints. */
#pragma once

#include "backend/backend.h"
#include "io/checkpoint.h"
#include "run/resume.h"

/* Appends the arrays of a record, as backend_save_averages gave it. */
void averaging_add_arrays(const struct averages *averages, struct checkpoint *checkpoint);

/* Decides what a resumed run takes over from the checkpoint of `saved`, and reads its log. Refuses
 * settings that would mix two kinds of sample. */
bool averaging_decide(const struct sim_case *saved, const struct sim_case *sim,
                      struct resume *resume, struct error *error);

/* Through `averages`, which is memory on the host. */
bool averaging_restore(const struct resume *resume, const struct averages *averages,
                       struct backend *backend, struct error *error);
