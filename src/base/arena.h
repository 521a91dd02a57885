/* Memory and strings that last as long as a case and are freed together. The input limits keep
 * the total small; if even that is not there, the process ends with EXIT_DEVICE. */
#pragma once

#include <stddef.h>

struct arena {
    struct arena_block *last;
};

void *arena_zeroed(struct arena *arena, size_t size);
char *arena_copy(struct arena *arena, const char *text, size_t length);
/* Returns `items`, or a larger copy, with room for one more. Begin with NULL and 0. */
void *arena_extend(struct arena *arena, void *items, size_t count, size_t item_size);
#define ARENA_APPEND(arena, items, count, item)                                                    \
    ((items) = arena_extend(arena, items, count, sizeof *(items)), (items)[(count)++] = (item))
void arena_free(struct arena *arena);

/* A string that grows. `chars` is NULL until something is added. */
struct text {
    struct arena *arena;
    char *chars;
    size_t length, capacity;
};

/* Returns the whole text. */
char *text_add(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define arena_format(owner, ...) text_add(&(struct text){.arena = (owner)}, __VA_ARGS__)
