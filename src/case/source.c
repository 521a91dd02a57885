#include "case/source.h"

#include <string.h>

const struct entry *entry_find(const struct case_source *source, const char *name) {
    for (int i = 0; i < source->entry_count; i++)
        if (strcmp(source->entries[i].name, name) == 0)
            return &source->entries[i];
    return NULL;
}

bool is_given(const struct case_source *source, const char *name) {
    const struct entry *entry = entry_find(source, name);
    return entry && entry->setting;
}

/* How many groups two dotted keys are both in. */
static int shared_groups(const char *a, const char *b) {
    int count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '.';
    return count;
}

static void close_groups(struct text *text, int *depth, int target) {
    while (*depth > target)
        text_add(text, "%*s};\n", 4 * --*depth, "");
}

const char *write_resolved(struct case_source *source) {
    struct text text = {.arena = &source->arena};
    text_add(&text, "# The resolved case, with defaults and --set filled in.\n");
    int depth = 0;
    for (int i = 0; i < source->entry_count; i++) {
        const struct entry *entry = &source->entries[i];
        close_groups(&text, &depth, i > 0 ? shared_groups(entry[-1].name, entry->name) : 0);
        const char *part = entry->name;
        for (int level = 0; strchr(part, '.'); level++) {
            int length = (int)strcspn(part, ".");
            if (level == depth)
                text_add(&text, "%*s%.*s = {\n", 4 * depth++, "", length, part);
            part += length + 1;
        }
        text_add(&text, "%*s%s = %s;\n", 4 * depth, "", part,
                 value_text(text.arena, &entry->value, entry->is_path));
    }
    close_groups(&text, &depth, 0);
    return text.chars;
}
