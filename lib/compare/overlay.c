/* Lays two call graphs over each other. */
#include "compare/overlay.h"

#include <stdlib.h>

#include "compare/estimate.h"

void cg_overlay_free(struct cg_overlay *overlay)
{
	free(overlay->vertices);
	free(overlay->terms);
	free(overlay->first_term);
	cg_buckets_free(&overlay->callees);
	cg_components_free(&overlay->components);
	cg_buckets_free(&overlay->members);
}

cg_cost cg_vertex_calls(const struct cg_overlay *overlay, uint32_t vertex, size_t side)
{
	const uint32_t node = overlay->vertices[vertex].node[side];
	const struct cg_graph *graph = overlay->graphs[side];

	return node == CG_NONE || graph->profile->stacks ? 0 : graph->nodes[node].calls;
}

cg_cost cg_term_calls(const struct cg_overlay *overlay, const struct cg_term *term, size_t side)
{
	if (term->callee == CG_NONE)
		return cg_vertex_calls(overlay, term->caller, side);
	if (term->edge[side] == CG_NONE || overlay->graphs[side]->profile->stacks)
		return 0;
	return overlay->graphs[side]->edges[term->edge[side]].calls;
}

const cg_cost *cg_term_costs(const struct cg_overlay *overlay, const struct cg_term *term,
                             size_t side)
{
	const struct cg_graph *graph = overlay->graphs[side];
	const cg_cost *rows = graph->edge_costs;
	uint32_t row = term->edge[side];

	if (term->callee == CG_NONE) {
		rows = graph->self;
		row = overlay->vertices[term->caller].node[side];
	} else if (term->flags & CG_REPEATED) {
		rows = graph->inclusive;
		row = overlay->vertices[term->callee].node[side];
	}
	return row == CG_NONE ? NULL : rows + row * graph->profile->event_count;
}

cg_cost cg_term_cost(const struct cg_overlay *overlay, const struct cg_term *term, size_t side)
{
	const cg_cost *costs = cg_term_costs(overlay, term, side);

	return costs && !(term->flags & CG_WRAPPED) ? costs[overlay->event] : 0;
}

cg_cost cg_vertex_cost(const struct cg_overlay *overlay, uint32_t vertex, size_t side)
{
	const struct cg_graph *graph = overlay->graphs[side];
	const uint32_t node = overlay->vertices[vertex].node[side];

	return node == CG_NONE ? 0
	                       : graph->inclusive[node * graph->profile->event_count + overlay->event];
}

cg_cost cg_extra_calls(const struct cg_overlay *overlay, const struct cg_term *term)
{
	const cg_cost before = cg_term_calls(overlay, term, BEFORE);
	const cg_cost after = cg_term_calls(overlay, term, AFTER);

	return after - before -
	       by_count(before, after, cg_vertex_calls(overlay, term->caller, BEFORE),
	                cg_vertex_calls(overlay, term->caller, AFTER));
}

cg_cost cg_own_change(const struct cg_overlay *overlay, const struct cg_term *term)
{
	const cg_cost before = cg_term_cost(overlay, term, BEFORE),
				  after = cg_term_cost(overlay, term, AFTER);
	const cg_cost calls_before = cg_vertex_calls(overlay, term->caller, BEFORE);
	const cg_cost calls_after = cg_vertex_calls(overlay, term->caller, AFTER);

	if (calls_before == calls_after || calls_before == 0 || calls_after == 0)
		return after - before;

	const cg_cost change = after - scaled(before, calls_after, calls_before);
	return within(change, sign(change) * cg_magnitude(larger(before, after)));
}

/* `vertex_of` holds each shown function's vertex, plus one so that 0 is none. */
static void add_vertices(struct cg_overlay *overlay, uint32_t *vertex_of, size_t side)
{
	const struct cg_graph *graph = overlay->graphs[side];

	for (uint32_t node = 0; node < graph->node_count; node++) {
		const cg_function function = graph->nodes[node].function;

		if (vertex_of[function] == 0) {
			overlay->vertices[overlay->vertex_count] =
				(struct cg_vertex){function, {CG_NONE, CG_NONE}, false};
			vertex_of[function] = ++overlay->vertex_count;
		}
		overlay->vertices[vertex_of[function] - 1].node[side] = node;
	}
}

/* What is needed only while the graphs are being merged. */
struct merger {
	struct cg_overlay *overlay;
	uint32_t *vertex_of;
	uint32_t *latest;          /* by callee: its latest place in `callees`, plus one */
	struct cg_term *terms;     /* of the vertex in hand, changed or not */
	struct cg_array changed;   /* terms */
	struct cg_array reentries; /* arcs between vertices */
};

static struct cg_term new_term(uint32_t caller, uint32_t callee)
{
	return (struct cg_term){caller, callee, {CG_NONE, CG_NONE}, .fallback = CG_NONE};
}

/* Lists the vertex's callees and terms, its self cost first. Returns how many terms it has. */
static uint32_t list_terms(struct merger *merger, uint32_t vertex)
{
	struct cg_overlay *overlay = merger->overlay;
	const uint32_t first = overlay->callees.first[vertex];
	uint32_t end = first;

	merger->terms[0] = new_term(vertex, CG_NONE);
	for (size_t side = 0; side < SIDES; side++) {
		const struct cg_graph *graph = overlay->graphs[side];
		const uint32_t node = overlay->vertices[vertex].node[side];

		if (node == CG_NONE)
			continue;
		for (uint32_t edge = graph->first_out[node]; edge < graph->first_out[node + 1]; edge++) {
			const uint32_t callee =
				merger->vertex_of[graph->nodes[graph->edges[edge].callee].function] - 1;

			if (merger->latest[callee] <= first) {
				overlay->callees.items[end] = callee;
				merger->latest[callee] = ++end;
				merger->terms[end - first] = new_term(vertex, callee);
			}

			struct cg_term *term = &merger->terms[merger->latest[callee] - first];
			term->edge[side] = edge;
			term->flags |= graph->edges[edge].flags;
		}
	}
	overlay->callees.first[vertex + 1] = end;
	return end - first + 1;
}

static bool keep_term(struct merger *merger, const struct cg_term *term)
{
	if (term->flags & CG_REPEATED) {
		struct cg_arc *arc = cg_array_push(&merger->reentries, sizeof *arc);

		if (!arc)
			return false;
		*arc = (struct cg_arc){term->caller, term->callee};
	}
	if (cg_term_change(merger->overlay, term) == 0 && cg_added_calls(merger->overlay, term) == 0)
		return true;

	struct cg_term *kept = cg_array_push(&merger->changed, sizeof *kept);
	if (kept)
		*kept = *term;
	return kept != NULL;
}

static uint32_t most_callees(const struct cg_graph *graph)
{
	uint32_t most = 0;

	for (uint32_t node = 0; node < graph->node_count; node++)
		if (graph->first_out[node + 1] - graph->first_out[node] > most)
			most = graph->first_out[node + 1] - graph->first_out[node];
	return most;
}

static bool merge_edges(struct merger *merger)
{
	struct cg_overlay *overlay = merger->overlay;
	const struct cg_graph *before = overlay->graphs[BEFORE], *after = overlay->graphs[AFTER];
	const size_t count = overlay->vertex_count;

	merger->latest = cg_allocate(count, sizeof *merger->latest);
	merger->terms =
		cg_allocate((size_t)most_callees(before) + most_callees(after) + 1, sizeof *merger->terms);
	overlay->first_term = cg_allocate(count + 1, sizeof *overlay->first_term);
	overlay->callees.first = cg_allocate(count + 1, sizeof(uint32_t));
	overlay->callees.items =
		cg_allocate((size_t)before->edge_count + after->edge_count, sizeof(uint32_t));

	bool done = merger->latest && merger->terms && overlay->first_term && overlay->callees.first &&
	            overlay->callees.items &&
	            cg_array_reserve(&merger->changed, 1, sizeof(struct cg_term));
	for (uint32_t vertex = 0; done && vertex < count; vertex++) {
		const uint32_t terms = list_terms(merger, vertex);

		for (uint32_t i = 0; done && i < terms; i++)
			done = keep_term(merger, &merger->terms[i]);
		overlay->first_term[vertex + 1] = overlay->term_count = (uint32_t)merger->changed.count;
	}
	overlay->terms = merger->changed.items;
	return done;
}

static bool merge_nodes(struct merger *merger, cg_function root)
{
	struct cg_overlay *overlay = merger->overlay;
	const struct cg_graph *before = overlay->graphs[BEFORE], *after = overlay->graphs[AFTER];

	merger->vertex_of = cg_allocate(cg_function_count(after->profile->names), sizeof(uint32_t));
	overlay->vertices =
		cg_allocate((size_t)before->node_count + after->node_count, sizeof *overlay->vertices);
	if (!merger->vertex_of || !overlay->vertices)
		return false;
	add_vertices(overlay, merger->vertex_of, BEFORE);
	add_vertices(overlay, merger->vertex_of, AFTER);
	overlay->root = root == CG_NONE ? CG_NONE : merger->vertex_of[root] - 1;
	return true;
}

/* A call that re-enters is linked both ways, so that its cost never passes between components. */
static bool find_components(struct cg_overlay *overlay, const struct cg_array *reentries)
{
	const struct cg_buckets *callees = &overlay->callees;
	const struct cg_arc *arcs = reentries->items;
	const uint32_t calls = callees->first[overlay->vertex_count];
	const uint32_t count = calls + (uint32_t)reentries->count;
	uint32_t *sources = cg_allocate(count, sizeof *sources);
	struct cg_buckets links = {0};

	for (uint32_t vertex = 0; sources && vertex < overlay->vertex_count; vertex++)
		for (uint32_t at = callees->first[vertex]; at < callees->first[vertex + 1]; at++)
			sources[at] = vertex;
	for (uint32_t at = calls; sources && at < count; at++)
		sources[at] = arcs[at - calls].callee;

	bool done = sources && cg_bucket(&links, overlay->vertex_count, sources, count);
	free(sources);
	for (uint32_t at = 0; done && at < count; at++) {
		const uint32_t link = links.items[at];

		links.items[at] = link < calls ? callees->items[link] : arcs[link - calls].caller;
	}
	done = done && cg_find_components(&overlay->components, overlay->vertex_count, links.first,
	                                  links.items);
	cg_buckets_free(&links);
	return done && cg_bucket(&overlay->members, overlay->components.count, overlay->components.of,
	                         overlay->vertex_count);
}

static void mark_scope(struct cg_overlay *overlay)
{
	const uint32_t *component_of = overlay->components.of;
	const struct cg_buckets *members = &overlay->members, *callees = &overlay->callees;

	for (uint32_t vertex = 0; vertex < overlay->vertex_count; vertex++)
		overlay->vertices[vertex].in_scope = overlay->root == CG_NONE || vertex == overlay->root;
	for (uint32_t component = overlay->root == CG_NONE ? 0 : component_of[overlay->root] + 1;
	     component-- > 0;) {
		const uint32_t start = members->first[component], end = members->first[component + 1];
		bool reached = false;

		for (uint32_t at = start; at < end; at++)
			reached |= overlay->vertices[members->items[at]].in_scope;
		for (uint32_t at = start; reached && at < end; at++) {
			const uint32_t vertex = members->items[at];

			overlay->vertices[vertex].in_scope = true;
			for (uint32_t i = callees->first[vertex]; i < callees->first[vertex + 1]; i++)
				overlay->vertices[callees->items[i]].in_scope = true;
		}
	}
}

bool cg_overlay_init(struct cg_overlay *overlay, cg_function root)
{
	struct merger merger = {overlay};
	bool done = merge_nodes(&merger, root) && merge_edges(&merger);

	free(merger.vertex_of);
	free(merger.latest);
	free(merger.terms);
	done = done && find_components(overlay, &merger.reentries);
	cg_array_free(&merger.reentries);
	if (done)
		mark_scope(overlay);
	return done;
}
