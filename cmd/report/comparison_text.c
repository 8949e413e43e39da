/* The report for a terminal or a log: the verdict, objects, causes and functions, on one screen. */
#include "report/causes.h"
#include "report/comparison_formats.h"
#include "report/prose.h"
#include "view/wording.h"

enum { SMALL_SCREEN = 24, LOG_LINES = 30, LARGE_SCREEN = 40 };
enum { OBJECT_LINES = 3, SCREEN_CAUSES = 5, LEAST_ROWS = 2 };
/* Two titles with their blank lines, a footer, and the prompt. */
enum { OTHER_LINES = 6 };
/* Rows by line were asked for, so they are worth more than the screen. */
enum { LEAST_LINES = 10 };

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

/* As many as leave room for the fewest rows, but at least one. */
static struct causes causes_that_fit(const struct out *out, const struct comparison *comparison,
                                     size_t room)
{
	for (size_t most = SCREEN_CAUSES;; most--) {
		const struct causes causes = causes_to_show(comparison, most, false);

		if (most == 1 || causes_text_lines(out, comparison, causes) + LEAST_ROWS <= room)
			return causes;
	}
}

static size_t room_left(size_t room, size_t used)
{
	return room > used ? room - used : 0;
}

void comparison_text(struct out *out, const struct comparison *comparison, size_t top, bool brief)
{
	size_t room = out->height == 0 || brief    ? LOG_LINES
	              : out->height < SMALL_SCREEN ? SMALL_SCREEN
	              : out->height > LARGE_SCREEN ? LARGE_SCREEN
	                                           : out->height;

	room = room_left(room, OTHER_LINES + put_head(out, comparison));
	room = room_left(room, put_objects(out, comparison, top));

	const struct causes causes =
		top ? causes_to_show(comparison, top, true) : causes_that_fit(out, comparison, room);
	causes_text(out, comparison, causes);
	room = room_left(room, causes_text_lines(out, comparison, causes));

	const size_t most = top                          ? top
	                    : room < LEAST_ROWS          ? LEAST_ROWS
	                    : brief && room > BRIEF_ROWS ? BRIEF_ROWS
	                                                 : room;
	const struct shown_rows rows = rows_to_show(comparison, most);
	if (comparison->causes->by_line)
		lines_text(out, comparison, top || most > LEAST_LINES ? most : LEAST_LINES);
	else if (rows.count > 0)
		put_rows(out, comparison, rows, top);
}
