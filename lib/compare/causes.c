/* Lists the terms of two call graphs that are to blame for a change, in order. */
#include <stdlib.h>

#include "compare/estimate.h"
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

static struct cg_cause describe(const struct cg_overlay *overlay, const struct cg_term *term,
                                cg_cost *room)
{
	const size_t events = overlay->graphs[AFTER]->profile->event_count;

	for (size_t side = 0; side < SIDES; side++) {
		const cg_cost *costs = cg_term_costs(overlay, term, side);

		if (costs)
			cg_add_costs(room + side * events, costs, events);
	}
	return (struct cg_cause){
		.caller = overlay->vertices[term->caller].function,
		.callee = term->callee == CG_NONE ? CG_NONE : overlay->vertices[term->callee].function,
		.flags = term->flags,
		.explains = term->blame,
		.offset = term->offset,
		.calls_before = cg_term_calls(overlay, term, BEFORE),
		.calls_after = cg_term_calls(overlay, term, AFTER),
		.before = room,
		.after = room + events,
	};
}

static cg_cost whole_cost(const struct cg_overlay *overlay, size_t side)
{
	return overlay->root == CG_NONE ? overlay->graphs[side]->profile->total[overlay->event]
	                                : cg_vertex_cost(overlay, overlay->root, side);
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
		result = cg_function_compare(order->names, x->caller, y->caller);
	if (result != 0 || x->callee == CG_NONE || y->callee == CG_NONE)
		return result ? result : (x->callee == CG_NONE) - (y->callee == CG_NONE);
	return cg_function_compare(order->names, x->callee, y->callee);
}

/* Fallbacks follow the causes, in the same arrays. */
static bool list_causes(struct listing *listing, const struct cg_overlay *overlay)
{
	const struct cg_profile *profile = overlay->graphs[AFTER]->profile;
	const struct cg_term *const end = overlay->terms + overlay->term_count;
	const size_t row_size = SIDES * profile->event_count;
	struct order order = {profile->names, overlay->direction};
	uint32_t count = 0, all = 0;

	for (const struct cg_term *term = overlay->terms; term < end; term++)
		all += (uint32_t)(term->blame != 0) + (term->fallback != CG_NONE);
	listing->causes = cg_allocate(all, sizeof *listing->causes);
	listing->costs = cg_allocate(all, row_size * sizeof *listing->costs);
	if (!listing->causes || !listing->costs)
		return false;
	for (const struct cg_term *term = overlay->terms; term < end; term++) {
		if (term->blame == 0)
			continue;

		cg_cost *room = listing->costs + count * row_size;
		struct cg_cause *cause = &listing->causes[count++];

		*cause = describe(overlay, term, room);
		if (term->fallback == CG_NONE)
			continue;
		all--;
		listing->causes[all] =
			describe(overlay, &overlay->terms[term->fallback], listing->costs + all * row_size);
		cause->fallback = &listing->causes[all];
		cg_add_costs(room, cause->fallback->before, row_size);
	}
	qsort_r(listing->causes, count, sizeof *listing->causes, compare_causes, &order);
	listing->list = (struct cg_causes){count, listing->causes};
	return true;
}

struct cg_causes *cg_causes_outside(const struct cg_graph *before, const struct cg_graph *after,
                                    size_t event, cg_function root, const bool *in_library)
{
	struct cg_overlay overlay = {{before, after}, event, .in_library = in_library};
	struct listing *listing = cg_allocate(1, sizeof *listing);
	bool done = listing && cg_overlay_init(&overlay, root);

	if (done)
		overlay.direction = whole_cost(&overlay, AFTER) < whole_cost(&overlay, BEFORE) ? -1 : 1;
	done = done && cg_blame(&overlay) && cg_regroup(&overlay) && list_causes(listing, &overlay);
	cg_overlay_free(&overlay);
	if (done)
		return &listing->list;
	cg_causes_free((struct cg_causes *)listing);
	return NULL;
}

struct cg_causes *cg_causes_new(const struct cg_graph *before, const struct cg_graph *after,
                                size_t event, cg_function root)
{
	return cg_causes_outside(before, after, event, root, NULL);
}
