/*
 * Iterative proportional fitting. A sweep down scales what leaves each context to what arrives, and
 * a sweep up does the reverse. After each function, the columns that it touched get their sums
 * back. The weights only steer an estimate: no count is ever summed in floating point.
 */
#include <stdlib.h>

#include "graph/flow.h"

enum { MOST_ROUNDS = 500, MOST_STEPS = 1 << 23 };

struct fitter {
	const struct cg_fit *fit;
	struct cg_buckets leaving[CG_DIRECTIONS]; /* guesses, by context */
	double *sums;                             /* by column, and 0 between uses */
};

static double sum_of(const struct fitter *fitter, enum cg_direction direction, uint32_t context)
{
	const struct cg_buckets *leaving = &fitter->leaving[direction];
	double sum = 0;

	for (uint32_t at = leaving->first[context]; at < leaving->first[context + 1]; at++)
		sum += fitter->fit->guesses[leaving->items[at]].weight;
	return sum;
}

/* Returns how far the context was from balance. */
static double scale_context(const struct fitter *fitter, enum cg_direction direction,
                            uint32_t context)
{
	/* So small a cost counts for nothing, and keeps each weight able to grow again. */
	const double trace = 1e-6;
	const struct cg_buckets *leaving = &fitter->leaving[direction];
	const double arriving = sum_of(fitter, cg_opposite(direction), context);
	const double going = sum_of(fitter, direction, context);
	const double factor = (arriving + trace) / (going + trace);

	for (uint32_t at = leaving->first[context]; at < leaving->first[context + 1]; at++) {
		struct cg_guess *guess = &fitter->fit->guesses[leaving->items[at]];

		guess->weight = guess->weight * factor + trace;
		fitter->sums[guess->column] += guess->weight;
	}
	return arriving > going ? arriving - going : going - arriving;
}

/* Takes the contexts of one function. */
static double scale_function(const struct fitter *fitter, enum cg_direction direction,
                             uint32_t first, uint32_t end)
{
	const struct cg_buckets *leaving = &fitter->leaving[direction];
	double imbalance = 0;

	for (uint32_t context = first; context < end; context++)
		imbalance += scale_context(fitter, direction, context);
	for (uint32_t at = leaving->first[first]; at < leaving->first[end]; at++) {
		struct cg_guess *guess = &fitter->fit->guesses[leaving->items[at]];

		guess->weight *= fitter->fit->columns[guess->column] / fitter->sums[guess->column];
	}
	for (uint32_t at = leaving->first[first]; at < leaving->first[end]; at++)
		fitter->sums[fitter->fit->guesses[leaving->items[at]].column] = 0;
	return imbalance;
}

static double sweep_down(const struct fitter *fitter)
{
	const struct cg_fit *fit = fitter->fit;
	double imbalance = 0;

	for (uint32_t first = 0, end = 0; first < fit->context_count; first = end) {
		while (end < fit->context_count && fit->functions[end] == fit->functions[first])
			end++;
		imbalance += scale_function(fitter, CG_CALLEES, first, end);
	}
	return imbalance;
}

static void sweep_up(const struct fitter *fitter)
{
	const struct cg_fit *fit = fitter->fit;

	for (uint32_t end = fit->context_count, first = end; end > 0; end = first) {
		while (first > 0 && fit->functions[first - 1] == fit->functions[end - 1])
			first--;
		scale_function(fitter, CG_CALLERS, first, end);
	}
}

static bool index_guesses(struct fitter *fitter)
{
	const struct cg_fit *fit = fitter->fit;
	uint32_t *keys = cg_allocate(fit->guess_count, sizeof *keys);
	bool done = keys != NULL;

	for (enum cg_direction direction = 0; done && direction <= CG_CALLEES; direction++) {
		for (uint32_t i = 0; i < fit->guess_count; i++)
			keys[i] = fit->guesses[i].ends[cg_opposite(direction)];
		done = cg_bucket(&fitter->leaving[direction], fit->context_count, keys, fit->guess_count);
	}
	free(keys);
	return done;
}

bool cg_fit(const struct cg_fit *fit)
{
	struct fitter fitter = {fit, .sums = cg_allocate(fit->column_count, sizeof *fitter.sums)};
	const bool done = fitter.sums && index_guesses(&fitter);

	for (size_t round = 1; done && sweep_down(&fitter) > fit->tolerance && round < MOST_ROUNDS &&
	                       round * fit->guess_count < MOST_STEPS;
	     round++)
		sweep_up(&fitter);
	cg_buckets_free(&fitter.leaving[CG_CALLERS]);
	cg_buckets_free(&fitter.leaving[CG_CALLEES]);
	free(fitter.sums);
	return done;
}
