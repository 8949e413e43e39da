/*
 * Moves blame to where a reader would look for it: out of libraries, from a fallback to the fast
 * path that no longer spares it, and off code that only stands in for other code. Last, each blame
 * is held to the exact figures that are shown with it.
 */
#include <stdlib.h>

#include "compare/estimate.h"
#include "compare/overlay.h"

/* Two counts are of the same calls if they agree to 1 part in this many. Fewer agree by chance. */
enum { SAME_CALLS = 10 };

static struct cg_term *terms_of(const struct cg_overlay *overlay, uint32_t vertex)
{
	return overlay->terms + overlay->first_term[vertex];
}

static struct cg_term *calls_of(const struct cg_overlay *overlay, uint32_t vertex)
{
	struct cg_term *first = terms_of(overlay, vertex);

	return first + (first < terms_of(overlay, vertex + 1) && first->callee == CG_NONE);
}

static bool in_library(const struct cg_overlay *overlay, uint32_t vertex)
{
	return overlay->in_library && overlay->in_library[overlay->vertices[vertex].function];
}

/* Libraries */

/* What is known of a component. */
enum { IS_USER = 1, HAS_USER_ABOVE = 2 };

struct library {
	struct tally passed; /* to it, by its callers */
	cg_cost blame;       /* of all its terms */
};

static void find_users(const struct cg_overlay *overlay, uint8_t *kinds)
{
	const uint32_t *component_of = overlay->components.of, *first = overlay->callees.first;

	for (uint32_t vertex = 0; vertex < overlay->vertex_count; vertex++)
		if (!in_library(overlay, vertex) && overlay->vertices[vertex].in_scope)
			kinds[component_of[vertex]] = IS_USER;
	for (uint32_t at = overlay->vertex_count; at-- > 0;) {
		const uint32_t vertex = overlay->members.items[at];

		for (uint32_t i = first[vertex]; kinds[component_of[vertex]] && i < first[vertex + 1]; i++)
			kinds[component_of[overlay->callees.items[i]]] |= HAS_USER_ABOVE;
	}
}

/* Each call takes back what it passed down, less a share of what callbacks have explained. */
static cg_cost taken_back(const struct library *library, cg_cost passed)
{
	const cg_cost explained = library->passed.gains - library->passed.losses - library->blame;

	if (sign(explained) != sign(passed))
		return passed;
	return within(
		passed - scaled(explained, cg_magnitude(passed), of_sign(library->passed, passed)), passed);
}

/* Start-up code has no user's code above it, and keeps its blame. */
static void hand_back(struct cg_overlay *overlay, const uint8_t *kinds, struct library *libraries)
{
	const uint32_t *component_of = overlay->components.of;

	for (const struct cg_term *term = overlay->terms; term < overlay->terms + overlay->term_count;
	     term++)
		if (term->passed != 0 && kinds[component_of[term->callee]] == HAS_USER_ABOVE)
			count_in(&libraries[component_of[term->callee]].passed, term->passed);
	for (uint32_t at = 0; at < overlay->vertex_count; at++) {
		const uint32_t vertex = overlay->members.items[at];

		for (struct cg_term *term = terms_of(overlay, vertex); term < terms_of(overlay, vertex + 1);
		     term++) {
			if (term->passed != 0 && kinds[component_of[term->callee]] == HAS_USER_ABOVE)
				term->blame += taken_back(&libraries[component_of[term->callee]], term->passed);
			if (kinds[component_of[vertex]] == HAS_USER_ABOVE) {
				libraries[component_of[vertex]].blame += term->blame;
				term->blame = 0;
			}
		}
	}
}

static bool leave_libraries(struct cg_overlay *overlay)
{
	uint8_t *kinds = cg_allocate(overlay->components.count, sizeof *kinds);
	struct library *libraries = cg_allocate(overlay->components.count, sizeof *libraries);
	const bool allocated = kinds && libraries;

	if (allocated) {
		find_users(overlay, kinds);
		hand_back(overlay, kinds, libraries);
	}
	free(kinds);
	free(libraries);
	return allocated;
}

/* Fast paths: f tries g, and falls back on h. If f -> h gains the calls that g lost, g changed. */

static struct cg_term *greatest_loss(const struct cg_overlay *overlay, uint32_t vertex)
{
	struct cg_term *found = NULL;
	cg_cost most = 0;

	for (struct cg_term *call = calls_of(overlay, vertex); call < terms_of(overlay, vertex + 1);
	     call++) {
		const cg_cost lost = -overlay->direction * cg_added_calls(overlay, call);

		if (lost > most && cg_extra_calls(overlay, call) != 0 && !(call->flags & CG_REPEATED)) {
			most = lost;
			found = call;
		}
	}
	return found;
}

static cg_cost costliest_side(const struct cg_overlay *overlay, uint32_t vertex)
{
	return cg_magnitude(
		larger(cg_vertex_cost(overlay, vertex, BEFORE), cg_vertex_cost(overlay, vertex, AFTER)));
}

static cg_cost most_blame(const struct cg_overlay *overlay, const struct cg_term *term)
{
	cg_cost change =
		term->callee == CG_NONE ? cg_own_change(overlay, term) : cg_term_change(overlay, term);

	if (term->fallback != CG_NONE)
		change += cg_term_change(overlay, &overlay->terms[term->fallback]);
	return within(change, sign(change) * costliest_side(overlay, term->caller));
}

static void blame_fast_path(struct cg_overlay *overlay, struct cg_term *lost,
                            struct cg_term *gained)
{
	const cg_cost both = cg_term_change(overlay, lost) + cg_term_change(overlay, gained);
	const cg_cost blame = within(lost->blame + gained->blame, both);

	if (sign(blame) != overlay->direction)
		return;
	lost->fallback = (uint32_t)(gained - overlay->terms);
	lost->blame = within(blame, most_blame(overlay, lost));
	gained->blame = blame - lost->blame;
}

static void find_fast_path(struct cg_overlay *overlay, uint32_t vertex,
                           struct cg_term *const *losses)
{
	const struct cg_buckets *callees = &overlay->callees;
	struct cg_term *const calls = calls_of(overlay, vertex);
	struct cg_term *const end = terms_of(overlay, vertex + 1);
	struct cg_term *gained = calls, *lost = NULL;

	for (struct cg_term *call = calls; call < end; call++)
		if (call->blame * overlay->direction > gained->blame * overlay->direction)
			gained = call;
	if (calls == end || gained->blame * overlay->direction <= 0 || gained->flags & CG_REPEATED)
		return;

	const cg_cost added = cg_extra_calls(overlay, gained);
	cg_cost nearest = added * overlay->direction / SAME_CALLS;
	for (uint32_t at = callees->first[vertex]; at < callees->first[vertex + 1]; at++) {
		const uint32_t tried = callees->items[at];
		struct cg_term *loss = losses[tried];

		if (!loss || tried == gained->callee || tried == vertex || loss->fallback != CG_NONE ||
		    cg_magnitude(cg_added_calls(overlay, loss) + added) >= nearest)
			continue;
		nearest = cg_magnitude(cg_added_calls(overlay, loss) + added);
		lost = loss;
	}
	if (lost)
		blame_fast_path(overlay, lost, gained);
}

static bool find_fast_paths(struct cg_overlay *overlay)
{
	struct cg_term **losses = cg_allocate(overlay->vertex_count, sizeof(struct cg_term *));

	if (!losses)
		return false;
	for (uint32_t vertex = 0; vertex < overlay->vertex_count; vertex++)
		losses[vertex] = in_library(overlay, vertex) ? NULL : greatest_loss(overlay, vertex);
	for (uint32_t vertex = 0; vertex < overlay->vertex_count; vertex++)
		find_fast_path(overlay, vertex, losses);
	free(losses);
	return true;
}

/* Calls that are made as often as before replace nothing. */
static cg_cost replaceable(const struct cg_overlay *overlay, const struct cg_term *term)
{
	return term->callee == CG_NONE || cg_is_new_or_gone(term) || cg_added_calls(overlay, term) != 0
	           ? term->blame
	           : 0;
}

/*
 * Code that was replaced, inlined or moved out of line is a gain and a loss in one function, one of
 * them in a call that is new or gone. Only the difference is a cause.
 */
static void offset_replaced(struct cg_overlay *overlay, uint32_t vertex)
{
	struct cg_term *const terms = terms_of(overlay, vertex), *const end =
																 terms_of(overlay, vertex + 1);
	struct tally all = {0}, one_sided = {0};

	for (const struct cg_term *term = terms; term < end; term++) {
		count_in(&all, replaceable(overlay, term));
		count_in(&one_sided, cg_is_new_or_gone(term) ? term->blame : 0);
	}
	for (struct cg_term *term = terms; term < end; term++) {
		term->offset =
			cancelled(all, larger(one_sided.gains, one_sided.losses), replaceable(overlay, term));
		term->blame -= term->offset;
	}
}

bool cg_regroup(struct cg_overlay *overlay)
{
	if (!leave_libraries(overlay) || !find_fast_paths(overlay))
		return false;
	for (uint32_t vertex = 0; vertex < overlay->vertex_count; vertex++)
		offset_replaced(overlay, vertex);
	for (struct cg_term *term = overlay->terms; term < overlay->terms + overlay->term_count; term++)
		if (term->blame != 0)
			term->blame = within(term->blame, most_blame(overlay, term));
	return true;
}
