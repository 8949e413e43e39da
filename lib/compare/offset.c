/*
 * Code that was renamed, inlined or moved out of line shows as a gain and a loss in one function.
 * Only the difference is a cause.
 */
#include <stdlib.h>

#include "compare/estimate.h"
#include "compare/overlay.h"

/* A new call and a gone one are twins if as frequent, and this close in cost: 1 part in 8. */
enum { TWIN_PARTS = 8 };

struct candidate {
	struct cg_piece *piece;
	cg_cost calls;
};

static int compare_candidates(const void *a, const void *b, void *context)
{
	const struct cg_overlay *overlay = context;
	const struct candidate *x = a, *y = b;
	int order = sign(x->calls - y->calls);

	if (order == 0)
		order = sign(cg_magnitude(x->piece->blame) - cg_magnitude(y->piece->blame));
	return order ? order
	             : cg_function_compare(overlay->graphs[AFTER]->profile->names,
	                                   overlay->vertices[x->piece->callee].function,
	                                   overlay->vertices[y->piece->callee].function);
}

/* Takes twins out of the list, and returns how many candidates are left. */
static size_t offset_twins(struct cg_overlay *overlay, struct candidate *list, size_t count)
{
	size_t left = 0;

	if (count > 1)
		qsort_r(list, count, sizeof *list, compare_candidates, overlay);
	for (size_t i = 0; i < count; i++) {
		struct cg_piece *larger = list[i].piece, *smaller = left > 0 ? list[left - 1].piece : NULL;

		if (smaller && list[left - 1].calls == list[i].calls &&
		    sign(smaller->blame) != sign(larger->blame) &&
		    TWIN_PARTS * cg_magnitude(larger->blame + smaller->blame) <=
		        cg_magnitude(larger->blame)) {
			smaller->offset = smaller->blame;
			larger->offset = -smaller->blame;
			left--;
		} else {
			list[left++] = list[i];
		}
	}
	return left;
}

static void offset_rest(struct cg_piece *self, const struct candidate *list, size_t count)
{
	struct tally tally = {0};

	count_in(&tally, self->blame);
	for (size_t i = 0; i < count; i++)
		count_in(&tally, list[i].piece->blame);
	self->offset = cancelled(tally, tally.gains, self->blame);
	for (size_t i = 0; i < count; i++)
		list[i].piece->offset = cancelled(tally, tally.gains, list[i].piece->blame);
}

static bool offset_vertex(struct cg_overlay *overlay, uint32_t vertex, struct cg_array *list)
{
	struct cg_piece *self = overlay->pieces + overlay->first_piece[vertex];
	size_t count = 0;

	for (struct cg_piece *piece = self + 1;
	     piece < overlay->pieces + overlay->first_piece[vertex + 1]; piece++) {
		if (piece->blame == 0 || !cg_is_new_or_gone(piece))
			continue;
		if (!cg_array_extend(list, count + 1, sizeof(struct candidate)))
			return false;
		((struct candidate *)list->items)[count++] = (struct candidate){
			piece, cg_piece_calls(overlay, piece, BEFORE) + cg_piece_calls(overlay, piece, AFTER)};
	}
	if (count > 0)
		offset_rest(self, list->items, offset_twins(overlay, list->items, count));
	return true;
}

bool cg_offset(struct cg_overlay *overlay)
{
	struct cg_array list = {0};
	bool done = true;

	for (uint32_t vertex = 0; done && vertex < overlay->vertex_count; vertex++)
		done = offset_vertex(overlay, vertex, &list);
	cg_array_free(&list);
	return done;
}
