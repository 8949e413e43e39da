/*
 * Three rules limit the stacks that a profile can have. Callgrind's marks say that f never runs
 * under f, and that f'2 always does. And a call that was made once is not under a call that cost
 * less in all. This finds where splitting in proportion breaks them, by following cost upward.
 */
#include <stdlib.h>

#include "graph/flow.h"

enum {
	MOST_TRIED = 512,
	RESOLUTION = 1000,   /* cost under this fraction of a suspect's is not followed */
	MOST_STEPS = 1 << 16 /* for one search */
};

/* A symbol on a cycle, or else a call that was made once. */
struct suspect {
	uint32_t symbol, link; /* one is CG_NONE */
	double cost, misplaced;
};

struct finder {
	const struct cg_flow *flow;
	uint32_t symbol_count;
	uint32_t *symbol_of; /* by function */
	struct cg_buckets members;
	struct cg_components components; /* of symbols */

	/* One search. Its queue is a ring, and `seen` lists the functions that any cost arrived at. */
	const struct suspect *suspect;
	struct visit {
		double pending, arrived;
		bool queued;
	} * visits;
	uint32_t *queue, *seen;
	size_t first, end, seen_count;
	double met, escaped; /* cost that came upon the suspect, and cost that no longer can */
};

/* Symbols */

static bool number_symbols(struct finder *finder)
{
	const struct cg_profile *profile = finder->flow->builder->profile;
	struct cg_table *symbols = cg_table_new(sizeof(struct cg_identity), 0);
	bool done = symbols != NULL;

	for (cg_function function = 0; done && function < profile->function_count; function++) {
		struct cg_identity identity = cg_function_identity(profile->names, function);
		const struct cg_text name = cg_name_text(profile->names, identity.name);
		const struct cg_text symbol = cg_symbol(name);

		if (symbol.size < name.size)
			identity.name = cg_name_add(profile->names, symbol);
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

/* Following a suspect's cost upward */

static void arrive(struct finder *finder, cg_function function, double cost, bool goes_on)
{
	struct visit *visit = &finder->visits[function];

	if (visit->arrived == 0)
		finder->seen[finder->seen_count++] = function;
	visit->arrived += cost;
	visit->pending += goes_on ? cost : 0;
	if (!visit->queued && visit->pending * RESOLUTION >= finder->suspect->cost) {
		visit->queued = true;
		finder->queue[finder->end++ % finder->flow->vertex_count] = function;
	}
}

static void cross(struct finder *finder, const struct cg_link *link, double cost)
{
	const struct suspect *suspect = finder->suspect;
	const cg_function caller = link->ends[CG_CALLERS];
	const uint32_t *component_of = finder->components.of;

	if (suspect->symbol == CG_NONE) {
		if (cg_is_too_cheap(link, cg_link_at(finder->flow, suspect->link)))
			finder->met += cost;
		else
			arrive(finder, caller, cost, true);
	} else if (component_of[finder->symbol_of[caller]] != component_of[suspect->symbol]) {
		finder->escaped += cost;
	} else {
		finder->met += finder->symbol_of[caller] == suspect->symbol ? cost : 0;
		arrive(finder, caller, cost, finder->symbol_of[caller] != suspect->symbol);
	}
}

/* Returns the work done. */
static size_t pass_up(struct finder *finder, cg_function function, double cost)
{
	const struct cg_flow *flow = finder->flow;
	const struct cg_links links = cg_links_of(flow, CG_CALLERS, function);
	const double share = cost / (double)flow->through[function];

	finder->escaped += share * (double)flow->ending[CG_CALLERS][function];
	for (const uint32_t *at = links.at; at < links.end; at++)
		if (cg_link_at(flow, *at)->cost > 0)
			cross(finder, cg_link_at(flow, *at), share * (double)cg_link_at(flow, *at)->cost);
	return 1 + (size_t)(links.end - links.at);
}

static void search(struct finder *finder)
{
	for (size_t steps = 0; finder->first < finder->end; finder->first++) {
		const cg_function function = finder->queue[finder->first % finder->flow->vertex_count];
		const double cost = finder->visits[function].pending;

		finder->visits[function].pending = 0;
		finder->visits[function].queued = false;
		if (steps < MOST_STEPS)
			steps += pass_up(finder, function, cost);
	}
	for (size_t i = 0; i < finder->seen_count; i++)
		finder->visits[finder->seen[i]].pending = 0;
}

/* The cost of a symbol's marked functions that is not under it, or of the others that is. */
static double follow_symbol(struct finder *finder, bool reentries)
{
	const struct cg_flow *flow = finder->flow;
	const uint32_t *first = &finder->members.first[finder->suspect->symbol];

	finder->met = finder->escaped = 0;
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only listed symbols get here. */
	for (uint32_t at = first[0]; at < first[1]; at++) {
		const cg_function function = finder->members.items[at];

		if (cg_is_marked(flow->builder, function) == reentries && flow->through[function] > 0)
			pass_up(finder, function, (double)flow->through[function]);
	}
	search(finder);
	return reentries ? finder->escaped : finder->met;
}

/* The cost of a call that is under one too cheap to hold it. */
static double follow_call(struct finder *finder)
{
	finder->met = 0;
	arrive(finder, cg_link_at(finder->flow, finder->suspect->link)->ends[CG_CALLERS],
	       finder->suspect->cost, true);
	search(finder);
	return finder->met;
}

/* Measures the misplaced cost. Given tangles, it also notes which functions lead to the suspect. */
static void try_suspect(struct finder *finder, struct suspect *suspect, struct cg_tangle *tangles,
                        cg_facts bit)
{
	finder->suspect = suspect;
	suspect->misplaced =
		suspect->symbol == CG_NONE ? follow_call(finder) : follow_symbol(finder, false);
	if (suspect->symbol != CG_NONE)
		suspect->misplaced += follow_symbol(finder, true);
	while (finder->seen_count > 0) {
		const cg_function function = finder->seen[--finder->seen_count];

		if (tangles && finder->visits[function].arrived * RESOLUTION >= suspect->cost)
			tangles[function].ahead |= bit;
		finder->visits[function].arrived = 0;
	}
}

/* Choosing */

static int compare_suspects(const void *a, const void *b)
{
	const struct suspect *x = a, *y = b;

	if (x->misplaced != y->misplaced)
		return x->misplaced > y->misplaced ? -1 : 1;
	if (x->cost != y->cost)
		return x->cost > y->cost ? -1 : 1;
	return memcmp(x, y, 2 * sizeof(uint32_t));
}

static size_t list_suspects(const struct finder *finder, struct suspect *suspects)
{
	const struct cg_flow *flow = finder->flow;
	const cg_cost least = 1 + flow->builder->share_bases[flow->event] / RESOLUTION;
	size_t count = 0;

	for (cg_function function = 0; finder->symbol_count > 0 && function < flow->vertex_count;
	     function++)
		if (!cg_is_marked(flow->builder, function))
			suspects[finder->symbol_of[function]].cost += (double)flow->through[function];
	for (uint32_t symbol = 0; symbol < finder->symbol_count; symbol++)
		if (cg_on_cycle(&finder->components, symbol) && suspects[symbol].cost > 0)
			suspects[count++] = (struct suspect){symbol, CG_NONE, suspects[symbol].cost};
	for (uint32_t i = 0; i < flow->links.count; i++) {
		const struct cg_link *link = cg_link_at(flow, i);

		if (link->cost >= least && flow->builder->profile->arc_calls[link->arc] == 1)
			suspects[count++] = (struct suspect){CG_NONE, i, (double)link->cost};
	}
	return count;
}

/* Moves those that are worth watching to the front, the most misplaced first, and counts them. */
static size_t choose(struct finder *finder, struct suspect *suspects, size_t count)
{
	size_t watched = 0;

	qsort(suspects, count, sizeof *suspects, compare_suspects);
	for (size_t i = 0; i < count && i < MOST_TRIED; i++) {
		try_suspect(finder, &suspects[i], NULL, 0);
		if (suspects[i].misplaced * RESOLUTION >= suspects[i].cost)
			suspects[watched++] = suspects[i];
	}
	qsort(suspects, watched, sizeof *suspects, compare_suspects);
	return watched < CG_MOST_FACTS ? watched : CG_MOST_FACTS;
}

static void watch(struct finder *finder, struct suspect *suspect, struct cg_tangles *tangles,
                  cg_facts bit)
{
	try_suspect(finder, suspect, tangles->functions, bit);
	if (suspect->symbol == CG_NONE) {
		tangles->calls[tangles->call_count++] = (struct cg_single_call){suspect->link, bit};
		return;
	}
	for (uint32_t at = finder->members.first[suspect->symbol];
	     at < finder->members.first[suspect->symbol + 1]; at++)
		tangles->functions[finder->members.items[at]].own = bit;
}

static bool watch_suspects(struct finder *finder, struct cg_tangles *tangles)
{
	struct suspect *suspects =
		cg_allocate(finder->symbol_count + finder->flow->links.count, sizeof *suspects);
	const size_t count = suspects ? choose(finder, suspects, list_suspects(finder, suspects)) : 0;

	if (count > 0)
		tangles->functions = cg_allocate(finder->flow->vertex_count, sizeof *tangles->functions);
	for (size_t i = 0; tangles->functions && i < count; i++)
		watch(finder, &suspects[i], tangles, (cg_facts)1 << (CG_MOST_FACTS - 1 - i));

	const bool done = suspects && (count == 0 || tangles->functions);
	free(suspects);
	return done;
}

bool cg_find_tangles(const struct cg_flow *flow, struct cg_tangles *tangles)
{
	struct finder finder = {
		.flow = flow,
		.symbol_of = cg_allocate(flow->vertex_count, sizeof *finder.symbol_of),
		.visits = cg_allocate(flow->vertex_count, sizeof *finder.visits),
		.queue = cg_allocate(flow->vertex_count, sizeof *finder.queue),
		.seen = cg_allocate(flow->vertex_count, sizeof *finder.seen),
	};
	const bool done =
		finder.symbol_of && finder.visits && finder.queue && finder.seen &&
		(!flow->builder->marked || (number_symbols(&finder) && link_symbols(&finder))) &&
		watch_suspects(&finder, tangles);

	free(finder.symbol_of);
	cg_buckets_free(&finder.members);
	cg_components_free(&finder.components);
	free(finder.visits);
	free(finder.queue);
	free(finder.seen);
	return done;
}
