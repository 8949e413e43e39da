/* Lists the pieces of two call graphs that are to blame for a change, in order. */
#include <stdlib.h>
#include <string.h>

#include "compare/overlay.h"

struct listing {
	struct cg_causes list; /* first, so that either pointer gives the other */
	struct cg_cause *causes;
	cg_cost *costs;
};

struct order {
	const struct cg_names *names;
	cg_cost direction;
};

void cg_causes_free(struct cg_causes *causes)
{
	struct listing *listing = (struct listing *)causes;

	if (!listing)
		return;
	free(listing->causes);
	free(listing->costs);
	free(listing);
}

static cg_cost cost_in(const struct cg_overlay *overlay, const struct cg_piece *piece, size_t side)
{
	const cg_cost *costs = cg_piece_costs(overlay, piece, side);

	return costs ? costs[overlay->event] : 0;
}

/* Estimates leave crumbs on pieces that did not move, or that moved the other way. */
static bool is_cause(const struct cg_overlay *overlay, const struct cg_piece *piece)
{
	if (piece->blame == 0 || piece->callee != CG_NONE)
		return piece->blame != 0;

	const cg_cost before = cost_in(overlay, piece, BEFORE), after = cost_in(overlay, piece, AFTER);
	const cg_cost calls_before = cg_piece_calls(overlay, piece, BEFORE);
	const cg_cost calls_after = cg_piece_calls(overlay, piece, AFTER);
	const cg_cost most = calls_before > calls_after ? calls_before : calls_after;
	const cg_cost moved =
		most == 0 ? after - before
				  : cg_scale(after, calls_before, most) - cg_scale(before, calls_after, most);
	return piece->blame > 0 ? moved > 0 : moved < 0;
}

static const cg_cost *copy_costs(const struct cg_overlay *overlay, const struct cg_piece *piece,
                                 size_t side, cg_cost *room)
{
	const size_t events = overlay->graphs[side]->profile->event_count;
	const cg_cost *costs = cg_piece_costs(overlay, piece, side);

	if (costs)
		memcpy(room + side * events, costs, events * sizeof *costs);
	return room + side * events;
}

static struct cg_cause describe(const struct cg_overlay *overlay, const struct cg_piece *piece,
                                cg_cost *room)
{
	return (struct cg_cause){
		.caller = overlay->vertices[piece->caller].function,
		.callee = piece->callee == CG_NONE ? CG_NONE : overlay->vertices[piece->callee].function,
		.flags = cg_piece_flags(overlay, piece),
		.explains = piece->blame - piece->offset,
		.offset = piece->offset,
		.calls_before = cg_piece_calls(overlay, piece, BEFORE),
		.calls_after = cg_piece_calls(overlay, piece, AFTER),
		.before = copy_costs(overlay, piece, BEFORE, room),
		.after = copy_costs(overlay, piece, AFTER, room),
	};
}

static cg_cost whole_cost(const struct cg_overlay *overlay, size_t side)
{
	const struct cg_graph *graph = overlay->graphs[side];

	if (overlay->root == CG_NONE)
		return graph->profile->total[overlay->event];

	const uint32_t node = overlay->vertices[overlay->root].node[side];
	return node == CG_NONE ? 0
	                       : graph->inclusive[node * graph->profile->event_count + overlay->event];
}

static int larger_first(cg_cost a, cg_cost b)
{
	return (cg_magnitude(a) < cg_magnitude(b)) - (cg_magnitude(a) > cg_magnitude(b));
}

static int compare_causes(const void *a, const void *b, void *context)
{
	const struct order *order = context;
	const struct cg_cause *x = a, *y = b;
	int result = (y->explains * order->direction > 0) - (x->explains * order->direction > 0);

	if (result == 0)
		result = larger_first(x->explains, y->explains);
	if (result == 0)
		result = larger_first(x->offset, y->offset);
	if (result == 0)
		result = cg_function_compare(order->names, x->caller, y->caller);
	if (result != 0 || x->callee == CG_NONE || y->callee == CG_NONE)
		return result ? result : (x->callee == CG_NONE) - (y->callee == CG_NONE);
	return cg_function_compare(order->names, x->callee, y->callee);
}

static bool list_causes(struct listing *listing, const struct cg_overlay *overlay)
{
	const struct cg_profile *profile = overlay->graphs[AFTER]->profile;
	const size_t row_size = SIDES * profile->event_count;
	struct order order = {profile->names,
	                      whole_cost(overlay, AFTER) < whole_cost(overlay, BEFORE) ? -1 : 1};
	uint32_t count = 0;

	for (uint32_t i = 0; i < overlay->piece_count; i++)
		count += overlay->pieces[i].blame != 0;
	listing->causes = cg_allocate(count, sizeof *listing->causes);
	listing->costs = cg_allocate(count, row_size * sizeof *listing->costs);
	if (!listing->causes || !listing->costs)
		return false;
	count = 0;
	for (uint32_t i = 0; i < overlay->piece_count; i++) {
		if (!is_cause(overlay, &overlay->pieces[i]))
			continue;
		listing->causes[count] =
			describe(overlay, &overlay->pieces[i], listing->costs + count * row_size);
		count++;
	}
	qsort_r(listing->causes, count, sizeof *listing->causes, compare_causes, &order);
	listing->list = (struct cg_causes){count, listing->causes};
	return true;
}

struct cg_causes *cg_causes_new(const struct cg_graph *before, const struct cg_graph *after,
                                size_t event, cg_function root)
{
	struct cg_overlay overlay = {{before, after}, event};
	struct listing *listing = cg_allocate(1, sizeof *listing);
	const bool done = listing && cg_overlay_init(&overlay, root) && cg_blame(&overlay) &&
	                  cg_offset(&overlay) && list_causes(listing, &overlay);

	cg_overlay_free(&overlay);
	if (done)
		return &listing->list;
	cg_causes_free((struct cg_causes *)listing);
	return NULL;
}
