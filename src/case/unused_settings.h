/* Refuses settings that no key matches, and those that the resolved case would ignore. */
#pragma once

#include "case/case.h"

bool check_known(const struct sim_case *sim, struct error *error);
bool check_all_used(struct sim_case *sim, struct error *error);
