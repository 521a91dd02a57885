#include "base/characters.h"

#include <string.h>

bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

void make_lower_case(char *text) {
    for (; *text; text++)
        if (*text >= 'A' && *text <= 'Z')
            *text += 'a' - 'A';
}

char *trimmed(struct arena *arena, const char *text, size_t length) {
    for (; length > 0 && *text == ' '; length--)
        text++;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return arena_copy(arena, text, length);
}

static bool continues_character(char c) {
    return ((unsigned char)c & 0xC0) == 0x80;
}

size_t character_length(const char *text) {
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned lead = (unsigned char)text[0];
    if (lead < 0x80)
        return lead != 0;
    if (lead < 0xC2 || lead > 0xF4)
        return 0;
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    unsigned code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!continues_character(text[i]))
            return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3F);
    }
    bool is_surrogate = code >= 0xD800 && code < 0xE000;
    return code < smallest[length] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

static size_t length_of_match(const char *text, const char *const *forms) {
    for (; *forms; forms++)
        if (starts_with(text, *forms))
            return strlen(*forms);
    return 0;
}

size_t space_length(const char *text) {
    static const char *const beyond_ascii[] = {"\u00A0", "\u2002", "\u2003", "\u2007",
                                               "\u2009", "\u200B", "\u202F", "\u2060",
                                               "\u3000", "\uFEFF", NULL};
    if ((unsigned char)*text >= 0x80)
        return length_of_match(text, beyond_ascii);
    return *text && strchr(" \t\n\r\f\v", *text);
}

size_t minus_length(const char *text) {
    static const char *const forms[] = {"-", "\u2212", "\u2013", "\u2010", "\u2011", NULL};
    return length_of_match(text, forms);
}

size_t name_length(const char *text) {
    size_t length = 0;
    while (is_letter(text[length]) || (length > 0 && is_digit(text[length])))
        length++;
    return length;
}

static const char *after_digits(const char *text) {
    return text + strspn(text, "0123456789");
}

size_t number_length(const char *text) {
    if (!is_digit(text[text[0] == '.']))
        return 0;
    const char *end = after_digits(text);
    if (*end == '.')
        end = after_digits(end + 1);
    if (*end == 'e' || *end == 'E') {
        const char *exponent = end + 1 + (end[1] == '+' ? 1 : minus_length(end + 1));
        if (is_digit(*exponent))
            end = after_digits(exponent);
    }
    return (size_t)(end - text);
}

const char *plain_number(struct arena *arena, const char *text, size_t length) {
    char *copy = arena_zeroed(arena, length + 1);
    for (size_t from = 0, to = 0; from < length; to++) {
        size_t minus = minus_length(text + from);
        copy[to] = minus ? '-' : text[from];
        from += minus ? minus : 1;
    }
    return copy;
}

const char *excerpt(struct arena *arena, const char *text, const char *at) {
    enum { REACH = 70 };
    const char *start = at;
    while (start > text && start[-1] != '\n' && (at - start < REACH || continues_character(*start)))
        start--;
    struct text shown = {.arena = arena};
    text_add(&shown, "\n    %s", start > text && start[-1] != '\n' ? "..." : "");
    int column = (int)shown.length - 1;
    const char *next = start;
    while (*next && *next != '\n' && next - at < REACH) {
        size_t length = character_length(next);
        bool printable = length && (unsigned char)*next >= ' ';
        text_add(&shown, "%.*s", printable ? (int)length : 1,
                 printable       ? next
                 : *next == '\t' ? " "
                                 : "?");
        column += next < at;
        next += length ? length : 1;
    }
    return text_add(&shown, "%s\n%*s^", *next && *next != '\n' ? "..." : "", column, "");
}
