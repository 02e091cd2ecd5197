/* Faults from the driver or the kernel to the verdict. */
#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(health_stand_ins, IN_SCRATCH_FOLDER);

#define WITH_NVML "LD_LIBRARY_PATH=$STAND_INS/nvml "
#define RUN " archbench-cards run heat --size tiny --device cpu,card0 --out run" BRIEFLY

/* The run's ending and `check` must both name the fault, and no other. Measuring power would take
 * seconds, and `expect_no_fault` does that. */
static void expect_fault(const char *setting, const char *finding) {
    const struct reply run = shell("rm -rf run; NVML_NO_POWER=1 " WITH_NVML "%s" RUN, setting);
    expect_contains(run.out, "\nFaulty: ");
    expect_contains(run.out, finding);
    const struct reply check = shell("archbench check run");
    cr_expect_eq(check.status, 1, "%s", setting);
    expect_contains(check.out, finding);
    expect_contains(check.out, " fails 1 of the ");
}

static void expect_no_fault(const char *setting) {
    const char *said = succeed("rm -rf run; " WITH_NVML "%s" RUN, setting);
    cr_expect(!strstr(said, "Faulty"), "%s: %s", setting, said);
    expect_reply("archbench check run", 3, "the run has no ceilings to judge it by");
}

static void put_link(const char *folder, const char *speed, int lanes) {
    succeed("mkdir -p %s && echo '%s GT/s PCIe' > %s/max_link_speed && echo %d > %s/max_link_width",
            folder, speed, folder, lanes, folder);
}

static void seat_card(void) {
    put_link("sys/devices/slot", "32.0", 16);
    put_link("sys/devices/slot/card", "32.0", 16);
    succeed("mkdir -p sys/bus/pci/devices && ln -s ../../../devices/slot/card "
            "sys/bus/pci/devices/0000:00:00.0");
}

Test(health_stand_ins, what_a_card_tells_of_itself_is_found) {
    static const char *const faults[][2] = {
        {"capped", "card0, power limit: it is 200 W, and its default is 300 W. Lift"},
        {"narrow-link",
         "card0, link: under load it is PCIe 5 x8, and card and slot can do PCIe 5 x16"},
        {"busy", "card0, other work: it was 97 % busy before the run began"},
        {"uncorrected", "card0, memory errors: uncorrected ECC errors stood at 1"},
        {"corrected", "card0, memory errors: corrected ECC errors rose by"},
        {"remapped", "card0, memory errors: remapped rows rose by"},
        {"pending", "rows waiting to be remapped stood at 1 before the run. Reset the card"},
        {"remap-failed",
         "failures to remap a row stood at 1 before the run. Have the card replaced"},
        {"replays", "card0, link errors: PCIe replays rose by"},
        {"hot", "card0, cooling: seconds of thermal slowdown rose by"},
        {"braked", "card0, power supply: seconds under the power brake rose by"}};
    seat_card();
    expect_no_fault("");
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        expect_fault(text_format("NVML_FAULT=%s", faults[i][0]), faults[i][1]);
}

Test(health_stand_ins, the_power_limit_is_normal_and_other_slowdowns_are_not) {
    expect_no_fault("NVML_REASONS=0x4");
    static const char *const faults[][2] = {
        {"NVML_REASONS=0x24", "card0, cooling: it was slowed by temperature during heat, at 61 C"},
        {"NVML_REASONS=0x80", "card0, power supply: it was slowed by the power supply"},
        {"CARD_ECC_OFF=1", "card0, ECC: it is off, and by default it is on"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        expect_contains(shell("rm -rf run; " WITH_NVML "%s" RUN, faults[i][0]).out, faults[i][1]);
}

Test(health_stand_ins, a_link_is_read_under_load) {
    shrink_the_machine();
    seat_card();
    const char *said = succeed(
        WITH_NVML "NVML_FAULT=slow-link archbench-cards run ceilings --device card0 --size tiny "
                  "--tune-time 0 --sample-time 0 --no-report --out run");
    expect_contains(
        said, "card0, link: under load it is PCIe 4 x16, and card and slot can do PCIe 5 x16");
    expect_contains(said, "Only a part of the machine was measured: not its CPU, not card1.");
}

Test(health_stand_ins, a_burn_in_finds_one_stuck_bit) {
    expect_contains(succeed(WITH_NVML RUN "--duration 0.1 >/dev/null; archbench check run; true"),
                    "0 words came back wrong, in 64.0 MiB");
    const struct reply reply = shell("rm -r run; CARD_STUCK_BIT=1" RUN "--duration 0.1");
    cr_expect_eq(reply.status, 1);
    /* It is wrong in two of the four patterns, in each of four buffers. */
    expect_contains(reply.out, "card0, memory test: 8 words came back wrong");
    cr_expect_str_eq(machine_fact("run", "cpu.memory_test.wrong_words"), "0");
}

Test(health_stand_ins, the_hosts_memory_errors_count) {
    succeed("for m in sys/devices/system/edac/mc/mc{0,1}; do mkdir -p $m; echo 7 > $m/ce_count; "
            "echo 0 > $m/ue_count; done");
    expect_no_fault("");
    cr_expect_str_eq(machine_fact("run", "cpu.after.ecc_corrected"), "14");
    expect_fault("sh -c 'echo 2 > sys/devices/system/edac/mc/mc1/ue_count';",
                 "cpu, memory errors: uncorrected ECC errors stood at 2");
}

Test(health_stand_ins, a_governor_is_at_fault_where_it_holds_the_clock_down) {
    succeed("mkdir -p sys/devices/system/cpu/cpu0/cpufreq && ln -s "
            "sys/devices/system/cpu/cpu0/cpufreq f && "
            "echo powersave > f/scaling_governor && echo intel_pstate > f/scaling_driver");
    expect_no_fault("");
    write_text("f/scaling_driver", "acpi-cpufreq\n");
    expect_fault("", "cpu, governor: it is powersave, which holds the lowest clock");
}

Test(health_stand_ins, the_firmwares_empty_slots_are_counted) {
    succeed("entry() { mkdir -p sys/firmware/dmi/entries/$1; { head -c $2 /dev/zero; printf $3; } "
            "> sys/firmware/dmi/entries/$1/raw; }\n"
            "entry 4-0 24 '\\x41'; entry 4-1 24 '\\x00'; entry 17-0 12 '\\x00\\x40'\n"
            "for i in {1..15}; do entry 17-$i 12 '\\x00\\x00'; done;" RUN
            "; sed -i 's/^virtual,.*/virtual,no/' run/machine.csv");
    expect_reply("archbench check run", 1, "1 modules are in 8 slots, for at least 4 channels");
}

/* The card's first launch waits until the counts have moved on by an hour. */
Test(health_stand_ins, other_work_during_the_run_is_found) {
    succeed("ticks() { for n in $(seq 0 1023); do echo cpu$n $1 0 0 0 0 0 0 0; done > proc/next; "
            "mv proc/next proc/stat; }\n"
            "mkdir proc && mkfifo gate && ticks 0\n"
            "(exec 3> gate; ticks 360000; rm gate) &\n"
            "CARD0='0 waits gate'" RUN);
    expect_reply("archbench check run", 1, "cpu, other work: other programs held");
}
