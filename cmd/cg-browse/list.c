/* Draws the rows in the window as a table. Its columns hold still while the rows scroll. */
#include <stdlib.h>

#include "browse.h"
#include "report/prose.h"
#include "report/sheet.h"

enum { WIDE_TERMINAL = 120 }; /* has room for both sides of a change */
enum { LABEL = QUANTITIES, TEXT, NOTE, PLACE, OBJECT };
enum { PERCENT_WIDTH = 6, CHANGE_PERCENT_WIDTH = 8, COLUMNS_PER_BAR_CELL = 13 };

struct quantity quantity_of(const struct screen *screen, const cg_cost *before,
                            const cg_cost *after)
{
	const size_t event = screen->setting.event;

	return (struct quantity){before || after, before ? before[event] : 0, after ? after[event] : 0};
}

void name_entry(struct entry *entry, const struct screen *screen, cg_function function)
{
	const struct cg_identity identity = cg_function_identity(names_of(screen), function);

	entry->text = cg_name_text(names_of(screen), identity.name);
	entry->place = cg_name_text(names_of(screen), identity.file);
	entry->object = cg_name_text(names_of(screen), identity.object);
	entry->spot = SPOT_OF(function);
}

const char *note_of(struct pool *scratch, uint32_t flags, uint32_t cycle)
{
	/* A ~ marks an estimate, at less cost in width. */
	flags &= CG_IN_CYCLE | CG_REPEATED | CG_WRAPPED | CG_CAPPED | CALL_INFLATED;
	return flags ? format_note(pool_allocate(scratch, NOTE_SIZE, 1), flags, cycle) : NULL;
}

/* Columns */

static struct cg_text or_empty(struct cg_text text)
{
	return text.bytes ? text : cg_text_of("");
}

static void widen(size_t *width, size_t wanted)
{
	*width = wanted > *width ? wanted : *width;
}

static void measure(struct screen *screen, const struct entry *entry)
{
	char text[GROUPED_SIZE];

	for (size_t i = 0; i < QUANTITIES; i++)
		if (entry->quantities[i].known)
			widen(&screen->widths[i],
			      format_grouped(text, quantity_change(entry->quantities[i]), compares(screen)) +
			          entry->estimated);
	widen(&screen->widths[LABEL], entry->label ? strlen(entry->label) : 0);
	widen(&screen->widths[TEXT], entry->text.size + (entry->prefix ? strlen(entry->prefix) : 0));
	widen(&screen->widths[PLACE], cg_base_name(or_empty(entry->place)).size);
	widen(&screen->widths[OBJECT], cg_base_name(or_empty(entry->object)).size);
	widen(&screen->widths[NOTE], entry->note ? strlen(entry->note) : 0);
}

static void add_column(struct table *table, const char *title, enum table_kind kind, size_t least)
{
	table_column(table, title, kind);
	table_least(table, least);
}

static size_t bar_width(void)
{
	return terminal_width() / COLUMNS_PER_BAR_CELL;
}

static bool has_share(const struct screen *screen, size_t quantity)
{
	return quantity != COUNT && screen->base != 0 &&
	       (!compares(screen) ||
	        (quantity == screen->columns.main && !screen->columns.change_only));
}

static bool has_sides(const struct screen *screen, size_t quantity)
{
	return compares(screen) && has_share(screen, quantity) && terminal_width() >= WIDE_TERMINAL;
}

static void add_columns(const struct screen *screen, struct table *table)
{
	const struct columns *columns = &screen->columns;

	for (size_t i = 0; i < QUANTITIES; i++) {
		if (!columns->quantities[i])
			continue;
		add_column(table, columns->quantities[i],
		           i == columns->main || i == COUNT ? TABLE_NUMBER : TABLE_SPARE,
		           screen->widths[i]);
		if (has_share(screen, i))
			add_column(table, columns->shares[i] ? columns->shares[i] : "%", TABLE_NUMBER,
			           compares(screen) ? CHANGE_PERCENT_WIDTH : PERCENT_WIDTH);
		for (size_t side = 0; has_sides(screen, i) && side < SIDES; side++) {
			char text[GROUPED_SIZE];

			add_column(table, side == BEFORE ? "before" : "after", TABLE_NUMBER,
			           format_grouped(text, screen->base, false));
		}
	}
	if (screen->bar_base != 0)
		add_column(table, "", columns->keeps_bar ? TABLE_WORD : TABLE_DERIVED, bar_width());
	if (columns->label)
		add_column(table, columns->label, TABLE_LABEL, screen->widths[LABEL]);
	add_column(table, columns->text, columns->text_kind, screen->widths[TEXT]);
	add_column(table, "", TABLE_WORD, screen->widths[NOTE]);
	if (columns->place)
		add_column(table, columns->place, columns->object ? TABLE_PATH : TABLE_SITE,
		           screen->widths[PLACE]);
	if (columns->object)
		add_column(table, columns->object, TABLE_PATH, screen->widths[OBJECT]);
}

/* Cells */

static void put_share(const struct screen *screen, struct table *table, struct quantity quantity,
                      struct pool *scratch)
{
	if (!compares(screen))
		table_percent(table, quantity.after, screen->base);
	else
		table_string(table, quantity.before == quantity.after
		                        ? ""
		                        : row_percent(scratch, quantity.before, quantity.after));
}

static void put_quantity(const struct screen *screen, struct table *table,
                         const struct entry *entry, size_t which, struct pool *scratch)
{
	const struct quantity quantity = entry->quantities[which];

	if (!quantity.known) {
		for (size_t i = 1U + has_share(screen, which) + 2U * has_sides(screen, which); i > 0; i--)
			table_string(table, "");
		return;
	}
	if (entry->estimated)
		table_prefix(table, "~");
	if (compares(screen)) {
		table_style(table, style_of(quantity_change(quantity)));
		table_change(table, quantity_change(quantity));
		table_style(table, has_share(screen, which) ? style_of(quantity_change(quantity)) : NULL);
	} else {
		table_number(table, quantity.after);
	}
	if (has_share(screen, which))
		put_share(screen, table, quantity, scratch);
	if (has_sides(screen, which)) {
		table_number(table, quantity.before);
		table_number(table, quantity.after);
	}
}

static void put_bar(const struct screen *screen, struct table *table, struct quantity quantity)
{
	const bool unicode = terminal_has_unicode();
	const char *whole = unicode ? "\u2501" : "=", *half = unicode ? "\u2578" : "-";
	const cg_cost most = 2 * (cg_cost)bar_width(), size = cg_magnitude(quantity_change(quantity));
	const size_t halves =
		(size_t)(size < screen->bar_base ? cg_scale(size, most, screen->bar_base) : most);
	char *bar = cli_allocate(bar_width() + 1, strlen(whole)), *end = bar;

	for (size_t i = 0; i < 2 * bar_width(); i += 2)
		end = stpcpy(end, i + 1 < halves ? whole : i < halves ? half : " ");
	table_style(table, compares(screen) ? style_of(quantity_change(quantity)) : STYLE_YELLOW);
	table_string(table, bar);
	free(bar);
}

static void put_entry(const struct screen *screen, struct table *table, const struct entry *entry,
                      struct pool *scratch)
{
	const struct columns *columns = &screen->columns;

	for (size_t i = 0; i < QUANTITIES; i++)
		if (columns->quantities[i])
			put_quantity(screen, table, entry, i, scratch);
	if (screen->bar_base != 0)
		put_bar(screen, table, entry->quantities[columns->main]);
	if (columns->label) {
		table_style(table, STYLE_DIM);
		table_string(table, entry->label ? entry->label : "");
	}
	if (entry->prefix)
		table_prefix(table, entry->prefix);
	table_style(table, entry->style);
	(columns->text_kind == TABLE_TEXT ? table_code : table_text)(table, or_empty(entry->text));
	table_style(table, STYLE_CYAN);
	table_string(table, entry->note ? entry->note : "");
	if (columns->place)
		table_text(table, cg_base_name(or_empty(entry->place)));
	if (columns->object)
		table_text(table, cg_base_name(or_empty(entry->object)));
}

static void put_cell(void *context, size_t row, size_t x, const char *text, const char *style)
{
	const struct screen *screen = context;
	const bool current = row > 0 && screen->top + row - 1 == screen->cursor;

	terminal_put(FIRST_LINE + row, x, text, current ? STYLE_REVERSE : style);
}

static void scroll_to_cursor(struct screen *screen, size_t rows)
{
	const size_t count = shown_count(screen);

	if (screen->top + rows > count)
		screen->top = count > rows ? count - rows : 0;
	if (screen->cursor + 1 < screen->top || screen->cursor > screen->top + rows)
		screen->top = screen->cursor > rows / 3 ? screen->cursor - rows / 3 : 0;
	else if (screen->cursor < screen->top)
		screen->top = screen->cursor;
	else if (screen->cursor == screen->top + rows)
		screen->top++;
	if (screen->top + rows > count)
		screen->top = count > rows ? count - rows : 0;
}

void draw_list(struct screen *screen, size_t height, struct pool *scratch)
{
	const size_t room = height > 1 ? height - 1 : 1;
	const size_t rows = shown_count(screen) < room ? shown_count(screen) : room;
	struct entry *entries = pool_allocate(scratch, rows, sizeof *entries);

	if (rows == 0) {
		terminal_put(FIRST_LINE + 1, 1, *screen->query ? "Nothing matches." : "Nothing to show.",
		             NULL);
		return;
	}
	scroll_to_cursor(screen, rows);
	for (size_t i = 0; i < rows; i++) {
		entries[i] =
			screen->setting.kind->describe(screen, shown_row(screen, screen->top + i), scratch);
		measure(screen, &entries[i]);
	}
	terminal_fill(FIRST_LINE + 1 + screen->cursor - screen->top, 0, terminal_width(),
	              STYLE_REVERSE);

	struct table *table =
		table_on_canvas(names_of(screen), (struct canvas){terminal_width(), put_cell, screen});
	add_columns(screen, table);
	for (size_t i = 0; i < rows; i++)
		put_entry(screen, table, &entries[i], scratch);
	table_finish(table);
}
