/*
 * The inside of a graph. components.c holds plain graph algorithms, graph.c builds nodes and edges,
 * outermost.c finds where each node is entered, and inclusive.c works out what it costs.
 * flow.h describes the tree of stacks.
 */
#ifndef CG_GRAPH_H
#define CG_GRAPH_H

#include "base/support.h"

/* Numbered items in buckets: bucket b holds items[first[b]] to items[first[b + 1] - 1]. */
struct cg_buckets {
	uint32_t *first, *items;
};

/* Puts each of `count` items in the bucket that `keys` gives it, or in none for CG_NONE. */
bool cg_bucket(struct cg_buckets *buckets, uint32_t bucket_count, const uint32_t *keys,
               uint32_t count);
void cg_buckets_free(struct cg_buckets *buckets);

/* Strongly connected components. Each has a higher number than those that it links to. */
struct cg_components {
	uint32_t count;
	uint32_t *of;       /* for each vertex */
	uint32_t *size;     /* for each component */
	uint32_t *finished; /* if the caller gives room: the vertices, as the search left them */
};

/* Vertex v links to targets[first[v]] up to targets[first[v + 1] - 1]. */
bool cg_find_components(struct cg_components *components, uint32_t count, const uint32_t *first,
                        const uint32_t *targets);
void cg_components_free(struct cg_components *components);

static inline bool cg_on_cycle(const struct cg_components *components, uint32_t vertex)
{
	return components->size[components->of[vertex]] > 1;
}

/* What is known of one of the profile's functions. */
enum {
	CG_REENTRY = 1, /* Callgrind marked it */
	CG_CALLS_ITSELF = 2,
	CG_CALLED_FROM_INSIDE = 4, /* its node */
	CG_CALLED_FROM_OUTSIDE = 8,
	CG_ALSO_ROOT = 16, /* it costs more than the calls to it, so it also runs uncalled */
	CG_ENTRY = 32      /* its activations are the outermost ones of its node */
};

struct cg_builder {
	struct cg_graph graph; /* first, so that either pointer gives the other */
	const struct cg_profile *profile;
	size_t events;
	bool marked, from_report;
	bool is_plain; /* each function is the node of its own number, and so shares its figures */
	bool capped[CG_MAX_EVENTS]; /* whether an event's figures are held to the total */
	cg_cost share_bases[CG_MAX_EVENTS];

	/* The profile's own functions and arcs. Hidden ones have no node and are in no bucket. */
	uint32_t *node_of;
	uint8_t *traits;
	struct cg_buckets arcs_from, members;
	uint32_t *callees; /* of arcs_from.items, place for place */
	struct cg_components components;

	struct cg_node *nodes;
	cg_cost *self, *inclusive; /* `self` is NULL if `is_plain` */
	struct cg_edge *edges;
	cg_cost *edge_costs;
	uint32_t *first_out;
	struct cg_buckets incoming;
	struct cg_components node_components; /* the same as `components` if `is_plain` */
	struct cg_array cycles, cycle_self, cycle_inclusive;
};

static inline bool cg_is_marked(const struct cg_builder *builder, cg_function function)
{
	return builder->traits[function] & CG_REENTRY;
}

static inline bool cg_is_shown(const struct cg_builder *builder, struct cg_arc arc)
{
	return builder->node_of[arc.caller] != CG_NONE && builder->node_of[arc.callee] != CG_NONE;
}

static inline bool cg_has_wrapped(const struct cg_builder *builder, size_t event, cg_cost cost)
{
	return cg_magnitude(cost) > INT64_MAX &&
	       cg_magnitude(cost) > cg_magnitude(builder->profile->total[event]);
}

/* Unmarked activations of one symbol, such as f'main and f'g, never nest. */
bool cg_never_nest(const struct cg_builder *builder, cg_function a, cg_function b);
bool cg_same_symbol(const struct cg_builder *builder, cg_function a, cg_function b);
/* Whether the function's self cost plus its calls to others counts nothing twice. */
bool cg_is_exact(const struct cg_builder *builder, cg_function function);
/* CG_WRAPPED if one of these call costs wrapped, else 0. */
uint32_t cg_wrap_flag(const struct cg_builder *builder, const cg_cost *costs);
/* Sets each function's self cost and calls, less the calls to it. */
void cg_find_surplus(const struct cg_profile *profile, size_t event, cg_cost *surplus);
bool cg_find_entries(struct cg_builder *builder);
bool cg_find_inclusive(struct cg_builder *builder);

#endif
