/* One tree of stacks for a profile, or for two that are paired. Branches are made on demand. */
#ifndef VIEW_TREE_H
#define VIEW_TREE_H

#include "view/calls.h"

/* No one needs to expand further. An estimated recursion may go on for ever. */
enum { TREE_DEPTH = 1000 };

struct tree_request {
	const struct cg_graph *graphs[SIDES]; /* BEFORE's is NULL for one profile */
	size_t first_event, event_count;      /* of the rows; the first ranks them */
	struct cli *filters; /* optional: only the self costs of what cli_keeps count */
	bool unranked;       /* leave branches in any order */
};

struct branch {
	cg_function function; /* as shown */
	enum direction direction;
	uint32_t flags; /* those of both sides: CG_ESTIMATED or 0 */
	/* A side that lacks the path has CG_NONE as its node, no calls, and costs of 0. */
	struct cg_branch sides[SIDES];
};

struct branches {
	struct branch *items; /* by cost, or with two sides by the size of the change */
	size_t count;
	const cg_cost *own[SIDES]; /* what the items leave of their parent: top-down, its self cost */
};

struct tree;

/* This is the slow step, once for each event, so keep the tree when the roots change. */
struct tree *tree_new(struct pool *pool, const struct tree_request *request);
/*
 * The roots at these functions, less what lies under another of them. With no functions they cover
 * the run: from the top for CALLEES, and from each self cost for CALLERS.
 */
struct branches tree_roots(struct pool *pool, struct tree *tree, enum direction direction,
                           const cg_function *functions, size_t count);
/* Any pool will do, as long as the branch's own still exists. */
struct branches tree_expand(struct pool *pool, struct tree *tree, const struct branch *branch);
/* Whether a self cost that counts is negative in the first event, so that no flame can be drawn. */
bool tree_has_negatives(const struct tree *tree);
void tree_rank(struct tree *tree, struct branch *items, size_t count);
/* A name selects f'2 and f.cold with f, whose cost holds theirs. This drops them, and counts the
 * rest. */
size_t tree_drop_inner(struct cg_names *names, cg_function *functions, size_t count);

#endif
