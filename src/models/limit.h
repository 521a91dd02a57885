/* Keeping the shortest stable step that any cell allows. */
#pragma once

#include <string.h>

#include "backend/model.h"

/* `cell` is a place in a dense array of `box`. */
static inline void lower_limit(struct step_limit *limit, double dt, const char *cause,
                               const struct box *box, int64_t cell) {
    if (!(dt < limit->dt))
        return;
    limit->dt = limit->auto_dt = dt;
    snprintf(limit->cause, sizeof limit->cause, "%s", cause);
    memcpy(limit->cell, box_cell_at(box, cell).start, sizeof limit->cell);
}
