/* Self costs summed into rows (totals.c), and the rows in order (totals_order.c). */
#ifndef VIEW_TOTALS_H
#define VIEW_TOTALS_H

#include "view/align.h"

enum grouping { BY_FUNCTION, BY_FILE, BY_OBJECT, BY_LINE, BY_INSTR, BY_PART };

struct totals_row {
	struct cg_identity identity; /* what the grouping leaves out is 0 */
	uint32_t node;               /* of the graph, or CG_NONE */
	uint64_t number;             /* a line, an address or a part */
	const cg_cost *self;
};

struct totals_source {
	const struct cg_profile *profile; /* with the self details that totals_details asks for */
	const cg_function *view;
	/* Optional. With it, rows by function are its nodes, and have inclusive costs and calls. */
	const struct cg_graph *graph;
	/* BY_PART: by each part's index, the identity and number of its row. Equal ones are summed. */
	const struct totals_row *parts;
	const bool *has_part; /* which of those were read */
	size_t part_count;
	const struct alignment *alignment; /* optional: gives a file the name that it has in AFTER */
};

struct totals {
	struct cli *cli;
	enum grouping by;
	const struct cg_profile *profile;
	const struct cg_graph *graph; /* NULL unless the rows are its nodes */
	struct totals_row *rows;
	uint32_t row_count;
	cg_cost *total;      /* of the rows, for each event */
	const cg_cost *kept; /* by function, what the filters leave of its self cost; or NULL */
	/* After totals_compare: the same rows, with the figures that they had before. */
	const struct totals *before;
};

/* The detail_by that a grouping needs at least, or 0 if it needs no details. */
uint32_t totals_details(enum grouping by);
/* Sums what the filters leave. The caller checks that their patterns matched. */
struct totals *totals_new(struct pool *pool, struct cli *cli, enum grouping by,
                          struct totals_source source);
/* Gives each side the rows that only the other has, with figures of 0. Their views are paired. */
void totals_compare(struct pool *pool, struct totals *before, struct totals *after);

enum figure { FIGURE_SELF, FIGURE_INCLUSIVE, FIGURE_CALLS, FIGURE_NONE };

/* 0 where the row has no such figure. */
cg_cost totals_figure(const struct totals *totals, uint32_t row, enum figure figure, size_t event);
/* What percentages are of: what the filters leave, or with inclusive costs the whole profile. */
cg_cost totals_base(const struct totals *totals, size_t event);

/* What the rows cover in all, each by its size. */
cg_cost totals_size(const struct totals *totals, size_t event);

struct totals_sort {
	enum figure
		figure; /* largest first, or by size of change; then, and with FIGURE_NONE, by name */
	size_t event;
	/* Optional cuts. The floor is of inclusive cost when that is the figure, and else of self cost.
	 */
	const size_t *top;
	const struct cli_share *floor, *threshold;
};

struct totals_order {
	const struct cli_ranked *rows; /* each item is the number of a row */
	size_t count;
};

struct totals_order totals_order(struct pool *pool, const struct totals *totals,
                                 struct totals_sort sort);

#endif
