/* HDF5 trusts a file's global heap, which holds texts, lists of scales and virtual datasets. If it
 * is damaged, a call may loop for ever or crash. Between these two, that ends the process with a
 * message and EXIT_FILE. They do not nest. */
#pragma once

#include <hdf5.h>

void h5_watch(hid_t object_in_file);
void h5_unwatch(void);
