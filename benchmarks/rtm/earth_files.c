#include "benchmarks/rtm/earth_files.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/formats/model.h"

#include <stdlib.h>
#include <string.h>

enum property { VPZ, EPSILON, DELTA, THETA, PHI, VX, ETA, PROPERTY_COUNT };

static const struct property_range {
    const char *name;
    double least, most;
    const char *unit;
} ranges[PROPERTY_COUNT] = {
    {"velocity", 50, 20000, " m/s"}, {"epsilon", -0.45, 2, ""},
    {"delta", -0.45, 2, ""},         {"theta", -6.3, 6.3, " radians"},
    {"phi", -6.3, 6.3, " radians"},  {"vx", 50, 20000, " m/s"},
    {"eta", -0.45, 2, ""},
};

static size_t count_of(const struct model *model) {
    return model->size[X] * model->size[Y] * model->size[Z];
}

/* Bytes in the wrong order mostly make numbers that are tiny, if not out of range. */
static bool is_plausible(float value, enum property property, bool strictly) {
    return value >= ranges[property].least && value <= ranges[property].most &&
           (!strictly || value == 0 || fabsf(value) > 1e-20F);
}

static float with_bytes_swapped(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = __builtin_bswap32(bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool fits_better_swapped(const struct model *model, enum property property) {
    size_t as_read = 0;
    size_t swapped = 0;
    for (size_t i = 0; i < count_of(model); i++) {
        const float other = with_bytes_swapped(model->values[i]);
        as_read += is_plausible(model->values[i], property, true);
        swapped +=
            is_plausible(other, property, true) || is_plausible(1000 * other, property, true);
    }
    return swapped > as_read && swapped > count_of(model) / 10 * 9;
}

static struct short_text place_of(const size_t size[3], size_t index) {
    struct short_text place;
    TEXT_SET(place.text, "x=%zu", index % size[X]);
    if (size[Y] > 1)
        TEXT_ADD(place.text, ", ", "y=%zu", index / size[X] % size[Y]);
    TEXT_ADD(place.text, ", ", "z=%zu", index / size[X] / size[Y]);
    return place;
}

static bool check_values(const struct model *model, enum property property, bool big_endian,
                         struct error *error) {
    const struct property_range *range = &ranges[property];
    if (model->raw && fits_better_swapped(model, property))
        return FAIL(error,
                    "its values make sense only in the other byte order; give --set endian=%s",
                    big_endian ? "little" : "big");
    for (size_t i = 0; i < count_of(model); i++) {
        const float value = model->values[i];
        if (is_plausible(value, property, false))
            continue;
        const struct short_text place = place_of(model->size, i);
        if (!isfinite(value) || value == 0)
            return FAIL(error, "the %s at %s is %s; fill the model's gaps", range->name, place.text,
                        value == 0     ? "zero"
                        : isnan(value) ? "NaN"
                                       : "infinite");
        if (range->least > 0 && is_plausible(1000 * value, property, false))
            return FAIL(error, "the %s at %s is %g, which looks like km/s; multiply by 1000",
                        range->name, place.text, value);
        return FAIL(error, "the %s at %s is %g; give values from %g to %g%s", range->name,
                    place.text, value, range->least, range->most, range->unit);
    }
    return true;
}

static bool read_property(const struct problem *problem, enum property property,
                          struct model *models, struct error *error) {
    const struct named_file file = property == VPZ
                                       ? (struct named_file){problem->input_path, problem->input}
                                       : problem->files[SHOT_EPSILON + property - EPSILON];
    if (!file.path)
        return true;
    size_t size[3];
    for (int axis = X; axis <= Z; axis++)
        size[axis] = property != VPZ                  ? models[VPZ].size[axis]
                     : problem->given[SHOT_NX + axis] ? problem_count(problem, SHOT_NX + axis)
                                                      : 0;
    const bool big_endian = problem_count(problem, SHOT_ENDIAN) == 1;
    if (model_read(&file.view, size, big_endian, &models[property], error) &&
        check_values(&models[property], property, big_endian, error))
        return true;
    error_prefix(error, file.path);
    return false;
}

static float value_or_zero(const struct model *model, size_t index) {
    return model->values ? model->values[index] : 0;
}

static struct rock rock_from(const struct model *models, size_t i, int medium) {
    struct rock rock = {.vpz = models[VPZ].values[i]};
    if (medium == RTM_ISO)
        return rock;
    const float ratio = value_or_zero(&models[VX], i) / rock.vpz;
    rock.epsilon = models[VX].values ? (ratio * ratio - 1) / 2 : value_or_zero(&models[EPSILON], i);
    const float eta = value_or_zero(&models[ETA], i);
    rock.delta = models[ETA].values ? (rock.epsilon - eta) / (1 + 2 * eta)
                                    : value_or_zero(&models[DELTA], i);
    rock.theta = value_or_zero(&models[THETA], i);
    rock.phi = value_or_zero(&models[PHI], i);
    return rock;
}

static bool combine(const struct problem *problem, const struct model *models, int medium,
                    struct earth *earth, struct error *error) {
    memcpy(earth->size, models[VPZ].size, sizeof earth->size);
    earth->rocks = calloc(count_of(&models[VPZ]), sizeof *earth->rocks);
    if (!earth->rocks)
        return FAIL(error, "out of memory");
    for (size_t i = 0; i < count_of(&models[VPZ]); i++) {
        struct rock *rock = &earth->rocks[i];
        *rock = rock_from(models, i, medium);
        if (rock->delta > rock->epsilon + 1e-5F)
            return FAIL(error,
                        "%s: at %s delta is %g and epsilon %g, where the wavefield would blow up; "
                        "keep delta at most epsilon",
                        problem->input_path, place_of(earth->size, i).text, rock->delta,
                        rock->epsilon);
        rock->delta = fminf(rock->delta, rock->epsilon);
    }
    return true;
}

bool earth_read(const struct problem *problem, int medium, struct earth *earth,
                struct error *error) {
    if ((problem->given[SHOT_EPSILON] && problem->given[SHOT_VX]) ||
        (problem->given[SHOT_DELTA] && problem->given[SHOT_ETA]))
        return FAIL(error, "vx stands for epsilon, and eta for delta; give one of each pair");
    struct model models[PROPERTY_COUNT] = {0};
    bool read = true;
    for (enum property property = VPZ; read && property < PROPERTY_COUNT; property++)
        read = read_property(problem, property, models, error);
    read = read && models[VPZ].values && combine(problem, models, medium, earth, error);
    for (enum property property = VPZ; property < PROPERTY_COUNT; property++)
        free(models[property].values);
    return read;
}
