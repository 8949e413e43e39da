/* Sorts the rows of totals, and decides how many to show. */
#include <stdlib.h>

#include "view/totals.h"

#define LOWEST (-((cg_cost)1 << 126))

struct ordering {
	const struct totals *totals;
	struct totals_sort sort;
	cg_cost base; /* of the floor */
};

static cg_cost rank_of(const struct totals *totals, uint32_t row, enum figure figure, size_t event)
{
	const cg_cost own = totals_figure(totals, row, figure, event);

	return totals->before ? cg_magnitude(own - totals_figure(totals->before, row, figure, event))
	                      : own;
}

static cg_name name_of(const struct totals *totals, const struct totals_row *row)
{
	switch (totals->by) {
	case BY_FUNCTION:
		return row->identity.name;
	case BY_FILE:
	case BY_LINE:
		return row->identity.file;
	default:
		return row->identity.object;
	}
}

static int break_tie(uint32_t a, uint32_t b, void *context)
{
	const struct totals *totals = ((const struct ordering *)context)->totals;
	const struct totals_row *x = &totals->rows[a], *y = &totals->rows[b];

	if (x->number != y->number)
		return x->number < y->number ? -1 : 1;
	if (x->identity.file != y->identity.file)
		return cg_name_compare(totals->cli->names, x->identity.file, y->identity.file);
	if (x->identity.name != y->identity.name)
		return cg_name_compare(totals->cli->names, x->identity.name, y->identity.name);
	return cg_name_compare(totals->cli->names, x->identity.object, y->identity.object);
}

static bool passes_floor(const struct ordering *ordering, uint32_t row)
{
	const struct totals_sort *sort = &ordering->sort;
	const enum figure figure = sort->figure == FIGURE_INCLUSIVE ? FIGURE_INCLUSIVE : FIGURE_SELF;

	return !sort->floor ||
	       cli_compare_share(cg_magnitude(rank_of(ordering->totals, row, figure, sort->event)),
	                         *sort->floor, ordering->base) >= 0;
}

/* Puts a rank in place of the least in a heap. */
static void replace_least(cg_cost *heap, size_t count, cg_cost rank)
{
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && heap[child + 1] < heap[child];
		if (heap[child] >= rank)
			break;
		heap[at] = heap[child];
	}
	heap[at] = rank;
}

/* The rank of the last row that will be shown. Those below it need no sorting. */
static cg_cost least_of_top(const struct ordering *ordering, size_t top)
{
	const struct totals *totals = ordering->totals;
	cg_cost *heap = cli_allocate(top, sizeof *heap);

	for (size_t i = 0; i < top; i++)
		heap[i] = LOWEST;
	for (uint32_t row = 0; row < totals->row_count; row++) {
		const cg_cost rank = rank_of(totals, row, ordering->sort.figure, ordering->sort.event);

		if (rank > heap[0] && passes_floor(ordering, row))
			replace_least(heap, top, rank);
	}

	const cg_cost least = heap[0];
	free(heap);
	return least;
}

/* Costs count by their size, so that a profile with negative ones is cut fairly too. */
static size_t count_to_threshold(const struct ordering *ordering, struct totals_order order)
{
	const struct totals *totals = ordering->totals;
	const struct cli_share threshold = *ordering->sort.threshold;
	const size_t event = ordering->sort.event;
	const cg_cost whole = totals_size(totals, event);
	cg_cost covered = 0;
	size_t count = 0;

	if (threshold.numerator >= threshold.denominator)
		return order.count;

	while (count < order.count && cli_compare_share(covered, threshold, whole) < 0)
		covered += cg_magnitude(totals->rows[order.rows[count++].item].self[event]);
	return count;
}

struct totals_order totals_order(struct pool *pool, const struct totals *totals,
                                 struct totals_sort sort)
{
	struct ordering ordering = {totals, sort, sort.floor ? totals_base(totals, sort.event) : 0};
	const size_t top = sort.top ? *sort.top : SIZE_MAX;
	struct cli_ranked *rows =
		pool_own(pool, reallocarray(NULL, (size_t)totals->row_count + 1, sizeof *rows), free);
	const cg_cost least = top < totals->row_count ? least_of_top(&ordering, top) : LOWEST;
	size_t count = 0;

	for (uint32_t row = 0; top > 0 && row < totals->row_count; row++) {
		const cg_cost rank = rank_of(totals, row, sort.figure, sort.event);

		if (rank >= least && passes_floor(&ordering, row))
			rows[count++] = (struct cli_ranked){rank, row, name_of(totals, &totals->rows[row])};
	}
	cli_rank(rows, count, totals->cli->names, break_tie, &ordering);

	struct totals_order order = {rows, count < top ? count : top};
	if (sort.threshold)
		order.count = count_to_threshold(&ordering, order);
	return order;
}
