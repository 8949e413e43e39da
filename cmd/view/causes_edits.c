/*
 * Which edit explains a cause: the one at which costs fall out of step, in the cause's function if
 * there is one, and else in the nearest function that has one.
 */
#include <stdlib.h>

#include "view/causes_parts.h"

enum {
	/* Other data moves most costs a little. Less than 1 part in this many is put down to that. */
	NOISE = 100,
	/* Other functions are searched only for as many causes as a report has room for. */
	LEADING_CAUSES = 10
};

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
	return off_pace(costs[BEFORE], costs[AFTER], clue->pace);
}

struct choice {
	const struct clue *clue;
	cg_cost weight;
	bool takes_trifles; /* as a guess */
};

static void consider(struct choice *choice, const struct clue *clue, cg_cost weight)
{
	if (weight > choice->weight)
		*choice = (struct choice){clue, weight, choice->takes_trifles};
}

/*
 * Without old lines, every edit seems out of step by all that it costs. One that costs next to
 * nothing is no evidence, unless the lines after it cost enough to be the rise.
 */
static bool is_trifle(const struct inquiry *inquiry, const struct clue *clue,
                      const struct cg_cause *change)
{
	return !inquiry->alignment->has_lines[BEFORE] && !clue->definition &&
	       clue->own <= cg_magnitude(change->explains) / NOISE &&
	       (change->explains < 0 || 2 * clue->onset < change->explains);
}

/* An edit that holds most of the cause's change comes before one that holds another cause's. */
static void choose_within(const struct inquiry *inquiry, const struct cg_cause *change,
                          cg_function function, struct choice *choice)
{
	struct choice holder = {NULL, cg_magnitude(change->explains) / 2};

	for (const struct clue *clue = function == CG_NONE ? NULL : inquiry->clues[function]; clue;
	     clue = clue->next) {
		const cg_cost dearer = dearer_calls(inquiry, clue, change->callee, change->explains);

		consider(&holder, clue, dearer);
		if (choice->takes_trifles || !is_trifle(inquiry, clue, change))
			consider(choice, clue, clue->onset + dearer);
	}
	if (holder.clue)
		*choice = holder;
}

static cg_cost self_cost_of(const struct inquiry *inquiry, const struct clue *clue)
{
	cg_cost cost = 0;

	for (const struct spot *spot = clue->start; spot < clue->end; spot++)
		if (spot->part->callee == CG_NONE)
			cost += cg_magnitude(spot_cost(inquiry, spot, BEFORE));
	return cost;
}

/* In a function that is called more or less often, other data may be all that moved a line. */
static bool changed_itself(const struct inquiry *inquiry, const struct clue *clue,
                           cg_function function)
{
	const bool is_reshaped = clue->edit && clue->edit->count[BEFORE] != clue->edit->count[AFTER];

	return inquiry->alignment->has_lines[BEFORE] &&
	       clue->own > self_cost_of(inquiry, clue) / NOISE &&
	       (is_reshaped ||
	        calls_to(inquiry, function, BEFORE) == calls_to(inquiry, function, AFTER));
}

/* From afar an edit counts if its own lines changed, or it makes the calls that got dearer. */
static void choose_elsewhere(const struct inquiry *inquiry, const struct cg_cause *change,
                             cg_function function, struct choice *choice)
{
	for (const struct clue *clue = inquiry->clues[function]; clue; clue = clue->next) {
		const cg_cost dearer = dearer_calls(inquiry, clue, change->caller, change->explains);

		if (clue->definition)
			consider(choice, clue, clue->onset + dearer + 1);
		if (changed_itself(inquiry, clue, function))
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
static struct choice search_around(const struct inquiry *inquiry, const struct cg_cause *change,
                                   size_t distance, cg_cost least)
{
	struct search search = {cli_allocate(inquiry->function_count, sizeof(cg_function)), 0,
	                        cli_allocate(inquiry->function_count, sizeof(bool))};
	struct choice choice = {NULL, least};

	visit(inquiry, &search, change->caller);
	for (size_t at = 0; !choice.clue && at < search.count; distance--) {
		for (const size_t end = search.count; at < end; at++) {
			choose_elsewhere(inquiry, change, search.queue[at], &choice);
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
	const struct aligned_file *aligned =
		inquiry->file_of_patched[file - inquiry->comparison->request.patch->files];
	const bool removed = edit->count[AFTER] == 0;
	struct site site = {kind, CG_NONE, edit->start[AFTER] + index,          file,
	                    true, removed, .text = edit->lines[!removed][index]};

	site.file =
		aligned ? aligned->name
				: cli_need_number(cg_name_add(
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

/* Guesses, for a first cause that no edit is seen to explain */

static bool has_cost(const struct aligned_file *file, const struct edit *edit)
{
	for (size_t i = 0; file && i < file->line_count; i++)
		if (file->lines[i].edit == edit)
			return true;
	return false;
}

/* The sources rule out a definition that nothing uses. */
static bool may_act_unseen(const struct inquiry *inquiry, const struct aligned_file *file,
                           const struct edit *edit)
{
	return !is_cosmetic(edit) && !(inquiry->has_sought_uses && is_definition(edit)) &&
	       !(edit->count[AFTER] > 0 && cg_text_starts(edit->lines[AFTER][0], "#include")) &&
	       !has_cost(file, edit);
}

/* Macros, types and tables have no cost. If just one is edited, in a header or this file, try it.
 */
static void guess_declaration(const struct inquiry *inquiry, struct cause *cause)
{
	const struct patch *patch = inquiry->comparison->request.patch;
	const struct patched_file *home = cause->site_count > 0 ? cause->sites->patched : NULL;
	struct site site;
	size_t count = 0;

	for (size_t i = 0; i < patch->file_count; i++) {
		const struct patched_file *file = &patch->files[i];

		if (!(home && file == home) && !(file->path[AFTER] && is_header(file->path[AFTER])))
			continue;
		for (size_t at = 0; count < 2 && at < file->edit_count; at++)
			if (may_act_unseen(inquiry, inquiry->file_of_patched[i], &file->edits[at]) &&
			    count++ == 0)
				site = site_of_edit(inquiry, file, &file->edits[at], 0, SITE_GUESS);
	}
	if (count == 1)
		put_site_first(inquiry->pool, cause, site);
}

static uint64_t distance_of(const struct clue *clue, const struct site *site)
{
	const uint64_t line = clue->edit->start[AFTER];

	if (clue->file->name != site->file)
		return UINT64_MAX;
	return line > site->line ? line - site->line : site->line - line;
}

/*
 * Another condition or constant costs what the old one did. So try the function's nearest edit. Or
 * if the change is in inlined library code, one with no cost: its line may be all such code.
 */
static void guess_in_function(const struct inquiry *inquiry, struct cause *cause)
{
	const struct clue *best = NULL;
	bool is_unseen = false;

	for (const struct clue *clue = inquiry->clues[cause->change->caller]; clue; clue = clue->next) {
		const bool unseen = clue->start == clue->end;

		if (!clue->edit || cause->site_count == 0 || (unseen && cause->sites->kind != SITE_INLINES))
			continue;
		if (!best || (unseen != is_unseen
		                  ? unseen
		                  : distance_of(clue, cause->sites) < distance_of(best, cause->sites))) {
			best = clue;
			is_unseen = unseen;
		}
	}
	if (best)
		put_site_first(inquiry->pool, cause,
		               site_of_edit(inquiry, best->file->patched, best->edit, 0, SITE_GUESS));
}

/*
 * Inlined library code does not say whose line it is. But one edit often brings several calls, such
 * as those that make and free a copy, and another of them may have been placed.
 */
static const struct site *edit_of_sibling(struct cause *const *causes, size_t count)
{
	const struct cg_cause *first = causes[0]->change;
	bool is_inlined = false;

	for (size_t i = 0; i < causes[0]->site_count; i++)
		is_inlined |= causes[0]->sites[i].kind == SITE_INLINES;
	for (size_t i = 1; is_inlined && i < count && i < LEADING_CAUSES; i++) {
		const struct cg_cause *change = causes[i]->change;
		const cg_cost along = first->explains > 0 ? change->explains : -change->explains;

		if (change->caller == first->caller && along > cg_magnitude(first->explains) / NOISE &&
		    causes[i]->site_count > 0 && causes[i]->sites->edited)
			return causes[i]->sites;
	}
	return NULL;
}

static void guess_edit(const struct inquiry *inquiry, struct cause *const *causes, size_t count)
{
	struct cause *cause = *causes;
	const struct site *sibling = edit_of_sibling(causes, count);
	const bool has_guess = cause->site_count > 0 && cause->sites->kind == SITE_GUESS;

	if (sibling) {
		struct site site = *sibling;

		site.kind = SITE_GUESS;
		site.has_figures = false;
		cause->sites += has_guess;
		cause->site_count -= has_guess;
		put_site_first(inquiry->pool, cause, site);
	} else if (!has_guess) {
		guess_in_function(inquiry, cause);
		guess_declaration(inquiry, cause);
	}
}

/* Something must have caused the first cause, however far away. The others get their neighbours. */
static bool blame_edit(const struct inquiry *inquiry, struct cause *cause, size_t rank)
{
	const struct cg_cause *change = cause->change;
	const cg_cost noise = cg_magnitude(change->explains) / NOISE;
	struct choice choice = {.takes_trifles = rank == 0};

	/* Most of a template's cost is on the library's lines, so any weight will do. */
	choose_within(inquiry, change, template_under(inquiry, change), &choice);
	if (!choice.clue) {
		choice.weight = noise;
		choose_within(inquiry, change, change->caller, &choice);
	}
	if (!choice.clue && change->fallback)
		choose_within(inquiry, change->fallback, change->fallback->caller, &choice);
	if (!choice.clue && rank < LEADING_CAUSES)
		choice = rank == 0 ? search_around(inquiry, change, SIZE_MAX, 0)
		                   : search_around(inquiry, change, 1, noise);
	if (choice.clue)
		show_clue(inquiry, cause, choice.clue);
	if (choice.clue && is_trifle(inquiry, choice.clue, change) && cause->sites->kind != SITE_CHANGE)
		cause->sites->kind = SITE_GUESS;
	return cause->site_count > 0 && cause->sites->edited && cause->sites->kind != SITE_GUESS;
}

bool blame_edits(const struct inquiry *inquiry, struct cause *const *causes, size_t count)
{
	const bool explained = blame_edit(inquiry, *causes, 0);

	for (size_t i = 1; i < count; i++)
		blame_edit(inquiry, causes[i], i);
	if (!explained)
		guess_edit(inquiry, causes, count);
	return explained;
}
