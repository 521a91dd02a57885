#include "case/scanner.h"

#include <ctype.h>
#include <string.h>

#include "base/characters.h"
#include "case/encoding.h"
#include "case/paths.h"

const char *position_text(struct arena *arena, const struct position *position) {
    return position->line ? arena_format(arena, "%s:%d", position->file, position->line)
                          : position->file;
}

void scanner_refuse(struct scanner *s, const struct position *position, const char *cause) {
    error_record_at(s->error, position_text(s->arena, position), "%s%s", cause,
                    excerpt(s->arena, position->text, position->at));
}

static void move_to(struct position *here, const char *target) {
    for (; here->at < target; here->at++)
        here->line += here->line && *here->at == '\n';
}

static bool skip_comments_and_spaces(struct scanner *s, struct position *here) {
    for (;;) {
        const char *next = here->at + space_length(here->at);
        if (*here->at == '#' || starts_with(here->at, "//")) {
            next = here->at + strcspn(here->at, "\n");
        } else if (starts_with(here->at, "/*")) {
            for (next = here->at + 2; !starts_with(next, "*/"); next++)
                if (!*next)
                    return REFUSE_AT(s, here, "this /* comment is never closed by */");
            next += 2;
        }
        if (next == here->at)
            return true;
        move_to(here, next);
    }
}

static bool take(struct scanner *s, struct position *here, int kind, size_t length) {
    s->token = (struct token){kind, arena_copy(s->arena, here->at, length), *here};
    here->at += length;
    return true;
}

/* Only \\, \" and \xNN for what cannot be typed: libconfig would garble C:\new\temp. */
static size_t escape_length(const char *at) {
    if (at[1] == '\\' || at[1] == '"')
        return 2;
    bool is_byte = at[1] == 'x' && (at[2] >= '8' || at[2] <= '1') && !starts_with(at, "\\x00") &&
                   isxdigit((unsigned char)at[2]) && isxdigit((unsigned char)at[3]);
    return is_byte ? 4 : 0;
}

static bool scan_string(struct scanner *s, struct position *here) {
    struct position end = *here;
    for (end.at++; *end.at != '"';) {
        if (!*end.at || *end.at == '\n')
            return REFUSE_AT(s, here,
                             "this string is not closed by \" on its line (to go on in the next "
                             "line, close it and open another)");
        if (is_control(*end.at))
            return REFUSE_AT(s, &end, "a control character in a string");
        size_t length = *end.at == '\\' ? escape_length(end.at) : 1;
        if (!length)
            return REFUSE_AT(s, &end, "a backslash in a string; use / in a path");
        end.at += length;
    }
    const char *spelling = arena_copy(s->arena, here->at + 1, end.at - here->at - 1);
    s->token = (struct token){TOKEN_STRING, spelling, *here};
    here->at = end.at + 1;
    return true;
}

static bool scan_number(struct scanner *s, struct position *here, size_t length) {
    const char *after = here->at + length;
    if (*after && strchr("xXbBoO", *after) && after[-1] == '0' && isxdigit((unsigned char)after[1]))
        return REFUSE_AT(s, here, "write numbers in decimal");
    if ((*after == 'd' || *after == 'D') &&
        is_digit(after[1 + (after[1] == '-' || after[1] == '+')]))
        return REFUSE_AT(s, here, "write the exponent with e, as in 1e-3");
    /* libconfig's mark of a 64-bit integer */
    size_t suffix = starts_with(after, "LL") ? 2 : *after == 'L';
    if (is_letter(after[suffix]) || is_digit(after[suffix]) || after[suffix] == '.')
        return REFUSE_AT(s, here, "not a number: it takes no unit, suffix or separator");
    s->token = (struct token){TOKEN_NUMBER, plain_number(s->arena, here->at, length), *here};
    here->at += length + suffix;
    return true;
}

static bool scan_name(struct scanner *s, struct position *here) {
    size_t length = 1;
    while (is_letter(here->at[length]) || is_digit(here->at[length]) || here->at[length] == '-' ||
           here->at[length] == '.')
        length++;
    if (length > MAX_NAME_LENGTH)
        return REFUSE_AT(s, here, "a name of more than %d characters", MAX_NAME_LENGTH);
    return take(s, here, TOKEN_NAME, length);
}

static bool refuse_character(struct scanner *s, const struct position *here) {
    static const char *const quotes[] = {"'",      "`",      "\u2018", "\u2019",
                                         "\u201C", "\u201D", "\u201E"};
    for (size_t i = 0; i < sizeof quotes / sizeof *quotes; i++)
        if (starts_with(here->at, quotes[i]))
            return REFUSE_AT(s, here, "use straight double quotes (\")");
    if (*here->at == '!' || *here->at == '%')
        return REFUSE_AT(s, here, "a comment begins with # or //, not %c", *here->at);
    if (starts_with(here->at, "*/"))
        return REFUSE_AT(s, here, "this */ closes no comment; comments do not nest");
    if (strchr("+*/^<>?&|", *here->at) || minus_length(here->at))
        return REFUSE_AT(s, here, "put a formula in double quotes, as in \"5/9\"");
    if (*here->at == '.')
        return REFUSE_AT(s, here, "a number needs a digit");
    return REFUSE_AT(s, here, "unexpected character");
}

static bool enter_include(struct scanner *s, struct position *here) {
    const struct position start = *here;
    here->at += strlen("@include");
    if (!skip_comments_and_spaces(s, here))
        return false;
    if (*here->at != '"')
        return REFUSE_AT(s, &start, "@include needs a file name in double quotes");
    if (!scan_string(s, here))
        return false;
    if (s->depth == MAX_INCLUDE_DEPTH)
        return REFUSE_AT(s, &start, "@include goes more than %d deep; does a file include itself?",
                         MAX_INCLUDE_DEPTH);
    if (++s->include_count > MAX_INCLUDES)
        return REFUSE_AT(s, &start, "more than %d files are included", MAX_INCLUDES);

    const char *path = path_find(s->arena, s->token.spelling, here->line ? here->file : NULL);
    const char *problem = NULL, *text = read_text_file(s->arena, path, &problem);
    if (!text)
        return REFUSE_AT(s, &start, "cannot include %.1000s: %s", path, problem);
    s->total_bytes += strlen(text);
    if (s->total_bytes > MAX_CASE_BYTES)
        return REFUSE_AT(s, &start, "the included files are larger than the limit of %d MiB",
                         MAX_CASE_BYTES >> 20);
    s->files[++s->depth] = (struct position){path, 1, text, text};
    return true;
}

bool scanner_advance(struct scanner *s) {
    struct position *here;
    for (;;) {
        here = &s->files[s->depth];
        if (!skip_comments_and_spaces(s, here))
            return false;
        if (!*here->at && s->depth > 0)
            s->depth--;
        else if (!starts_with(here->at, "@include"))
            break;
        else if (!enter_include(s, here))
            return false;
    }
    char first = *here->at;
    if (!first)
        return take(s, here, TOKEN_END, 0);
    if (first == '"')
        return scan_string(s, here);
    if (is_letter(first))
        return scan_name(s, here);
    if (strchr("={}[]():;,", first))
        return take(s, here, first == ':' ? '=' : first, 1);
    size_t sign = first == '+' ? 1 : minus_length(here->at),
           length = number_length(here->at + sign);
    return length ? scan_number(s, here, sign + length) : refuse_character(s, here);
}
