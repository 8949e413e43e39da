/* The tree of stacks as an outline, whose rows open and close. */
#include "twigs.h"

/* It opens along the first branch, for as long as that holds a tenth of the whole. */
enum { HOT_SHARE = 10 };

static void list_rows(struct screen *screen)
{
	struct twig *all = &((struct twigs *)screen->state)->all;

	screen->count = 0;
	for (struct twig *twig = all; (twig = next_twig(twig, twig->open, all));)
		list_twig(screen, twig);
}

static bool build(struct browser *browser, struct screen *screen, struct cg_error *error)
{
	const struct setting *setting = &screen->setting;
	struct twig *twig = &twigs_new(screen, "Tree")->all;
	const bool lists_leaves = setting->direction == CALLERS && setting->spot.function == CG_NONE;

	(void)browser;
	(void)error;
	screen->bar_base = twig->child_count ? size_of(twig->children) : 0;
	twig->open = true;
	while (!lists_leaves && twig->child_count > 0 && twig->depth < MOST_OPENED &&
	       size_of(twig->children) > screen->bar_base / HOT_SHARE) {
		twig = grow_twig(screen, twig->children);
		twig->open = true;
	}
	screen->columns = (struct columns){
		{setting->direction == CALLEES && setting->model->sheets[AFTER].graph->edge_count > 0
	         ? "inclusive"
	         : "cost",
	     NULL, "calls"},
		COST,
		"",
		"function",
		"file",
		"object",
		TABLE_NAME};
	list_rows(screen);

	const size_t depth = lists_leaves ? 0 : first_fork(screen)->depth;
	screen->cursor = depth > 0 && depth <= twig->depth ? depth - 1 : 0;
	return true;
}

/* A deep tree slides left, so that the rows near the cursor keep room for their names. */
static size_t indent_of(const struct screen *screen, const struct twig *twig)
{
	const size_t room = terminal_width() / 6;
	const size_t cursor = twig_at(screen, screen->cursor)->depth;
	const size_t first = cursor > room / 2 ? cursor - room / 2 : 1;

	return twig->depth > first ? twig->depth - first : 0;
}

static struct entry describe(const struct screen *screen, size_t row, struct pool *scratch)
{
	const struct twig *twig = grow_twig(screen, twig_at(screen, row));
	struct entry entry = twig_entry(screen, twig);
	const size_t indent = indent_of(screen, twig), most = terminal_width() / 6;

	entry.prefix = pool_format(scratch, "%*s%c ", (int)(indent < most ? indent : most), "",
	                           twig->child_count == 0 ? ' '
	                           : twig->open           ? '-'
	                                                  : '+');
	entry.label = pool_format(scratch, "%zu", twig->depth - 1);
	return entry;
}

static bool handle(struct browser *browser, struct screen *screen, enum request request)
{
	if (screen->count == 0 ||
	    (request != REQUEST_OPEN && request != REQUEST_RIGHT && request != REQUEST_LEFT))
		return handle_twigs(browser, screen, request);

	struct twig *twig = grow_twig(screen, twig_at(screen, screen->cursor));
	if (request == REQUEST_LEFT && (!twig->open || twig->child_count == 0)) {
		while (twig->depth > 1 && twig_at(screen, screen->cursor) != twig->parent)
			screen->cursor--;
		return true;
	}
	twig->open = request == REQUEST_OPEN ? !twig->open : request == REQUEST_RIGHT;
	list_rows(screen);
	screen->cursor += request == REQUEST_RIGHT && twig->child_count > 0;
	return true;
}

const struct screen_kind tree_screen = {
	DEPTH_FIRST,
	false,
	"Enter expand  u turn over  r root here  c calls  s source  Backspace back  f flames  / search",
	build,
	describe,
	handle,
};
