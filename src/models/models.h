/* The table of models, and what else the layers above need to know of the flow. */
#pragma once

#include "backend/model.h"

const struct model_ops *model_for_case(const struct sim_case *sim);

/* In a checkpoint, along x, y, z. */
#define FLOW_STATE_NAMES "rho", "rho_u", "rho_v", "rho_w", "energy"

double flow_viscosity(const struct sim_case *sim, double temperature);
