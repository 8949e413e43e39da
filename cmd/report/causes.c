#include "report/causes.h"

#include "report/comparison_formats.h"
#include "report/prose.h"
#include "view/wording.h"

/* The shorter name keeps what it needs, up to half of the room. */
static void put_call(struct pool *pool, const struct cg_names *names, const struct cg_cause *change,
                     size_t room, struct out *out)
{
	const struct cg_text caller = cg_function_name(names, change->caller);

	if (change->callee == CG_NONE) {
		put_styled(out, STYLE_BOLD, fit_name(pool, caller, room));
		return;
	}
	room -= strlen(" -> ");

	const struct cg_text callee = cg_function_name(names, change->callee);
	const char *from = fit_name(pool, caller, room - text_width(fit_name(pool, callee, room / 2)));
	put_styled(out, STYLE_BOLD, from);
	out_string(out, " -> ");
	put_styled(out, STYLE_BOLD, fit_name(pool, callee, room - text_width(from)));
}

static const char *details_of(const struct comparison *comparison, const struct cause *cause)
{
	struct pool *pool = comparison->pool;
	const char *story = story_of(comparison, cause->change, "->");
	const char *sites = sites_of(comparison, cause);
	const cg_name home = cg_function_identity(comparison->names, cause->change->caller).file;
	const char *file = short_path(comparison, home).bytes;

	if (*sites)
		return pool_format(pool, "%s, at %s", story, sites);
	return *file && strcmp(file, "???") != 0 ? pool_format(pool, "%s, in %s", story, file) : story;
}

static size_t estimate_width(struct pool *pool, struct causes shown)
{
	size_t width = strlen("estimate");

	for (size_t i = 0; i < shown.count; i++) {
		const size_t own = strlen(signed_count(pool, shown.items[i].change->explains));
		width = own > width ? own : width;
	}
	return width;
}

void causes_text(struct out *out, const struct comparison *comparison, struct causes shown)
{
	struct pool *pool = comparison->pool;
	const size_t width = estimate_width(pool, shown);

	if (shown.count == 0)
		return;
	out_char(out, '\n');
	put_styled(out, STYLE_BOLD, pool_format(pool, "%*s  cause", (int)width, "estimate"));
	out_char(out, '\n');
	for (size_t i = 0; i < shown.count; i++) {
		const struct cg_cause *change = shown.items[i].change;

		put_styled(out, style_of(change->explains),
		           pool_format(pool, "%*s  ", (int)width, signed_count(pool, change->explains)));
		put_call(pool, comparison->names, change, room_after(out, width + 2), out);
		out_format(out, "\n%*s", (int)width + 4, "");
		put_wrapped(out, width + 4, details_of(comparison, &shown.items[i]));
	}
}

size_t causes_text_lines(const struct out *out, const struct comparison *comparison,
                         struct causes shown)
{
	const size_t room = room_after(out, estimate_width(comparison->pool, shown) + 4);
	size_t lines = 2 + 2 * shown.count;

	for (size_t i = 0; i < shown.count; i++)
		lines += strlen(details_of(comparison, &shown.items[i])) > room;
	return lines;
}

void causes_markdown(struct page *page, const struct comparison *comparison, struct causes shown)
{
	const struct cg_names *names = comparison->names;

	if (shown.count > 0)
		page_put(page, "\n| Cause | Estimate | What changed | Where |\n|:--|--:|:--|:--|\n");
	for (size_t i = 0; i < shown.count && !page->full; i++) {
		const struct cg_cause *change = shown.items[i].change;
		const char *sites = sites_of(comparison, &shown.items[i]);
		const bool is_call = change->callee != CG_NONE;

		page_put(page, "| %s%s%s | %s | %s | %s |\n",
		         page_name(page, cg_function_name(names, change->caller).bytes),
		         is_call ? " " MARKDOWN_ARROW " " : "",
		         is_call ? page_name(page, cg_function_name(names, change->callee).bytes) : "",
		         signed_count(page->pool, change->explains),
		         story_of(comparison, change, MARKDOWN_ARROW),
		         page_name(page, *sites
		                             ? sites
		                             : short_path(comparison,
		                                          cg_function_identity(names, change->caller).file)
		                                   .bytes));
	}
}

static void put_cause(struct json *json, const struct comparison *comparison,
                      const struct cause *cause)
{
	const struct cg_cause *change = cause->change;

	json_open_row(json);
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
	json_costs(json, "estimate", &comparison->events[comparison->lead], 1, &change->explains);
	json_cost_flags(json, change->flags);
	json_open(json, "sites", '[');
	for (size_t i = 0; i < cause->site_count; i++) {
		json_open(json, NULL, '{');
		json_name(json, "file", cause->sites[i].file);
		json_number(json, "line", cause->sites[i].line);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
}

void causes_json(struct json *json, const struct comparison *comparison)
{
	json_open(json, "causes", '[');
	for (size_t i = 0; i < comparison->causes->count; i++)
		put_cause(json, comparison, &comparison->causes->items[i]);
	json_close(json, ']');
}
