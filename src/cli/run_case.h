/* A case run from its set-up to its summary. */
#pragma once

#include "case/case.h"
#include "cli/arguments.h"

/* False for any outcome but reaching the end. */
bool run_case(const struct sim_case *sim, const struct arguments *arguments, struct error *error);
