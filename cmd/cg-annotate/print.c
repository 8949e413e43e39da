/* The report for people: totals, the hottest lines, the functions, and then their code. */
#include <stdlib.h>

#include "annotate.h"
#include "view/wording.h"

enum { LABEL_WIDTH = 10 };

/* In the hottest lines, source needs the room more than a function's name does. */
enum { MOST_NAME = 36, WIDE = 120 };

static const char *event_title(const struct report *report, size_t event)
{
	const struct cg_profile *profile = report->code.after->graph->profile;

	return fit_name(report->pool, cg_name_text(profile->names, profile->events[event]), SIZE_MAX);
}

/* A change is a share of what there was before. */
static cg_cost share_base(const struct report *report, size_t event)
{
	return (report->code.before ? report->code.before : report->code.after)
	    ->graph->share_bases[event];
}

const char *format_costs(const struct report *report, const cg_cost *before, const cg_cost *after)
{
	struct pool *pool = report->pool;
	const char *text = "";

	for (size_t event = 0; event < report->code.after->events; event++) {
		const cg_cost cost = cost_change(before, after, event), base = share_base(report, event);
		char percent[CG_NUMBER_SIZE];

		text = pool_format(pool, "%s%s%s %s", text, event ? ", " : "",
		                   report->code.before ? signed_count(pool, cost) : grouped(pool, cost),
		                   event_title(report, event));
		if (report->percents && base != 0) {
			cg_format_percent(percent, cost, base);
			text = pool_format(pool, "%s (%s%s%%)", text,
			                   report->code.before && cost > 0 ? "+" : "", percent);
		}
	}
	return text;
}

void print_labelled(struct out *out, const char *label, const char *text)
{
	const size_t width = cg_text_ends(cg_text_of(label), ":") ? text_width(label) + 1 : LABEL_WIDTH;

	out_style(out, STYLE_BOLD);
	out_left(out, label, width);
	out_style(out, STYLE_PLAIN);
	put_wrapped(out, width, text);
}

static void print_heading(const struct report *report)
{
	const struct cg_profile *profile = report->code.after->graph->profile;
	const char *command = cg_profile_header(profile, "cmd", ""), *total = "", *unshown = "";
	struct pool *pool = report->pool;
	struct out *out = report->out;

	for (size_t event = 0; event < report->code.after->events; event++)
		total = pool_format(pool, "%s%s%s %s", total, event ? ", " : "",
		                    grouped(pool, profile->total[event]), event_title(report, event));
	for (size_t i = 0; i < report->unshown_events.count; i++)
		unshown = pool_format(pool, "%s%s ", unshown, report->unshown_events.items[i]);
	if (command && *command)
		print_labelled(out, "Command", command);
	print_labelled(out, "Total", total);
	if (report->code.before)
		print_labelled(
			out, "Change",
			format_costs(report, report->code.before->graph->profile->total, profile->total));
	if (has_filters(report->cli))
		print_labelled(
			out, "Selected",
			format_costs(report, report->sides[BEFORE].total, report->sides[AFTER].total));
	if (*unshown)
		print_labelled(out, "Not shown", pool_format(pool, "%s(--show=all)", unshown));
}

/* Such as "Functions 3 of 120, by self Ir". */
static void print_caption(const struct report *report, const char *label, size_t count, size_t all,
                          bool inclusive)
{
	struct pool *pool = report->pool;

	out_char(report->out, '\n');
	print_labelled(report->out, label,
	               pool_format(pool, "%s of %s, by %s%s %s", grouped(pool, count),
	                           grouped(pool, all), report->code.before ? "change in " : "",
	                           inclusive ? "inclusive" : "self",
	                           event_title(report, report->code.after->key)));
}

/* Each event has its cost and a percentage, or with a BEFORE its cost and its change. */
static struct table *cost_table(const struct report *report)
{
	struct table *table = table_new(report->out, report->cli->names, true);

	if (!report->code.before)
		sheet_cost_columns(report->code.after, table);
	for (size_t event = 0; report->code.before && event < report->code.after->events; event++) {
		table_column(table, event_title(report, event), TABLE_NUMBER);
		table_column(table, "change", TABLE_NUMBER);
	}
	return table;
}

static void add_costs(const struct report *report, struct table *table, const cg_cost *before,
                      const cg_cost *after)
{
	if (!report->code.before)
		sheet_costs(report->code.after, table, after, 0);
	for (size_t event = 0; report->code.before && event < report->code.after->events; event++) {
		const cg_cost change = cost_change(before, after, event);

		table_number(table, after ? after[event] : 0);
		table_style(table, style_of(change));
		table_change(table, change);
	}
}

/* Lines */

/* Without a column for functions, a line that has no text shows its function there. */
static void add_hot_line(const struct report *report, struct table *table,
                         const struct listing_row *row, bool has_functions)
{
	const struct cg_text name = cg_function_name(report->cli->names, row->function);
	const char *function = fit_name(report->pool, name, MOST_NAME);

	add_costs(report, table, row->before.costs, row->after.costs);
	table_string(table, pool_own(report->pool, place_of(report, row), free));
	if (has_functions)
		table_string(table, function);
	if (row->text.bytes || row->gone || !has_functions)
		table_prefix(table, mark_of(report, row));
	if (row->text.bytes)
		table_code(table, cg_text_trim(row->text));
	else if (has_functions)
		table_string(table, row->gone ? ABSENT_LINE : "");
	else
		table_string(table, pool_format(report->pool, "(in %s)", function));
}

static void print_hottest(const struct report *report)
{
	const cg_cost *before = report->lineless[BEFORE], *after = report->lineless[AFTER];
	const size_t key = report->code.after->key;
	const bool has_functions = report->out->width == 0 || report->out->width >= WIDE;

	print_caption(report, "Lines", report->hottest.count, report->line_count, false);
	if (out_heat(cost_change(before, after, key), share_base(report, key)))
		print_labelled(report->out, "No line", format_costs(report, before, after));

	struct table *table = cost_table(report);
	table_column(table, "where", TABLE_SITE);
	if (has_functions)
		table_column(table, "function", TABLE_NAME);
	table_column(table, "source", TABLE_TEXT);
	for (size_t i = 0; i < report->hottest.count; i++)
		add_hot_line(report, table, &report->hottest.rows[i], has_functions);
	table_finish(table);
}

/* Functions */

static void print_blocks(const struct report *report)
{
	struct table *table = sheet_table(report->code.after);
	struct block block = {.most = SIZE_MAX, .by_self = !report->inclusive};

	for (enum direction side = CALLERS; side < DIRECTIONS; side++)
		block.sides[side] = report->tree[side] ? &report->neighbours[side] : NULL;
	for (size_t i = 0; i < report->listed_count; i++) {
		const struct function *function = listed_function(report, i);

		sheet_block(report->code.after, table, &block, function->nodes[AFTER],
		            function_costs(report, function, AFTER, false));
	}
	table_finish(table);
}

static void print_list(const struct report *report)
{
	const struct sheet *sheet = report->code.after;
	const struct cg_graph *graph = sheet->graph;
	struct table *table = sheet_table(sheet);
	uint32_t *members = cli_allocate(graph->cycle_count, sizeof *members); /* one each, plus one */

	for (size_t i = 0; i < report->listed_count; i++) {
		const struct function *function = listed_function(report, i);
		const uint32_t node = function->nodes[AFTER];
		const struct cg_node *own = &graph->nodes[node];
		const uint32_t flags = report->inclusive ? own->flags : 0;

		sheet_row(sheet, table, function_costs(report, function, AFTER, report->inclusive),
		          own->calls, (struct subject){.node = node, flags});
		if (flags & CG_IN_CYCLE)
			members[own->cycle] = node + 1;
	}
	for (uint32_t cycle = 0; cycle < graph->cycle_count; cycle++)
		if (members[cycle] != 0)
			sheet_cycle(sheet, table, members[cycle] - 1, NULL);
	table_finish(table);
}

static void add_change(const struct report *report, struct table *table,
                       const struct function *function)
{
	const cg_cost *before = function_costs(report, function, BEFORE, report->inclusive);
	const cg_cost *after = function_costs(report, function, AFTER, report->inclusive);
	const size_t side = after ? AFTER : BEFORE;
	const struct sheet *sheet = &report->sides[side].sheet;
	const uint32_t node = function->nodes[side];

	add_costs(report, table, before, after);
	table_string(table, !before ? "new" : !after ? "gone" : "");
	sheet_subject(
		sheet, table,
		(struct subject){.node = node, report->inclusive ? sheet->graph->nodes[node].flags : 0});
}

static void print_changes(const struct report *report)
{
	struct table *table = cost_table(report);

	table_column(table, "", TABLE_WORD);
	sheet_subject_columns(report->code.after, table);
	for (size_t i = 0; i < report->listed_count; i++)
		add_change(report, table, listed_function(report, i));
	table_finish(table);
}

void print_report(const struct report *report)
{
	print_heading(report);
	warn_of_newer(report);
	if (report->hottest.count > 0)
		print_hottest(report);
	print_caption(report, "Functions", report->listed_count, report->function_count,
	              report->inclusive);
	if (report->code.before)
		print_changes(report);
	else if (report->tree[CALLERS] || report->tree[CALLEES])
		print_blocks(report);
	else
		print_list(report);
	if (report->assembly)
		print_assembly(report);
	if (report->files.count > 0)
		print_sources(report);
}
