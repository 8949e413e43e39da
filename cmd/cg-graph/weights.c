/*
 * Weighs the edges of a call graph. Most weigh what the profile says. But the cost of a call within
 * a recursion is counted again at each level, so such an edge gets a share of its callee's weight
 * instead, or nothing if it closes the loop.
 */
#include "stacks.h"

enum state { UNSEEN, OPEN, DONE };

struct scales {
	const struct stacks *stacks;
	const struct cg_graph *graph;
	struct weights weights;
	uint8_t *states;
	uint32_t *path, *next_edge;
	bool *starts; /* a search began at this node */
};

/* Filters take cost out from under a call, so with them no recorded cost holds. */
static bool is_trusted(const struct scales *scales, uint32_t number)
{
	const struct cg_edge *edge = &scales->graph->edges[number];
	const struct cg_node *caller = &scales->graph->nodes[edge->caller];
	const bool stays = caller->flags & CG_IN_CYCLE && edge->flags & CG_REPEATED &&
	                   caller->cycle == scales->graph->nodes[edge->callee].cycle;

	return !stays && edge->caller != edge->callee && !(edge->flags & CG_WRAPPED) &&
	       !scales->stacks->filtered;
}

static cg_cost recorded(const struct cg_graph *graph, uint32_t edge)
{
	return edge_cost(graph, edge) > 0 ? edge_cost(graph, edge) : 0;
}

/* How strongly an edge claims its callee. gprof gives calls within a cycle no cost at all. */
static cg_cost claim_of(const struct scales *scales, uint32_t edge)
{
	const cg_cost cost = recorded(scales->graph, edge);

	if (is_trusted(scales, edge))
		return cost;
	return scales->states[scales->graph->edges[edge].caller] == DONE ? 0 : cost ? cost : 1;
}

static void finish(struct scales *scales, uint32_t node)
{
	const struct cg_graph *graph = scales->graph;
	cg_cost left = scales->stacks->self[node], claims = 0;

	for (uint32_t edge = graph->first_out[node]; edge < graph->first_out[node + 1]; edge++) {
		if (is_trusted(scales, edge))
			scales->weights.edges[edge] = recorded(graph, edge);
		left += scales->weights.edges[edge];
	}
	scales->weights.nodes[node] = left;
	scales->states[node] = DONE;
	for (uint32_t at = graph->first_in[node]; at < graph->first_in[node + 1]; at++)
		claims += claim_of(scales, graph->incoming[at]);
	for (uint32_t at = graph->first_in[node]; claims > 0; at++) {
		const uint32_t edge = graph->incoming[at];
		const cg_cost claim = claim_of(scales, edge), share = cg_scale(left, claim, claims);

		if (!is_trusted(scales, edge))
			scales->weights.edges[edge] = share;
		left -= share;
		claims -= claim;
	}
}

/* Depth first, so that a node is finished after its callees, but for those that close a loop. */
static void search_from(struct scales *scales, uint32_t start)
{
	const struct cg_graph *graph = scales->graph;
	size_t depth = 0;

	scales->starts[start] = true;
	scales->states[start] = OPEN;
	scales->path[depth++] = start;
	while (depth > 0) {
		const uint32_t node = scales->path[depth - 1];
		const uint32_t edge = graph->first_out[node] + scales->next_edge[node]++;

		if (edge == graph->first_out[node + 1]) {
			finish(scales, node);
			depth--;
		} else if (scales->states[graph->edges[edge].callee] == UNSEEN) {
			scales->states[graph->edges[edge].callee] = OPEN;
			scales->path[depth++] = graph->edges[edge].callee;
		}
	}
}

/* What enters a cycle at one member may be spent in another, so a member's surplus says nothing. */
static cg_cost root_weight(const struct scales *scales, uint32_t node)
{
	const struct cg_graph *graph = scales->graph;
	cg_cost surplus = scales->weights.nodes[node];

	if (graph->nodes[node].flags & CG_IN_CYCLE && !scales->starts[node])
		return 0;
	for (uint32_t at = graph->first_in[node]; at < graph->first_in[node + 1]; at++)
		surplus -= scales->weights.edges[graph->incoming[at]];
	return surplus > 0 ? surplus : 0;
}

struct weights weigh_graph(const struct stacks *stacks)
{
	const struct cg_graph *graph = stacks->graph;
	const uint32_t count = graph->node_count;
	struct scales scales = {
		.stacks = stacks,
		.graph = graph,
		.weights.edges = cli_allocate(graph->edge_count, sizeof(cg_cost)),
		.weights.nodes = cli_allocate(count, sizeof(cg_cost)),
		.weights.roots = cli_allocate(count, sizeof(cg_cost)),
		.states = cli_allocate(count, sizeof *scales.states),
		.path = cli_allocate(count, sizeof *scales.path),
		.next_edge = cli_allocate(count, sizeof *scales.next_edge),
		.starts = cli_allocate(count, sizeof *scales.starts),
	};

	for (uint32_t node = 0; node < count; node++)
		if (graph->first_in[node] == graph->first_in[node + 1])
			search_from(&scales, node);
	for (uint32_t node = 0; node < count; node++)
		if (scales.states[node] == UNSEEN)
			search_from(&scales, node);
	for (uint32_t node = 0; node < count; node++)
		scales.weights.roots[node] = root_weight(&scales, node);
	return scales.weights;
}
