/* A tree of stacks, with the cost of each. */
#ifndef STACKS_H
#define STACKS_H

#include "import.h"

/* The parent of the outermost frames. */
enum { STACK_ROOT };

/* A function, and where in the source it was. */
struct place {
	cg_function function;
	cg_name file;
	uint64_t line;
};

/* It comes after its parent. */
struct stack_node {
	uint32_t parent, place;
	uint32_t row; /* of its costs, from 1; 0 if no stack ends here */
};

/* One event's costs, by row. Those past the end are 0. */
struct column {
	cg_cost *costs;
	size_t count;
};

struct stacks {
	struct cg_table *places;
	struct stack_node *nodes;
	uint32_t node_count, row_count;
	struct cg_table *branches;
	struct column columns[CG_MAX_EVENTS];
};

struct stacks *stacks_new(void);
void stacks_free(struct stacks *stacks);
/* An empty name stands for UNKNOWN_NAME. */
cg_function stacks_function(struct import *import, struct cg_text object, struct cg_text name);
/* Places are numbered in order of first use. */
uint32_t stacks_place(struct stacks *stacks, struct place place);
struct place stacks_place_at(const struct stacks *stacks, uint32_t place);
uint32_t stacks_child(struct stacks *stacks, uint32_t parent, uint32_t place);
void stacks_charge(struct stacks *stacks, uint32_t node, size_t event, cg_cost cost);
cg_cost stacks_cost(const struct stacks *stacks, uint32_t node, size_t event);

#endif
