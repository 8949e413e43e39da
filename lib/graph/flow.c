/* Builds a flow, and follows cost through it. */
#include "graph/flow.h"

#include <stdlib.h>

/* Only a loop needs a second sweep, and each one carries cost once more round it. */
enum { MOST_SWEEPS = 200 };

void cg_flow_free(struct cg_flow *flow)
{
	for (size_t direction = 0; direction < CG_DIRECTIONS; direction++) {
		free(flow->ending[direction]);
		cg_buckets_free(&flow->leaving[direction]);
	}
	cg_array_free(&flow->contexts);
	cg_buckets_free(&flow->contexts_of);
	cg_array_free(&flow->links);
	free(flow->through);
}

/* A call that never had a cost stays. */
static void drop_empty_links(struct cg_flow *flow)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < flow->links.count; i++) {
		const struct cg_link *link = cg_link_at(flow, i);

		if (link->cost != 0 || link->certain)
			*cg_link_at(flow, kept++) = *link;
	}
	flow->links.count = kept;
}

static bool index_links(struct cg_flow *flow)
{
	const uint32_t count = (uint32_t)flow->links.count;
	uint32_t *keys = cg_allocate(count, sizeof *keys);
	bool done = keys != NULL;

	for (enum cg_direction direction = 0; done && direction <= CG_CALLEES; direction++) {
		for (uint32_t i = 0; i < count; i++)
			keys[i] = cg_link_at(flow, i)->ends[cg_opposite(direction)];
		cg_buckets_free(&flow->leaving[direction]);
		done = cg_bucket(&flow->leaving[direction], flow->vertex_count, keys, count);
	}
	free(keys);
	return done;
}

static bool sum_vertices(struct cg_flow *flow)
{
	free(flow->through);
	flow->through = cg_allocate(flow->vertex_count, sizeof *flow->through);
	if (!flow->through)
		return false;
	memcpy(flow->through, flow->ending[CG_CALLEES], flow->vertex_count * sizeof *flow->through);
	for (uint32_t i = 0; i < flow->links.count; i++)
		flow->through[cg_link_at(flow, i)->ends[CG_CALLERS]] += cg_link_at(flow, i)->cost;
	return true;
}

bool cg_flow_index(struct cg_flow *flow)
{
	drop_empty_links(flow);
	return index_links(flow) && sum_vertices(flow);
}

uint32_t *cg_flow_order(const struct cg_flow *flow)
{
	const struct cg_buckets *calls = &flow->leaving[CG_CALLEES];
	uint32_t *callees = cg_allocate(flow->links.count, sizeof *callees);
	struct cg_components components = {
		.finished = cg_allocate(flow->vertex_count, sizeof *components.finished)};

	for (uint32_t at = 0; callees && at < flow->links.count; at++)
		callees[at] = cg_link_at(flow, calls->items[at])->ends[CG_CALLEES];
	if (!callees || !components.finished ||
	    !cg_find_components(&components, flow->vertex_count, calls->first, callees)) {
		free(components.finished);
		components.finished = NULL;
	}
	free(callees);
	cg_components_free(&components);
	return components.finished;
}

/* Following a part of the cost */

struct follower {
	const struct cg_flow *flow;
	enum cg_direction direction;
	const bool *stops; /* by node, or NULL */
	cg_cost *arrived;  /* by vertex; it starts as the cost to follow */
	cg_cost *passed;   /* by vertex: how much of that has been passed on */
	cg_cost *carried;  /* by link */
};

static bool pass_on(const struct follower *follower, uint32_t vertex)
{
	const struct cg_flow *flow = follower->flow;
	struct cg_purse purse = {follower->arrived[vertex], flow->through[vertex]};

	if (purse.amount == follower->passed[vertex] ||
	    (follower->stops && follower->stops[cg_node_at(flow, vertex)]))
		return false;
	follower->passed[vertex] = purse.amount;
	for (struct cg_links links = cg_links_of(flow, follower->direction, vertex);
	     links.at < links.end; links.at++) {
		const struct cg_link *link = cg_link_at(flow, *links.at);
		const cg_cost share = cg_take_share(&purse, link->cost);

		follower->arrived[link->ends[follower->direction]] += share - follower->carried[*links.at];
		follower->carried[*links.at] = share;
	}
	return true;
}

/* Follows the cost that enters at `starts`, by vertex. The caller frees the three arrays. */
static bool follow(struct follower *follower, const cg_cost *starts)
{
	const struct cg_flow *flow = follower->flow;
	const uint32_t count = flow->vertex_count;
	uint32_t *order = cg_flow_order(flow);
	bool moving = true;

	follower->arrived = cg_allocate(count, sizeof(cg_cost));
	follower->passed = cg_allocate(count, sizeof(cg_cost));
	follower->carried = cg_allocate(flow->links.count, sizeof(cg_cost));

	const bool allocated = order && follower->arrived && follower->passed && follower->carried;
	if (allocated)
		memcpy(follower->arrived, starts, count * sizeof *starts);
	for (size_t sweep = 0; allocated && moving && sweep < MOST_SWEEPS; sweep++) {
		moving = false;
		for (uint32_t i = 0; i < count; i++)
			moving |=
				pass_on(follower, order[follower->direction == CG_CALLERS ? i : count - 1 - i]);
	}
	free(order);
	return allocated;
}

cg_cost *cg_flow_first_visits(const struct cg_flow *flow, const bool *stops)
{
	struct follower follower = {flow, CG_CALLEES, stops};
	const bool done = follow(&follower, flow->ending[CG_CALLERS]);

	free(follower.passed);
	free(follower.carried);
	if (done)
		return follower.arrived;
	free(follower.arrived);
	return NULL;
}

/* Keeps only the cost that ends in the counted nodes, by following that up to the roots. */
static bool keep_counted(struct cg_flow *flow, const bool *counted)
{
	struct follower follower = {flow, CG_CALLERS};

	for (cg_function function = 0; function < flow->builder->profile->function_count; function++)
		if (cg_node_at(flow, function) != CG_NONE && !counted[cg_node_at(flow, function)])
			flow->ending[CG_CALLEES][function] = 0;

	const bool done = follow(&follower, flow->ending[CG_CALLEES]);
	for (uint32_t i = 0; done && i < flow->links.count; i++) {
		struct cg_link *link = cg_link_at(flow, i);

		link->certain &= flow->builder->graph.stacks_known;
		link->cost = follower.carried[i];
		follower.arrived[link->ends[CG_CALLEES]] -= link->cost;
	}
	if (done)
		memcpy(flow->ending[CG_CALLERS], follower.arrived, flow->vertex_count * sizeof(cg_cost));
	free(follower.arrived);
	free(follower.passed);
	free(follower.carried);
	return done && cg_flow_index(flow);
}

/* Building */

static bool copy_costs(struct cg_flow *flow)
{
	const struct cg_builder *builder = flow->builder;
	const struct cg_profile *profile = builder->profile;

	flow->ending[CG_CALLERS] = cg_allocate(profile->function_count, sizeof(cg_cost));
	flow->ending[CG_CALLEES] = cg_allocate(profile->function_count, sizeof(cg_cost));
	if (!flow->ending[CG_CALLERS] || !flow->ending[CG_CALLEES] ||
	    !cg_array_reserve(&flow->links, profile->arc_count, sizeof(struct cg_link)))
		return false;
	for (cg_function function = 0; function < profile->function_count; function++) {
		if (builder->node_of[function] != CG_NONE)
			flow->ending[CG_CALLEES][function] =
				profile->self[function * builder->events + flow->event];
		flow->has_negatives |= flow->ending[CG_CALLEES][function] < 0;
	}
	for (uint32_t i = 0; i < profile->arc_count; i++) {
		const struct cg_arc arc = profile->arcs[i];

		if (arc.caller != arc.callee && cg_is_shown(builder, arc))
			*cg_link_at(flow, (uint32_t)flow->links.count++) =
				(struct cg_link){{arc.caller, arc.callee}, i, true, cg_recorded_cost(flow, i)};
	}
	return true;
}

static bool untangle(struct cg_flow *flow)
{
	struct cg_tangles tangles = {0};

	/* A deep recursion dwarfs the cost that enters it, and would be slow to follow. */
	const bool done = cg_drain_loops(flow, flow->builder->share_bases[flow->event]) &&
	                  cg_find_tangles(flow, &tangles) &&
	                  (!tangles.functions || cg_add_contexts(flow, &tangles));
	free(tangles.functions);
	return done;
}

bool cg_flow_init(struct cg_flow *flow, const struct cg_builder *builder, size_t event,
                  const bool *counted)
{
	*flow = (struct cg_flow){builder, event, .vertex_count = builder->profile->function_count};
	return copy_costs(flow) && cg_flow_index(flow) && cg_balance(flow) &&
	       (builder->graph.stacks_known ||
	        ((flow->has_negatives || untangle(flow)) && cg_drain_loops(flow, 0))) &&
	       (!counted || keep_counted(flow, counted));
}
