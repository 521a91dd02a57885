/* The XDMF file that lists a series of snapshots for ParaView.
 *
 * It must be whole at every moment, and an entry must cost the same however long the list is. So
 * there are two copies: a spare is brought up to date, and then the two swap names.
 * For the first rank alone. */
#pragma once

#include <sys/types.h>

#include "io/files.h"
#include "io/snapshot.h"

struct xdmf {
    struct path path, spare_path;
    const struct snapshot_series *series;
    FILE *draft;          /* the spare, while entries are being added */
    bool has_drafted;     /* until then a spare is not ours to remove */
    bool sees_readers;    /* whether the file system tells that someone has a copy open */
    off_t end, spare_end; /* where the closing tags begin in each copy */
};

/* A series with no entries. It replaces any older file at the first xdmf_append. */
struct xdmf xdmf_begin(const char *path, const struct snapshot_series *series);
bool xdmf_append(struct xdmf *xdmf, const struct snapshot_contents *contents, struct error *error);
/* Lists the first `count` of a series that has just begun, from the files themselves: the user may
 * have removed some, or changed the output settings. */
bool xdmf_relist(struct xdmf *xdmf, int64_t count, struct error *error);
/* Removes the spare. */
void xdmf_close(struct xdmf *xdmf);
