/* Lays two call graphs over each other. */
#include "compare/overlay.h"

#include <stdlib.h>

void cg_overlay_free(struct cg_overlay *overlay)
{
	free(overlay->vertices);
	free(overlay->pieces);
	free(overlay->first_piece);
	cg_components_free(&overlay->components);
	cg_buckets_free(&overlay->members);
}

cg_cost cg_vertex_calls(const struct cg_overlay *overlay, uint32_t vertex, size_t side)
{
	const uint32_t node = overlay->vertices[vertex].node[side];

	return node == CG_NONE ? 0 : overlay->graphs[side]->nodes[node].calls;
}

cg_cost cg_piece_calls(const struct cg_overlay *overlay, const struct cg_piece *piece, size_t side)
{
	if (piece->callee == CG_NONE)
		return cg_vertex_calls(overlay, piece->caller, side);
	return piece->edge[side] == CG_NONE ? 0 : overlay->graphs[side]->edges[piece->edge[side]].calls;
}

uint32_t cg_piece_flags(const struct cg_overlay *overlay, const struct cg_piece *piece)
{
	uint32_t flags = 0;

	for (size_t side = 0; side < SIDES; side++)
		if (piece->edge[side] != CG_NONE)
			flags |= overlay->graphs[side]->edges[piece->edge[side]].flags;
	return flags;
}

const cg_cost *cg_piece_costs(const struct cg_overlay *overlay, const struct cg_piece *piece,
                              size_t side)
{
	const struct cg_graph *graph = overlay->graphs[side];
	const cg_cost *rows = graph->edge_costs;
	uint32_t row = piece->edge[side];

	if (piece->callee == CG_NONE) {
		rows = graph->self;
		row = overlay->vertices[piece->caller].node[side];
	} else if (cg_piece_flags(overlay, piece) & CG_REPEATED) {
		rows = graph->inclusive;
		row = overlay->vertices[piece->callee].node[side];
	}
	return row == CG_NONE ? NULL : rows + row * graph->profile->event_count;
}

/* `successors` holds each shown function's vertex plus one. */
static void add_vertices(struct cg_overlay *overlay, uint32_t *successors, size_t side)
{
	const struct cg_graph *graph = overlay->graphs[side];

	for (uint32_t node = 0; node < graph->node_count; node++) {
		const cg_function function = graph->nodes[node].function;

		if (successors[function] == 0) {
			overlay->vertices[overlay->vertex_count] =
				(struct cg_vertex){function, {CG_NONE, CG_NONE}, false};
			successors[function] = ++overlay->vertex_count;
		}
		overlay->vertices[successors[function] - 1].node[side] = node;
	}
}

static uint32_t add_piece(struct cg_overlay *overlay, uint32_t caller, uint32_t callee)
{
	overlay->pieces[overlay->piece_count] = (struct cg_piece){caller, callee, {CG_NONE, CG_NONE}};
	return overlay->piece_count++;
}

/* `latest` holds, for each callee, the latest piece that calls it. */
static void add_pieces(struct cg_overlay *overlay, const uint32_t *successors, uint32_t *latest,
                       uint32_t vertex)
{
	const uint32_t self = add_piece(overlay, vertex, CG_NONE);

	for (size_t side = 0; side < SIDES; side++) {
		const struct cg_graph *graph = overlay->graphs[side];
		const uint32_t node = overlay->vertices[vertex].node[side];

		if (node == CG_NONE)
			continue;
		for (uint32_t edge = graph->first_out[node]; edge < graph->first_out[node + 1]; edge++) {
			const uint32_t callee =
				successors[graph->nodes[graph->edges[edge].callee].function] - 1;

			if (latest[callee] <= self)
				latest[callee] = add_piece(overlay, vertex, callee);
			overlay->pieces[latest[callee]].edge[side] = edge;
		}
	}
	overlay->first_piece[vertex + 1] = overlay->piece_count;
}

static bool merge_graphs(struct cg_overlay *overlay, cg_function root)
{
	const struct cg_graph *before = overlay->graphs[BEFORE], *after = overlay->graphs[AFTER];
	const size_t nodes = (size_t)before->node_count + after->node_count;
	uint32_t *successors = cg_allocate(cg_function_count(after->profile->names), sizeof(uint32_t));
	uint32_t *latest = cg_allocate(nodes, sizeof *latest);

	overlay->vertices = cg_allocate(nodes, sizeof *overlay->vertices);
	overlay->first_piece = cg_allocate(nodes + 1, sizeof *overlay->first_piece);
	overlay->pieces =
		cg_allocate(nodes + before->edge_count + after->edge_count, sizeof *overlay->pieces);

	const bool allocated =
		successors && latest && overlay->vertices && overlay->first_piece && overlay->pieces;
	if (allocated) {
		add_vertices(overlay, successors, BEFORE);
		add_vertices(overlay, successors, AFTER);
		overlay->root = root == CG_NONE ? CG_NONE : successors[root] - 1;
	}
	for (uint32_t vertex = 0; allocated && vertex < overlay->vertex_count; vertex++)
		add_pieces(overlay, successors, latest, vertex);
	free(successors);
	free(latest);
	if (!allocated)
		return false;

	/* Most pieces are on both sides, so half of the room is spare. */
	struct cg_piece *fitted =
		reallocarray(overlay->pieces, overlay->piece_count + 1, sizeof *fitted);
	overlay->pieces = fitted ? fitted : overlay->pieces;
	return fitted != NULL;
}

/* A call that re-enters is linked both ways, so that its cost never passes between components. */
static bool find_components(struct cg_overlay *overlay)
{
	const uint32_t count = overlay->piece_count;
	uint32_t *sources = cg_allocate(count, 2 * sizeof *sources);
	struct cg_buckets links = {0};

	for (uint32_t i = 0; sources && i < count; i++) {
		const struct cg_piece *piece = &overlay->pieces[i];

		sources[i] = piece->callee == CG_NONE ? CG_NONE : piece->caller;
		sources[count + i] = cg_piece_flags(overlay, piece) & CG_REPEATED ? piece->callee : CG_NONE;
	}

	bool done = sources && cg_bucket(&links, overlay->vertex_count, sources, 2 * count);
	free(sources);
	for (uint32_t at = 0; done && at < links.first[overlay->vertex_count]; at++) {
		const uint32_t link = links.items[at];

		links.items[at] =
			link < count ? overlay->pieces[link].callee : overlay->pieces[link - count].caller;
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
			for (uint32_t i = overlay->first_piece[vertex] + 1;
			     i < overlay->first_piece[vertex + 1]; i++)
				overlay->vertices[overlay->pieces[i].callee].in_scope = true;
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
