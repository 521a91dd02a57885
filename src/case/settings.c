#include "case/settings.h"

#include <libconfig.h>
#include <string.h>

#include "base/characters.h"
#include "case/keys.h"
#include "case/syntax.h"

struct reading {
    struct settings *settings;
    struct tidy_text tidy;
    int next_name, order;
    struct error *error;
};

void settings_add(struct settings *settings, struct setting setting) {
    if (!setting.is_group)
        setting.key = key_spelled_out(settings->arena, setting.key);
    settings->items =
        arena_extend(settings->arena, settings->items, settings->count, sizeof setting);
    settings->items[settings->count++] = setting;
}

static bool add_item(struct arena *arena, struct value *value, const config_setting_t *node) {
    const char *item = config_setting_get_string(node);
    if (!item)
        return false;
    value->items = arena_extend(arena, value->items, value->count, sizeof item);
    value->items[value->count++] = arena_format(arena, "%s", item);
    return true;
}

static bool add_items(struct arena *arena, struct value *value, const config_setting_t *list) {
    for (int i = 0; i < config_setting_length(list); i++)
        if (!add_item(arena, value, config_setting_get_elem(list, i)))
            return false;
    return true;
}

static bool read_value(struct arena *arena, struct value *value, const config_setting_t *node) {
    value->is_list = config_setting_is_list(node);
    if (!value->is_list)
        return add_item(arena, value, node);
    const config_setting_t *row = config_setting_get_elem(node, 0);
    value->columns = row ? config_setting_length(row) : 0;
    if (!value->columns)
        return add_items(arena, value, node);
    for (int i = 0; (row = config_setting_get_elem(node, i)); i++)
        if (!config_setting_is_list(row) || config_setting_length(row) != value->columns ||
            !add_items(arena, value, row))
            return false;
    return true;
}

static bool read_group(struct reading *r, const config_setting_t *group, const char *prefix) {
    struct arena *arena = r->settings->arena;
    for (int i = 0; i < config_setting_length(group); i++) {
        const config_setting_t *node = config_setting_get_elem(group, i);
        const struct token *name = &r->tidy.names[r->next_name++];
        char *key = arena_format(arena, "%s%s", prefix, name->spelling);
        make_lower_case(key);
        struct setting setting = {.key = key,
                                  .is_group = config_setting_is_group(node),
                                  .place = position_text(arena, &name->position),
                                  .file = name->position.line ? name->position.file : NULL,
                                  .order = r->order};
        if (!setting.is_group && !read_value(arena, &setting.value, node))
            return FAIL(r->error, EXIT_BAD_INPUT,
                        "%s: the list of %s must hold plain values, or lists of one length",
                        setting.place, key);
        settings_add(r->settings, setting);
        if (setting.is_group && !read_group(r, node, arena_format(arena, "%s.", key)))
            return false;
    }
    return true;
}

/* After the tidying pass, all that libconfig can object to is a name that stands twice. */
static bool refuse(const struct reading *r, const config_t *config) {
    struct arena *arena = r->settings->arena;
    int line = config_error_line(config);
    const struct token *name =
        &r->tidy.names[line >= 1 && line <= r->tidy.line_count ? line - 1 : 0];
    const char *cause = config_error_text(config);
    if (starts_with(cause, "duplicate"))
        cause =
            arena_format(arena, "%s is given twice (letter case does not count)", name->spelling);
    return FAIL(r->error, EXIT_BAD_INPUT, "%s: %s%s", position_text(arena, &name->position), cause,
                excerpt(arena, name->position.text, name->position.at));
}

bool settings_read(struct settings *settings, const char *name, const char *text, int order,
                   struct error *error) {
    struct reading reading = {.settings = settings, .order = order, .error = error};
    struct position start = {.file = name, .line = order == 0, .text = text, .at = text};
    if (!tidy(settings->arena, start, &reading.tidy, error))
        return false;
    config_t config;
    config_init(&config);
    bool was_read = config_read_string(&config, reading.tidy.text.chars)
                        ? read_group(&reading, config_root_setting(&config), "")
                        : refuse(&reading, &config);
    config_destroy(&config);
    return was_read;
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
    text_add(&text, "%s", value->columns ? "))" : value->is_list ? ")" : "");
    return text.chars;
}
