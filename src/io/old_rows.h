/* Taking over the rows of a CSV file that was written earlier: perhaps by a version with other
 * columns, and perhaps opened and saved in an editor or a spreadsheet since. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/name_list.h"

/* Leaves the file with these columns, matched by name and else nan, and with its rows up to
 * `*last_step`, which becomes the step of the last one, or -1. An edited file is also kept as it
 * was, under another name. One that is missing is created. */
bool old_rows_keep(const char *path, const struct name_list *columns, int64_t *last_step,
                   struct error *error);
