#include "base/text.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TestSuite(rank, IN_SCRATCH_FOLDER);

#define RANK "archbench rank --csv "

/* Against alpha, beta is 4, 1 and 1/2 times as fast. */
static void make_two_offers(void) {
    MAKE_RUN("alpha",
             {{"heat", 10, .watts = 100}, {"heat-f64", 5, .watts = 100}, {"cmp", 8, .watts = 200}});
    MAKE_RUN("beta",
             {{"heat", 40, .watts = 300}, {"heat-f64", 5, .watts = 500}, {"cmp", 4, .watts = 400}});
}

static const char *text_of(const struct csv_table *table, const char *name, const char *column) {
    return csv_cell(table, row_with(table, "name", name), column);
}

Test(rank, each_workload_weighs_the_same_and_the_rest_is_listed) {
    make_two_offers();
    MAKE_RUN("gamma", {{"heat", 20}, {"heat-f64", 10}, {"cmp", 72}, {"mjpeg", 1}});
    const struct csv_table table = csv_from(0, RANK "alpha beta gamma");
    expect_cell(&table, "alpha", "score", 1);
    expect_cell(&table, "beta", "score", 1);
    expect_cell(&table, "gamma", "score", 3 * sqrt(2));
    expect_cell(&table, "gamma", "place", 1);
    expect_cell(&table, "alpha", "place", 2);
    expect_cell(&table, "beta", "place", 2);
    expect_reply(RANK "alpha beta gamma", 0,
                 "Left out, as not all completed them with the same size and input: mjpeg");
    const struct csv_table relative = csv_from(0, RANK "alpha beta --reference gamma");
    expect_cell(&relative, "alpha", "score", 1 / (3 * sqrt(2)));
}

Test(rank, a_mix_is_mandatory_and_may_decide_the_winner) {
    make_two_offers();
    MAKE_RUN("lacking", {{"heat", 1000}, {"cmp", .status = "invalid"}});
    MAKE_RUN("smaller", {{"heat", 1000}, {"cmp", 1000, .size = "small", .flags = "reduced"}});
    write_text("mix.csv", "case,weight\nheat,3\ncmp,1\n");
    const struct csv_table table = csv_from(0, RANK "lacking alpha beta smaller --mix mix.csv");
    expect_cell(&table, "beta", "score", 1 / (0.75 / 4 + 0.25 * 2));
    expect_cell(&table, "alpha", "score", 1);
    cr_expect_str_eq(text_of(&table, "lacking", "basis"), "non-compliant");
    cr_expect_str_eq(text_of(&table, "smaller", "basis"), "non-compliant");
    cr_expect_str_empty(text_of(&table, "lacking", "score"));
    expect_reply(RANK "alpha beta --mix mix.csv", 0,
                 "alpha would pass beta if cmp had 43 % of them, not 25 %"); /* 3/7 */
}

Test(rank, a_mix_is_won_by_the_one_that_finishes_first) {
    MAKE_RUN("even", {{"heat", 4}, {"cmp", 4}});
    MAKE_RUN("lopsided", {{"heat", 40}, {"cmp", 1}});
    write_text("mix.csv", "case,weight\nheat,1\ncmp,1\n");
    const struct csv_table table = csv_from(0, RANK "lopsided even --mix mix.csv");
    expect_cell(&table, "even", "place", 1);
    expect_cell(&table, "lopsided", "score", 1 / (0.5 / 10 + 0.5 * 4));
    const char *said = succeed("archbench rank lopsided even --mix mix.csv");
    cr_expect_str_eq(said, succeed("archbench rank even lopsided --mix mix.csv"));
    expect_contains(said, "shares of the time on even");
    expect_contains(said, "if that is lopsided, then lopsided wins");
    const struct csv_table other =
        csv_from(0, RANK "even lopsided --mix mix.csv --reference lopsided");
    expect_cell(&other, "even", "score", 1 / (0.5 * 10 + 0.5 / 4));
    const struct csv_table index = csv_from(0, RANK "even lopsided");
    expect_cell(&index, "lopsided", "score", sqrt(10.0 / 4));
    expect_reply("archbench rank even lopsided", 0, "lopsided has the highest index");
}

Test(rank, the_order_of_the_arguments_decides_neither_size_nor_name) {
    MAKE_RUN("large", {{"heat", 90, .size = "large", .work = 8e9}});
    MAKE_RUN("older", {{"heat", 10}}, .label = "acme");
    MAKE_RUN("newer", {{"heat", 20, .device_name = "Model D"}}, .label = "acme", .day = 1);
    write_text("mix.csv", "case,weight\nheat,1\n");
    write_text("prices.csv", "name,price\nacme,100\nacme #2,1000\n");
#define PRICED " --mix mix.csv --prices prices.csv"
    const char *said = succeed("archbench rank large newer older" PRICED);
    cr_expect_str_eq(said, succeed("archbench rank older newer large" PRICED));
    expect_contains(said, "Buy acme, at 100 a node.");
    expect_contains(said,
                    "The runner-up is acme #2 (measured), which gives 80 % less for its cost.");
    expect_reply("archbench rank large older --mix mix.csv", 3, "Not known: acme lacks results");
}

Test(rank, any_weights_is_said_only_of_the_verdict_that_was_asked_for) {
    MAKE_RUN("cheap", {{"heat", 10}, {"cmp", 10}});
    MAKE_RUN("dear", {{"heat", 80}, {"cmp", 20}});
    write_text("mix.csv", "case,weight\nheat,1\ncmp,1\n");
    expect_reply("archbench rank cheap dear --mix mix.csv", 0, "leads for any weights");
    write_text("prices.csv", "name,price\ncheap,100\ndear,300\n");
    const char *said = succeed("archbench rank cheap dear" PRICED);
    cr_expect_null(strstr(said, "any weights"), "%s", said);
    /* (1 - w) / 8 + w / 2 = 1 / 3 at w = 5 / 9. */
    expect_contains(said, "cheap would pass dear if cmp had 56 % of them");
}

Test(rank, a_sum_of_cards_must_survive_the_joint_loss) {
    MAKE_RUN("loaded", {{"heat", 52, "cuda0"}, {"heat", 52, "cuda1"}}, .node = {"heat", 100});
    MAKE_RUN("summed", {{"heat", 53, "cuda0"}, {"heat", 53, "cuda1"}});
    const struct csv_table table = csv_from(0, RANK "loaded summed");
    expect_cell(&table, "summed", "score_under_load", 0.9 * 1.06);
    expect_cell(&table, "loaded", "place", 1);
    expect_reply("archbench rank loaded summed", 0, "does not survive the loss under joint load");
    MAKE_RUN("summed", {{"heat", 60, "cuda0"}, {"heat", 60, "cuda1"}});
    expect_reply("archbench rank loaded summed", 0, "The lead of summed survives");
    MAKE_RUN("loaded", {{"heat", 62.5, "cuda0"}, {"heat", 62.5, "cuda1"}}, .node = {"heat", 100});
    expect_reply("archbench rank loaded summed", 0,
                 "does not survive the loss under joint load, taken as up to 20 %");
}

Test(rank, no_offer_wins_on_a_part_of_the_work) {
    make_two_offers();
    MAKE_RUN("cut", {{"heat", 1000}}, .unfinished = true);
    const struct csv_table table = csv_from(3, RANK "cut alpha beta");
    cr_expect_str_empty(text_of(&table, "cut", "place"));
    expect_cell(&table, "beta", "score", 1);
    expect_reply("archbench rank alpha cut", 3, "cut is not ranked, as cut is unfinished");
    expect_reply("archbench rank cut", 3, "cut is unfinished");
    MAKE_RUN("choosy", {{"heat", 1000}, {"cmp", .status = "invalid"}});
    expect_reply("archbench rank alpha choosy", 3,
                 "choosy leads on a part of the work, and has no result of heat-f64, cmp");
    MAKE_RUN("cut", {{"heat", 1000}}, .label = "alpha", .unfinished = true);
    expect_reply("archbench rank alpha cut beta", 0, "without its unfinished runs: 1 of 2");
}

Test(rank, a_node_with_a_failed_card_does_not_win_by_setting_the_weights) {
    MAKE_RUN("sound", {{"heat", 1}, {"heat", 99, "cuda0"}, {"cmp", 1}, {"cmp", 99, "cuda0"}});
    struct made_run broken = {"broken",
                              {{"heat", 1},
                               {"heat", 149, "cuda0"},
                               {"cmp", 1},
                               {"cmp", 0, "cuda0", .status = "invalid"}}};
    write_text("mix.csv", "case,weight\nheat,9\ncmp,1\n");
    for (int lacks_row = 0; lacks_row < 2; lacks_row++) {
        broken.rows[3].name = lacks_row ? NULL : "cmp";
        make_run(&broken);
        const struct csv_table table = csv_from(0, RANK "broken sound --mix mix.csv");
        expect_cell(&table, "broken", "score", 1 / (0.9 / 1.5 + 0.1 * 100));
        expect_reply(RANK "broken sound --mix mix.csv", 0,
                     "without what it did not complete of cmp");
    }
}

Test(rank, a_price_list_may_have_more_offers_than_are_ranked) {
    make_two_offers();
    write_text("prices.csv", "name,price\nalpha,5\nother,6\nbeta,7\n");
    const struct csv_table table = csv_from(0, RANK "alpha beta --prices prices.csv");
    expect_cell(&table, "beta", "price", 7);
}

Test(rank, transfers_are_charged_as_real_use_has_them) {
    MAKE_RUN("host", {{"rtm-iso", 1e9, .parameters = "steps=2"}, {"mjpeg", 1e9}});
    MAKE_RUN("card", {{"rtm-iso", 1e11, "cuda0", .parameters = "steps=2", .transfer_seconds = 6},
                      {"mjpeg", 1e11, "cuda0", .transfer_seconds = 0.09}});
    succeed("archbench rank host card --with-transfers --out choice");
    const struct csv_table scores = read_csv("choice/scores.csv");
    /* A migration has 12,000 steps; each frame is copied. */
    expect_cell(&scores, "card", "ratio", 1 / (0.01 + 6 * 2 / 12000.0));
    cr_expect_float_eq(csv_cell_number(&scores, 1, "ratio"), 10, 1e-9);
}

Test(rank, long_names_are_never_cut) {
    const char *start = text_format("%02000d", 0);
    MAKE_RUN("one", {{"heat", 1}}, .label = text_format("%s first", start));
    MAKE_RUN("two", {{"heat", 2}}, .label = text_format("%s second", start));
    write_text("prices.csv", text_format("name,price\n%s first,1\n%s second,4\n", start, start));
    const char *said = succeed("archbench rank one two --prices prices.csv");
    expect_contains(said, text_format("Buy %s first, at", start));
    expect_contains(said, text_format("The runner-up is %s second (measured)", start));
}

Test(rank, a_label_stays_text_in_the_charts) {
    need_program("gnuplot");
    need_program("xmllint");
    MAKE_RUN("alpha", {{"heat", 1}}, .label = "a]]>b");
    MAKE_RUN("beta", {{"heat", 2}}, .label = "<&>");
    succeed("archbench rank alpha beta --out choice");
    expect_contains(succeed("xmllint --xpath 'string(/)' choice/plots/ranking.svg"), "a]]>b");
}

Test(rank, the_shipped_mixes_name_real_cases) {
    MAKE_RUN("all", {{"heat-f64", 1},
                     {"mandelbrot", 1},
                     {"mandelbrot-f64", 1},
                     {"mjpeg", 1},
                     {"inpaint", 1},
                     {"cmp", 1},
                     {"rtm-iso", 1},
                     {"rtm-vti", 1},
                     {"rtm-tti", 1},
                     {"rtm-shot", 1},
                     {"surf", 1},
                     {"acoustics", 1}});
    succeed("for mix in seismic fp64-simulation media; do "
            "archbench rank all --mix \"$SOURCE/mixes/$mix.csv\" || exit; done");
}

Test(rank, a_card_counts_once_and_a_sum_says_so) {
    MAKE_RUN("alpha", {{"heat", 1e9}});
    const struct made_run cards = {"cards",
                                   {{"heat", 1e9},
                                    {"heat", 8e9, "cuda0", .transfer_seconds = 0.375},
                                    {"heat", 10e9, "opencl0", .transfer_seconds = 0.9},
                                    {"heat", 4e9, "cuda1", .transfer_seconds = 0.25},
                                    {"heat", 99e9, "opencl2", .id = "cpu", .flags = "unranked"},
                                    {"heat", 99e9, "cuda1", .variant = "fused"}}};
    make_run(&cards);
    const struct csv_table nodes = csv_from(0, RANK "alpha cards");
    expect_cell(&nodes, "cards", "score", 1 + 10 + 4);
    cr_expect_str_eq(text_of(&nodes, "cards", "basis"), "added up");
    const struct csv_table moved = csv_from(0, RANK "alpha cards --with-transfers");
    expect_cell(&moved, "cards", "score", 1 + 2 + 2);
    const struct csv_table devices = csv_from(0, RANK "alpha cards --by device");
    cr_expect_eq(devices.row_count, 4);
    expect_cell(&devices, "cards", "score", 10);

    struct made_run loaded = cards;
    loaded.node = (struct made_row){"heat", 12e9};
    make_run(&loaded);
    const struct csv_table together = csv_from(0, RANK "alpha cards");
    expect_cell(&together, "cards", "score", 12);
    cr_expect_str_eq(text_of(&together, "cards", "basis"), "measured");
}

Test(rank, repeated_runs_are_pooled_and_an_overlap_is_a_tie) {
    MAKE_RUN("alpha", {{"heat", 100}});
    MAKE_RUN("beta/1", {{"heat", 100}});
    MAKE_RUN("beta/2", {{"heat", 110}}, .day = 1);
    MAKE_RUN("beta/3", {{"heat", 121}}, .day = 2);
    const struct csv_table table = csv_from(0, RANK "alpha beta");
    expect_cell(&table, "beta", "score", 1.1);
    expect_cell(&table, "beta", "runs", 3);
    cr_expect_float_eq(csv_cell_number(&table, 0, "score_high"), 1.1 * pow(1.1, 4.3027 / sqrt(3)),
                       1e-4);
    expect_reply("archbench rank alpha beta", 0, "It is a tie");
    expect_reply("archbench rank alpha beta/2", 0,
                 "beta has the highest index, at 1.10 times alpha");
    MAKE_RUN("beta/4", {{"heat", 200}}, .day = 3);
    expect_reply("archbench rank alpha beta", 0, "pools beta/1 and beta/4, which are 2.00 times");
    MAKE_RUN("beta/4", {{"heat", .status = "invalid"}}, .day = 3);
    write_text("mix.csv", "case,weight\nheat,1\ncmp,0\n");
    expect_reply("archbench rank alpha beta --mix mix.csv", 0,
                 "beta is non-compliant: it lacks heat (invalid on cpu).");
}

#define TERMS                                                                                      \
    " --years 4 --electricity 0.25 --pue 1.5 --utilisation 80 --budget 100k --power-cap 6kW"

Test(rank, costs_are_those_of_a_sum_on_paper) {
    MAKE_RUN("alpha", {{"heat", 10}});
    MAKE_RUN("beta", {{"heat", 30}});
    write_text("prices.csv", "name,price,watts\nalpha,10000,400\nbeta,12000,1500\n");
    succeed("archbench rank alpha beta --prices prices.csv --out choice" TERMS);
    const struct csv_table table = read_csv("choice/ranking.csv");
    expect_cell(&table, "alpha", "score_per_price", 1e-4);
    expect_cell(&table, "alpha", "kilowatt_hours", 16819.2);
    expect_cell(&table, "alpha", "total_cost", 14204.8);
    expect_cell(&table, "alpha", "nodes", 7);
    expect_cell(&table, "beta", "electricity_cost", 15768);
    expect_cell(&table, "beta", "score_per_cost", 3 / 27768.0);
    expect_cell(&table, "beta", "nodes", 2);
    expect_cell(&table, "beta", "throughput", 6);
    cr_expect_str_eq(text_of(&table, "alpha", "limit"), "budget");
    cr_expect_str_eq(text_of(&table, "beta", "limit"), "power");
    const struct csv_table scores = read_csv("choice/scores.csv");
    expect_cell(&scores, "beta", "factor", 3);
    const char *page = succeed("cat choice/ranking.html");
    expect_contains(page, "beta has the highest index for its cost");
    expect_contains(
        page,
        "Buy 7 × alpha, for 99,434 of the budget of 100,000 and 4.20 kW of the 6.00 kW allowed.");
}

Test(rank, unlike_energy_is_never_ranked_together) {
    make_two_offers();
    MAKE_RUN("guessed", {{"heat", 1, .watts = 9, .meter = "model"}});
    MAKE_RUN("carded", {{"heat", 1, "cuda0", .watts = 9}});
    write_text("prices.csv", "name,price\nalpha,1000\nbeta,1000\n");
    const struct csv_table table =
        csv_from(0, RANK "alpha beta --prices prices.csv --electricity 1");
    expect_cell(&table, "alpha", "watts", 150);
    expect_cell(&table, "beta", "watts", 400);
    /* beta spends 1/4 on heat for each 2 on cmp. */
    write_text("mix.csv", "case,weight\nheat,1\ncmp,1\n");
    const struct csv_table mixed =
        csv_from(0, RANK "alpha beta --prices prices.csv --electricity 1 --mix mix.csv");
    expect_cell(&mixed, "beta", "watts", (0.25 * 300 + 2 * 400) / 2.25);
    expect_refusal("rank alpha guessed --power-cap 1kW", "a column `watts`");
    expect_refusal("rank alpha carded --power-cap 1kW", "a column `watts`");
    write_text("prices.csv", "name,price,watts\nalpha,1000,700\nbeta,1000,\n");
    expect_refusal("rank alpha beta --prices prices.csv --electricity 1", "a column `watts`");
}

Test(rank, spreadsheets_give_the_clean_files_result) {
    static const char *const sheets[] = {
        "printf 'Name;Price;Watts\\r\\nALPHA;12.500,50 €;1,5 kW\\r\\nbeta;9.000 €;800 W\\r\\n'",
        "printf '\\xef\\xbb\\xbfOffers, 2030,\\n,,\\nname,price (USD),watts\\n,,\\n"
        "alpha,\"$12,500.50\",\"1,500.0\"\\n\\nbeta,\"$9,000\",800\\n'",
        "printf 'name,price (net in EUR),watts [kW]\\nalpha,12500.5,1.5\\nbeta,9000,800 W\\n'",
        "printf 'Bids\\nWATTS\\tname\\tprice\\tnote\\n1500\\talpha\\t12 "
        "500,5\\tgood\\n800\\tbeta\\t9000\\t\\n' | "
        "iconv -t UTF-16",
        "printf \"name;price;watts\\ralpha;£12'500.50;1500\\rbeta;£9'000.-;800\" | iconv -f UTF-8 "
        "-t CP1252"};
    make_two_offers();
    for (size_t i = 0; i < sizeof sheets / sizeof *sheets; i++) {
        succeed("%s >prices.csv", sheets[i]);
        const struct csv_table table = csv_from(0, RANK "alpha beta --prices prices.csv");
        expect_cell(&table, "alpha", "price", 12500.5);
        expect_cell(&table, "alpha", "watts", 1500);
        expect_cell(&table, "beta", "price", 9000);
    }
    write_text("mix.csv", "Our work;\nCase;Weight\nHeat;37,5 %\nCMP;12,5 %\n");
    const struct csv_table table = csv_from(0, RANK "alpha beta --mix mix.csv");
    expect_cell(&table, "beta", "score", 1 / (0.75 / 4 + 0.25 * 2));
}

Test(rank, a_doubtful_cell_is_named) {
    static const char *const refusals[][2] = {
        {"name;price\nalpha;12.500\n", "line 2, column price: '12.500' may be 12.5 or 12500"},
        {"name,price\nalpha,12,500\n", "line 2 has '500' beyond the last column"},
        {"name,price\nalpha,$5\nbeta,5 €\n", "line 3, column price: '5 €' is in another currency"},
        {"name,price\nalpha,12k\n", "line 2, column price: '12k' is no price"},
        {"name,price (k€)\nalpha,12\n", "column price in k€: '12' is no price"},
        {"name,price (in thousands)\nalpha,$12\n", "'$12' is no price"},
        {"name;price\nalpha;1,2 MIO\n", "'1,2 MIO' is no price"},
        {"name;price;watts\nalpha;1;1.200 W\nbeta;1;1.5 kW\n", "may be 1.2 or 1200"},
        {"name,price\nalpha,-5\n", "is no price"},
        {"name,price\nalpha,5\nAlpha,6\n", "line 3, column name: 'Alpha' has a price already"},
        {"name,price\nalpah,5\n", "no offer is named 'alpah'; near it: 'alpha'"},
        {"name,cost\nalpha,5\n", "no line has the columns 'name' and 'price'"}};
    make_two_offers();
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        write_text("prices.csv", refusals[i][0]);
        expect_refusal("rank alpha beta --prices prices.csv", refusals[i][1]);
    }
    write_text("mix.csv", "case,weight\nhaet,1\n");
    expect_refusal("rank alpha --mix mix.csv",
                   "mix.csv: line 2, column case: there is no case 'haet'; near it: 'heat'");
}

Test(rank, the_reference_runs_are_sound) {
    succeed("for run in \"$SOURCE\"/results/reference/*/; do archbench check \"$run\" && "
            "grep -x modified,no \"$run/machine.csv\" || exit; done");
}

Test(rank, a_rate_from_the_caches_counts_at_most_at_the_roof_of_memory) {
    MAKE_RUN("stacked", {{"heat", 30, .flags = "cached", .roof_fraction = 3}});
    MAKE_RUN("plain", {{"heat", 20, .roof_fraction = 0.9}});
    MAKE_RUN("partly", {{"heat", 5, .flags = "cached", .roof_fraction = 0.5}});
    MAKE_RUN("joint", {{"heat", 30, .flags = "cached", .roof_fraction = 3}, {"heat", 10, "cuda0"}},
             .node = {"heat", 36});
    const struct csv_table table = csv_from(0, RANK "stacked plain partly joint --reference plain");
    expect_cell(&table, "stacked", "score", 0.5);
    expect_cell(&table, "partly", "score", 0.25);
    expect_cell(&table, "joint", "score", 0.9);
    expect_cell(&table, "plain", "place", 1);
    expect_reply(RANK "stacked plain", 0, "speed of its memory, in heat (3.00 times slower");
    expect_reply(RANK "partly plain", 0, "partly may be slower on larger data");
}

Test(rank, an_offer_whose_cpu_was_left_out_says_so) {
    MAKE_RUN("whole", {{"heat", 10}, {"heat", 100, "cuda0"}});
    MAKE_RUN("part", {{"heat", 105, "cuda0"}});
    cr_expect_str_eq(succeed("archbench rank whole part | grep 'its CPU'"),
                     "part is scored without its CPU, which its run left out.\n");
}
