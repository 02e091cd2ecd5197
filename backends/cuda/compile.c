#include "backends/cuda/compile.h"

#include "backends/cuda/api.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/library.h"
#include "base/sizes.h"
#include "base/text.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

extern const char cuda_dialect[];

int cuda_target_for(int card_architecture) {
    int known[128];
    int count = 0;
    if (nvrtc.architecture_count(&count) != 0 || count > (int)COUNT_OF(known) ||
        nvrtc.architectures(known) != 0)
        return 0;
    int target = 0;
    for (int i = 0; i < count; i++) {
        if (known[i] <= card_architecture && known[i] > target)
            target = known[i];
    }
    return target;
}

struct image {
    char *data; /* with a zero after it; or NULL */
    size_t bytes;
};

static struct image read_out(void *program, int (*get_size)(void *, size_t *),
                             int (*get)(void *, char *)) {
    struct image image = {0};
    image.data = get_size(program, &image.bytes) == 0 ? calloc(image.bytes + 1, 1) : NULL;
    if (image.data && get(program, image.data) != 0) {
        free(image.data);
        image.data = NULL;
    }
    return image;
}

static struct image compile_program(void *program, const char *const options[2], bool native,
                                    struct error *error) {
    if (nvrtc.compile(program, 2, options) != 0) {
        char *log = read_out(program, nvrtc.log_size, nvrtc.log).data;
        error_set(error, "NVRTC: %s", log ? kernels_first_error(log) : "failed without a log");
        free(log);
        return (struct image){0};
    }
    const struct image image = native ? read_out(program, nvrtc.cubin_size, nvrtc.cubin)
                                      : read_out(program, nvrtc.ptx_size, nvrtc.ptx);
    if (!image.data)
        error_set(error, "NVRTC returned no code");
    return image;
}

/* Named after the compiler and all that it is given. */
static const char *cached_path(const char *text, const char *const options[2]) {
    const char *key = text_format("%s %s %s %s", hash_text(text, strlen(text)), options[0],
                                  options[1], path_resolved(library_path_of(&nvrtc.version)));
    int major = 0;
    int minor = 0;
    nvrtc.version(&major, &minor);
    return text_format("%s/archbench/kernels/%d.%d-%s", g_get_user_cache_dir(), major, minor,
                       hash_text(key, strlen(key)));
}

static void keep(const char *path, struct image image) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (image.data && folder_create(folder, &(struct error){""}))
        g_file_set_contents(path, image.data, (gssize)image.bytes, NULL);
}

char *cuda_source_text(const struct kernel_source *source, const struct constants *constants) {
    return kernels_assemble(source, constants, cuda_dialect);
}

static char *compile(const struct kernel_source *source, const struct constants *constants,
                     int target, bool native, struct error *error) {
    const char *const options[] = {
        text_format("--gpu-architecture=%s_%d", native ? "sm" : "compute", target), "--ftz=true"};
    char *text = cuda_source_text(source, constants);
    const char *path = cached_path(text_or_empty(text), options);
    struct image image = {0};
    void *program = NULL;
    if (text && g_file_get_contents(path, &image.data, &image.bytes, NULL)) {
        free(text);
        return image.data;
    }
    if (text && nvrtc.create(&program, text, source->name, 0, NULL, NULL) == 0) {
        image = compile_program(program, options, native, error);
        nvrtc.destroy(&program);
        keep(path, image);
    } else {
        error_set(error, "out of memory");
    }
    free(text);
    return image.data;
}

char *cuda_compile(const struct kernel_source *source, const struct constants *constants,
                   int card_architecture, struct error *error) {
    const int target = cuda_target_for(card_architecture);
    return compile(source, constants, target, target == card_architecture, error);
}

char *cuda_compile_ptx(const struct kernel_source *source, const struct constants *constants,
                       int architecture, struct error *error) {
    return compile(source, constants, architecture, false, error);
}
