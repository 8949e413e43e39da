#include "print/layout.h"

#include <stdlib.h>

enum { GAP = 2, SQUEEZED = 11 };
enum { LEAST_NAME = 16, TIGHT_NAME = 24, FAIR_NAME = 40, LEAST_PATH = 10, FAIR_PATH = 24 };

/* Sets of kinds. */
enum {
	SUBJECTS = CG_BIT(TABLE_NAME) | CG_BIT(TABLE_MAIN_PATH) | CG_BIT(TABLE_TEXT),
	PLACES = CG_BIT(TABLE_PATH) | CG_BIT(TABLE_SITE),
	PATHS = PLACES | CG_BIT(TABLE_MAIN_PATH),
	TEXTS = SUBJECTS | PLACES | CG_BIT(TABLE_WORD)
};

static bool is_of(const struct column *column, uint32_t kinds)
{
	return CG_BIT(column->kind) & kinds;
}

static char *shown_text(const struct column *column, const struct cell *cell)
{
	return cell->text + (column->bare ? directory_size(cell->text) : 0);
}

static size_t larger(size_t a, size_t b)
{
	return a > b ? a : b;
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

static size_t indent_of(const struct cell *cell)
{
	return cell->prefix ? text_width(cell->prefix) : 0;
}

/* Widths */

static void measure(struct table *table, size_t index)
{
	struct column *column = &table->columns[index];

	column->wanted = larger(column->wanted, column->least);
	for (size_t i = index; i < table->cell_count; i += table->column_count) {
		const size_t indent = indent_of(&table->cells[i]);
		const size_t width = text_width(shown_text(column, &table->cells[i]));

		column->wanted = larger(column->wanted, indent + width);
		column->floor = larger(column->floor, indent + smaller(width, LEAST_PATH));
	}
	column->width = column->wanted ? larger(column->wanted, text_width(column->title)) : 0;
}

static size_t excess(const struct table *table)
{
	const size_t room = table->canvas.width;
	size_t total = table->panel_room ? table->panel_room + GAP : 0;

	for (size_t i = 0; i < table->column_count; i++)
		if (table->columns[i].width &&
		    !(table->panel_room && table->columns[i].kind == TABLE_NUMBER))
			total += table->columns[i].width + GAP;
	return room && total > room + GAP ? total - GAP - room : 0;
}

static void drop_directories(struct table *table)
{
	for (size_t i = table->column_count; i-- > 0 && excess(table) > 0;) {
		if (is_of(&table->columns[i], PLACES) && !table->columns[i].bare) {
			table->columns[i].bare = true;
			table->columns[i].wanted = 0;
			measure(table, i);
		}
	}
}

/* Narrows the widest columns of these kinds, but not below `least`, until the table fits. */
static void narrow(struct table *table, uint32_t kinds, size_t least)
{
	while (excess(table) > 0) {
		struct column *widest = NULL;

		for (size_t i = 0; i < table->column_count; i++) {
			struct column *column = &table->columns[i];

			if (is_of(column, kinds) && column->width > larger(least, column->floor) &&
			    (!widest || column->width > widest->width))
				widest = column;
		}
		if (!widest)
			return;
		widest->width =
			larger(smaller(widest->width - 1, table->canvas.width), larger(least, widest->floor));
	}
}

static void leave_out(struct table *table, enum table_kind kind)
{
	for (size_t i = table->column_count; i-- > 0 && excess(table) > 0;)
		if (table->columns[i].kind == kind)
			table->columns[i].width = 0;
}

/* Gives columns of these kinds the room that others left behind. */
static void use_slack(struct table *table, uint32_t kinds)
{
	for (size_t i = 0; i < table->column_count; i++) {
		struct column *column = &table->columns[i];
		const size_t width = column->width;

		if (!is_of(column, kinds) || width == 0 || width >= column->wanted)
			continue;
		column->width = column->wanted;
		column->width -= smaller(excess(table), column->wanted - width);
	}
}

/* Whether the table would fit with every text as narrow as it can be. */
static bool can_squeeze(const struct table *table)
{
	size_t spare = 0;

	for (size_t i = 0; i < table->column_count; i++) {
		const struct column *column = &table->columns[i];
		const size_t least = larger(SQUEEZED, column->floor);

		spare += is_of(column, TEXTS) && column->width > least ? column->width - least : 0;
	}
	return excess(table) <= spare;
}

/* Texts get what is left by numbers that take most of a panel, but no less than they have. */
static void plan_panels(struct table *table)
{
	size_t widest = 0, count = 0;

	for (size_t i = 0; i < table->column_count; i++) {
		if (table->columns[i].kind == TABLE_NUMBER) {
			widest = larger(widest, table->columns[i].width);
			count++;
		}
	}
	if (count < 2)
		return;
	table->panel_room = table->canvas.width * 3 / 5;
	use_slack(table, SUBJECTS);
	table->panel_room = widest;
}

/* Takes room from what a reader misses least, until the table fits. */
static void fit(struct table *table)
{
	table->panel_room = 0;
	for (size_t i = 0; i < table->column_count; i++)
		measure(table, i);
	drop_directories(table);
	narrow(table, PLACES, FAIR_PATH);
	narrow(table, SUBJECTS, FAIR_NAME);
	narrow(table, CG_BIT(TABLE_PATH), LEAST_PATH);
	leave_out(table, TABLE_PATH);
	leave_out(table, TABLE_DERIVED);
	narrow(table, SUBJECTS, TIGHT_NAME);
	leave_out(table, TABLE_SPARE);
	narrow(table, SUBJECTS | CG_BIT(TABLE_SITE), LEAST_NAME);
	use_slack(table, SUBJECTS | CG_BIT(TABLE_SITE));
	use_slack(table, CG_BIT(TABLE_PATH));
	if (table->out && !can_squeeze(table))
		plan_panels(table);
	narrow(table, TEXTS, SQUEEZED);
}

/* Cells */

static void shorten_column(struct table *table, size_t index)
{
	const struct column *column = &table->columns[index];
	const size_t rows = table->cell_count / table->column_count;
	char **texts = cli_allocate(rows, sizeof *texts);
	size_t *rooms = cli_allocate(rows, sizeof *rooms);

	for (size_t row = 0; row < rows; row++) {
		const struct cell *cell = &table->cells[row * table->column_count + index];

		texts[row] = shown_text(column, cell);
		rooms[row] = column->width - indent_of(cell);
		if (is_of(column, PATHS))
			shorten_path(texts[row], rooms[row]);
		else if (column->kind != TABLE_NAME)
			shorten_text(texts[row], rooms[row]);
	}
	if (column->kind == TABLE_NAME)
		shorten_each(texts, rooms, rows);
	free(rooms);
	free(texts);
}

static void put(struct table *table, size_t row, size_t x, const char *text, const char *style)
{
	if (!table->out) {
		table->canvas.put(table->canvas.context, row, x, text, style);
		return;
	}
	out_repeat(table->out, ' ', x > table->written ? x - table->written : 0);
	out_style(table->out, style);
	out_string(table->out, text);
	out_style(table->out, style ? STYLE_PLAIN : NULL);
	table->written = larger(x, table->written) + text_width(text);
}

static void end_line(struct table *table)
{
	if (table->out)
		out_char(table->out, '\n');
	table->written = 0;
}

/* Returns where the next cell starts. */
static size_t draw_cell(struct table *table, size_t row, size_t x, const struct column *column,
                        const struct cell *cell)
{
	const char *text = shown_text(column, cell);
	const size_t indent = indent_of(cell), width = indent + text_width(text);
	const size_t end = x + larger(width, column->width);

	x = column->kind < TABLE_WORD ? end - width : x;
	if (indent > 0)
		put(table, row, x, cell->prefix, NULL);
	if (*text)
		put(table, row, x + indent, text,
		    cell->style || !is_of(column, PLACES) ? cell->style : STYLE_DIM);
	return end + GAP;
}

/* Panels: the numbers of a table that is still too wide come a few columns at a time. */

struct panel {
	size_t start, end; /* of the columns of TABLE_NUMBER that it shows */
};

static bool is_in(const struct table *table, struct panel panel, size_t index)
{
	return table->columns[index].width > 0 && (table->columns[index].kind != TABLE_NUMBER ||
	                                           (index >= panel.start && index < panel.end));
}

static size_t panel_width(const struct table *table, struct panel panel)
{
	size_t total = 0;

	for (size_t i = 0; i < table->column_count; i++)
		total += is_in(table, panel, i) ? table->columns[i].width + GAP : 0;
	return total > GAP ? total - GAP : 0;
}

static struct panel panel_from(const struct table *table, size_t start)
{
	struct panel panel = {start, start};

	for (bool empty = true; panel.end < table->column_count; panel.end++) {
		const struct panel wider = {start, panel.end + 1};
		const struct column *column = &table->columns[panel.end];

		if (column->kind != TABLE_NUMBER || column->width == 0)
			continue;
		if (!empty && panel_width(table, wider) > table->canvas.width)
			break;
		empty = false;
	}
	return panel;
}

/* Row 0 holds the titles. */
static void draw_row(struct table *table, struct panel panel, size_t row)
{
	const struct cell *cells = row ? table->cells + (row - 1) * table->column_count : NULL;
	size_t x = 0;

	if (cells && cells->after_gap)
		end_line(table);
	for (size_t i = 0; i < table->column_count; i++) {
		const struct column *column = &table->columns[i];

		if (is_in(table, panel, i))
			x = draw_cell(table, row, x, column,
			              cells ? &cells[i] : &(struct cell){column->title, .style = STYLE_BOLD});
	}
	end_line(table);
}

void layout_page(struct table *table)
{
	const size_t rows = table->cell_count / table->column_count;

	fit(table);

	const bool panels = table->panel_room > 0;
	for (size_t i = 0; i < table->column_count; i++)
		if (table->columns[i].width > 0 && table->columns[i].kind >= TABLE_WORD)
			shorten_column(table, i);
	for (size_t start = 0; rows > 0 && start < table->column_count;) {
		const struct panel panel =
			panels ? panel_from(table, start) : (struct panel){0, table->column_count};

		if (panels && table->titled)
			end_line(table);
		for (size_t row = table->titled && !panels; row <= rows; row++)
			draw_row(table, panel, row);
		table->titled = true;
		start = panel.end;
	}
	for (size_t i = 0; i < table->cell_count; i++) {
		free(table->cells[i].text);
		free(table->cells[i].prefix);
	}
	table->cell_count = 0;
}
