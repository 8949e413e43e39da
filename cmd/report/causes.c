#include "report/causes.h"

#include <stdlib.h>

#include "report/comparison_formats.h"
#include "report/prose.h"
#include "view/wording.h"

const char *causes_caveat(const struct comparison *comparison)
{
	if (comparison->causes->is_spread)
		return "The change is spread over the program.";
	return comparison->causes->blames_no_edit
	           ? "No edit in the patch is seen to explain the first cause."
	           : NULL;
}

/* The shorter name keeps what it needs, up to half of the room. */
const char *cause_title(const struct comparison *comparison, const struct cg_cause *change,
                        size_t room)
{
	struct pool *pool = comparison->pool;
	const struct cg_text caller = cg_function_name(comparison->names, change->caller);

	if (change->callee == CG_NONE)
		return fit_name(pool, caller, room);
	room -= strlen(" -> ");

	const struct cg_text callee = cg_function_name(comparison->names, change->callee);
	const char *from = fit_name(pool, caller, room - text_width(fit_name(pool, callee, room / 2)));
	return pool_format(pool, "%s -> %s", from, fit_name(pool, callee, room - text_width(from)));
}

static const char *home_of(const struct comparison *comparison, const struct cause *cause)
{
	const cg_name home = cg_function_identity(comparison->names, cause->change->caller).file;
	const char *file = short_path(comparison, home).bytes;

	return strcmp(file, "???") == 0 ? "" : file;
}

static const char *in_brackets(struct pool *pool, const char *remark)
{
	return *remark ? pool_format(pool, " (%s)", remark) : "";
}

/* What the causes that are not shown explain. With it, the estimates add up to the change. */
static cg_cost others_of(const struct comparison *comparison, struct causes shown)
{
	cg_cost sum = 0;

	for (size_t i = 0; i < comparison->causes->count; i++)
		sum += comparison->causes->items[i].change->explains;
	for (size_t i = 0; i < shown.count; i++)
		sum -= shown.items[i].change->explains;
	return sum;
}

const char *causes_rest(const struct comparison *comparison, struct causes shown, cg_cost *rest)
{
	struct pool *pool = comparison->pool;
	const size_t count = comparison->causes->count - shown.count;
	const cg_cost others = others_of(comparison, shown),
				  unexplained = comparison->causes->unexplained;
	const char *more = pool_format(pool, "%s other cause%s", grouped(pool, count), plural(count));

	*rest = others + unexplained;
	if (unexplained == 0)
		return others == 0 ? NULL : more;
	return others == 0
	           ? "unexplained"
	           : pool_format(pool, "%s, and %s unexplained", more, signed_count(pool, unexplained));
}

/* Text */

static size_t estimate_width(const struct comparison *comparison, struct causes shown)
{
	cg_cost rest;

	causes_rest(comparison, shown, &rest);

	size_t width = strlen(signed_count(comparison->pool, rest));
	for (size_t i = 0; i < shown.count; i++) {
		const size_t own = strlen(signed_count(comparison->pool, shown.items[i].change->explains));
		width = own > width ? own : width;
	}
	return width > strlen("estimate") ? width : strlen("estimate");
}

static const char *details_of(const struct comparison *comparison, const struct cause *cause)
{
	const char *story = story_of(comparison, cause->change, "->"),
			   *home = home_of(comparison, cause);

	return cause->site_count == 0 && *home ? pool_format(comparison->pool, "%s, in %s", story, home)
	                                       : story;
}

/* Only the first cause has room to make its case. */
static size_t sites_in_text(struct causes shown, size_t i)
{
	return i == 0 ? sites_to_show(shown.items) : shown.items[i].site_count > 0;
}

const char *site_where(const struct comparison *comparison, const struct site *site)
{
	return pool_format(comparison->pool, "at %s%s", site_place(comparison, site),
	                   in_brackets(comparison->pool, site_remark(comparison, site)));
}

/* The source follows on the same line if it fits whole, or if this is not the first cause. */
static bool quotes_below(const struct comparison *comparison, const struct site *site, size_t room,
                         bool is_first)
{
	return is_first && site->text.size > 0 &&
	       strlen(site_where(comparison, site)) + strlen(": ") + site->text.size > room;
}

static void put_site(struct out *out, const struct comparison *comparison, const struct site *site,
                     size_t indent, bool is_first)
{
	const size_t room = room_after(out, indent);
	const bool below = quotes_below(comparison, site, room, is_first);
	char *where =
		pool_own(comparison->pool, printable(cg_text_of(site_where(comparison, site))), free);

	shorten_text(where, room);
	out_format(out, "%*s%s", (int)indent, "", where);

	const size_t used = below ? strlen("| ") : text_width(where) + strlen(": ");
	if (site->text.size > 0 && used + strlen("a...") < room) {
		out_format(out, below ? "\n%*s| " : "%*s: ", below ? (int)indent : 0, "");
		out_style(out, STYLE_CYAN);
		out_string(out, fit_source(comparison->pool, site, room - used));
		out_style(out, STYLE_PLAIN);
	}
	out_char(out, '\n');
}

static void put_estimate(struct out *out, struct pool *pool, cg_cost estimate, size_t width)
{
	put_styled(out, style_of(estimate),
	           pool_format(pool, "%*s  ", (int)width, signed_count(pool, estimate)));
}

static void put_cause(struct out *out, const struct comparison *comparison, struct causes shown,
                      size_t i, size_t width)
{
	const struct cause *cause = &shown.items[i];
	const size_t indent = width + 4;

	put_estimate(out, comparison->pool, cause->change->explains, width);
	out_style(out, STYLE_BOLD);
	out_string(out, cause_title(comparison, cause->change, room_after(out, width + 2)));
	out_style(out, STYLE_PLAIN);
	if (cause->change->fallback)
		out_format(out, "\n%*sfallback: %s", (int)indent, "",
		           cause_title(comparison, cause->change->fallback,
		                       room_after(out, indent + strlen("fallback: "))));
	out_format(out, "\n%*s", (int)indent, "");
	put_wrapped(out, indent, details_of(comparison, cause));
	for (size_t site = 0; site < sites_in_text(shown, i); site++)
		put_site(out, comparison, &cause->sites[site], indent, i == 0);
}

void causes_text(struct out *out, const struct comparison *comparison, struct causes shown)
{
	const size_t width = estimate_width(comparison, shown);
	cg_cost rest;
	const char *words = causes_rest(comparison, shown, &rest);

	if (shown.count == 0)
		return;
	out_char(out, '\n');
	put_styled(
		out, STYLE_BOLD,
		pool_format(comparison->pool, "%*s  %s", (int)width, "estimate",
	                comparison->causes->is_spread ? "largest parts of the change" : "cause"));
	out_char(out, '\n');
	for (size_t i = 0; i < shown.count; i++)
		put_cause(out, comparison, shown, i, width);
	if (words) {
		put_estimate(out, comparison->pool, rest, width);
		put_wrapped(out, width + 2, words);
	}
	if (comparison->causes->blames_no_edit)
		put_wrapped(out, 0, causes_caveat(comparison));
}

size_t causes_text_lines(const struct out *out, const struct comparison *comparison,
                         struct causes shown)
{
	const size_t room = room_after(out, estimate_width(comparison, shown) + 4);
	cg_cost rest;
	size_t lines = 2 + (size_t)(causes_rest(comparison, shown, &rest) != NULL) +
	               comparison->causes->blames_no_edit;

	for (size_t i = 0; i < shown.count; i++) {
		const struct cause *cause = &shown.items[i];

		lines += 2 + (size_t)(cause->change->fallback != NULL) +
		         (strlen(details_of(comparison, cause)) > room);
		for (size_t site = 0; site < sites_in_text(shown, i); site++)
			lines += 1 + (size_t)quotes_below(comparison, &cause->sites[site], room, i == 0);
	}
	return lines;
}

/* Markdown */

static const char *call_code(struct page *page, const struct cg_names *names,
                             const struct cg_cause *change)
{
	const char *caller =
		page_code(page, cg_function_name(names, change->caller), MARKDOWN_NAME_WIDTH);

	if (change->callee == CG_NONE)
		return caller;
	return pool_format(
		page->pool, "%s " MARKDOWN_ARROW " %s", caller,
		page_code(page, cg_function_name(names, change->callee), MARKDOWN_NAME_WIDTH));
}

static const char *sites_code(struct page *page, const struct comparison *comparison,
                              const struct cause *cause)
{
	const char *cell = cause->site_count ? "" : page_name(page, home_of(comparison, cause));

	for (const struct site *site = cause->sites; site < cause->sites + sites_to_show(cause); site++)
		cell = pool_format(page->pool, "%s%s%s%s%s%s", cell, *cell ? "<br>" : "",
		                   page_name(page, site_place(comparison, site)),
		                   in_brackets(page->pool, site_remark(comparison, site)),
		                   site->text.size ? "<br>" : "",
		                   page_name(page, fit_source(page->pool, site, MARKDOWN_NAME_WIDTH)));
	return cell;
}

void causes_markdown(struct page *page, const struct comparison *comparison, struct causes shown)
{
	cg_cost rest;
	const char *words = causes_rest(comparison, shown, &rest);

	if (shown.count == 0)
		return;
	page_put(page, "\n| %s | Estimate | What changed | Where |\n|:--|--:|:--|:--|\n",
	         comparison->causes->is_spread ? "Largest parts of the change" : "Cause");
	for (size_t i = 0; i < shown.count && !page->full; i++) {
		const struct cg_cause *change = shown.items[i].change;

		page_put(page, "| %s%s%s | %s | %s | %s |\n", call_code(page, comparison->names, change),
		         change->fallback ? "<br>fallback: " : "",
		         change->fallback ? call_code(page, comparison->names, change->fallback) : "",
		         signed_count(page->pool, change->explains),
		         story_of(comparison, change, MARKDOWN_ARROW),
		         sites_code(page, comparison, &shown.items[i]));
	}
	if (words)
		page_put(page, "| %s | %s | | |\n", words, signed_count(page->pool, rest));
	if (comparison->causes->blames_no_edit)
		page_put(page, "\n%s\n", causes_caveat(comparison));
}

/* JSON */

static void json_calls(struct json *json, const struct comparison *comparison,
                       const struct cg_cause *change)
{
	json_function(json, "caller", change->caller);
	if (change->callee == CG_NONE)
		json_null(json, "callee");
	else
		json_function(json, "callee", change->callee);
	json_open(json, "calls", '{');
	json_number(json, "before", change->calls_before);
	json_number(json, "after", change->calls_after);
	json_close(json, '}');
	json_changes(json, "inclusive", comparison, change->before, change->after);
}

static void json_cause(struct json *json, const struct comparison *comparison,
                       const struct cause *cause)
{
	const struct cg_cause *change = cause->change;

	json_open_row(json);
	json_calls(json, comparison, change);
	json_costs(json, "estimate", &comparison->events[comparison->lead], 1, &change->explains);
	json_cost_flags(json, change->flags);
	if (change->fallback) {
		json_open(json, "fallback", '{');
		json_calls(json, comparison, change->fallback);
		json_close(json, '}');
	}
	json_open(json, "sites", '[');
	for (size_t i = 0; i < cause->site_count; i++) {
		json_open(json, NULL, '{');
		json_site(json, &cause->sites[i]);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
}

void causes_json(struct json *json, const struct comparison *comparison)
{
	const struct causes *causes = comparison->causes;

	json_open(json, "causes", '[');
	for (size_t i = 0; i < causes->count; i++)
		json_cause(json, comparison, &causes->items[i]);
	json_close(json, ']');
	json_costs(json, "unexplained", &comparison->events[comparison->lead], 1, &causes->unexplained);
	if (causes->is_spread)
		json_bool(json, "widespread", true);
	if (causes->blames_no_edit)
		json_bool(json, "unedited", true);
}
