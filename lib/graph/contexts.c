/*
 * Splits a function into contexts, by which of the watched symbols are on the stack. In Lua, for
 * one, luaD_call'2 before luaV_execute can only lead there, and after it only to luaV_execute'2.
 *
 * A context makes only the calls that the marks allow it, and their costs are fitted so that each
 * call's total stays as recorded. All else that it costs goes on to the function's own vertex.
 */
#include <stdlib.h>

#include "graph/flow.h"

enum {
	RESOLUTION = 1 << 14, /* a context under this fraction of the total joins the nearest one */
	MOST_GUESSES = 1 << 18,
	MOST_STEPS = 1 << 23,
	TOLERANCE = 10000 /* the fit ends once this fraction of the total is unbalanced */
};

struct context {
	cg_symbols running;
	uint32_t rank; /* of its function: callers come first */
	cg_function function;
	double pending, cost; /* a first guess */
	bool queued;
};

struct splitter {
	struct cg_flow *flow;
	const struct cg_tangle *tangles;
	double total;
	uint32_t *ranks, *counts; /* by function: its place in order, and how many contexts it has */
	uint32_t *firsts;         /* by function: its first context, once they are sorted */
	struct cg_table *found;
	struct cg_array queue, guesses;
	size_t guess_estimate;
	struct context *contexts;
	uint32_t count;
};

static bool is_reentry(const struct splitter *splitter, cg_function function)
{
	return splitter->flow->builder->traits[function] & CG_REENTRY;
}

/* Whether the call's cost is fitted. It is unless its callee is the same in all contexts. */
static bool is_fitted(const struct splitter *splitter, const struct cg_link *link)
{
	const struct cg_tangle *tangle = &splitter->tangles[link->ends[CG_CALLEES]];

	return link->cost > 0 && (tangle->own | tangle->ahead) != 0;
}

/* A symbol that the caller does not watch for may be running or not. */
static bool is_allowed(const struct splitter *splitter, cg_symbols running,
                       const struct cg_link *link)
{
	const cg_function callee = link->ends[CG_CALLEES];
	const cg_symbols own =
		splitter->tangles[callee].own & splitter->tangles[link->ends[CG_CALLERS]].ahead;

	return own == 0 || ((running & own) != 0) == is_reentry(splitter, callee);
}

static cg_symbols running_in(const struct splitter *splitter, cg_function callee,
                             cg_symbols running)
{
	return (running | splitter->tangles[callee].own) & splitter->tangles[callee].ahead;
}

/* Finding contexts, by following cost down from the roots */

static bool is_large(const struct splitter *splitter, double cost)
{
	return cost * RESOLUTION >= splitter->total;
}

static bool reach(struct splitter *splitter, cg_function function, cg_symbols running, double cost)
{
	const cg_symbols key[] = {running_in(splitter, function, running), function};
	const struct cg_links links = cg_links_of(splitter->flow, CG_CALLEES, function);
	const bool may_add = splitter->counts[function] == 0 ||
	                     (is_large(splitter, cost) && splitter->guess_estimate < MOST_GUESSES);

	if (splitter->tangles[function].ahead == 0)
		return true;

	const uint32_t row =
		may_add ? cg_table_add(splitter->found, key) : cg_table_find(splitter->found, key);
	if (row == CG_NONE)
		return !may_add;

	struct context *context = cg_table_value(splitter->found, row);
	const bool is_new = context->cost == 0;
	if (is_new) {
		*context = (struct context){key[0], splitter->ranks[function], function};
		splitter->counts[function]++;
		for (const uint32_t *at = links.at; at < links.end; at++)
			splitter->guess_estimate += is_fitted(splitter, cg_link_at(splitter->flow, *at));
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
static double allowed_cost(const struct splitter *splitter, const struct context *context)
{
	const struct cg_flow *flow = splitter->flow;
	cg_cost cost = flow->through[context->function];

	for (struct cg_links links = cg_links_of(flow, CG_CALLEES, context->function);
	     links.at < links.end; links.at++)
		if (!is_allowed(splitter, context->running, cg_link_at(flow, *links.at)))
			cost -= cg_link_at(flow, *links.at)->cost;
	return (double)cost;
}

static bool pass_down(struct splitter *splitter, struct context context)
{
	const double whole = allowed_cost(splitter, &context);
	bool done = true;

	for (struct cg_links links = cg_links_of(splitter->flow, CG_CALLEES, context.function);
	     done && links.at < links.end; links.at++) {
		const struct cg_link *link = cg_link_at(splitter->flow, *links.at);

		if (is_fitted(splitter, link) && is_allowed(splitter, context.running, link))
			done = reach(splitter, link->ends[CG_CALLEES], context.running,
			             1 + context.pending * (double)link->cost / whole);
	}
	return done;
}

static bool find_contexts(struct splitter *splitter)
{
	const struct cg_flow *flow = splitter->flow;
	bool done = true;

	for (cg_function function = 0; done && function < flow->vertex_count; function++)
		if (flow->ending[CG_CALLERS][function] > 0)
			done = reach(splitter, function, 0, (double)flow->ending[CG_CALLERS][function]);
	for (uint32_t i = 0; done && i < flow->links.count; i++) {
		const struct cg_link *link = cg_link_at(flow, i);

		if (link->cost > 0 && splitter->tangles[link->ends[CG_CALLERS]].ahead == 0)
			done = reach(splitter, link->ends[CG_CALLEES], 0, (double)link->cost);
	}
	for (size_t next = 0, steps = 0; done && next < splitter->queue.count && steps < MOST_STEPS;
	     next++) {
		struct context *context =
			cg_table_value(splitter->found, ((uint32_t *)splitter->queue.items)[next]);
		const struct context before = *context;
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
	const struct context *x = a, *y = b;

	if (x->rank != y->rank)
		return x->rank < y->rank ? -1 : 1;
	return (x->running > y->running) - (x->running < y->running);
}

/* This spoils the table, which is not searched again. */
static bool sort_contexts(struct splitter *splitter)
{
	splitter->contexts = cg_table_value(splitter->found, 0);
	splitter->count = cg_table_count(splitter->found);
	if (splitter->count > 0)
		qsort(splitter->contexts, splitter->count, sizeof *splitter->contexts, compare_contexts);
	if (!cg_array_extend(&splitter->flow->contexts, splitter->count, sizeof(cg_function)))
		return false;
	for (uint32_t i = splitter->count; i-- > 0;) {
		splitter->firsts[splitter->contexts[i].function] = i;
		((cg_function *)splitter->flow->contexts.items)[i] = splitter->contexts[i].function;
	}
	return true;
}

/* The function's context that agrees with `running` on the symbols that matter most. */
static uint32_t nearest(const struct splitter *splitter, cg_function function, cg_symbols running)
{
	const struct context *contexts = splitter->contexts;
	uint32_t low = splitter->firsts[function], high = low + splitter->counts[function];

	if (low == high)
		return CG_NONE;
	running = running_in(splitter, function, running);
	while (high - low > 1) {
		cg_symbols bit = contexts[low].running ^ contexts[high - 1].running;
		uint32_t clear = low, set = high - 1;

		while (bit & (bit - 1))
			bit &= bit - 1;
		while (set - clear > 1) {
			const uint32_t middle = clear + (set - clear) / 2;

			*(contexts[middle].running & bit ? &set : &clear) = middle;
		}
		*(running & bit ? &low : &high) = set;
	}
	return low;
}

/* Guesses. The columns are the links, and then for each function its root cost and its rest. */

static uint32_t column_of(const struct splitter *splitter, cg_function function,
                          enum cg_direction direction)
{
	return (uint32_t)splitter->flow->links.count + CG_DIRECTIONS * function + direction;
}

static bool guess(struct splitter *splitter, uint32_t from, uint32_t to, uint32_t column,
                  double weight)
{
	struct cg_guess *last = cg_array_push(&splitter->guesses, sizeof *last);

	if (last)
		*last = (struct cg_guess){{from, to}, column, weight};
	return last != NULL;
}

static bool guess_calls(struct splitter *splitter, uint32_t number, const double *columns)
{
	const struct context *context = &splitter->contexts[number];
	const uint32_t rest = column_of(splitter, context->function, CG_CALLEES);
	const double share = context->cost / (1 + allowed_cost(splitter, context));
	bool done = guess(splitter, number, CG_NONE, rest, share * columns[rest]);

	for (struct cg_links links = cg_links_of(splitter->flow, CG_CALLEES, context->function);
	     done && links.at < links.end; links.at++) {
		const struct cg_link *link = cg_link_at(splitter->flow, *links.at);

		if (is_fitted(splitter, link) && is_allowed(splitter, context->running, link))
			done =
				guess(splitter, number, nearest(splitter, link->ends[CG_CALLEES], context->running),
			          *links.at, share * columns[*links.at]);
	}
	return done;
}

/* Also sets the columns. */
static bool make_guesses(struct splitter *splitter, double *columns)
{
	const struct cg_flow *flow = splitter->flow;
	bool done = true;

	for (cg_function function = 0; done && function < flow->vertex_count; function++) {
		const uint32_t root = column_of(splitter, function, CG_CALLERS);

		if (splitter->counts[function] == 0)
			continue;
		columns[root] = (double)flow->ending[CG_CALLERS][function];
		columns[column_of(splitter, function, CG_CALLEES)] =
			(double)flow->ending[CG_CALLEES][function];
		done = guess(splitter, CG_NONE, nearest(splitter, function, 0), root, columns[root]);
	}
	for (uint32_t i = 0; done && i < flow->links.count; i++) {
		const struct cg_link *link = cg_link_at(flow, i);
		const cg_function caller = link->ends[CG_CALLERS], callee = link->ends[CG_CALLEES];

		columns[is_fitted(splitter, link) ? i : column_of(splitter, caller, CG_CALLEES)] +=
			(double)link->cost;
		if (splitter->counts[caller] == 0 && splitter->counts[callee] > 0 && link->cost > 0)
			done = guess(splitter, CG_NONE, nearest(splitter, callee, 0), i, columns[i]);
	}
	for (uint32_t i = 0; done && i < splitter->count; i++)
		done = guess_calls(splitter, i, columns);
	return done;
}

/* From guesses to links */

static bool add_link(struct cg_flow *flow, struct cg_link link)
{
	struct cg_link *last = link.cost > 0 ? cg_array_push(&flow->links, sizeof link) : &link;

	if (last)
		*last = link;
	return last != NULL;
}

/* Moves the guess's share of a link's cost to a new link. `left` is the weight yet to come. */
static bool carve(const struct splitter *splitter, const struct cg_guess *guess, double left,
                  cg_cost *surplus)
{
	struct cg_link *whole = cg_link_at(splitter->flow, guess->column), link = *whole;
	const cg_cost share =
		guess->weight < left ? (cg_cost)((double)link.cost * (guess->weight / left)) : link.cost;

	link.cost = share < link.cost ? share : link.cost;
	link.certain &= splitter->counts[link.ends[CG_CALLERS]] <= 1;
	whole->cost -= link.cost;
	whole->certain = false;
	for (size_t end = 0; end < CG_DIRECTIONS; end++) {
		if (guess->ends[end] == CG_NONE)
			continue;
		link.ends[end] = splitter->flow->vertex_count + guess->ends[end];
		surplus[guess->ends[end]] += end == CG_CALLEES ? link.cost : -link.cost;
	}
	return add_link(splitter->flow, link);
}

/* Whatever a context does not pass on goes to its function, which also makes up what it lacks. */
static bool link_to_function(const struct splitter *splitter, uint32_t number, cg_cost surplus)
{
	const cg_function function = splitter->contexts[number].function;
	struct cg_link link = {
		{function, function}, CG_NONE, splitter->counts[function] == 1, cg_magnitude(surplus)};

	link.ends[surplus > 0 ? CG_CALLERS : CG_CALLEES] = splitter->flow->vertex_count + number;
	return add_link(splitter->flow, link);
}

static bool make_links(const struct splitter *splitter)
{
	const struct cg_guess *guesses = splitter->guesses.items;
	const size_t link_count = splitter->flow->links.count;
	double *columns = cg_allocate(link_count, sizeof *columns);
	double *left = cg_allocate(splitter->guesses.count, sizeof *left);
	cg_cost *surplus = cg_allocate(splitter->count, sizeof *surplus);
	bool done = columns && left && surplus;

	for (size_t i = splitter->guesses.count; done && i-- > 0;)
		if (guesses[i].column < link_count)
			left[i] = columns[guesses[i].column] += guesses[i].weight;
	for (size_t i = 0; done && i < splitter->guesses.count; i++)
		if (guesses[i].column < link_count)
			done = carve(splitter, &guesses[i], left[i], surplus);
	for (uint32_t i = 0; done && i < splitter->count; i++)
		done = link_to_function(splitter, i, surplus[i]);
	free(columns);
	free(left);
	free(surplus);
	return done;
}

static bool fit_links(struct splitter *splitter)
{
	const uint32_t column_count = column_of(splitter, splitter->flow->vertex_count, 0);
	double *columns = cg_allocate(column_count, sizeof *columns);
	const bool done =
		columns && make_guesses(splitter, columns) &&
		cg_fit(&(struct cg_fit){splitter->guesses.items, (uint32_t)splitter->guesses.count,
	                            splitter->count, column_count, columns,
	                            splitter->flow->contexts.items, splitter->total / TOLERANCE});

	free(columns);
	return done && make_links(splitter);
}

static bool rank_functions(const struct splitter *splitter)
{
	const uint32_t count = splitter->flow->vertex_count;
	uint32_t *order = cg_flow_order(splitter->flow);
	const bool done = order != NULL;

	for (uint32_t i = 0; done && i < count; i++)
		splitter->ranks[order[i]] = count - i;
	free(order);
	return done;
}

static bool add_vertices(struct cg_flow *flow, uint32_t count)
{
	const uint32_t functions = flow->vertex_count;

	flow->vertex_count += count;
	for (size_t direction = 0; direction < CG_DIRECTIONS; direction++) {
		cg_cost *ending = reallocarray(flow->ending[direction], flow->vertex_count, sizeof *ending);

		if (!ending)
			return false;
		flow->ending[direction] = ending;
		memset(ending + functions, 0, count * sizeof *ending);
	}
	return cg_bucket(&flow->contexts_of, functions, flow->contexts.items, count);
}

bool cg_add_contexts(struct cg_flow *flow, const struct cg_tangle *tangles)
{
	const uint32_t count = flow->vertex_count;
	struct splitter splitter = {
		.flow = flow,
		.tangles = tangles,
		.total = (double)flow->builder->share_bases[flow->event],
		.ranks = cg_allocate(count, sizeof *splitter.ranks),
		.counts = cg_allocate(count, sizeof *splitter.counts),
		.firsts = cg_allocate(count, sizeof *splitter.firsts),
		.found = cg_table_new(2 * sizeof(cg_symbols), sizeof(struct context)),
	};
	const bool done = splitter.ranks && splitter.counts && splitter.firsts && splitter.found &&
	                  rank_functions(&splitter) && find_contexts(&splitter) &&
	                  sort_contexts(&splitter) && fit_links(&splitter);

	free(splitter.ranks);
	free(splitter.counts);
	free(splitter.firsts);
	cg_table_free(splitter.found);
	cg_array_free(&splitter.queue);
	cg_array_free(&splitter.guesses);
	return done && add_vertices(flow, splitter.count) && cg_flow_index(flow);
}
