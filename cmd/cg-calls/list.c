/* Calls as one list, or for people as a block around each selected function. */
#include "query.h"

static bool is_wanted(const struct call *call, void *context)
{
	const struct query *query = context;

	return !query->excluded[call->caller] && !query->excluded[call->callee] &&
	       ((query->sides[CALLERS] && query->selected[call->callee]) ||
	        (query->sides[CALLEES] && query->selected[call->caller]));
}

static void cut_at_floor(const struct query *query, struct calls *calls)
{
	const struct sheet *sheet = &query->sheet;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < calls->count; i++)
		if (cli_compare_share(cg_magnitude(calls->items[i].costs[sheet->key]), query->floor,
		                      sheet->graph->share_bases[sheet->key]) >= 0)
			calls->items[kept++] = calls->items[i];
	calls->count = kept;
}

struct calls find_calls(struct query *query)
{
	const struct sheet *sheet = &query->sheet;
	const struct call_filter filter = {is_wanted, query};
	struct calls calls =
		calls_list(query->pool, sheet, query->sites ? CALLS_BY_SITE : CALLS_BY_PAIR, filter);

	if (query->floor.numerator != 0)
		cut_at_floor(query, &calls);
	return calls;
}

static size_t shown_count(const struct query *query, const struct calls *calls)
{
	return query->top < calls->count ? query->top : calls->count;
}

/* One list */

static void add_position_columns(struct table *table, uint32_t positions, const char *prefix)
{
	for (enum cg_position position = CG_INSTR; position < CG_POSITIONS; position++)
		if (positions & CG_BIT(position))
			table_column(table, cli_format("%s%s", prefix, cg_position_name(position)),
			             *prefix || (position != CG_LINE && positions & CG_BIT(CG_LINE))
			                 ? TABLE_DERIVED
			                 : TABLE_LABEL);
}

static void put_positions(const struct sheet *sheet, struct table *table, const uint64_t *values)
{
	for (enum cg_position position = CG_INSTR; position < CG_POSITIONS; position++)
		if (sheet->graph->profile->positions & CG_BIT(position))
			table_label(table, values[position], sheet->cli->hex && position != CG_LINE);
}

static void add_columns(const struct query *query, struct table *table)
{
	static const char *const places[] = {"caller-file", "callee-file", "caller-object",
	                                     "callee-object"};
	const struct sheet *sheet = &query->sheet;

	sheet_cost_columns(sheet, table);
	table_column(table, "calls", TABLE_NUMBER);
	if (query->sites) {
		add_position_columns(table, sheet->graph->profile->positions, "");
		add_position_columns(table, sheet->graph->profile->positions, "to-");
	}
	if (query->sites && query->sheet.out->aligned)
		table_column(table, "file", TABLE_SITE);
	table_column(table, "caller", TABLE_NAME);
	table_column(table, "callee", TABLE_NAME);
	if (query->sites && !query->sheet.out->aligned)
		table_column(table, "file", TABLE_MAIN_PATH);
	for (size_t i = 0; !query->sheet.out->aligned && i < COUNT_OF(places); i++)
		table_column(table, places[i], TABLE_PATH);
	table_column(table, "note", TABLE_WORD);
}

static void put_call(const struct query *query, struct table *table, const struct call *call)
{
	const struct sheet *sheet = &query->sheet;
	const struct cg_identity caller = identity_of(sheet, call->caller);
	const struct cg_identity callee = identity_of(sheet, call->callee);
	const uint32_t flags =
		call_flags(sheet, call, call->callee) & ~(query->sheet.out->aligned ? 0U : CALL_INFLATED);
	cg_name file = 0;
	char note[NOTE_SIZE];

	sheet_costs(sheet, table, call->costs, flags);
	sheet_count(table, call->count);
	if (query->sites) {
		const struct cg_record site = call_site(sheet, call);

		put_positions(sheet, table, site.position);
		put_positions(sheet, table, site.target_position);
		file = site.source_file;
	}
	if (query->sites && query->sheet.out->aligned)
		table_text(table, cg_base_name(cg_name_text(sheet->cli->names, file)));
	table_name(table, caller.name);
	table_name(table, callee.name);
	if (query->sites && !query->sheet.out->aligned)
		table_name(table, file);
	if (!query->sheet.out->aligned) {
		table_name(table, caller.file);
		table_name(table, callee.file);
		table_name(table, caller.object);
		table_name(table, callee.object);
	}
	table_style(table, STYLE_CYAN);
	table_string(table, format_note(note, flags, sheet->graph->nodes[call->callee].cycle));
}

static void print_list(const struct query *query, const struct calls *calls)
{
	struct out *out = query->sheet.out;
	struct table *table = table_new(out, query->sheet.cli->names, query->sheet.out->aligned);
	const size_t shown = shown_count(query, calls);
	char number[GROUPED_SIZE];

	add_columns(query, table);
	for (size_t i = 0; i < shown; i++)
		put_call(query, table, &calls->items[i]);
	table_finish(table);
	format_grouped(number, calls->count, false);
	if (query->sheet.out->aligned && shown < calls->count)
		out_format(out, "%zu of %s rows shown (--top all shows every row)\n", shown, number);
}

/* Blocks */

static void print_blocks(const struct query *query, const struct calls *calls)
{
	const struct sheet *sheet = &query->sheet;
	struct table *table = sheet_table(sheet);
	struct neighbours sides[DIRECTIONS];
	struct block block = {.most = query->top};

	for (enum direction side = CALLERS; side < DIRECTIONS; side++) {
		sides[side] = neighbours_new(query->pool, sheet, calls, side);
		block.sides[side] = query->sides[side] ? &sides[side] : NULL;
	}
	for (size_t i = 0; i < query->subject_count; i++)
		sheet_block(sheet, table, &block, query->subjects[i].item,
		            self_of(sheet, query->subjects[i].item));
	table_finish(table);
}

void print_calls(const struct query *query, const struct calls *calls)
{
	if (query->sheet.out->aligned && query->around && !query->sites)
		print_blocks(query, calls);
	else
		print_list(query, calls);
}

/* JSON */

static void json_site(struct json *json, const struct sheet *sheet, const struct call *call)
{
	const struct cg_record site = call_site(sheet, call);
	const uint32_t positions = sheet->graph->profile->positions;

	json_open(json, "site", '{');
	json_name(json, "file", site.source_file);
	json_positions(json, "positions", positions, site.position);
	json_close(json, '}');
	json_open(json, "target", '{');
	json_positions(json, "positions", positions, site.target_position);
	json_close(json, '}');
}

void json_calls(struct json *json, const struct query *query, const struct calls *calls)
{
	const struct sheet *sheet = &query->sheet;

	json_open(json, "calls", '[');
	for (size_t i = 0; i < shown_count(query, calls); i++) {
		const struct call *call = &calls->items[i];

		json_open_row(json);
		json_function(json, "caller", sheet->graph->nodes[call->caller].function);
		json_function(json, "callee", sheet->graph->nodes[call->callee].function);
		json_call_figures(json, sheet, call);
		if (query->sites)
			json_site(json, sheet, call);
		json_close(json, '}');
	}
	json_close(json, ']');
}
