/*
 * A node's inclusive cost is its entries' self costs and calls, where those cannot overlap.
 * Otherwise it is the node's self cost and the calls that leave its component.
 */
#include <stdlib.h>

#include "graph/graph.h"

/* Steps that all searches together may take. Past them, entries are assumed to overlap. */
enum { FREE_STEPS = 1 << 24, STEPS_PER_ARC = 16 };

#define MIXED CG_NONE

/* Spreads each entry's label over what it calls. A function is queued at most twice. */
struct reach {
	struct mark {
		uint32_t node_successor; /* the search that the label belongs to */
		uint32_t label;
	} * marks;
	cg_function *queue;
	size_t queued;
	int64_t steps;
};

static void spread(struct reach *reach, uint32_t node, cg_function function, uint32_t label)
{
	struct mark *mark = &reach->marks[function];

	if (mark->node_successor != node + 1)
		*mark = (struct mark){node + 1, label};
	else if (mark->label != label && mark->label != MIXED)
		mark->label = MIXED;
	else
		return;
	reach->queue[reach->queued++] = function;
}

static bool search(const struct cg_builder *builder, struct reach *reach, uint32_t node)
{
	const uint32_t *component_of = builder->node_components.of;

	for (size_t next = 0; next < reach->queued; next++) {
		const cg_function function = reach->queue[next];
		const uint32_t *first = &builder->arcs_from.first[function];

		for (uint32_t at = first[0]; at < first[1]; at++) {
			const cg_function callee = builder->callees[at];
			const uint32_t callee_node = builder->node_of[callee];

			if (--reach->steps < 0)
				return true;
			if (component_of[callee_node] != component_of[node])
				continue;
			spread(reach, node, callee, reach->marks[function].label);
			if (callee_node == node && builder->traits[callee] & CG_ENTRY &&
			    reach->marks[callee].label == MIXED)
				return true;
		}
	}
	return false;
}

bool cg_never_nest(const struct cg_builder *builder, cg_function a, cg_function b)
{
	const struct cg_identity x = cg_function_identity(builder->profile->names, a);
	const struct cg_identity y = cg_function_identity(builder->profile->names, b);

	return builder->marked && !((builder->traits[a] | builder->traits[b]) & CG_REENTRY) &&
	       x.object == y.object && x.file == y.file && cg_same_symbol(builder, a, b);
}

/* The first entry of each of a node's first few symbols. */
struct labels {
	cg_function first[16];
	size_t count;
};

/* Entries that never nest share a label. */
static uint32_t label_of(const struct cg_builder *builder, cg_function entry, struct labels *labels)
{
	for (size_t i = 0; i < labels->count; i++)
		if (cg_never_nest(builder, labels->first[i], entry))
			return labels->first[i];
	if (labels->count < COUNT_OF(labels->first))
		labels->first[labels->count++] = entry;
	return entry;
}

static bool entries_overlap(const struct cg_builder *builder, struct reach *reach, uint32_t node)
{
	const struct cg_buckets *members = &builder->members;
	struct labels labels = {.count = 0};

	reach->queued = 0;
	for (uint32_t at = members->first[node]; at < members->first[node + 1]; at++) {
		const cg_function function = members->items[at];

		if (!(builder->traits[function] & CG_ENTRY))
			continue;
		if (!cg_is_exact(builder, function))
			return true;
		spread(reach, node, function, label_of(builder, function, &labels));
	}
	return labels.count > 1 && search(builder, reach, node);
}

/* Adds the function's self cost and calls, less those into the component, or to itself. */
static uint32_t add_function(const struct cg_builder *builder, cg_function function,
                             uint32_t component, cg_cost *sums)
{
	const struct cg_profile *profile = builder->profile;
	const struct cg_buckets *arcs = &builder->arcs_from;
	uint32_t flags = 0;

	cg_add_costs(sums, profile->self + function * builder->events, builder->events);
	for (uint32_t at = arcs->first[function]; at < arcs->first[function + 1]; at++) {
		const cg_function callee = builder->callees[at];
		const cg_cost *costs = profile->arc_costs + arcs->items[at] * builder->events;

		if (callee == function ||
		    builder->node_components.of[builder->node_of[callee]] == component)
			continue;
		cg_add_costs(sums, costs, builder->events);
		flags |= cg_wrap_flag(builder, costs);
	}
	return flags;
}

/* Sums the entries; or, given the node's component, all of its functions. */
static uint32_t add_node(const struct cg_builder *builder, uint32_t node, uint32_t component,
                         cg_cost *sums)
{
	const struct cg_buckets *members = &builder->members;
	uint32_t flags = 0;

	for (uint32_t at = members->first[node]; at < members->first[node + 1]; at++)
		if (component != CG_NONE || builder->traits[members->items[at]] & CG_ENTRY)
			flags |= add_function(builder, members->items[at], component, sums);
	return flags;
}

static void sum_node(struct cg_builder *builder, struct reach *reach, uint32_t node)
{
	const bool on_cycle = cg_on_cycle(&builder->node_components, node);
	const bool by_entries =
		on_cycle && (builder->graph.stacks_known || !entries_overlap(builder, reach, node));

	builder->nodes[node].flags |=
		(on_cycle && !by_entries ? CG_IN_CYCLE : 0) |
		add_node(builder, node, by_entries ? CG_NONE : builder->node_components.of[node],
	             builder->inclusive + node * builder->events);
}

/* A flat report's counts and child costs ride on arcs from and to hidden functions. */
static void add_hidden_arcs(struct cg_builder *builder)
{
	const struct cg_profile *profile = builder->profile;

	for (uint32_t i = 0; i < profile->arc_count; i++) {
		const uint32_t caller = builder->node_of[profile->arcs[i].caller];
		const uint32_t callee = builder->node_of[profile->arcs[i].callee];

		if (caller == CG_NONE && callee != CG_NONE)
			builder->nodes[callee].calls += profile->arc_calls[i];
		else if (caller != CG_NONE && callee == CG_NONE)
			cg_add_costs(builder->inclusive + caller * builder->events,
			             profile->arc_costs + i * builder->events, builder->events);
	}
}

/* Cycles */

static void add_to_cycle(struct cg_builder *builder, uint32_t node, uint32_t number)
{
	const uint32_t *component_of = builder->node_components.of;
	const struct cg_buckets *incoming = &builder->incoming;
	const size_t events = builder->events;
	struct cg_cycle *cycle = (struct cg_cycle *)builder->cycles.items + number;

	builder->nodes[node].cycle = number;
	cycle->size++;
	cycle->flags |= add_node(builder, node, component_of[node],
	                         (cg_cost *)builder->cycle_inclusive.items + number * events);
	cg_add_costs((cg_cost *)builder->cycle_self.items + number * events,
	             builder->self + node * events, events);
	for (uint32_t at = incoming->first[node]; at < incoming->first[node + 1]; at++) {
		const struct cg_edge *edge = &builder->edges[incoming->items[at]];

		if (component_of[edge->caller] != component_of[node])
			cycle->calls += edge->calls;
	}
}

static bool list_cycles(struct cg_builder *builder)
{
	const uint32_t *component_of = builder->node_components.of;
	const size_t row_size = builder->events * sizeof(cg_cost);
	uint32_t *successors = cg_allocate(builder->graph.node_count, sizeof *successors);
	uint32_t count = 0;

	for (uint32_t node = 0; successors && node < builder->graph.node_count; node++)
		if (builder->nodes[node].flags & CG_IN_CYCLE && successors[component_of[node]] == 0)
			successors[component_of[node]] = ++count;

	const bool allocated = successors &&
	                       cg_array_extend(&builder->cycles, count, sizeof(struct cg_cycle)) &&
	                       cg_array_extend(&builder->cycle_self, count, row_size) &&
	                       cg_array_extend(&builder->cycle_inclusive, count, row_size);
	for (uint32_t node = 0; allocated && node < builder->graph.node_count; node++)
		if (successors[component_of[node]] != 0)
			add_to_cycle(builder, node, successors[component_of[node]] - 1);
	for (uint32_t cycle = 0; allocated && cycle < count; cycle++)
		((struct cg_cycle *)builder->cycles.items)[cycle].flags |= cg_graph_cap(
			&builder->graph, (cg_cost *)builder->cycle_inclusive.items + cycle * builder->events);
	free(successors);
	return allocated;
}

bool cg_find_inclusive(struct cg_builder *builder)
{
	const struct cg_profile *profile = builder->profile;
	struct reach reach = {
		.marks = cg_allocate(profile->function_count, sizeof *reach.marks),
		.queue = cg_allocate(profile->function_count, 2 * sizeof *reach.queue),
		.steps = FREE_STEPS + (int64_t)STEPS_PER_ARC * profile->arc_count,
	};

	builder->inclusive = cg_allocate(builder->graph.node_count, builder->events * sizeof(cg_cost));

	const bool allocated = reach.marks && reach.queue && builder->inclusive;
	if (allocated)
		add_hidden_arcs(builder);
	for (uint32_t node = 0; allocated && node < builder->graph.node_count; node++) {
		sum_node(builder, &reach, node);
		builder->nodes[node].flags |=
			cg_graph_cap(&builder->graph, builder->inclusive + node * builder->events);
	}
	free(reach.marks);
	free(reach.queue);
	return allocated && list_cycles(builder);
}
