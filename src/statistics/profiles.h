/* From the record of the averages to what statistics.h5 holds: docs/statistics.md defines each. */
#pragma once

#include "case/case.h"
#include "physics/averages.h"

enum profile {
    PROFILE_RHO,
    PROFILE_VELOCITY,
    PROFILE_P = PROFILE_VELOCITY + 3,
    PROFILE_T,
    PROFILE_MU,
    PROFILE_U_FAVRE,
    PROFILE_T_FAVRE,
    PROFILE_NORMAL_STRESS,
    PROFILE_UW = PROFILE_NORMAL_STRESS + 3,
    PROFILE_RHO_RMS,
    PROFILE_P_RMS,
    PROFILE_T_RMS,
    PROFILE_TURBULENT_HEAT_FLUX,
    PROFILE_VISCOUS_STRESS,
    PROFILE_TOTAL_STRESS,
    PROFILE_Z_PLUS, /* this and the rest need a wall, and are NaN without friction */
    PROFILE_U_PLUS,
    PROFILE_U_VAN_DRIEST,
    PROFILE_Z_STAR,
    PROFILE_U_TRETTEL_LARSSON,
    PROFILE_COUNT
};

enum figure {
    FIGURE_CENTRE_TEMPERATURE,
    FIGURE_BULK_DENSITY,
    FIGURE_BULK_VELOCITY,
    FIGURE_TAU_WALL, /* this and the rest need a wall */
    FIGURE_RHO_WALL,
    FIGURE_MU_WALL,
    FIGURE_U_TAU,
    FIGURE_RE_TAU,
    FIGURE_CF, /* this and the next are NaN where they do not apply */
    FIGURE_B_Q,
    FIGURE_COUNT
};

extern const char *const PROFILE_NAMES[PROFILE_COUNT], *const FIGURE_NAMES[FIGURE_COUNT];

/* Results are one array: the figures, and then one profile after another. */
static inline int64_t profile_offset(enum profile profile, int64_t planes) {
    return FIGURE_COUNT + profile * planes;
}

/* Of a record with at least one sample. Returns the results, followed by their standard errors,
 * for the caller to free; or NULL without the memory. */
double *profiles_with_errors(const struct sim_case *sim, const struct averages *averages);
