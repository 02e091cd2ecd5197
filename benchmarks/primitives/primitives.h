/* Scan, compaction and reduction, for any workload's driver. The results do not depend on the order
 * in which threads run.
 *
 * The kernels must be in the workload's program: its gpu.cl includes primitives/arrays.cl, and its
 * cpu.c includes primitives/cpu_arrays.h and lists PRIMITIVE_CPU_KERNELS. A GPU kernel that needs
 * them within a work-group includes primitives/group.cl. Buffers are indices into the job's. */
#pragma once

#include "benchmarks/job.h"

/* The size of the `scratch` buffer for `count` numbers or words. */
size_t primitive_scratch_bytes(size_t count);

/* Sets sums[i] to the sum of the 32-bit numbers before i, modulo 2^32, for i up to `count`: the
 * last is the total. */
void primitive_scan(struct job *job, int numbers, int sums, int scratch, size_t count);

/* Lists the positions of a bitmap's set bits in rising order, bit b of word w being 32 w + b. It
 * also sets ranks[w] to the number of them before word w, for w up to `words`. */
void primitive_compact(struct job *job, int bitmap, int ranks, int list, int scratch, size_t words);

/* Sums each row of an array of floats, with an error that does not grow with their length. A row is
 * one group's or thread's work, so this suits the partial sums that another kernel has left. */
void primitive_reduce(struct job *job, int values, int sums, size_t rows, size_t length);
