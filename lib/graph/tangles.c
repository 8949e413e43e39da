/*
 * Callgrind's marks say that f never runs under f, and that f'2 always does. This finds the symbols
 * for which splitting in proportion breaks those rules, by following their cost up the calls.
 */
#include <stdlib.h>

#include "graph/flow.h"

enum {
	MOST_TRIED = 512,
	MOST_WATCHED = 8 * sizeof(cg_symbols),
	RESOLUTION = 1000,    /* cost under this fraction of a symbol's is not followed */
	MOST_STEPS = 1 << 20, /* for one symbol */
};

struct candidate {
	uint32_t symbol;
	double cost, misplaced;
};

struct finder {
	const struct cg_flow *flow;
	uint32_t symbol_count;
	uint32_t *symbol_of; /* by function */
	struct cg_buckets members;
	struct cg_components components; /* of symbols */

	/* One search. Its queue is a ring, and `seen` lists the functions whose figures are not 0. */
	struct visit {
		double pending, arrived;
		bool queued;
	} * visits;
	uint32_t *queue, *seen;
	size_t first, end, seen_count;
};

static bool is_reentry(const struct finder *finder, cg_function function)
{
	return finder->flow->builder->traits[function] & CG_REENTRY;
}

/* Symbols */

static bool number_symbols(struct finder *finder)
{
	const struct cg_profile *profile = finder->flow->builder->profile;
	struct cg_table *symbols = cg_table_new(sizeof(struct cg_identity), 0);
	bool done = symbols != NULL;

	for (cg_function function = 0; done && function < profile->function_count; function++) {
		struct cg_identity identity = cg_function_identity(profile->names, function);
		const struct cg_text name = cg_name_text(profile->names, identity.name);

		if (cg_symbol(name).size < name.size)
			identity.name = cg_name_add(profile->names, cg_symbol(name));
		finder->symbol_of[function] = cg_table_add(symbols, &identity);
		done = identity.name != CG_NONE && finder->symbol_of[function] != CG_NONE;
	}
	finder->symbol_count = done ? cg_table_count(symbols) : 0;
	cg_table_free(symbols);
	return done && cg_bucket(&finder->members, finder->symbol_count, finder->symbol_of,
	                         profile->function_count);
}

static bool link_symbols(struct finder *finder)
{
	const struct cg_flow *flow = finder->flow;
	const uint32_t count = (uint32_t)flow->links.count;
	uint32_t *symbols = cg_allocate(count, sizeof *symbols);
	struct cg_buckets calls = {0};

	for (uint32_t i = 0; symbols && i < count; i++)
		symbols[i] = finder->symbol_of[cg_link_at(flow, i)->ends[CG_CALLERS]];

	bool done = symbols && cg_bucket(&calls, finder->symbol_count, symbols, count);
	for (uint32_t at = 0; done && at < count; at++)
		symbols[at] = finder->symbol_of[cg_link_at(flow, calls.items[at])->ends[CG_CALLEES]];
	done =
		done && cg_find_components(&finder->components, finder->symbol_count, calls.first, symbols);
	cg_buckets_free(&calls);
	free(symbols);
	return done;
}

/* Following a symbol's cost upward */

static struct visit *visit_of(struct finder *finder, cg_function function)
{
	struct visit *visit = &finder->visits[function];

	if (visit->arrived == 0)
		finder->seen[finder->seen_count++] = function;
	return visit;
}

/* Passes cost to the callers. Returns how much of it met the symbol. */
static double pass_up(struct finder *finder, const struct candidate *candidate,
                      cg_function function, double cost, double *escaped)
{
	const struct cg_flow *flow = finder->flow;
	const double share = cost / (double)flow->through[function];
	const uint32_t *component_of = finder->components.of;
	double met = 0;

	*escaped += share * (double)flow->ending[CG_CALLERS][function];
	for (struct cg_links links = cg_links_of(flow, CG_CALLERS, function); links.at < links.end;
	     links.at++) {
		const struct cg_link *link = cg_link_at(flow, *links.at);
		const cg_function caller = link->ends[CG_CALLERS];
		const double part = share * (double)link->cost;

		if (part == 0 ||
		    component_of[finder->symbol_of[caller]] != component_of[candidate->symbol]) {
			*escaped += part;
			continue;
		}

		struct visit *visit = visit_of(finder, caller);
		visit->arrived += part;
		if (finder->symbol_of[caller] == candidate->symbol) {
			met += part;
			continue;
		}
		visit->pending += part;
		if (!visit->queued && visit->pending * RESOLUTION >= candidate->cost) {
			visit->queued = true;
			finder->queue[finder->end++ % flow->vertex_count] = caller;
		}
	}
	return met;
}

/* How much cost of the symbol's marked or unmarked functions comes by a way that it cannot. */
static double follow(struct finder *finder, const struct candidate *candidate, bool reentries)
{
	const struct cg_flow *flow = finder->flow;
	const uint32_t *first = &finder->members.first[candidate->symbol];
	double met = 0, escaped = 0;

	for (uint32_t at = first[0]; at < first[1]; at++) {
		const cg_function function = finder->members.items[at];

		if (is_reentry(finder, function) == reentries && flow->through[function] > 0)
			met += pass_up(finder, candidate, function, (double)flow->through[function], &escaped);
	}
	for (size_t steps = 0; finder->first < finder->end; finder->first++) {
		const cg_function function = finder->queue[finder->first % flow->vertex_count];
		const struct cg_links links = cg_links_of(flow, CG_CALLERS, function);
		const double cost = finder->visits[function].pending;

		finder->visits[function].pending = 0;
		finder->visits[function].queued = false;
		steps += 1 + (size_t)(links.end - links.at);
		if (steps < MOST_STEPS)
			met += pass_up(finder, candidate, function, cost, &escaped);
	}
	for (size_t i = 0; i < finder->seen_count; i++)
		finder->visits[finder->seen[i]].pending = 0;
	return reentries ? escaped : met;
}

/* Measures the misplaced cost. Given tangles, also notes which functions lead to the symbol. */
static void try_symbol(struct finder *finder, struct candidate *candidate,
                       struct cg_tangle *tangles, cg_symbols bit)
{
	const uint32_t *first = &finder->members.first[candidate->symbol];

	candidate->misplaced = follow(finder, candidate, false) + follow(finder, candidate, true);
	for (uint32_t at = first[0]; tangles && at < first[1]; at++)
		tangles[finder->members.items[at]].own = bit;
	while (finder->seen_count > 0) {
		const cg_function function = finder->seen[--finder->seen_count];

		if (tangles && finder->visits[function].arrived * RESOLUTION >= candidate->cost)
			tangles[function].ahead |= bit;
		finder->visits[function].arrived = 0;
	}
}

/* Choosing */

static int compare_candidates(const void *a, const void *b)
{
	const struct candidate *x = a, *y = b;

	if (x->misplaced != y->misplaced)
		return x->misplaced > y->misplaced ? -1 : 1;
	if (x->cost != y->cost)
		return x->cost > y->cost ? -1 : 1;
	return (x->symbol > y->symbol) - (x->symbol < y->symbol);
}

/* Lists the symbols on cycles, with the most misplaced cost first, and counts those to watch. */
static size_t choose(struct finder *finder, struct candidate *candidates)
{
	size_t count = 0, watched = 0;

	for (cg_function function = 0; function < finder->flow->vertex_count; function++)
		if (!is_reentry(finder, function))
			candidates[finder->symbol_of[function]].cost += (double)finder->flow->through[function];
	for (uint32_t symbol = 0; symbol < finder->symbol_count; symbol++)
		if (cg_on_cycle(&finder->components, symbol) && candidates[symbol].cost > 0)
			candidates[count++] = (struct candidate){symbol, candidates[symbol].cost};
	qsort(candidates, count, sizeof *candidates, compare_candidates);
	for (size_t i = 0; i < count && i < MOST_TRIED; i++) {
		try_symbol(finder, &candidates[i], NULL, 0);
		if (candidates[i].misplaced * RESOLUTION >= candidates[i].cost)
			candidates[watched++] = candidates[i];
	}
	qsort(candidates, watched, sizeof *candidates, compare_candidates);
	return watched < MOST_WATCHED ? watched : MOST_WATCHED;
}

static bool watch(struct finder *finder, struct cg_tangle **tangles)
{
	struct candidate *candidates = cg_allocate(finder->symbol_count, sizeof *candidates);
	const size_t count = candidates ? choose(finder, candidates) : 0;

	if (count > 0)
		*tangles = cg_allocate(finder->flow->vertex_count, sizeof **tangles);
	for (size_t i = 0; *tangles && i < count; i++)
		try_symbol(finder, &candidates[i], *tangles, (cg_symbols)1 << (MOST_WATCHED - 1 - i));

	const bool done = candidates && (count == 0 || *tangles);
	free(candidates);
	return done;
}

bool cg_find_tangles(const struct cg_flow *flow, struct cg_tangle **tangles)
{
	struct finder finder = {
		.flow = flow,
		.symbol_of = cg_allocate(flow->vertex_count, sizeof *finder.symbol_of),
		.visits = cg_allocate(flow->vertex_count, sizeof *finder.visits),
		.queue = cg_allocate(flow->vertex_count, sizeof *finder.queue),
		.seen = cg_allocate(flow->vertex_count, sizeof *finder.seen),
	};
	const bool done = finder.symbol_of && finder.visits && finder.queue && finder.seen &&
	                  number_symbols(&finder) && link_symbols(&finder) && watch(&finder, tangles);

	free(finder.symbol_of);
	cg_buckets_free(&finder.members);
	cg_components_free(&finder.components);
	free(finder.visits);
	free(finder.queue);
	free(finder.seen);
	return done;
}
