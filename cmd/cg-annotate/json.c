/* The report as JSON. */
#include "annotate.h"

/* Writes AFTER's costs under the key. A comparison adds BEFORE's and the change, with 0 for none.
 */
static void json_sides(struct json *json, const struct report *report, const char *key,
                       const cg_cost *before, const cg_cost *after)
{
	static const cg_cost none[CG_MAX_EVENTS];
	const struct sheet *sheet = report->code.after;
	cg_cost change[CG_MAX_EVENTS];

	if (!before && !after)
		return;
	json_sheet_costs(json, sheet, key, after ? after : none);
	if (!report->code.before)
		return;
	for (size_t event = 0; event < sheet->events; event++)
		change[event] = cost_change(before, after, event);
	json_sheet_costs(json, sheet, "before", before ? before : none);
	json_sheet_costs(json, sheet, "change", change);
}

/* Rows */

static void json_call_row(struct json *json, const struct report *report,
                          const struct listing_row *row)
{
	const struct figures *own = row->after.costs ? &row->after : &row->before;

	json_open(json, NULL, '{');
	json_function(json, "callee", row->callee);
	json_number(json, "count", row->after.count);
	if (report->code.before)
		json_number(json, "count_before", row->before.count);
	json_sides(json, report, "inclusive", row->before.costs, row->after.costs);
	json_note(json, own->flags | (row->before.flags & CG_REPEATED), own->cycle);
	json_close(json, '}');
}

static void json_instruction(struct json *json, const struct listing_row *row)
{
	json_number(json, "address", row->address);
	if (row->line > 0) {
		json_name(json, "file", row->source->name);
		json_number(json, "line", row->line);
	}
	if (row->target)
		json_number(json, "target", row->target);
	if (row->jumps)
		json_number(json, "taken", row->taken);
	if (row->after.count > 0)
		json_number(json, "executed", row->after.count);
}

/* The keys of a line or an instruction, in an object that is open. */
static void json_row(struct json *json, const struct report *report, const struct listing_row *row)
{
	if (row->kind == ROW_INSTRUCTION)
		json_instruction(json, row);
	else
		json_number(json, "line", row->line);
	if (row->gone)
		json_string(json, "side", "before");
	if (row->edited)
		json_bool(json, "edited", true);
	if (row->text.bytes)
		json_text(json, "text", row->text);
	json_sides(json, report, "self", row->before.costs, row->after.costs);
}

/* An array of the rows of one kind, each with its calls. */
static void json_listing(struct json *json, const struct report *report, const char *key,
                         struct listing listing, enum row_kind kind)
{
	json_open(json, key, '[');
	for (size_t i = 0; i < listing.count; i++) {
		if (listing.rows[i].kind != kind)
			continue;
		json_open_row(json);
		json_row(json, report, &listing.rows[i]);
		if (makes_calls(listing, i)) {
			json_open(json, "calls", '[');
			while (makes_calls(listing, i))
				json_call_row(json, report, &listing.rows[++i]);
			json_close(json, ']');
		}
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void json_hottest(struct json *json, const struct report *report)
{
	json_open(json, "hottest", '[');
	for (size_t i = 0; i < report->hottest.count; i++) {
		const struct listing_row *row = &report->hottest.rows[i];

		json_open_row(json);
		json_name(json, "file", row->source->name);
		json_row(json, report, row);
		json_function(json, "function", row->function);
		json_close(json, '}');
	}
	json_close(json, ']');
}

/* Functions */

static void json_neighbours(struct json *json, const struct report *report, uint32_t node,
                            enum direction side)
{
	const struct sheet *sheet = report->code.after;
	const struct neighbours *neighbours = &report->neighbours[side];

	json_open(json, side == CALLERS ? "callers" : "callees", '[');
	for (uint32_t at = neighbours->first[node]; at != CG_NONE; at = neighbours->next[at]) {
		const struct call *call = &report->calls.items[at];

		json_open(json, NULL, '{');
		json_function(json, side == CALLERS ? "caller" : "callee",
		              sheet->graph->nodes[call_end(call, side)].function);
		json_call_figures(json, sheet, call);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void json_function_row(struct json *json, const struct report *report, size_t place)
{
	const struct function *function = listed_function(report, place);
	const uint32_t node = function->nodes[AFTER];
	const bool inclusive = report->code.before && report->inclusive;

	json_open_row(json);
	json_identity(json, function_id(report, function));
	json_sides(json, report, inclusive ? "inclusive" : "self",
	           function_costs(report, function, BEFORE, inclusive),
	           function_costs(report, function, AFTER, inclusive));
	if (!report->code.before)
		json_node_figures(json, report->code.after, node);
	for (enum direction side = CALLERS; side < DIRECTIONS; side++)
		if (report->tree[side])
			json_neighbours(json, report, node, side);
	if (report->assembly)
		json_listing(json, report, "instructions", report->instructions[place], ROW_INSTRUCTION);
	json_close(json, '}');
}

/* Files */

static void json_file(struct json *json, const struct report *report, const struct file_sum *file)
{
	static const char *const statuses[] = {"found", "outside", "unreadable", "missing", "unnamed"};
	const struct source *source = file->source;
	struct pool *pool = pool_new();

	json_open_row(json);
	json_name(json, "file", source->name);
	json_string(json, "status", statuses[source->status]);
	if (source->status == SOURCE_FOUND) {
		json_string(json, "path", source->path);
		json_bool(json, "newer", source->newer);
		json_bool(json, "short", file->last_line > source->line_count);
		json_bool(json, "shared", source->shared);
	} else if (source->status == SOURCE_UNREADABLE) {
		json_string(json, "problem", source->problem);
	}
	json_sides(json, report, "self", file->self[BEFORE], file->self[AFTER]);
	json_listing(json, report, "lines",
	             source->status == SOURCE_UNNAMED
	                 ? (struct listing){0}
	                 : listing_of_file(pool, &report->code, file, report->context),
	             ROW_LINE);
	json_close(json, '}');
	pool_free(pool);
}

void print_json(const struct report *report)
{
	const struct sheet *sheet = report->code.after;
	const struct cg_profile *profile = sheet->graph->profile;
	const struct cli_list includes = wanted_includes(report);
	struct json json = json_begin(report->out, profile->names, "cg-annotate");

	json_names(&json, "events", profile->events, sheet->events);
	json_sides(&json, report, "total", report->sides[BEFORE].total, report->sides[AFTER].total);
	if (has_filters(report->cli))
		json_sheet_costs(&json, sheet, "unfiltered_total", profile->total);
	json_hottest(&json, report);
	json_open(&json, "functions", '[');
	for (size_t i = 0; i < report->listed_count; i++)
		json_function_row(&json, report, i);
	json_close(&json, ']');
	json_all_cycles(&json, sheet);
	json_open(&json, "files", '[');
	for (size_t i = 0; i < report->files.count; i++)
		json_file(&json, report, &report->files.items[i]);
	json_close(&json, ']');
	json_open(&json, "include", '[');
	for (size_t i = 0; i < includes.count; i++)
		json_string(&json, NULL, includes.items[i]);
	json_close(&json, ']');
	json_end(&json);
}
