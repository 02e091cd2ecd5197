#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include <math.h>
#include <string.h>

TestSuite(shortlist, IN_SCRATCH_FOLDER);

#define EXACT .spread = 1e-12

/* Against `today`, the host is 2 and the card 10 times as fast. */
static void make_runs(void) {
    MAKE_RUN("today", {{"heat", 1e9}}, EXACT);
    MAKE_RUN("runs/acme",
             {{"heat", 2e9, .watts = 100},
              {"heat", 1e10, "cuda0", .watts = 300, .transfer_seconds = 0.1}},
             .label = "acme", EXACT);
    write_text("mix.csv", "case,weight\nheat,1\n");
}

#define RANK "archbench rank --reference today --mix mix.csv "

static const char *text_of(const struct csv_table *table, const char *name, const char *column) {
    return csv_cell(table, row_with(table, "name", name), column);
}

Test(shortlist, cards_are_scaled_and_the_host_is_not) {
    make_runs();
    const struct csv_table table = csv_from(0, RANK "runs --cards 8 --csv --power-cap 10kW");
    expect_cell(&table, "acme", "score", 82);
    expect_cell(&table, "acme", "score_low", 82 * 0.9);
    expect_cell(&table, "acme", "watts", 2500);
    cr_expect_str_eq(text_of(&table, "acme", "basis"), "scaled");
    cr_expect_str_eq(text_of(&table, "acme", "hardware"), "Model C, 8 × Model G");
    const struct csv_table copied = csv_from(0, RANK "runs --cards 8 --csv --with-transfers");
    expect_cell(&copied, "acme", "score", 2 + 8 * 5);
    expect_cell(&copied, "acme", "score_low", 0.9 / (2 / 42.0 - 1 / 82.0));
    const struct csv_table same = csv_from(0, RANK "runs --cards 1 --csv");
    cr_expect_str_eq(text_of(&same, "acme", "basis"), "added up");
    const struct csv_table own =
        csv_from(0, "archbench rank runs --cards 8 --csv --reference runs/acme");
    expect_cell(&own, "acme", "score", 82 / 12.0);
    expect_refusal("rank today --cards 8", "--cards finds no card");
}

Test(shortlist, more_cards_lose_what_the_measured_ones_lost_together) {
    make_runs();
    MAKE_RUN("pair", {{"heat", 5e9, "cuda0"}, {"heat", 5e9, "cuda1"}}, .node = {"heat", 8e9},
             EXACT);
    const struct csv_table table = csv_from(0, RANK "pair --cards 4 --csv");
    expect_cell(&table, "pair", "score", 16);
    expect_cell(&table, "pair", "score_low", 14.4);
}

#define LIST "name,run,cards,price,price per hour,watts\n"
#define TERMS "--machines runs/list.csv --budget 1M --electricity 0.25 --years 4 --utilisation 50 "

/* A node works 17,520 hours. So `one` costs 24,380, `eight` 121,900 and `cloud` 35,040. */
static void list_three(void) {
    make_runs();
    write_text("runs/list.csv",
               LIST "one,acme,,20000 €,,1000\neight,acme,8,100000 €,,5 kW\ncloud,acme,,,2 €,\n");
}

Test(shortlist, the_answer_is_that_of_a_sum_on_paper) {
    list_three();
    const struct csv_table table = csv_from(0, RANK TERMS "--csv");
    expect_cell(&table, "one", "nodes", 41);
    expect_cell(&table, "eight", "throughput", 8 * 82);
    expect_cell(&table, "eight", "throughput_low", 8 * 82 * 0.9);
    expect_cell(&table, "cloud", "total_cost", 35040);
    expect_cell(&table, "cloud", "throughput", 1e6 / 35040 * 12);
    const char *said = succeed(RANK TERMS);
    static const char *const sentences[] = {
        "\nBuy 8 × eight, for 975,200 € of the budget of 1,000,000 €.\n",
        "That is 800,000 € to buy, and 175,200 € for 4 years of electricity.",
        "You get 656 times the work (scaled, 590 to 656) of the reference, today.",
        "The runner-up is 41 × one (added up), which gives 25 % less.",
        /* 55 nodes pass 656, and 5 fall below 492. */
        "one would lead if its price fell by 31 %, to 13,800 €.",
        "one would lead if the price of eight rose by 45 %, to 145,000 €.",
        /* 4 nodes of 82 are less than 28.5 of 12, from 200,000 a node. */
        "cloud would lead if a kWh cost 1.15, not 0.25."};
    for (size_t i = 0; i < COUNT_OF(sentences); i++)
        expect_contains(said, sentences[i]);
}

Test(shortlist, the_least_cut_may_be_that_of_an_offer_that_is_out_of_reach) {
    list_three();
    expect_contains(succeed(RANK "--machines runs/list.csv --budget 95k"),
                    "eight would lead if its price fell by 5 %, to 95,000 €.");
    expect_contains(succeed(RANK "--machines runs/list.csv --budget 95k --power-cap 40"),
                    "within 95,000 € and 40.0 W.");
    cr_expect_null(strstr(succeed(RANK TERMS "--by device"), "Buy "));
    write_text("prices.csv", "name,price\neihgt,5\n");
    expect_refusal("rank " TERMS "--prices prices.csv", "near it: 'eight'");
}

Test(shortlist, rent_can_win_and_no_power_cap_limits_it) {
    list_three();
    write_text("prices.csv", "Name;Price per hour (EUR)\nCLOUD;0,50\n");
    expect_refusal("rank " TERMS "--prices prices.csv", "another currency");
    write_text("prices.csv", "Name;Price per hour\nCLOUD;0,50 €\n");
    const char *said = succeed(RANK TERMS "--prices prices.csv");
    expect_contains(said, "Rent 114 × cloud, for 1,000,000 € of the budget");
    expect_contains(said, "2,000,000 node-hours at 0.50 €");
    expect_reply(RANK "--machines runs/list.csv --power-cap 10kW", 3, "no power cap limits cloud");
}

Test(shortlist, a_tie_names_the_measurement_that_settles_it) {
    make_runs();
    MAKE_RUN("big", {{"heat", 80e9}}, EXACT);
    write_text("list.csv", LIST "big,big,,100,,\neight,runs/acme,8,100,,\n");
    const char *said = succeed(RANK "big --machines list.csv --budget 300");
    expect_contains(said, "It is a tie: eight leads, but big may equal it.");
    expect_contains(said, "measure eight. One node's score is 73.8 to 82 (scaled): above 80 it "
                          "wins, and below 80 it is out.");
    expect_contains(said, "archbench run heat --together\n");
    expect_contains(said, "the safest is 3 × big, for 300:");
    cr_expect_null(strstr(said, "Buy "), "%s", said);
}

Test(shortlist, a_mix_is_found_by_its_name_from_anywhere) {
    MAKE_RUN("seismic",
             {{"rtm-iso", 1}, {"rtm-vti", 1}, {"rtm-tti", 1}, {"rtm-shot", 1}, {"cmp", 1}});
    cr_expect_str_eq(succeed("archbench rank seismic --mix Seismic"),
                     succeed("archbench rank seismic --mix \"$SOURCE/mixes/seismic.csv\""));
    expect_contains(succeed("archbench rank seismic --mix seismic"), "rtm-tti 30 %");
    expect_refusal("rank seismic --mix siesmic", "near it: 'seismic'");
    succeed("mkdir -p site/mixes");
    write_text("site/mixes/ours.csv", "case,weight\ncmp,1\n");
    expect_contains(succeed("ARCHBENCH_SITE=site archbench rank seismic --mix ours"), "cmp 100 %");
}

Test(shortlist, a_spreadsheet_gives_the_clean_files_result) {
    list_three();
    const char *clean = succeed(RANK TERMS);
    succeed("printf 'Bids;;\\r\\n\\r\\nWatts;NAME;Run;Cards;Price (€);Price per hour "
            "(€)\\r\\n1000;one;acme;;20.000,00;\\r\\n;;;;;\\r\\n"
            "5000;eight;acme;8;100 000;\\r\\n;cloud;acme;;;2,00\\r\\n' | iconv -f UTF-8 -t UTF-16 "
            ">runs/list.csv");
    cr_expect_str_eq(succeed(RANK TERMS), clean);
}

Test(shortlist, a_doubtful_line_is_named) {
    static const char *const refusals[][2] = {
        {"name,part\nx,H20O SXM\n",
         "list.csv: line 2, column part: there is no part 'H20O SXM'; near it:"},
        {"name,part\nx,MI325X\n", "column flops: it is missing"},
        {"name,run\nx,absent\n", "list.csv: line 2, column run: cannot open absent"},
        {"name,run\nx,.\n", "holds runs of 2 machines"},
        {"name,run,cards\nx,today,8\n", "today has no card to scale to 8"},
        {"name,run,cards\nx,runs,2.5\n", "column cards: '2.5' will not do"},
        {"name,run,part\nx,runs,L4\n", "column part: a line with a `run`"},
        {"name,run\nx,runs\nX,today\n", "line 3, column run: an offer is named 'x' already"},
        {"name,run,price,price per hour\nx,runs,5,5\n", "give each a line"},
        {"name,run,price\nx,runs,5/h\n", "column `price per hour`"},
        {"name,bandwidth,flops,kind\nx,1 TB/s,1 TFLOP/s,card\n", "write cpu or gpu"},
        {"name,run,GPUs\nx,runs,8\n", "a column 'gpus', and none named `cards`"},
        {"name,run,No. of cards\nx,runs,8\n", "none named `cards`"},
        {"name,run,watts\nx,runs,7.2\n", "'7.2' is no sure power"},
        {"name,bandwidth,flops\nx,8 TB/s,2250 TFLOP/s\n", "without matrix units"},
        {"name,price\nx,5\n", "'name' and 'bandwidth' or 'part' or 'run'"}};
    make_runs();
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        write_text("list.csv", refusals[i][0]);
        expect_refusal("rank --machines list.csv", refusals[i][1]);
    }
    expect_reply("ARCHBENCH_REFERENCE=none archbench rank --part L4", 2, "no run has ceilings");
}

Test(shortlist, a_hundred_offers_print_on_two_pages) {
    need_program("gnuplot");
    need_program("chromium");
    succeed("{ echo name,part,cards,price,watts; for i in $(seq 100); do "
            "echo \"The offer of vendor <$i>,$(echo B200,MI300X,L40S,H100 SXM,EPYC 9654 | cut -d, "
            "-f$((i %% 5 + 1))),"
            "$((i %% 8 + 1)),$((30000 * (i %% 8 + 1) + 99 * i)),4000\"; done; } >list.csv");
    succeed("archbench rank --machines list.csv --budget 2M --electricity 0.2 --out choice");
    const char *page = succeed("cat choice/ranking.html");
    expect_contains(page, "the best 6 of 100 offers");
    cr_expect_null(strstr(page, "vendor <"));
    succeed(
        "HOME=$PWD chromium --headless --no-sandbox --print-to-pdf=page.pdf choice/ranking.html");
    cr_expect_str_eq(succeed("grep -ac '/Type /Page$' page.pdf"), "2\n");
}
