/* The tokens of a case file and of the files that it includes, without comments and spaces. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "case/bounds.h"

/* Any other token is the punctuation character itself. */
enum { TOKEN_END = 0, TOKEN_NAME = 256, TOKEN_NUMBER, TOKEN_STRING };

struct position {
    const char *file;
    int line; /* 0 where the text is not from a file */
    const char *text, *at;
};

struct token {
    int kind;
    const char *spelling; /* a string's is without its quotes, and keeps its escapes */
    struct position position;
};

struct scanner {
    struct arena *arena;
    struct error *error;
    struct token token; /* the current one */
    struct position files[MAX_INCLUDE_DEPTH + 1];
    int depth, include_count;
    size_t total_bytes;
};

bool scanner_advance(struct scanner *scanner);

/* "channel.cfg:12" */
const char *position_text(struct arena *arena, const struct position *position);

void scanner_refuse(struct scanner *scanner, const struct position *position, const char *cause);
#define REFUSE_AT(scanner, position, ...)                                                          \
    (scanner_refuse(scanner, position, arena_format((scanner)->arena, __VA_ARGS__)), false)
