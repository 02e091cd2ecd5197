/* Criterion starts libgit2 for the diffs of assertions that these tests do not use. That reads the
 * system's certificates, which takes longer than most tests. */

int git_libgit2_init(void);
int git_libgit2_shutdown(void);

int git_libgit2_init(void) {
    return 1;
}

int git_libgit2_shutdown(void) {
    return 0;
}
