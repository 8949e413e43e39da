#include "table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	GAP = 2,
	PAGE_ROWS = 4096, /* aligned together; a longer table widens as it goes */
	LEAST_NAME = 16,
	TIGHT_NAME = 24,
	FAIR_NAME = 40,
	LEAST_PATH = 10,
	FAIR_PATH = 24
};

struct column {
	char *title;
	enum table_kind kind;
	size_t wanted, width; /* a width of 0 leaves the column out */
	bool bare;            /* shows paths without their directories */
};

struct cell {
	char *text, *prefix;
	const char *style;
	bool after_gap;
};

struct table {
	struct out *out;
	const struct cg_names *names;
	bool aligned, titled;
	struct column *columns;
	size_t column_count, next_column;
	struct cell *cells, next_cell;
	size_t cell_count;
};

struct table *table_new(struct out *out, const struct cg_names *names, bool aligned)
{
	struct table *table = cli_allocate(1, sizeof *table);

	*table = (struct table){.out = out, .names = names, .aligned = aligned || out->terminal};
	return table;
}

void table_column(struct table *table, const char *title, enum table_kind kind)
{
	table->columns = cli_grow(table->columns, table->column_count, sizeof *table->columns);
	table->columns[table->column_count++] =
		(struct column){printable(cg_text_of(title)), kind, 0, 0, false};
}

bool table_is_aligned(const struct table *table)
{
	return table->aligned;
}

/* Layout for people */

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

static void print_page(struct table *table)
{
	lay_out(table);
	if (!table->titled && table->cell_count > 0)
		print_row(table, NULL);
	table->titled = true;
	for (size_t i = 0; i < table->cell_count; i += table->column_count)
		print_row(table, table->cells + i);
	table->cell_count = 0;
}

static void hold(struct table *table, struct cg_text text)
{
	table->cells = cli_grow(table->cells, table->cell_count, sizeof *table->cells);
	table->next_cell.text = printable(text);
	table->cells[table->cell_count++] = table->next_cell;
	table->next_cell = (struct cell){0};
	if (table->cell_count == PAGE_ROWS * table->column_count)
		print_page(table);
}

/* Streaming for programs */

static void print_header(struct table *table)
{
	for (size_t i = 0; i < table->column_count; i++)
		out_format(table->out, "%c%s", i ? '\t' : '#', table->columns[i].title);
	out_char(table->out, '\n');
	table->titled = true;
}

/* Whether the cell is to be written at once. If so, end_cell follows it. */
static inline bool begin_cell(struct table *table)
{
	if (!table->aligned && !table->titled)
		print_header(table);
	return !table->aligned;
}

static inline void end_cell(struct table *table)
{
	const bool last = ++table->next_column == table->column_count;

	out_char(table->out, last ? '\n' : '\t');
	table->next_column = last ? 0 : table->next_column;
}

/* Cells */

void table_text(struct table *table, struct cg_text text)
{
	if (!begin_cell(table)) {
		hold(table, text);
		return;
	}
	out_name(table->out, text);
	end_cell(table);
}

void table_string(struct table *table, const char *string)
{
	table_text(table, cg_text_of(string));
}

void table_name(struct table *table, cg_name name)
{
	table_text(table, cg_name_text(table->names, name));
}

static inline void put_number(struct table *table, cg_cost value, bool grouped, bool plus)
{
	char text[GROUPED_SIZE];

	if (begin_cell(table)) {
		out_cost(table->out, value);
		end_cell(table);
	} else {
		hold(table, (struct cg_text){text, grouped ? format_grouped(text, value, plus)
		                                           : cg_format_cost(text, value)});
	}
}

void table_number(struct table *table, cg_cost value)
{
	put_number(table, value, true, false);
}

void table_change(struct table *table, cg_cost value)
{
	put_number(table, value, true, true);
}

void table_label(struct table *table, uint64_t value, bool hex)
{
	char text[CG_NUMBER_SIZE];

	if (hex)
		table_text(table, (struct cg_text){
							  text, (size_t)snprintf(text, sizeof text, "0x%" PRIx64, value)});
	else
		put_number(table, value, false, false);
}

void table_percent(struct table *table, cg_cost part, cg_cost whole)
{
	char text[CG_NUMBER_SIZE];

	if (whole == 0) {
		table_string(table, "-");
	} else if (begin_cell(table)) {
		char *at = out_room(table->out, CG_NUMBER_SIZE);

		table->out->at = at + cg_format_percent(at, part, whole);
		end_cell(table);
	} else {
		if (!table->next_cell.style)
			table_style(table, out_heat(part, whole));
		hold(table, (struct cg_text){text, cg_format_percent(text, part, whole)});
	}
}

void table_quotient(struct table *table, cg_cost value, cg_cost divisor)
{
	char text[GROUPED_SIZE + 3];

	if (divisor == 0) {
		table_string(table, "-");
		return;
	}

	const cg_cost hundredths = (cg_magnitude(cg_scale(value, 200, divisor)) + 1) / 2;
	const bool negative = hundredths != 0 && (value < 0) != (divisor < 0);
	const cg_cost units = cg_scale(hundredths, 1, 100);
	const int32_t decimals = (int32_t)(hundredths - 100 * units);
	char digits[GROUPED_SIZE];
	const size_t size =
		table->aligned ? format_grouped(digits, units, false) : cg_format_cost(digits, units);

	text[0] = '-';
	char *end = mempcpy(text + negative, digits, size);
	if (!table->aligned || units < 1000) {
		*end++ = '.';
		*end++ = (char)('0' + decimals / 10);
		*end++ = (char)('0' + decimals % 10);
	}
	table_text(table, (struct cg_text){text, (size_t)(end - text)});
}

void table_identity_columns(struct table *table)
{
	table_column(table, "function", TABLE_NAME);
	table_column(table, "file", TABLE_PATH);
	table_column(table, "object", TABLE_PATH);
}

void table_identity(struct table *table, cg_function function)
{
	const struct cg_identity identity = cg_function_identity(table->names, function);

	table_name(table, identity.name);
	table_name(table, identity.file);
	table_name(table, identity.object);
}

void table_style(struct table *table, const char *style)
{
	table->next_cell.style = style;
}

void table_prefix(struct table *table, const char *prefix)
{
	if (table->aligned)
		table->next_cell.prefix = printable(cg_text_of(prefix));
}

void table_gap(struct table *table)
{
	table->next_cell.after_gap = true;
}

void table_finish(struct table *table)
{
	if (!begin_cell(table))
		print_page(table);
	for (size_t i = 0; i < table->column_count; i++)
		free(table->columns[i].title);
	free(table->columns);
	free(table->cells);
	free(table);
}
