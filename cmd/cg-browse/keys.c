/* One table gives the keys their meaning, and makes the help screen. */
#include "browse.h"

/* A binding with no text is described by the one before it. */
static const struct binding {
	enum request request;
	int32_t keys[3];
	const char *shown, *help;
} bindings[] = {
	{REQUEST_DOWN, {PRESS_DOWN, 'j'}, "arrows, j k", "move"},
	{REQUEST_UP, {PRESS_UP, 'k'}},
	{REQUEST_PAGE_UP, {PRESS_PAGE_UP}, "PgUp PgDn, g G", "move a page; to the first or last row"},
	{REQUEST_PAGE_DOWN, {PRESS_PAGE_DOWN, ' '}},
	{REQUEST_FIRST, {PRESS_HOME, 'g'}},
	{REQUEST_LAST, {PRESS_END, 'G'}},
	{REQUEST_OPEN, {PRESS_ENTER}, "Enter", "open the row, follow a call, expand, or zoom"},
	{REQUEST_RIGHT, {PRESS_RIGHT, 'l'}},
	{REQUEST_BACK, {PRESS_BACKSPACE}, "Backspace", "go back"},
	{REQUEST_LEFT, {PRESS_LEFT, 'h'}},
	{REQUEST_SEARCH, {'/'}, "/", "filter a list, or search; Esc clears it"},
	{REQUEST_CANCEL, {PRESS_ESCAPE}},
	{REQUEST_NEXT, {'n', '\t'}, "n N", "next or previous hot line, or match"},
	{REQUEST_PREVIOUS, {'N', PRESS_BACK_TAB}},
	{REQUEST_CALLS, {'c'}, "c", "callers and callees"},
	{REQUEST_SOURCE, {'s'}, "s a", "source, assembly"},
	{REQUEST_ASSEMBLY, {'a'}},
	{REQUEST_TREE, {'t'}, "t f", "tree, flame graph; ~ marks an estimate"},
	{REQUEST_FLAMES, {'f'}},
	{REQUEST_ROOT, {'r'}, "r", "in those, start from the function at the cursor"},
	{REQUEST_INVERT, {'u'}, "u", "in those, turn between top-down and bottom-up"},
	{REQUEST_FUNCTIONS, {'F'}, "F", "all functions"},
	{REQUEST_CAUSES, {'w'}, "w", "why the total changed, with --before"},
	{REQUEST_EVENT, {'e'}, "e", "next event"},
	{REQUEST_ORDER, {'o'}, "o", "next order; in source, step through calls or lines"},
	{REQUEST_GROUP, {'b'}, "b", "group by function, file or object"},
	{REQUEST_PARTS, {'p'}, "p", "choose a process, thread or part"},
	{REQUEST_HELP, {'?'}, "? q", "help, quit"},
	{REQUEST_QUIT, {'q', PRESS_HANG_UP}},
};

enum request request_of(int32_t key)
{
	for (size_t i = 0; key != 0 && i < COUNT_OF(bindings); i++)
		for (size_t k = 0; k < COUNT_OF(bindings[i].keys); k++)
			if (bindings[i].keys[k] == key)
				return bindings[i].request;
	return REQUEST_NONE;
}

static bool build_help(struct browser *browser, struct screen *screen, struct cg_error *error)
{
	const struct cli_list *notes = &browser->inputs.models[DEPTH_FIRST]->notes;
	struct pool *pool = screen->pool;
	struct cli_list *lines = screen->state = pool_allocate(pool, 1, sizeof *lines);

	(void)error;
	for (size_t i = 0; i < notes->count; i++) {
		const struct cli_list note =
			wrap(pool, pool_format(pool, "Note: %s", notes->items[i]), terminal_width());

		for (size_t line = 0; line < note.count; line++)
			pool_append(pool, lines, note.items[line]);
		pool_append(pool, lines, "");
	}
	for (const struct binding *at = bindings; at < bindings + COUNT_OF(bindings); at++)
		if (at->shown)
			pool_append(pool, lines, pool_format(pool, "  %-16s%s", at->shown, at->help));
	screen->count = lines->count;
	screen->title = "Help";
	screen->columns = (struct columns){.text = "", .text_kind = TABLE_TEXT};
	return true;
}

static struct entry describe_help(const struct screen *screen, size_t row, struct pool *scratch)
{
	const struct cli_list *lines = screen->state;

	(void)scratch;
	return (struct entry){.text = cg_text_of(lines->items[row]), .spot = NOWHERE};
}

const struct screen_kind help_screen = {DEPTH_FIRST, true, "Backspace back", build_help,
                                        describe_help};
