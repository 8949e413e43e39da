#include <inttypes.h>

#include "totals.h"
#include "report/sheet.h"

#define LOOKAHEAD ((size_t)6)
#define CACHE_LINE ((size_t)64)

static const struct row *shown_row(const struct totals *totals, size_t place)
{
	return &totals->rows[totals->order[place].item];
}

/* Sorted rows lie all over memory, so those that come soon are fetched ahead. */
static const struct row *next_row(const struct totals *totals, size_t place)
{
	if (place + 2 * LOOKAHEAD < totals->shown_count) {
		const struct cg_text name =
			cg_name_text(totals->cli->names, totals->order[place + LOOKAHEAD].name);

		__builtin_prefetch(shown_row(totals, place + 2 * LOOKAHEAD));
		__builtin_prefetch(shown_row(totals, place + LOOKAHEAD)->self);
		for (size_t at = 0; at < name.size && at < 8 * CACHE_LINE; at += CACHE_LINE)
			__builtin_prefetch(name.bytes + at);
	}
	return shown_row(totals, place);
}

/* For each cycle, whether a row that is shown belongs to it. */
static bool *shown_cycles(const struct totals *totals)
{
	bool *shown = cli_allocate(totals->graph->cycle_count, sizeof *shown);

	for (size_t i = 0; i < totals->shown_count; i++) {
		const struct cg_node *node = &totals->graph->nodes[shown_row(totals, i)->node];

		if (node->flags & CG_IN_CYCLE)
			shown[node->cycle] = true;
	}
	return shown;
}

/* Inclusive costs overlap. Of f, f'2 and f.cold, which one name selects, f holds the others. */
static uint32_t one_node(const struct totals *totals)
{
	const struct cli_list *patterns = &totals->cli->selects[CLI_FUNCTION];
	struct cg_error error;

	if (totals->row_count == 1)
		return totals->rows->node;

	const uint32_t node =
		patterns->count == 1
			? cli_choose_node(totals->cli, totals->graph, "--function", patterns->items[0], &error)
			: CG_NONE;
	for (size_t i = 0; i < totals->row_count; i++)
		if (totals->rows[i].node == node)
			return node;
	cli_fail_usage("inclusive costs overlap, so --sum needs one function, and %zu are selected",
	               totals->row_count);
}

void print_sum(const struct totals *totals, struct out *out)
{
	const struct row row = {.node = totals->inclusive ? one_node(totals) : 0};
	const cg_cost *costs = totals->inclusive ? row_inclusive(totals, &row) : totals->total;
	const uint32_t flags = totals->inclusive ? totals->graph->nodes[row.node].flags : 0;

	if (flags & CG_WRAPPED)
		cli_fail_at(CG_ERROR_UNSUPPORTED, NULL, 0,
		            "this inclusive cost rests on a call cost that wrapped around 2^64");
	if (flags & CG_IN_CYCLE)
		cli_note("this function lies on a cycle, and calls that stay in it are not counted");
	for (size_t event = 0; event < totals->profile->event_count; event++) {
		out_cost(out, costs[event]);
		out_char(out, event + 1 < totals->profile->event_count ? '\t' : '\n');
	}
}

/* Text */

static void add_place_columns(struct table *table, enum grouping by)
{
	if (by == BY_LINE || by == BY_INSTR || by == BY_PART)
		table_column(table,
		             by == BY_LINE    ? "line"
		             : by == BY_INSTR ? "instr"
		                              : "part",
		             TABLE_NUMBER);
	if (by == BY_PART || by == BY_THREAD)
		table_column(table, "thread", TABLE_NUMBER);
	if (by == BY_FUNCTION || by == BY_INSTR)
		table_identity_columns(table);
	else if (by != BY_THREAD)
		table_column(table,
		             by == BY_OBJECT ? "object"
		             : by == BY_PART ? "input"
		                             : "file",
		             TABLE_MAIN_PATH);
}

static void put_place(struct table *table, const struct totals *totals, const struct row *row)
{
	const enum grouping by = totals->by;
	const bool whole = by == BY_FUNCTION || by == BY_INSTR;

	if (by == BY_LINE || by == BY_INSTR || by == BY_PART)
		table_label(table, row->number, by == BY_INSTR && totals->cli->hex);
	if (whole || by == BY_PART || by == BY_THREAD)
		table_name(table, row->identity.name);
	if (by != BY_OBJECT && by != BY_THREAD)
		table_name(table, row->identity.file);
	if (whole || by == BY_OBJECT)
		table_name(table, row->identity.object);
}

static void add_columns(struct table *table, const struct totals *totals)
{
	const struct cg_profile *profile = totals->profile;
	const bool several = profile->event_count > 1;

	for (size_t event = 0; event < profile->event_count; event++)
		table_column(table, cg_name_text(profile->names, profile->events[event]).bytes,
		             TABLE_NUMBER);
	table_column(
		table,
		several
			? cli_format("%s%%", cg_name_text(profile->names, profile->events[totals->event]).bytes)
			: "%",
		totals->by_inclusive ? TABLE_SPARE : TABLE_NUMBER);
	table_column(table, "cum%", TABLE_SPARE);
	for (size_t event = 0; totals->inclusive && event < profile->event_count; event++)
		table_column(
			table,
			several
				? cli_format("incl:%s", cg_name_text(profile->names, profile->events[event]).bytes)
				: "inclusive",
			TABLE_NUMBER);
	if (totals->inclusive) {
		table_column(table, "incl%", totals->by_inclusive ? TABLE_NUMBER : TABLE_SPARE);
		table_column(table, "calls", TABLE_NUMBER);
		table_column(table, "self/call", TABLE_DERIVED);
		table_column(table, "total/call", TABLE_DERIVED);
	}
	add_place_columns(table, totals->by);
	if (totals->inclusive)
		table_column(table, "note", TABLE_WORD);
}

static void put_costs(struct table *table, const struct totals *totals, const cg_cost *costs)
{
	for (size_t event = 0; event < totals->profile->event_count; event++)
		table_number(table, costs[event]);
	table_percent(table, costs[totals->event], share_base(totals));
}

static void put_inclusive(struct table *table, const struct totals *totals, const cg_cost *self,
                          const cg_cost *inclusive, cg_cost calls)
{
	put_costs(table, totals, inclusive);
	table_number(table, calls);
	table_quotient(table, self[totals->event], calls);
	table_quotient(table, inclusive[totals->event], calls);
}

static void put_note(struct table *table, uint32_t flags, uint32_t cycle)
{
	char note[NOTE_SIZE];

	table_style(table, STYLE_CYAN);
	table_string(table, format_note(note, flags, cycle));
}

static void put_row(struct table *table, const struct totals *totals, const struct row *row,
                    cg_cost cumulative)
{
	const struct cg_node *node = totals->inclusive ? &totals->graph->nodes[row->node] : NULL;

	put_costs(table, totals, row->self);
	table_style(table, STYLE_DIM);
	table_percent(table, cumulative, share_base(totals));
	if (node)
		put_inclusive(table, totals, row->self, row_inclusive(totals, row), node->calls);
	put_place(table, totals, row);
	if (node)
		put_note(table, node->flags, node->cycle);
}

/* Its self cost is left out, so that the column still sums to the total. */
static void put_cycle(struct table *table, const struct totals *totals, uint32_t number)
{
	const struct cg_graph *graph = totals->graph;
	const size_t events = totals->profile->event_count;

	for (size_t i = 0; i < events + 2; i++)
		table_string(table, table_is_aligned(table) ? "" : i < events ? "0" : "-");
	put_inclusive(table, totals, graph->cycle_self + number * events,
	              graph->cycle_inclusive + number * events, graph->cycles[number].calls);
	table_style(table, STYLE_CYAN);
	table_string(table, cli_format("<cycle %" PRIu32 " as a whole>", number + 1));
	table_string(table, "");
	table_string(table, "");
	put_note(table, graph->cycles[number].flags, number);
}

static void print_footer(const struct totals *totals, struct out *out)
{
	const struct cg_profile *profile = totals->profile;
	char number[GROUPED_SIZE];

	out_style(out, STYLE_BOLD);
	out_bytes(out, number, format_grouped(number, totals->total[totals->event], false));
	out_char(out, ' ');
	out_name(out, cg_name_text(profile->names, profile->events[totals->event]));
	out_style(out, STYLE_PLAIN);
	format_grouped(number, totals->row_count, false);
	out_format(out, " in %s row%s", number, totals->row_count == 1 ? "" : "s");
	if (totals->shown_count < totals->row_count)
		out_format(out, "; %zu shown (--top all shows every row)", totals->shown_count);
	out_char(out, '\n');
}

void print_table(const struct totals *totals, struct out *out)
{
	struct table *table = table_new(out, totals->cli->names, false);
	const bool *cycles = totals->inclusive ? shown_cycles(totals) : NULL;
	cg_cost cumulative = 0;

	add_columns(table, totals);
	for (size_t i = 0; i < totals->shown_count; i++) {
		cumulative += shown_row(totals, i)->self[totals->event];
		put_row(table, totals, next_row(totals, i), cumulative);
	}
	for (uint32_t cycle = 0; cycles && cycle < totals->graph->cycle_count; cycle++)
		if (cycles[cycle])
			put_cycle(table, totals, cycle);
	table_finish(table);
	if (out->aligned)
		print_footer(totals, out);
}

/* JSON */

static void json_place(struct json *json, enum grouping by, const struct row *row)
{
	const bool whole = by == BY_FUNCTION || by == BY_INSTR;

	if (whole || by == BY_OBJECT)
		json_name(json, "object", row->identity.object);
	if (by != BY_OBJECT && by != BY_THREAD)
		json_name(json, by == BY_PART ? "input" : "file", row->identity.file);
	if (whole || by == BY_PART || by == BY_THREAD)
		json_name(json, whole ? "function" : "thread", row->identity.name);
	if (by == BY_LINE || by == BY_INSTR || by == BY_PART)
		json_number(json, by == BY_LINE ? "line" : by == BY_INSTR ? "instr" : "part", row->number);
}

static void json_events(struct json *json, const struct totals *totals, const char *key,
                        const cg_cost *costs)
{
	json_costs(json, key, totals->profile->events, totals->profile->event_count, costs);
}

static void json_row(struct json *json, const struct totals *totals, const struct sheet *sheet,
                     const struct row *row)
{
	json_open_row(json);
	json_place(json, totals->by, row);
	json_events(json, totals, "self", row->self);
	if (totals->inclusive)
		json_node_figures(json, sheet, row->node);
	json_close(json, '}');
}

void print_json(const struct totals *totals, struct out *out)
{
	const struct cg_profile *profile = totals->profile;
	const struct sheet sheet = {totals->cli, totals->graph, out, profile->event_count};
	struct json json = json_begin(out, profile->names, "cg-totals");

	json_names(&json, "events", profile->events, profile->event_count);
	json_events(&json, totals, "total", totals->total);
	if (cli_has_selects(totals->cli) || cli_has_excludes(totals->cli))
		json_events(&json, totals, "unfiltered_total", profile->total);
	json_open(&json, "rows", '[');
	for (size_t i = 0; i < totals->shown_count; i++)
		json_row(&json, totals, &sheet, next_row(totals, i));
	json_close(&json, ']');
	if (totals->inclusive)
		json_all_cycles(&json, &sheet);
	json_end(&json);
}
