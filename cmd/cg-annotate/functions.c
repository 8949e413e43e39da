/* Ranks the functions, and cuts the list at the thresholds. */
#include <stdlib.h>

#include "annotate.h"

bool keeps_detail(const struct sheet *sheet, const struct cg_record *detail)
{
	const uint32_t node = sheet->graph->node_of[detail->function];

	if (node == CG_NONE || !has_filters(sheet->cli))
		return node != CG_NONE;

	struct cg_identity identity = identity_of(sheet, node);
	identity.file = cli_shown_name(sheet->cli, CLI_FILE, detail->source_file);
	return cli_keeps(sheet->cli, identity);
}

static void select_side(const struct report *report, struct selection *side)
{
	const struct sheet *sheet = &side->sheet;
	const struct cg_graph *graph = sheet->graph;
	const size_t events = graph->profile->event_count;
	const bool by_lines = filters_files(sheet->cli), filtered = has_filters(sheet->cli);

	side->self = cli_allocate(graph->node_count, events * sizeof(cg_cost));
	side->kept = cli_allocate(graph->node_count, sizeof *side->kept);
	side->listed = cli_allocate(graph->node_count, sizeof *side->listed);
	for (uint32_t node = 0; node < graph->node_count; node++) {
		side->kept[node] = (!filtered || cli_keeps(sheet->cli, identity_of(sheet, node))) &&
		                   (report->inclusive || graph->nodes[node].flags & CG_NODE_HAS_SELF);
		if (side->kept[node] && !by_lines)
			cg_add_costs(side->self + node * events, self_of(sheet, node), events);
	}
	for (uint32_t i = 0; by_lines && i < graph->profile->detail_count; i++) {
		const struct cg_record detail = cg_profile_detail(graph->profile, i);
		const uint32_t node = graph->node_of[detail.function];

		if (detail.kind == CG_SELF && keeps_detail(sheet, &detail)) {
			side->kept[node] = true;
			cg_add_costs(side->self + node * events, detail.values, events);
		}
	}
	for (uint32_t node = 0; node < graph->node_count; node++)
		cg_add_costs(side->total, side->self + node * events, events);
}

/* Makes a function of each kept node, or of two that show the same one. */
static void pair_nodes(struct report *report)
{
	const struct selection *before = &report->sides[BEFORE], *after = &report->sides[AFTER];
	const uint32_t old_count = report->code.before ? before->sheet.graph->node_count : 0;
	const uint32_t new_count = after->sheet.graph->node_count;
	struct function **by_id = cli_allocate(old_count ? cg_function_count(report->cli->names) : 0,
	                                       sizeof(struct function *));
	struct function *end = cli_allocate((size_t)old_count + new_count, sizeof *end);

	report->functions = end;
	for (uint32_t node = 0; node < old_count; node++) {
		if (before->kept[node]) {
			by_id[before->sheet.graph->nodes[node].function] = end;
			*end++ = (struct function){{[BEFORE] = node, [AFTER] = CG_NONE}};
		}
	}
	for (uint32_t node = 0; node < new_count; node++) {
		struct function *old = old_count ? by_id[after->sheet.graph->nodes[node].function] : NULL;

		if (old)
			old->nodes[AFTER] = node;
		else if (after->kept[node])
			*end++ = (struct function){{[BEFORE] = CG_NONE, [AFTER] = node}};
	}
	report->function_count = (size_t)(end - report->functions);
	free(by_id);
}

cg_function function_id(const struct report *report, const struct function *function)
{
	const size_t side = function->nodes[AFTER] == CG_NONE ? BEFORE : AFTER;

	return report->sides[side].sheet.graph->nodes[function->nodes[side]].function;
}

const cg_cost *function_costs(const struct report *report, const struct function *function,
                              size_t side, bool inclusive)
{
	const struct selection *own = &report->sides[side];
	const uint32_t node = function->nodes[side];

	if (node == CG_NONE)
		return NULL;
	return inclusive ? inclusive_of(&own->sheet, node)
	                 : own->self + node * own->sheet.graph->profile->event_count;
}

/* A function's cost, or the size of its change. */
static cg_cost weight_of(const struct report *report, uint32_t item, size_t event, bool inclusive)
{
	const struct function *function = &report->functions[item];
	const cg_cost cost = cost_change(function_costs(report, function, BEFORE, inclusive),
	                                 function_costs(report, function, AFTER, inclusive), event);

	return report->code.before ? cg_magnitude(cost) : cost;
}

static int break_tie(uint32_t a, uint32_t b, void *context)
{
	const struct report *report = context;

	for (size_t i = 1; i < report->key_count; i++) {
		const cg_cost x = weight_of(report, a, report->keys[i].event, report->inclusive);
		const cg_cost y = weight_of(report, b, report->keys[i].event, report->inclusive);

		if (x != y)
			return x > y ? -1 : 1;
	}
	return cg_function_compare(report->cli->names, function_id(report, &report->functions[a]),
	                           function_id(report, &report->functions[b]));
}

static void rank(struct report *report)
{
	const struct cg_names *names = report->cli->names;

	report->ranked = cli_allocate(report->function_count, sizeof *report->ranked);
	for (uint32_t item = 0; item < report->function_count; item++) {
		const cg_function id = function_id(report, &report->functions[item]);

		/* With further keys, those must break a tie before the name does. */
		report->ranked[item] = (struct cli_ranked){
			weight_of(report, item, report->keys[0].event, report->inclusive), item,
			report->key_count == 1 ? cg_function_identity(names, id).name : 0};
	}
	cli_rank(report->ranked, report->function_count, names, break_tie, report);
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
	if (key->threshold.numerator == 0)
		return 0;
	for (uint32_t item = 0; item < report->function_count; item++)
		whole += cg_magnitude(weight_of(report, item, key->event, false));
	while (count < report->function_count &&
	       (cli_compare_share(covered, key->threshold, whole) < 0 ||
	        (count == 0 && !report->code.before))) {
		const cg_cost size = cg_magnitude(
			weight_of(report, report->ranked[count++].item, key->event, report->inclusive));

		covered = report->inclusive ? whole - size : covered + size;
	}
	return count;
}

static void cut_list(struct report *report)
{
	for (size_t i = 0; i < report->key_count; i++) {
		const size_t needed = count_needed(report, &report->keys[i]);

		report->listed_count = needed > report->listed_count ? needed : report->listed_count;
	}
	report->listed_count = report->top < report->listed_count ? report->top : report->listed_count;
	for (size_t i = 0; i < report->listed_count; i++)
		for (size_t side = 0; side < SIDES; side++)
			if (listed_function(report, i)->nodes[side] != CG_NONE)
				report->sides[side].listed[listed_function(report, i)->nodes[side]] = true;
}

static bool touches_listed(const struct call *call, void *context)
{
	const struct report *report = context;
	const bool *listed = report->sides[AFTER].listed;

	return (report->tree[CALLERS] && listed[call->callee]) ||
	       (report->tree[CALLEES] && listed[call->caller]);
}

static void find_neighbours(struct report *report)
{
	const struct sheet *sheet = report->code.after;

	report->calls = calls_list(report->pool, sheet, CALLS_BY_PAIR,
	                           (struct call_filter){touches_listed, report});
	for (enum direction side = CALLERS; side < DIRECTIONS; side++)
		report->neighbours[side] = neighbours_new(report->pool, sheet, &report->calls, side);
}

void list_functions(struct report *report)
{
	if (report->code.before)
		select_side(report, &report->sides[BEFORE]);
	select_side(report, &report->sides[AFTER]);
	cli_check_patterns(report->cli);
	pair_nodes(report);
	rank(report);
	cut_list(report);
	if (report->tree[CALLERS] || report->tree[CALLEES])
		find_neighbours(report);
}
