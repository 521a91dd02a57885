/* What the command line can do with a case. Any outcome but success goes to `error`. */
#pragma once

#include "case/case.h"
#include "cli/arguments.h"

/* From its set-up to its summary. */
void run_case(const struct sim_case *sim, const struct arguments *arguments, struct error *error);
/* --check: what it would cost, found without a GPU and in little memory. */
void dry_run(const struct sim_case *sim, const struct arguments *arguments, struct error *error);
