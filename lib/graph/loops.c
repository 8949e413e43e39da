/*
 * Joins the levels of a recursion. Cost that goes round a loop of re-entries is counted at each
 * level, and taking the same amount off each link of the loop changes no other figure.
 */
#include <stdlib.h>

#include "graph/flow.h"

/* Past this much work the other loops stay, which makes stacks deeper but no less true. */
enum { FREE_STEPS = 1 << 24, STEPS_PER_LINK = 64 };

enum state { UNSEEN, ON_PATH, DONE };

/* A depth-first search. The link that it follows from a vertex is the one at its cursor. */
struct drain {
	struct cg_flow *flow;
	cg_cost least;
	uint8_t *states;
	uint32_t *cursors; /* by vertex: places in the flow's list of calls */
	uint32_t *path;
	uint32_t depth;
	int64_t steps;
};

static struct cg_link *link_from(const struct drain *drain, uint32_t vertex)
{
	return cg_link_at(drain->flow, drain->flow->leaving[CG_CALLEES].items[drain->cursors[vertex]]);
}

/*
 * Where Callgrind marks re-entries, a call of an unmarked function is counted once, and is exact.
 * So it is never over the total either, which is the only other `least`.
 */
static bool may_drain(const struct drain *drain, const struct cg_link *link)
{
	const struct cg_flow *flow = drain->flow;
	const uint32_t callee = link->ends[CG_CALLEES];

	return link->cost > drain->least && drain->states[callee] != DONE &&
	       (drain->least > 0 || !flow->builder->marked ||
	        cg_is_marked(flow->builder, cg_function_at(flow, callee)) || link->arc == CG_NONE);
}

/* Drains the loop from `start` to the end of the path, and backs up to its first empty link. */
static void drain_loop(struct drain *drain, uint32_t start)
{
	uint32_t first = drain->depth - 1, narrowest = first;

	while (drain->path[first] != start) {
		first--;
		if (link_from(drain, drain->path[first])->cost <=
		    link_from(drain, drain->path[narrowest])->cost)
			narrowest = first;
	}

	const cg_cost cost = link_from(drain, drain->path[narrowest])->cost - drain->least;
	for (uint32_t at = first; at < drain->depth; at++) {
		link_from(drain, drain->path[at])->cost -= cost;
		link_from(drain, drain->path[at])->certain = false;
	}
	drain->steps -= drain->depth - first;
	while (drain->depth > narrowest + 1)
		drain->states[drain->path[--drain->depth]] = UNSEEN;
}

static void enter(struct drain *drain, uint32_t vertex)
{
	drain->states[vertex] = ON_PATH;
	drain->path[drain->depth++] = vertex;
}

static void search_from(struct drain *drain, uint32_t start)
{
	enter(drain, start);
	while (drain->depth > 0 && drain->steps >= 0) {
		const uint32_t vertex = drain->path[drain->depth - 1];

		if (drain->cursors[vertex] == drain->flow->leaving[CG_CALLEES].first[vertex + 1]) {
			drain->states[vertex] = DONE;
			drain->depth--;
			continue;
		}

		const struct cg_link *link = link_from(drain, vertex);
		if (!may_drain(drain, link))
			drain->cursors[vertex]++;
		else if (drain->states[link->ends[CG_CALLEES]] == ON_PATH)
			drain_loop(drain, link->ends[CG_CALLEES]);
		else
			enter(drain, link->ends[CG_CALLEES]);
	}
}

bool cg_drain_loops(struct cg_flow *flow, cg_cost least)
{
	const uint32_t count = flow->vertex_count;
	const int64_t steps = FREE_STEPS + STEPS_PER_LINK * (int64_t)flow->links.count;
	struct drain drain = {
		.flow = flow,
		.least = least,
		.states = cg_allocate(count, sizeof *drain.states),
		.cursors = cg_allocate(count, sizeof *drain.cursors),
		.path = cg_allocate(count, sizeof *drain.path),
		.steps = steps,
	};
	const bool allocated = drain.states && drain.cursors && drain.path;

	if (allocated)
		memcpy(drain.cursors, flow->leaving[CG_CALLEES].first, count * sizeof *drain.cursors);
	for (uint32_t vertex = 0; allocated && vertex < count && drain.steps >= 0; vertex++)
		if (drain.states[vertex] == UNSEEN)
			search_from(&drain, vertex);
	free(drain.states);
	free(drain.cursors);
	free(drain.path);
	return allocated && (drain.steps == steps || cg_flow_index(flow));
}
