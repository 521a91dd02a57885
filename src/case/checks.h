/* The rules that concern several keys together. */
#pragma once

#include "case/case.h"

bool check_case(const struct sim_case *sim, struct error *error);
