/* Shows functions and their calls, as rows of a table and as JSON. */
#include "report/sheet.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *format_note(char note[NOTE_SIZE], uint32_t flags, uint32_t cycle)
{
	static const struct {
		uint32_t flag, unless;
		const char *word;
	} words[] = {
		{CG_ESTIMATED, 0, "estimated"},
		{CG_REPEATED, 0, "repeated"},
		{CG_WRAPPED, CALL_INFLATED, "wrapped"},
		{CG_CAPPED, CALL_INFLATED | CG_WRAPPED, "capped"},
	};

	*note = '\0';
	if (flags & CG_IN_CYCLE)
		snprintf(note, NOTE_SIZE, "cycle %" PRIu32, cycle + 1);
	for (size_t i = 0; flags && i < COUNT_OF(words); i++) {
		if (flags & words[i].flag && !(flags & words[i].unless)) {
			strlcat(note, *note ? ", " : "", NOTE_SIZE);
			strlcat(note, words[i].word, NOTE_SIZE);
		}
	}
	return note;
}

/* Costs */

void sheet_cost_columns(const struct sheet *sheet, struct table *table)
{
	const struct cg_profile *profile = sheet->graph->profile;

	for (size_t event = 0; event < sheet->events; event++) {
		const char *name = cg_name_text(profile->names, profile->events[event]).bytes;
		const bool bare = sheet->events == 1 || table_is_aligned(table);

		table_column(table, name, TABLE_NUMBER);
		if (sheet->percents)
			table_column(table, bare ? "%" : cli_format("%s%%", name),
			             event == sheet->key ? TABLE_NUMBER : TABLE_SPARE);
	}
}

void sheet_costs(const struct sheet *sheet, struct table *table, const cg_cost *costs,
                 uint32_t flags)
{
	const bool blank = !costs || (flags & CALL_INFLATED && table_is_aligned(table));

	for (size_t event = 0; event < sheet->events; event++) {
		if (blank) {
			table_string(table, table_is_aligned(table) ? "" : "-");
			if (sheet->percents)
				table_string(table, table_is_aligned(table) ? "" : "-");
			continue;
		}
		if (flags & CG_ESTIMATED)
			table_prefix(table, "~");
		table_number(table, costs[event]);
		if (sheet->percents)
			table_percent(table, costs[event], sheet->graph->share_bases[event]);
	}
}

void sheet_count(struct table *table, cg_cost count)
{
	if (count == 0 && table_is_aligned(table))
		table_string(table, "");
	else
		table_number(table, count);
}

/* Subjects */

/* In a pipe names are whole, and nothing could be aligned after them. */
static bool name_is_last(const struct sheet *sheet)
{
	return sheet->out->width == 0;
}

void sheet_subject_columns(const struct sheet *sheet, struct table *table)
{
	if (!name_is_last(sheet))
		table_column(table, "function", TABLE_NAME);
	table_column(table, "where", sheet->lines ? TABLE_SITE : TABLE_PATH);
	table_column(table, "note", TABLE_WORD);
	if (name_is_last(sheet))
		table_column(table, "function", TABLE_NAME);
}

static void put_name(const struct sheet *sheet, struct table *table, const struct subject *subject)
{
	if (subject->prefix)
		table_prefix(table, subject->prefix);
	table_style(table, subject->style);
	if (subject->label)
		table_string(table, subject->label);
	else
		table_name(table, identity_of(sheet, subject->node).name);
}

struct cg_text sheet_place(const struct cg_names *names, cg_function function)
{
	const struct cg_identity identity = cg_function_identity(names, function);
	const struct cg_text file = cg_name_text(names, identity.file);
	const bool known = file.size > 0 && !cg_text_is(file, "???");

	return cg_base_name(known ? file : cg_name_text(names, identity.object));
}

/* A call's file and line; else the function's place. */
static char *format_place(const struct sheet *sheet, const struct subject *subject)
{
	const struct cg_names *names = sheet->cli->names;
	const struct call *call = subject->call;
	const struct cg_record site =
		call && call->detail != CG_NONE ? call_site(sheet, call) : (struct cg_record){0};

	if (!call || site.position[CG_LINE] == 0)
		return printable(sheet_place(names, sheet->graph->nodes[subject->node].function));

	char *name = printable(cg_base_name(cg_name_text(names, site.source_file)));
	char *place = cli_format("%s:%" PRIu64 "%s", name, site.position[CG_LINE],
	                         call->flags & CALL_MANY_SITES ? "+" : "");
	free(name);
	return place;
}

static void put_place(const struct sheet *sheet, struct table *table, const struct subject *subject)
{
	char *place = format_place(sheet, subject);

	table_style(table, STYLE_DIM);
	table_string(table, place);
	free(place);
}

void sheet_subject(const struct sheet *sheet, struct table *table, struct subject subject)
{
	char note[NOTE_SIZE];

	if (!name_is_last(sheet))
		put_name(sheet, table, &subject);
	if (subject.label)
		table_string(table, "");
	else
		put_place(sheet, table, &subject);
	table_style(table, STYLE_CYAN);
	/* A ~ marks an estimate, at less cost in width. */
	table_string(table, format_note(note, subject.flags & ~(uint32_t)CG_ESTIMATED,
	                                sheet->graph->nodes[subject.node].cycle));
	if (name_is_last(sheet))
		put_name(sheet, table, &subject);
}

/* Blocks */

struct table *sheet_table(const struct sheet *sheet)
{
	struct table *table = table_new(sheet->out, sheet->cli->names, true);

	sheet_cost_columns(sheet, table);
	table_column(table, "calls", TABLE_NUMBER);
	sheet_subject_columns(sheet, table);
	return table;
}

void sheet_row(const struct sheet *sheet, struct table *table, const cg_cost *costs, cg_cost count,
               struct subject subject)
{
	sheet_costs(sheet, table, costs, subject.flags);
	sheet_count(table, count);
	sheet_subject(sheet, table, subject);
}

static void put_side(const struct sheet *sheet, struct table *table, const struct neighbours *side,
                     uint32_t node, size_t most)
{
	const char *prefix = side->direction == CALLERS ? "  from " : "    to ";
	size_t count = 0;

	for (uint32_t at = side->first[node]; at != CG_NONE; at = side->next[at]) {
		const struct call *call = &side->calls->items[at];
		const uint32_t other = call_end(call, side->direction);

		if (count++ < most)
			sheet_row(
				sheet, table, call->costs, call->count,
				(struct subject){prefix, .node = other, call_flags(sheet, call, other), call});
	}
	if (count > most)
		sheet_row(sheet, table, NULL, 0,
		          (struct subject){prefix, STYLE_DIM, cli_format("%zu more", count - most), node});
}

void sheet_cycle(const struct sheet *sheet, struct table *table, uint32_t node, const char *prefix)
{
	const struct cg_graph *graph = sheet->graph;
	const uint32_t number = graph->nodes[node].cycle;
	char label[NOTE_SIZE];

	snprintf(label, sizeof label, "(cycle %" PRIu32 " as a whole)", number + 1);
	sheet_row(sheet, table, graph->cycle_inclusive + number * graph->profile->event_count,
	          graph->cycles[number].calls,
	          (struct subject){prefix, STYLE_CYAN, label, node, graph->cycles[number].flags});
}

void sheet_block(const struct sheet *sheet, struct table *table, const struct block *block,
                 uint32_t node, const cg_cost *self)
{
	const struct cg_node *own = &sheet->graph->nodes[node];
	const cg_cost *inclusive = inclusive_of(sheet, node);

	if (block->sides[CALLERS])
		put_side(sheet, table, block->sides[CALLERS], node, block->most);
	sheet_row(sheet, table, block->by_self ? self : inclusive, own->calls,
	          (struct subject){NULL, STYLE_BOLD, NULL, node, block->by_self ? 0 : own->flags});
	sheet_row(sheet, table, block->by_self ? inclusive : self, 0,
	          (struct subject){"  ", STYLE_DIM, block->by_self ? "(inclusive)" : "(self)", node,
	                           block->by_self ? own->flags : 0});
	if (own->flags & CG_IN_CYCLE)
		sheet_cycle(sheet, table, node, "  ");
	if (block->sides[CALLEES])
		put_side(sheet, table, block->sides[CALLEES], node, block->most);
	table_gap(table);
}

/* JSON */

void json_sheet_costs(struct json *json, const struct sheet *sheet, const char *key,
                      const cg_cost *costs)
{
	if (costs)
		json_costs(json, key, sheet->graph->profile->events, sheet->events, costs);
	else
		json_null(json, key);
}

void json_note(struct json *json, uint32_t flags, uint32_t cycle)
{
	if (flags & CG_IN_CYCLE)
		json_number(json, "cycle", cycle + 1);
	if (flags & CG_ESTIMATED)
		json_bool(json, "estimated", true);
	json_cost_flags(json, flags);
}

void json_call_figures(struct json *json, const struct sheet *sheet, const struct call *call)
{
	json_number(json, "count", call->count);
	json_sheet_costs(json, sheet, "inclusive", call->costs);
	json_note(json, call_flags(sheet, call, call->callee), sheet->graph->nodes[call->callee].cycle);
}

void json_node_figures(struct json *json, const struct sheet *sheet, uint32_t node)
{
	const struct cg_node *own = &sheet->graph->nodes[node];

	json_sheet_costs(json, sheet, "inclusive", inclusive_of(sheet, node));
	json_number(json, "calls", own->calls);
	json_note(json, own->flags, own->cycle);
}

void json_all_cycles(struct json *json, const struct sheet *sheet)
{
	const struct cg_graph *graph = sheet->graph;

	if (graph->cycle_count == 0)
		return;
	json_open(json, "cycles", '[');
	for (uint32_t number = 0; number < graph->cycle_count; number++) {
		const struct cg_cycle *cycle = &graph->cycles[number];
		const size_t row = number * graph->profile->event_count;

		json_open_row(json);
		json_note(json, cycle->flags | CG_IN_CYCLE, number);
		json_number(json, "size", cycle->size);
		json_sheet_costs(json, sheet, "self", graph->cycle_self + row);
		json_sheet_costs(json, sheet, "inclusive", graph->cycle_inclusive + row);
		json_number(json, "calls", cycle->calls);
		json_close(json, '}');
	}
	json_close(json, ']');
}
