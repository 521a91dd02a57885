/* From a value's text to its member of struct sim_case. */
#pragma once

#include "case/case.h"
#include "case/source.h"

/* Converts an entry's text, checks its range, and stores it in the case. */
bool store_entry(struct sim_case *sim, struct entry *entry, struct error *error);
bool evaluate_number(struct sim_case *sim, const struct entry *entry, const char *text,
                     double *number, struct error *error);
