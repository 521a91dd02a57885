/* Choosing the device, and making sure that a case fits it. */
#pragma once

#include "backend/model.h"
#include "cli/arguments.h"

/* NULL on failure. Where `auto` settles for the CPU, `no_gpu` says why. */
struct device *devices_choose(enum device_choice choice, struct error *no_gpu, struct error *error);

/* The solver's memory and the output buffer together, before either is allocated. */
bool devices_check_memory(const struct model *model, struct device *device, struct error *error);
