#include "case/encoding.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/characters.h"
#include "case/bounds.h"

enum { BYTE_ORDER_MARK = 0xFEFF, REPLACEMENT = 0xFFFD, DOS_END_OF_FILE = 0x1A };

static void add_character(struct text *text, unsigned code) {
    static const unsigned lead[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4] = {(char)(lead[more] | code >> 6 * more)};
    for (int i = 1; i <= more; i++)
        bytes[i] = (char)(0x80 | (code >> 6 * (more - i) & 0x3F));
    text_add_bytes(text, bytes, more + 1);
}

struct wide_encoding {
    size_t width;
    bool big_endian;
};

static unsigned unit_at(const char *bytes, struct wide_encoding encoding) {
    unsigned unit = 0;
    for (size_t i = 0; i < encoding.width; i++)
        unit = unit << 8 | (unsigned char)bytes[encoding.big_endian ? i : encoding.width - 1 - i];
    return unit;
}

/* UTF-32 or UTF-16, known by its mark or by two ASCII characters. Else the width is 0. */
static struct wide_encoding find_wide_encoding(const char *bytes, size_t size) {
    static const struct wide_encoding known[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        size_t width = known[i].width;
        if (size % width != 0 || size < 2 * width)
            continue;
        unsigned first = unit_at(bytes, known[i]), second = unit_at(bytes + width, known[i]);
        if (first == BYTE_ORDER_MARK || (first && first < 0x80 && second && second < 0x80))
            return known[i];
    }
    return (struct wide_encoding){0};
}

static void add_wide(struct text *text, const char *bytes, size_t size,
                     struct wide_encoding encoding) {
    for (size_t at = 0; at < size; at += encoding.width) {
        unsigned code = unit_at(bytes + at, encoding);
        unsigned next =
            at + encoding.width < size ? unit_at(bytes + at + encoding.width, encoding) : 0;
        if (code >> 10 == 0x36 && next >> 10 == 0x37) { /* a surrogate pair */
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            at += encoding.width;
        }
        add_character(text, code > 0x10FFFF || code >> 11 == 0x1B ? REPLACEMENT : code);
    }
}

/* A byte that is not UTF-8 is taken as Latin-1, with the quotes and the dash of Windows-1252. */
static unsigned from_single_byte(unsigned char byte) {
    static const unsigned from_0x91[] = {0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013};
    return byte >= 0x91 && byte <= 0x96 ? from_0x91[byte - 0x91] : byte;
}

const char *decode_text(struct arena *arena, const char *bytes, size_t size, const char **problem) {
    if (size > MAX_CASE_BYTES) {
        *problem =
            arena_format(arena, "it is larger than the limit of %d MiB", MAX_CASE_BYTES >> 20);
        return NULL;
    }
    struct text raw = {.arena = arena}, text = {.arena = arena};
    struct wide_encoding encoding = find_wide_encoding(bytes, size);
    text_add_bytes(&raw, bytes, encoding.width ? 0 : size);
    if (encoding.width)
        add_wide(&raw, bytes, size, encoding);
    if (strlen(raw.chars) < raw.length) {
        *problem = "it is not a text file (it holds a NUL byte)";
        return NULL;
    }

    const char *at = raw.chars + (starts_with(raw.chars, "\uFEFF") ? 3 : 0);
    for (size_t length; *at && !(*at == DOS_END_OF_FILE && !at[1]); at += length ? length : 1) {
        length = character_length(at);
        if (length == 0)
            add_character(&text, from_single_byte((unsigned char)*at));
        else if (*at != '\r')
            text_add_bytes(&text, at, length);
        else if (at[1] != '\n')
            text_add_bytes(&text, "\n", 1);
    }
    return text.chars ? text.chars : "";
}

/* Stops just past the limit. A pipe will do; one that nobody writes to is empty. */
static bool read_bytes(int file, struct text *bytes) {
    if (fcntl(file, F_SETFL, 0) != 0)
        return false;
    while (bytes->length <= MAX_CASE_BYTES) {
        char block[16384];
        ssize_t count = read(file, block, sizeof block);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return false;
        text_add_bytes(bytes, block, count < 0 ? 0 : (size_t)count);
    }
    return true;
}

const char *read_text_file(struct arena *arena, const char *path, const char **problem) {
    struct text bytes = {.arena = arena};
    int file = open(path, O_RDONLY | O_NONBLOCK);
    bool was_read = file >= 0 && read_bytes(file, &bytes);
    if (!was_read)
        *problem = strerror(errno);
    if (file >= 0)
        close(file);
    return was_read ? decode_text(arena, bytes.chars ? bytes.chars : "", bytes.length, problem)
                    : NULL;
}
