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
struct overlap {
	struct mark {
		uint32_t search; /* that the label belongs to: its node, from 1 */
		uint32_t label;
	} * marks;
	cg_function *queue;
	size_t queued;
	int64_t steps;
};

static void spread(struct overlap *overlap, uint32_t node, cg_function function, uint32_t label)
{
	struct mark *mark = &overlap->marks[function];

	if (mark->search != node + 1)
		*mark = (struct mark){node + 1, label};
	else if (mark->label != label && mark->label != MIXED)
		mark->label = MIXED;
	else
		return;
	overlap->queue[overlap->queued++] = function;
}

static bool search(const struct cg_builder *builder, struct overlap *overlap, uint32_t node)
{
	const uint32_t *component_of = builder->node_components.of;

	for (size_t next = 0; next < overlap->queued; next++) {
		const cg_function function = overlap->queue[next];
		const uint32_t *first = &builder->arcs_from.first[function];

		for (uint32_t at = first[0]; at < first[1]; at++) {
			const cg_function callee = builder->callees[at];
			const uint32_t callee_node = builder->node_of[callee];

			if (--overlap->steps < 0)
				return true;
			if (component_of[callee_node] != component_of[node])
				continue;
			spread(overlap, node, callee, overlap->marks[function].label);
			if (callee_node == node && builder->traits[callee] & CG_ENTRY &&
			    overlap->marks[callee].label == MIXED)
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

static bool entries_overlap(const struct cg_builder *builder, struct overlap *overlap,
                            uint32_t node)
{
	const struct cg_buckets *members = &builder->members;
	struct labels labels = {.count = 0};

	overlap->queued = 0;
	for (uint32_t at = members->first[node]; at < members->first[node + 1]; at++) {
		const cg_function function = members->items[at];

		if (!(builder->traits[function] & CG_ENTRY))
			continue;
		if (!cg_is_exact(builder, function))
			return true;
		spread(overlap, node, function, label_of(builder, function, &labels));
	}
	return labels.count > 1 && search(builder, overlap, node);
}

/* Summing. Both passes follow the profile's order, as a node's functions can lie far apart. */

static cg_cost *row_of(const struct cg_builder *builder, void *rows, uint32_t row)
{
	return (cg_cost *)rows + row * builder->events;
}

/* Whether the node is its entries' costs. If not, it is all its functions' less the calls within.
 */
static bool is_by_entries(const struct cg_builder *builder, uint32_t node)
{
	return cg_on_cycle(&builder->node_components, node) &&
	       !(builder->nodes[node].flags & CG_IN_CYCLE);
}

static void add_self_costs(struct cg_builder *builder)
{
	for (cg_function function = 0; function < builder->profile->function_count; function++) {
		const uint32_t node = builder->node_of[function];
		const cg_cost *self = builder->profile->self + function * builder->events;

		if (node == CG_NONE)
			continue;
		if (builder->traits[function] & CG_ENTRY || !is_by_entries(builder, node))
			cg_add_costs(row_of(builder, builder->inclusive, node), self, builder->events);
		if (builder->nodes[node].cycle != CG_NONE) {
			cg_add_costs(row_of(builder, builder->cycle_self.items, builder->nodes[node].cycle),
			             self, builder->events);
			cg_add_costs(
				row_of(builder, builder->cycle_inclusive.items, builder->nodes[node].cycle), self,
				builder->events);
		}
	}
}

static void add_arc(struct cg_builder *builder, uint32_t number, uint32_t from, uint32_t to)
{
	const struct cg_arc arc = builder->profile->arcs[number];
	const cg_cost *costs = builder->profile->arc_costs + number * builder->events;
	const cg_cost calls = builder->profile->arc_calls[number];
	const uint32_t wrapped = cg_wrap_flag(builder, costs);
	const bool leaves = builder->node_components.of[from] != builder->node_components.of[to];
	struct cg_node *caller = &builder->nodes[from], *callee = &builder->nodes[to];
	struct cg_cycle *cycles = builder->cycles.items;

	if (from != to || !cg_graph_is_internal(&builder->graph, arc))
		callee->calls += calls;
	if (is_by_entries(builder, from)
	        ? builder->traits[arc.caller] & CG_ENTRY && arc.caller != arc.callee
	        : leaves) {
		cg_add_costs(row_of(builder, builder->inclusive, from), costs, builder->events);
		caller->flags |= wrapped;
	}
	if (leaves && callee->cycle != CG_NONE)
		cycles[callee->cycle].calls += calls;
	if (leaves && caller->cycle != CG_NONE) {
		cg_add_costs(row_of(builder, builder->cycle_inclusive.items, caller->cycle), costs,
		             builder->events);
		cycles[caller->cycle].flags |= wrapped;
	}
}

/* A flat report's counts and child costs ride on arcs from and to hidden functions. */
static void add_arcs(struct cg_builder *builder)
{
	const struct cg_profile *profile = builder->profile;

	for (uint32_t i = 0; i < profile->arc_count; i++) {
		const uint32_t from = builder->node_of[profile->arcs[i].caller];
		const uint32_t to = builder->node_of[profile->arcs[i].callee];

		if (from != CG_NONE && to != CG_NONE)
			add_arc(builder, i, from, to);
		else if (to != CG_NONE)
			builder->nodes[to].calls += profile->arc_calls[i];
		else if (from != CG_NONE)
			cg_add_costs(row_of(builder, builder->inclusive, from),
			             profile->arc_costs + i * builder->events, builder->events);
	}
}

/* Cycles */

static bool find_members(struct cg_builder *builder)
{
	const struct cg_profile *profile = builder->profile;
	struct overlap overlap = {
		.marks =
			cg_allocate(builder->is_plain ? 0 : profile->function_count, sizeof *overlap.marks),
		.queue =
			cg_allocate(builder->is_plain ? 0 : profile->function_count, 2 * sizeof *overlap.queue),
		.steps = FREE_STEPS + (int64_t)STEPS_PER_ARC * profile->arc_count,
	};
	const bool allocated = overlap.marks && overlap.queue;

	for (uint32_t node = 0; allocated && node < builder->graph.node_count; node++)
		if (cg_on_cycle(&builder->node_components, node) &&
		    (builder->is_plain ? !cg_is_exact(builder, node)
		                       : entries_overlap(builder, &overlap, node)))
			builder->nodes[node].flags |= CG_IN_CYCLE;
	free(overlap.marks);
	free(overlap.queue);
	return allocated;
}

static bool number_cycles(struct cg_builder *builder)
{
	const struct cg_components *components = &builder->node_components;
	const size_t row_size = builder->events * sizeof(cg_cost);
	uint32_t *numbers = cg_allocate(components->count, sizeof *numbers), count = 0; /* from 1 */

	for (uint32_t node = 0; numbers && node < builder->graph.node_count; node++)
		if (builder->nodes[node].flags & CG_IN_CYCLE && numbers[components->of[node]] == 0)
			numbers[components->of[node]] = ++count;

	const bool allocated = numbers &&
	                       cg_array_extend(&builder->cycles, count, sizeof(struct cg_cycle)) &&
	                       cg_array_extend(&builder->cycle_self, count, row_size) &&
	                       cg_array_extend(&builder->cycle_inclusive, count, row_size);
	for (uint32_t node = 0; allocated && count > 0 && node < builder->graph.node_count; node++) {
		if (numbers[components->of[node]] != 0) {
			builder->nodes[node].cycle = numbers[components->of[node]] - 1;
			((struct cg_cycle *)builder->cycles.items)[builder->nodes[node].cycle].size++;
		}
	}
	free(numbers);
	return allocated;
}

bool cg_find_inclusive(struct cg_builder *builder)
{
	builder->inclusive = cg_allocate(builder->graph.node_count, builder->events * sizeof(cg_cost));
	if (!builder->inclusive || !(builder->graph.stacks_known || find_members(builder)) ||
	    !number_cycles(builder))
		return false;
	add_self_costs(builder);
	add_arcs(builder);
	for (uint32_t node = 0; node < builder->graph.node_count; node++)
		builder->nodes[node].flags |=
			cg_graph_cap(&builder->graph, row_of(builder, builder->inclusive, node));
	for (uint32_t cycle = 0; cycle < builder->cycles.count; cycle++)
		((struct cg_cycle *)builder->cycles.items)[cycle].flags |=
			cg_graph_cap(&builder->graph, row_of(builder, builder->cycle_inclusive.items, cycle));
	return true;
}
