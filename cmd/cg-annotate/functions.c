/* Ranks the functions, and cuts the list at the thresholds. */
#include "annotate.h"

bool keeps_detail(const struct report *report, const struct cg_record *detail)
{
	struct cli *cli = report->sheet.cli;
	const uint32_t node = report->sheet.graph->node_of[detail->function];

	if (node == CG_NONE || !(cli_has_selects(cli) || cli_has_excludes(cli)))
		return node != CG_NONE;

	struct cg_identity identity = identity_of(&report->sheet, node);
	identity.file = cli_shown_name(cli, CLI_FILE, detail->source_file);
	return cli_keeps(cli, identity);
}

/* Returns, by node, whether the filters leave any of it. */
static bool *sum_kept(struct report *report)
{
	const struct sheet *sheet = &report->sheet;
	const struct cg_profile *profile = sheet->graph->profile;
	const size_t events = profile->event_count;
	const bool by_lines = filters_files(sheet->cli);
	bool *kept = cli_allocate(sheet->graph->node_count, sizeof *kept);

	report->self = cli_allocate(sheet->graph->node_count, events * sizeof(cg_cost));
	for (uint32_t node = 0; node < sheet->graph->node_count; node++) {
		kept[node] = cli_keeps(sheet->cli, identity_of(sheet, node)) &&
		             (report->inclusive || sheet->graph->nodes[node].flags & CG_NODE_HAS_SELF);
		if (kept[node] && !by_lines)
			cg_add_costs(report->self + node * events, self_of(sheet, node), events);
	}
	for (uint32_t i = 0; by_lines && i < profile->detail_count; i++) {
		const struct cg_record detail = cg_profile_detail(profile, i);
		const uint32_t node = sheet->graph->node_of[detail.function];

		if (detail.kind == CG_SELF && keeps_detail(report, &detail)) {
			kept[node] = true;
			cg_add_costs(report->self + node * events, detail.values, events);
		}
	}
	cli_check_patterns(sheet->cli);
	return kept;
}

static const cg_cost *ranked_costs(const struct report *report, uint32_t node)
{
	return report->inclusive ? inclusive_of(&report->sheet, node) : kept_self(report, node);
}

static int break_tie(uint32_t a, uint32_t b, void *context)
{
	struct report *report = context;

	for (size_t i = 1; i < report->key_count; i++) {
		const cg_cost x = ranked_costs(report, a)[report->keys[i].event];
		const cg_cost y = ranked_costs(report, b)[report->keys[i].event];

		if (x != y)
			return x > y ? -1 : 1;
	}
	return compare_nodes(a, b, &report->sheet);
}

/*
 * How many functions it takes to reach a key's threshold. Self costs count by their size, so that
 * negative ones are cut fairly. Inclusive costs overlap: there, all but the latest one is covered.
 */
static size_t count_needed(const struct report *report, const struct sort_key *key)
{
	cg_cost whole = 0, covered = 0;
	size_t count = 0;

	if (key->threshold.numerator == key->threshold.denominator)
		return report->function_count;
	for (size_t i = 0; i < report->function_count; i++)
		whole += cg_magnitude(kept_self(report, report->functions[i].item)[key->event]);
	while (count < report->function_count &&
	       (cli_compare_share(covered, key->threshold, whole) < 0 ||
	        (count == 0 && key->threshold.numerator > 0))) {
		const cg_cost size =
			cg_magnitude(ranked_costs(report, report->functions[count++].item)[key->event]);

		covered = report->inclusive ? whole - size : covered + size;
	}
	return count;
}

static bool touches_shown(const struct call *call, void *context)
{
	const struct report *report = context;

	return (report->sides[CALLERS] && report->shown[call->callee]) ||
	       (report->sides[CALLEES] && report->shown[call->caller]);
}

static void find_neighbours(struct report *report)
{
	report->calls = calls_of_details(&report->sheet, CALLS_BY_PAIR,
	                                 (struct call_filter){touches_shown, report});
	for (enum direction side = CALLERS; side < DIRECTIONS; side++)
		report->neighbours[side] = neighbours_of(&report->sheet, &report->calls, side);
}

void list_functions(struct report *report)
{
	const struct sheet *sheet = &report->sheet;
	const uint32_t nodes = sheet->graph->node_count;
	const bool *kept = sum_kept(report);

	report->functions = cli_allocate(nodes, sizeof *report->functions);
	for (uint32_t node = 0; node < nodes; node++) {
		if (!kept[node])
			continue;
		cg_add_costs(report->total, kept_self(report, node), sheet->graph->profile->event_count);
		/* With further keys, those must break a tie before the name does. */
		report->functions[report->function_count++] =
			(struct cli_ranked){ranked_costs(report, node)[sheet->key], node,
		                        report->key_count == 1 ? identity_of(sheet, node).name : 0};
	}
	cli_rank(report->functions, report->function_count, sheet->cli->names, break_tie, report);
	for (size_t i = 0; i < report->key_count; i++) {
		const size_t needed = count_needed(report, &report->keys[i]);

		report->shown_count = needed > report->shown_count ? needed : report->shown_count;
	}
	report->shown_count = report->top < report->shown_count ? report->top : report->shown_count;
	report->shown = cli_allocate(nodes, sizeof *report->shown);
	for (size_t i = 0; i < report->shown_count; i++)
		report->shown[report->functions[i].item] = true;
	if (report->sides[CALLERS] || report->sides[CALLEES])
		find_neighbours(report);
}
