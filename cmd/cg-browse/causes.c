/* The causes that cg-diff names, each with its figures and its lines. */
#include "report/causes.h"
#include "browse.h"

enum { MOST_LISTED = 100, MOST_SITES = 3 };

static struct entry *add_entry(struct screen *screen, const char *prefix, const char *text,
                               const char *style, struct spot spot)
{
	struct entry *entries = screen->state =
		pool_grow(screen->pool, screen->state, screen->count, sizeof *entries);

	entries[screen->count] =
		(struct entry){.prefix = prefix, .text = cg_text_of(text), .style = style, .spot = spot};
	return &entries[screen->count++];
}

static void add_estimate(struct entry *entry, cg_cost estimate)
{
	entry->quantities[COST] = (struct quantity){true, 0, estimate};
}

/* What the estimates and their bars leave of a line. */
static size_t text_room(void)
{
	return terminal_width() * 2 / 3;
}

static void add_cause(struct screen *screen, const struct comparison *comparison,
                      const struct cause *cause)
{
	const struct cg_cause *change = cause->change;
	const struct spot caller = SPOT_OF(change->caller);
	const struct cli_list story =
		wrap(screen->pool, story_of(comparison, change, "->"), text_room());

	add_estimate(
		add_entry(screen, NULL, cause_title(comparison, change, text_room()), STYLE_BOLD, caller),
		change->explains);
	if (change->fallback)
		add_entry(screen, "  fallback: ", cause_title(comparison, change->fallback, text_room()),
		          NULL, SPOT_OF(change->fallback->caller));
	for (size_t i = 0; i < story.count; i++)
		add_entry(screen, "  ", story.items[i], NULL, caller);
	for (size_t i = 0; i < cause->site_count && (i < MOST_SITES || i < sites_to_show(cause)); i++) {
		const struct site *site = &cause->sites[i];
		const bool elsewhere = site->kind >= SITE_IN_TEMPLATE && site->kind != SITE_EDIT;
		const struct spot spot = {elsewhere ? CG_NONE : change->caller, site->file,
		                          site->only_before ? 0 : site->line};

		add_entry(screen, "  ", site_where(comparison, site), NULL, spot);
		if (site->text.size > 0)
			add_entry(screen, "  | ", fit_source(screen->pool, site, text_room()), STYLE_CYAN,
			          spot);
	}
}

static bool build(struct browser *browser, struct screen *screen, struct cg_error *error)
{
	struct model *model = screen->setting.model;
	const struct comparison_request request = {&model->cli, .patch = browser->inputs.patch,
	                                           .has_lead = true, .sited_causes = MOST_LISTED,
	                                           .lead = screen->setting.event};

	if (!model->sides)
		return cli_error(error, CG_ERROR_USAGE, NULL, 0,
		                 "Causes need a profile given with --before.");

	const struct comparison *comparison =
		comparison_of(screen->pool, &request, model->sides, error);
	if (!comparison)
		return false;

	const struct causes shown = causes_to_show(comparison, MOST_LISTED, false);
	cg_cost rest;
	const char *words = causes_rest(comparison, shown, &rest);
	for (size_t i = 0; i < shown.count; i++) {
		const cg_cost size = cg_magnitude(shown.items[i].change->explains);

		add_cause(screen, comparison, &shown.items[i]);
		screen->bar_base = size > screen->bar_base ? size : screen->bar_base;
	}
	if (words)
		add_estimate(add_entry(screen, NULL, words, STYLE_DIM, NOWHERE), rest);
	screen->title =
		pool_format(screen->pool, "Causes of %s",
	                signed_percent(screen->pool, comparison->total[BEFORE][comparison->lead],
	                               comparison->total[AFTER][comparison->lead]));
	screen->columns = (struct columns){
		{"estimate"}, .text = "cause", .text_kind = TABLE_TEXT, .change_only = true};
	screen->remark = causes_caveat(comparison);
	return true;
}

static struct entry describe(const struct screen *screen, size_t row, struct pool *scratch)
{
	(void)scratch;
	return ((const struct entry *)screen->state)[row];
}

/* A line opens its source, and so does a cause that has one. */
static bool handle(struct browser *browser, struct screen *screen, enum request request)
{
	const struct entry *entries = screen->state;

	if (screen->count == 0 || (request != REQUEST_OPEN && request != REQUEST_SOURCE))
		return false;
	for (size_t row = screen->cursor;
	     row < screen->count && (row == screen->cursor || entries[row].prefix); row++) {
		if (entries[row].spot.file != CG_NONE) {
			open_at(browser, &source_screen, entries[row].spot);
			return true;
		}
	}
	return false;
}

const struct screen_kind causes_screen = {
	DEPTH_FIRST,
	false,
	"Enter source  c calls  F functions  t tree  f flames  e event  / search",
	build,
	describe,
	handle,
};
