/* --set KEY=VALUE. */
#include <string.h>
#include <strings.h>

#include "base/characters.h"
#include "case/bounds.h"
#include "case/keys.h"
#include "case/settings.h"

static char *trimmed(struct arena *arena, const char *text, size_t length) {
    for (; length > 0 && *text == ' '; length--)
        text++;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return arena_copy(arena, text, length);
}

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
        if (columns && (count == 0 || columns == value->columns)) {
            value->columns = split(arena, value, row, false);
        } else {
            value->items = arena_extend(arena, value->items, value->count, sizeof item);
            value->items[value->count++] = unquoted(arena, item);
        }
        text += length + (text[length] == ',');
    }
    return count;
}

struct value value_from_words(struct arena *arena, const char *text, bool is_list) {
    struct value value = {.is_list = is_list};
    text = unquoted(arena, text);
    if (is_list) {
        const char *inside = inside_brackets(arena, text);
        split(arena, &value, inside ? inside : text, true);
    } else {
        value.items = arena_zeroed(arena, sizeof text);
        value.items[value.count++] = text;
    }
    return value;
}

/* A group takes the place of all that was set in it before. */
static bool override_group(struct settings *settings, const struct setting *group, const char *text,
                           struct error *error) {
    const char *prefix = arena_format(settings->arena, "%s.", group->key);
    int kept = 0;
    for (int i = 0; i < settings->count; i++)
        if (!starts_with(settings->items[i].key, prefix))
            settings->items[kept++] = settings->items[i];
    settings->count = kept;

    struct settings members = {.arena = settings->arena};
    if (!settings_read(&members, group->place, arena_format(settings->arena, "group = %s", text),
                       group->order, error))
        return false;
    for (int i = 0; i < members.count; i++) {
        struct setting member = members.items[i];
        const char *rest = member.key + strcspn(member.key, ".");
        member.key = arena_format(settings->arena, "%s%s", group->key, rest);
        settings_add(settings, member);
    }
    return true;
}

bool settings_override(struct settings *settings, const char *assignment, int order,
                       struct error *error) {
    struct arena *arena = settings->arena;
    size_t key_length = strcspn(assignment, "=");
    char *key = trimmed(arena, assignment, key_length);
    if (!*key || !assignment[key_length])
        return FAIL(error, EXIT_BAD_INPUT, "--set %.200s: write KEY=VALUE, as in --set grid.nx=128",
                    assignment);
    make_lower_case(key);
    struct setting setting = {
        .key = key, .place = arena_format(arena, "--set %.200s", key), .order = order};

    const struct key *row = key_find(key);
    bool is_path = row && key_is_path(row);
    char *text = arena_format(arena, "%s", assignment + key_length + 1);
    if (!is_path && text[strspn(text, " \t\n")] == '{')
        return override_group(settings, &setting, text, error);
    for (char *c = text; *c; c++) {
        if (!is_path && space_length(c) == 1)
            *c = ' ';
        if (is_control(*c))
            return FAIL(error, EXIT_BAD_INPUT, "%s: a control character in the value",
                        setting.place);
    }
    if (!is_path)
        text = trimmed(arena, text, strlen(text));
    if (!*text)
        return FAIL(error, EXIT_BAD_INPUT, "%s: a value is missing after =", setting.place);

    setting.is_reset = strcasecmp(text, "default") == 0 && !(row && row->type == KEY_DIRECTORY);
    setting.value = value_from_words(arena, text, row ? key_is_list(row) : false);
    settings_add(settings, setting);
    return true;
}
