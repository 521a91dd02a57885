/* Decides for each key which setting or default counts. */
#pragma once

#include "case/case.h"

/* Fills in the case from the settings whose order is `last_order` or lower. */
bool resolve(struct sim_case *sim, int last_order, struct error *error);
