/* Finds the entries of each node: those of its functions whose costs cover all the others'. */
#include <stdlib.h>

#include "graph/graph.h"

struct frame {
	cg_function function;
	uint32_t next; /* place in arcs_from */
};

/* `active` counts each node's functions on the path from the root. */
static void walk_tree(struct cg_builder *builder, cg_function function, struct frame *path,
                      uint32_t *active)
{
	const uint32_t *first = builder->arcs_from.first;
	size_t depth = 0;

	for (;;) {
		if (active[builder->node_of[function]]++ == 0)
			builder->traits[function] |= CG_ENTRY;
		path[depth++] = (struct frame){function, first[function]};
		while (path[depth - 1].next == first[path[depth - 1].function + 1]) {
			active[builder->node_of[path[--depth].function]]--;
			if (depth == 0)
				return;
		}
		function = builder->callees[path[depth - 1].next++];
	}
}

/* In a forest the stacks are known, and an entry is a function with no ancestor in its node. */
static bool find_in_forest(struct cg_builder *builder)
{
	const uint32_t count = builder->profile->function_count;
	struct frame *path = cg_allocate(count, sizeof *path);
	uint32_t *active = cg_allocate(builder->graph.node_count, sizeof *active);
	const bool allocated = path && active;

	for (cg_function function = 0; allocated && function < count; function++)
		if (builder->node_of[function] != CG_NONE &&
		    !(builder->traits[function] & (CG_CALLED_FROM_INSIDE | CG_CALLED_FROM_OUTSIDE)))
			walk_tree(builder, function, path, active);
	free(path);
	free(active);
	return allocated;
}

/* The lower, the more surely a function is entered from outside its node. */
static uint32_t inwardness(const struct cg_builder *builder, cg_function function)
{
	const uint8_t traits = builder->traits[function];

	if (traits & CG_REENTRY)
		return 3;
	if (cg_is_cold(cg_function_name(builder->profile->names, function)))
		return 2;
	return (traits & (CG_CALLED_FROM_INSIDE | CG_CALLED_FROM_OUTSIDE | CG_ALSO_ROOT)) ==
	       CG_CALLED_FROM_INSIDE;
}

static void find_in_node(struct cg_builder *builder, const cg_function *members, uint32_t count)
{
	uint32_t least = UINT32_MAX, first = 0;

	for (uint32_t i = 0; i < count; i++) {
		const uint32_t own = count == 1 ? 0 : inwardness(builder, members[i]);

		for (; own < least && first < i; first++)
			builder->traits[members[first]] &= (uint8_t)~CG_ENTRY;
		if (own <= least) {
			builder->traits[members[i]] |= CG_ENTRY;
			least = own;
		}
	}
}

void cg_find_surplus(const struct cg_profile *profile, size_t event, cg_cost *surplus)
{
	const size_t events = profile->event_count;

	for (cg_function function = 0; function < profile->function_count; function++)
		surplus[function] = profile->self[function * events + event];
	for (uint32_t i = 0; i < profile->arc_count; i++) {
		surplus[profile->arcs[i].caller] += profile->arc_costs[i * events + event];
		surplus[profile->arcs[i].callee] -= profile->arc_costs[i * events + event];
	}
}

static void find_roots_by(struct cg_builder *builder, size_t event, cg_cost *surplus)
{
	cg_find_surplus(builder->profile, event, surplus);
	for (cg_function function = 0; function < builder->profile->function_count; function++) {
		if (surplus[function] > 0 &&
		    builder->traits[function] & (CG_CALLED_FROM_INSIDE | CG_CALLED_FROM_OUTSIDE)) {
			builder->traits[function] |= CG_ALSO_ROOT;
			builder->graph.stacks_known = false;
		}
	}
}

/* A thread's start, or a function under --toggle-collect, can be called too. */
static bool find_called_roots(struct cg_builder *builder)
{
	const uint32_t count = builder->profile->function_count;

	builder->graph.stacks_known = builder->graph.forest;
	if (builder->graph.forest
	        ? builder->profile->stacks
	        : builder->graph.node_count == builder->members.first[builder->graph.node_count])
		return true;

	cg_cost *surplus = cg_allocate(count, sizeof *surplus);
	if (!surplus)
		return false;
	for (size_t event = 0; event < builder->events; event++)
		find_roots_by(builder, event, surplus);
	free(surplus);
	return true;
}

bool cg_find_entries(struct cg_builder *builder)
{
	const struct cg_buckets *members = &builder->members;

	if (!find_called_roots(builder))
		return false;
	if (builder->graph.stacks_known)
		return find_in_forest(builder);
	for (uint32_t node = 0; node < builder->graph.node_count; node++)
		find_in_node(builder, members->items + members->first[node],
		             members->first[node + 1] - members->first[node]);
	return true;
}
