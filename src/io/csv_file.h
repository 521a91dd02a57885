/* A header, then rows of numbers that begin with the step, as in history.csv. The first rank writes
 * it, and on the others these calls only keep count. */
#pragma once

#include <stdint.h>
#include <sys/stat.h>

#include "base/name_list.h"
#include "io/files.h"

struct csv_file {
    struct path path;
    FILE *stream;
    struct name_list columns;
    struct stat left_as; /* its size reaches to the last row that is known to be written */
    int64_t last_step;   /* of that row, or -1 */
};

/* An existing file keeps its rows up to `last_step`. They should reach `expected_step`. Both are -1
 * for a new one. */
bool csv_open(struct csv_file *csv, const char *path, struct name_list columns, int64_t last_step,
              int64_t expected_step, struct error *error);
/* The rows are in the file on return. A failure leaves no broken row. */
bool csv_append(struct csv_file *csv, const double *rows, int64_t count, struct error *error);
/* Makes them survive a power cut. Another thread may call this while rows are appended. */
bool csv_sync(const struct csv_file *csv, struct error *error);
void csv_close(struct csv_file *csv);
