/*
 * Two call graphs laid over each other. overlay.c builds that, blame.c shares out the change in
 * cost over it, offset.c nets what was replaced, and causes.c lists the result.
 */
#ifndef CG_OVERLAY_H
#define CG_OVERLAY_H

#include "graph/graph.h"

enum { BEFORE, AFTER, SIDES };

struct cg_vertex {
	cg_function function;
	uint32_t node[SIDES]; /* CG_NONE on a side that lacks it */
	bool in_scope;        /* the root reaches it */
};

/* A piece of what a function costs: its calls to one callee or, with no callee, its self cost. */
struct cg_piece {
	uint32_t caller, callee; /* vertices */
	uint32_t edge[SIDES];
	cg_cost blame, offset;
};

struct cg_overlay {
	const struct cg_graph *graphs[SIDES];
	size_t event;
	uint32_t root; /* a vertex, or CG_NONE */

	uint32_t vertex_count, piece_count;
	struct cg_vertex *vertices;
	struct cg_piece *pieces;
	uint32_t *first_piece; /* by vertex; the first of its pieces is its self cost */

	/* Cycles, and single vertices. A caller's has a higher number than its callee's. */
	struct cg_components components;
	struct cg_buckets members;
};

bool cg_overlay_init(struct cg_overlay *overlay, cg_function root);
void cg_overlay_free(struct cg_overlay *overlay);

/* How often the vertex was called on that side. */
cg_cost cg_vertex_calls(const struct cg_overlay *overlay, uint32_t vertex, size_t side);
/* For a self cost, that is how often its function was called. */
cg_cost cg_piece_calls(const struct cg_overlay *overlay, const struct cg_piece *piece, size_t side);
/* The graph's flags for the piece's edge, of both sides together. */
uint32_t cg_piece_flags(const struct cg_overlay *overlay, const struct cg_piece *piece);
/* A row of costs, or NULL. Calls that re-enter have no sound cost, and give their callee's. */
const cg_cost *cg_piece_costs(const struct cg_overlay *overlay, const struct cg_piece *piece,
                              size_t side);

static inline bool cg_is_new_or_gone(const struct cg_piece *piece)
{
	return (piece->edge[BEFORE] == CG_NONE) != (piece->edge[AFTER] == CG_NONE);
}

/* These set each piece's blame, and then its offset. */
bool cg_blame(struct cg_overlay *overlay);
bool cg_offset(struct cg_overlay *overlay);

#endif
