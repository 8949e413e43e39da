/*
 * Which edit explains a cause. A harmless edit's lines keep step with the line before them. So the
 * suspect is the edit at which costs fall out of step: in the cause's function if there is one, and
 * else in the nearest function that has one.
 */
#include <stdlib.h>
#include <string.h>

#include "view/causes_parts.h"

enum {
	/* An edit with no cost, such as a declaration, acts on the lines that a diff shows with it. */
	CONTEXT_LINES = 3,
	/* Other data moves most costs a little. Less than 1 part in this many is put down to that. */
	NOISE = 100,
	/* Other functions are searched for the causes that a report has room for. */
	LEADING_CAUSES = 10
};

struct pace {
	cg_cost before, after;
};

/* An edit, or a use of an edited name, in one function. */
struct clue {
	struct clue *next; /* of the same function */
	const struct aligned_file *file;
	const struct edit *edit;
	const struct definition *definition;
	const struct spot *start, *end; /* none, at `end`, if the edit has no cost */
	struct pace pace;               /* of the line before it */
	cg_cost onset;                  /* how far it, and the line after it, are out of that step */
	cg_cost own;                    /* how far it is out of step with both of those lines */
};

struct judge {
	struct inquiry *inquiry;
	struct clue **clues; /* by function */
};

/* Measuring */

/* Lines that start to run along with the line before them are in step with it. */
static cg_cost out_of_step(cg_cost before, cg_cost after, struct pace pace)
{
	if (pace.before == 0 && pace.after != 0)
		return before == 0 ? 0 : cg_magnitude(after - before);
	return cg_magnitude(after - in_step(before, pace.before, pace.after));
}

struct term {
	cg_function callee;
	cg_cost calls[SIDES], cost[SIDES];
};

static int compare_terms(const void *a, const void *b)
{
	const struct term *x = a, *y = b;

	return (x->callee > y->callee) - (x->callee < y->callee);
}

/* Calls are judged by their number, as their cost is up to the callee. */
static cg_cost term_out_of_step(const struct term *term, struct pace pace)
{
	const size_t side = term->calls[AFTER] > term->calls[BEFORE];

	if (term->callee == CG_NONE)
		return out_of_step(term->cost[BEFORE], term->cost[AFTER], pace);
	return cg_magnitude(in_step(term->cost[side], term->calls[side],
	                            out_of_step(term->calls[BEFORE], term->calls[AFTER], pace)));
}

static cg_cost measure(const struct inquiry *inquiry, const struct spot *start,
                       const struct spot *end, struct pace pace)
{
	const size_t count = (size_t)(end - start);
	struct term *terms = cli_allocate(count, sizeof *terms);
	cg_cost sum = 0;

	for (size_t i = 0; i < count; i++)
		terms[i] = (struct term){
			start[i].part->callee,
			{start[i].part->calls[BEFORE], start[i].part->calls[AFTER]},
			{spot_cost(inquiry, start + i, BEFORE), spot_cost(inquiry, start + i, AFTER)}};
	qsort(terms, count, sizeof *terms, compare_terms);
	for (size_t i = 0; i < count; i++) {
		if (i + 1 < count && terms[i + 1].callee == terms[i].callee) {
			cg_add_costs(terms[i + 1].calls, terms[i].calls, SIDES);
			cg_add_costs(terms[i + 1].cost, terms[i].cost, SIDES);
		} else {
			sum += term_out_of_step(&terms[i], pace);
		}
	}
	free(terms);
	return sum;
}

/* A line's self cost comes first among its spots. */
static struct pace pace_of(const struct inquiry *inquiry, const struct spot *spot)
{
	return (struct pace){spot_cost(inquiry, spot, BEFORE), spot_cost(inquiry, spot, AFTER)};
}

/* The end of the spots of one line, or of one edit. */
static const struct spot *end_of_group(const struct body *body, const struct spot *start)
{
	const struct spot *end = start;

	while (
		end < body->spots + body->count &&
		(end->line == start->line || (start->line->edit && end->line->edit == start->line->edit)))
		end++;
	return end;
}

static uint64_t lines_to_next(const struct clue *clue)
{
	const struct edit *edit = clue->edit;

	return clue->end->line->place -
	       (edit ? edit->start[AFTER] + edit->count[AFTER] - 1 : clue->start->line->place);
}

static void add_clue(struct judge *judge, cg_function function, struct clue clue)
{
	const struct inquiry *inquiry = judge->inquiry;
	const struct body *body = &inquiry->bodies[function];
	const struct spot *next = clue.end;

	clue.onset = clue.own = measure(inquiry, clue.start, clue.end, clue.pace);
	if (next < body->spots + body->count && next->file == clue.file && !next->line->edit) {
		const cg_cost by_next = measure(inquiry, clue.start, clue.end, pace_of(inquiry, next));

		clue.own = by_next < clue.own ? by_next : clue.own;
		if (lines_to_next(&clue) <= CONTEXT_LINES)
			clue.onset += measure(inquiry, next, end_of_group(body, next), clue.pace);
	}
	clue.next = judge->clues[function];
	judge->clues[function] = pool_allocate(inquiry->pool, 1, sizeof clue);
	*judge->clues[function] = clue;
}

/* The edit just above a line, if no line between them has a cost. */
static const struct edit *costless_edit_above(const struct spot *spot)
{
	const struct patched_file *file = spot->file->patched;
	size_t low = 0;

	for (size_t high = file ? file->edit_count : 0; low < high;) {
		const size_t middle = (low + high) / 2;

		if (file->edits[middle].start[AFTER] <= spot->line->place)
			low = middle + 1;
		else
			high = middle;
	}

	const struct edit *edit = low > 0 ? &file->edits[low - 1] : NULL;
	if (!edit || (spot->line > spot->file->lines && spot->line[-1].place >= edit->start[AFTER]))
		return NULL;
	return edit;
}

static const struct definition *definition_used(const struct inquiry *inquiry,
                                                const struct spot *spot)
{
	const uint32_t row = cg_table_find(inquiry->uses, &spot->line);

	return row == CG_NONE ? NULL : cg_table_value(inquiry->uses, row);
}

static void find_clues(struct judge *judge, cg_function function)
{
	const struct inquiry *inquiry = judge->inquiry;
	const struct body *body = &inquiry->bodies[function];
	const bool has_before = inquiry->alignment->has_lines[BEFORE];
	const struct pace entry = {calls_to(inquiry, function, BEFORE),
	                           calls_to(inquiry, function, AFTER)};
	struct pace pace = entry;

	for (const struct spot *start = body->spots, *end; start < body->spots + body->count;
	     start = end) {
		struct clue clue = {NULL, start->file, start->line->edit, .start = start};

		clue.end = end = end_of_group(body, start);
		pace = start > body->spots && start[-1].file == start->file ? pace : entry;
		clue.pace = has_before ? pace : (struct pace){0};
		if (!clue.edit) {
			pace = start->part->callee == CG_NONE ? pace_of(inquiry, start) : pace;
			clue.definition = definition_used(inquiry, start);
		}
		if (!clue.edit && !clue.definition && (clue.edit = costless_edit_above(start)))
			clue.end = start;
		if (clue.definition || (clue.edit && !is_cosmetic(clue.edit)))
			add_clue(judge, function, clue);
	}
}

/* Choosing */

/* What the clue's calls to `callee` cost beyond their step: it may have changed an argument. */
static cg_cost dearer_calls(const struct inquiry *inquiry, const struct clue *clue,
                            cg_function callee, cg_cost direction)
{
	cg_cost costs[SIDES] = {0};

	for (const struct spot *spot = clue->start; spot < clue->end; spot++)
		for (size_t side = 0; callee != CG_NONE && spot->part->callee == callee && side < SIDES;
		     side++)
			costs[side] += spot_cost(inquiry, spot, side);
	if ((costs[AFTER] > costs[BEFORE]) != (direction > 0))
		return 0;
	return out_of_step(costs[BEFORE], costs[AFTER], clue->pace);
}

struct choice {
	const struct clue *clue;
	cg_cost weight;
};

static void consider(struct choice *choice, const struct clue *clue, cg_cost weight)
{
	if (weight > choice->weight)
		*choice = (struct choice){clue, weight};
}

static void choose_within(const struct judge *judge, const struct cg_cause *change,
                          cg_function function, struct choice *choice)
{
	for (const struct clue *clue = function == CG_NONE ? NULL : judge->clues[function]; clue;
	     clue = clue->next)
		consider(choice, clue,
		         clue->onset +
		             dearer_calls(judge->inquiry, clue, change->callee, change->explains));
}

static cg_cost self_cost_of(const struct inquiry *inquiry, const struct clue *clue)
{
	cg_cost cost = 0;

	for (const struct spot *spot = clue->start; spot < clue->end; spot++)
		if (spot->part->callee == CG_NONE)
			cost += cg_magnitude(spot_cost(inquiry, spot, BEFORE));
	return cost;
}

/* From afar an edit counts if its own lines changed, or it makes the calls that got dearer. */
static void choose_elsewhere(const struct judge *judge, const struct cg_cause *change,
                             cg_function function, struct choice *choice)
{
	const struct inquiry *inquiry = judge->inquiry;

	for (const struct clue *clue = judge->clues[function]; clue; clue = clue->next) {
		const cg_cost dearer = dearer_calls(inquiry, clue, change->caller, change->explains);

		if (clue->definition)
			consider(choice, clue, clue->onset + dearer + 1);
		if (inquiry->alignment->has_lines[BEFORE] &&
		    clue->own > self_cost_of(inquiry, clue) / NOISE)
			consider(choice, clue, clue->own + dearer);
		if (2 * dearer >= cg_magnitude(change->explains))
			consider(choice, clue, dearer);
	}
}

struct search {
	cg_function *queue;
	size_t count;
	bool *seen;
};

static void visit(const struct inquiry *inquiry, struct search *search, cg_function function)
{
	if (!search->seen[function] && !inquiry->in_library[function])
		search->queue[search->count++] = function;
	search->seen[function] = true;
}

static void visit_neighbours(const struct inquiry *inquiry, struct search *search, size_t side,
                             cg_function function)
{
	const struct cg_graph *graph = inquiry->graphs[side];
	const uint32_t node = inquiry->node_of[side][function];

	if (node == CG_NONE)
		return;
	for (uint32_t edge = graph->first_out[node]; edge < graph->first_out[node + 1]; edge++)
		visit(inquiry, search, graph->nodes[graph->edges[edge].callee].function);
	for (uint32_t at = graph->first_in[node]; at < graph->first_in[node + 1]; at++)
		visit(inquiry, search, graph->nodes[graph->edges[graph->incoming[at]].caller].function);
}

/* Goes outward through callers and callees, and stops at the first distance that has a suspect. */
static struct choice search_around(const struct judge *judge, const struct cg_cause *change,
                                   size_t distance, cg_cost least)
{
	const struct inquiry *inquiry = judge->inquiry;
	struct search search = {cli_allocate(inquiry->function_count, sizeof(cg_function)), 0,
	                        cli_allocate(inquiry->function_count, sizeof(bool))};
	struct choice choice = {NULL, least};

	visit(inquiry, &search, change->caller);
	for (size_t at = 0; !choice.clue && at < search.count; distance--) {
		for (const size_t end = search.count; at < end; at++) {
			choose_elsewhere(judge, change, search.queue[at], &choice);
			for (size_t side = 0; distance > 0 && side < SIDES; side++)
				visit_neighbours(inquiry, &search, side, search.queue[at]);
		}
	}
	free(search.queue);
	free(search.seen);
	return choice;
}

/* Showing */

static struct site site_of_edit(const struct inquiry *inquiry, const struct patched_file *file,
                                const struct edit *edit, size_t index, enum site_kind kind)
{
	const struct alignment *alignment = inquiry->alignment;
	const bool removed = edit->count[AFTER] == 0;
	struct site site = {kind, CG_NONE, edit->start[AFTER] + index,          file,
	                    true, removed, .text = edit->lines[!removed][index]};

	for (size_t i = 0; i < alignment->file_count; i++)
		if (alignment->files[i].patched == file)
			site.file = alignment->files[i].name;
	if (site.file == CG_NONE)
		site.file = cli_need_number(cg_name_add(
			inquiry->names, cg_text_of(file->path[file->path[AFTER] ? AFTER : BEFORE])));
	return site;
}

/* The cause's own calls if the clue has them, and else what moved most the way that the cause did.
 */
static const struct spot *chief_spot(const struct inquiry *inquiry, const struct clue *clue,
                                     const struct cg_cause *change)
{
	const struct spot *chief = clue->start;
	cg_cost most = 0;
	bool is_own = false;

	for (const struct spot *spot = clue->start; spot < clue->end; spot++) {
		const cg_cost moved = spot_cost(inquiry, spot, AFTER) - spot_cost(inquiry, spot, BEFORE);
		const cg_cost along = (change->explains > 0) == !change->fallback ? moved : -moved;
		const bool own = spot->part->callee == change->callee && along > 0;

		if (own != is_own ? own : along > most || spot == clue->start) {
			chief = spot;
			most = along;
			is_own = own;
		}
	}
	return chief;
}

static void show_clue(const struct inquiry *inquiry, struct cause *cause, const struct clue *clue)
{
	const struct definition *definition = clue->definition;
	const cg_function function = clue->start->part->function;
	const enum site_kind kind = definition                          ? SITE_USE
	                            : function == cause->change->caller ? SITE_EDIT
	                                                                : SITE_OTHER_EDIT;

	if (clue->start == clue->end)
		put_site_first(inquiry->pool, cause,
		               site_of_edit(inquiry, clue->file->patched, clue->edit,
		                            clue->edit->count[AFTER] ? clue->edit->count[AFTER] - 1 : 0,
		                            kind));
	else
		put_site_first(inquiry->pool, cause,
		               site_of_spot(inquiry, chief_spot(inquiry, clue, cause->change),
		                            cause->change->callee, kind));
	if (definition)
		put_site_first(inquiry->pool, cause,
		               site_of_edit(inquiry, definition->file, definition->edit, definition->index,
		                            SITE_DEFINITION));
}

static bool has_cost(const struct inquiry *inquiry, const struct patched_file *file,
                     const struct edit *edit)
{
	const struct alignment *alignment = inquiry->alignment;

	for (const struct aligned_file *at = alignment->files;
	     at < alignment->files + alignment->file_count; at++)
		for (size_t i = 0; at->patched == file && i < at->line_count; i++)
			if (at->lines[i].edit == edit)
				return true;
	return false;
}

/* A header's macros and types act in other files, where only the sources could rule them out. */
static void blame_only_header(const struct inquiry *inquiry, struct cause *cause)
{
	const struct patch *patch = inquiry->comparison->request.patch;
	struct site site;
	size_t count = 0;

	for (const struct patched_file *file = patch->files; file < patch->files + patch->file_count;
	     file++) {
		if (!file->path[AFTER] || file->edit_count == 0 || !is_header(file->path[AFTER]))
			continue;
		for (const struct edit *edit = file->edits;
		     count < 2 && edit < file->edits + file->edit_count; edit++)
			if (!is_cosmetic(edit) && !(inquiry->has_sought_uses && is_definition(edit)) &&
			    !has_cost(inquiry, file, edit) && count++ == 0)
				site = site_of_edit(inquiry, file, edit, 0, SITE_UNSEEN);
	}
	if (count == 1)
		put_site_first(inquiry->pool, cause, site);
}

/* A line that is all inlined library code has no cost. The nearest such edit may be that line. */
static bool blame_inlined_edit(const struct judge *judge, struct cause *cause)
{
	const struct clue *nearest = NULL;

	if (cause->site_count == 0 || cause->sites->kind != SITE_INLINES)
		return false;
	for (const struct clue *clue = judge->clues[cause->change->caller]; clue; clue = clue->next)
		if (clue->start == clue->end && (!nearest || lines_to_next(clue) < lines_to_next(nearest)))
			nearest = clue;
	if (nearest)
		put_site_first(
			judge->inquiry->pool, cause,
			site_of_edit(judge->inquiry, nearest->file->patched, nearest->edit, 0, SITE_UNSEEN));
	return nearest != NULL;
}

/* Something must have caused the first cause, however far away. The others get their neighbours. */
static bool blame_edit(const struct judge *judge, struct cause *cause, size_t rank)
{
	const struct cg_cause *change = cause->change;
	const cg_cost noise = cg_magnitude(change->explains) / NOISE;
	struct choice choice = {0}; /* most of a template's cost is on the library's lines */

	choose_within(judge, change, template_under(judge->inquiry, change), &choice);
	if (!choice.clue) {
		choice.weight = noise;
		choose_within(judge, change, change->caller, &choice);
	}
	if (!choice.clue && change->fallback)
		choose_within(judge, change->fallback, change->fallback->caller, &choice);
	if (!choice.clue && rank < LEADING_CAUSES)
		choice = rank == 0 ? search_around(judge, change, SIZE_MAX, 0)
		                   : search_around(judge, change, 1, noise);
	if (choice.clue)
		show_clue(judge->inquiry, cause, choice.clue);
	return cause->site_count > 0 && cause->sites->edited;
}

bool blame_edits(struct inquiry *inquiry, struct cause *const *causes, size_t count)
{
	struct judge judge = {
		inquiry, pool_allocate(inquiry->pool, inquiry->function_count, sizeof(struct clue *))};

	for (cg_function function = 0; function < inquiry->function_count; function++)
		if (inquiry->bodies[function].count > 0)
			find_clues(&judge, function);

	const bool explained = blame_edit(&judge, *causes, 0);
	if (!explained && !blame_inlined_edit(&judge, *causes))
		blame_only_header(inquiry, *causes);
	for (size_t i = 1; i < count; i++)
		blame_edit(&judge, causes[i], i);
	return explained;
}
