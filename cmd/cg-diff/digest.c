#include "digest.h"

#include <stdlib.h>

/* Unless asked for, a cause must explain this share of what the largest does. */
enum { LEAST_CAUSE_PERCENT = 1, MOST_SITES = 3 };

/* Choosing */

static void pick_rows(const struct request *request, const struct comparison *comparison,
                      struct digest *digest, size_t most)
{
	digest->rows = cli_allocate(comparison->row_count, sizeof(struct row));
	for (int exceeds = 1; exceeds >= 0; exceeds--) {
		for (size_t i = 0; i < comparison->row_count; i++) {
			const struct row *row = &comparison->rows[i];

			if (row->exceeds != exceeds ||
			    (!request->all && !exceeds && row_change(row, comparison->lead) == 0))
				continue;
			if (digest->row_count < most)
				digest->rows[digest->row_count++] = *row;
			else
				digest->more_rows++;
		}
	}
}

static cg_cost size_of(const struct cause *cause)
{
	return cg_magnitude(cause->change->explains);
}

/* The largest, in their order. The first always shows, though improvements may outweigh it. */
static void pick_causes(const struct request *request, const struct comparison *comparison,
                        struct digest *digest, size_t most)
{
	const struct cause *causes = comparison->causes;
	const size_t count = comparison->cause_count;
	size_t turn = 1, along = count > 0, against = 0;

	while (turn < count && causes[turn].change->explains != 0 &&
	       (causes[turn].change->explains > 0) == (causes[0].change->explains > 0))
		turn++;
	while (along + against < most && along + against < count) {
		const bool goes_on =
			along < turn && (turn + against == count ||
		                     size_of(&causes[along]) >= size_of(&causes[turn + against]));
		const cg_cost size = size_of(&causes[goes_on ? along : turn + against]);

		if (request->top == 0 && 100 * size <= LEAST_CAUSE_PERCENT * size_of(causes))
			break;
		++*(goes_on ? &along : &against);
	}
	digest->cause_count = along + against;
	digest->causes = cli_allocate(digest->cause_count, sizeof *causes);
	for (size_t i = 0; i < digest->cause_count; i++)
		digest->causes[i] = causes[i < along ? i : turn + i - along];
}

struct digest digest_of(const struct request *request, const struct comparison *comparison,
                        size_t objects, size_t causes, size_t rows)
{
	struct digest digest = {.objects = comparison->objects};
	const bool has_objects =
		comparison->object_count > 1 ||
		(comparison->object_count == 1 &&
	     cg_function_identity(comparison->names, digest.objects->function).object != 0);

	if (request->top > 0)
		objects = causes = rows = request->top;
	while (has_objects && digest.object_count < objects &&
	       digest.object_count < comparison->object_count &&
	       row_change(&digest.objects[digest.object_count], comparison->lead) != 0)
		digest.object_count++;
	pick_causes(request, comparison, &digest, causes);
	pick_rows(request, comparison, &digest, rows);
	return digest;
}

/* Wording */

static const char *number(cg_cost value, bool plus)
{
	char text[GROUPED_SIZE];

	format_grouped(text, value, plus);
	return cli_format("%s", text);
}

const char *grouped(cg_cost value)
{
	return number(value, false);
}

const char *signed_count(cg_cost value)
{
	return number(value, true);
}

const char *signed_percent(cg_cost before, cg_cost after)
{
	char text[CG_NUMBER_SIZE];

	if (before == 0)
		return after == 0 ? "0.00%" : "new";
	cg_format_percent(text, cg_magnitude(after - before), before);
	return cli_format("%s%s%%", after > before ? "+" : after < before ? "-" : "", text);
}

const char *verdict_of(const struct request *request, bool failed)
{
	return failed ? "FAIL" : request->limit_count > 0 ? "PASS" : "INFO";
}

const char *one_sided(uint8_t sides)
{
	return sides == CG_AFTER ? "added" : "removed";
}

static const char *plural(cg_cost count)
{
	return count == 1 ? "" : "s";
}

static const char *outcome_of(const struct check *check)
{
	const struct amount *most = &check->limit->amount;
	const char *limit = most->is_share ? most->text : grouped(most->count);

	if (!check->limit->each)
		return cli_format("%s the limit of %s", check->breaches ? "over" : "within", limit);
	if (check->breaches == 0)
		return cli_format("each function within %s", limit);
	return cli_format("%s function%s over the limit of %s", grouped(check->breaches),
	                  plural(check->breaches), limit);
}

const char *limits_of(const struct comparison *comparison, size_t event)
{
	const char *text = NULL;

	for (size_t i = 0; i < comparison->check_count; i++)
		if (comparison->checks[i].event == event)
			text = cli_format("%s%s%s", text ? text : "", text ? "; " : "",
			                  outcome_of(&comparison->checks[i]));
	return text;
}

static const char *from_to(cg_cost before, cg_cost after, const char *arrow)
{
	return before == after ? grouped(after)
	                       : cli_format("%s %s %s", grouped(before), arrow, grouped(after));
}

/* Small quotients keep a decimal, so that a change in them shows. */
static const char *per_call(cg_cost cost, cg_cost calls)
{
	const cg_cost tenths = cg_scale(cost, 10, calls);

	if (tenths < 0 || tenths >= 1000 || cost % calls == 0)
		return grouped(cost / calls);
	return cli_format("%s.%d", grouped(tenths / 10), (int)(tenths % 10));
}

static const char *own_story(const struct cg_cause *change, size_t event, const char *arrow)
{
	const cg_cost before = change->before[event], after = change->after[event];

	if (change->calls_before == 0 || change->calls_after == 0 ||
	    (change->calls_before == 1 && change->calls_after == 1))
		return cli_format("own cost %s", from_to(before, after, arrow));

	const char *old = per_call(before, change->calls_before);
	const char *new = per_call(after, change->calls_after);
	const char *calls = from_to(change->calls_before, change->calls_after, arrow);

	if (strcmp(old, new) == 0) /* the change is too fine to show for each call */
		return cli_format("own cost %s over %s calls", from_to(before, after, arrow), calls);
	return cli_format("own cost %s %s %s a call, in %s calls", old, arrow, new, calls);
}

static const char *call_story(const struct cg_cause *change, size_t event, const char *arrow)
{
	const cg_cost before = change->before[event], after = change->after[event];
	const cg_cost old = change->calls_before, new = change->calls_after;

	if (change->flags & CG_REPEATED)
		return cli_format("%s recursive calls", from_to(old, new, arrow));
	if (old == 0 && new == 0)
		return cli_format("calls costing %s", from_to(before, after, arrow));
	if (old == 0)
		return cli_format("%s new call%s, costing %s", grouped(new), plural(new), grouped(after));
	if (new == 0)
		return cli_format("%s call%s gone, saving %s", grouped(old), plural(old), grouped(before));
	return cli_format("%s calls, costing %s", from_to(old, new, arrow),
	                  from_to(before, after, arrow));
}

const char *story_of(const struct comparison *comparison, const struct cg_cause *change,
                     const char *arrow)
{
	const char *story = change->callee == CG_NONE ? own_story(change, comparison->lead, arrow)
	                                              : call_story(change, comparison->lead, arrow);

	if (change->offset == 0)
		return story;
	return cli_format("%s, less %s for code %s", story, grouped(cg_magnitude(change->offset)),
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
	const struct site *last = last_to_show(cause);
	const char *text = "";

	for (size_t i = 0; last && i < cause->site_count; i++) {
		const struct site *site = &cause->sites[i];

		if (is_likelier(cause, last, site))
			continue;
		text = cli_format("%s%s%s:%ju", text, *text ? ", " : "",
		                  short_path(comparison, site->file).bytes, (uintmax_t)site->line);
	}
	return cause->site_count > MOST_SITES
	           ? cli_format("%s and %zu more", text, cause->site_count - MOST_SITES)
	           : text;
}

const char *suite_summary(const struct request *request, const struct suite *suite)
{
	const char *noun =
		cli_format("%s benchmark%s", grouped(suite->compared), plural(suite->compared));

	if (suite->failed > 0)
		return cli_format("%s of %s over a limit", grouped(suite->failed), noun);
	return cli_format("%s %s", noun,
	                  request->limit_count > 0 ? "within the limits" : "compared; no limit is set");
}
