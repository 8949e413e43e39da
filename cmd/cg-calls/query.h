#ifndef QUERY_H
#define QUERY_H

#include "report/sheet.h"
#include "view/tree.h"

struct query {
	struct sheet sheet;
	struct pool *pool;
	bool sides[DIRECTIONS];
	bool sites, tree;
	bool around; /* some functions were selected */
	size_t top, depth;
	struct cli_share floor;
	bool floor_of_root; /* and not of the total */

	bool *selected, *excluded;   /* by node */
	struct cli_ranked *subjects; /* the selected nodes, by inclusive cost */
	size_t subject_count;
};

/* list.c */
struct calls find_calls(struct query *query);
void print_calls(const struct query *query, const struct calls *calls);
void json_calls(struct json *json, const struct query *query, const struct calls *calls);

/* tree.c. `json` is NULL for text. */
void print_trees(const struct query *query, struct json *json);

#endif
