/* Lays two call graphs over each other. */
#include "compare/overlay.h"

#include <stdlib.h>

#include "compare/estimate.h"

void cg_overlay_free(struct cg_overlay *overlay)
{
	free(overlay->vertices);
	free(overlay->terms);
	free(overlay->first_term);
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

static uint32_t add_term(struct cg_overlay *overlay, uint32_t caller, uint32_t callee)
{
	if (overlay->terms)
		overlay->terms[overlay->term_count] =
			(struct cg_term){caller, callee, {CG_NONE, CG_NONE}, .fallback = CG_NONE};
	return overlay->term_count++;
}

/* `latest` holds, for each callee, the latest term that calls it. Without room, this only counts.
 */
static void add_terms(struct cg_overlay *overlay, const uint32_t *vertex_of, uint32_t *latest,
                      uint32_t vertex)
{
	const uint32_t self = add_term(overlay, vertex, CG_NONE);

	for (size_t side = 0; side < SIDES; side++) {
		const struct cg_graph *graph = overlay->graphs[side];
		const uint32_t node = overlay->vertices[vertex].node[side];

		if (node == CG_NONE)
			continue;
		for (uint32_t edge = graph->first_out[node]; edge < graph->first_out[node + 1]; edge++) {
			const uint32_t callee = vertex_of[graph->nodes[graph->edges[edge].callee].function] - 1;

			if (latest[callee] <= self)
				latest[callee] = add_term(overlay, vertex, callee);
			if (!overlay->terms)
				continue;
			overlay->terms[latest[callee]].edge[side] = edge;
			overlay->terms[latest[callee]].flags |= graph->edges[edge].flags;
		}
	}
	overlay->first_term[vertex + 1] = overlay->term_count;
}

static bool list_terms(struct cg_overlay *overlay, const uint32_t *vertex_of)
{
	uint32_t *latest = cg_allocate(overlay->vertex_count, sizeof *latest);

	overlay->term_count = 0;
	for (uint32_t vertex = 0; latest && vertex < overlay->vertex_count; vertex++)
		add_terms(overlay, vertex_of, latest, vertex);

	const bool done = latest != NULL;
	free(latest);
	return done;
}

static bool merge_graphs(struct cg_overlay *overlay, cg_function root)
{
	const struct cg_graph *before = overlay->graphs[BEFORE], *after = overlay->graphs[AFTER];
	const size_t nodes = (size_t)before->node_count + after->node_count;
	uint32_t *vertex_of = cg_allocate(cg_function_count(after->profile->names), sizeof(uint32_t));

	overlay->vertices = cg_allocate(nodes, sizeof *overlay->vertices);
	overlay->first_term = cg_allocate(nodes + 1, sizeof *overlay->first_term);

	bool done = vertex_of && overlay->vertices && overlay->first_term;
	if (done) {
		add_vertices(overlay, vertex_of, BEFORE);
		add_vertices(overlay, vertex_of, AFTER);
		overlay->root = root == CG_NONE ? CG_NONE : vertex_of[root] - 1;
	}
	done = done && list_terms(overlay, vertex_of);
	overlay->terms = done ? cg_allocate(overlay->term_count, sizeof *overlay->terms) : NULL;
	done = overlay->terms && list_terms(overlay, vertex_of);
	free(vertex_of);
	return done;
}

/* A call that re-enters is linked both ways, so that its cost never passes between components. */
static bool find_components(struct cg_overlay *overlay)
{
	const uint32_t count = overlay->term_count;
	uint32_t *sources = cg_allocate(count, 2 * sizeof *sources);
	struct cg_buckets links = {0};

	for (uint32_t i = 0; sources && i < count; i++) {
		const struct cg_term *term = &overlay->terms[i];

		sources[i] = term->callee == CG_NONE ? CG_NONE : term->caller;
		sources[count + i] = term->flags & CG_REPEATED ? term->callee : CG_NONE;
	}

	bool done = sources && cg_bucket(&links, overlay->vertex_count, sources, 2 * count);
	free(sources);
	for (uint32_t at = 0; done && at < links.first[overlay->vertex_count]; at++) {
		const uint32_t link = links.items[at];

		links.items[at] =
			link < count ? overlay->terms[link].callee : overlay->terms[link - count].caller;
	}
	done =
		done &&
		cg_find_components(&overlay->components, overlay->vertex_count, links.first, links.items) &&
		cg_bucket(&overlay->members, overlay->vertex_count, overlay->components.of,
	              overlay->vertex_count);
	cg_buckets_free(&links);
	return done;
}

static void mark_scope(struct cg_overlay *overlay)
{
	const uint32_t *component_of = overlay->components.of;
	const struct cg_buckets *members = &overlay->members;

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
			for (uint32_t i = overlay->first_term[vertex] + 1; i < overlay->first_term[vertex + 1];
			     i++)
				overlay->vertices[overlay->terms[i].callee].in_scope = true;
		}
	}
}

bool cg_overlay_init(struct cg_overlay *overlay, cg_function root)
{
	if (!merge_graphs(overlay, root) || !find_components(overlay))
		return false;
	mark_scope(overlay);
	return true;
}
