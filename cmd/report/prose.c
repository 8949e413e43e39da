#include "report/prose.h"

#include <stdlib.h>

#include "view/wording.h"

enum { LEAST_NAME = 12 };

void put_styled(struct out *out, const char *style, const char *text)
{
	out_style(out, style);
	out_name(out, cg_text_of(text));
	out_style(out, style ? STYLE_PLAIN : NULL);
}

const char *style_of(cg_cost change)
{
	return change > 0 ? STYLE_RED : change < 0 ? STYLE_GREEN : NULL;
}

size_t room_after(const struct out *out, size_t used)
{
	if (out->width == 0)
		return SIZE_MAX / 2;
	return out->width > used + LEAST_NAME ? out->width - used : LEAST_NAME;
}

void put_wrapped(struct out *out, size_t indent, const char *text)
{
	const size_t room = room_after(out, indent);
	char *whole = printable(cg_text_of(text));

	for (const char *rest = whole; *rest;) {
		const char *blank = strlen(rest) > room ? memrchr(rest, ' ', room + 1) : NULL;
		const size_t size = blank ? (size_t)(blank - rest) : strlen(rest);

		out_bytes(out, rest, size);
		out_char(out, '\n');
		rest += size + (blank != NULL);
		out_repeat(out, ' ', *rest ? indent : 0);
	}
	free(whole);
}

void put_verdict(struct out *out, const char *verdict)
{
	put_styled(out,
	           strcmp(verdict, "INFO") == 0   ? STYLE_BOLD
	           : strcmp(verdict, "PASS") == 0 ? STYLE_BOLD ";" STYLE_GREEN
	                                          : STYLE_BOLD ";" STYLE_RED,
	           verdict);
	out_repeat(out, ' ', VERDICT_WIDTH - strlen(verdict));
}

void put_note(struct out *out, const char *note)
{
	put_styled(out, STYLE_YELLOW, "note: ");
	put_wrapped(out, VERDICT_WIDTH, note);
}

struct table *open_change_table(struct out *out, const struct cg_names *names)
{
	struct table *table = table_new(out, names, true);

	out_char(out, '\n');
	table_column(table, "change", TABLE_NUMBER);
	table_column(table, "%", TABLE_NUMBER);
	table_column(table, "before", TABLE_SPARE);
	table_column(table, "after", TABLE_SPARE);
	return table;
}

void put_figures(struct table *table, struct pool *pool, cg_cost before, cg_cost after)
{
	table_style(table, style_of(after - before));
	table_change(table, after - before);
	table_string(table, row_percent(pool, before, after));
	table_number(table, before);
	table_number(table, after);
}
