#ifndef TOTALS_H
#define TOTALS_H

#include "print/out.h"

enum grouping { BY_FUNCTION, BY_FILE, BY_OBJECT, BY_LINE, BY_INSTR, BY_PART, BY_THREAD };

struct row {
	/* What the grouping leaves out is 0. A part has its input as file, and its thread as name. */
	struct cg_identity identity;
	uint32_t node;   /* under --inclusive */
	uint64_t number; /* a line, an address or a part */
	const cg_cost *self;
};

struct totals {
	struct cli *cli;
	enum grouping by;
	bool inclusive;
	const struct cg_profile *profile;
	const struct cg_graph *graph; /* under --inclusive */
	cg_cost total[CG_MAX_EVENTS]; /* of the rows */
	struct row *rows;
	size_t row_count;

	size_t event;      /* that the rows are sorted by, */
	bool by_inclusive; /* and whether by its inclusive cost */
	struct cli_ranked *order;
	size_t shown_count;
};

/* rows.c */
void read_rows(struct totals *totals);

/* order.c */

struct cuts {
	const char *sort, *top, *threshold, *floor;
};

bool sorts_by_graph(const struct cuts *cuts);
void order_rows(struct totals *totals, const struct cuts *cuts);

/* print.c */
void print_sum(const struct totals *totals, struct out *out);
void print_table(const struct totals *totals, struct out *out);
void print_json(const struct totals *totals, struct out *out);

static inline const cg_cost *row_inclusive(const struct totals *totals, const struct row *row)
{
	return totals->graph->inclusive + row->node * totals->profile->event_count;
}

/* What percentages are of. An inclusive cost takes in functions that the filters left out. */
static inline cg_cost share_base(const struct totals *totals)
{
	return (totals->inclusive ? totals->profile->total : totals->total)[totals->event];
}

#endif
