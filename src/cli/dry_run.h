/* --check: what a case would cost, found without a GPU and in little memory. */
#pragma once

#include "case/case.h"
#include "cli/arguments.h"

bool dry_run(const struct sim_case *sim, const struct arguments *arguments, struct error *error);
