/*
 * Splits a function into contexts, by which of the watched facts hold on the way to it. In Lua, for
 * one, luaD_call'2 before luaV_execute can only lead there, and after it only to luaV_execute'2.
 *
 * A context makes only the calls that its facts allow, and their costs are fitted so that each
 * call's total stays as recorded. All else that it costs goes on to the function's own vertex.
 */
#include <stdlib.h>

#include "graph/flow.h"

enum {
	/* A context under this fraction of the total joins the nearest one. */
	FIRST_RESOLUTION = 1 << 12,
	LAST_RESOLUTION = 1 << 24,
	REFINEMENT = 16,
	DOUBT = 100, /* the resolution is refined while this fraction of the total may be misplaced */
	TOLERANCE = 1000000, /* a fit need not balance this fraction of the total */
	MOST_GUESSES = 1 << 16,
	MOST_STEPS = 1 << 21
};

struct splitter {
	struct cg_flow *flow;
	const struct cg_tangles *tangles;
	double total;
	uint32_t resolution;
	cg_facts *barred;          /* by link: the fact that rules it out */
	uint32_t *counts, *firsts; /* by function: its contexts, once they are sorted */
	struct cg_table *found;
	struct cg_array queue, guesses;
	size_t guess_estimate;
	struct cg_context *contexts;
	uint32_t count;
};

static const struct cg_tangle *tangle_of(const struct splitter *splitter, cg_function function)
{
	return &splitter->tangles->functions[function];
}

/* Whether a call goes with some facts and not others, or leads to one that does. */
static bool is_fitted(const struct splitter *splitter, uint32_t number)
{
	const struct cg_link *link = cg_link_at(splitter->flow, number);
	const struct cg_tangle *callee = tangle_of(splitter, link->ends[CG_CALLEES]);

	return link->cost > 0 && (callee->own | callee->ahead | splitter->barred[number]) != 0;
}

/* A symbol that the caller does not watch for may be running or not. */
static bool is_allowed(const struct splitter *splitter, cg_facts facts, uint32_t number)
{
	const struct cg_link *link = cg_link_at(splitter->flow, number);
	const cg_function callee = link->ends[CG_CALLEES];
	const cg_facts own =
		tangle_of(splitter, callee)->own & tangle_of(splitter, link->ends[CG_CALLERS])->ahead;

	return !(facts & splitter->barred[number]) &&
	       (own == 0 || ((facts & own) != 0) == cg_is_marked(splitter->flow->builder, callee));
}

/* What still matters once a call is made. */
static cg_facts facts_after(const struct splitter *splitter, cg_facts facts,
                            const struct cg_link *link)
{
	const struct cg_tangles *tangles = splitter->tangles;
	const struct cg_tangle *callee = tangle_of(splitter, link->ends[CG_CALLEES]);

	for (size_t i = 0; callee->ahead != 0 && i < tangles->call_count; i++)
		if (cg_is_too_cheap(link, cg_link_at(splitter->flow, tangles->calls[i].link)))
			facts |= tangles->calls[i].bit;
	return (facts | callee->own) & callee->ahead;
}

/* A root's cost enters as if by a call. */
static struct cg_link root_link(const struct splitter *splitter, cg_function function)
{
	return (struct cg_link){{CG_NONE, function},
	                        .cost = splitter->flow->ending[CG_CALLERS][function]};
}

/* Finding contexts, by following cost down from the roots */

static bool is_large(const struct splitter *splitter, double cost)
{
	return cost * splitter->resolution >= splitter->total;
}

static bool reach(struct splitter *splitter, cg_facts facts, const struct cg_link *link,
                  double cost)
{
	const cg_function function = link->ends[CG_CALLEES];
	const cg_facts key[] = {facts_after(splitter, facts, link), function};
	const struct cg_links links = cg_links_of(splitter->flow, CG_CALLEES, function);
	const bool may_add = splitter->counts[function] == 0 ||
	                     (is_large(splitter, cost) && splitter->guess_estimate < MOST_GUESSES);

	if (tangle_of(splitter, function)->ahead == 0)
		return true;

	const uint32_t known = cg_table_count(splitter->found);
	const uint32_t row =
		may_add ? cg_table_add(splitter->found, key) : cg_table_find(splitter->found, key);
	if (row == CG_NONE)
		return !may_add;

	struct cg_context *context = cg_table_value(splitter->found, row);
	const bool is_new = row == known;
	if (is_new) {
		*context = (struct cg_context){key[0], function};
		splitter->counts[function]++;
		for (const uint32_t *at = links.at; at < links.end; at++)
			splitter->guess_estimate += is_fitted(splitter, *at);
	}
	context->cost += cost;
	context->pending += cost;
	if (context->queued || !(is_new || is_large(splitter, context->pending)))
		return true;
	context->queued = true;

	uint32_t *last = cg_array_push(&splitter->queue, sizeof *last);
	if (last)
		*last = row;
	return last != NULL;
}

/* The cost of the function, less the calls that the context cannot make. */
static double allowed_cost(const struct splitter *splitter, const struct cg_context *context)
{
	const struct cg_flow *flow = splitter->flow;
	cg_cost cost = flow->through[context->function];

	for (struct cg_links links = cg_links_of(flow, CG_CALLEES, context->function);
	     links.at < links.end; links.at++)
		if (!is_allowed(splitter, context->facts, *links.at))
			cost -= cg_link_at(flow, *links.at)->cost;
	return (double)cost;
}

static bool pass_down(struct splitter *splitter, struct cg_context context)
{
	const double whole = allowed_cost(splitter, &context);
	bool done = true;

	for (struct cg_links links = cg_links_of(splitter->flow, CG_CALLEES, context.function);
	     done && links.at < links.end; links.at++) {
		const struct cg_link *link = cg_link_at(splitter->flow, *links.at);

		if (is_fitted(splitter, *links.at) && is_allowed(splitter, context.facts, *links.at))
			done =
				reach(splitter, context.facts, link, context.pending * (double)link->cost / whole);
	}
	return done;
}

static bool find_contexts(struct splitter *splitter)
{
	const struct cg_flow *flow = splitter->flow;
	bool done = true;

	for (cg_function function = 0; done && function < flow->vertex_count; function++) {
		const struct cg_link root = root_link(splitter, function);

		if (root.cost > 0)
			done = reach(splitter, 0, &root, (double)root.cost);
	}
	for (uint32_t i = 0; done && i < flow->links.count; i++) {
		const struct cg_link *link = cg_link_at(flow, i);

		if (link->cost > 0 && tangle_of(splitter, link->ends[CG_CALLERS])->ahead == 0)
			done = reach(splitter, 0, link, (double)link->cost);
	}
	for (size_t next = 0, steps = 0; done && next < splitter->queue.count && steps < MOST_STEPS;
	     next++) {
		struct cg_context *context =
			cg_table_value(splitter->found, ((uint32_t *)splitter->queue.items)[next]);
		const struct cg_context before = *context;
		const struct cg_links links = cg_links_of(flow, CG_CALLEES, context->function);

		context->queued = false;
		context->pending = 0;
		steps += (size_t)(links.end - links.at);
		done = pass_down(splitter, before);
	}
	return done;
}

static int compare_contexts(const void *a, const void *b)
{
	const struct cg_context *x = a, *y = b;

	if (x->function != y->function)
		return x->function < y->function ? -1 : 1;
	return (x->facts > y->facts) - (x->facts < y->facts);
}

/* This spoils the table, which is not searched again. */
static bool sort_contexts(struct splitter *splitter)
{
	splitter->contexts = cg_table_value(splitter->found, 0);
	splitter->count = cg_table_count(splitter->found);
	if (splitter->count > 0)
		qsort(splitter->contexts, splitter->count, sizeof *splitter->contexts, compare_contexts);
	splitter->flow->contexts.count = 0;
	if (!cg_array_extend(&splitter->flow->contexts, splitter->count, sizeof(cg_function)))
		return false;
	for (uint32_t i = splitter->count; i-- > 0;) {
		splitter->firsts[splitter->contexts[i].function] = i;
		((cg_function *)splitter->flow->contexts.items)[i] = splitter->contexts[i].function;
	}
	return true;
}

/* The callee's context, from 1, that agrees on the facts that matter most; or 0. */
static uint32_t nearest(const struct splitter *splitter, cg_facts facts, const struct cg_link *link)
{
	const cg_function function = link->ends[CG_CALLEES];
	const struct cg_context *contexts = splitter->contexts;
	uint32_t low = splitter->firsts[function], high = low + splitter->counts[function];

	if (low == high)
		return 0;
	facts = facts_after(splitter, facts, link);
	while (high - low > 1) {
		cg_facts bit = contexts[low].facts ^ contexts[high - 1].facts;
		uint32_t clear = low, set = high - 1;

		while (bit & (bit - 1))
			bit &= bit - 1;
		while (set - clear > 1) {
			const uint32_t middle = clear + (set - clear) / 2;

			*(contexts[middle].facts & bit ? &set : &clear) = middle;
		}
		*(facts & bit ? &low : &high) = set;
	}
	return low + 1;
}

/* Guesses. A column is a link; or past those, a function's cost as a root or the rest of it. */

static bool guess(struct splitter *splitter, struct cg_guess guess)
{
	struct cg_guess *last =
		guess.total > 0 ? cg_array_push(&splitter->guesses, sizeof guess) : &guess;

	if (last)
		*last = guess;
	return last != NULL;
}

static bool guess_call(struct splitter *splitter, uint32_t from, uint32_t number)
{
	const struct cg_link *link = cg_link_at(splitter->flow, number);
	const struct cg_context caller =
		from ? splitter->contexts[from - 1] : (struct cg_context){.share = 1};
	const uint32_t to = nearest(splitter, caller.facts, link);
	const bool joined =
		to && splitter->contexts[to - 1].facts != facts_after(splitter, caller.facts, link);

	return guess(splitter,
	             (struct cg_guess){{from, to},
	                               number,
	                               caller.share * (double)link->cost,
	                               (double)link->cost,
	                               joined || !is_allowed(splitter, caller.facts, number)});
}

static bool guess_link(struct splitter *splitter, uint32_t number)
{
	const uint32_t *ends = cg_link_at(splitter->flow, number)->ends;
	const uint32_t first = splitter->firsts[ends[CG_CALLERS]],
				   end = first + splitter->counts[ends[CG_CALLERS]];
	bool done = true, possible = false;

	if (first == end)
		return splitter->counts[ends[CG_CALLEES]] == 0 || guess_call(splitter, 0, number);
	/* The call was made, so if no context may make it then the one that did was too small to keep.
	 */
	for (uint32_t i = first; !possible && i < end; i++)
		possible = is_allowed(splitter, splitter->contexts[i].facts, number);
	for (uint32_t i = first; done && i < end; i++)
		if (!possible || is_allowed(splitter, splitter->contexts[i].facts, number))
			done = guess_call(splitter, i + 1, number);
	return done;
}

static bool guess_function(struct splitter *splitter, cg_function function)
{
	const struct cg_flow *flow = splitter->flow;
	const uint32_t column = (uint32_t)flow->links.count + 2 * function,
				   first = splitter->firsts[function];
	const struct cg_link root = root_link(splitter, function);
	cg_cost rest = flow->through[function];
	bool done =
		guess(splitter,
	          (struct cg_guess){{0, nearest(splitter, 0, &root)}, column, 1, (double)root.cost});

	for (struct cg_links links = cg_links_of(flow, CG_CALLEES, function); links.at < links.end;
	     links.at++)
		if (is_fitted(splitter, *links.at))
			rest -= cg_link_at(flow, *links.at)->cost;
	for (uint32_t i = first; done && i < first + splitter->counts[function]; i++)
		done = guess(
			splitter,
			(struct cg_guess){{i + 1, 0}, column + 1, splitter->contexts[i].share, (double)rest});
	return done;
}

static bool make_guesses(struct splitter *splitter)
{
	const struct cg_flow *flow = splitter->flow;
	bool done = true;

	for (uint32_t i = 0; i < splitter->count; i++)
		splitter->contexts[i].share =
			(1 + splitter->contexts[i].cost) / (1 + allowed_cost(splitter, &splitter->contexts[i]));
	for (uint32_t i = 0; done && i < flow->links.count; i++)
		if (is_fitted(splitter, i))
			done = guess_link(splitter, i);
	for (cg_function function = 0; done && function < flow->vertex_count; function++)
		if (splitter->counts[function] > 0)
			done = guess_function(splitter, function);
	return done;
}

/* Choosing the resolution */

static bool guess_afresh(struct splitter *splitter)
{
	cg_table_free(splitter->found);
	splitter->found = cg_table_new(2 * sizeof(cg_facts), sizeof(struct cg_context));
	splitter->queue.count = splitter->guesses.count = splitter->guess_estimate = 0;
	for (uint32_t i = 0; i < splitter->flow->contexts.count; i++)
		splitter->counts[((cg_function *)splitter->flow->contexts.items)[i]] = 0;
	return splitter->found && find_contexts(splitter) && sort_contexts(splitter) &&
	       make_guesses(splitter);
}

static bool is_good_enough(const struct splitter *splitter, double imbalance)
{
	const struct cg_guess *guesses = splitter->guesses.items;
	double doubt = imbalance;

	for (size_t i = 0; i < splitter->guesses.count; i++)
		doubt += guesses[i].doubtful ? guesses[i].weight : 0;
	return doubt * DOUBT <= splitter->total || splitter->resolution >= LAST_RESOLUTION ||
	       splitter->guesses.count > MOST_GUESSES / 4;
}

static bool fit_contexts(struct splitter *splitter)
{
	for (splitter->resolution = FIRST_RESOLUTION; guess_afresh(splitter);
	     splitter->resolution *= REFINEMENT) {
		double imbalance = splitter->total / TOLERANCE;

		if (!is_good_enough(splitter, 0))
			continue;
		if (!cg_fit(splitter->guesses.items, splitter->guesses.count, splitter->count, &imbalance))
			return false;
		if (is_good_enough(splitter, imbalance))
			return true;
	}
	return false;
}

bool cg_add_contexts(struct cg_flow *flow, const struct cg_tangles *tangles)
{
	const uint32_t count = flow->vertex_count;
	struct splitter splitter = {
		.flow = flow,
		.tangles = tangles,
		.total = (double)flow->builder->share_bases[flow->event],
		.barred = cg_allocate(flow->links.count, sizeof *splitter.barred),
		.counts = cg_allocate(count, sizeof *splitter.counts),
		.firsts = cg_allocate(count, sizeof *splitter.firsts),
	};

	for (size_t i = 0; splitter.barred && i < tangles->call_count; i++)
		splitter.barred[tangles->calls[i].link] = tangles->calls[i].bit;

	const bool done = splitter.barred && splitter.counts && splitter.firsts &&
	                  fit_contexts(&splitter) &&
	                  cg_carve(&(struct cg_carving){flow, splitter.contexts, splitter.count,
	                                                splitter.counts, splitter.guesses});

	free(splitter.barred);
	free(splitter.counts);
	free(splitter.firsts);
	cg_table_free(splitter.found);
	cg_array_free(&splitter.queue);
	cg_array_free(&splitter.guesses);
	return done && cg_flow_index(flow);
}
