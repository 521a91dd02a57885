/* Files that appear whole or not at all: temporary name, fsync, rename. */
#pragma once

#include <stdio.h>

#include "io/claim.h"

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
