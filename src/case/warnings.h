/* Settings that are valid but most likely a slip, such as a wall on an axis without cells. */
#pragma once

#include "case/case.h"

void case_warn_of_slips(const struct sim_case *sim, warning_printer *warn);
