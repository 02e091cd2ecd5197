#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    text_flatten(error->message);
}

void error_prefix(struct error *error, const char *subject) {
    const struct error cause = *error;
    error_set(error, "%s: %s", subject, cause.message);
}
