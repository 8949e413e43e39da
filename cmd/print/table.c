#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "print/layout.h"

enum { PAGE_ROWS = 4096 }; /* aligned together; a longer table widens as it goes */

struct table *table_new(struct out *out, const struct cg_names *names, bool aligned)
{
	struct table *table = cli_allocate(1, sizeof *table);

	*table = (struct table){out, {out->width}, names, .aligned = aligned || out->aligned};
	return table;
}

struct table *table_on_canvas(const struct cg_names *names, struct canvas canvas)
{
	struct table *table = cli_allocate(1, sizeof *table);

	*table = (struct table){NULL, canvas, names, .aligned = true};
	return table;
}

void table_column(struct table *table, const char *title, enum table_kind kind)
{
	table->columns = cli_grow(table->columns, table->column_count, sizeof *table->columns);
	table->columns[table->column_count++] = (struct column){printable(cg_text_of(title)), kind};
}

void table_least(struct table *table, size_t width)
{
	table->columns[table->column_count - 1].least = width;
}

bool table_is_aligned(const struct table *table)
{
	return table->aligned;
}

static void hold(struct table *table, struct cg_text text)
{
	table->cells = cli_grow(table->cells, table->cell_count, sizeof *table->cells);
	table->next_cell.text = printable(text);
	table->cells[table->cell_count++] = table->next_cell;
	table->next_cell = (struct cell){0};
	if (table->out && table->cell_count == PAGE_ROWS * table->column_count)
		layout_page(table);
}

/* Streaming for programs */

static void print_header(struct table *table)
{
	for (size_t i = 0; i < table->column_count; i++) {
		out_char(table->out, i ? '\t' : '#');
		out_cell(table->out, cg_text_of(table->columns[i].title));
	}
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
	if (table->columns[table->next_column].kind >= TABLE_WORD)
		out_cell(table->out, text);
	else
		out_name(table->out, text);
	end_cell(table);
}

void table_string(struct table *table, const char *string)
{
	table_text(table, cg_text_of(string));
}

void table_code(struct table *table, struct cg_text code)
{
	char *expanded = table->aligned ? printable_code(code) : NULL;

	table_text(table, expanded ? cg_text_of(expanded) : code);
	free(expanded);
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
		layout_page(table);
	for (size_t i = 0; i < table->column_count; i++)
		free(table->columns[i].title);
	free(table->columns);
	free(table->cells);
	free(table);
}
