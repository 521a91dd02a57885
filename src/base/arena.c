#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

struct arena_block {
    struct arena_block *previous;
    max_align_t data[];
};

void *arena_zeroed(struct arena *arena, size_t size) {
    struct arena_block *block = calloc(1, sizeof *block + size);
    if (!block) {
        fputs("cfdsim: too little memory to read the case\n", stderr);
        exit(EXIT_DEVICE);
    }
    block->previous = arena->last;
    arena->last = block;
    return block->data;
}

char *arena_copy(struct arena *arena, const char *text, size_t length) {
    return memcpy(arena_zeroed(arena, length + 1), text, length);
}

void *arena_extend(struct arena *arena, void *items, size_t count, size_t item_size) {
    if (count == 0)
        return arena_zeroed(arena, item_size);
    bool is_full = (count & (count - 1)) == 0; /* capacities are powers of two */
    if (!is_full)
        return items;
    return memcpy(arena_zeroed(arena, 2 * count * item_size), items, count * item_size);
}

void arena_free(struct arena *arena) {
    struct arena_block *block = arena->last;
    arena->last = NULL; /* first, since the arena may lie in one of its own blocks */
    while (block) {
        struct arena_block *previous = block->previous;
        free(block);
        block = previous;
    }
}

char *text_add(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!text->chars || text->length + length >= text->capacity) {
        text->capacity = 2 * text->length + length + 1;
        char *larger = arena_zeroed(text->arena, text->capacity);
        text->chars = text->chars ? memcpy(larger, text->chars, text->length) : larger;
    }
    va_start(arguments, format);
    vsnprintf(text->chars + text->length, length + 1, format, arguments);
    va_end(arguments);
    text->length += length;
    return text->chars;
}
