/* The columns of a run folder's files, each file's in order. They are a contract: add to them, and
 * change none. The structs, the writer, the reader and `archbench list columns` follow from here.
 *
 * NEW(type, member, unit, meaning) declares a column, and AGAIN(member) gives it to a later file.
 * The member `name` is the column `case`, or in ceilings.csv `ceiling`. */
#pragma once

// clang-format off
#define RESULT_COLUMNS(NEW, AGAIN) \
    NEW(number, format, "", "the version of this layout") \
    NEW(text, name, "", "what was measured") \
    NEW(number, case_version, "", "the version of the case's definition") \
    NEW(text, size, "", "a size's name, or input or custom where a file or --set decided it") \
    NEW(text, parameters, "", "every key with its value; a file, or a program's case, stands as its hash") \
    NEW(text, input, "", "synthetic, or a file's name and the hash of the part that was used") \
    NEW(text, device, "", "what --device takes") \
    NEW(text, device_name, "", "as its driver gives it") \
    NEW(text, device_id, "", "the same for one card under every API") \
    NEW(text, variant, "", "which of the case's kernels ran") \
    NEW(number, threads, "", "on the host's processors") \
    NEW(text, tuning, "", "the launch shape") \
    NEW(text, started, "UTC", "when the row began") \
    NEW(text, ended, "UTC", "when it was done") \
    NEW(status, status, "", "ok, invalid, skipped or error; only an ok row has times") \
    NEW(text, reason, "", "why it is not ok, or its flags as sentences") \
    NEW(text, flags, "", "a word for each thing to know of it") \
    NEW(number, error, "", "the largest deviation from the reference") \
    NEW(number, tolerance, "", "the limit of that") \
    NEW(text, figures, "", "what else the case reports, as key=value words") \
    NEW(number, work, "unit", "in one job") \
    NEW(text, unit, "", "of the work, or of a ceiling's value") \
    NEW(number, seconds, "s", "the median time of a job, with its data on the device; in a survey, a whole shot's") \
    NEW(number, rate, "unit/s", "work over seconds") \
    NEW(number, rate_low, "unit/s", "the lower end of its 95 % interval") \
    NEW(number, rate_high, "unit/s", "the upper end") \
    NEW(number, samples, "", "how many were timed") \
    NEW(number, total_seconds, "s", "one job from host memory to host memory, streamed if that is faster") \
    NEW(number, upload_seconds, "s", "of one job's input") \
    NEW(number, download_seconds, "s", "of one job's output") \
    NEW(number, flops, "FLOP", "in one job") \
    NEW(number, bytes, "B", "to and from memory in one job") \
    NEW(number, working_set, "B", "the memory that a job touches") \
    NEW(text, bound, "", "the ceiling that is its roof") \
    NEW(number, roof, "B/s or FLOP/s", "that ceiling, as sampled beside the row") \
    NEW(number, roof_fraction, "", "the share of it that was reached") \
    NEW(text, roof_device, "", "whose ceiling it is") \
    NEW(number, joules, "J", "of one job, idle power included") \
    NEW(number, watts, "W", "while it works") \
    NEW(text, energy_source, "", "nvml, rapl, hwmon or model") \
    NEW(text, energy_covers, "", "card, socket, socket+dram or model; with +cards for a whole node's program") \
    NEW(number, idle_watts, "W", "with nothing to do") \
    NEW(number, work_per_joule, "unit/J", "work over joules") \
    NEW(number, clock_hz, "Hz", "the mean during the samples") \
    NEW(number, memory_clock_hz, "Hz", "likewise, of its memory") \
    NEW(number, celsius, "C", "the highest during the samples") \
    NEW(number, throttled_share, "", "of the readings during the samples") \
    NEW(number, instructions_per_cycle, "", "from the counters") \
    NEW(number, trace_overhead, "", "what recording adds to a job's time, as a share") \
    NEW(number, trace_overhead_low, "", "the lower end of its interval") \
    NEW(number, trace_overhead_high, "", "the upper end") \
    NEW(text, sweep, "", "size, threads, strong or weak, for a sweep's extra point") \
    NEW(number, speedup, "", "the rate over that of one cpu thread") \
    NEW(number, parallel_efficiency, "", "that, for each thread") \
    NEW(number, row, "", "its place in the file, from 1, by which details name it") \
    NEW(number, ranks, "", "over MPI; otherwise 1") \
    NEW(text, split, "", "their parts along x, y and z") \
    NEW(number, pack_seconds, "s", "of a job over MPI: packing halos") \
    NEW(number, exchange_seconds, "s", "waiting for them") \
    NEW(number, unpack_seconds, "s", "unpacking them") \
    NEW(number, compute_seconds, "s", "stepping the grid") \
    NEW(number, streamed_seconds, "s", "one job from host to host in pieces, with its copies beside its kernels") \
    YARDSTICK_COLUMNS(NEW)

/* The most telling come first, for rows with too few rounds to weigh them all. */
#define YARDSTICK_COLUMNS(NEW) \
    NEW(number, yardstick_update, "B/s", "of a fixed job between the cpu's samples: update, over as much memory as the row") \
    NEW(number, yardstick_short, "FLOP/s", "likewise: short chains of multiply-adds") \
    NEW(number, yardstick_launch, "1/s", "likewise: launch") \
    NEW(number, yardstick_mixed, "FLOP/s", "likewise: multiply-adds among loads and scalar work") \
    NEW(number, yardstick_integer, "OP/s", "likewise: integer") \
    NEW(number, yardstick_l1, "B/s", "likewise: l1")

enum { LAUNCH_YARDSTICK = 2, YARDSTICKS = 6 };

#define CEILING_COLUMNS(NEW, AGAIN) \
    AGAIN(device) AGAIN(name) \
    NEW(number, value, "unit", "a rate, or for launch a time") \
    AGAIN(unit) \
    NEW(number, value_low, "unit", "the lower end of its 95 % interval") \
    NEW(number, value_high, "unit", "the upper end") \
    AGAIN(samples) AGAIN(status) AGAIN(reason) AGAIN(flags) AGAIN(tuning) AGAIN(work) \
    AGAIN(working_set) AGAIN(device_name) AGAIN(device_id) AGAIN(clock_hz) AGAIN(memory_clock_hz) \
    AGAIN(celsius) AGAIN(throttled_share) AGAIN(row) AGAIN(threads) \
    NEW(number, link_generation, "", "of a card's PCIe link, the highest during the samples") \
    NEW(number, link_lanes, "", "likewise") \
    AGAIN(figures)

#define TOGETHER_COLUMNS(NEW, AGAIN) \
    AGAIN(format) AGAIN(name) AGAIN(case_version) AGAIN(size) AGAIN(parameters) AGAIN(input) \
    AGAIN(device) AGAIN(device_name) AGAIN(device_id) AGAIN(variant) AGAIN(threads) AGAIN(status) \
    AGAIN(reason) AGAIN(flags) AGAIN(work) AGAIN(unit) AGAIN(seconds) AGAIN(rate) AGAIN(rate_low) \
    AGAIN(rate_high) AGAIN(samples) \
    NEW(number, alone_rate, "unit/s", "of the device by itself") \
    NEW(number, ratio, "", "the rate over that") \
    NEW(number, checks, "", "of its output that passed") \
    AGAIN(error) AGAIN(celsius) AGAIN(throttled_share)

#define SURVEY_COLUMNS(NEW, AGAIN) \
    AGAIN(format) AGAIN(name) AGAIN(case_version) AGAIN(size) AGAIN(parameters) AGAIN(input) \
    AGAIN(device) AGAIN(device_name) AGAIN(device_id) AGAIN(variant) AGAIN(threads) AGAIN(ranks) \
    AGAIN(status) AGAIN(reason) AGAIN(flags) AGAIN(figures) AGAIN(work) AGAIN(unit) \
    NEW(number, shots, "", "that it migrated") \
    NEW(number, shots_per_hour, "1/h", "without the time that modelling their records took") \
    AGAIN(seconds) AGAIN(rate) AGAIN(joules) AGAIN(watts) AGAIN(energy_source)

#define ROUND_COLUMNS(NEW, AGAIN) \
    AGAIN(name) AGAIN(size) AGAIN(device) AGAIN(variant) \
    NEW(text, kind, "", "result or ceiling") \
    AGAIN(row) AGAIN(started) AGAIN(status) AGAIN(reason) AGAIN(flags) AGAIN(work) AGAIN(rate) \
    AGAIN(rate_low) AGAIN(rate_high) AGAIN(samples) AGAIN(total_seconds) AGAIN(joules) \
    AGAIN(yardstick_update) AGAIN(yardstick_short) AGAIN(yardstick_launch) AGAIN(yardstick_mixed) \
    AGAIN(yardstick_integer) AGAIN(yardstick_l1)

/* The files of details, which have several lines for one row. */
#define OF_A_ROW(AGAIN) AGAIN(name) AGAIN(size) AGAIN(device) AGAIN(variant)

#define SAMPLE_COLUMNS(NEW, AGAIN) \
    NEW(text, name, "", "of its row") \
    NEW(text, size, "", "of its row") \
    NEW(text, device, "", "of its row") \
    NEW(text, variant, "", "of its row") \
    NEW(text, kind, "", "result or ceiling") \
    NEW(number, sample, "", "its number, from 1") \
    NEW(number, jobs, "", "in the batch that was timed or counted") \
    NEW(number, seconds, "s", "of one job; in kernels.csv and frames.csv, of that part of it") \
    NEW(number, row, "", "the place of its row in results.csv or ceilings.csv")

#define TUNING_COLUMNS(NEW, AGAIN) \
    OF_A_ROW(AGAIN) AGAIN(kind) \
    NEW(text, shape, "", "the launch shape that was tried") \
    AGAIN(seconds) AGAIN(row)

#define KERNEL_COLUMNS(NEW, AGAIN) \
    OF_A_ROW(AGAIN) \
    NEW(text, kernel, "", "or upload, download or fill") \
    NEW(number, calls, "", "in one job") \
    AGAIN(seconds) \
    NEW(number, share, "", "of the device's busy time") \
    NEW(number, wait_seconds, "s", "that its calls spent in the queue") \
    NEW(number, idle_seconds, "s", "that the device stood still before them") \
    NEW(number, bytes, "B", "that it copied or filled") \
    NEW(text, phase, "", "job, input or output") \
    AGAIN(row) \
    NEW(text, limit, "", "the ceiling that allows its counts the least speed; integer for instructions") \
    NEW(number, limit_share, "", "the time that this ceiling allows, over its own") \
    NEW(number, memory_bytes, "B", "counted: to and from memory, or the cache that holds them") \
    NEW(text, memory_ceiling, "", "for those") \
    NEW(number, flops, "FLOP", "counted") \
    NEW(number, instructions, "", "counted, each for all lanes of its vector or warp") \
    NEW(number, shuffles, "", "counted likewise") \
    NEW(number, local_bytes, "B", "counted: to and from local memory") \
    NEW(number, l1_bytes, "B", "counted: from the first cache")

#define TIMELINE_COLUMNS(NEW, AGAIN) \
    OF_A_ROW(AGAIN) AGAIN(kernel) \
    NEW(number, queue, "", "its number, from 1") \
    NEW(number, queued, "s", "when the host asked for the command") \
    NEW(number, submitted, "s", "when the driver passed it on") \
    NEW(number, start, "s", "on the device") \
    NEW(number, end, "s", "on the device") \
    AGAIN(row)

#define FRAME_COLUMNS(NEW, AGAIN) \
    OF_A_ROW(AGAIN) \
    NEW(number, frame, "", "its number, from 1") \
    NEW(number, points, "", "that surf found in it") \
    AGAIN(seconds) AGAIN(row)

#define COUNTER_COLUMNS(NEW, AGAIN) \
    OF_A_ROW(AGAIN) \
    NEW(text, event, "", "as PAPI names it, or for a kernel on a card as CUPTI does") \
    NEW(number, value, "", "in one job") \
    NEW(number, per_unit, "", "the value over the work") \
    NEW(text, unit, "", "of the work") \
    NEW(number, pass, "", "in which it was counted") \
    AGAIN(jobs) \
    NEW(text, status, "", "ok, error or unavailable") \
    NEW(text, reason, "", "why there is no value, or what to know of it") \
    AGAIN(row) AGAIN(kernel)

#define LOAD_COLUMNS(NEW, AGAIN) \
    AGAIN(name) AGAIN(device) \
    NEW(number, elapsed, "s", "since the run began, at the sample's end") \
    AGAIN(seconds) \
    NEW(number, rate, "unit/s", "work over seconds") \
    NEW(number, ratio, "", "over the rate of the device by itself") \
    NEW(number, watts, "W", "the mean during the sample") \
    NEW(number, celsius, "C", "the highest during it") \
    NEW(number, clock_hz, "Hz", "the mean during it") \
    NEW(number, checks, "", "of the output that have passed so far")

#define FACT_COLUMNS(NEW, AGAIN) \
    NEW(text, key, "", "a fact of the machine or the run; a device's start with its name") \
    NEW(text, value, "", "empty if it is not known")
// clang-format on
