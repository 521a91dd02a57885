#include "io/h5_virtual.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "case/paths.h"
#include "io/path.h"

enum { MAX_DEPTH = 8 };

/* Looks where HDF5 does: at an absolute path, under HDF5_VDS_PREFIX, beside the file that names it
 * (or a link to that), and in the working directory. */
static hid_t open_source(struct path owner, const char *name) {
    hid_t file = name[0] == '/' ? h5_open(name) : strcmp(name, ".") == 0 ? h5_open(owner.text) : -1;
    name = name[0] == '/' ? path_base_name(name) : name;
    struct path target;
    const char *real_home = realpath(owner.text, target.text) ? dirname(target.text) : ".";
    const char *home = dirname(owner.text), *prefix = getenv("HDF5_VDS_PREFIX");
    bool is_below = prefix && strncmp(prefix, "${ORIGIN}", 9) == 0;
    char places[4 * PATH_MAX], *rest;
    snprintf(places, sizeof places, "%s%s", is_below ? home : "",
             prefix ? prefix + (is_below ? 9 : 0) : "");
    for (char *at = strtok_r(places, ":", &rest); file < 0 && at; at = strtok_r(NULL, ":", &rest))
        file = h5_open(path_in(at, name).text);
    for (int i = 0; file < 0 && i < 3; i++)
        file = h5_open(path_in((const char *[]){home, ".", real_home}[i], name).text);
    return file;
}

bool h5_check_sources(hid_t dataset, int depth, struct error *error) {
    hid_t creation = H5Dget_create_plist(dataset);
    size_t count = 0;
    H5Pget_virtual_count(creation, &count);
    for (size_t i = 0; i < count && !failed(error); i++) {
        struct path owner = {""}, path = {""}, name = {""};
        H5Fget_name(dataset, owner.text, PATH_MAX - 1);
        H5Pget_virtual_filename(creation, i, path.text, PATH_MAX - 1);
        H5Pget_virtual_dsetname(creation, i, name.text, PATH_MAX - 1);
        if (strchr(path.text, '%') || strchr(name.text, '%')) /* a pattern, for whatever exists */
            continue;
        hid_t file = open_source(owner, path.text);
        struct h5_array source;
        if (h5_open_array(file, name.text, &source) && depth < MAX_DEPTH)
            h5_check_sources(source.id, depth + 1, error);
        else
            error_record(error, EXIT_FILE, "a virtual dataset in %s needs %s in %s, but %s",
                         owner.text, name.text, path.text,
                         file < 0        ? "that file is missing or unreadable"
                         : source.id < 0 ? "there is no such array"
                                         : "its sources go in a circle, or too deep");
        H5Dclose(source.id);
        H5Fclose(file);
    }
    H5Pclose(creation);
    return !failed(error);
}
