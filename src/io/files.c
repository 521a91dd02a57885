#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for leases and fallocate */
#include "io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

bool file_sync(const char *path) {
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return false;
    /* Some file systems have nothing to synchronise, and say so. */
    bool ok = fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return ok;
}

int file_prepare_to_write(const char *path, bool takes_space) {
    int descriptor = open(path, O_WRONLY);
    if (descriptor < 0)
        return errno;
    /* Any other failure is a file system that cannot do this. */
    bool is_full = takes_space &&
                   fallocate(descriptor, 0, 0, lseek(descriptor, 0, SEEK_END)) != 0 &&
                   (errno == ENOSPC || errno == EDQUOT);
    int cause = is_full ? errno : 0;
    close(descriptor);
    return cause;
}

bool file_publish(const char *path, struct error *error) {
    struct path temporary = path_temporary(path);
    if (file_sync(temporary.text) && rename(temporary.text, path) == 0)
        return true;
    file_failure(error, "write", path, errno);
    unlink(temporary.text);
    return false;
}

bool file_remove(const char *path, struct error *error) {
    return unlink(path) == 0 || errno == ENOENT || file_failure(error, "remove", path, errno);
}

int stream_close(FILE *stream) {
    bool ok = fflush(stream) == 0 && !ferror(stream);
    int cause = ok ? 0 : errno ? errno : EIO;
    return fclose(stream) != 0 && ok ? errno : cause;
}

bool file_write_text(const char *path, const char *text, struct error *error) {
    struct path temporary = path_temporary(path);
    FILE *stream = fopen(temporary.text, "w");
    if (!stream)
        return file_failure(error, "write", path, errno);
    fputs(text, stream);
    int cause = stream_close(stream);
    if (cause == 0)
        return file_publish(path, error);
    unlink(temporary.text);
    return file_failure(error, "write", path, cause);
}

bool stream_has_file_alone(FILE *stream) {
    /* Linux grants a write lease only then. Its signal becomes one that does nothing. */
    int descriptor = fileno(stream);
    return fcntl(descriptor, F_SETSIG, SIGURG) == 0 &&
           fcntl(descriptor, F_SETLEASE, F_WRLCK) == 0 &&
           fcntl(descriptor, F_SETLEASE, F_UNLCK) == 0;
}

void file_read_start(const char *path, char *text, size_t size) {
    FILE *stream = fopen(path, "r");
    text[stream ? fread(text, 1, size - 1, stream) : 0] = '\0';
    if (stream)
        fclose(stream);
}
