/* --root: one function's inclusive cost stands for the total. */
#include <stdlib.h>

#include "diff.h"

/* A C++ function can be named without its parameters, unless some name matches whole. */
static bool matches(const struct request *request, cg_function function, bool loosely)
{
	const struct cg_names *names = request->cli->names;
	const struct cg_text name = cg_function_name(names, function);
	const bool named =
		loosely ? cg_text_starts(name, request->root) && name.bytes[strlen(request->root)] == '('
				: cli_matches(request->root, CLI_FUNCTION, name);

	return named && cli_selects(request->cli, cg_function_identity(names, function));
}

static noreturn void fail_ambiguous(const struct request *request, cg_function a, cg_function b)
{
	const struct cg_names *names = request->cli->names;

	cli_fail_usage("--root '%s' matches both %.200s in %s and %.200s in %s; give the whole name, "
	               "or choose with --file or --object",
	               request->root, cg_function_name(names, a).bytes,
	               cg_name_text(names, cg_function_identity(names, a).file).bytes,
	               cg_function_name(names, b).bytes,
	               cg_name_text(names, cg_function_identity(names, b).file).bytes);
}

static uint32_t find_root(const struct request *request, const struct side *side)
{
	const struct cg_node *nodes = side->graph->nodes;
	uint32_t found = CG_NONE;

	for (int loosely = 0; loosely < 2 && found == CG_NONE; loosely++) {
		for (uint32_t node = 0; node < side->graph->node_count; node++) {
			if (!matches(request, nodes[node].function, loosely))
				continue;
			if (found != CG_NONE)
				fail_ambiguous(request, nodes[found].function, nodes[node].function);
			found = node;
		}
	}
	if (found == CG_NONE)
		cli_fail_at(CG_ERROR_UNSUPPORTED, side->path, 0, "no function matches --root '%s'%s",
		            request->root, cli_has_selects(request->cli) ? " and the filters" : "");
	return found;
}

/* BEFORE may know the root by a name that pairing replaced, and AFTER by one that it could not. */
static uint32_t find_counterpart(const struct request *request, const struct side *side,
                                 cg_function root)
{
	for (uint32_t node = 0; node < side->graph->node_count; node++)
		if (side->graph->nodes[node].function == root)
			return node;
	return find_root(request, side);
}

static void mark_reach(const struct cg_graph *graph, uint32_t root, bool *reached)
{
	uint32_t *queue = cli_allocate(graph->node_count, sizeof *queue);
	bool *seen = cli_allocate(graph->node_count, sizeof *seen);
	size_t count = 0;

	seen[queue[count++] = root] = true;
	for (size_t next = 0; next < count; next++) {
		const uint32_t node = queue[next];

		reached[graph->nodes[node].function] = true;
		for (uint32_t edge = graph->first_out[node]; edge < graph->first_out[node + 1]; edge++)
			if (!seen[graph->edges[edge].callee])
				seen[queue[count++] = graph->edges[edge].callee] = true;
	}
	free(queue);
	free(seen);
}

static void object_to(const struct request *request, struct comparison *comparison,
                      const struct side *side, const char *problem)
{
	if (request->limit_count > 0)
		cli_fail_at(CG_ERROR_UNSUPPORTED, side->path, 0, "%s, so no limit can be checked", problem);
	cli_append(&comparison->notes, cli_format("%s: %s", side->path, problem));
}

/* A cycle member's own figure leaves out the rest of its cycle, where a rise could hide. */
static const cg_cost *cost_of_root(const struct request *request, struct comparison *comparison,
                                   const struct side *side, uint32_t root)
{
	const struct cg_graph *graph = side->graph;
	const struct cg_node *node = &graph->nodes[root];
	const bool in_cycle = node->flags & CG_IN_CYCLE;
	const size_t events = comparison->event_count;

	if ((in_cycle ? graph->cycles[node->cycle].flags : node->flags) & CG_WRAPPED)
		object_to(request, comparison, side,
		          "the root's cost has wrapped, as when counters are zeroed in mid-call");
	if (graph->edge_count == 0 && graph->node_count > 1)
		object_to(request, comparison, side,
		          "the profile records no calls, and the root's inclusive cost is unknown");
	if (!in_cycle)
		return graph->inclusive + root * events;
	cli_append(&comparison->notes,
	           cli_format("%s: the root lies on a cycle, so the cost is that of the whole cycle",
	                      side->path));
	return graph->cycle_inclusive + node->cycle * events;
}

bool *measure_root(const struct request *request, struct comparison *comparison,
                   const struct side *sides)
{
	const size_t events = comparison->event_count;
	bool *reached = cli_allocate(cg_function_count(comparison->names), sizeof *reached);
	uint32_t roots[SIDES];

	roots[AFTER] = find_root(request, &sides[AFTER]);
	comparison->root = sides[AFTER].graph->nodes[roots[AFTER]].function;
	roots[BEFORE] = find_counterpart(request, &sides[BEFORE], comparison->root);
	for (size_t side = 0; side < SIDES; side++) {
		const cg_cost *costs = cost_of_root(request, comparison, &sides[side], roots[side]);

		comparison->outside[side] = cli_allocate(events, sizeof(cg_cost));
		for (size_t event = 0; event < events; event++) {
			comparison->outside[side][event] = comparison->total[side][event] - costs[event];
			comparison->total[side][event] = costs[event];
		}
		mark_reach(sides[side].graph, roots[side], reached);
	}
	return reached;
}
