/* The tree of stacks as a flame graph, with its roots at the top. A row is a frame. */
#include <stdlib.h>

#include "twigs.h"

/* A narrower frame has no room for a mark and a piece of its name. */
enum { LEAST_LABELLED = 4 };

/* With two profiles, both count, so that what is gone keeps a width. */
static cg_cost weight_of(const struct twig *twig)
{
	return twig->cost.before + twig->cost.after;
}

static void place_children(struct twig *twig)
{
	const cg_cost whole = weight_of(twig);
	cg_cost passed = 0;

	for (size_t i = 0; whole > 0 && i < twig->child_count; i++) {
		struct twig *child = &twig->children[i];
		const cg_cost twice = 2 * (cg_cost)twig->width;
		const size_t start = (size_t)(cg_scale(passed, twice, whole) + 1) / 2;

		passed += weight_of(child);
		child->left = twig->left + start;
		child->width = (size_t)(cg_scale(passed, twice, whole) + 1) / 2 - start;
	}
}

/* Lays out the frames down to a screen below the chosen one, and puts the cursor on that. */
static void lay_out(struct screen *screen, const struct twig *chosen)
{
	struct twig *zoom = ((struct twigs *)screen->state)->zoom;

	zoom->left = 0;
	zoom->width = terminal_width();
	screen->count = 0;
	for (struct twig *twig = zoom; twig;) {
		const bool enters = twig->width > 0 && twig->depth < chosen->depth + terminal_height();

		if (twig->width > 0)
			list_twig(screen, twig);
		if (enters)
			place_children(grow_twig(screen, twig));
		twig = next_twig(twig, enters, zoom);
	}
	/* On a narrower terminal it may have vanished. */
	for (screen->cursor = screen->count; chosen; chosen = chosen->parent)
		for (screen->cursor = 0; screen->cursor < screen->count; screen->cursor++)
			if (twig_at(screen, screen->cursor) == chosen)
				return;
}

static bool build(struct browser *browser, struct screen *screen, struct cg_error *error)
{
	struct twigs *twigs = twigs_new(screen, "Flames");

	(void)browser;
	if (tree_has_negatives(twigs->tree))
		return cli_error(error, CG_ERROR_UNSUPPORTED, NULL, 0,
		                 "Negative costs cannot be drawn as flames.");
	twigs->zoom = &twigs->all;
	lay_out(screen, first_fork(screen));
	return true;
}

static struct entry describe(const struct screen *screen, size_t row, struct pool *scratch)
{
	(void)scratch;
	return twig_entry(screen, twig_at(screen, row));
}

/* Drawing */

static const char *colour_of(const struct screen *screen, const struct entry *entry)
{
	static const char *const colours[] = {STYLE_REVERSE ";31", STYLE_REVERSE ";33",
	                                      STYLE_REVERSE ";32", STYLE_REVERSE ";36"};
	const cg_cost change = quantity_change(entry->quantities[COST]);

	if (*screen->query && query_matches(screen->query, entry->text))
		return terminal_has_colour() ? STYLE_REVERSE ";35" : STYLE_BOLD ";" STYLE_UNDERLINE;
	if (!terminal_has_colour())
		return NULL;
	if (compares(screen))
		return change > 0 ? STYLE_REVERSE ";31" : change < 0 ? STYLE_REVERSE ";34" : STYLE_DIM;
	return colours[entry->spot.function % COUNT_OF(colours)];
}

static void draw_frame(const struct screen *screen, size_t row, size_t y, struct pool *scratch)
{
	const struct twig *twig = twig_at(screen, row);
	const struct entry entry = twig_entry(screen, twig);
	const char *style =
		row == screen->cursor ? STYLE_REVERSE ";" STYLE_BOLD : colour_of(screen, &entry);
	const cg_cost change = compares(screen) ? quantity_change(twig->cost) : 0;

	terminal_fill(y, twig->left, twig->width, style);
	terminal_put(y, twig->left, terminal_has_unicode() ? "\u258f" : "|", style);
	if (twig->width < LEAST_LABELLED)
		return;

	const char *marks = pool_format(scratch, "%s%s", entry.estimated ? "~" : "",
	                                change > 0   ? "+"
	                                : change < 0 ? "-"
	                                             : "");
	const size_t room = twig->width - 1 - strlen(marks);
	char *name = pool_own(scratch, printable(entry.text), free);
	shorten_caption(name, room, room);
	terminal_put(y, twig->left + 1, pool_format(scratch, "%s%s", marks, name), style);
}

/* `top` is the first depth that is shown. */
static void draw(struct screen *screen, size_t height, struct pool *scratch)
{
	const size_t first = ((const struct twigs *)screen->state)->zoom->depth;
	const size_t depth = twig_at(screen, screen->cursor)->depth;
	size_t last = depth;

	/* What lies under the cursor gets up to three quarters of the screen. */
	lay_out(screen, twig_at(screen, screen->cursor));
	for (size_t row = screen->cursor + 1;
	     row < screen->count && twig_at(screen, row)->depth > depth; row++)
		last += twig_at(screen, row)->depth > last && last < depth + height * 3 / 4;
	if (last >= screen->top + height)
		screen->top = last + 1 - height;
	screen->top = screen->top > depth ? depth : screen->top < first ? first : screen->top;
	for (size_t row = 0; row < screen->count; row++) {
		const size_t level = twig_at(screen, row)->depth;

		if (level >= screen->top && level < screen->top + height)
			draw_frame(screen, row, FIRST_LINE + level - screen->top, scratch);
	}
}

/* Moving */

/* Frames are listed parents first, so those of one depth come from left to right. */
static void move_sideways(struct screen *screen, bool right)
{
	const size_t depth = twig_at(screen, screen->cursor)->depth, step = right ? 1 : SIZE_MAX;

	for (size_t row = screen->cursor + step; row < screen->count; row += step) {
		if (twig_at(screen, row)->depth == depth) {
			screen->cursor = row;
			return;
		}
	}
}

/* The widest child, at most so many levels down. */
static const struct twig *descend(const struct screen *screen, struct twig *twig, size_t levels)
{
	for (; levels > 0; levels--) {
		struct twig *widest = NULL;

		for (size_t i = 0; i < grow_twig(screen, twig)->child_count; i++)
			if (!widest || weight_of(&twig->children[i]) > weight_of(widest))
				widest = &twig->children[i];
		twig = widest ? widest : twig;
	}
	return twig;
}

static const struct twig *ascend(const struct twig *twig, const struct twig *zoom, size_t levels)
{
	for (; levels > 0 && twig != zoom; levels--)
		twig = twig->parent;
	return twig;
}

static bool handle(struct browser *browser, struct screen *screen, enum request request)
{
	struct twigs *twigs = screen->state;
	struct twig *twig = twig_at(screen, screen->cursor);
	const size_t levels = request == REQUEST_UP || request == REQUEST_DOWN      ? 1
	                      : request == REQUEST_FIRST || request == REQUEST_LAST ? TREE_DEPTH
	                                                                            : list_height();

	if (request == REQUEST_LEFT || request == REQUEST_RIGHT) {
		move_sideways(screen, request == REQUEST_RIGHT);
	} else if (request == REQUEST_DOWN || request == REQUEST_PAGE_DOWN || request == REQUEST_LAST) {
		lay_out(screen, descend(screen, twig, levels));
	} else if (request == REQUEST_UP || request == REQUEST_PAGE_UP || request == REQUEST_FIRST) {
		lay_out(screen, ascend(twig, twigs->zoom, levels));
	} else if (request == REQUEST_OPEN) {
		twig->zoomed_from = twig == twigs->zoom ? twig->zoomed_from : twigs->zoom;
		twigs->zoom = twig;
		lay_out(screen, twig);
	} else if ((request == REQUEST_BACK || request == REQUEST_CANCEL) && twigs->zoom->zoomed_from) {
		twig = twigs->zoom;
		twigs->zoom = twig->zoomed_from;
		screen->top = 0;
		lay_out(screen, twig);
	} else {
		return handle_twigs(browser, screen, request);
	}
	return true;
}

const struct screen_kind flames_screen = {
	DEPTH_FIRST,
	false,
	"arrows move  Enter zoom  Backspace back  c calls  s source  u turn over  / search  t tree",
	build,
	describe,
	handle,
	draw,
};
