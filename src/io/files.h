/* Paths, and files that appear whole or not at all: temporary name, fsync, rename. */
#pragma once

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/error.h"

#define TEMPORARY_SUFFIX ".part"

struct path {
    char text[PATH_MAX];
};

struct file_name {
    char text[48];
};

/* Each is empty, and so names no file, if it would be too long. */
struct path path_in(const char *directory, const char *name);
struct path path_temporary(const char *path);

bool file_exists(const char *path);

static inline bool is_same_file(const struct stat *first, const struct stat *second) {
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

/* Records "cannot ACTION PATH" with the system's reason `cause`, and returns false. */
bool file_failure(struct error *error, const char *action, const char *path, int cause);

/* Makes a file's content, or a directory's names, survive a power cut. Sets errno on failure. */
bool file_sync(const char *path);

/* Tries whether a file can be written and, if asked, takes the disk space for its holes. Returns 0,
 * or an errno. */
int file_prepare_to_write(const char *path, bool takes_space);

/* Gives the finished temporary file of `path` its real name, or else removes it. */
bool file_publish(const char *path, struct error *error);

/* Succeeds too where there is no such file. */
bool file_remove(const char *path, struct error *error);

bool file_write_text(const char *path, const char *text, struct error *error);

/* Closes a stream that was written to. Returns 0, or the errno of any write that failed. */
int stream_close(FILE *stream);

/* True if nobody else has the file open; always false on a file system that cannot tell. */
bool stream_has_file_alone(FILE *stream);

/* Reads the first bytes of a file as a string, which is empty if there is no such file. */
void file_read_start(const char *path, char *text, size_t size);
