/* Noticing that a solution has diverged, and explaining it. */
#pragma once

#include "backend/model.h"

/* False if it has: the message then says where and how, and what to try. */
bool divergence_check(struct model *model, struct error *error);
