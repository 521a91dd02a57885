/* A failure on its way to the user: an exit code and one message. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/linkage.h"

C_LINKAGE_BEGIN

enum exit_code {
    EXIT_FINISHED = 0,
    EXIT_BAD_INPUT = 2,
    EXIT_DIVERGED = 3,
    EXIT_FILE = 4,
    EXIT_DEVICE = 5, /* no usable device, or too little memory */
    EXIT_INTERRUPTED = 75,
};

struct error {
    enum exit_code code; /* EXIT_FINISHED while nothing has failed */
    char message[4096];  /* may span lines; no final newline */
};

/* Keeps only the first failure, which is the cause of any others. */
void error_record(struct error *error, enum exit_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For `return FAIL(error, ...)` in a function that returns true on success. */
#define FAIL(...) (error_record(__VA_ARGS__), false)

/* Likewise for bad input. `place` leads the message: "channel.cfg:12" or "--set time.dt". */
void error_record_at(struct error *error, const char *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define FAIL_AT(...) (error_record_at(__VA_ARGS__), false)

typedef __attribute__((format(printf, 1, 2))) void warning_printer(const char *format, ...);

static inline bool failed(const struct error *error) {
    return error->code != EXIT_FINISHED;
}

/* As calloc, which records its failure. */
void *allocate_zeroed(size_t count, size_t size, struct error *error);

C_LINKAGE_END
