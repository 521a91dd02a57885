#include "case/value.h"

#include <string.h>

#include "base/characters.h"

static const char *unquoted(struct arena *arena, const char *text) {
    bool is_quoted =
        (*text == '"' || *text == '\'') && strchr(text + 1, *text) == text + strlen(text) - 1;
    return is_quoted ? arena_copy(arena, text + 1, strlen(text) - 2) : text;
}

/* Up to the first comma or closing bracket that is outside all brackets. */
static size_t item_length(const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length]; length++) {
        depth += (text[length] == '(' || text[length] == '[') -
                 (text[length] == ')' || text[length] == ']');
        if (depth < 0 || (depth == 0 && text[length] == ','))
            break;
    }
    return length;
}

/* What is inside, if one pair of brackets holds all of `text`; else NULL. */
static const char *inside_brackets(struct arena *arena, const char *text) {
    if (*text != '[' && *text != '(')
        return NULL;
    const char *end = text;
    do
        end += 1 + item_length(end + 1);
    while (*end == ',');
    return *end && !end[1] ? trimmed(arena, text + 1, end - text - 1) : NULL;
}

/* Returns how many items `text` has at its top level. */
static int split(struct arena *arena, struct value *value, const char *text, bool may_nest) {
    int count = 0;
    for (; *text; count++) {
        size_t length = item_length(text);
        if (text[length] != ',') /* a stray bracket is left for the formula's error */
            length = strlen(text);
        const char *item = trimmed(arena, text, length);
        const char *row = may_nest ? inside_brackets(arena, item) : NULL;
        int columns =
            row && row[item_length(row)] == ',' ? split(arena, &(struct value){0}, row, false) : 0;
        if (columns && (count == 0 || columns == value->columns))
            value->columns = split(arena, value, row, false);
        else
            ARENA_APPEND(arena, value->items, value->count, unquoted(arena, item));
        text += length + (text[length] == ',');
    }
    return count;
}

struct value value_from_words(struct arena *arena, const char *text, bool is_list) {
    struct value value = {.is_list = is_list};
    text = unquoted(arena, text);
    const char *inside = inside_brackets(arena, text);
    if (is_list)
        split(arena, &value, inside ? inside : text, true);
    else
        ARENA_APPEND(arena, value.items, value.count, text);
    return value;
}

static void add_item_text(struct text *text, const char *item, bool quote_numbers) {
    const char *digits = item + (*item == '-');
    bool is_number = *digits && !digits[number_length(digits)];
    if (is_number && !quote_numbers) {
        text_add(text, "%s", plain_number(text->arena, item, strlen(item)));
        return;
    }
    text_add(text, "\"");
    for (size_t length; *item; item += length ? length : 1) {
        length = is_control(*item) ? 0 : character_length(item);
        if (length == 0)
            text_add(text, "\\x%02X", (unsigned char)*item);
        else
            text_add(text, "%s%.*s", *item == '"' || *item == '\\' ? "\\" : "", (int)length, item);
    }
    text_add(text, "\"");
}

const char *value_text(struct arena *arena, const struct value *value, bool quote_numbers) {
    struct text text = {.arena = arena};
    /* Round brackets, since plain libconfig takes mixed types only in those. */
    text_add(&text, "%s", value->columns ? "((" : value->is_list ? "(" : "");
    for (int i = 0; i < value->count; i++) {
        if (i > 0)
            text_add(&text, "%s", value->columns && i % value->columns == 0 ? "), (" : ", ");
        add_item_text(&text, value->items[i], quote_numbers);
    }
    return text_add(&text, "%s", value->columns ? "))" : value->is_list ? ")" : "");
}
