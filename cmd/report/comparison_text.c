/* The report for a terminal or a log: the verdict, objects, causes and functions, on one screen. */
#include "report/causes.h"
#include "report/comparison_formats.h"
#include "report/prose.h"
#include "view/wording.h"

enum { SMALL_SCREEN = 24, LARGE_SCREEN = 40, OBJECT_LINES = 3, LEAST_CAUSES = 3, LEAST_ROWS = 2 };
/* Two titles with their blank lines, a footer, and the prompt before and after. */
enum { OTHER_LINES = 7 };

/* Returns the columns that it took. */
static size_t put_change(struct out *out, struct pool *pool, const char *label, cg_cost before,
                         cg_cost after)
{
	const char *head =
		pool_format(pool, " %s -> %s  ", grouped(pool, before), grouped(pool, after));
	const char *change = before == after
	                         ? "no change"
	                         : pool_format(pool, "%s (%s)", signed_percent(pool, before, after),
	                                       signed_count(pool, after - before));

	put_styled(out, STYLE_BOLD, label);
	out_string(out, head);
	put_styled(out, style_of(after - before), change);
	return text_width(label) + strlen(head) + strlen(change);
}

static void put_total(struct out *out, const struct comparison *comparison, size_t event)
{
	struct pool *pool = comparison->pool;
	const char *name = event_name(comparison, event), *limits = limits_of(comparison, event);
	const char *root = comparison->root == CG_NONE
	                       ? NULL
	                       : fit_name(pool, cg_function_name(comparison->names, comparison->root),
	                                  room_after(out, 2 * out->width / 3));
	const size_t used =
		put_change(out, pool, root ? pool_format(pool, "%s in %s", name, root) : name,
	               comparison->total[BEFORE][event], comparison->total[AFTER][event]);

	if (comparison->check_count == 0 && event == comparison->lead)
		limits = "no limit set";
	if (limits && strlen(limits) + 2 > room_after(out, VERDICT_WIDTH + used))
		out_format(out, ",\n%*s%s", VERDICT_WIDTH, "", limits);
	else if (limits)
		out_format(out, ", %s", limits);
	out_char(out, '\n');
	if (!root)
		return;
	out_repeat(out, ' ', VERDICT_WIDTH);
	put_change(out, pool, pool_format(pool, "%s outside it", name),
	           comparison->outside[BEFORE][event], comparison->outside[AFTER][event]);
	out_char(out, '\n');
}

/* Returns about how many lines it took. */
static size_t put_head(struct out *out, const struct comparison *comparison)
{
	size_t lines = comparison->event_count * (comparison->root == CG_NONE ? 1 : 2);

	put_verdict(out, verdict_of(comparison));
	put_total(out, comparison, comparison->lead);
	for (size_t event = 0; event < comparison->event_count; event++) {
		if (event == comparison->lead)
			continue;
		out_repeat(out, ' ', VERDICT_WIDTH);
		put_total(out, comparison, event);
	}
	for (size_t i = 0; i < comparison->notes.count; i++) {
		put_note(out, comparison->notes.items[i]);
		lines += 1 + strlen(comparison->notes.items[i]) / room_after(out, VERDICT_WIDTH);
	}
	return lines;
}

/* Under --exact, directories may be all that tells two rows apart. */
static void put_path(struct table *table, const struct comparison *comparison, cg_name name,
                     size_t top)
{
	table_text(table, comparison->request.exact || top > 0 ? cg_name_text(comparison->names, name)
	                                                       : short_path(comparison, name));
}

static size_t put_objects(struct out *out, const struct comparison *comparison, size_t top)
{
	const struct shown_rows shown = objects_to_show(comparison, top ? top : OBJECT_LINES);

	if (shown.count == 0)
		return 0;

	struct table *table = open_change_table(out, comparison->names);
	table_column(table, comparison->root == CG_NONE ? "object" : "object, in the whole run",
	             TABLE_MAIN_PATH);
	for (size_t i = 0; i < shown.count; i++) {
		const struct change_row *row = shown.items[i];

		put_figures(table, comparison->pool, row->before[comparison->lead],
		            row->after[comparison->lead]);
		put_path(table, comparison, cg_function_identity(comparison->names, row->function).object,
		         top);
	}
	table_finish(table);
	return shown.count;
}

static void put_rows(struct out *out, const struct comparison *comparison, struct shown_rows shown,
                     size_t top)
{
	struct table *table = open_change_table(out, comparison->names);

	table_column(table, "limit", TABLE_WORD);
	table_column(
		table, comparison->root == CG_NONE ? "function (self cost)" : "function (self, whole run)",
		TABLE_NAME);
	table_column(table, "file", TABLE_PATH);
	for (size_t i = 0; i < shown.count; i++) {
		const struct change_row *row = shown.items[i];
		const struct cg_identity identity = cg_function_identity(comparison->names, row->function);

		put_figures(table, comparison->pool, row->before[comparison->lead],
		            row->after[comparison->lead]);
		table_style(table, STYLE_BOLD ";" STYLE_RED);
		table_string(table, row->exceeds ? "over" : "");
		table_name(table, identity.name);
		put_path(table, comparison, identity.file, top);
	}
	table_finish(table);
	if (shown.more > 0) {
		put_styled(out, STYLE_DIM,
		           pool_format(comparison->pool, "and %s more; --top N shows them",
		                       grouped(comparison->pool, shown.more)));
		out_char(out, '\n');
	}
}

void comparison_text(struct out *out, const struct comparison *comparison, size_t top, bool brief)
{
	const size_t height = brief || out->height < SMALL_SCREEN ? SMALL_SCREEN
	                      : out->height > LARGE_SCREEN        ? LARGE_SCREEN
	                                                          : out->height;
	const struct causes causes =
		causes_to_show(comparison, top ? top : LEAST_CAUSES + (height - SMALL_SCREEN) / 4, top > 0);

	used += put_objects(out, comparison, top);
	while (top == 0 && out->terminal && causes.count > 1 &&
	       used + causes_text_lines(out, comparison, causes) + LEAST_ROWS > height)
		causes = causes_to_show(comparison, causes.count - 1, false);
	used += causes_text_lines(out, comparison, causes);
	causes_text(out, comparison, causes);

	const size_t room = brief                        ? BRIEF_ROWS
	                    : height > used + LEAST_ROWS ? height - used
	                                                 : LEAST_ROWS;
	const struct shown_rows rows = rows_to_show(comparison, top ? top : room);
	if (comparison->causes->by_line)
		lines_text(out, comparison, top ? top : room);
	else if (rows.count > 0)
		put_rows(out, comparison, rows, top);
}
