/* Causes as GitHub's workflow commands, which put each on its line of a pull request. */
#include <stdlib.h>

#include "report/causes.h"
#include "view/wording.h"

enum { ANNOTATION_NAME_WIDTH = 2 * MARKDOWN_NAME_WIDTH };

/* The runner undoes %25, %0A and %0D, and in a property also %3A and %2C. */
static void put_escaped(struct out *out, const char *text, bool is_property)
{
	char *shown = printable(cg_text_of(text));

	for (const char *at = shown; *at; at++)
		if (strchr(is_property ? "%:," : "%", *at))
			out_format(out, "%%%02X", *at);
		else
			out_char(out, *at);
	free(shown);
}

/* A line that only BEFORE has is not in the pull request, and a guess is no error. */
static const struct site *site_to_annotate(const struct cause *cause)
{
	for (size_t i = 0; i < cause->site_count; i++)
		if (!cause->sites[i].only_before && cause->sites[i].kind != SITE_GUESS)
			return &cause->sites[i];
	return NULL;
}

static void put_command(struct out *out, const struct comparison *comparison, const char *name,
                        const struct site *site)
{
	const cg_cost before = comparison->total[BEFORE][comparison->lead];
	const cg_cost after = comparison->total[AFTER][comparison->lead];

	out_string(out, comparison->failed || after > before ? "::error " : "::notice ");
	if (site) {
		out_string(out, "file=");
		put_escaped(out, site_path(comparison, site), true);
		out_format(out, ",line=%ju,", (uintmax_t)site->line);
	}
	out_string(out, "title=");
	put_escaped(out,
	            pool_format(comparison->pool, "%s%s%s %s", name ? name : "", name ? ": " : "",
	                        event_name(comparison, comparison->lead),
	                        signed_percent(comparison->pool, before, after)),
	            true);
	out_string(out, "::");
}

static void annotate(struct out *out, const struct comparison *comparison, const char *name,
                     const struct cause *cause)
{
	const struct cg_cause *change = cause->change;
	struct pool *pool = comparison->pool;

	put_command(out, comparison, name, site_to_annotate(cause));
	put_escaped(out,
	            pool_format(pool, "about %s from %s%s%s: %s", signed_count(pool, change->explains),
	                        cause_title(comparison, change, ANNOTATION_NAME_WIDTH),
	                        change->fallback ? ", with the fallback " : "",
	                        change->fallback
	                            ? cause_title(comparison, change->fallback, ANNOTATION_NAME_WIDTH)
	                            : "",
	                        story_of(comparison, change, "->")),
	            false);
	out_char(out, '\n');
}

void causes_annotations(struct out *out, const struct comparison *comparison, const char *name,
                        size_t top)
{
	const struct causes shown = causes_to_show(comparison, top ? top : MOST_CAUSES, top > 0);
	const bool is_spread = comparison->causes->is_spread;

	if (comparison->check_count > 0 && !comparison->failed)
		return;
	if (is_spread || (shown.count == 0 && comparison->failed)) {
		put_command(out, comparison, name, NULL);
		out_format(out, "%s\n", is_spread ? causes_caveat(comparison) : "Over a limit.");
	}
	for (size_t i = 0; !is_spread && i < shown.count; i++)
		if ((shown.items[i].change->explains > 0) == (shown.items->change->explains > 0))
			annotate(out, comparison, name, &shown.items[i]);
}
