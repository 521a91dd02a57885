#include "case/encoding.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/characters.h"
#include "case/bounds.h"

enum { GROWTH = 3 /* bytes of UTF-8 for each byte read, at most */, DOS_END_OF_FILE = 0x1A };

/* Returns the end of what it wrote. An invalid unit becomes U+FFFD, which a comment may hold. */
static char *to_utf8(char *out, const char *encoding, size_t unit, const char *bytes, size_t size,
                     const char **problem) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        *problem = "this system's iconv lacks its encoding; save it as UTF-8";
        return out;
    }
    char *in = (char *)bytes;
    size_t room = GROWTH * size;
    for (; iconv(converter, &in, &size, &out, &room) == (size_t)-1; in += unit, size -= unit)
        out = stpcpy(out, "\uFFFD");
    iconv_close(converter);
    return out;
}

/* Text with NUL bytes is UTF-32 or UTF-16 if it then begins with a mark or two ASCII characters. */
static const char *from_utf16_or_32(struct arena *arena, const char *bytes, size_t size,
                                    const char **problem) {
    static const char *const encodings[] = {"UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE"};
    for (int i = 0; i < 4 && !*problem; i++) {
        size_t unit = i < 2 ? 4 : 2;
        if (size % unit != 0)
            continue;
        char *text = arena_zeroed(arena, GROWTH * size + 1);
        const char *end = to_utf8(text, encodings[i], unit, bytes, size, problem);
        bool begins_in_ascii = character_length(text) == 1 && character_length(text + 1) == 1;
        if ((begins_in_ascii || starts_with(text, "\uFEFF")) && end == text + strlen(text))
            return text;
    }
    *problem = *problem ? *problem : "it is not a text file (it holds a NUL byte)";
    return NULL;
}

const char *decode_text(struct arena *arena, const char *bytes, size_t size, const char **problem) {
    *problem = NULL;
    if (size > MAX_CASE_BYTES) {
        *problem =
            arena_format(arena, "it is larger than the limit of %d MiB", MAX_CASE_BYTES >> 20);
        return NULL;
    }
    const char *at = memchr(bytes, 0, size) ? from_utf16_or_32(arena, bytes, size, problem)
                                            : arena_copy(arena, bytes, size);
    if (!at)
        return NULL;
    char *text = arena_zeroed(arena, GROWTH * size + 1), *out = text;
    at += starts_with(at, "\uFEFF") ? strlen("\uFEFF") : 0;
    for (size_t length; *at && !(*at == DOS_END_OF_FILE && !at[1]); at += length ? length : 1) {
        length = character_length(at);
        if (length == 0) /* not UTF-8, so Latin-1 as Windows has it */
            out = to_utf8(out, "CP1252", 1, at, 1, problem);
        else if (!starts_with(at, "\r\n"))
            out = stpncpy(out, *at == '\r' ? "\n" : at, length);
    }
    return *problem ? NULL : text;
}

const char *read_text_file(struct arena *arena, const char *path, const char **problem) {
    /* Only the opening does not wait: a pipe will do, and one that nobody writes to is empty. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r");
    char *bytes = malloc(MAX_CASE_BYTES + 1);
    bool is_open = file && bytes && fcntl(descriptor, F_SETFL, 0) == 0;
    size_t size = is_open ? fread(bytes, 1, MAX_CASE_BYTES + 1, file) : 0;
    *problem = strerror(errno);
    const char *text = is_open && !ferror(file) ? decode_text(arena, bytes, size, problem) : NULL;
    free(bytes);
    if (file)
        fclose(file);
    return text;
}
