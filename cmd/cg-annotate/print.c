/* The report for people: totals, functions, sources, and last what could not be shown. */
#include <stdlib.h>

#include "annotate.h"

static void put_grouped(struct out *out, cg_cost value)
{
	char text[GROUPED_SIZE];

	out_bytes(out, text, format_grouped(text, value, false));
}

/* Such as "1,200 Ir (5.00%), 30 Dr (2.50%)". */
static void put_costs(const struct sheet *sheet, const cg_cost *costs, bool percents)
{
	const struct cg_profile *profile = sheet->graph->profile;
	char percent[CG_NUMBER_SIZE];

	for (size_t event = 0; event < sheet->events; event++) {
		out_string(sheet->out, event ? ", " : "");
		put_grouped(sheet->out, costs[event]);
		out_char(sheet->out, ' ');
		out_name(sheet->out, cg_name_text(profile->names, profile->events[event]));
		if (percents && profile->total[event] != 0) {
			cg_format_percent(percent, costs[event], profile->total[event]);
			out_format(sheet->out, " (%s%%)", percent);
		}
	}
}

static void put_label(struct out *out, const char *label)
{
	out_style(out, STYLE_BOLD);
	out_format(out, "%-10s", label);
	out_style(out, STYLE_PLAIN);
}

static void print_heading(const struct report *report)
{
	const struct sheet *sheet = &report->sheet;
	const struct cg_profile *profile = sheet->graph->profile;
	struct out *out = sheet->out;

	for (size_t i = 0; i < profile->header_count; i++) {
		if (cg_text_is(profile->headers[i].key, "cmd")) {
			put_label(out, "Command");
			out_name(out, profile->headers[i].value);
			out_char(out, '\n');
		}
	}
	put_label(out, "Total");
	put_costs(sheet, profile->total, false);
	out_char(out, '\n');
	if (cli_has_selects(sheet->cli) || cli_has_excludes(sheet->cli)) {
		put_label(out, "Selected");
		put_costs(sheet, report->total, sheet->percents);
		out_char(out, '\n');
	}
	if (report->others.count > 0)
		put_label(out, "Not shown");
	for (size_t i = 0; i < report->others.count; i++) {
		out_name(out, cg_text_of(report->others.items[i]));
		out_string(out, i + 1 < report->others.count ? " " : " (--show=all)\n");
	}
}

/* Functions */

static void print_blocks(const struct report *report)
{
	struct table *table = sheet_table(&report->sheet);
	struct block block = {.most = SIZE_MAX, .by_self = !report->inclusive};

	for (enum direction side = CALLERS; side < DIRECTIONS; side++)
		block.sides[side] = report->sides[side] ? &report->neighbours[side] : NULL;
	for (size_t i = 0; i < report->shown_count; i++)
		sheet_block(&report->sheet, table, &block, report->functions[i].item,
		            kept_self(report, report->functions[i].item));
	table_finish(table);
}

static void print_rows(const struct report *report)
{
	const struct sheet *sheet = &report->sheet;
	const struct cg_graph *graph = sheet->graph;
	struct table *table = sheet_table(sheet);
	uint32_t *members = cli_allocate(graph->cycle_count, sizeof *members); /* one each, plus one */

	for (size_t i = 0; i < report->shown_count; i++) {
		const uint32_t node = report->functions[i].item;
		const struct cg_node *own = &graph->nodes[node];
		const uint32_t flags = report->inclusive ? own->flags : 0;

		sheet_row(sheet, table,
		          report->inclusive ? inclusive_of(sheet, node) : kept_self(report, node),
		          own->calls, (struct subject){.node = node, flags});
		if (flags & CG_IN_CYCLE)
			members[own->cycle] = node + 1;
	}
	for (uint32_t cycle = 0; cycle < graph->cycle_count; cycle++)
		if (members[cycle] != 0)
			sheet_cycle(sheet, table, members[cycle] - 1, NULL);
	table_finish(table);
}

static void print_functions(const struct report *report)
{
	struct out *out = report->sheet.out;

	put_label(out, "Functions");
	put_grouped(out, report->shown_count);
	out_string(out, " of ");
	put_grouped(out, report->function_count);
	out_format(out, ", by %s ", report->inclusive ? "inclusive" : "self");
	out_name(out, cg_name_text(report->sheet.cli->names,
	                           report->sheet.graph->profile->events[report->sheet.key]));
	out_string(out, report->shown_count > 0 ? "\n\n" : "\n");
	if (report->sides[CALLERS] || report->sides[CALLEES])
		print_blocks(report);
	else
		print_rows(report);
}

/* Sources */

static void warn_if(struct out *out, bool condition, const char *warning)
{
	if (!condition)
		return;
	out_style(out, STYLE_YELLOW);
	out_format(out, "   warning: %s", warning);
	out_style(out, STYLE_PLAIN);
	out_char(out, '\n');
}

static void print_source(const struct report *report, const struct source *source,
                         const struct text *text)
{
	struct out *out = report->sheet.out;
	const struct cg_text name = cg_name_text(report->sheet.cli->names, source->name);
	const char *path = shown_path(report, source);

	out_char(out, '\n');
	out_style(out, STYLE_BOLD);
	out_string(out, "-- ");
	out_name(out, cg_text_of(path));
	out_style(out, STYLE_PLAIN);
	out_string(out, ": ");
	put_costs(&report->sheet, source->self, report->sheet.percents);
	out_char(out, '\n');
	if (!cg_text_is(name, path) && !cg_text_is(name, source->path)) {
		out_string(out, "   recorded as ");
		out_name(out, name);
		out_char(out, '\n');
	}
	warn_if(out, is_newer(report, source), "newer than the profile, so lines may have moved");
	warn_if(out, is_short(source, text), "the profile has lines past the end of this file");
	warn_if(out, source->shared, "another of the profile's files leads here too");
	print_listing(report, source, text);
}

static const char *excuse(const struct source *source)
{
	switch (source->status) {
	case SOURCE_OUTSIDE:
		return "needs -I";
	case SOURCE_MISSING:
		return "missing";
	case SOURCE_UNNAMED:
		return "no debug information";
	default:
		return source->problem;
	}
}

/* Whether a file is not worth a row: it is missing, cheap in every event, and not asked for. */
static bool is_minor(const struct sheet *sheet, const struct source *source)
{
	const struct cli_share least = {5, 1000};

	for (size_t event = 0; event < sheet->events; event++)
		if (source->self[event] != 0 && cli_compare_share(cg_magnitude(source->self[event]), least,
		                                                  sheet->graph->profile->total[event]) >= 0)
			return false;
	return source->status == SOURCE_MISSING && !source->operand;
}

static void add_unshown(const struct report *report, struct table *table)
{
	const struct sheet *sheet = &report->sheet;
	cg_cost rest[CG_MAX_EVENTS] = {0};
	size_t minor = 0;

	for (size_t i = 0; i < report->chosen_count; i++)
		minor += is_minor(sheet, chosen_source(report, i));
	for (size_t i = 0; i < report->chosen_count; i++) {
		const struct source *source = chosen_source(report, i);

		if (minor > 1 && is_minor(sheet, source)) {
			cg_add_costs(rest, source->self, sheet->events);
		} else if (source->status != SOURCE_FOUND) {
			sheet_costs(sheet, table, source->self, 0);
			table_string(table, excuse(source));
			table_name(table, source->name);
		}
	}
	if (minor > 1) {
		sheet_costs(sheet, table, rest, 0);
		table_string(table, "missing");
		table_string(table, cli_format("(%zu files, each under 0.5%%)", minor));
	}
}

static void print_unshown(const struct report *report)
{
	const struct sheet *sheet = &report->sheet;
	struct table *table = table_new(sheet->out, sheet->cli->names, true);

	out_char(sheet->out, '\n');
	out_style(sheet->out, STYLE_BOLD);
	out_string(sheet->out, "-- Not annotated");
	out_style(sheet->out, STYLE_PLAIN);
	out_char(sheet->out, '\n');
	sheet_cost_columns(sheet, table);
	table_column(table, "why", TABLE_WORD);
	table_column(table, "file", TABLE_MAIN_PATH);
	add_unshown(report, table);
	table_finish(table);
}

static void print_advice(const struct report *report)
{
	struct out *out = report->sheet.out;
	const struct cli_list includes = wanted_includes(report);
	bool missing = false;

	for (size_t i = 0; i < report->chosen_count; i++)
		missing |= chosen_source(report, i)->status == SOURCE_MISSING;
	if (missing)
		out_string(out, "Missing files are looked for under each directory given with -I.\n");
	if (includes.count == 0)
		return;
	out_string(out, "To show those outside the current directory, add:\n ");
	for (size_t i = 0; i < includes.count; i++) {
		out_string(out, " -I ");
		out_name(out, cg_text_of(shell_word(includes.items[i])));
	}
	out_char(out, '\n');
}

static void print_sources(const struct report *report)
{
	const struct sheet *sheet = &report->sheet;
	cg_cost annotated[CG_MAX_EVENTS] = {0};
	size_t count = 0;

	for (size_t i = 0; i < report->chosen_count; i++) {
		struct source *source = chosen_source(report, i);
		struct text text = read_text(source);

		if (source->status == SOURCE_FOUND) {
			print_source(report, source, &text);
			cg_add_costs(annotated, source->self, sheet->events);
			count++;
		}
		free(text.bytes);
	}
	if (count < report->chosen_count)
		print_unshown(report);
	out_char(sheet->out, '\n');
	put_label(sheet->out, "Annotated");
	put_costs(sheet, annotated, sheet->percents);
	out_format(sheet->out, " in %zu of %zu file%s\n", count, report->chosen_count,
	           report->chosen_count == 1 ? "" : "s");
	print_advice(report);
}

void print_report(const struct report *report)
{
	print_heading(report);
	print_functions(report);
	if (report->chosen_count > 0)
		print_sources(report);
}
