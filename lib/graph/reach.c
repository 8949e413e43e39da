/* What a set of nodes leads to. */
#include <stdlib.h>

#include "graph/graph.h"

uint32_t cg_graph_find(const struct cg_graph *graph, cg_function function)
{
	for (uint32_t node = 0; node < graph->node_count; node++)
		if (graph->nodes[node].function == function)
			return node;
	return CG_NONE;
}

bool cg_graph_reach(const struct cg_graph *graph, enum cg_direction direction, const bool *passable,
                    bool *reached)
{
	const uint32_t *first = direction == CG_CALLERS ? graph->first_in : graph->first_out;
	uint32_t *pending = cg_allocate(graph->node_count, sizeof *pending), count = 0;

	if (!pending)
		return false;
	for (uint32_t node = 0; node < graph->node_count; node++)
		if (reached[node])
			pending[count++] = node;
	while (count > 0) {
		const uint32_t node = pending[--count];

		for (uint32_t at = first[node]; at < first[node + 1]; at++) {
			const uint32_t next = direction == CG_CALLERS ? graph->edges[graph->incoming[at]].caller
			                                              : graph->edges[at].callee;

			if (!reached[next] && (!passable || passable[next]))
				pending[count++] = next;
			reached[next] = true;
		}
	}
	free(pending);
	return true;
}

bool cg_graph_add_uncalled(const struct cg_graph *graph, const bool *chosen, cg_cost *costs)
{
	const struct cg_profile *profile = graph->profile;
	cg_cost *surplus = cg_allocate(profile->function_count, sizeof *surplus);

	if (!surplus)
		return false;
	for (size_t event = 0; event < profile->event_count; event++) {
		cg_cost sum = 0;

		/* The sum is signed, as gprof charges a whole cycle to the member that is called. */
		cg_find_surplus(profile, event, surplus);
		for (cg_function function = 0; function < profile->function_count; function++)
			if (graph->node_of[function] != CG_NONE && chosen[graph->node_of[function]])
				sum += surplus[function];
		costs[event] += sum > 0 ? sum : 0;
	}
	free(surplus);
	return true;
}
