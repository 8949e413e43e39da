/* The report as JSON. */
#include <stdlib.h>

#include "annotate.h"

static void json_call(struct json *json, const struct sheet *sheet, const struct call *call,
                      enum direction side)
{
	json_open(json, NULL, '{');
	json_function(json, side == CALLERS ? "caller" : "callee",
	              sheet->graph->nodes[call_end(call, side)].function);
	json_call_figures(json, sheet, call);
	json_close(json, '}');
}

static void json_function_row(struct json *json, const struct report *report, uint32_t node)
{
	const struct sheet *sheet = &report->sheet;

	json_open_row(json);
	json_identity(json, sheet->graph->nodes[node].function);
	json_sheet_costs(json, sheet, "self", kept_self(report, node));
	json_node_figures(json, sheet, node);
	for (enum direction side = CALLERS; side < DIRECTIONS; side++) {
		const struct neighbours *neighbours = &report->neighbours[side];

		if (!report->sides[side])
			continue;
		json_open(json, side == CALLERS ? "callers" : "callees", '[');
		for (uint32_t at = neighbours->first[node]; at != CG_NONE; at = neighbours->next[at])
			json_call(json, sheet, &report->calls.items[at], side);
		json_close(json, ']');
	}
	json_close(json, '}');
}

static void json_line(struct json *json, const struct sheet *sheet, const struct excerpt *excerpt)
{
	const struct line *line = excerpt->line;

	json_open_row(json);
	json_number(json, "line", excerpt->number);
	if (excerpt->code.bytes)
		json_text(json, "text", excerpt->code);
	if (line && line->self)
		json_sheet_costs(json, sheet, "self", line->self);
	if (line && line->call_count > 0) {
		json_open(json, "calls", '[');
		for (size_t i = 0; i < line->call_count; i++)
			json_call(json, sheet, &line->calls[i], CALLEES);
		json_close(json, ']');
	}
	json_close(json, '}');
}

static void json_source(struct json *json, const struct report *report, struct source *source)
{
	static const char *const statuses[] = {"found", "outside", "unreadable", "missing", "unnamed"};
	struct text text = read_text(source);
	struct excerpt excerpt = {source, &text, report->context};

	json_open_row(json);
	json_name(json, "file", source->name);
	json_string(json, "status", statuses[source->status]);
	if (source->status == SOURCE_FOUND) {
		json_string(json, "path", source->path);
		json_bool(json, "newer", is_newer(report, source));
		json_bool(json, "short", is_short(source, &text));
		json_bool(json, "shared", source->shared);
	} else if (source->status == SOURCE_UNREADABLE) {
		json_string(json, "problem", source->problem);
	}
	json_sheet_costs(json, &report->sheet, "self", source->self);
	json_open(json, "lines", '[');
	while (next_line(&excerpt))
		json_line(json, &report->sheet, &excerpt);
	json_close(json, ']');
	json_close(json, '}');
	free(text.bytes);
}

void print_json(const struct report *report)
{
	const struct sheet *sheet = &report->sheet;
	const struct cg_profile *profile = sheet->graph->profile;
	const struct cli_list includes = wanted_includes(report);
	struct json json = json_begin(sheet->out, profile->names, "cg-annotate");

	json_names(&json, "events", profile->events, sheet->events);
	json_sheet_costs(&json, sheet, "total", report->total);
	if (cli_has_selects(sheet->cli) || cli_has_excludes(sheet->cli))
		json_sheet_costs(&json, sheet, "unfiltered_total", profile->total);
	json_open(&json, "functions", '[');
	for (size_t i = 0; i < report->shown_count; i++)
		json_function_row(&json, report, report->functions[i].item);
	json_close(&json, ']');
	json_all_cycles(&json, sheet);
	json_open(&json, "files", '[');
	for (size_t i = 0; i < report->chosen_count; i++)
		json_source(&json, report, chosen_source(report, i));
	json_close(&json, ']');
	json_open(&json, "include", '[');
	for (size_t i = 0; i < includes.count; i++)
		json_string(&json, NULL, includes.items[i]);
	json_close(&json, ']');
	json_end(&json);
}
