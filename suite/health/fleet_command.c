/* archbench fleet */
#include "suite/health/fleet.h"

#include "base/sizes.h"
#include "suite/health/judge.h"
#include "suite/tender/audit.h"
#include "suite/terminal/command.h"
#include "suite/terminal/table.h"

#include <stdlib.h>
#include <string.h>

enum { EXPECT, MARGIN, HOSTS, THRESHOLD, CSV };

static const char *const fault_names[] = {"faulty",  "slow",  "invalid",
                                          "missing", "short", "not known"};

static void take_failures(struct fleet *fleet, const struct fleet_node *node, struct audit *audit,
                          enum fault kind) {
    for (size_t i = 0; i < audit->count; i++) {
        if (audit->items[i].mark >= MARK_FAIL)
            fleet_blame(fleet, node->name,
                        audit->items[i].mark == MARK_FAIL ? kind : FAULT_UNJUDGED,
                        audit->items[i].subject, "%s", audit->items[i].finding);
    }
    free(audit->items);
    *audit = (struct audit){audit->runs};
}

/* Whether it is healthy. */
static bool take_findings(struct fleet *fleet, const struct fleet_node *node,
                          const struct norms *norms) {
    const struct health health = health_judge(&node->runs, norms);
    FOR_EACH (finding, health) {
        if (finding->severity == SEVERITY_FAULT && !finding->is_of_rows)
            fleet_blame(fleet, node->name, FAULT_UNHEALTHY,
                        text_format("%s %s", finding->part, finding->check), "%s",
                        finding_text(finding));
    }
    const bool is_healthy = health_verdict(&health) == SEVERITY_PASS;
    free(health.items);
    return is_healthy;
}

static bool judge_nodes(struct fleet *fleet, struct thresholds thresholds, const char *path,
                        double margin, struct error *error) {
    fleet_compare(fleet, thresholds);
    struct expectations expectations = {0};
    struct norms norms;
    const bool read = (norms_read(&norms) || FAIL(error, "%s", norms.trouble.message)) &&
                      (!path || fleet->all.count == 0 ||
                       expectations_read(path, &fleet->all, &expectations, error));
    for (size_t i = 0; read && i < fleet->nodes.count; i++) {
        struct audit audit = {&fleet->nodes.items[i].runs};
        audit_soundness(&audit, MARK_FAIL);
        take_failures(fleet, &fleet->nodes.items[i], &audit, FAULT_INVALID);
        audit_against(&audit, &expectations, margin);
        take_failures(fleet, &fleet->nodes.items[i], &audit, FAULT_SHORT);
        if (!take_findings(fleet, &fleet->nodes.items[i], &norms) && !path &&
            !fleet->nodes.items[i].compared)
            fleet_blame(
                fleet, fleet->nodes.items[i].name, FAULT_UNJUDGED, "the node",
                "no other with its hardware ran its cases; --expect says what it must reach");
    }
    static const char *const parts[] = {"memory", "cores", "gpus"};
    for (size_t part = 0; read && part < COUNT_OF(parts); part++) {
        bool is_stated = false;
        for (size_t i = 0; i < expectations.count; i++)
            is_stated |= text_equal(expectations.items[i].item, parts[part]);
        if (!is_stated)
            fleet_find_lost_parts(fleet, parts[part]);
    }
    expectations_free(&expectations);
    norms_free(&norms);
    return read;
}

static void print_group(const struct fleet *fleet, size_t index) {
    static const struct column columns[] = {{"case or ceiling"},
                                            {"results", true},
                                            {"median", true},
                                            {"lowest", true},
                                            {"highest", true}};
    const struct fleet_group *group = &fleet->groups.items[index];
    printf("Group %zu, %zu node%s: ", index + 1, group->nodes, group->nodes > 1 ? "s" : "");
    print_plain(group->processors);
    if (group->memory > 0)
        printf(", %s", text_bytes(group->memory));
    for (size_t i = 0, shown = 0; group->nodes <= 8 && i < fleet->nodes.count; i++) {
        if (fleet->nodes.items[i].group != index)
            continue;
        printf(shown++ ? ", " : "\nNodes: ");
        print_plain(fleet->nodes.items[i].name);
    }
    printf("\n\n");
    struct table table = {columns, COUNT_OF(columns)};
    FOR_EACH (spread, fleet->spreads) {
        if (spread->group != index)
            continue;
        const char *unit =
            text_format("%s%s", spread->row->unit, spread->row->file == RUN_CEILINGS ? "" : "/s");
        table_add(&table, "%s", spread_title(spread->row, false));
        table_add(&table, "%zu", spread->count);
        table_add(&table, "%s", text_si(spread->median, unit));
        table_add(&table, "%+.1f %%", 100 * (spread->least / spread->median - 1));
        table_add(&table, "%+.1f %%", 100 * (spread->most / spread->median - 1));
    }
    table_finish(&table, false);
    putchar('\n');
}

static int by_node(const void *left, const void *right) {
    const struct fleet_fault *a = left;
    const struct fleet_fault *b = right;
    const int order = strverscmp(a->node, b->node);
    return order                ? order
           : a->kind != b->kind ? (int)a->kind - (int)b->kind
                                : strcmp(a->subject, b->subject);
}

/* A node that fails needs no word on what is not known of it. Its doubts come last. */
static void order_faults(struct fleet *fleet) {
    struct fleet_fault *faults = fleet->faults.items;
    if (fleet->faults.count > 0)
        qsort(faults, fleet->faults.count, sizeof *faults, by_node);
    size_t kept = 0;
    for (size_t i = 0; i < fleet->faults.count; i++) {
        if (kept == 0 || faults[i].kind != FAULT_UNJUDGED ||
            faults[kept - 1].kind == FAULT_UNJUDGED ||
            !text_equal(faults[i].node, faults[kept - 1].node))
            faults[kept++] = faults[i];
    }
    fleet->faults.count = kept;
}

static size_t count_nodes(const struct fleet *fleet, bool in_doubt) {
    size_t count = 0;
    for (size_t i = 0; i < fleet->faults.count; i++) {
        const struct fleet_fault *fault = &fleet->faults.items[i];
        count += (i == 0 || !text_equal(fault->node, fault[-1].node)) &&
                 (fault->kind == FAULT_UNJUDGED) == in_doubt;
    }
    return count;
}

/* As CSV, sound nodes have a line too. */
static void print_faults(struct fleet *fleet, bool as_csv) {
    static const struct column columns[] = {{"node"}, {"verdict"}, {"subject"}, {"finding"}};
    struct table table = {columns, COUNT_OF(columns)};
    order_faults(fleet);
    FOR_EACH (fault, fleet->faults) {
        table_add(&table, "%s", fault->node);
        table_add(&table, "%s", fault_names[fault->kind]);
        table_add(&table, "%s", fault->subject);
        table_add(&table, "%s", fault->finding);
    }
    for (size_t i = 0; as_csv && i < fleet->nodes.count; i++) {
        bool sound = true;
        for (size_t j = 0; sound && j < fleet->faults.count; j++)
            sound = !text_equal(fleet->faults.items[j].node, fleet->nodes.items[i].name);
        for (size_t cell = 0; sound && cell < COUNT_OF(columns); cell++)
            table_add(&table, "%s", cell == 0 ? fleet->nodes.items[i].name : cell == 1 ? "ok" : "");
    }
    if (as_csv || fleet->faults.count > 0)
        table_finish(&table, as_csv);
}

static void present(struct fleet *fleet, const struct arguments *arguments) {
    const bool as_csv = option_is_given(arguments, CSV);
    for (size_t i = 0; !as_csv && i < fleet->groups.count; i++)
        print_group(fleet, i);
    print_faults(fleet, as_csv);
    const size_t faulty = count_nodes(fleet, false);
    const size_t in_doubt = count_nodes(fleet, true);
    if (!as_csv && faulty > 0)
        printf("\nFailed: %zu node%s.\n", faulty, faulty > 1 ? "s" : "");
    else if (!as_csv && in_doubt > 0)
        printf("\nNot known: %zu node%s could not be judged.\n", in_doubt, in_doubt > 1 ? "s" : "");
    else if (!as_csv)
        printf("Passed: %zu node%s.\n", fleet->nodes.count, fleet->nodes.count > 1 ? "s" : "");
    const struct fleet_node *copy = fleet_find_copy(fleet);
    if (copy) {
        struct error warning;
        error_set(&warning, "the run of %s was made on %s", copy->name,
                  stored_fact(copy->runs.items[0], "host"));
        warn(&warning);
    }
    if (fleet->spared_virtual_cpu)
        warn(&(struct error){
            "virtual CPUs vary with their neighbours, so one is slow only under 35 % of "
            "its group's median; --threshold holds them to less"});
    if (fleet->groups.count > 1 && !option_value(arguments, EXPECT))
        warn(
            &(struct error){"the nodes differ in their hardware, and each is held only against its "
                            "like; --expect says what all must have"});
}

static enum exit_status judge_fleet(const struct arguments *arguments) {
    struct error error = {"name one folder, as in `archbench fleet acceptance`"};
    struct fleet fleet = {0};
    struct hosts hosts = {0};
    const char *host_list = option_value(arguments, HOSTS);
    const double margin = option_number(arguments, MARGIN);
    /* A virtual machine's processors vary by half with its neighbours. */
    const double threshold = option_number(arguments, THRESHOLD) / 100;
    const struct thresholds thresholds = {threshold,
                                          option_is_given(arguments, THRESHOLD) ? threshold : 0.65};
    const bool sound =
        arguments->operands.count == 1 &&

        (!host_list || hosts_read(host_list, &hosts, &error)) &&
        fleet_read(arguments->operands.items[0], &fleet, &error) &&
        (fleet.nodes.count + fleet.faults.count + hosts.count > 0 ||
         FAIL(&error, "%s holds no run; start `archbench run --out DIR/%%h` on each node",
              arguments->operands.items[0])) &&
        judge_nodes(&fleet, thresholds, option_value(arguments, EXPECT), margin / 100, &error);
    if (sound) {
        fleet_call_roll(&fleet, &hosts);
        present(&fleet, arguments);
    }
    const enum exit_status status = count_nodes(&fleet, false) ? EXIT_BAD_RESULT
                                    : fleet.faults.count       ? EXIT_UNDECIDED
                                                               : EXIT_OK;
    fleet_free(&fleet);
    free(hosts.items);
    return !sound ? complain(EXIT_BAD_INPUT, &error) : status;
}

const struct command fleet_command = {
    .name = "fleet",
    .operands = " DIR",
    .summary = "Name a cluster's nodes that are faulty, slow, invalid or missing",
    .options =
        (const struct option[]){
            [EXPECT] = {"expect", "FILE", "least rates and required facts, as for check"},
            [MARGIN] = {"margin", "PERCENT", "by which a rate may fall short of those (5)",
                        OPTION_PERCENT, 5, 0, 99},
            [HOSTS] = {"hosts", "LIST",
                       "that must be there: a file, or a list such as node[01-64]"},
            [THRESHOLD] = {"threshold", "PERCENT", "by which a rate may be below its group's (10)",
                           OPTION_PERCENT, 10, 0, 99},
            [CSV] = {"csv", NULL, "print each node's verdicts as CSV"},
            {0}},
    .examples = "  srun --ntasks-per-node 1 archbench run --out acceptance/%h\n"
                "  archbench fleet acceptance --expect promised.csv --hosts 'node[01-64]'\n",
    .run = judge_fleet,
};
