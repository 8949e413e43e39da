/* The report for a pull request. */
#include "report/causes.h"
#include "report/comparison_formats.h"
#include "view/wording.h"

enum { OBJECT_LINES = 5, CAUSE_LINES = 5, ROW_LINES = 10 };

static const char *function_code(struct page *page, const struct comparison *comparison,
                                 cg_function function)
{
	return page_code(page, cg_function_name(comparison->names, function), MARKDOWN_NAME_WIDTH);
}

static const char *path_code(struct page *page, const struct comparison *comparison, cg_name path)
{
	return page_code(page, short_path(comparison, path), MARKDOWN_NAME_WIDTH);
}

static const char *row_figures(struct page *page, const struct comparison *comparison,
                               const struct change_row *row)
{
	return page_figures(page, row->before[comparison->lead], row->after[comparison->lead]);
}

static void put_totals(struct page *page, const struct comparison *comparison)
{
	const bool rooted = comparison->root != CG_NONE;

	page_titles(page, "Event", " Limit |");
	for (size_t event = 0; event < comparison->event_count; event++) {
		const char *name = page_name(page, event_name(comparison, event));
		const char *limits = limits_of(comparison, event);

		page_put(
			page, "| %s%s%s | %s | %s |\n", name, rooted ? " in " : "",
			rooted ? function_code(page, comparison, comparison->root) : "",
			page_figures(page, comparison->total[BEFORE][event], comparison->total[AFTER][event]),
			limits ? limits : "none");
		if (rooted)
			page_put(page, "| %s outside it | %s | |\n", name,
			         page_figures(page, comparison->outside[BEFORE][event],
			                      comparison->outside[AFTER][event]));
	}
}

static void put_objects(struct page *page, const struct comparison *comparison,
                        struct shown_rows shown)
{
	if (shown.count > 0)
		page_titles(page, "Object", "");
	for (size_t i = 0; i < shown.count && !page->full; i++) {
		const cg_name object =
			cg_function_identity(comparison->names, shown.items[i]->function).object;

		page_put(page, "| %s | %s |\n", path_code(page, comparison, object),
		         row_figures(page, comparison, shown.items[i]));
	}
}

static void put_rows(struct page *page, const struct comparison *comparison,
                     struct shown_rows shown)
{
	if (shown.count > 0)
		page_titles(page, "Function (self cost)", " File |");
	for (size_t i = 0; i < shown.count && !page->full; i++) {
		const struct change_row *row = shown.items[i];

		page_put(page, "| %s%s | %s | %s |\n", function_code(page, comparison, row->function),
		         row->exceeds ? " **over the limit**" : "", row_figures(page, comparison, row),
		         path_code(page, comparison,
		                   cg_function_identity(comparison->names, row->function).file));
	}
	if (shown.more > 0)
		page_put(page, "\nAnd %s more.\n", grouped(page->pool, shown.more));
}

void comparison_markdown(struct page *page, const struct comparison *comparison, size_t top,
                         bool brief, const char *title)
{
	const size_t lead = comparison->lead, rows = brief ? BRIEF_ROWS : ROW_LINES;

	page_put(page, "%s %s: %s %s\n", title, verdict_of(comparison),
	         page_name(page, event_name(comparison, lead)),
	         signed_percent(page->pool, comparison->total[BEFORE][lead],
	                        comparison->total[AFTER][lead]));
	for (size_t i = 0; i < comparison->notes.count; i++)
		page_note(page, "**Note**", comparison->notes.items[i]);
	put_totals(page, comparison);
	put_objects(page, comparison, objects_to_show(comparison, top ? top : OBJECT_LINES));
	causes_markdown(page, comparison, causes_to_show(comparison, top ? top : CAUSE_LINES, top > 0));
	if (comparison->causes->by_line)
		lines_markdown(page, comparison, top ? top : rows);
	else
		put_rows(page, comparison, rows_to_show(comparison, top ? top : rows));
}
