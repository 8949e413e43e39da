/* The call graph, with inclusive costs that are right under recursion. cg(7) gives the rules. */

enum {
	CG_NODE_HAS_SELF = 1,
	CG_IN_CYCLE = 2, /* node: its inclusive cost leaves out the calls that stay in its cycle */
	CG_REPEATED = 4, /* edge: it re-enters, so its cost is counted again at each level */
	CG_WRAPPED = 8,  /* either: its cost rests on a call cost that wrapped around 2^64 */
	CG_CAPPED = 16   /* either: its cost was cut down to the total */
};

struct cg_node {
	cg_function function; /* as shown */
	uint32_t flags;
	uint32_t cycle; /* the cycle it lies on, if any node of that is CG_IN_CYCLE; else CG_NONE */
	cg_cost calls;  /* how often it was called */
};

/* Where only some of an edge's calls re-enter the callee, its cost is that of the others. */
struct cg_edge {
	uint32_t caller, callee; /* nodes */
	uint32_t flags;
	cg_cost calls;
};

struct cg_cycle {
	uint32_t size; /* in nodes */
	uint32_t flags;
	cg_cost calls; /* from outside */
};

/* Read-only. */
struct cg_graph {
	const struct cg_profile *profile;
	const uint32_t *node_of; /* by the profile's cg_function; CG_NONE if absent or hidden */
	bool forest;             /* before the view, no function has two callers or lies on a cycle */

	uint32_t node_count;
	const struct cg_node *nodes;
	const cg_cost *self, *inclusive;

	uint32_t edge_count;
	const struct cg_edge *edges;
	const cg_cost *edge_costs;
	const uint32_t *first_out; /* node n calls through edges first_out[n] to first_out[n + 1] - 1 */
	const uint32_t *first_in;  /* likewise for the calls to it, as places in `incoming` */
	const uint32_t *incoming;  /* edge numbers */

	uint32_t cycle_count;
	const struct cg_cycle *cycles;
	const cg_cost *cycle_self, *cycle_inclusive;
};

/* The profile, read with `arcs`, must outlive the graph. A NULL view keeps all functions apart. */
struct cg_graph *cg_graph_new(const struct cg_profile *profile, const cg_function *view);
void cg_graph_free(struct cg_graph *graph);
/*
 * Both take one of the profile's arcs, with a node at each end. Going from f to f.cold or f.part.0
 * is internal once they are one node: it is no call, and no edge counts it.
 */
bool cg_graph_is_internal(const struct cg_graph *graph, struct cg_arc arc);
bool cg_graph_reenters(const struct cg_graph *graph, struct cg_arc arc);
/* Caps a row of call costs as the graph does its own. Returns CG_WRAPPED and CG_CAPPED flags. */
uint32_t cg_graph_cap(const struct cg_graph *graph, cg_cost *costs);
