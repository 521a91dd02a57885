/* From the command line to settings. */
#pragma once

#include "base/error.h"
#include "case/settings.h"

/* Appends one KEY=VALUE of --set. */
bool settings_override(struct settings *settings, const char *assignment, int order,
                       struct error *error);
/* Whether one KEY=VALUE undoes another, by its key, its key's group or its key's alternative. */
bool override_displaces(const char *later, const char *earlier);
