/* --root: one function's inclusive cost stands for the total. */
#include <string.h>

#include "cli/files.h"
#include "view/comparison_steps.h"

/* Every program has a few functions with addresses for names, but it also has a main. */
static bool is_stripped(const struct cg_graph *graph)
{
	bool has_address = false;

	for (uint32_t node = 0; node < graph->node_count; node++) {
		const struct cg_text name =
			cg_function_name(graph->profile->names, graph->nodes[node].function);

		if (cg_text_is(name, "main"))
			return false;
		has_address |= cg_text_starts(name, "0x");
	}
	return has_address;
}

static uint32_t choose_root(const struct comparison *comparison, const struct side *side,
                            struct cg_error *error)
{
	const uint32_t node = cli_choose_node(comparison->request.cli, side->graph, "--root",
	                                      comparison->request.root, error);

	if (node == CG_NONE && is_stripped(side->graph))
		strlcat(error->message, "; the program seems to be stripped, so keep its symbols",
		        sizeof error->message);
	if (node == CG_NONE)
		error->file = side->label;
	return node;
}

static bool *reach_from(struct pool *pool, const struct cg_graph *graph, uint32_t root)
{
	bool *reached = pool_allocate(pool, graph->node_count, sizeof *reached);

	reached[root] = true;
	if (!cg_graph_reach(graph, CG_CALLEES, NULL, reached))
		cli_fail_memory();
	return reached;
}

/* Callgrind charges a thread to clone, but not to the call of clone that started it. */
static void add_threads(struct comparison *comparison, const struct cg_graph *graph,
                        const bool *reached, uint32_t root, cg_cost *costs)
{
	bool *starters = pool_allocate(comparison->pool, graph->node_count, sizeof *starters);
	const cg_cost alone = costs[0];
	bool any = false;

	for (uint32_t node = 0; node < graph->node_count; node++) {
		const struct cg_text name =
			cg_function_name(comparison->names, graph->nodes[node].function);

		starters[node] = reached[node] && node != root && cg_text_find(name, "clone");
		any |= starters[node];
	}
	if (any && !cg_graph_add_uncalled(graph, starters, costs))
		cli_fail_memory();
	if (any)
		cg_graph_cap(graph, costs);
	comparison->root_has_threads |= costs[0] != alone;
}

/* A cycle member's own figure leaves out the rest of its cycle, where a rise could hide. */
static void measure_side(struct comparison *comparison, struct doubt *doubt, size_t side,
                         uint32_t root)
{
	const struct cg_graph *graph = comparison->sides->side[side].graph;
	const struct cg_node *node = &graph->nodes[root];
	const bool in_cycle = node->flags & CG_IN_CYCLE;
	const size_t events = comparison->event_count;
	const bool *reached = reach_from(comparison->pool, graph, root);
	cg_cost *costs = pool_allocate(comparison->pool, events, sizeof *costs);

	if ((in_cycle ? graph->cycles[node->cycle].flags : node->flags) & CG_WRAPPED)
		sides_object(comparison->sides, comparison->pool, side,
		             "the root's cost has wrapped, as when counters are zeroed in mid-call");
	if (graph->edge_count == 0 && graph->node_count > 1)
		sides_object(comparison->sides, comparison->pool, side,
		             "the profile records no calls, so the root's inclusive cost is unknown");
	doubt->costs[side] = in_cycle ? graph->inclusive + root * events : NULL;
	cg_add_costs(costs,
	             in_cycle ? graph->cycle_inclusive + node->cycle * events
	                      : graph->inclusive + root * events,
	             events);
	add_threads(comparison, graph, reached, root, costs);
	comparison->outside[side] = comparison->total[side];
	comparison->total[side] = costs;
	for (size_t event = 0; event < events; event++)
		comparison->outside[side][event] -= costs[event];
	for (uint32_t other = 0; other < graph->node_count; other++)
		comparison->reached[graph->nodes[other].function] |= reached[other];
}

static bool is_on_cycle_of(const struct cg_graph *graph, uint32_t root, uint32_t node)
{
	return graph->nodes[root].flags & CG_IN_CYCLE &&
	       graph->nodes[node].cycle == graph->nodes[root].cycle;
}

/* A member that left the cycle takes its cost away, though the root may cost no less. */
static bool cycle_lost_member(const struct comparison *comparison, const uint32_t *roots)
{
	const struct cg_graph *before = comparison->sides->side[BEFORE].graph;
	const struct cg_graph *after = comparison->sides->side[AFTER].graph;
	bool *was_member =
		pool_allocate(comparison->pool, cg_function_count(comparison->names), sizeof(bool));

	for (uint32_t node = 0; node < before->node_count; node++)
		was_member[before->nodes[node].function] = is_on_cycle_of(before, roots[BEFORE], node);
	for (uint32_t node = 0; node < after->node_count; node++)
		if (was_member[after->nodes[node].function] && !is_on_cycle_of(after, roots[AFTER], node))
			return true;
	return false;
}

static void check_cycles(struct comparison *comparison, struct doubt *doubt, const uint32_t *roots)
{
	if (!doubt->costs[BEFORE] || !doubt->costs[AFTER] || cycle_lost_member(comparison, roots)) {
		sides_object(comparison->sides, comparison->pool, SIDES,
		             "a root on a cycle of calls is given the cost of the whole cycle, and the "
		             "sides differ in that cycle; choose a root outside it");
		return;
	}
	pool_append(comparison->pool, &comparison->sides->notes,
	            "the root lies on a cycle, so the cost is that of the whole cycle");
	doubt->reason = "the root's share of its cycle rose past the limit while the whole cycle did "
					"not, and its exact cost is unknown; choose a root outside the cycle";
}

static bool root_starts_process(const struct comparison *comparison)
{
	const struct side *after = &comparison->sides->side[AFTER];

	for (uint32_t node = 0; after->run->recorded > 1 && node < after->graph->node_count; node++) {
		const cg_function function = after->graph->nodes[node].function;

		if (comparison->reached[function] &&
		    cg_starts_process(cg_function_name(comparison->names, function)))
			return true;
	}
	return false;
}

/* Nothing ties a program that was started by exec to the function that started it. */
static void doubt_children(const struct comparison *comparison, struct doubt *doubt)
{
	for (size_t side = 0; side < SIDES; side++)
		doubt->costs[side] = comparison->sides->side[side].profile->total;
	doubt->reason = "the root starts other processes, whose cost may lie outside it, and the whole "
					"run rose past the limit; compare it without --root";
}

bool measure_root(struct comparison *comparison, struct doubt *doubt, struct cg_error *error)
{
	const struct side *side = comparison->sides->side;
	uint32_t roots[SIDES];

	roots[AFTER] = choose_root(comparison, &side[AFTER], error);
	if (roots[AFTER] == CG_NONE)
		return false;
	comparison->root = side[AFTER].graph->nodes[roots[AFTER]].function;
	/* BEFORE may know the root by a name that pairing replaced, or by one that it could not. */
	roots[BEFORE] = cg_graph_find(side[BEFORE].graph, comparison->root);
	if (roots[BEFORE] == CG_NONE)
		roots[BEFORE] = choose_root(comparison, &side[BEFORE], error);
	if (roots[BEFORE] == CG_NONE)
		return false;
	comparison->reached =
		pool_allocate(comparison->pool, cg_function_count(comparison->names), sizeof(bool));
	for (size_t i = 0; i < SIDES; i++)
		measure_side(comparison, doubt, i, roots[i]);
	if (doubt->costs[BEFORE] || doubt->costs[AFTER])
		check_cycles(comparison, doubt, roots);
	else if (root_starts_process(comparison))
		doubt_children(comparison, doubt);
	return true;
}
