/* Reads gprof's call graph. An entry is its parents, its own line, its children, and a rule. */
#include <stdlib.h>

#include "gprof.h"

struct graph graph_new(void)
{
	return (struct graph){
		.by_index = cli_need(cg_table_new(sizeof(uint64_t), sizeof(uint32_t))),
		.arcs_seen = cli_need(cg_table_new(2 * sizeof(uint32_t), 0)),
	};
}

void graph_free(struct graph *graph)
{
	cg_table_free(graph->by_index);
	cg_table_free(graph->arcs_seen);
	free(graph->symbols);
	free(graph->arcs);
	free(graph->parents);
}

/* Takes a last word such as [4], and returns its number, or 0. */
static uint64_t take_numbered(struct cg_text *text, const char *opening, const char *closing)
{
	struct cg_text rest = *text;
	uint64_t number;

	if (!cg_take_suffix(&rest, closing) ||
	    !cg_parse_count(take_trailing(&rest, cg_is_digit), &number) ||
	    !cg_take_suffix(&rest, opening) || cg_count_trailing(rest, cg_is_blank) == 0)
		return 0;
	*text = trim_end(rest);
	return number;
}

struct label parse_label(struct cg_text text)
{
	struct label label = {.name = trim_start(text)};

	label.index = take_numbered(&label.name, "[", "]");
	label.listed = label.index != 0;
	if (!label.listed)
		label.index = take_numbered(&label.name, "(", ")");
	label.cycle = take_numbered(&label.name, "<cycle ", ">");
	return label;
}

uint32_t graph_symbol(struct import *import, struct graph *graph, struct label label)
{
	uint32_t *successor = cg_table_value(
		graph->by_index, cli_need_number(cg_table_add(graph->by_index, &label.index)));
	const cg_name name = import_name(import, label.name);

	if (*successor == 0 || label.index == 0) {
		graph->symbols = cli_grow(graph->symbols, graph->symbol_count, sizeof *graph->symbols);
		graph->symbols[graph->symbol_count] = (struct symbol){name, label.cycle, label.listed};
		*successor = ++graph->symbol_count;
	}
	return *successor - 1;
}

/* Takes 4, 4/6 or 4+1, and returns the sign between the two numbers, or a blank. 0 on failure. */
static char take_calls(struct cg_text *line, uint64_t *first, uint64_t *second)
{
	struct cg_text rest = *line;
	const struct cg_text word = cg_take_word(&rest);
	const size_t digits = cg_count_leading(word, cg_is_digit);
	const char sign = (char)(digits < word.size ? word.bytes[digits] : ' ');

	if (!cg_parse_count((struct cg_text){word.bytes, digits}, first))
		return 0;
	if (sign != ' ' &&
	    ((sign != '/' && sign != '+') || !cg_parse_count(cg_text_from(word, digits + 1), second)))
		return 0;
	*line = rest;
	return sign;
}

/* Most arcs are listed twice: under the caller and under the callee. */
static void add_arc(struct graph *graph, struct arc arc)
{
	const uint32_t key[] = {arc.caller, arc.callee};

	if (cli_need_number(cg_table_add(graph->arcs_seen, key)) < graph->arc_count)
		return;
	graph->arcs = cli_grow(graph->arcs, graph->arc_count, sizeof arc);
	graph->arcs[graph->arc_count++] = arc;
}

static bool is_whole(struct label label)
{
	return label.index != 0 && label.name.size > 0 && !cg_is_digit(label.name.bytes[0]);
}

/* [self children] calls[/all] name [index] */
static bool read_arc(struct import *import, struct graph *graph, struct cg_text line)
{
	struct arc arc = {0};
	uint64_t second = 0;

	if (take_figure(&line, &arc.self) && !take_figure(&line, &arc.children))
		return false;

	const char sign = take_calls(&line, &arc.calls, &second);
	const struct label label = parse_label(line);
	const bool is_member = graph->part == IN_CHILDREN && graph->subject == CG_NONE;
	if (!is_whole(label) || (sign == 0 && !is_member))
		return false;
	arc.all_calls = sign == '/' ? second : 0;
	arc.caller = arc.callee = graph_symbol(import, graph, label);
	if (graph->part != IN_CHILDREN) {
		graph->part = IN_PARENTS;
		graph->parents = cli_grow(graph->parents, graph->parent_count, sizeof arc);
		graph->parents[graph->parent_count++] = arc;
	} else if (!is_member) {
		arc.caller = graph->subject;
		add_arc(graph, arc);
	}
	return true;
}

/* [index] percent self children [calls[+recursive]] name [index]. A long first index is cut. */
static bool read_subject(struct import *import, struct graph *graph, struct cg_text line)
{
	struct figure percent, self, children;
	uint64_t calls = 0, recursive;

	cg_take_word(&line);
	if (graph->part == IN_CHILDREN || !take_figure(&line, &percent) || !take_figure(&line, &self) ||
	    !take_figure(&line, &children))
		return false;
	take_calls(&line, &calls, &recursive);

	const struct label label = parse_label(line);
	if (!is_whole(label))
		return false;
	graph->part = IN_CHILDREN;
	graph->subject = CG_NONE;
	if (cg_text_starts(label.name, "<cycle ") && cg_text_ends(label.name, " as a whole>"))
		return true;
	graph->subject = graph_symbol(import, graph, label);

	struct symbol *symbol = &graph->symbols[graph->subject];
	symbol->has_entry = true;
	symbol->calls = calls;
	symbol->self = self;
	for (size_t i = 0; i < graph->parent_count; i++) {
		graph->parents[i].callee = graph->subject;
		add_arc(graph, graph->parents[i]);
	}
	return true;
}

static bool is_dash(char c)
{
	return c == '-';
}

bool is_graph_line(struct cg_text line)
{
	if (cg_text_is(line, "<spontaneous>"))
		return true;
	if (!cg_text_starts(line, "["))
		return cg_is_digit(line.bytes[0]) && parse_label(line).index != 0;
	cg_take_word(&line);
	return is_flat_row(line);
}

static bool read_entry_line(struct import *import, struct graph *graph, struct cg_text line)
{
	if (cg_consists_of(line, is_dash) && graph->part != IN_PARENTS) {
		graph->part = BETWEEN_ENTRIES;
		graph->parent_count = 0;
		return true;
	}
	if (cg_text_is(line, "<spontaneous>") && graph->part != IN_CHILDREN) {
		graph->part = IN_PARENTS;
		return true;
	}
	return (cg_text_starts(line, "[") ? read_subject : read_arc)(import, graph, line);
}

void graph_read_line(struct import *import, struct graph *graph, struct cg_text line)
{
	if (!read_entry_line(import, graph, line))
		import_reject(import, line, "a line of the call graph");
}

bool graph_lacks_entries(const struct graph *graph)
{
	for (uint32_t i = 0; i < graph->arc_count; i++) {
		const struct symbol *callee = &graph->symbols[graph->arcs[i].callee];

		if (callee->listed && !callee->has_entry)
			return true;
	}
	return graph->part != BETWEEN_ENTRIES || graph->symbol_count == 0;
}
