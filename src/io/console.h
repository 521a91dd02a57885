/* What the user reads: news on standard output, warnings and errors on standard error.
 * Only the first rank is heard. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

/* Also sees to it that a closed pipe or stream harms neither the run nor its files. */
void console_open(bool quiet);

/* The width of the terminal, or 0 where the output goes to a log or is not wanted. */
int console_columns(void);

/* Each prints whole lines, and flushes them. */
void console_say(const char *format, ...) PRINTF_LIKE;
void console_warn(const char *format, ...) PRINTF_LIKE;
void console_error(const char *format, ...) PRINTF_LIKE;

/* On a terminal, a line that the next one replaces. */
void console_status(const char *line);

struct phrase {
    char text[72];
};

struct phrase phrase_bytes(double bytes);         /* "1.5 GB" */
struct phrase phrase_duration(double seconds);    /* "2m05s" */
struct phrase phrase_cell(const int64_t cell[3]); /* "(4, 0, 17)" */
