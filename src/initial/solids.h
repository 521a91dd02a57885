/* Initial values inside bodies. They never act on the gas, so a formula need not hold there. */
#pragma once

#include "backend/model.h"

/* Whether a body holds the centre of this cell of the box, which lies in the model's block. */
bool is_solid_cell(const struct model *model, const struct box *box, int64_t cell);

/* Brings the gas there to rest, and gives it a density and a pressure of 1 if its own are no gas's.
 * `values` are as sample_initial lays them out. */
void settle_solid_gas(const struct model *model, const struct box *box, double *values);
