#include "io/variable.h"

#include <math.h>
#include <strings.h>

#include "io/h5_virtual.h"

#define NETCDF_FLOAT_FILL 9.9692099683868690e36

static double with_sign_as_meant(const struct variable *variable, double stored) {
    return stored < variable->lowest                     ? stored + variable->span
           : stored >= variable->lowest + variable->span ? stored - variable->span
                                                         : stored;
}

/* Negative, with an error, unless the attribute is absent or holds up to `most` numbers. */
static int get_numbers(const struct variable *variable, const char *attribute, double *numbers,
                       int most, struct error *error) {
    if (H5Aexists(variable->array.id, attribute) == 0)
        return 0;
    int count = h5_get_numbers(variable->array.id, attribute, H5T_NATIVE_DOUBLE, numbers, most);
    if (count < 0)
        error_record(error, EXIT_BAD_INPUT, "the %s of %s in %s is not a number, or is too many",
                     attribute, variable->name, variable->path);
    return count;
}

/* A mark in double precision, such as 1e20, also stands for the float nearest to it. */
static void add_marks(struct variable *variable, bool is_float32, struct error *error) {
    static const struct {
        const char *name;
        int most, first_side, other_side;
    } attributes[] = {{"_FillValue", 1, 0, 0},
                      {"missing_value", MAX_MARKS / 2, 0, 0},
                      {"valid_min", 1, -1, 0},
                      {"valid_max", 1, 1, 0},
                      {"valid_range", 2, -1, 1}};
    for (size_t a = 0; a < sizeof attributes / sizeof *attributes; a++) {
        double numbers[MAX_MARKS];
        int count = get_numbers(variable, attributes[a].name, numbers, attributes[a].most, error);
        for (int i = 0; i < count; i++)
            variable->marks[variable->mark_count++] = (struct mark){
                is_float32 ? (double)(float)numbers[i] : with_sign_as_meant(variable, numbers[i]),
                i == 0 ? attributes[a].first_side : attributes[a].other_side, attributes[a].name};
    }
}

bool variable_open(struct variable *variable, hid_t file, const char *path, const char *name,
                   struct error *error) {
    *variable = (struct variable){.path = path, .name = name, .scale = 1};
    if (!h5_open_array(file, name, &variable->array))
        return FAIL(error, EXIT_BAD_INPUT, "%s in %s is not an array of numbers, or is damaged",
                    name, path);
    if (!h5_check_sources(variable->array.id, 0, error))
        return false;
    hid_t type = H5Dget_type(variable->array.id);
    bool is_float = H5Tget_class(type) == H5T_FLOAT, is_signed = H5Tget_sign(type) == H5T_SGN_2;
    double span = ldexp(1, (int)H5Tget_precision(type));
    H5Tclose(type);
    struct h5_word is_unsigned = h5_get_word(file, name, "_Unsigned");
    if (!is_float && is_unsigned.text[0]) {
        if (strcasecmp(is_unsigned.text, "true") != 0 && strcasecmp(is_unsigned.text, "false") != 0)
            return FAIL(error, EXIT_BAD_INPUT,
                        "the _Unsigned of %s in %s is not \"true\" or \"false\"", name, path);
        variable->span = span;
        variable->lowest = strcasecmp(is_unsigned.text, "true") == 0 ? 0 : -span / 2;
    }
    /* NetCDF leaves this in cells that were masked or never written. Other files may well mean
     * such an integer. */
    double fill = is_float ? NETCDF_FLOAT_FILL : is_signed ? 1 - span / 2 : span - 1;
    if (is_float ||
        (H5Aexists(file, "_NCProperties") > 0 && H5Aexists(variable->array.id, "_FillValue") == 0))
        variable->marks[variable->mark_count++] =
            (struct mark){with_sign_as_meant(variable, fill), 0, "default _FillValue"};
    add_marks(variable, is_float && variable->array.precision == PRECISION_SINGLE, error);
    get_numbers(variable, "scale_factor", &variable->scale, 1, error);
    get_numbers(variable, "add_offset", &variable->offset, 1, error);
    variable->step = is_float || variable->scale == 1 ? 0 : fabs(variable->scale);
    return !failed(error);
}

static bool refuse_missing(const struct variable *variable, const struct h5_part *part,
                           hsize_t place, double value, const struct mark *mark,
                           struct error *error) {
    char index[MAX_RANK * 24] = "";
    hsize_t stride = h5_part_size(&variable->array, part);
    for (int d = 0, length = 0; d < variable->array.rank; d++) {
        stride /= part->count[d];
        unsigned long long along = part->start[d] + place / stride % part->count[d];
        length += snprintf(index + length, sizeof index - length, "%s%llu", d ? ", " : "", along);
    }
    return FAIL(error, EXIT_BAD_INPUT, "%s[%s] in %s is a missing value: %g is %s its %s",
                variable->name, index, variable->path, value,
                mark->side < 0   ? "below"
                : mark->side > 0 ? "above"
                                 : "marked by",
                mark->source);
}

bool variable_read(const struct variable *variable, const struct h5_part *part, double *values,
                   struct error *error) {
    if (!h5_read_part(&variable->array, part, H5T_NATIVE_DOUBLE, values)) {
        hid_t creation = H5Dget_create_plist(variable->array.id);
        bool lacks_filter = H5Pall_filters_avail(creation) == 0;
        H5Pclose(creation);
        return FAIL(error, EXIT_FILE, "cannot read %s in %s: %s", variable->name, variable->path,
                    lacks_filter ? "this HDF5 lacks its compression filter; use zlib (gzip)"
                                 : "it is damaged");
    }
    hsize_t size = h5_part_size(&variable->array, part);
    for (hsize_t i = 0; i < size; i++) {
        double value = with_sign_as_meant(variable, values[i]);
        for (int m = 0; m < variable->mark_count; m++) {
            const struct mark *mark = &variable->marks[m];
            bool is_at_mark = value == mark->value || (isnan(value) && isnan(mark->value));
            if (mark->side ? mark->side * value > mark->side * mark->value : is_at_mark)
                return refuse_missing(variable, part, i, value, mark, error);
        }
        values[i] = value * variable->scale + variable->offset;
    }
    return true;
}
