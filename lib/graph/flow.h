/*
 * One event's costs as a flow through the call graph. Cost enters at the roots, runs down the
 * calls, and ends as self cost; at each vertex as much leaves as arrives. A tree of stacks is this
 * flow, split in proportion wherever it forks.
 *
 * balance.c makes the recorded costs such a flow. Splitting it blindly can give stacks that the
 * profile rules out, such as f under f. tangles.c finds where, contexts.c splits the functions on
 * the way by what lies above them, and fit.c and carve.c divide their costs. loops.c then joins the
 * levels of each recursion, and tree.c expands the result.
 */
#ifndef CG_FLOW_H
#define CG_FLOW_H

#include "graph/graph.h"

enum { CG_DIRECTIONS = 2 };

static inline enum cg_direction cg_opposite(enum cg_direction direction)
{
	return direction == CG_CALLERS ? CG_CALLEES : CG_CALLERS;
}

struct cg_link {
	uint32_t ends[CG_DIRECTIONS]; /* the vertex that it leads to in each direction */
	uint32_t arc;                 /* the profile's; CG_NONE between two vertices of one function */
	bool certain;                 /* no guess went into it: at most its cost was scaled down */
	cg_cost cost;
};

struct cg_flow {
	const struct cg_builder *builder;
	size_t event;
	bool has_negatives;

	/* The first vertices are the profile's functions. Each of the others is one in some context. */
	uint32_t vertex_count;
	struct cg_array contexts; /* of cg_function */
	struct cg_buckets contexts_of;
	/* By vertex, the cost that goes no further in a direction: as a root, and as self cost. */
	cg_cost *ending[CG_DIRECTIONS];

	struct cg_array links;
	struct cg_buckets leaving[CG_DIRECTIONS]; /* links, by the vertex that they lead away from */
	cg_cost *through;                         /* by vertex */
};

static inline struct cg_link *cg_link_at(const struct cg_flow *flow, uint32_t link)
{
	return (struct cg_link *)flow->links.items + link;
}

static inline cg_function cg_function_at(const struct cg_flow *flow, uint32_t vertex)
{
	const uint32_t functions = flow->builder->profile->function_count;

	return vertex < functions ? vertex : ((cg_function *)flow->contexts.items)[vertex - functions];
}

static inline uint32_t cg_node_at(const struct cg_flow *flow, uint32_t vertex)
{
	return flow->builder->node_of[cg_function_at(flow, vertex)];
}

static inline cg_cost cg_recorded_cost(const struct cg_flow *flow, uint32_t arc)
{
	return flow->builder->profile->arc_costs[arc * flow->builder->events + flow->event];
}

/* The numbers of a vertex's links in one direction. */
struct cg_links {
	const uint32_t *at, *end;
};

static inline struct cg_links cg_links_of(const struct cg_flow *flow, enum cg_direction direction,
                                          uint32_t vertex)
{
	const struct cg_buckets *leaving = &flow->leaving[direction];

	return (struct cg_links){leaving->items + leaving->first[vertex],
	                         leaving->items + leaving->first[vertex + 1]};
}

/* Hands out an amount by weight. The last share takes what rounding left, so that none is lost. */
struct cg_purse {
	cg_cost amount, weight;
};

static inline cg_cost cg_take_share(struct cg_purse *purse, cg_cost weight)
{
	const cg_cost share = weight == purse->weight ? purse->amount
	                      : purse->amount == 0 || purse->weight == 0
	                          ? 0
	                          : cg_scale(purse->amount, weight, purse->weight);

	purse->amount -= share;
	purse->weight -= weight;
	return share;
}

/* flow.c. Here and below, false or NULL means that memory ran out. */

/* `flow` starts as zeros, and is to be freed even after a failure. */
bool cg_flow_init(struct cg_flow *flow, const struct cg_builder *builder, size_t event,
                  const bool *counted);
void cg_flow_free(struct cg_flow *flow);
/* Drops the links that were emptied, and brings `leaving` and `through` up to date. */
bool cg_flow_index(struct cg_flow *flow);
/* By vertex, how much of the roots' cost gets there without passing a node that is a `stop`. */
cg_cost *cg_flow_first_visits(const struct cg_flow *flow, const bool *stops);
/* Every vertex, after those that it calls unless they lead back to it. */
uint32_t *cg_flow_order(const struct cg_flow *flow);

/* balance.c */

bool cg_balance(struct cg_flow *flow);

/* loops.c */

/* Takes cost out of each loop of re-entries until one of its links is down to `least`. */
bool cg_drain_loops(struct cg_flow *flow, cg_cost least);

/* tangles.c */

/*
 * What is watched for on a path, a bit for each: that a symbol is running, or that a call was too
 * cheap to hold one that was made once. The higher the bit, the more it matters.
 */
typedef cg_unsigned cg_facts;

enum { CG_MOST_FACTS = 128 };

struct cg_tangles {
	struct cg_tangle {
		cg_facts own;   /* the bit of its symbol, if that is watched */
		cg_facts ahead; /* the bits of what it is likely to lead to */
	} * functions;      /* NULL if nothing needs watching */
	struct cg_single_call {
		uint32_t link;
		cg_facts bit;
	} calls[CG_MOST_FACTS];
	size_t call_count;
};

/* It allows for costs that were rounded. */
static inline bool cg_is_too_cheap(const struct cg_link *link, const struct cg_link *single_call)
{
	return link->cost < single_call->cost - single_call->cost / 64;
}

/* `tangles` starts as zeros. The caller frees its functions. */
bool cg_find_tangles(const struct cg_flow *flow, struct cg_tangles *tangles);

/* contexts.c */

/* A function, with the facts that hold on the way to it. */
struct cg_context {
	cg_facts facts;
	cg_function function;
	double cost, pending; /* a first guess, and how much of that is yet to be followed */
	double share;         /* of each call that it may make */
	cg_cost surplus;      /* what arrives, less what its links carry */
	bool queued;
};

bool cg_add_contexts(struct cg_flow *flow, const struct cg_tangles *tangles);

/* fit.c */

/* A guess at the part of a known total that goes from one context to another. */
struct cg_guess {
	uint32_t ends[CG_DIRECTIONS]; /* contexts, from 1; 0 for any other vertex */
	uint32_t column;              /* the guesses that share a total lie together, and share this */
	double weight, total;         /* both over 0 */
	bool doubtful;                /* its context was joined to another; the fit does not mind */
};

/*
 * Scales the weights to sum to their totals, and until as much leaves each context as arrives.
 * `imbalance` says how far from that they may stay, in all, and is set to how far they do.
 */
bool cg_fit(struct cg_guess *guesses, size_t count, uint32_t context_count, double *imbalance);

/* carve.c */

struct cg_carving {
	struct cg_flow *flow;
	struct cg_context *contexts;
	uint32_t count;
	const uint32_t *counts; /* of contexts, by function */
	struct cg_array
		guesses; /* a column is a link's number, or past those a root's cost or the rest */
};

bool cg_carve(const struct cg_carving *carving);

#endif
