/* From text in the syntax of a case file to settings. */
#pragma once

#include "base/error.h"
#include "case/settings.h"

/* Appends the settings of a case file's text, or with `order` above 0 those of a group in --set. */
bool settings_read(struct settings *settings, const char *name, const char *text, int order,
                   struct error *error);
