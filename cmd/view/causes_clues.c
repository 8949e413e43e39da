/*
 * Measures each edit in each function. A harmless edit's lines keep step with the line before them:
 * they change by the same factor. Where a change starts, they or the lines after them do not.
 */
#include <stdlib.h>

#include "view/causes_parts.h"

/* A condition or a declaration acts on the lines after it: take those that a diff shows with it. */
enum { CONTEXT_LINES = 3 };

/* Lines that start to run along with the line before them are in step with it. */
cg_cost off_pace(cg_cost before, cg_cost after, struct pace pace)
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
static cg_cost term_off_pace(const struct term *term, struct pace pace)
{
	const size_t side = term->calls[AFTER] > term->calls[BEFORE];

	if (term->callee == CG_NONE)
		return off_pace(term->cost[BEFORE], term->cost[AFTER], pace);
	return cg_magnitude(in_step(term->cost[side], term->calls[side],
	                            off_pace(term->calls[BEFORE], term->calls[AFTER], pace)));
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
			sum += term_off_pace(&terms[i], pace);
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

static struct pace entry_pace(const struct inquiry *inquiry, cg_function function)
{
	return (struct pace){calls_to(inquiry, function, BEFORE), calls_to(inquiry, function, AFTER)};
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

/* The end of the spots on the unedited lines that closely follow a clue. */
static const struct spot *end_of_context(const struct body *body, const struct clue *clue)
{
	const struct edit *edit = clue->edit;
	const uint64_t next =
		edit ? edit->start[AFTER] + edit->count[AFTER] : clue->start->line->place + 1;
	const struct spot *end = clue->end;

	while (end < body->spots + body->count && end->file == clue->file && !end->line->edit &&
	       end->line->place < next + CONTEXT_LINES)
		end++;
	return end;
}

static cg_cost least(cg_cost a, cg_cost b)
{
	return a < b ? a : b;
}

/* After a branch or a loop, lines fall back into step with the calls to their function. */
static cg_cost onset_of(const struct inquiry *inquiry, const struct spot *start,
                        const struct spot *end, struct pace pace)
{
	const cg_cost onset = measure(inquiry, start, end, pace);

	if (onset == 0 || !inquiry->alignment->has_lines[BEFORE])
		return onset;
	return least(onset, measure(inquiry, start, end, entry_pace(inquiry, start->part->function)));
}

static void add_clue(struct inquiry *inquiry, cg_function function, struct clue clue)
{
	const struct body *body = &inquiry->bodies[function];
	const struct spot *next = clue.end;

	clue.onset = clue.own = onset_of(inquiry, clue.start, clue.end, clue.pace);
	clue.onset += onset_of(inquiry, next, end_of_context(body, &clue), clue.pace);
	if (next < body->spots + body->count && next->file == clue.file && !next->line->edit)
		clue.own = least(clue.own, measure(inquiry, clue.start, clue.end, pace_of(inquiry, next)));
	clue.next = inquiry->clues[function];
	inquiry->clues[function] = pool_allocate(inquiry->pool, 1, sizeof clue);
	*inquiry->clues[function] = clue;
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

static void find_clues_in(struct inquiry *inquiry, cg_function function)
{
	const struct body *body = &inquiry->bodies[function];
	const bool has_before = inquiry->alignment->has_lines[BEFORE];
	const struct pace entry = entry_pace(inquiry, function);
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
			add_clue(inquiry, function, clue);
	}
}

void find_clues(struct inquiry *inquiry)
{
	inquiry->clues = pool_allocate(inquiry->pool, inquiry->function_count, sizeof(struct clue *));
	for (cg_function function = 0; function < inquiry->function_count; function++)
		if (inquiry->bodies[function].count > 0)
			find_clues_in(inquiry, function);
}
