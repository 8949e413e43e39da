/* Source lines in a comparison's report: its rows under --by line, and the sites of its causes. */
#include <stdlib.h>

#include "report/causes.h"
#include "report/comparison_formats.h"
#include "report/prose.h"
#include "view/wording.h"

/* A longer line is generated, and is not for reading. */
enum { LONGEST_QUOTE = 500 };

const char *fit_source(struct pool *pool, const struct site *site, size_t width)
{
	const size_t size = site->text.size < LONGEST_QUOTE ? site->text.size : LONGEST_QUOTE;
	char *line = pool_allocate(pool, size + 1, 1);

	for (size_t i = 0; i < size; i++)
		line[i] = (char)(site->text.bytes[i] == '\t' ? ' ' : site->text.bytes[i]);
	line = pool_own(pool, printable((struct cg_text){line, size}), free);
	shorten_text(line, width);
	return line;
}

void json_site(struct json *json, const struct site *site)
{
	json_name(json, "file", site->file);
	json_number(json, "line", site->line);
	if (site->edited)
		json_bool(json, "edited", true);
	if (site->kind == SITE_GUESS)
		json_bool(json, "guess", true);
	if (site->removed)
		json_bool(json, "removed", true);
	if (site->only_before)
		json_string(json, "side", "before");
	if (site->text.bytes)
		json_text(json, "text", site->text);
}

/* Rows that changed only in other events come last, and are shown under --all. */
static size_t lines_to_show(const struct comparison *comparison)
{
	const struct line_change *lines = comparison->causes->lines;
	size_t count = comparison->causes->line_count;

	while (!comparison->request.all && count > 0 &&
	       lines[count - 1].before[comparison->lead] == lines[count - 1].after[comparison->lead])
		count--;
	return count;
}

void lines_text(struct out *out, const struct comparison *comparison, size_t most)
{
	const size_t count = lines_to_show(comparison);
	struct pool *pool = comparison->pool;

	if (count == 0)
		return;

	struct table *table = open_change_table(out, comparison->names);
	table_column(table, "line (self cost)", TABLE_SITE);
	table_column(table, "", TABLE_WORD);
	table_column(table, "source", TABLE_TEXT);
	for (size_t i = 0; i < count && i < most; i++) {
		const struct line_change *row = &comparison->causes->lines[i];

		put_figures(table, pool, row->before[comparison->lead], row->after[comparison->lead]);
		table_string(table, site_place(comparison, &row->site));
		table_string(table, site_remark(comparison, &row->site));
		table_string(table, fit_source(pool, &row->site, SIZE_MAX));
	}
	table_finish(table);
	if (count > most) {
		put_styled(
			out, STYLE_DIM,
			pool_format(pool, "and %s more; --top N shows them", grouped(pool, count - most)));
		out_char(out, '\n');
	}
}

void lines_markdown(struct page *page, const struct comparison *comparison, size_t most)
{
	const size_t count = lines_to_show(comparison);

	if (count > 0)
		page_titles(page, "Line (self cost)", " Source |");
	for (size_t i = 0; i < count && i < most && !page->full; i++) {
		const struct line_change *row = &comparison->causes->lines[i];

		page_put(page, "| %s %s | %s | %s |\n", page_name(page, site_place(comparison, &row->site)),
		         site_remark(comparison, &row->site),
		         page_figures(page, row->before[comparison->lead], row->after[comparison->lead]),
		         page_name(page, fit_source(page->pool, &row->site, MARKDOWN_NAME_WIDTH)));
	}
	if (count > most)
		page_put(page, "\nAnd %s more.\n", grouped(page->pool, count - most));
}

void lines_json(struct json *json, const struct comparison *comparison)
{
	json_open(json, "rows", '[');
	for (size_t i = 0; i < comparison->causes->line_count; i++) {
		const struct line_change *row = &comparison->causes->lines[i];

		json_open_row(json);
		json_site(json, &row->site);
		json_changes(json, "self", comparison, row->before, row->after);
		json_close(json, '}');
	}
	json_close(json, ']');
}
