/* Which causes to show to people, and in what words. */
#include <string.h>

#include "view/causes.h"
#include "view/wording.h"

/* Unless asked for, a cause must explain this share of what the largest does. */
enum { LEAST_CAUSE_PERCENT = 1 };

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

	while (turn < count && (causes[turn].change->explains > 0) == (causes[0].change->explains > 0))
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
	return pool_format(pool, "%s call%s, costing %s", from_to(pool, old, new, arrow),
	                   plural(old > new ? old : new), from_to(pool, before, after, arrow));
}

/* "58,443 -> 0 calls, and the fallback's 195 -> 58,227; together they cost 7,000 -> 12,000" */
static const char *fallback_story(struct pool *pool, const struct cg_cause *change, size_t event,
                                  const char *arrow)
{
	const struct cg_cause *fallback = change->fallback;

	return pool_format(pool, "%s calls, against %s there; together they cost %s",
	                   from_to(pool, change->calls_before, change->calls_after, arrow),
	                   from_to(pool, fallback->calls_before, fallback->calls_after, arrow),
	                   from_to(pool, change->before[event], change->after[event], arrow));
}

const char *story_of(const struct comparison *comparison, const struct cg_cause *change,
                     const char *arrow)
{
	struct pool *pool = comparison->pool;
	const size_t event = comparison->lead;
	const char *story = change->fallback            ? fallback_story(pool, change, event, arrow)
	                    : change->callee == CG_NONE ? own_story(pool, change, event, arrow)
	                                                : call_story(pool, change, event, arrow);

	/* A rounding's worth is not worth the words. */
	if (100 * cg_magnitude(change->offset) <= LEAST_CAUSE_PERCENT * cg_magnitude(change->explains))
		return story;
	return pool_format(pool, "%s, partly %s", story,
	                   change->offset > 0 ? "replacing other code" : "replaced");
}

const char *site_place(const struct comparison *comparison, const struct site *site)
{
	const char *file = short_path(comparison, site->file).bytes;

	return site->line ? pool_format(comparison->pool, "%s:%ju", file, (uintmax_t)site->line) : file;
}

static const char *figures_of(struct pool *pool, const struct site *site)
{
	const cg_cost calls = site->calls[AFTER] - site->calls[BEFORE];
	const cg_cost cost = site->cost[AFTER] - site->cost[BEFORE];
	const char *(*const format)(struct pool *, cg_cost) = site->has_before ? signed_count : grouped;
	const char *count =
		pool_format(pool, "%s call%s", format(pool, calls), plural(cg_magnitude(calls)));
	const char *costs =
		pool_format(pool, "%s%s", site->has_before ? "" : "costs ", format(pool, cost));

	if (!site->has_figures || (calls == 0 && (cost == 0 || site->repeated)))
		return "";
	return calls == 0 ? costs : site->repeated ? count : pool_format(pool, "%s, %s", count, costs);
}

const char *site_remark(const struct comparison *comparison, const struct site *site)
{
	static const char *const kinds[] = {
		[SITE_INLINES] = "in library code inlined near it",
		[SITE_IN_TEMPLATE] = "inlined into the callee",
		[SITE_OTHER_EDIT] = "in another function",
		[SITE_DEFINITION] = "a definition",
		[SITE_USE] = "uses it",
		[SITE_GUESS] = "a guess",
	};
	const char *const parts[] = {
		site->removed       ? "removed"
		: site->edited      ? "edited"
		: site->only_before ? "in BEFORE"
							: NULL,
		kinds[site->kind],
		figures_of(comparison->pool, site),
	};
	const char *remark = "";

	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (parts[i] && *parts[i])
			remark = pool_format(comparison->pool, "%s%s%s", remark, *remark ? ", " : "", parts[i]);
	return remark;
}

size_t sites_to_show(const struct cause *cause)
{
	const bool holds_cost = cause->site_count > 0 && (cause->sites->kind == SITE_CHANGE ||
	                                                  cause->sites->kind == SITE_INLINES);

	return cause->site_count < 2 ? cause->site_count : holds_cost ? 1 : 2;
}
