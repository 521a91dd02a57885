#include "case/case.h"

#include <stdarg.h>
#include <string.h>

#include "base/characters.h"
#include "case/encoding.h"
#include "case/source.h"

static struct sim_case *create(const char *name) {
    struct arena arena = {0};
    struct sim_case *sim = arena_zeroed(&arena, sizeof *sim);
    sim->source = arena_zeroed(&arena, sizeof *sim->source);
    sim->path = arena_format(&arena, "%s", name);
    sim->source->arena = arena;
    sim->source->settings.arena = &sim->source->arena;
    return sim;
}

void case_free(struct sim_case *sim) {
    if (sim)
        arena_free(&sim->source->arena);
}

/* What the file alone uses may be left idle by --set. If the file is no whole case without --set,
 * that cannot be told, and all its settings that suit the model are let be. */
static void excuse_file_settings(struct sim_case *sim) {
    struct error incomplete = {0};
    if (resolve(sim, 0, &incomplete))
        return;
    const struct settings *settings = &sim->source->settings;
    for (int i = 0; i < settings->count; i++) {
        struct setting *setting = &settings->items[i];
        const struct key *key = key_find(setting->key);
        setting->seen |= setting->order == 0 && key && is_for_model(key->models, sim->model);
    }
}

static bool build(struct sim_case *sim, const char *text, const char *const *overrides,
                  int override_count, struct error *error) {
    struct settings *settings = &sim->source->settings;
    if (!settings_read(settings, sim->path, text, 0, error))
        return false;
    for (int i = 0; i < override_count; i++)
        if (!settings_override(settings, overrides[i], i + 1, error))
            return false;
    if (settings->count == override_count && override_count <= 1) /* one may be --output */
        return FAIL(error, EXIT_BAD_INPUT, "%s: the case file is empty", sim->path);
    if (!check_known(sim, error))
        return false;
    if (override_count > 0)
        excuse_file_settings(sim);
    if (!resolve(sim, override_count, error) || !check_case(sim, error) ||
        !check_all_used(sim, error))
        return false;
    sim->source->resolved_text = write_resolved(sim);
    return true;
}

/* `text` is NULL if it could not be read. */
static struct sim_case *finish(struct sim_case *sim, const char *text, const char *problem,
                               const char *const *overrides, int override_count,
                               struct error *error) {
    if (!text)
        error_record(error, EXIT_BAD_INPUT, "%s: cannot read the case file: %s", sim->path,
                     problem);
    else if (build(sim, text, overrides, override_count, error))
        return sim;
    case_free(sim);
    return NULL;
}

struct sim_case *case_load(const char *path, const char *const *overrides, int override_count,
                           struct error *error) {
    struct sim_case *sim = create(path);
    const char *problem = NULL, *text = read_text_file(&sim->source->arena, path, &problem);
    return finish(sim, text, problem, overrides, override_count, error);
}

struct sim_case *case_parse(const char *name, const char *text, const char *const *overrides,
                            int override_count, struct error *error) {
    struct sim_case *sim = create(name);
    const char *problem = NULL;
    text = decode_text(&sim->source->arena, text, strlen(text), &problem);
    return finish(sim, text, problem, overrides, override_count, error);
}

const char *case_resolved_text(const struct sim_case *sim) {
    return sim->source->resolved_text;
}

const struct entry *entry_find(const struct sim_case *sim, const char *name) {
    for (int i = 0; i < sim->source->entry_count; i++)
        if (strcmp(sim->source->entries[i].name, name) == 0)
            return &sim->source->entries[i];
    return NULL;
}

bool is_given(const struct sim_case *sim, const char *name) {
    const struct entry *entry = entry_find(sim, name);
    return entry && entry->setting;
}

const struct setting *setting_in_force(const struct sim_case *sim, const char *name) {
    const struct settings *settings = &sim->source->settings;
    for (int i = settings->count - 1; i >= 0; i--)
        if (strcmp(settings->items[i].key, name) == 0)
            return settings->items[i].is_reset ? NULL : &settings->items[i];
    return NULL;
}

const char *case_locate(const struct sim_case *sim, const char *name) {
    const struct entry *entry = entry_find(sim, name);
    const struct setting *setting = entry ? entry->setting : setting_in_force(sim, name);
    if (setting)
        return setting->place;
    const char *place = sim->path;
    const struct settings *settings = &sim->source->settings;
    for (int i = 0; i < settings->count; i++) {
        const struct setting *group = &settings->items[i];
        if (group->is_group && starts_with(name, group->key) && name[strlen(group->key)] == '.')
            place = group->place;
    }
    return place;
}

void refuse_key(const struct sim_case *sim, const char *name, struct error *error,
                const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_record(error, EXIT_BAD_INPUT, "%s: %s", case_locate(sim, name), cause);
}
