/* Ranked lists of calls: all that a filter keeps, or those around one function. */
#ifndef VIEW_CALLS_H
#define VIEW_CALLS_H

#include "cli/cli.h"
#include "cli/pool.h"
#include "view/patch.h"

/* These join the flags of a graph. */
enum {
	CALL_INFLATED = 1 << 8, /* repeated so that its cost says nothing: people see only its count */
	CALL_MANY_SITES = 1 << 10
};

struct call {
	uint32_t caller, callee; /* nodes */
	uint32_t flags;
	uint32_t detail; /* the profile's detail that gives its first site, or CG_NONE */
	cg_cost count;
	const cg_cost *costs;
};

struct calls {
	struct call *items; /* by cost, with the inflated ones last */
	uint32_t count;
};

enum direction { CALLERS = CG_CALLERS, CALLEES = CG_CALLEES, DIRECTIONS };

/* The node that a call leads to in this direction. */
static inline uint32_t call_end(const struct call *call, enum direction direction)
{
	return direction == CALLERS ? call->caller : call->callee;
}

/* A graph, and how to show it. */
struct sheet {
	struct cli *cli;
	const struct cg_graph *graph;
	struct out *out; /* only the printers need it */
	size_t events;   /* the first so many are shown */
	size_t key;      /* the event to rank by */
	bool percents;
	bool lines; /* places are call sites, which a narrow terminal must not lose */
};

static inline const cg_cost *self_of(const struct sheet *sheet, uint32_t node)
{
	return sheet->graph->self + node * sheet->graph->profile->event_count;
}

static inline const cg_cost *inclusive_of(const struct sheet *sheet, uint32_t node)
{
	return sheet->graph->inclusive + node * sheet->graph->profile->event_count;
}

static inline struct cg_identity identity_of(const struct sheet *sheet, uint32_t node)
{
	return cg_function_identity(sheet->cli->names, sheet->graph->nodes[node].function);
}

enum call_grouping {
	CALLS_BY_PAIR, /* of caller and callee */
	CALLS_BY_SITE  /* and by all that the details tell apart */
};

struct call_filter {
	bool (*keeps)(const struct call *call, void *context);
	void *context;
};

/* From the profile's details if it has any, and else from the graph's edges, which lack sites. */
struct calls calls_list(struct pool *pool, const struct sheet *sheet, enum call_grouping grouping,
                        struct call_filter filter);
struct calls calls_of_edges(struct pool *pool, const struct sheet *sheet,
                            struct call_filter filter);

/* False for a detail that is no call, as a jump to a cold part or back is not, folded or not. */
bool call_of_detail(const struct sheet *sheet, const struct cg_record *detail, uint32_t index,
                    struct call *call);
/*
 * Adds a call to a sum whose row is `costs`. As on an edge, the cost is that of the outermost
 * calls: those with fewest of the `inner` flags, since the others happen inside them.
 */
void call_merge(const struct sheet *sheet, uint32_t inner, struct call *sum, cg_cost *costs,
                const struct call *call);
/* The call's detail, with its source file as shown. */
struct cg_record call_site(const struct sheet *sheet, const struct call *call);
/* The flags of a call, and CG_IN_CYCLE if the node that it is shown by is a member of one. */
uint32_t call_flags(const struct sheet *sheet, const struct call *call, uint32_t node);
/* A tie-breaker for cli_rank, whose items are nodes and whose context is a sheet. */
int compare_nodes(uint32_t a, uint32_t b, void *sheet);

/* Each node's calls in one direction, in the order of `calls`. A list ends at CG_NONE. */
struct neighbours {
	const struct calls *calls;
	enum direction direction;
	uint32_t *first; /* by node */
	uint32_t *next;  /* by call */
};

struct neighbours neighbours_new(struct pool *pool, const struct sheet *sheet,
                                 const struct calls *calls, enum direction direction);

/* A caller or callee, and the call on each side that has it. */
struct paired_call {
	cg_function function; /* as shown */
	const struct call *sides[SIDES];
};

struct paired_calls {
	struct paired_call *items;
	uint32_t count;
};

/*
 * The callers or callees of a function, which either side may lack. They are ranked by cost, or by
 * the size of the change if BEFORE's sheet is not NULL.
 */
struct paired_calls calls_around(struct pool *pool, const struct sheet *const sheets[SIDES],
                                 const struct neighbours *const neighbours[SIDES],
                                 cg_function function);

#endif
