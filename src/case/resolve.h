/* Decides for each key which setting or default counts. */
#pragma once

#include "case/case.h"

/* Fills in the case from the settings whose order is `last_order` or lower. */
bool resolve(struct sim_case *sim, int last_order, struct error *error);
/* Before it: refuses a setting that no key matches. After it: one that has no effect. */
bool check_known(const struct sim_case *sim, struct error *error);
bool check_all_used(struct sim_case *sim, struct error *error);
