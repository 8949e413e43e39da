/*
 * Two call graphs laid over each other. overlay.c builds that, blame.c shares out the change in
 * cost over it, regroup.c moves shares to where a reader would look, and causes.c lists them.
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

/* A term in the sum that a function costs: its calls to one callee, or its self cost. */
struct cg_term {
	uint32_t caller, callee; /* vertices; no callee for a self cost */
	uint32_t edge[SIDES];
	uint32_t flags;    /* the graph's, of both sides together */
	uint32_t fallback; /* the term that makes the calls that this one lost, or CG_NONE */
	cg_cost blame;
	union {
		cg_cost passed; /* left for the callee to explain, until libraries hand it back */
		cg_cost offset; /* from then on: taken off the blame, for what the term replaces */
	};
};

struct cg_overlay {
	const struct cg_graph *graphs[SIDES];
	size_t event;
	uint32_t root;          /* a vertex, or CG_NONE */
	const bool *in_library; /* by function, or NULL */
	cg_cost direction;      /* 1 unless the total fell, then -1 */

	uint32_t vertex_count;
	struct cg_vertex *vertices;
	struct cg_buckets callees; /* of each vertex, on either side */

	/* Only terms whose cost or calls changed can be to blame, so no others are kept. */
	uint32_t term_count;
	struct cg_term *terms;
	uint32_t *first_term; /* by vertex */

	/* Cycles, and single vertices. A caller's has a higher number than its callee's. */
	struct cg_components components;
	struct cg_buckets members;
};

bool cg_overlay_init(struct cg_overlay *overlay, cg_function root);
void cg_overlay_free(struct cg_overlay *overlay);

/* How often the vertex was called on that side. Sampled stacks do not tell, and give 0. */
cg_cost cg_vertex_calls(const struct cg_overlay *overlay, uint32_t vertex, size_t side);
/* For a self cost, that is how often its function was called. */
cg_cost cg_term_calls(const struct cg_overlay *overlay, const struct cg_term *term, size_t side);
/* A row of costs, or NULL. Calls that re-enter have no sound cost, and give their callee's. */
const cg_cost *cg_term_costs(const struct cg_overlay *overlay, const struct cg_term *term,
                             size_t side);

/* Of the overlay's event, and 0 where it wrapped. */
cg_cost cg_term_cost(const struct cg_overlay *overlay, const struct cg_term *term, size_t side);
cg_cost cg_vertex_cost(const struct cg_overlay *overlay, uint32_t vertex, size_t side);
/* The change in its number of calls that does not come of its caller's being called more or less.
 */
cg_cost cg_extra_calls(const struct cg_overlay *overlay, const struct cg_term *term);
/* Of a self cost: its change for each call, times the calls, but no more than it ever cost. */
cg_cost cg_own_change(const struct cg_overlay *overlay, const struct cg_term *term);

static inline cg_cost cg_term_change(const struct cg_overlay *overlay, const struct cg_term *term)
{
	return cg_term_cost(overlay, term, AFTER) - cg_term_cost(overlay, term, BEFORE);
}

static inline cg_cost cg_added_calls(const struct cg_overlay *overlay, const struct cg_term *term)
{
	return cg_term_calls(overlay, term, AFTER) - cg_term_calls(overlay, term, BEFORE);
}

static inline bool cg_is_new_or_gone(const struct cg_term *term)
{
	return (term->edge[BEFORE] == CG_NONE) != (term->edge[AFTER] == CG_NONE);
}

bool cg_blame(struct cg_overlay *overlay);
bool cg_regroup(struct cg_overlay *overlay);

#endif
