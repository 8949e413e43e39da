#include "print/layout.h"

#include <stdlib.h>

enum { GAP = 2, LEAST_NAME = 16, TIGHT_NAME = 24, FAIR_NAME = 40, LEAST_PATH = 10, FAIR_PATH = 24 };

static const char *shown_text(const struct column *column, const struct cell *cell)
{
	return column->bare ? base_name(cg_text_of(cell->text)).bytes : cell->text;
}

static void measure(struct table *table, size_t index)
{
	struct column *column = &table->columns[index];

	for (size_t i = index; i < table->cell_count; i += table->column_count) {
		const struct cell *cell = &table->cells[i];
		const size_t width =
			text_width(shown_text(column, cell)) + (cell->prefix ? text_width(cell->prefix) : 0);

		column->wanted = width > column->wanted ? width : column->wanted;
	}
	column->width = column->wanted;
	if (column->wanted > 0 && text_width(column->title) > column->wanted)
		column->width = text_width(column->title);
}

static size_t excess(const struct table *table)
{
	size_t total = 0;

	for (size_t i = 0; i < table->column_count; i++)
		total += table->columns[i].width ? table->columns[i].width + GAP : 0;
	return table->out->width && total > table->out->width + GAP ? total - GAP - table->out->width
	                                                            : 0;
}

static bool is_subject(const struct column *column)
{
	return column->kind == TABLE_NAME || column->kind == TABLE_MAIN_PATH;
}

/* Narrows the widest columns of a kind, but not below `least`, until the table fits. */
static void narrow(struct table *table, enum table_kind kind, size_t least)
{
	while (excess(table) > 0) {
		struct column *widest = NULL;

		for (size_t i = 0; i < table->column_count; i++) {
			struct column *column = &table->columns[i];
			const bool of_kind = kind == TABLE_NAME ? is_subject(column) : column->kind == kind;

			if (of_kind && column->width > least && (!widest || column->width > widest->width))
				widest = column;
		}
		if (!widest)
			return;
		widest->width = widest->width > table->out->width ? table->out->width : widest->width - 1;
	}
}

static void leave_out(struct table *table, enum table_kind kind)
{
	for (size_t i = table->column_count; i-- > 0 && excess(table) > 0;)
		if (table->columns[i].kind == kind)
			table->columns[i].width = 0;
}

/* Gives names the room that a column left behind. */
static void use_slack(struct table *table)
{
	for (size_t i = 0; i < table->column_count; i++) {
		struct column *column = &table->columns[i];
		const size_t width = column->width;

		if (!is_subject(column) || width >= column->wanted)
			continue;
		column->width = column->wanted;
		column->width -=
			excess(table) < column->wanted - width ? excess(table) : column->wanted - width;
	}
}

static void lay_out(struct table *table)
{
	for (size_t i = 0; i < table->column_count; i++)
		measure(table, i);
	for (size_t i = table->column_count; i-- > 0 && excess(table) > 0;) {
		if (table->columns[i].kind == TABLE_PATH && !table->columns[i].bare) {
			table->columns[i].bare = true;
			table->columns[i].wanted = 0;
			measure(table, i);
		}
	}
	narrow(table, TABLE_PATH, FAIR_PATH);
	narrow(table, TABLE_NAME, FAIR_NAME);
	narrow(table, TABLE_PATH, LEAST_PATH);
	leave_out(table, TABLE_PATH);
	narrow(table, TABLE_NAME, TIGHT_NAME);
	leave_out(table, TABLE_SPARE);
	narrow(table, TABLE_NAME, LEAST_NAME);
	leave_out(table, TABLE_DERIVED);
	use_slack(table);
}

/* `owed` counts the blanks before the next text, so that no line ends in any. */
static void print_cell(struct table *table, const struct column *column, const struct cell *cell,
                       char *text, size_t *owed)
{
	const char *prefix = cell->prefix ? cell->prefix : "";
	const size_t indent = text_width(prefix);
	const size_t room =
		column->width > indent + LEAST_PATH || indent == 0 ? column->width - indent : LEAST_PATH;

	if (column->kind == TABLE_NAME)
		shorten_name(text, room);
	else if (column->kind >= TABLE_PATH)
		shorten_path(text, room);

	const size_t width = indent + text_width(text);
	const size_t padding = column->width > width ? column->width - width : 0;
	*owed += column->kind <= TABLE_SPARE ? padding : 0;
	if (width > 0) {
		const char *style = cell->style || column->kind != TABLE_PATH ? cell->style : STYLE_DIM;

		out_repeat(table->out, ' ', *owed);
		out_string(table->out, prefix);
		out_style(table->out, style);
		out_string(table->out, text);
		out_style(table->out, style ? STYLE_PLAIN : NULL);
		*owed = 0;
	}
	*owed += GAP + (column->kind <= TABLE_SPARE ? 0 : padding);
}

/* The titles, if `cells` is NULL. */
static void print_row(struct table *table, struct cell *cells)
{
	size_t owed = 0;

	if (cells && cells[0].after_gap)
		out_char(table->out, '\n');
	for (size_t i = 0; i < table->column_count; i++) {
		const struct column *column = &table->columns[i];
		const struct cell cell =
			cells ? cells[i] : (struct cell){column->title, .style = STYLE_BOLD};

		if (column->width > 0)
			print_cell(table, column, &cell, cell.text + (shown_text(column, &cell) - cell.text),
			           &owed);
		if (cells) {
			free(cell.text);
			free(cell.prefix);
		}
	}
	out_char(table->out, '\n');
}

void layout_page(struct table *table)
{
	lay_out(table);
	if (!table->titled && table->cell_count > 0)
		print_row(table, NULL);
	table->titled = true;
	for (size_t i = 0; i < table->cell_count; i += table->column_count)
		print_row(table, table->cells + i);
	table->cell_count = 0;
}
