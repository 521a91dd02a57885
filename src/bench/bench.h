/* cfdsim --bench: times the product's own kernels, and checks what they compute. */
#pragma once

#include "device/device.h"

/* Runs the named benchmarks, or all of them if `count` is 0, and prints a table or JSON to stdout.
 * An unknown name is EXIT_BAD_INPUT, and a wrong result EXIT_DEVICE. */
bool bench_run(const char *const *names, int count, bool json, struct device *device,
               struct error *error);
