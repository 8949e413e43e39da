/* What surrounds the rows: the title above, and below them a detail line, messages and the keys. */
#include <stdlib.h>

#include "browse.h"

/* The title, the columns' titles, the detail line and the keys. */
enum { OTHER_LINES = 4, GAP = 2 };

size_t list_height(void)
{
	return terminal_height() > OTHER_LINES ? terminal_height() - OTHER_LINES : 1;
}

static char *safe(struct pool *pool, struct cg_text text)
{
	return pool_own(pool, printable(text), free);
}

struct cli_list wrap(struct pool *pool, const char *text, size_t width)
{
	struct cli_list lines = {0};

	for (const char *rest = safe(pool, cg_text_of(text)); *rest; rest += strspn(rest, " ")) {
		size_t size = strlen(rest);

		if (size > width) {
			const char *blank = memrchr(rest, ' ', width + 1);

			size = blank ? (size_t)(blank - rest) : strcspn(rest, " ");
		}
		pool_append(pool, &lines, pool_format(pool, "%.*s", (int)size, rest));
		rest += size;
	}
	return lines;
}

static const char *totals_of(const struct browser *browser)
{
	const struct setting *setting = &browser->screen->setting;
	const struct cg_profile *profile = model_profile(setting->model);
	const struct sheet *before = model_before(setting->model);
	struct pool *pool = browser->scratch;
	const char *total = grouped(pool, profile->total[setting->event]);

	if (before)
		total = pool_format(pool, "%s -> %s",
		                    grouped(pool, before->graph->profile->total[setting->event]), total);
	return safe(
		pool,
		cg_text_of(pool_format(
			pool, "%s%s%s %s", browser->chosen ? browser->chosen : "", browser->chosen ? "  " : "",
			cg_name_text(profile->names, profile->events[setting->event]).bytes, total)));
}

static size_t room_beside(size_t taken)
{
	return terminal_width() > taken + GAP ? terminal_width() - taken - GAP : 0;
}

static void draw_title(const struct browser *browser)
{
	const struct screen *screen = browser->screen;
	const cg_function function = screen->setting.spot.function;
	const char *style = STYLE_BOLD ";" STYLE_REVERSE, *totals = totals_of(browser);
	const char *title = safe(browser->scratch, cg_text_of(screen->title));

	if (function != CG_NONE)
		title = pool_format(browser->scratch, "%s %s", title,
		                    fit_name(browser->scratch, cg_function_name(names_of(screen), function),
		                             room_beside(text_width(title) + text_width(totals) + 3)));
	terminal_fill(0, 0, terminal_width(), style);
	terminal_put(0, 1, title, style);
	if (text_width(title) < room_beside(text_width(totals)))
		terminal_put(0, room_beside(text_width(totals)) + 1, totals, style);
}

/* A list has a column for a cost, but no room for both sides of a change. */
static const char *figures_of(const struct screen *screen, const struct entry *entry,
                              struct pool *pool)
{
	const struct quantity quantity = entry->quantities[screen->columns.main];
	const char *mark = entry->estimated ? "~" : "";
	char share[CG_NUMBER_SIZE] = "-";

	if (!quantity.known || screen->columns.change_only)
		return "";
	if (compares(screen))
		return pool_format(pool, "%s%s -> %s%s  ", mark, grouped(pool, quantity.before), mark,
		                   grouped(pool, quantity.after));
	if (screen->base != 0)
		cg_format_percent(share, quantity.after, screen->base);
	return screen->setting.kind->draw
	           ? pool_format(pool, "%s%s  %s%%  ", mark, grouped(pool, quantity.after), share)
	           : "";
}

/* The function under the cursor, as fully as one line can name it. */
static void draw_detail(const struct screen *screen, size_t y, struct pool *pool)
{
	const struct entry entry = current_entry(screen, pool);
	const char *figures = figures_of(screen, &entry, pool);
	size_t x = text_width(figures);

	terminal_put(y, 0, figures, STYLE_BOLD);
	if (entry.detail)
		terminal_put(y, x, pool_own(pool, printable_code(cg_text_of(entry.detail)), free),
		             STYLE_CYAN);
	if (entry.detail || entry.spot.function == CG_NONE)
		return;

	const struct cg_names *names = names_of(screen);
	const struct cg_identity identity = cg_function_identity(names, entry.spot.function);
	const cg_name paths[] = {entry.spot.file == CG_NONE ? identity.file : entry.spot.file,
	                         identity.object};
	const char *name = fit_name(pool, cg_name_text(names, identity.name), room_beside(x) + GAP);
	terminal_put(y, x, name, STYLE_CYAN);
	x += text_width(name);
	for (size_t i = 0; i < COUNT_OF(paths); i++) {
		const struct cg_text path = cg_name_text(names, paths[i]);
		const char *shown = fit_path(pool, i ? cg_base_name(path) : path, room_beside(x));

		if (path.size > 0 && cg_base_name(path).size <= room_beside(x)) {
			terminal_put(y, x + GAP, shown, STYLE_DIM);
			x += GAP + text_width(shown);
		}
	}
}

/* Keys stand two blanks apart, each before what it does. Those that do not fit are left out. */
static void draw_keys(const char *keys, size_t y, size_t x, struct pool *pool)
{
	static const char last[] = "? help  q quit";

	for (bool at_last = false; *keys || !at_last;) {
		if (!*keys) {
			keys = last;
			at_last = true;
		}

		const char *end = strstr(keys, "  ");
		const size_t size = end ? (size_t)(end - keys) : strlen(keys), key = strcspn(keys, " ");
		if (at_last || size + sizeof last - 1 <= room_beside(x)) {
			terminal_put(y, x, pool_format(pool, "%.*s", (int)size, keys), NULL);
			terminal_put(y, x, pool_format(pool, "%.*s", (int)key, keys), STYLE_BOLD);
			x += size + GAP;
		}
		keys += size + (end ? GAP : 0);
	}
}

static void draw_foot(const struct browser *browser, size_t y)
{
	const struct screen *screen = browser->screen;
	struct pool *pool = browser->scratch;
	const char *query = pool_format(pool, "/%s", safe(pool, cg_text_of(screen->query)));
	const size_t x = browser->typing || *screen->query ? text_width(query) + GAP : 0;

	if (x > 0)
		terminal_put(y, 0, query, STYLE_BOLD ";" STYLE_YELLOW);
	if (browser->typing) {
		terminal_fill(y, x - GAP, 1, STYLE_REVERSE);
		terminal_put(y, x + 1, "Enter keeps it, Esc drops it", STYLE_DIM);
	} else {
		draw_keys(pool_format(pool, "%s%s", x > 0 ? "Esc clear  " : "", screen->setting.kind->keys),
		          y, x, pool);
	}
}

void draw_browser(struct browser *browser)
{
	struct screen *screen = browser->screen;
	const struct cli_list message =
		wrap(browser->scratch, browser->message ? browser->message : "", terminal_width());
	const size_t lines = message.count < list_height() / 2 ? message.count : list_height() / 2;
	const size_t height = list_height() + 1 - (lines > 1 ? lines - 1 : 0);

	terminal_clear();
	draw_title(browser);
	(screen->setting.kind->draw ? screen->setting.kind->draw : draw_list)(screen, height,
	                                                                      browser->scratch);
	for (size_t i = 0; i < message.count && i < lines; i++)
		terminal_put(FIRST_LINE + height + i, 0, message.items[i], STYLE_BOLD ";" STYLE_YELLOW);
	if (lines == 0)
		draw_detail(screen, FIRST_LINE + height, browser->scratch);
	draw_foot(browser, terminal_height() - 1);
	terminal_show();
}

void draw_busy(const char *text)
{
	terminal_fill(terminal_height() - 1, 0, terminal_width(), NULL);
	terminal_put(terminal_height() - 1, 0, text, STYLE_BOLD);
	terminal_show();
}
