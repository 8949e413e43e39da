/* Picks the causes that the filters leave, and finds their call sites in AFTER. */
#include "view/causes.h"

#include <stdlib.h>
#include <string.h>

#include "view/wording.h"

/* Unless asked for, a cause must explain this share of what the largest does. */
enum { LEAST_CAUSE_PERCENT = 1, MOST_SITES = 3 };

static bool is_kept(const struct comparison_request *request, cg_function function)
{
	struct cli *cli = request->cli;

	return function != CG_NONE &&
	       (request->root || cli_keeps(cli, cg_function_identity(cli->names, function)));
}

static int compare_sites(const void *a, const void *b, void *names)
{
	const struct site *x = a, *y = b;

	if (x->file != y->file)
		return cg_name_compare(names, x->file, y->file);
	return (x->line > y->line) - (x->line < y->line);
}

/* Folded functions can each call from the same line. */
static void merge_sites(struct cause *cause, struct cg_names *names)
{
	size_t count = 0;

	if (cause->site_count < 2)
		return;
	qsort_r(cause->sites, cause->site_count, sizeof(struct site), compare_sites, names);
	for (size_t i = 1; i < cause->site_count; i++) {
		struct site *last = &cause->sites[count];

		if (compare_sites(last, &cause->sites[i], names) != 0) {
			cause->sites[++count] = cause->sites[i];
			continue;
		}
		last->calls += cause->sites[i].calls;
		last->cost += cause->sites[i].cost;
	}
	cause->site_count = count + 1;
}

static void add_site(struct pool *pool, struct cli *cli, struct cause *cause,
                     const struct cg_record *call, size_t event)
{
	cause->sites = pool_grow(pool, cause->sites, cause->site_count, sizeof(struct site));
	cause->sites[cause->site_count++] =
		(struct site){cli_shown_name(cli, CLI_FILE, call->source_file), call->position[CG_LINE],
	                  call->count, call->values[event]};
}

static void find_sites(struct cli *cli, struct comparison *comparison, const struct cg_graph *graph)
{
	struct cg_table *arcs = cli_need(cg_table_new(sizeof(struct cg_arc), sizeof(uint32_t)));

	for (uint32_t i = 0; i < comparison->causes->count; i++) {
		const struct cg_cause *change = comparison->causes->items[i].change;
		const struct cg_arc arc = {change->caller, change->callee};

		if (arc.callee != CG_NONE)
			*(uint32_t *)cg_table_value(arcs, cli_need_number(cg_table_add(arcs, &arc))) = i;
	}
	for (uint32_t i = 0; cg_table_count(arcs) > 0 && i < graph->profile->detail_count; i++) {
		const struct cg_record call = cg_profile_detail(graph->profile, i);
		const uint32_t caller = graph->node_of[call.function], callee = graph->node_of[call.target];

		if (call.kind != CG_CALL || call.position[CG_LINE] == 0 || caller == CG_NONE ||
		    callee == CG_NONE)
			continue;

		const uint32_t row = cg_table_find(
			arcs, &(struct cg_arc){graph->nodes[caller].function, graph->nodes[callee].function});
		if (row != CG_NONE &&
		    !cg_graph_is_internal(graph, (struct cg_arc){call.function, call.target}))
			add_site(comparison->pool, cli,
			         &comparison->causes->items[*(uint32_t *)cg_table_value(arcs, row)], &call,
			         comparison->lead);
	}
	for (size_t i = 0; i < comparison->causes->count; i++)
		merge_sites(&comparison->causes->items[i], comparison->names);
	cg_table_free(arcs);
}

static void release_causes(void *causes)
{
	cg_causes_free(causes);
}

struct causes *causes_find(struct comparison *comparison)
{
	const struct comparison_request *request = &comparison->request;
	const struct side *side = comparison->sides->side;
	const struct cg_causes *found = pool_own(
		comparison->pool,
		cg_causes_new(side[BEFORE].graph, side[AFTER].graph, comparison->lead, comparison->root),
		release_causes);
	struct causes *causes = comparison->causes = pool_allocate(comparison->pool, 1, sizeof *causes);

	causes->items = pool_allocate(comparison->pool, found->count, sizeof(struct cause));
	for (uint32_t i = 0; i < found->count; i++)
		if (is_kept(request, found->causes[i].caller) || is_kept(request, found->causes[i].callee))
			causes->items[causes->count++].change = &found->causes[i];
	find_sites(request->cli, comparison, side[AFTER].graph);
	return causes;
}

static cg_cost size_of(const struct cause *cause)
{
	return cg_magnitude(cause->change->explains);
}

/* The largest, in their order. The first always shows, though improvements may outweigh it. */
struct causes causes_to_show(const struct comparison *comparison, size_t most, bool keeps_small)
{
	const struct cause *causes = comparison->causes->items;
	const size_t count = comparison->causes->count;
	size_t turn = 1, along = count > 0, against = 0;

	while (turn < count && causes[turn].change->explains != 0 &&
	       (causes[turn].change->explains > 0) == (causes[0].change->explains > 0))
		turn++;
	while (along + against < most && along + against < count) {
		const bool goes_on =
			along < turn && (turn + against == count ||
		                     size_of(&causes[along]) >= size_of(&causes[turn + against]));
		const cg_cost size = size_of(&causes[goes_on ? along : turn + against]);

		if (!keeps_small && 100 * size <= LEAST_CAUSE_PERCENT * size_of(causes))
			break;
		++*(goes_on ? &along : &against);
	}

	const struct causes shown = {pool_allocate(comparison->pool, along + against, sizeof *causes),
	                             along + against};
	for (size_t i = 0; i < shown.count; i++)
		shown.items[i] = causes[i < along ? i : turn + i - along];
	return shown;
}

static const char *from_to(struct pool *pool, cg_cost before, cg_cost after, const char *arrow)
{
	return before == after
	           ? grouped(pool, after)
	           : pool_format(pool, "%s %s %s", grouped(pool, before), arrow, grouped(pool, after));
}

/* Small quotients keep a decimal, so that a change in them shows. */
static const char *per_call(struct pool *pool, cg_cost cost, cg_cost calls)
{
	const cg_cost tenths = cg_scale(cost, 10, calls);

	if (tenths < 0 || tenths >= 1000 || cost % calls == 0)
		return grouped(pool, cost / calls);
	return pool_format(pool, "%s.%d", grouped(pool, tenths / 10), (int)(tenths % 10));
}

static const char *own_story(struct pool *pool, const struct cg_cause *change, size_t event,
                             const char *arrow)
{
	const cg_cost before = change->before[event], after = change->after[event];

	if (change->calls_before == 0 || change->calls_after == 0 ||
	    (change->calls_before == 1 && change->calls_after == 1))
		return pool_format(pool, "own cost %s", from_to(pool, before, after, arrow));

	const char *old = per_call(pool, before, change->calls_before);
	const char *new = per_call(pool, after, change->calls_after);
	const char *calls = from_to(pool, change->calls_before, change->calls_after, arrow);

	if (strcmp(old, new) == 0) /* the change is too fine to show for each call */
		return pool_format(pool, "own cost %s over %s calls", from_to(pool, before, after, arrow),
		                   calls);
	return pool_format(pool, "own cost %s %s %s a call, in %s calls", old, arrow, new, calls);
}

static const char *call_story(struct pool *pool, const struct cg_cause *change, size_t event,
                              const char *arrow)
{
	const cg_cost before = change->before[event], after = change->after[event];
	const cg_cost old = change->calls_before, new = change->calls_after;

	if (change->flags & CG_REPEATED)
		return pool_format(pool, "%s recursive calls", from_to(pool, old, new, arrow));
	if (old == 0 && new == 0)
		return pool_format(pool, "calls costing %s", from_to(pool, before, after, arrow));
	if (old == 0)
		return pool_format(pool, "%s new call%s, costing %s", grouped(pool, new), plural(new),
		                   grouped(pool, after));
	if (new == 0)
		return pool_format(pool, "%s call%s gone, saving %s", grouped(pool, old), plural(old),
		                   grouped(pool, before));
	return pool_format(pool, "%s calls, costing %s", from_to(pool, old, new, arrow),
	                   from_to(pool, before, after, arrow));
}

const char *story_of(const struct comparison *comparison, const struct cg_cause *change,
                     const char *arrow)
{
	struct pool *pool = comparison->pool;
	const char *story = change->callee == CG_NONE
	                        ? own_story(pool, change, comparison->lead, arrow)
	                        : call_story(pool, change, comparison->lead, arrow);

	if (change->offset == 0)
		return story;
	return pool_format(pool, "%s, less %s for code %s", story,
	                   grouped(pool, cg_magnitude(change->offset)),
	                   change->offset > 0 ? "replaced" : "in its place");
}

/* Lines cannot be paired, but a site that makes just the added number of calls is likely new. */
static bool is_likelier(const struct cause *cause, const struct site *a, const struct site *b)
{
	const cg_cost added = cause->change->calls_after - cause->change->calls_before;

	if ((a->calls == added) != (b->calls == added))
		return a->calls == added;
	return a->cost != b->cost ? a->cost > b->cost : a < b;
}

/* The last of the likeliest few, or NULL if there are no sites. */
static const struct site *last_to_show(const struct cause *cause)
{
	const struct site *last = NULL;

	for (size_t shown = 0; shown < MOST_SITES && shown < cause->site_count; shown++) {
		const struct site *next = NULL;

		for (const struct site *site = cause->sites; site < cause->sites + cause->site_count;
		     site++)
			if ((!last || is_likelier(cause, last, site)) &&
			    (!next || is_likelier(cause, site, next)))
				next = site;
		last = next;
	}
	return last;
}

const char *sites_of(const struct comparison *comparison, const struct cause *cause)
{
	struct pool *pool = comparison->pool;
	const struct site *last = last_to_show(cause);
	const char *text = "";

	for (size_t i = 0; last && i < cause->site_count; i++) {
		const struct site *site = &cause->sites[i];

		if (is_likelier(cause, last, site))
			continue;
		text = pool_format(pool, "%s%s%s:%ju", text, *text ? ", " : "",
		                   short_path(comparison, site->file).bytes, (uintmax_t)site->line);
	}
	return cause->site_count > MOST_SITES
	           ? pool_format(pool, "%s and %zu more", text, cause->site_count - MOST_SITES)
	           : text;
}
