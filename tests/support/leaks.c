/* The vendors' compilers never free their state, which the leak sanitizer would blame on the tests.
 */

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer looks for these names. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_options(void);

const char *__lsan_default_suppressions(void) {
    return "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libnvrtc\nleak:libcuda\n";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
/* NOLINTEND(bugprone-reserved-identifier) */
