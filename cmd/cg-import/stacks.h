/* Sampled stacks, with the cost of each in each thread. */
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

/* As the text gives them. Each may be empty, and folded stacks have none. */
struct thread {
	cg_name pid, tid, name;
};

/* One stack in one thread. */
struct row {
	uint32_t node, thread;
};

/* One event's costs, by row. Those past the end are 0. */
struct column {
	cg_cost *costs;
	size_t count;
};

struct stacks {
	struct cg_stacks *tree; /* its keys are places */
	struct cg_table *places, *threads, *rows;
	struct column columns[CG_MAX_EVENTS];
};

struct stacks *stacks_new(void);
void stacks_free(struct stacks *stacks);
/* An empty name stands for UNKNOWN_NAME. */
cg_function stacks_function(struct import *import, struct cg_text object, struct cg_text name);
void stacks_charge(struct stacks *stacks, uint32_t row, size_t event, cg_cost cost);
cg_cost stacks_cost(const struct stacks *stacks, uint32_t row, size_t event);

/* Places, nodes, threads and rows are each numbered in order of first use. */

static inline uint32_t stacks_place(struct stacks *stacks, struct place place)
{
	return cli_need_number(cg_table_add(stacks->places, &place));
}

static inline uint32_t stacks_child(struct stacks *stacks, uint32_t parent, uint32_t place)
{
	return cli_need_number(cg_stacks_add(stacks->tree, parent, place));
}

static inline uint32_t stacks_thread(struct stacks *stacks, struct thread thread)
{
	return cli_need_number(cg_table_add(stacks->threads, &thread));
}

static inline uint32_t stacks_row(struct stacks *stacks, struct row row)
{
	return cli_need_number(cg_table_add(stacks->rows, &row));
}

static inline struct place stacks_place_at(const struct stacks *stacks, uint32_t place)
{
	return *(const struct place *)cg_table_key(stacks->places, place);
}

static inline struct place stacks_place_of(const struct stacks *stacks, uint32_t node)
{
	return stacks_place_at(stacks, stacks->tree->frames[node].key);
}

static inline struct thread stacks_thread_at(const struct stacks *stacks, uint32_t thread)
{
	return *(const struct thread *)cg_table_key(stacks->threads, thread);
}

static inline struct row stacks_row_at(const struct stacks *stacks, uint32_t row)
{
	return *(const struct row *)cg_table_key(stacks->rows, row);
}

#endif
