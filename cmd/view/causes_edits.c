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

/* An edit that holds most of the cause's change comes before one that holds another cause's. */
static void choose_within(const struct inquiry *inquiry, const struct cg_cause *change,
                          cg_function function, struct choice *choice)
{
	struct choice holder = {NULL, cg_magnitude(change->explains) / 2};

	for (const struct clue *clue = function == CG_NONE ? NULL : inquiry->clues[function]; clue;
	     clue = clue->next) {
		const cg_cost dearer = dearer_calls(inquiry, clue, change->callee, change->explains);

		consider(&holder, clue, dearer);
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

/* From afar an edit counts if its own lines changed, or it makes the calls that got dearer. */
static void choose_elsewhere(const struct inquiry *inquiry, const struct cg_cause *change,
                             cg_function function, struct choice *choice)
{
	for (const struct clue *clue = inquiry->clues[function]; clue; clue = clue->next) {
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
static bool blame_inlined_edit(const struct inquiry *inquiry, struct cause *cause)
{
	const struct clue *nearest = NULL;

	if (cause->site_count == 0 || cause->sites->kind != SITE_INLINES)
		return false;
	for (const struct clue *clue = inquiry->clues[cause->change->caller]; clue; clue = clue->next)
		if (clue->start == clue->end && (!nearest || lines_to_next(clue) < lines_to_next(nearest)))
			nearest = clue;
	if (nearest)
		put_site_first(
			inquiry->pool, cause,
			site_of_edit(inquiry, nearest->file->patched, nearest->edit, 0, SITE_UNSEEN));
	return nearest != NULL;
}

/* Something must have caused the first cause, however far away. The others get their neighbours. */
static bool blame_edit(const struct inquiry *inquiry, struct cause *cause, size_t rank)
{
	const struct cg_cause *change = cause->change;
	const cg_cost noise = cg_magnitude(change->explains) / NOISE;
	struct choice choice = {0}; /* most of a template's cost is on the library's lines */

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
	return cause->site_count > 0 && cause->sites->edited;
}

bool blame_edits(const struct inquiry *inquiry, struct cause *const *causes, size_t count)
{
	const bool explained = blame_edit(inquiry, *causes, 0);
	if (!explained && !blame_inlined_edit(inquiry, *causes))
		blame_only_header(inquiry, *causes);
	for (size_t i = 1; i < count; i++)
		blame_edit(inquiry, causes[i], i);
	return explained;
}
