#include "case/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/characters.h"

const char *path_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_expand_home(struct arena *arena, const char *path) {
    const char *home = getenv("HOME");
    return home && starts_with(path, "~/") ? arena_format(arena, "%s%s", home, path + 1) : path;
}

const char *path_find(struct arena *arena, const char *path, const char *naming_file) {
    path = path_expand_home(arena, path);
    if (path[0] == '/' || !naming_file)
        return path;
    int folder_length = (int)(path_base_name(naming_file) - naming_file);
    const char *beside = arena_format(arena, "%.*s%s", folder_length, naming_file, path);
    return access(beside, F_OK) != 0 && access(path, F_OK) == 0 ? path : beside;
}

const char *path_absolute(struct arena *arena, const char *path) {
    char folder[PATH_MAX];
    if (path[0] == '/' || !getcwd(folder, sizeof folder))
        return path;
    return arena_format(arena, "%s/%s", folder, path);
}
