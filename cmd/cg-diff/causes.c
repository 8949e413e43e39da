/* Picks the causes that the filters leave, and finds their call sites in AFTER. */
#include <stdlib.h>

#include "diff.h"

static bool is_kept(const struct request *request, cg_function function)
{
	struct cli *cli = request->cli;

	return function != CG_NONE &&
	       (request->root || cli_keeps(cli, cg_function_identity(cli->names, function)));
}

static int compare_sites(const void *a, const void *b, void *names)
{
	const struct site *x = a, *y = b;

	if (x->file != y->file)
		return cg_name_compare(names, x->file, y->file);
	return (x->line > y->line) - (x->line < y->line);
}

/* Folded functions can each call from the same line. */
static void merge_sites(struct cause *cause, struct cg_names *names)
{
	size_t count = 0;

	if (cause->site_count < 2)
		return;
	qsort_r(cause->sites, cause->site_count, sizeof(struct site), compare_sites, names);
	for (size_t i = 1; i < cause->site_count; i++) {
		struct site *last = &cause->sites[count];

		if (compare_sites(last, &cause->sites[i], names) != 0) {
			cause->sites[++count] = cause->sites[i];
			continue;
		}
		last->calls += cause->sites[i].calls;
		last->cost += cause->sites[i].cost;
	}
	cause->site_count = count + 1;
}

static void add_site(struct cli *cli, struct cause *cause, const struct cg_record *call,
                     size_t event)
{
	cause->sites = cli_grow(cause->sites, cause->site_count, sizeof(struct site));
	cause->sites[cause->site_count++] =
		(struct site){cli_shown_name(cli, CLI_FILE, call->source_file), call->position[CG_LINE],
	                  call->count, call->values[event]};
}

static void find_sites(struct cli *cli, struct comparison *comparison, const struct cg_graph *graph)
{
	struct cg_table *arcs = cli_need(cg_table_new(sizeof(struct cg_arc), sizeof(uint32_t)));

	for (uint32_t i = 0; i < comparison->cause_count; i++) {
		const struct cg_cause *change = comparison->causes[i].change;
		const struct cg_arc arc = {change->caller, change->callee};

		if (arc.callee != CG_NONE)
			*(uint32_t *)cg_table_value(arcs, cli_need_number(cg_table_add(arcs, &arc))) = i;
	}
	for (uint32_t i = 0; cg_table_count(arcs) > 0 && i < graph->profile->detail_count; i++) {
		const struct cg_record call = cg_profile_detail(graph->profile, i);
		const uint32_t caller = graph->node_of[call.function], callee = graph->node_of[call.target];

		if (call.position[CG_LINE] == 0 || caller == CG_NONE || callee == CG_NONE)
			continue;

		const uint32_t row = cg_table_find(
			arcs, &(struct cg_arc){graph->nodes[caller].function, graph->nodes[callee].function});
		if (row != CG_NONE &&
		    !cg_graph_is_internal(graph, (struct cg_arc){call.function, call.target}))
			add_site(cli, &comparison->causes[*(uint32_t *)cg_table_value(arcs, row)], &call,
			         comparison->lead);
	}
	for (size_t i = 0; i < comparison->cause_count; i++)
		merge_sites(&comparison->causes[i], comparison->names);
	cg_table_free(arcs);
}

void find_causes(const struct request *request, struct comparison *comparison,
                 const struct side *sides)
{
	const struct cg_causes *found = cli_need(
		cg_causes_new(sides[BEFORE].graph, sides[AFTER].graph, comparison->lead, comparison->root));

	comparison->causes = cli_allocate(found->count, sizeof(struct cause));
	for (uint32_t i = 0; i < found->count; i++)
		if (is_kept(request, found->causes[i].caller) || is_kept(request, found->causes[i].callee))
			comparison->causes[comparison->cause_count++].change = &found->causes[i];
	find_sites(request->cli, comparison, sides[AFTER].graph);
}
