/* The resolved case. Values keep the user's text, which reads back to the same bits and still
 * follows the constants. */
#include <string.h>

#include "case/source.h"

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

const char *write_resolved(const struct sim_case *sim) {
    struct case_source *source = sim->source;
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
                 value_text(text.arena, &entry->value, entry->key && key_is_path(entry->key)));
    }
    close_groups(&text, &depth, 0);
    return text.chars;
}
