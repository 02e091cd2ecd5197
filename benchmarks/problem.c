#include "benchmarks/problem.h"

#include "base/hash.h"
#include "base/host_limits.h"
#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/workload.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

const char *const size_names[SIZE_COUNT + 1] = {"tiny", "small", "standard", "large"};

const struct parameter *parameter_among(const struct parameter *table, const char *setting) {
    const size_t length = strcspn(setting, "=");
    for (const struct parameter *parameter = table; parameter->key; parameter++) {
        if (strlen(parameter->key) == length && strncmp(parameter->key, setting, length) == 0)
            return parameter;
    }
    return NULL;
}

const struct parameter *parameter_for(const struct bench_case *bench, const char *setting) {
    return parameter_among(bench->parameters, setting);
}

const struct parameter *parameter_trading_memory(const struct bench_case *bench) {
    const struct parameter *parameter = bench->parameters;
    while (parameter->key && !parameter->trades_memory)
        parameter++;
    return parameter->key ? parameter : NULL;
}

const char *parameter_text(const struct parameter *parameter, double value) {
    const char *text = "";
    if (parameter->choices)
        text = text_copy(parameter->choices[(size_t)value]);
    return parameter->choices || parameter->is_file || parameter->is_text ? text
                                                                          : text_exact(value);
}

bool request_overrides_size(const struct request *request) {
    for (size_t i = 0; i < request->setting_count; i++) {
        const struct parameter *parameter = parameter_for(request->bench, request->settings[i]);
        if (parameter && (parameter->is_file ||
                          parameter->defaults[SIZE_TINY] != parameter->defaults[SIZE_LARGE]))
            return true;
    }
    return request->input_path != NULL;
}

static bool read_choice(const struct parameter *parameter, const char *word, double *value,
                        struct error *error) {
    const char *known = "";
    for (size_t i = 0; parameter->choices[i]; i++) {
        *value = (double)i;
        if (text_equal(word, parameter->choices[i]))
            return true;
        text_add(&known, ", ", "%s", parameter->choices[i]);
    }
    return FAIL(error, "--set %s=%s: choose from %s", parameter->key, word, known);
}

bool parameter_read(const struct parameter *parameter, const char *setting, double *result,
                    struct error *error) {
    const char *equals = strchr(setting, '=');
    if (parameter->choices)
        return read_choice(parameter, equals ? equals + 1 : "", result, error);
    double value = 0;
    if (!equals || !text_to_number(equals + 1, &value) || value < parameter->least ||
        value > parameter->most || (!parameter->fractional && value != floor(value)))
        return FAIL(error, "--set %s: give a %snumber from %s to %s (%s)", setting,
                    parameter->fractional ? "" : "whole ", text_exact(parameter->least),
                    text_exact(parameter->most), parameter->help);
    *result = value;
    return true;
}

static bool apply_setting(struct problem *problem, const char *setting, struct error *error) {
    const struct parameter *parameter = parameter_for(problem->bench, setting);
    if (!parameter)
        return true;
    if (parameter->from_input && problem->input_path)
        return FAIL(error, "--set %s: the input file decides %s; leave one of them out", setting,
                    parameter->key);
    const char *equals = strchr(setting, '=');
    const ptrdiff_t index = parameter - problem->bench->parameters;
    problem->given[index] = true;
    if (parameter->is_file) {
        struct named_file *file = &problem->files[index];
        file_view_close(&file->view);
        file->path = equals ? equals + 1 : "";
        return *file->path ? file_view_open(file->path, &file->view, error)
                           : FAIL(error, "--set %s: name a file (%s)", setting, parameter->help);
    }
    problem->texts[index] = NULL;
    if (parameter->is_text || (parameter->may_be_list && strchr(setting, ','))) {
        problem->texts[index] = equals ? equals + 1 : "";
        return !strchr(setting, ' ') || FAIL(error, "--set %s: leave out the spaces", setting);
    }
    return parameter_read(parameter, setting, &problem->values[index], error);
}

static void describe(const struct request *request, struct problem *problem) {
    problem->size_name = size_names[request->size];
    if (request_overrides_size(request))
        problem->size_name = request->input_path ? "input" : "custom";
    for (size_t i = 0; problem->bench->parameters[i].key; i++) {
        const struct parameter *parameter = &problem->bench->parameters[i];
        const struct file_view *file = &problem->files[i].view;
        if (problem->texts[i])
            text_add(&problem->parameters, " ", "%s=%s", parameter->key, problem->texts[i]);
        else if (!parameter->is_file && !parameter->is_text)
            text_add(&problem->parameters, " ", "%s=%s", parameter->key,
                     parameter_text(parameter, problem->values[i]));
        else if (problem->given[i])
            text_add(&problem->parameters, " ", "%s=%s", parameter->key,
                     hash_text(file->data, file->size));
    }
    if (problem->input_path)
        problem->input_name = text_format("%s %s", path_base_name(problem->input_path),
                                          hash_text(problem->input.data, problem->input.size));
    else if (!*problem->input_name)
        problem->input_name = "synthetic";
}

/* All of them, as the tuner would take a misspelt shape for one that the device refuses. */
static bool check_shapes(const struct problem *problem, struct error *error) {
    const struct kernel_source *kernels = problem->bench->kernels;
    struct constants unused;
    for (const struct variant *variant = problem->variants; kernels && variant->name; variant++) {
        for (size_t i = 0; i < MAX_SHAPES; i++) {
            if (!constants_parse(&unused, kernels, text_or_empty(variant->cpu_shapes[i]), error) ||
                !constants_parse(&unused, kernels, text_or_empty(variant->gpu_shapes[i]), error))
                return false;
        }
    }
    return true;
}

bool problem_define(const struct request *request, struct problem *problem, struct error *error) {
    const struct bench_case *bench = request->bench;
    *problem = (struct problem){.bench = bench,
                                .parameters = "",
                                .input_name = "",
                                .size = request->size,
                                .input_path = request->input_path,
                                .tolerance = bench->tolerance,
                                .variants = bench->variants,
                                .part = request->part,
                                .sharers = 1};
    for (size_t i = 0; bench->parameters[i].key; i++)
        problem->values[i] = bench->parameters[i].defaults[request->size];
    bool defined = !request->input_path || bench->input_help ||
                   FAIL(error, "%s takes no --input; leave it out", bench->name);
    for (size_t i = 0; defined && i < request->setting_count; i++)
        defined = apply_setting(problem, request->settings[i], error);
    if (defined && request->input_path)
        defined = (bench->reads_in_part ? file_view_begin : file_view_open)(request->input_path,
                                                                            &problem->input, error);
    if (defined && bench->define(problem, error) && check_shapes(problem, error)) {
        describe(request, problem);
        return true;
    }
    problem_release(problem);
    return false;
}

void problem_allow_roundings(struct problem *problem, double steps) {
    problem->tolerance =
        fmax(problem->tolerance, steps * (problem->bench->fp64 ? 0x1p-53 : 0x1p-24));
}

bool problem_share(struct problem *problem, struct error *error) {
    if (problem->shared_bytes == 0)
        return true;
    void *shared = mmap(NULL, problem->shared_bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return FAIL(error, "cannot map %s for the reference",
                    text_bytes((double)problem->shared_bytes));
    problem->shared = shared;
    return true;
}

void problem_unshare(struct problem *problem) {
    if (problem->shared)
        munmap(problem->shared, problem->shared_bytes);
    problem->shared = NULL;
}

size_t problem_host_room(const struct problem *problem) {
    const size_t available = host_memory_available();
    return (available - size_min(problem->shared ? 0 : problem->shared_bytes, available)) /
           problem->sharers;
}

void problem_release(struct problem *problem) {
    problem_unshare(problem);
    if (problem->data)
        problem->bench->release(problem);
    problem->data = NULL;
    file_view_close(&problem->input);
    for (size_t i = 0; i < MAX_PARAMETERS; i++)
        file_view_close(&problem->files[i].view);
}
