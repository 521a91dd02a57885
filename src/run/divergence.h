/* Noticing that a solution has diverged, and explaining it. */
#pragma once

#include "backend/backend.h"

/* False if it has: the message then says where and how, and what to try. */
bool divergence_check(const struct sim_case *sim, struct backend *backend, struct error *error);
