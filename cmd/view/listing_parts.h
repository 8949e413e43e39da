/* What the listings of source and of assembly are built from. */
#ifndef VIEW_LISTING_PARTS_H
#define VIEW_LISTING_PARTS_H

#include "view/listing.h"

/* A list of the details that are calls from one place. */
struct call_link {
	uint32_t side, detail;
	struct call_link *next;
};

struct row_builder {
	struct pool *pool;
	const struct code *code;
	struct listing listing;
};

/* listing_sums.c */

/* The first of a shown function's details, which go on through the side's `next` to CG_NONE. */
uint32_t first_detail(struct code *code, uint32_t side, cg_function function);
struct source *source_of_detail(const struct code *code, uint32_t side,
                                const struct cg_record *detail);
/* Adds a row of costs to `*sum`, which may be NULL so far. */
void add_to_sum(struct pool *pool, const struct code *code, cg_cost **sum, const cg_cost *costs);
void link_call(struct pool *pool, struct call_link **list, uint32_t side, uint32_t detail);
struct file_sums sum_function(struct pool *pool, struct code *code, cg_function function);

/* listing.c */

void add_row(struct row_builder *builder, struct listing_row row);
/* Hands the rows over to the pool. */
struct listing finish_rows(const struct row_builder *builder);
/* Adds a row for each callee, the costliest first, at the place of the latest row. */
void add_calls(struct row_builder *builder, const struct call_link *links);

#endif
