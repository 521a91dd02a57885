#include "io/old_rows.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/console.h"
#include "io/files.h"
#include "physics/clock.h"

enum { MOST_CELLS = 1024 };

struct table {
    const struct name_list *columns;
    int64_t limit, last_step;
    int width;             /* of its header; 0 until that is found */
    int place[MOST_CELLS]; /* where it has each of `columns`, or -1 */
    off_t kept_bytes;
    bool has_our_header, is_edited;
};

/* Without quotes, blanks or a byte-order mark. Between semicolons or tabs, commas are decimal. */
static int split(struct table *table, char *line, char **cells) {
    bool has_commas = !strpbrk(line, ";\t");
    int count = 1;
    char *to = cells[0] = line;
    for (const char *from = line; *from && *from != '\n'; from++) {
        if (strchr(has_commas ? "," : ";\t", *from) && count < MOST_CELLS) {
            *to++ = '\0';
            cells[count++] = to;
        } else if (isgraph((unsigned char)*from) && *from != '"') {
            *to++ = *from == ',' ? '.' : *from;
        } else {
            table->is_edited = true;
        }
    }
    *to = '\0';
    table->is_edited |= !has_commas;
    return count;
}

static void read_header(struct table *table, char **cells, int count) {
    int known = 0, in_place = 0;
    for (int column = 0; column < table->columns->count; column++) {
        int place = count - 1;
        while (place >= 0 && strcmp(cells[place], table->columns->names[column]) != 0)
            place--;
        table->place[column] = place;
        known += place >= 0;
        in_place += place == column;
    }
    table->width = table->place[HISTORY_STEP] >= 0 ? count : 0;
    table->has_our_header = in_place == table->columns->count;
    table->is_edited |= known < count || table->width == 0;
}

static bool is_number(const char *cell) {
    char *end;
    strtod(cell, &end);
    return end > cell && !*end;
}

static bool is_plain_step(const char *cell) {
    return !cell[strspn(cell, "0123456789")];
}

/* Returns whether the row stays. */
static bool read_row(struct table *table, char **cells, int count, bool is_ended, FILE *copy) {
    /* A kill or a power cut can leave the start of a row, or zeros, at the end. */
    if (!is_ended && count <= table->width && is_plain_step(cells[0]) &&
        (count < table->width || strtod(cells[0], NULL) > (double)table->limit))
        return false;
    const char *text = count == table->width ? cells[table->place[HISTORY_STEP]] : "";
    double step = is_number(text) ? strtod(text, NULL) : (double)NAN;
    table->is_edited |= !is_ended || !is_plain_step(text) || !(step >= 0);
    if (!(step >= 0 && step <= (double)table->limit))
        return false;
    table->last_step = (int64_t)fmax(step, (double)table->last_step);
    if (copy)
        fprintf(copy, "%.0f", step);
    for (int column = 1; column < table->columns->count; column++) {
        int place = table->place[column];
        bool has_value = place >= 0 && is_number(cells[place]);
        table->is_edited |= place >= 0 && !has_value;
        if (copy)
            fprintf(copy, ",%s%s", has_value ? cells[place] : "nan",
                    column + 1 < table->columns->count ? "" : "\n");
    }
    return true;
}

/* Writes the rows that stay to `copy`, if there is one. Returns 0, or an errno. */
static int read_table(struct table *table, const char *path, FILE *copy) {
    FILE *stream = fopen(path, "r");
    if (!stream)
        return errno == ENOENT ? 0 : errno;
    char *line = NULL, *cells[MOST_CELLS];
    size_t size = 0;
    off_t start = 0;
    table->width = 0;
    for (ssize_t length; (length = getline(&line, &size, stream)) > 0; start += length) {
        bool is_ended = line[length - 1] == '\n', is_header = table->width == 0;
        table->is_edited |= is_ended ? strlen(line) < (size_t)length : is_header;
        int count = split(table, line, cells);
        if (is_header)
            read_header(table, cells, count);
        if (is_header || read_row(table, cells, count, is_ended, copy)) {
            table->is_edited |= table->kept_bytes < start;
            table->kept_bytes = start + length;
        }
    }
    int cause = feof(stream) ? 0 : errno;
    free(line);
    fclose(stream);
    return cause;
}

static int write_anew(struct table table, const char *path) {
    FILE *copy = fopen(path_temporary(path).text, "w");
    if (!copy)
        return errno;
    const struct name_list *columns = table.columns;
    for (int i = 0; i < columns->count; i++)
        fprintf(copy, "%s%c", columns->names[i], i + 1 < columns->count ? ',' : '\n');
    int unread = read_table(&table, path, copy), unwritten = stream_close(copy);
    return unread ? unread : unwritten;
}

static int set_aside(const char *path) {
    struct path aside;
    int index = 0;
    do
        snprintf(aside.text, sizeof aside.text, "%s.edited%d", path, index++);
    while (file_exists(aside.text));
    if (rename(path, aside.text) != 0)
        return errno;
    console_warn(
        "%s has been edited, and is kept as %s. The run goes on from the rows that it can read",
        shown_path(path).text, shown_path(aside.text).text);
    return 0;
}

bool old_rows_keep(const char *path, const struct name_list *columns, int64_t *last_step,
                   struct error *error) {
    struct table table = {.columns = columns, .limit = *last_step, .last_step = -1};
    int cause = read_table(&table, path, NULL);
    *last_step = table.last_step;
    if (cause != 0)
        return file_failure(error, "read", path, cause);
    if (table.has_our_header && !table.is_edited)
        return truncate(path, table.kept_bytes) == 0 || file_failure(error, "write", path, errno);
    cause = write_anew(table, path);
    if (cause == 0 && table.is_edited)
        cause = set_aside(path);
    if (cause == 0)
        return file_publish(path, error);
    unlink(path_temporary(path).text);
    return file_failure(error, "write", path, cause);
}
