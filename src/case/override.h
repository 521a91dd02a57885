/* From the command line to settings. */
#pragma once

#include "base/error.h"
#include "case/settings.h"

/* Appends one KEY=VALUE of --set. */
bool settings_override(struct settings *settings, const char *assignment, int order,
                       struct error *error);
