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

	bool stacks_known;          /* each function stands for one stack, so a tree is exact */
	const cg_cost *share_bases; /* cg_share_base of each event */
};

/* The profile, read with `arcs`, must outlive the graph. A NULL view keeps all functions apart. */
struct cg_graph *cg_graph_new(const struct cg_profile *profile, const cg_function *view);
/* The same in less time and memory, but with no edges: only for reading nodes and cycles. */
struct cg_graph *cg_graph_of_nodes(const struct cg_profile *profile, const cg_function *view);
void cg_graph_free(struct cg_graph *graph);
/* Frees what only a tree needs. The graph is then good for all but cg_tree_new. */
void cg_graph_shrink(struct cg_graph *graph);
/*
 * Both take one of the profile's arcs, with a node at each end. Going from f to f.cold or f.part.0
 * is internal once they are one node: it is no call, and no edge counts it.
 */
bool cg_graph_is_internal(const struct cg_graph *graph, struct cg_arc arc);
bool cg_graph_reenters(const struct cg_graph *graph, struct cg_arc arc);
/* Caps a row of call costs as the graph does its own. Returns CG_WRAPPED and CG_CAPPED flags. */
uint32_t cg_graph_cap(const struct cg_graph *graph, cg_cost *costs);

/* The node that is shown as this function, or CG_NONE. It takes a pass over the nodes. */
uint32_t cg_graph_find(const struct cg_graph *graph, cg_function function);

/* Reach */

enum cg_direction { CG_CALLERS, CG_CALLEES };

/*
 * Sets reached[node] for all that the nodes already set lead to. The search does not go on from a
 * node that it finds unless passable[node], or `passable` is NULL. False means that memory ran out.
 */
bool cg_graph_reach(const struct cg_graph *graph, enum cg_direction direction, const bool *passable,
                    bool *reached);
/*
 * Adds to a row what the chosen nodes cost beyond the calls to them. A thread is such a cost:
 * Callgrind charges it to clone, but not to the call of clone that started it.
 */
bool cg_graph_add_uncalled(const struct cg_graph *graph, const bool *chosen, cg_cost *costs);

/*
 * Stacks that are given one by one, with each common start stored once. Frame 0 is the parent of
 * the outermost frames, and the others are numbered in order of first use. A key is the caller's.
 */

struct cg_stack_frame {
	uint32_t parent, key;
};

/* Read-only. Adding a frame can move the others. */
struct cg_stacks {
	uint32_t count;
	const struct cg_stack_frame *frames;
};

struct cg_stacks *cg_stacks_new(void);
void cg_stacks_free(struct cg_stacks *stacks);
/* Finds or makes the frame with this key under `parent`. */
uint32_t cg_stacks_add(struct cg_stacks *stacks, uint32_t parent, uint32_t key);

/*
 * The tree of stacks, expanded on demand. Where the profile holds no stacks, it guesses how a cost
 * divides among paths; cg-calls(1) says how, and which sums hold all the same.
 */

struct cg_tree;

enum { CG_ESTIMATED = 32 }; /* joins the flags of a graph */

struct cg_tree_options {
	size_t first_event, event_count; /* the events of its rows */
	const bool *counted;             /* by node: whose self cost counts; NULL for all */
};

/* A function on one path. */
struct cg_branch {
	uint32_t node;
	uint32_t flags; /* CG_ESTIMATED or 0 */
	cg_cost calls;
	const cg_cost *costs;
	uint32_t part_count; /* these two are the tree's own */
	const struct cg_branch_part *parts;
};

/* Read-only. The costs of the items and `own` sum to those of the branch that was expanded. */
struct cg_branches {
	uint32_t count;
	const struct cg_branch *items;
	const cg_cost *own; /* its self cost; or, among callers, what has no caller */
};

/* The graph must outlive the tree. */
struct cg_tree *cg_tree_new(const struct cg_graph *graph, const struct cg_tree_options *options);
void cg_tree_free(struct cg_tree *tree);
/*
 * Where a tree starts: at the inclusive costs of `count` distinct nodes, less what lies under
 * another of them. With no nodes, the roots cover the run: by what has no caller or, for a tree of
 * callers, by self costs.
 */
struct cg_branches *cg_tree_roots(struct cg_tree *tree, enum cg_direction direction,
                                  const uint32_t *nodes, uint32_t count);
/* The branch's list must still exist, and the direction be that of its root. */
struct cg_branches *cg_tree_expand(struct cg_tree *tree, enum cg_direction direction,
                                   const struct cg_branch *branch);
void cg_branches_free(struct cg_branches *branches);
