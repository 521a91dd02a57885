#include "io/console.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "parallel/ranks.h"

#define ERASE_LINE "\r\033[K"

static bool is_quiet, shows_status;

void console_open(bool quiet) {
    is_quiet = quiet;
    signal(SIGPIPE, SIG_IGN);
    /* Otherwise an output file would take a closed stream's number, and get its messages. */
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            is_quiet = true;
}

int console_columns(void) {
    const char *terminal = getenv("TERM");
    /* mpirun gives its ranks a terminal even where its own output goes to a log. */
    if (is_quiet || ranks()->was_launched || !isatty(STDOUT_FILENO) ||
        (terminal && strcmp(terminal, "dumb") == 0))
        return 0;
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static void print_line(FILE *stream, const char *prefix, const char *format, va_list arguments) {
    if (!is_first_rank())
        return;
    if (shows_status) {
        fputs(ERASE_LINE, stdout);
        fflush(stdout);
        shows_status = false;
    }
    fputs(prefix, stream);
    vfprintf(stream, format, arguments);
    fputc('\n', stream);
    fflush(stream);
}

#define PRINT_LINE(stream, prefix)                                                                 \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    print_line(stream, prefix, format, arguments);                                                 \
    va_end(arguments)

void console_say(const char *format, ...) {
    if (is_quiet)
        return;
    PRINT_LINE(stdout, "");
}

void console_warn(const char *format, ...) {
    PRINT_LINE(stderr, "cfdsim: warning: ");
}

void console_error(const char *format, ...) {
    PRINT_LINE(stderr, "cfdsim: ");
}

void console_status(const char *line) {
    int columns = console_columns();
    if (columns == 0)
        return;
    printf(ERASE_LINE "%.*s", columns - 1, line);
    fflush(stdout);
    shows_status = true;
}

struct phrase phrase_bytes(double bytes) {
    static const char prefixes[] = "kMGTPE";
    const char *prefix = prefixes;
    for (bytes /= 1000; bytes >= 999.5 && prefix[1]; prefix++)
        bytes /= 1000;
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.3g %cB", bytes, *prefix);
    return phrase;
}

struct phrase phrase_duration(double seconds) {
    struct phrase phrase;
    int whole = seconds < 1e8 ? (int)(seconds + 0.5) : 0;
    if (seconds < 59.5)
        snprintf(phrase.text, sizeof phrase.text, "%.*fs", seconds < 10, seconds);
    else if (seconds < 3599.5)
        snprintf(phrase.text, sizeof phrase.text, "%dm%02ds", whole / 60, whole % 60);
    else if (seconds < 100 * 3600)
        snprintf(phrase.text, sizeof phrase.text, "%dh%02dm", whole / 3600, whole / 60 % 60);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.3g days", seconds / 86400);
    return phrase;
}

struct phrase phrase_cell(const int64_t cell[3]) {
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "(%" PRId64 ", %" PRId64 ", %" PRId64 ")", cell[0],
             cell[1], cell[2]);
    return phrase;
}
