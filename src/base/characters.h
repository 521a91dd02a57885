/* What the case file and the formulas have in common, character by character. All text is UTF-8. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static inline bool is_control(char c) {
    return (unsigned char)c < ' ' && c != '\t';
}

bool starts_with(const char *text, const char *prefix);
void make_lower_case(char *text);
/* A copy without the spaces at its ends. */
char *trimmed(struct arena *arena, const char *text, size_t length);

/* Each of these gives the bytes that such a thing takes at the start of `text`, or 0. */
size_t character_length(const char *text); /* valid UTF-8 */
size_t space_length(const char *text);     /* also the no-break and zero-width kinds */
size_t minus_length(const char *text);     /* also the typographic kinds */
size_t name_length(const char *text);
size_t number_length(const char *text); /* decimal, without a sign */

/* A copy of a number with every kind of minus made plain. */
const char *plain_number(struct arena *arena, const char *text, size_t length);

/* For a message: the line of `text` that holds `at`, and under it a mark at that place. */
const char *excerpt(struct arena *arena, const char *text, const char *at);
