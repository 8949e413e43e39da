/* The rows as a sum, as a table, or as JSON. */
#include <inttypes.h>

#include "report/sheet.h"
#include "totals.h"

#define LOOKAHEAD ((size_t)6)
#define CACHE_LINE ((size_t)64)

/* The columns that say what a row is about, and the keys of the same in JSON. */
enum field { END, NUMBER, NAME, FILE_NAME, OBJECT, THREAD_NAME };

static const struct place {
	const char *title;
	enum field field;
	enum table_kind kind;
} places[][5] = {
	[BY_FUNCTION] = {{"function", NAME, TABLE_NAME},
                     {"file", FILE_NAME, TABLE_PATH},
                     {"object", OBJECT, TABLE_PATH}},
	[BY_FILE] = {{"file", FILE_NAME, TABLE_MAIN_PATH}},
	[BY_OBJECT] = {{"object", OBJECT, TABLE_MAIN_PATH}},
	[BY_LINE] = {{"line", NUMBER, TABLE_LABEL}, {"file", FILE_NAME, TABLE_MAIN_PATH}},
	[BY_INSTR] = {{"instr", NUMBER, TABLE_LABEL},
                  {"function", NAME, TABLE_NAME},
                  {"file", FILE_NAME, TABLE_PATH},
                  {"object", OBJECT, TABLE_PATH}},
	[BY_PART] = {{"part", NUMBER, TABLE_LABEL},
                 {"thread", NAME, TABLE_LABEL},
                 {"input", FILE_NAME, TABLE_MAIN_PATH}},
	[BY_THREAD] = {{"thread", NAME, TABLE_LABEL}, {"name", THREAD_NAME, TABLE_TEXT}},
	[BY_PROCESS] = {{"pid", NAME, TABLE_LABEL}, {"command", FILE_NAME, TABLE_TEXT}},
};

static bool is_shown(const struct report *report, const struct place *place)
{
	return place->field != END &&
	       (place->field != THREAD_NAME || cg_table_count(report->thread_names) > 0);
}

static cg_name name_in(const struct report *report, const struct totals_row *row, enum field field)
{
	if (field != THREAD_NAME)
		return field == NAME     ? row->identity.name
		       : field == OBJECT ? row->identity.object
		                         : row->identity.file;

	const uint32_t found = cg_table_find(report->thread_names, &row->identity.name);
	return found == CG_NONE ? 0 : *(const cg_name *)cg_table_value(report->thread_names, found);
}

static const struct totals_row *shown_row(const struct report *report, size_t place)
{
	return &report->totals->rows[report->order.rows[place].item];
}

/*
 * Sorted rows lie all over memory, so those that come soon are fetched ahead. On the benchmark's
 * contexts.out, the whole of cg-totals takes 80 ms with this and 106 ms without.
 */
static const struct totals_row *next_row(const struct report *report, size_t place)
{
	if (place + 2 * LOOKAHEAD < report->order.count) {
		const struct cg_text name =
			cg_name_text(report->cli->names, report->order.rows[place + LOOKAHEAD].name);

		__builtin_prefetch(shown_row(report, place + 2 * LOOKAHEAD));
		__builtin_prefetch(shown_row(report, place + LOOKAHEAD)->self);
		for (size_t at = 0; at < name.size && at < 8 * CACHE_LINE; at += CACHE_LINE)
			__builtin_prefetch(name.bytes + at);
	}
	return shown_row(report, place);
}

static const cg_cost *inclusive_costs(const struct cg_graph *graph, uint32_t node)
{
	return graph->inclusive + node * graph->profile->event_count;
}

/* The sum */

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
	cli_fail_usage("inclusive costs overlap, so --sum needs one function, and %" PRIu32
	               " are selected",
	               totals->row_count);
}

static const cg_cost *one_inclusive(const struct totals *totals)
{
	const uint32_t node = one_node(totals), flags = totals->graph->nodes[node].flags;

	if (flags & CG_WRAPPED)
		cli_fail_at(CG_ERROR_UNSUPPORTED, NULL, 0,
		            "this inclusive cost rests on a call cost that wrapped around 2^64");
	if (flags & CG_IN_CYCLE)
		cli_note("this function lies on a cycle, and calls that stay in it are not counted");
	return inclusive_costs(totals->graph, node);
}

void print_sum(const struct report *report)
{
	const cg_cost *costs =
		report->inclusive ? one_inclusive(report->totals) : report->totals->total;
	char text[CG_NUMBER_SIZE];

	for (size_t event = 0; event < report->event_count; event++) {
		out_string(report->out, event ? "\t" : "");
		out_cost(report->out, costs[event]);
	}
	for (size_t i = 0; i < report->rate_texts.count; i++) {
		const cg_cost whole = costs[report->rates[i].whole];

		if (whole != 0)
			cg_format_percent(text, costs[report->rates[i].part], whole);
		out_format(report->out, "\t%s", whole != 0 ? text : "-");
	}
	out_char(report->out, '\n');
}

/* The table */

struct listing {
	const struct report *report;
	struct table *table;
	size_t event;
	cg_cost base, cumulative_base, cumulative;
};

static void add_columns(const struct report *report, struct table *table)
{
	const char *event = report->event_count > 1 ? event_name(report, report->sort.event) : "";

	add_event_columns(report, table, false);
	table_column(table, pool_format(report->pool, "%s%%", event),
	             report->inclusive ? TABLE_NUMBER : TABLE_LABEL);
	table_column(table, "cum%", report->inclusive ? TABLE_DERIVED : TABLE_SPARE);
	add_rate_columns(report, table, false);
	if (report->inclusive) {
		add_event_columns(report, table, true);
		table_column(table, "incl%", TABLE_NUMBER);
		add_rate_columns(report, table, true);
		table_column(table, "calls",
		             report->sort.figure == FIGURE_CALLS ? TABLE_NUMBER : TABLE_SPARE);
		table_column(table, "self/call", TABLE_DERIVED);
		table_column(table, "total/call", TABLE_DERIVED);
	}
	for (const struct place *place = places[report->by]; is_shown(report, place); place++)
		table_column(table, place->title, place->kind);
	if (report->inclusive)
		table_column(table, "note", TABLE_WORD);
}

static void put_inclusive(const struct listing *listing, const cg_cost *self,
                          const cg_cost *inclusive, cg_cost calls)
{
	put_events(listing->report, listing->table, inclusive);
	table_percent(listing->table, inclusive[listing->event], listing->base);
	put_rates(listing->report, listing->table, inclusive);
	table_number(listing->table, calls);
	table_quotient(listing->table, self[listing->event], calls);
	table_quotient(listing->table, inclusive[listing->event], calls);
}

static void put_note(struct table *table, uint32_t flags, uint32_t cycle)
{
	char note[NOTE_SIZE];

	table_style(table, STYLE_CYAN);
	table_string(table, format_note(note, flags, cycle));
}

static void put_row(struct listing *listing, const struct totals_row *row)
{
	const struct report *report = listing->report;
	const struct cg_graph *graph = report->totals->graph;
	struct table *table = listing->table;

	listing->cumulative += cg_magnitude(row->self[listing->event]);
	put_events(report, table, row->self);
	table_percent(table, row->self[listing->event], listing->base);
	table_style(table, STYLE_DIM);
	table_percent(table, listing->cumulative, listing->cumulative_base);
	put_rates(report, table, row->self);
	if (graph)
		put_inclusive(listing, row->self, inclusive_costs(graph, row->node),
		              graph->nodes[row->node].calls);
	for (const struct place *place = places[report->by]; is_shown(report, place); place++) {
		if (place->field == NUMBER)
			table_label(table, row->number, report->by == BY_INSTR && report->cli->hex);
		else
			table_name(table, name_in(report, row, place->field));
	}
	if (graph)
		put_note(table, graph->nodes[row->node].flags, graph->nodes[row->node].cycle);
}

/* Its self cost is left out, so that the column still sums to the total. */
static void put_cycle(const struct listing *listing, uint32_t number)
{
	const struct report *report = listing->report;
	const struct cg_graph *graph = report->totals->graph;
	const size_t offset = number * graph->profile->event_count;
	struct table *table = listing->table;

	for (size_t i = 0; i < report->event_count + 2 + report->rate_texts.count; i++)
		table_string(table, table_is_aligned(table) ? "" : i < report->event_count ? "0" : "-");
	put_inclusive(listing, graph->cycle_self + offset, graph->cycle_inclusive + offset,
	              graph->cycles[number].calls);
	table_style(table, STYLE_CYAN);
	table_string(table, pool_format(report->pool, "<cycle %" PRIu32 " as a whole>", number + 1));
	table_string(table, "");
	table_string(table, "");
	put_note(table, graph->cycles[number].flags, number);
}

/* Those that a row which is shown belongs to. */
static void put_cycles(const struct listing *listing)
{
	const struct report *report = listing->report;
	const struct cg_graph *graph = report->totals->graph;
	bool *shown = pool_allocate(report->pool, graph->cycle_count, sizeof *shown);

	for (size_t i = 0; i < report->order.count; i++) {
		const struct cg_node *node = &graph->nodes[shown_row(report, i)->node];

		if (node->flags & CG_IN_CYCLE)
			shown[node->cycle] = true;
	}
	for (uint32_t cycle = 0; cycle < graph->cycle_count; cycle++)
		if (shown[cycle])
			put_cycle(listing, cycle);
}

static void print_footer(const struct report *report)
{
	const struct totals *totals = report->totals;
	struct out *out = report->out;
	char number[GROUPED_SIZE];

	out_style(out, STYLE_BOLD);
	out_bytes(out, number, format_grouped(number, totals->total[report->sort.event], false));
	out_char(out, ' ');
	out_name(out, cg_text_of(event_name(report, report->sort.event)));
	out_style(out, STYLE_PLAIN);
	format_grouped(number, totals->row_count, false);
	out_format(out, " in %s row%s", number, totals->row_count == 1 ? "" : "s");
	if (report->order.count < totals->row_count)
		out_format(out, "; %zu shown (--top all shows every row)", report->order.count);
	out_char(out, '\n');
}

void print_table(const struct report *report)
{
	struct listing listing = {report, table_new(report->out, report->cli->names, false),
	                          report->sort.event, totals_base(report->totals, report->sort.event)};

	listing.cumulative_base =
		report->inclusive ? listing.base : totals_size(report->totals, listing.event);
	add_columns(report, listing.table);
	for (size_t i = 0; i < report->order.count; i++)
		put_row(&listing, next_row(report, i));
	if (report->inclusive)
		put_cycles(&listing);
	table_finish(listing.table);
	if (report->out->aligned)
		print_footer(report);
}

/* JSON */

/* From the widest to the narrowest, which is the reverse of the columns. */
static void json_place(const struct report *report, struct json *json, const struct totals_row *row)
{
	for (size_t i = COUNT_OF(*places); i-- > 0;) {
		const struct place *place = &places[report->by][i];

		if (place->field == NUMBER)
			json_number(json, place->title, row->number);
		else if (is_shown(report, place))
			json_name(json, place->title, name_in(report, row, place->field));
	}
}

static void json_row(const struct report *report, struct json *json, const struct sheet *sheet,
                     const struct totals_row *row)
{
	json_open_row(json);
	json_place(report, json, row);
	json_events(report, json, "self", row->self);
	json_rates(report, json, "rates", row->self);
	if (report->inclusive) {
		json_node_figures(json, sheet, row->node);
		json_rates(report, json, "inclusive_rates", inclusive_costs(sheet->graph, row->node));
	}
	json_close(json, '}');
}

void print_json(const struct report *report)
{
	const struct totals *totals = report->totals;
	const struct sheet sheet = {
		.cli = report->cli, .graph = totals->graph, .events = report->event_count};
	struct json json = json_begin(report->out, report->cli->names, "cg-totals");

	json_names(&json, "events", report->events, report->event_count);
	json_events(report, &json, "total", totals->total);
	json_rates(report, &json, "rates", totals->total);
	if (cli_has_selects(report->cli) || cli_has_excludes(report->cli))
		json_events(report, &json, "unfiltered_total", totals->profile->total);
	json_open(&json, "rows", '[');
	for (size_t i = 0; i < report->order.count; i++)
		json_row(report, &json, &sheet, next_row(report, i));
	json_close(&json, ']');
	if (report->inclusive)
		json_all_cycles(&json, &sheet);
	json_end(&json);
}
