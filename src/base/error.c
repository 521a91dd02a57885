#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void error_record(struct error *error, enum exit_code code, const char *format, ...) {
    if (failed(error))
        return;
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_record_at(struct error *error, const char *place, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_record(error, EXIT_BAD_INPUT, "%s: %s", place, cause);
}

void *allocate_zeroed(size_t count, size_t size, struct error *error) {
    void *memory = calloc(count, size);
    if (!memory)
        error_record(error, EXIT_DEVICE, "out of host memory");
    return memory;
}
