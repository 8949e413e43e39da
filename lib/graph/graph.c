/* Gathers a profile's functions into nodes, and its arcs into edges. */
#include "graph/graph.h"

#include <stdlib.h>
#include <string.h>

void cg_graph_shrink(struct cg_graph *graph)
{
	struct cg_builder *builder = (struct cg_builder *)graph;

	cg_buckets_free(&builder->arcs_from);
	cg_buckets_free(&builder->members);
	free(builder->callees);
	builder->callees = NULL;
	if (graph->stacks_known) {
		cg_components_free(&builder->components);
		builder->components = (struct cg_components){0};
	}
}

void cg_graph_free(struct cg_graph *graph)
{
	struct cg_builder *builder = (struct cg_builder *)graph;

	if (!builder)
		return;
	free(builder->node_of);
	free(builder->traits);
	cg_graph_shrink(graph);
	cg_components_free(&builder->components);
	free(builder->nodes);
	free(builder->self);
	free(builder->inclusive);
	free(builder->edges);
	free(builder->edge_costs);
	free(builder->first_out);
	cg_buckets_free(&builder->incoming);
	if (!builder->is_plain)
		cg_components_free(&builder->node_components);
	cg_array_free(&builder->cycles);
	cg_array_free(&builder->cycle_self);
	cg_array_free(&builder->cycle_inclusive);
	free(builder);
}

bool cg_same_symbol(const struct cg_builder *builder, cg_function a, cg_function b)
{
	const struct cg_names *names = builder->profile->names;

	return cg_text_compare(cg_symbol(cg_function_name(names, a)),
	                       cg_symbol(cg_function_name(names, b))) == 0;
}

/* Nodes */

static bool number_nodes(struct cg_builder *builder, const cg_function *view)
{
	const struct cg_profile *profile = builder->profile;
	const cg_name report = cg_name_add(profile->names, cg_text_of(CG_REPORT_OBJECT));
	/* By shown function: its node, from 1. */
	uint32_t *places = cg_allocate(cg_function_count(profile->names), sizeof *places);

	builder->node_of = cg_allocate(profile->function_count, sizeof *builder->node_of);
	builder->nodes = cg_allocate(profile->function_count, sizeof *builder->nodes);

	const bool allocated = report != CG_NONE && places && builder->node_of && builder->nodes;
	for (cg_function function = 0; allocated && function < profile->function_count; function++) {
		const cg_function shown = view ? view[function] : function;
		const bool present = (profile->presence[function] & ~CG_IN_JUMP) != 0;
		const bool hidden =
			present && cg_function_identity(profile->names, function).object == report;

		builder->from_report |= hidden;
		builder->node_of[function] = CG_NONE;
		if (!present || hidden || shown == CG_NONE)
			continue;
		if (places[shown] == 0) {
			builder->nodes[builder->graph.node_count] = (struct cg_node){shown, .cycle = CG_NONE};
			places[shown] = ++builder->graph.node_count;
		}
		builder->node_of[function] = places[shown] - 1;
	}
	free(places);
	builder->is_plain = builder->graph.node_count == profile->function_count;
	return allocated && cg_bucket(&builder->members, builder->graph.node_count, builder->node_of,
	                              profile->function_count);
}

static bool sum_nodes(struct cg_builder *builder)
{
	const struct cg_profile *profile = builder->profile;
	const size_t events = builder->events;

	if (!builder->is_plain)
		builder->self = cg_allocate(builder->graph.node_count, events * sizeof(cg_cost));
	builder->graph.self = builder->is_plain ? profile->self : builder->self;
	builder->traits = cg_allocate(profile->function_count, sizeof *builder->traits);
	if ((!builder->is_plain && !builder->self) || !builder->traits)
		return false;
	for (size_t event = 0; event < events; event++)
		builder->capped[event] = !builder->from_report;
	for (cg_function function = 0; function < profile->function_count; function++) {
		const uint32_t node = builder->node_of[function];
		const cg_cost *self = profile->self + function * events;

		for (size_t event = 0; event < events; event++)
			builder->capped[event] &= self[event] >= 0;
		if (node == CG_NONE)
			continue;
		if (!builder->is_plain)
			cg_add_costs(builder->self + node * events, self, events);
		if (profile->presence[function] & CG_HAS_SELF)
			builder->nodes[node].flags |= CG_NODE_HAS_SELF;
		if (!(profile->presence[function] & CG_IS_STACK_NODE) &&
		    cg_is_reentry(cg_function_name(profile->names, function))) {
			builder->traits[function] |= CG_REENTRY;
			builder->marked = true;
		}
	}
	return true;
}

/* The profile's own graph */

static void note_arc(struct cg_builder *builder, struct cg_arc arc)
{
	uint8_t *traits = &builder->traits[arc.callee];
	const bool inside = builder->node_of[arc.caller] == builder->node_of[arc.callee];

	if (arc.caller == arc.callee || *traits & (CG_CALLED_FROM_INSIDE | CG_CALLED_FROM_OUTSIDE))
		builder->graph.forest = false;
	if (arc.caller == arc.callee)
		*traits |= CG_CALLS_ITSELF;
	else
		*traits |= inside ? CG_CALLED_FROM_INSIDE : CG_CALLED_FROM_OUTSIDE;
}

static bool link_functions(struct cg_builder *builder)
{
	const struct cg_profile *profile = builder->profile;
	uint32_t *numbers = builder->callees = cg_allocate(profile->arc_count, sizeof *numbers);

	if (!numbers)
		return false;
	builder->graph.forest = true;
	for (uint32_t i = 0; i < profile->arc_count; i++) {
		numbers[i] = cg_is_shown(builder, profile->arcs[i]) ? profile->arcs[i].caller : CG_NONE;
		if (numbers[i] != CG_NONE)
			note_arc(builder, profile->arcs[i]);
	}
	if (!cg_bucket(&builder->arcs_from, profile->function_count, numbers, profile->arc_count))
		return false;
	for (uint32_t at = 0; at < builder->arcs_from.first[profile->function_count]; at++)
		builder->callees[at] = profile->arcs[builder->arcs_from.items[at]].callee;
	if (!cg_find_components(&builder->components, profile->function_count, builder->arcs_from.first,
	                        builder->callees))
		return false;
	for (cg_function function = 0; function < profile->function_count; function++)
		builder->graph.forest &= !cg_on_cycle(&builder->components, function);
	return true;
}

/* Finds the components of the nodes. A link that is there many times does no harm. */
static bool link_nodes(struct cg_builder *builder)
{
	const struct cg_profile *profile = builder->profile;

	if (builder->is_plain) {
		builder->node_components = builder->components;
		return true;
	}

	const uint32_t count = builder->graph.node_count;
	uint32_t *first = cg_allocate((size_t)count + 2, sizeof *first);
	uint32_t *callees = cg_allocate(profile->arc_count, sizeof *callees);
	const struct cg_arc *arcs = profile->arcs, *end = arcs + profile->arc_count;
	bool done = first && callees;

	for (const struct cg_arc *arc = arcs; done && arc < end; arc++)
		if (cg_is_shown(builder, *arc))
			first[builder->node_of[arc->caller] + 2]++;
	for (uint32_t node = 0; done && node < count; node++)
		first[node + 2] += first[node + 1];
	for (const struct cg_arc *arc = arcs; done && arc < end; arc++)
		if (cg_is_shown(builder, *arc))
			callees[first[builder->node_of[arc->caller] + 1]++] = builder->node_of[arc->callee];
	done = done && cg_find_components(&builder->node_components, count, first, callees);
	free(first);
	free(callees);
	return done;
}

bool cg_is_exact(const struct cg_builder *builder, cg_function function)
{
	return !cg_on_cycle(&builder->components, function) ||
	       (builder->marked && !(builder->traits[function] & (CG_REENTRY | CG_CALLS_ITSELF)));
}

bool cg_graph_reenters(const struct cg_graph *graph, struct cg_arc arc)
{
	const struct cg_builder *builder = (const struct cg_builder *)graph;
	const uint8_t traits = builder->traits[arc.callee];

	if (builder->node_of[arc.caller] == builder->node_of[arc.callee] || traits & CG_REENTRY)
		return true;
	if (builder->graph.stacks_known)
		return !(traits & CG_ENTRY);
	return !cg_is_exact(builder, arc.callee) &&
	       builder->components.of[arc.caller] == builder->components.of[arc.callee];
}

/* Costs */

uint32_t cg_wrap_flag(const struct cg_builder *builder, const cg_cost *costs)
{
	for (size_t event = 0; event < builder->events; event++)
		if (cg_has_wrapped(builder, event, costs[event]))
			return CG_WRAPPED;
	return 0;
}

uint32_t cg_graph_cap(const struct cg_graph *graph, cg_cost *costs)
{
	const struct cg_builder *builder = (const struct cg_builder *)graph;
	const cg_cost *total = builder->profile->total;
	uint32_t flags = cg_wrap_flag(builder, costs);

	for (size_t event = 0; event < builder->events; event++) {
		if (builder->capped[event] && costs[event] > total[event]) {
			costs[event] = total[event];
			flags |= CG_CAPPED;
		}
	}
	return flags;
}

/* Edges */

bool cg_graph_is_internal(const struct cg_graph *graph, struct cg_arc arc)
{
	const struct cg_builder *builder = (const struct cg_builder *)graph;
	const struct cg_names *names = builder->profile->names;
	const uint32_t node = builder->node_of[arc.callee];

	if (builder->node_of[arc.caller] != node)
		return false;
	return !cg_same_symbol(builder, arc.caller, arc.callee) ||
	       (cg_is_cold(cg_function_name(names, arc.callee)) &&
	        !cg_is_cold(cg_function_name(names, builder->nodes[node].function)));
}

/*
 * A node's functions can lie far apart, so arcs are visited in their own order, and only numbers
 * are sorted by node. `numbers` follows arcs_from.items, and ends as each arc's edge or CG_NONE.
 */
static bool number_edges(struct cg_builder *builder, uint32_t *numbers)
{
	const struct cg_profile *profile = builder->profile;
	const uint32_t nodes = builder->graph.node_count;
	const uint32_t count = builder->arcs_from.first[profile->function_count];
	uint32_t *latest = cg_allocate(nodes, sizeof *latest); /* by callee: its last edge, from 1 */
	struct cg_buckets from = {0};

	for (uint32_t at = 0; at < count; at++) {
		const struct cg_arc arc = profile->arcs[builder->arcs_from.items[at]];

		numbers[at] =
			cg_graph_is_internal(&builder->graph, arc) ? CG_NONE : builder->node_of[arc.caller];
	}

	const bool done = latest && cg_bucket(&from, nodes, numbers, count);
	for (uint32_t at = 0; at < count; at++)
		if (numbers[at] != CG_NONE)
			numbers[at] = builder->node_of[builder->callees[at]];
	for (uint32_t node = 0; done && node < nodes; node++) {
		for (uint32_t i = from.first[node]; i < from.first[node + 1]; i++) {
			uint32_t *number = &numbers[from.items[i]];

			if (latest[*number] <= builder->first_out[node])
				latest[*number] = ++builder->graph.edge_count;
			*number = latest[*number] - 1;
		}
		builder->first_out[node + 1] = builder->graph.edge_count;
	}
	cg_buckets_free(&from);
	free(latest);
	return done;
}

static void add_arc(struct cg_builder *builder, uint32_t number, uint32_t edge_number)
{
	const struct cg_arc arc = builder->profile->arcs[number];
	const bool reenters = cg_graph_reenters(&builder->graph, arc);
	struct cg_edge *edge = &builder->edges[edge_number];
	cg_cost *costs = builder->edge_costs + edge_number * builder->events;

	edge->caller = builder->node_of[arc.caller];
	edge->callee = builder->node_of[arc.callee];
	edge->calls += builder->profile->arc_calls[number];
	if (!reenters && edge->flags & CG_REPEATED) {
		memset(costs, 0, builder->events * sizeof *costs);
		edge->flags = 0;
	}
	if (!reenters || edge->flags & CG_REPEATED)
		cg_add_costs(costs, builder->profile->arc_costs + number * builder->events,
		             builder->events);
}

static bool sum_edges(struct cg_builder *builder, const uint32_t *numbers)
{
	const uint32_t count = builder->graph.edge_count;

	builder->edges = cg_allocate(count, sizeof *builder->edges);
	builder->edge_costs = cg_allocate(count, builder->events * sizeof(cg_cost));
	if (!builder->edges || !builder->edge_costs)
		return false;
	for (uint32_t i = 0; i < count; i++)
		builder->edges[i].flags = CG_REPEATED;
	for (uint32_t at = 0; at < builder->arcs_from.first[builder->profile->function_count]; at++)
		if (numbers[at] != CG_NONE)
			add_arc(builder, builder->arcs_from.items[at], numbers[at]);
	return true;
}

static bool make_edges(struct cg_builder *builder)
{
	const uint32_t nodes = builder->graph.node_count;
	uint32_t *numbers = cg_allocate(builder->profile->arc_count, sizeof *numbers);

	builder->first_out = cg_allocate((size_t)nodes + 1, sizeof *builder->first_out);

	bool done = numbers && builder->first_out && number_edges(builder, numbers) &&
	            sum_edges(builder, numbers);
	for (uint32_t i = 0; done && i < builder->graph.edge_count; i++) {
		numbers[i] = builder->edges[i].callee;
		builder->edges[i].flags |=
			cg_graph_cap(&builder->graph, builder->edge_costs + i * builder->events);
	}
	done = done && cg_bucket(&builder->incoming, nodes, numbers, builder->graph.edge_count);
	free(numbers);
	builder->graph.edges = builder->edges;
	builder->graph.edge_costs = builder->edge_costs;
	builder->graph.first_out = builder->first_out;
	builder->graph.first_in = builder->incoming.first;
	builder->graph.incoming = builder->incoming.items;
	return done;
}

struct cg_graph *cg_graph_of_nodes(const struct cg_profile *profile, const cg_function *view)
{
	struct cg_builder *builder = cg_allocate(1, sizeof *builder);

	if (!builder)
		return NULL;

	struct cg_graph *graph = &builder->graph;
	builder->profile = graph->profile = profile;
	builder->events = profile->event_count;
	if (!number_nodes(builder, view) || !sum_nodes(builder) || !link_functions(builder) ||
	    !cg_find_entries(builder) || !link_nodes(builder) || !cg_find_inclusive(builder)) {
		cg_graph_free(graph);
		return NULL;
	}
	for (size_t event = 0; event < builder->events; event++)
		builder->share_bases[event] =
			builder->capped[event] ? profile->total[event] : cg_share_base(profile, event);
	graph->share_bases = builder->share_bases;
	graph->node_of = builder->node_of;
	graph->nodes = builder->nodes;
	graph->inclusive = builder->inclusive;
	graph->cycle_count = (uint32_t)builder->cycles.count;
	graph->cycles = builder->cycles.items;
	graph->cycle_self = builder->cycle_self.items;
	graph->cycle_inclusive = builder->cycle_inclusive.items;
	return graph;
}

struct cg_graph *cg_graph_new(const struct cg_profile *profile, const cg_function *view)
{
	struct cg_graph *graph = cg_graph_of_nodes(profile, view);

	if (!graph || make_edges((struct cg_builder *)graph))
		return graph;
	cg_graph_free(graph);
	return NULL;
}
