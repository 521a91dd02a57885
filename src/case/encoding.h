/* A file's bytes, however an editor saved them, as UTF-8 with \n line ends. */
#pragma once

#include "base/arena.h"

/* Both return NULL on failure, and then `problem` gives the cause. */
const char *read_text_file(struct arena *arena, const char *path, const char **problem);
const char *decode_text(struct arena *arena, const char *bytes, size_t size, const char **problem);
