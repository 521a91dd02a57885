/* The one directory that this process writes to. It becomes the working directory, and files there
 * go by their bare names: so a run follows a directory that is moved, and never reaches another
 * that takes its name. */
#pragma once

#include "base/error.h"
#include "io/path.h"

/* For the first rank. The system holds the lock for the process, so it ends with it. */
bool claim_lock(const char *directory, struct error *error);
bool claim_is_held(void);
/* Then for all ranks, before anything is written. Other relative paths are void afterwards. */
bool claim_enter(const char *directory, struct error *error);
/* False once the directory has been deleted or emptied. */
bool claim_check(struct error *error);
void claim_release(void);

/* For messages: the directory as the user gave it, unless it has moved; and a file in it. */
struct path shown_directory(void);
struct path shown_path(const char *name);
/* Records "cannot ACTION PATH" with the system's reason `cause`, and returns false. */
bool file_failure(struct error *error, const char *action, const char *path, int cause);
