/*
 * tree.c walks a tree, and rows.c shows it. Its branches come from stacks.c where the profile holds
 * whole stacks, and from spread.c where they must be estimated.
 */
#ifndef TREE_H
#define TREE_H

#include "query.h"

/* One of the profile's own functions, and the cost that it brings to a branch. */
struct twig {
	cg_function function;
	uint32_t node;
	cg_cost count;
	const cg_cost *costs;
};

struct branch {
	uint32_t node, flags; /* with CALL_INFLATED, its costs serve only to rank and cut it */
	bool whole;           /* it stands for every activation of the node */
	bool leaf;
	cg_cost count;
	cg_cost *costs;
	const struct twig *twigs; /* in stacks */
	size_t twig_count;
};

struct branches {
	struct branch *items;
	size_t count;
	struct twig *twigs; /* that the items share */
};

struct tree {
	const struct query *query;
	const struct sheet *sheet;
	size_t events;
	enum direction direction;
	struct stacks *stacks; /* NULL unless the graph is a forest */
	uint32_t *on_path;     /* by node: how often it lies between the root and here */
	cg_cost floor_base;
	int64_t steps, rows; /* that are left */
	bool started, cut, estimated, floored;

	/* The path to the current row: its nodes, and whether each is its parent's last child. */
	struct level {
		uint32_t node;
		bool last;
	} path[MOST_DEPTH + 1];
	struct table *table;
	struct json *json;
};

/* Appends a branch whose costs are 0. */
struct branch *add_branch(struct tree *tree, struct branches *branches, uint32_t node);

/* spread.c */
void spread_roots(struct tree *tree, struct branches *roots);
void spread_down(struct tree *tree, const struct branch *branch, struct branches *children);
void spread_up(struct tree *tree, const struct branch *branch, struct branches *children);

/* stacks.c */
struct stacks *stacks_new(const struct cg_graph *graph);
void stack_roots(struct tree *tree, struct branches *roots);
void stack_children(struct tree *tree, const struct branch *branch, struct branches *children);

/* rows.c */
void begin_rows(struct tree *tree);
void put_branch(struct tree *tree, const struct branch *branch, size_t depth);
void end_rows(struct tree *tree);

#endif
