/* history.csv: a header, then rows of numbers that begin with the step. The first rank writes it,
 * and on the others these calls only keep count. */
#pragma once

#include <sys/stat.h>

#include "backend/backend.h"
#include "io/files.h"

struct history {
    struct path path;
    FILE *stream;
    struct name_list columns;
    warning_printer *warn;
    struct stat left_as; /* its size reaches to the last row that is known to be written */
    int64_t last_step;   /* of that row, or -1 */
};

/* An existing file keeps its rows up to `last_step`. They should reach `expected_step`. */
struct history_past {
    int64_t last_step, expected_step;
};

#define NO_PAST ((struct history_past){-1, -1})

bool history_open(struct history *history, const char *path, struct name_list columns,
                  struct history_past past, warning_printer *warn, struct error *error);
/* The rows are in the file on return. A failure leaves no broken row. */
bool history_append(struct history *history, const struct history_rows *rows, struct error *error);
/* Makes them survive a power cut. Another thread may call this while rows are appended. */
bool history_sync(const struct history *history, struct error *error);
void history_close(struct history *history);
