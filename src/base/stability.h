/* The steps that a low-storage Runge-Kutta scheme can take. A mode that goes as exp((-decay + i
 * frequency) t) is stable where (decay, frequency) dt lies in the polygon with the corners (0, 0),
 * (0, frequency), (shoulder, frequency) and (decay, 0). */
#pragma once

#include "base/linkage.h"

C_LINKAGE_BEGIN

struct stability {
    double frequency, shoulder, decay;
};

/* Of q = -a q + dt R, U += b q. */
struct stability stability_of(int stages, const double *a, const double *b);

C_LINKAGE_END
