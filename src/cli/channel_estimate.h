/* What to expect of a channel before it is run: its friction, and its grid in wall units. */
#pragma once

#include "case/case.h"

/* A viscous flow between z walls, driven along x. */
bool is_channel(const struct sim_case *sim);

/* From the mean density and pressure of the initial state. Warns of a grid too coarse for DNS. */
void say_channel_estimate(const struct sim_case *sim, double rho, double p);
