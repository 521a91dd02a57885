/* HDF5 reads a virtual dataset's missing source as the fill value, and reports nothing. */
#pragma once

#include "io/h5_read.h"

/* Passes any other dataset. `depth` counts the virtual datasets that led to this one. */
bool h5_check_sources(hid_t dataset, int depth, struct error *error);
