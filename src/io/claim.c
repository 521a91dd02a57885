#include "io/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "parallel/ranks.h"

#define LOCK_FILE ".cfdsim.lock"

static struct {
    int descriptor; /* of the lock, or -1 */
    struct path lock;
    bool lacks_locks;
    const char *given; /* NULL until the directory is entered */
    struct path entered;
} claim = {.descriptor = -1};

bool claim_is_held(void) {
    return claim.descriptor >= 0;
}

static bool lock_is_in_place(void) {
    struct stat opened, named;
    return fstat(claim.descriptor, &opened) == 0 && stat(claim.lock.text, &named) == 0 &&
           is_same_file(&opened, &named);
}

void claim_release(void) {
    if (lock_is_in_place())
        unlink(claim.lock.text);
    if (claim_is_held())
        close(claim.descriptor);
    claim.descriptor = -1;
}

bool claim_lock(const char *directory, struct error *error) {
    claim.lock = path_in(directory, LOCK_FILE);
    /* The last holder may have removed the file between our open and our lock. */
    while (!lock_is_in_place()) {
        claim_release();
        int descriptor = open(claim.lock.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor < 0)
            return file_failure(error, "write", claim.lock.text, errno);
        /* Any other failure is a file system without locks, where the run must still work. */
        claim.lacks_locks = flock(descriptor, LOCK_EX | LOCK_NB) != 0;
        if (claim.lacks_locks && errno == EWOULDBLOCK) {
            close(descriptor);
            return FAIL(error, EXIT_BAD_INPUT,
                        "another cfdsim is running in %s. Let it end, or choose another --output",
                        directory);
        }
        claim.descriptor = descriptor;
    }
    return true;
}

/* There flock is the lock that MPI-IO takes too, and without which ROMIO aborts the job. */
static bool is_on_nfs_without_locks(void) {
    struct statfs system;
    return claim.lacks_locks && statfs(".", &system) == 0 && system.f_type == NFS_SUPER_MAGIC;
}

bool claim_enter(const char *directory, struct error *error) {
    if (!ranks_agree(error))
        return false;
    if (chdir(directory) != 0)
        return file_failure(error, "enter the directory", directory, errno);
    claim.given = directory;
    claim.lock = (struct path){LOCK_FILE};
    if (!getcwd(claim.entered.text, PATH_MAX))
        claim.entered.text[0] = '\0';
    if (claim_check(error) && has_other_ranks() && is_on_nfs_without_locks())
        return FAIL(error, EXIT_FILE,
                    "%s is on NFS without the locks that MPI-IO needs there. Give an --output on "
                    "another file system",
                    directory);
    return ranks_agree(error);
}

bool claim_check(struct error *error) {
    return !claim.given || !claim_is_held() || lock_is_in_place() ||
           FAIL(error, EXIT_FILE,
                "this run's directory, %s, is gone: it or its " LOCK_FILE
                " was removed while the run went on",
                shown_directory().text);
}

struct path shown_directory(void) {
    struct path path;
    if (!getcwd(path.text, PATH_MAX) || strcmp(path.text, claim.entered.text) == 0)
        return path_of(claim.given);
    return path;
}

struct path shown_path(const char *name) {
    return claim.given ? path_in(shown_directory().text, name) : path_of(name);
}

bool file_failure(struct error *error, const char *action, const char *path, int cause) {
    bool is_full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    return claim_check(error) &&
           FAIL(error, EXIT_FILE, "cannot %s %s: %s%s", action, shown_path(path).text,
                strerror(cause ? cause : EIO),
                is_full ? "\nEarlier files are whole. Make room, then run the same command with "
                          "--resume."
                        : "");
}
