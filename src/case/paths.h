/* File names in a case. */
#pragma once

#include "base/arena.h"

const char *path_base_name(const char *path);
/* With a leading ~/ replaced by the home directory. */
const char *path_expand_home(struct arena *arena, const char *path);
/* The file that `naming_file` calls `path`: the one beside it if that exists, or else the one in
 * the working directory. `naming_file` is NULL for the command line. */
const char *path_find(struct arena *arena, const char *path, const char *naming_file);
const char *path_absolute(struct arena *arena, const char *path);
