/* Joins gprof's flat table to its call graph, and makes entries of them. */
#include <stdlib.h>

#include "gprof.h"

/* Rows and symbols */

/* GNU's flat table has no indexes, and static functions can share a name. */
struct likeness {
	cg_cost self;
	uint64_t calls, name;
};

static void give_row(struct symbol *symbol, const struct flat_row *row)
{
	symbol->has_row = true;
	symbol->calls = row->calls;
	symbol->self_cost += row->self_cost;
	symbol->child_cost += row->child_cost;
}

/* Gives the rows that are left to symbols of the same name and, if `strict`, the same figures. */
static void match_rows(struct graph *graph, const struct flat *flat, bool *matched, bool strict)
{
	struct cg_table *firsts = cli_need(cg_table_new(sizeof(struct likeness), sizeof(uint32_t)));
	uint32_t *next = cli_allocate(graph->symbol_count, sizeof *next); /* lists, numbered from 1 */

	for (uint32_t i = graph->symbol_count; i-- > 0;) {
		const struct symbol *symbol = &graph->symbols[i];
		const struct likeness key = {strict * symbol->self.value, strict * symbol->calls,
		                             symbol->name};
		uint32_t *first = cg_table_value(firsts, cli_need_number(cg_table_add(firsts, &key)));

		if (!symbol->has_row) {
			next[i] = *first;
			*first = i + 1;
		}
	}
	for (size_t i = 0; i < flat->count; i++) {
		const struct flat_row *row = &flat->rows[i];
		const struct likeness key = {strict * row->self.value, strict * row->calls, row->name};
		uint32_t *first = cg_table_value(firsts, cli_need_number(cg_table_add(firsts, &key)));

		if (!matched[i] && *first != 0) {
			matched[i] = true;
			give_row(&graph->symbols[*first - 1], row);
			*first = next[*first - 1];
		}
	}
	cg_table_free(firsts);
	free(next);
}

static void give_rows(struct import *import, struct graph *graph, const struct flat *flat)
{
	bool *matched = cli_allocate(flat->count, sizeof *matched);

	match_rows(graph, flat, matched, true);
	match_rows(graph, flat, matched, false);
	for (size_t i = 0; i < flat->count; i++) {
		if (matched[i])
			continue;

		const struct label label = parse_label(cg_name_text(import->names, flat->rows[i].name));
		const uint32_t symbol = graph_symbol(import, graph, label);
		give_row(&graph->symbols[symbol], &flat->rows[i]);
	}
	free(matched);
}

/* The flat table decides self time. Failing that the entry does, and failing that the arcs. */
static void use_stated_costs(struct graph *graph, cg_cost unit)
{
	for (uint32_t i = 0; i < graph->symbol_count; i++)
		if (!graph->symbols[i].has_row)
			graph->symbols[i].self_cost = whole_units(graph->symbols[i].self.value, unit);
	for (uint32_t i = 0; i < graph->arc_count; i++) {
		struct arc *arc = &graph->arcs[i];
		struct symbol *callee = &graph->symbols[arc->callee];

		arc->cost = whole_units(arc->self.value + arc->children.value, unit);
		if (!callee->has_row && !callee->has_entry)
			callee->self_cost += whole_units(arc->self.value, unit);
	}
}

/*
 * Arc costs. gprof shares a callee's time among its callers by their calls, and prints each share
 * too coarsely to add up. So the sharing is done again, callees first, from the finer self costs.
 */

/* A symbol, or all those of a cycle. */
struct group {
	cg_cost cost;
	uint32_t unsettled; /* arcs from it */
	uint32_t first_in;  /* a list of arcs, numbered from 1 */
};

struct sharing {
	struct graph *graph;
	cg_cost unit;
	uint32_t *group_of, *next_in, *ready;
	struct group *groups;
	uint32_t ready_count;
};

static void form_groups(struct sharing *sharing)
{
	const struct graph *graph = sharing->graph;
	struct cg_table *keys = cli_need(cg_table_new(2 * sizeof(uint64_t), 0));

	for (uint32_t i = 0; i < graph->symbol_count; i++) {
		const uint64_t cycle = graph->symbols[i].cycle, key[] = {cycle, cycle ? 0 : i};

		sharing->group_of[i] = cli_need_number(cg_table_add(keys, key));
		sharing->groups[sharing->group_of[i]].cost += graph->symbols[i].self_cost;
	}
	cg_table_free(keys);
	for (uint32_t i = 0; i < graph->arc_count; i++) {
		struct group *caller = &sharing->groups[sharing->group_of[graph->arcs[i].caller]];
		struct group *callee = &sharing->groups[sharing->group_of[graph->arcs[i].callee]];

		if (caller != callee && graph->arcs[i].all_calls > 0) {
			caller->unsettled++;
			sharing->next_in[i] = callee->first_in;
			callee->first_in = i + 1;
		}
	}
}

/* Running sums keep rounding from losing anything. A share that the report belies is not used. */
static void share_out(struct sharing *sharing, const struct group *group)
{
	cg_cost calls = 0;

	for (uint32_t at = group->first_in; at != 0; at = sharing->next_in[at - 1]) {
		struct arc *arc = &sharing->graph->arcs[at - 1];
		const uint32_t caller = sharing->group_of[arc->caller];

		if (calls + arc->calls <= arc->all_calls) {
			const cg_cost share = cg_scale(group->cost, calls + arc->calls, arc->all_calls) -
			                      cg_scale(group->cost, calls, arc->all_calls);

			if (cg_magnitude(share - arc->cost) <= arc->self.step / sharing->unit)
				arc->cost = share;
			calls += arc->calls;
		}
		sharing->groups[caller].cost += arc->cost;
		if (--sharing->groups[caller].unsettled == 0)
			sharing->ready[sharing->ready_count++] = caller;
	}
}

static void refine_arc_costs(struct graph *graph, cg_cost unit)
{
	struct sharing sharing = {
		graph,
		unit,
		.group_of = cli_allocate(graph->symbol_count, sizeof *sharing.group_of),
		.next_in = cli_allocate(graph->arc_count, sizeof *sharing.next_in),
		.ready = cli_allocate(graph->symbol_count, sizeof *sharing.ready),
		.groups = cli_allocate(graph->symbol_count, sizeof *sharing.groups),
	};

	form_groups(&sharing);
	for (uint32_t group = 0; group < graph->symbol_count; group++)
		if (sharing.groups[group].unsettled == 0)
			sharing.ready[sharing.ready_count++] = group;
	for (uint32_t i = 0; i < sharing.ready_count; i++)
		share_out(&sharing, &sharing.groups[sharing.ready[i]]);
	free(sharing.group_of);
	free(sharing.next_in);
	free(sharing.ready);
	free(sharing.groups);
}

/* Entries */

/* Takes the " (file:line @ address)" of -l, or the " (file:line)" of --inline-file-names. */
static struct cg_text take_location(struct cg_text *name, uint64_t *line)
{
	struct cg_text rest = *name;

	if (cg_take_suffix(&rest, ")")) {
		struct cg_text bare = rest;

		if (take_trailing(&bare, cg_is_hex).size > 0 && cg_take_suffix(&bare, " @ "))
			rest = bare;
		if (cg_parse_count(take_trailing(&rest, cg_is_digit), line) && cg_take_suffix(&rest, ":")) {
			for (struct cg_text head = rest; head.size > 0; head.size--) {
				if (cg_take_suffix(&head, " (")) {
					*name = head;
					return cg_text_from(rest, head.size + strlen(" ("));
				}
			}
		}
	}
	*line = 0;
	return cg_text_of("");
}

/* The symbol's self cost. Namesakes have no file to tell them apart, so they get a number. */
static struct entry self_entry(struct import *import, const struct symbol *symbol,
                               struct cg_table *namesakes)
{
	struct entry entry = {.callee = CG_NONE, .cost = symbol->self_cost};
	struct cg_text name = cg_name_text(import->names, symbol->name);
	const struct cg_text file = take_location(&name, &entry.line);
	uint32_t *seen =
		cg_table_value(namesakes, cli_need_number(cg_table_add(namesakes, &symbol->name)));
	char *number = ++*seen > 1 && file.size == 0 ? cli_format("<namesake %u>", *seen) : NULL;

	entry.function = report_function(import, number ? cg_text_of(number) : file, name);
	free(number);
	return entry;
}

static void add_entries(struct import *import, const struct graph *graph)
{
	struct cg_table *namesakes = cli_need(cg_table_new(sizeof(cg_name), sizeof(uint32_t)));
	struct entry *selves = cli_allocate(graph->symbol_count, sizeof *selves);
	struct {
		cg_cost calls, cost;
	} *named = cli_allocate(graph->symbol_count, sizeof *named); /* what the arcs account for */

	for (uint32_t i = 0; i < graph->symbol_count; i++) {
		selves[i] = self_entry(import, &graph->symbols[i], namesakes);
		if (graph->symbols[i].has_row || graph->symbols[i].has_entry || selves[i].cost > 0)
			report_add(import, selves[i]);
	}
	for (uint32_t i = 0; i < graph->arc_count; i++) {
		const struct arc *arc = &graph->arcs[i];
		const struct entry *caller = &selves[arc->caller], *callee = &selves[arc->callee];

		report_add(import, (struct entry){caller->function, callee->function, caller->line,
		                                  callee->line, arc->calls, arc->cost});
		named[arc->caller].cost += arc->cost;
		if (arc->caller != arc->callee)
			named[arc->callee].calls += arc->calls;
	}
	for (uint32_t i = 0; i < graph->symbol_count; i++)
		report_add_unnamed(
			import, selves[i].function, selves[i].line, graph->symbols[i].calls - named[i].calls,
			graph->symbols[i].has_entry ? 0 : graph->symbols[i].child_cost - named[i].cost);
	cg_table_free(namesakes);
	free(selves);
	free(named);
}

void add_gprof_entries(struct import *import, struct graph *graph, const struct flat *flat,
                       cg_cost unit)
{
	give_rows(import, graph, flat);
	use_stated_costs(graph, unit);
	refine_arc_costs(graph, unit);
	add_entries(import, graph);
}
