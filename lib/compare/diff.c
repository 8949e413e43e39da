/* Sets the self costs of two profiles side by side. */
#include <stdlib.h>
#include <string.h>

#include "base/support.h"

struct comparison {
	struct cg_diff diff; /* first, so that either pointer gives the other */
	struct cg_array functions, sides, costs[2];
	cg_cost totals[2][CG_MAX_EVENTS];
};

void cg_diff_free(struct cg_diff *diff)
{
	struct comparison *comparison = (struct comparison *)diff;

	if (!comparison)
		return;
	cg_array_free(&comparison->functions);
	cg_array_free(&comparison->sides);
	cg_array_free(&comparison->costs[0]);
	cg_array_free(&comparison->costs[1]);
	free(comparison);
}

static bool add_row(struct comparison *comparison, cg_function function)
{
	const size_t row_size = comparison->diff.event_count * sizeof(cg_cost);
	cg_function *added = cg_array_push(&comparison->functions, sizeof *added);

	if (added)
		*added = function;
	return added && cg_array_push(&comparison->sides, sizeof(uint8_t)) &&
	       cg_array_push(&comparison->costs[0], row_size) &&
	       cg_array_push(&comparison->costs[1], row_size);
}

/* `successors` holds each shown function's row plus one. */
static bool add_side(struct comparison *comparison, uint32_t *successors, size_t side,
                     const struct cg_profile *profile, const cg_function *view)
{
	const size_t events = profile->event_count;

	for (cg_function function = 0; function < profile->function_count; function++) {
		const cg_function shown = view ? view[function] : function;

		if (!(profile->presence[function] & CG_HAS_SELF) || shown == CG_NONE)
			continue;
		if (successors[shown] == 0) {
			if (!add_row(comparison, shown))
				return false;
			successors[shown] = (uint32_t)comparison->functions.count;
		}

		const size_t row = successors[shown] - 1;
		const cg_cost *self = profile->self + function * events;
		((uint8_t *)comparison->sides.items)[row] |= side == 0 ? CG_BEFORE : CG_AFTER;
		cg_add_costs((cg_cost *)comparison->costs[side].items + row * events, self, events);
		cg_add_costs(comparison->totals[side], self, events);
	}
	return true;
}

static bool check_events(const struct cg_profile *before, const struct cg_profile *after,
                         struct cg_error *error)
{
	const struct cg_names *names = before->names;

	if (names != after->names || before->event_count != after->event_count ||
	    memcmp(before->events, after->events, before->event_count * sizeof(cg_name)) != 0)
		return cg_fail(error, CG_ERROR_UNSUPPORTED, "the two sides have different events");
	for (size_t i = 0; i < before->event_count; i++)
		if (before->formulas[i] != after->formulas[i])
			return cg_fail(error, CG_ERROR_UNSUPPORTED, "%s is '%s' before, but '%s' after",
			               cg_name_text(names, before->events[i]).bytes,
			               cg_name_text(names, before->formulas[i]).bytes,
			               cg_name_text(names, after->formulas[i]).bytes);
	return true;
}

struct cg_diff *cg_diff_new(const struct cg_profile *before, const cg_function *before_view,
                            const struct cg_profile *after, const cg_function *after_view,
                            struct cg_error *error)
{
	if (!check_events(before, after, error))
		return NULL;

	struct comparison *comparison = cg_allocate(1, sizeof *comparison);
	uint32_t *successors = cg_allocate(cg_function_count(before->names), sizeof *successors);
	if (comparison)
		comparison->diff.event_count = before->event_count;

	const bool done = comparison && successors &&
	                  add_side(comparison, successors, 0, before, before_view) &&
	                  add_side(comparison, successors, 1, after, after_view);
	free(successors);
	if (!done) {
		cg_diff_free((struct cg_diff *)comparison);
		cg_fail_memory(error);
		return NULL;
	}
	comparison->diff = (struct cg_diff){
		.event_count = before->event_count,
		.total_before = comparison->totals[0],
		.total_after = comparison->totals[1],
		.row_count = (uint32_t)comparison->functions.count,
		.functions = comparison->functions.items,
		.sides = comparison->sides.items,
		.before = comparison->costs[0].items,
		.after = comparison->costs[1].items,
	};
	return &comparison->diff;
}
