#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

#define TEMPORARY_SUFFIX ".part"

struct path {
    char text[PATH_MAX];
};

struct file_name {
    char text[48];
};

/* Each is empty, and so names no file, if it would be too long. */
struct path path_of(const char *text);
struct path path_in(const char *directory, const char *name);
struct path path_temporary(const char *path);

bool file_exists(const char *path);

static inline bool is_same_file(const struct stat *first, const struct stat *second) {
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}
