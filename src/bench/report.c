#include "bench/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/version.h"
#include "io/json.h"
#include "parallel/ranks.h"

#define TEXT_COLUMNS "%-21s %-32s"

/* NaN where a figure does not apply. */
struct rates {
    double ns_per_cell_step, gb_per_s, share_of_copy, gflop_per_s, flops_per_cell_step,
        seconds_per_time;
};

static double ratio(double a, double b) {
    return a > 0 && b > 0 ? a / b : (double)NAN;
}

static struct rates rates_of(const struct report *report, const struct bench_result *result) {
    double bytes_per_second = ratio(result->bytes, result->seconds);
    return (struct rates){1e9 * ratio(result->seconds, result->cell_steps),
                          1e-9 * bytes_per_second,
                          ratio(bytes_per_second, report->copy_bytes_per_second),
                          1e-9 * ratio(result->flops, result->seconds),
                          ratio(result->flops, result->cell_steps),
                          ratio(result->seconds, result->flow_time)};
}

static bool all_passed(const struct bench_result *result) {
    for (int i = 0; i < result->check_count; i++)
        if (!bench_check_passed(&result->checks[i]))
            return false;
    return true;
}

static void print_column(int width, int decimals, double value, const char *suffix) {
    char text[32] = "-";
    if (!isnan(value))
        snprintf(text, sizeof text, "%.*f%s", decimals, value, suffix);
    printf(" %*s", width, text);
}

/* Enough for three significant digits. */
static int decimals_for(double value) {
    return value > 0 && value < 100 ? 2 - (int)floor(log10(value)) : 0;
}

static void print_text(const struct bench_result *result, struct rates rates) {
    if (result->skipped[0]) {
        printf(" skipped: %s\n", result->skipped);
        return;
    }
    double time = result->seconds * (result->seconds < 1e-3 ? 1e6 : 1e3);
    print_column(9, decimals_for(time), time, result->seconds < 1e-3 ? " us" : " ms");
    print_column(9, decimals_for(rates.ns_per_cell_step), rates.ns_per_cell_step, "");
    print_column(7, decimals_for(rates.gb_per_s), rates.gb_per_s, "");
    print_column(7, 0, 100 * rates.share_of_copy, "%");
    print_column(7, decimals_for(rates.gflop_per_s), rates.gflop_per_s, "");
    print_column(5, 0, rates.flops_per_cell_step, "");
    puts(all_passed(result) ? "  ok" : "  WRONG");
}

static void print_number(const char *name, double value) {
    if (isfinite(value))
        printf(", \"%s\": %.6g", name, value);
    else
        printf(", \"%s\": null", name);
}

static void print_json(const struct bench_result *result, struct rates rates) {
    if (result->skipped[0]) {
        printf(", \"status\": \"skipped\", \"reason\": \"%s\"}", result->skipped);
        return;
    }
    printf(", \"status\": \"%s\"", all_passed(result) ? "ok" : "wrong");
    print_number("seconds", result->seconds);
    print_number("ns_per_cell_step", rates.ns_per_cell_step);
    print_number("seconds_per_time", rates.seconds_per_time);
    print_number("bytes", result->bytes);
    print_number("gb_per_s", rates.gb_per_s);
    print_number("share_of_copy", rates.share_of_copy);
    print_number("flops_per_cell_step", rates.flops_per_cell_step);
    print_number("gflop_per_s", rates.gflop_per_s);
    print_number("upwind_fraction", result->upwind_fraction);
    printf(", \"checks\": [");
    for (int i = 0; i < result->check_count; i++) {
        printf("%s{\"against\": \"%s\"", i > 0 ? ", " : "", result->checks[i].against);
        print_number("error", result->checks[i].error);
        print_number("tolerance", result->checks[i].tolerance);
        printf("}");
    }
    printf("]}");
}

void report_begin(const struct report *report, const struct device *device) {
    if (!is_first_rank())
        return;
    bool is_gpu = device->kind == DEVICE_GPU;
    if (report->json) {
        char name[JSON_ESCAPED_SIZE(sizeof device->name)];
        json_escape(device->name, name);
        printf("{\"cfdsim_version\": \"" CFDSIM_VERSION "\", \"device\": \"%s\", "
               "\"device_name\": \"%s\", \"ranks\": %d, \"benchmarks\": [",
               is_gpu ? "gpu" : "cpu", name, ranks()->count);
        return;
    }
    printf("cfdsim " CFDSIM_VERSION " on the %s: %s", is_gpu ? "GPU" : "CPU", device->name);
    if (has_other_ranks())
        printf(", for each of %d ranks", ranks()->count);
    puts("\n");
    printf(TEXT_COLUMNS " %9s %9s %7s %7s %7s %5s  %s\n", "name", "work", "time", "ns/cell", "GB/s",
           "of copy", "GFLOP/s", "flops", "check");
}

void report_row(struct report *report, const struct benchmark *benchmark,
                const struct bench_result *result) {
    if (!is_first_rank())
        return;
    if (report->json) {
        printf("%s\n  {\"name\": \"%s\", \"work\": \"%s\"", report->rows > 0 ? "," : "",
               benchmark->name, result->work);
        print_json(result, rates_of(report, result));
    } else {
        printf(TEXT_COLUMNS, benchmark->name, result->work);
        struct rates rates = rates_of(report, result);
        print_text(result, rates);
        if (benchmark->group && strcmp(benchmark->group, "time") == 0 && !result->skipped[0])
            printf(TEXT_COLUMNS " %7.3g s\n", "", "one unit of simulated time",
                   rates.seconds_per_time);
    }
    report->rows++;
    fflush(stdout);
}

void report_end(const struct report *report) {
    if (!is_first_rank())
        return;
    puts(report->json ? "\n]}"
                      : "\nA solver's time is for one step, unless its work gives a number of "
                        "steps.\nns/cell and the assumed flops are for one cell and step.");
}
