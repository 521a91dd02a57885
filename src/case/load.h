/* From text to a case, in one direction: settings, then the struct, then its checks. */
#pragma once

#include "case/case.h"

/* Each override is one KEY=VALUE of --set. NULL on failure. Fields are not sampled yet: see
 * case_check_fields. */
struct sim_case *case_load(const char *path, const char *const *overrides, int override_count,
                           struct error *error);
/* The same for a case held in memory; `name` stands for the file in messages. */
struct sim_case *case_parse(const char *name, const char *text, const char *const *overrides,
                            int override_count, struct error *error);
