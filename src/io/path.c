#include "io/path.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct path join(const char *first, const char *between, const char *second) {
    struct path path;
    if (snprintf(path.text, sizeof path.text, "%s%s%s", first, between, second) >= PATH_MAX)
        path.text[0] = '\0';
    return path;
}

struct path path_of(const char *text) {
    return join(text, "", "");
}

struct path path_in(const char *directory, const char *name) {
    if (strcmp(directory, ".") == 0)
        return path_of(name);
    size_t length = strlen(directory);
    return join(directory, length > 0 && directory[length - 1] == '/' ? "" : "/", name);
}

struct path path_temporary(const char *path) {
    return join(path, "", TEMPORARY_SUFFIX);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}
