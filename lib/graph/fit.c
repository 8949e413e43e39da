/*
 * Fits guesses by Newton's method. Each context gets a pull, and each guess grows by the pull at
 * its end less that at its start, relative to the others in its column. The pulls that would
 * balance all contexts solve a linear system, by conjugate gradients. No weight may pass 0, so this
 * takes some rounds. The weights only steer an estimate: no count is summed in floating point.
 */
#include <stdlib.h>

#include "graph/flow.h"

enum {
	MOST_ROUNDS = 40,
	MOST_ITERATIONS = 100, /* in a round; they end sooner once the squared imbalance is... */
	REDUCTION = 1000,      /* ...this many times smaller */
	LARGEST_STEP = 4,      /* as a factor, either way */
	MOST_STEPS = 1 << 24
};

/* Damping keeps a context that cannot be balanced from dragging the others about. */
static const double LEAST_DAMPING = 1e-5, DAMPING_BY_IMBALANCE = 0.3;
/* A fit ends once less than a unit is out of balance, or once some rounds have gained little. */
static const double BALANCED = 0.5, LITTLE_GAIN = 0.9;
enum { PATIENCE = 4 };

/* Each is by context, after one for all the vertices that are no context. */
enum { IMBALANCE, DAMPING, DIAGONAL, PULL, SEARCH, RESPONSE, VECTORS };

struct fitter {
	struct cg_guess *guesses, *end;
	size_t size;
	double *vectors[VECTORS];
	int64_t steps;
};

static struct cg_guess *column_end(const struct fitter *fitter, struct cg_guess *first)
{
	struct cg_guess *end = first;

	while (end < fitter->end && end->column == first->column)
		end++;
	return end;
}

static void add_flow(double *vector, const struct cg_guess *guess, double flow)
{
	vector[guess->ends[CG_CALLEES]] += flow;
	vector[guess->ends[CG_CALLERS]] -= flow;
}

static double pull_on(const double *pulls, const struct cg_guess *guess)
{
	return pulls[guess->ends[CG_CALLEES]] - pulls[guess->ends[CG_CALLERS]];
}

static double mean_pull(const double *pulls, const struct cg_guess *first,
                        const struct cg_guess *end)
{
	double sum = 0;

	for (const struct cg_guess *guess = first; guess < end; guess++)
		sum += guess->weight * pull_on(pulls, guess);
	return sum / first->total;
}

static void scale_column(struct cg_guess *first, const struct cg_guess *end)
{
	double sum = 0;

	for (const struct cg_guess *guess = first; guess < end; guess++)
		sum += guess->weight;
	for (struct cg_guess *guess = first; guess < end; guess++)
		guess->weight *= guess->total / sum;
}

/* Gives each column its total, and returns how far the contexts then are from balance. */
static double measure(const struct fitter *fitter)
{
	double *const *vectors = fitter->vectors, sum = 0;

	memset(vectors[0], 0, VECTORS * fitter->size * sizeof sum);
	for (struct cg_guess *guess = fitter->guesses, *end; guess < fitter->end;) {
		scale_column(guess, end = column_end(fitter, guess));
		for (; guess < end; guess++) {
			add_flow(vectors[IMBALANCE], guess, -guess->weight);
			for (size_t side = 0; side < CG_DIRECTIONS; side++)
				vectors[DIAGONAL][guess->ends[side]] +=
					guess->weight * __builtin_fabs(1 - guess->weight / guess->total);
		}
	}
	vectors[IMBALANCE][0] = 0;
	for (size_t i = 0; i < fitter->size; i++) {
		sum += __builtin_fabs(vectors[IMBALANCE][i]);
		vectors[DAMPING][i] = LEAST_DAMPING * (1 + vectors[DIAGONAL][i]) +
		                      DAMPING_BY_IMBALANCE * __builtin_fabs(vectors[IMBALANCE][i]);
		vectors[DIAGONAL][i] += vectors[DAMPING][i];
	}
	return sum;
}

/* Sets how much more would arrive at each context than leave it, if SEARCH were the pulls. */
static double respond(struct fitter *fitter)
{
	const double *search = fitter->vectors[SEARCH];
	double *response = fitter->vectors[RESPONSE], product = 0;

	for (size_t i = 0; i < fitter->size; i++)
		response[i] = fitter->vectors[DAMPING][i] * search[i];
	for (struct cg_guess *guess = fitter->guesses; guess < fitter->end;) {
		const struct cg_guess *end = column_end(fitter, guess);
		const double mean = mean_pull(search, guess, end);

		for (; guess < end; guess++)
			add_flow(response, guess, guess->weight * (pull_on(search, guess) - mean));
	}
	response[0] = 0;
	for (size_t i = 0; i < fitter->size; i++)
		product += search[i] * response[i];
	fitter->steps -= fitter->end - fitter->guesses;
	return product;
}

static double size_of_imbalance(const struct fitter *fitter)
{
	double sum = 0;

	for (size_t i = 0; i < fitter->size; i++)
		sum += fitter->vectors[IMBALANCE][i] * fitter->vectors[IMBALANCE][i] /
		       fitter->vectors[DIAGONAL][i];
	return sum;
}

static void find_pulls(struct fitter *fitter)
{
	double *const *vectors = fitter->vectors;
	const double enough = size_of_imbalance(fitter) / REDUCTION;
	double size = size_of_imbalance(fitter), last = size;

	for (size_t iteration = 0; iteration < MOST_ITERATIONS && size > enough; iteration++) {
		for (size_t i = 0; i < fitter->size; i++)
			vectors[SEARCH][i] =
				vectors[IMBALANCE][i] / vectors[DIAGONAL][i] + size / last * vectors[SEARCH][i];

		const double step = size / respond(fitter);
		for (size_t i = 0; i < fitter->size; i++) {
			vectors[PULL][i] += step * vectors[SEARCH][i];
			vectors[IMBALANCE][i] -= step * vectors[RESPONSE][i];
		}
		last = size;
		size = size_of_imbalance(fitter);
	}
}

static void apply_pulls(const struct fitter *fitter)
{
	const double *pulls = fitter->vectors[PULL];

	for (struct cg_guess *guess = fitter->guesses; guess < fitter->end;) {
		const struct cg_guess *end = column_end(fitter, guess);
		const double mean = mean_pull(pulls, guess, end);

		for (; guess < end; guess++) {
			const double factor = 1 + pull_on(pulls, guess) - mean;

			guess->weight *= factor > LARGEST_STEP       ? LARGEST_STEP
			                 : factor * LARGEST_STEP > 1 ? factor
			                                             : 1.0 / LARGEST_STEP;
		}
	}
}

static double iterate(struct fitter *fitter, double tolerance)
{
	double imbalance = measure(fitter), best = imbalance;

	for (size_t round = 0, idle = 0; imbalance > tolerance + BALANCED && round < MOST_ROUNDS &&
	                                 idle < PATIENCE && fitter->steps > 0;
	     round++) {
		find_pulls(fitter);
		apply_pulls(fitter);
		imbalance = measure(fitter);
		idle = imbalance < LITTLE_GAIN * best ? 0 : idle + 1;
		best = idle == 0 ? imbalance : best;
	}
	return imbalance;
}

bool cg_fit(struct cg_guess *guesses, size_t count, uint32_t context_count, double *imbalance)
{
	struct fitter fitter = {guesses, count ? guesses + count : guesses, (size_t)context_count + 1,
	                        .steps = MOST_STEPS};
	double *room = cg_allocate(VECTORS * fitter.size, sizeof *room);

	if (!room)
		return false;
	for (size_t i = 0; i < VECTORS; i++)
		fitter.vectors[i] = room + i * fitter.size;
	*imbalance = iterate(&fitter, *imbalance);
	free(room);
	return true;
}
