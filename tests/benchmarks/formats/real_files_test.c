/* Every sample file, under a name that tells nothing, and headers that promise too much. */
#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/shell.h"

#include <fnmatch.h>
#include <string.h>

TestSuite(real_files, IN_SCRATCH_FOLDER);

/* The first pattern that matches a file is the one for it. */
static const struct use {
    const char *pattern, *arguments;
    const char *refusal; /* or NULL */
} uses[] = {
    {"segy-formats/multi-text.sgy", "cmp", "no live trace with a sample other than zero"},
    {"segy-formats/long.sgy", "cmp", "offsets up to 1.08214e+09 m"},
    {"segy-formats/*.su", "cmp --set dt=0.004"},
    {"segy-formats/*.sgy", "cmp --set velocities=3"},
    {"segy-formats/multiformats/*", "cmp --set velocities=3"},
    {"cmp/data.su", "cmp", "is no CMP gather"},
    {"cmp/*", "cmp --set velocities=3"},
    {"audio/*", "acoustics --set rate=2000"},
    {"images/*", "inpaint"},
    {"video/*", "mjpeg"},
    {"scope/10gbase*", "jitter --set interval=25e-12"},
    {"scope/rs_*", "jitter --set interval=1.25e-6"},
    {"scope/*", "jitter"},
    {"velocity/marmeta.bin", "rtm-shot --set nx=737 --set nz=240 --set spacing=12.5", "velocit"},
    {"velocity/*.bin",
     "rtm-shot --set nx=737 --set nz=240 --set spacing=12.5 --set steps=250 --set border=8"},
    {"velocity/*.dat",
     "rtm-shot --set nx=384 --set nz=122 --set spacing=24 --set steps=250 --set border=8"},
};

static const struct use *use_of(const char *file) {
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        if (fnmatch(uses[i].pattern, file, FNM_PATHNAME) == 0)
            return &uses[i];
    }
    cr_assert_fail("no case is named for %s", file);
    return uses;
}

Test(real_files, each_is_read_by_its_content_or_refused_for_a_true_cause) {
    need_data();
    char *list = keep(strdup(succeed("cd data && find -L */ -type f ! -path 'LICENSES/*'")));
    size_t count = 0;
    for (char *file; (file = strsep(&list, "\n")) && *file; count++) {
        const struct use *use = use_of(file);
        const char *command = text_format(
            "ln -sf data/%s input.dat && archbench run %s --input input.dat --size tiny "
            "--device cpu --counters none --long" BRIEFLY,
            file, use->arguments);
        expect_reply(command, use->refusal ? 2 : 0, use->refusal ? use->refusal : " ok");
    }
    cr_expect_gt(count, 40);
}

#define NPY(shape)                                                                                 \
    "printf \"\\x93NUMPY\\x01\\x00\\x76\\x00%-117s\\n\" \"{'descr': '<f4', 'fortran_order': "      \
    "False, 'shape': " shape ", }\""
#define PATCHED(file, at, bytes)                                                                   \
    "cp --no-preserve=mode data/" file " p && printf '" bytes "' | dd of=p bs=1 seek=" #at         \
    " conv=notrunc status=none && cat p"

Test(real_files, a_header_that_claims_more_than_the_file_holds_is_refused_in_little_memory) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("the sanitizer needs more address space than the cap");
#endif
    need_data();
    static const char *const lies[][2] = {
        {"heat", NPY("(40000, 40000)")},
        {"jitter --set interval=1", NPY("(2000000000,)")},
        {"rtm-shot --set spacing=10", NPY("(1000, 1000, 1000)")},
        {"mjpeg", "printf 'YUV4MPEG2 W30000 H30000 F25:1 C420\\nFRAME\\n0123'"},
        {"cmp", PATCHED("segy-formats/small.sgy", 3220, "\\xff\\xff")},
        {"cmp", PATCHED("segy-formats/small.sgy", 3500, "\\x01\\0\\0\\0\\x7f\\xff")},
        {"jitter", PATCHED("scope/agilent_1.bin", 160, "\\xf0\\xff\\xff\\x7f")},
        {"mjpeg", PATCHED("images/rocket.jpg", 771, "\\x70\\x00\\x70\\x00")},
        {"acoustics", PATCHED("audio/cmu_arctic_us_aew_a0001.wav", 40, "\\0\\0\\0\\x70")},
        {"inpaint", "printf "
                    "'\\x89PNG\\r\\n\\x1a\\n\\0\\0\\0\\rIHDR\\0\\0\\x75\\x30\\0\\0\\x75\\x30\\x08\\"
                    "x02\\0\\0\\0\\xe9\\x45\\x6f\\xed\\0\\0\\0\\x08IDAT\\x78\\x9c\\x03\\0\\0\\0\\0"
                    "\\x01\\x48\\x06\\x89\\xd2'"},
    };
    for (size_t i = 0; i < COUNT_OF(lies); i++) {
        succeed("{ %s; } >lie", lies[i][1]);
        const struct reply reply =
            shell("ulimit -v 262144; archbench run %s --input lie --device cpu", lies[i][0]);
        cr_expect(reply.status == 2 && strstr(reply.err, "lie: ") &&
                      (strstr(reply.err, "cut off") || strstr(reply.err, "ends before")),
                  "%s\n%s", lies[i][1], reply.err);
    }
}

Test(real_files, a_sound_from_a_pipe_is_read_and_one_that_is_cut_off_is_not) {
    need_program("ffmpeg");
    succeed(
        "tone='ffmpeg -v error -f lavfi -i anoisesrc=d=2'; $tone -f wav - >piped && $tone "
        "whole.flac && "
        "head -c 50000 whole.flac >cut && for sound in piped whole.flac; do archbench run "
        "acoustics --input $sound --out $sound.run --size tiny --set rate=2000 --device cpu" BRIEFLY
        "|| exit; done");
    expect_refusal("run acoustics --input cut", "cut: is cut off");
}
