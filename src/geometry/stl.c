/* STL files, binary and ASCII. Their normals are not read: too many programs get them wrong. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/characters.h"
#include "geometry/triangles.h"

enum { HEADER_BYTES = 84, RECORD_BYTES = 50, SNIFFED_BYTES = 512 };

static uint32_t little_endian(const unsigned char *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* A binary header may begin with "solid" too, but its count has a byte that no text has. */
static bool is_binary(FILE *stream, int64_t bytes) {
    unsigned char start[SNIFFED_BYTES];
    rewind(stream);
    size_t length = fread(start, 1, sizeof start, stream);
    rewind(stream);
    bool binary = false;
    for (size_t i = HEADER_BYTES - 4; i < length; i++)
        binary |= start[i] < '\t' || start[i] == 0xff;
    return binary && bytes >= HEADER_BYTES;
}

bool looks_like_stl(FILE *stream, int64_t bytes) {
    struct words words = {.stream = stream};
    bool looks =
        is_binary(stream, bytes) || (words_next(&words) && starts_with(words.last, "solid"));
    rewind(stream);
    return looks;
}

static bool check_count(int64_t count, struct error *error) {
    return count <= MAX_TRIANGLES ||
           FAIL(error, EXIT_BAD_INPUT, "it has more than %d triangles", MAX_TRIANGLES);
}

/* Some programs fill the last block with zeros. */
static bool is_padded_after(FILE *stream, int64_t count) {
    int byte = 0;
    fseeko(stream, HEADER_BYTES + count * RECORD_BYTES, SEEK_SET);
    while (byte == 0)
        byte = getc_unlocked(stream);
    fseeko(stream, HEADER_BYTES, SEEK_SET);
    return byte == EOF;
}

static bool read_binary(FILE *stream, int64_t bytes, struct triangles *triangles,
                        struct error *error) {
    unsigned char record[HEADER_BYTES];
    if (fread(record, HEADER_BYTES, 1, stream) != 1)
        return FAIL(error, EXIT_BAD_INPUT, "its header cannot be read");
    int64_t count = little_endian(record + HEADER_BYTES - 4);
    int64_t held = (bytes - HEADER_BYTES) / RECORD_BYTES;
    /* A program that writes to a pipe cannot go back to fill in the count. */
    if (count == 0 && HEADER_BYTES + held * RECORD_BYTES == bytes)
        count = held;
    bool is_damaged = count > held || (count < held && !is_padded_after(stream, count));
    if (is_damaged && (!memcmp(record, "\xff\xfe", 2) || !memcmp(record, "\xfe\xff", 2)))
        return FAIL(error, EXIT_BAD_INPUT, "it is UTF-16 text: save it as UTF-8");
    if (is_damaged)
        return FAIL(error, EXIT_BAD_INPUT,
                    "its header promises %" PRId64 " triangles, but its %" PRId64
                    " bytes hold %" PRId64 ": it is %s, or no STL file",
                    count, bytes, held, count > held ? "truncated" : "damaged");
    if (!check_count(count, error))
        return false;
    for (int64_t index = 0; index < count; index++) {
        if (fread(record, RECORD_BYTES, 1, stream) != 1)
            return FAIL(error, EXIT_BAD_INPUT, "triangle %" PRId64 " cannot be read", index + 1);
        struct triangle triangle;
        for (size_t number = 0; number < 9; number++) {
            uint32_t bits = little_endian(record + sizeof(float) * (3 + number));
            float value;
            memcpy(&value, &bits, sizeof value);
            if (!isfinite(value))
                return FAIL(error, EXIT_BAD_INPUT,
                            "triangle %" PRId64 " has a coordinate that is not finite", index + 1);
            triangle.corner[number / 3][number % 3] = (double)value;
        }
        if (!LIST_APPEND(triangles->each, triangles->count, triangle, error))
            return false;
    }
    return true;
}

static bool is_word(const struct words *words, const char *word) {
    return strcmp(words->last, word) == 0;
}

static bool refuse(const struct words *words, const char *expected, struct error *error) {
    if (feof(words->stream))
        return FAIL(error, EXIT_BAD_INPUT,
                    "it is truncated: it ends in line %" PRId64 ", without endsolid", words->line);
    char shown[32] = "";
    for (size_t i = 0; i < sizeof shown - 1 && words->last[i]; i++)
        shown[i] = (char)(words->last[i] > ' ' && words->last[i] <= '~' ? words->last[i] : '?');
    return FAIL(error, EXIT_BAD_INPUT, "line %" PRId64 " has \"%s\" where %s should be",
                words->line, shown, expected);
}

/* Rounded as in a binary file, so that both kinds give one surface. */
static bool read_coordinate(struct words *words, double *value) {
    if (!words_next(words) || !words_number(words, value) || fabs(*value) > (double)FLT_MAX)
        return false;
    *value = (double)(float)*value;
    return true;
}

/* From the word "facet" to "endfacet". */
static bool read_facet(struct words *words, struct triangle *triangle, struct error *error) {
    enum { MOST_WORDS_OF_NORMAL = 10 };
    for (int i = 0; i < MOST_WORDS_OF_NORMAL && !is_word(words, "loop"); i++)
        words_next(words);
    if (!is_word(words, "loop"))
        return refuse(words, "outer loop", error);
    for (int corner = 0; corner < 3; corner++) {
        if (!words_next(words) || !is_word(words, "vertex"))
            return refuse(
                words, corner > 0 ? "vertex, after three numbers with decimal points," : "vertex",
                error);
        for (int axis = 0; axis < 3; axis++)
            if (!read_coordinate(words, &triangle->corner[corner][axis]))
                return refuse(words, "a finite number", error);
    }
    if (!words_next(words) || !is_word(words, "endloop"))
        return refuse(words, "endloop, after three corners with decimal points,", error);
    return (words_next(words) && is_word(words, "endfacet")) || refuse(words, "endfacet", error);
}

static bool read_text(FILE *stream, struct triangles *triangles, struct error *error) {
    struct words words = {.stream = stream};
    words_next(&words);
    do {
        if (!starts_with(words.last, "solid"))
            return refuse(&words, "solid", error);
        for (words_next_line(&words); is_word(&words, "facet"); words_next(&words)) {
            struct triangle triangle;
            if (!read_facet(&words, &triangle, error) ||
                !check_count(triangles->count + 1, error) ||
                !LIST_APPEND(triangles->each, triangles->count, triangle, error))
                return false;
        }
        if (!starts_with(words.last, "endsolid") && !is_word(&words, "end"))
            return refuse(&words, "facet or endsolid", error);
        words_next_line(&words);
    } while (words.last[0]);
    return true;
}

bool stl_read(FILE *stream, int64_t bytes, struct triangles *triangles, struct error *error) {
    return is_binary(stream, bytes) ? read_binary(stream, bytes, triangles, error)
                                    : read_text(stream, triangles, error);
}
