/*
 * Shares out a change in cost, from callers down to callees.
 *
 * A function costs the sum of its terms: its self cost, and its calls to each callee. Each term
 * starts with its own change as its blame, and then:
 *  1. What the function's callers already explain, as by calling it more often, is taken off.
 *  2. A call keeps the cost of the extra calls that it makes, and passes the rest to the callee.
 *  3. A self cost keeps what is left.
 * A cycle is taken as one function. The calls within it have no costs that add up, so they get the
 * cost of the activations that they add.
 *
 * Say main calls f 20 times in place of 10, and f's own cost goes from 5 to 8 a call: 50 to 160.
 * main -> f keeps 10 * 8 = 80 of the 110. That is taken off f's self cost, which keeps 30.
 */
#include <stdlib.h>

#include "compare/estimate.h"
#include "compare/overlay.h"

/* Costs climb a cycle one call at a time. Few chains are longer, and a limit keeps time linear. */
enum { LONGEST_CHAIN = 16 };

/* What the callers of a component explain of its change. */
struct explained {
	cg_cost sum, size; /* with and without signs */
};

struct activations {
	cg_cost added;        /* by the calls that changed in the same direction as their number */
	cg_cost cost, coming; /* of those added, in this step of the climb and in the next */
};

struct blamer {
	struct cg_overlay *overlay;
	struct explained *explained;     /* by component */
	struct activations *activations; /* by vertex */
	/* The terms of the component in hand that changed: from `inner` on, the calls within it. */
	struct cg_term **terms, **inner, **end;
};

static bool is_inner(const struct cg_overlay *overlay, const struct cg_term *term)
{
	const uint32_t *component_of = overlay->components.of;

	return term->callee != CG_NONE && component_of[term->callee] == component_of[term->caller];
}

/* Whether the term's calls changed in the same direction as all calls to its callee. */
static bool adds_activations(const struct cg_overlay *overlay, const struct cg_term *term)
{
	const cg_cost added = term->callee == CG_NONE ? 0 : cg_added_calls(overlay, term);

	return added != 0 && sign(added) == sign(cg_vertex_calls(overlay, term->callee, AFTER) -
	                                         cg_vertex_calls(overlay, term->callee, BEFORE));
}

static void gather(struct blamer *blamer, uint32_t component, bool inner)
{
	const struct cg_overlay *overlay = blamer->overlay;
	const struct cg_buckets *members = &overlay->members;

	for (uint32_t at = members->first[component]; at < members->first[component + 1]; at++) {
		const uint32_t *first = &overlay->first_term[members->items[at]];

		for (struct cg_term *term = overlay->terms + first[0]; term < overlay->terms + first[1];
		     term++)
			if (is_inner(overlay, term) == inner &&
			    (inner ? adds_activations(overlay, term)
			           : term->callee == CG_NONE || cg_term_change(overlay, term) != 0))
				*blamer->end++ = term;
	}
}

/* Step 1 */

/* Takes off each term what comes of its function's call count. Returns the change in all. */
static cg_cost start_blame(struct blamer *blamer)
{
	const struct cg_overlay *overlay = blamer->overlay;
	cg_cost change = 0;

	for (struct cg_term **at = blamer->terms; at < blamer->inner; at++) {
		struct cg_term *term = *at;
		const cg_cost before = cg_term_cost(overlay, term, BEFORE);
		const cg_cost after = cg_term_cost(overlay, term, AFTER);
		const cg_cost part = by_count(before, after, cg_vertex_calls(overlay, term->caller, BEFORE),
		                              cg_vertex_calls(overlay, term->caller, AFTER));

		term->blame = after - before - part;
		if (part != 0) /* or else leave its page untouched */
			blamer->activations[term->caller].coming += part;
		change += after - before;
	}
	return change;
}

/* Each call within a cycle keeps the share of its extra calls, and hands the rest to its caller. */
static void climb_once(struct blamer *blamer)
{
	struct activations *activations = blamer->activations;

	for (struct cg_term **at = blamer->inner; at < blamer->end; at++)
		activations[(*at)->callee].cost = activations[(*at)->callee].coming;
	for (struct cg_term **at = blamer->inner; at < blamer->end; at++)
		activations[(*at)->callee].coming = 0;
	for (struct cg_term **at = blamer->inner; at < blamer->end; at++) {
		struct cg_term *term = *at;
		const struct activations *callee = &activations[term->callee];

		if (callee->cost == 0)
			continue;

		const cg_cost added = cg_added_calls(blamer->overlay, term);
		const cg_cost share = scaled(callee->cost, added, callee->added);
		const cg_cost kept = scaled(share, cg_extra_calls(blamer->overlay, term), added);

		term->blame += kept;
		activations[term->caller].coming += share - kept;
	}
}

/* Deep recursion hands most of its cost round and round, so the rest goes as the first part did. */
static void blame_inner_calls(struct blamer *blamer, cg_cost unexplained)
{
	struct tally kept = {0};
	cg_cost climbing = 0;

	for (size_t step = 0; blamer->inner < blamer->end && step < LONGEST_CHAIN; step++)
		climb_once(blamer);
	for (struct cg_term **at = blamer->terms; at < blamer->end; at++) {
		unexplained -= (*at)->blame;
		if (at < blamer->inner)
			continue;
		count_in(&kept, (*at)->blame);
		climbing += blamer->activations[(*at)->callee].coming;
		blamer->activations[(*at)->callee].coming = 0;
	}
	climbing = within(climbing, unexplained);
	for (struct cg_term **at = blamer->inner; at < blamer->end; at++)
		if (sign((*at)->blame) == sign(climbing))
			(*at)->blame += scaled(climbing, cg_magnitude((*at)->blame), of_sign(kept, climbing));
}

/* How far a blame can move in the direction of `shift`, and stay within its term's change. */
static cg_cost room_of(const struct blamer *blamer, struct cg_term **at, cg_cost shift)
{
	const struct cg_term *term = *at;
	cg_cost bound = at < blamer->inner ? cg_term_change(blamer->overlay, term) : term->blame;

	if (term->callee == CG_NONE && sign(bound) != sign(shift))
		bound = cg_own_change(blamer->overlay, term);
	return (sign(bound) == sign(shift) ? bound : 0) - term->blame;
}

/* Call counts gave a guess. The callers' exact costs say what the blames must add up to. */
static void fit(struct blamer *blamer, cg_cost unexplained)
{
	cg_cost shift = unexplained, room = 0;

	for (struct cg_term **at = blamer->terms; at < blamer->end; at++)
		shift -= (*at)->blame;
	for (struct cg_term **at = blamer->terms; shift != 0 && at < blamer->end; at++)
		room += room_of(blamer, at, shift);
	for (struct cg_term **at = blamer->terms; room != 0 && at < blamer->end; at++)
		(*at)->blame += scaled(room_of(blamer, at, shift), within(shift, room), room);
}

/* Added calls may take other paths than the old ones, which raises some terms and lowers others. */
static void cancel_mix(struct blamer *blamer, cg_cost most)
{
	struct tally tally = {0};

	for (struct cg_term **at = blamer->terms; at < blamer->end; at++)
		count_in(&tally, (*at)->blame);
	for (struct cg_term **at = blamer->terms; at < blamer->end; at++)
		(*at)->blame -= cancelled(tally, most, (*at)->blame);
}

/* Step 2 */

static void pass_down(struct blamer *blamer, struct cg_term *call)
{
	const struct cg_overlay *overlay = blamer->overlay;
	struct explained *callee = &blamer->explained[overlay->components.of[call->callee]];

	if (!cg_is_new_or_gone(call)) {
		const cg_cost extra =
			priced(cg_extra_calls(overlay, call), cg_term_cost(overlay, call, BEFORE),
		           cg_term_cost(overlay, call, AFTER), cg_term_calls(overlay, call, BEFORE),
		           cg_term_calls(overlay, call, AFTER));

		call->passed = call->blame - within(extra, call->blame);
		call->blame -= call->passed;
	}
	callee->sum += cg_term_change(overlay, call) - call->passed;
	callee->size += cg_magnitude(cg_term_change(overlay, call) - call->passed);
}

/* Outside the root only the calls to it are to blame. All else counts as explained. */
static void blame_component(struct blamer *blamer, uint32_t component)
{
	const struct cg_overlay *overlay = blamer->overlay;
	const uint32_t member = overlay->members.items[overlay->members.first[component]];

	blamer->end = blamer->terms;
	gather(blamer, component, false);
	blamer->inner = blamer->end;
	if (overlay->vertices[member].in_scope) {
		const cg_cost unexplained = start_blame(blamer) - blamer->explained[component].sum;

		gather(blamer, component, true);
		blame_inner_calls(blamer, unexplained);
		fit(blamer, unexplained);
		cancel_mix(blamer, blamer->explained[component].size);
	}
	for (struct cg_term **at = blamer->terms; at < blamer->inner; at++) {
		if ((*at)->callee == CG_NONE)
			continue;
		if ((*at)->callee == overlay->root)
			(*at)->blame = cg_term_change(overlay, *at);
		pass_down(blamer, *at);
	}
}

bool cg_blame(struct cg_overlay *overlay)
{
	struct blamer blamer = {
		.overlay = overlay,
		.explained = cg_allocate(overlay->components.count, sizeof *blamer.explained),
		.activations = cg_allocate(overlay->vertex_count, sizeof *blamer.activations),
		.terms = cg_allocate(overlay->term_count, sizeof(struct cg_term *)),
	};
	const bool done = blamer.explained && blamer.activations && blamer.terms;

	for (uint32_t i = 0; done && i < overlay->term_count; i++)
		if (adds_activations(overlay, &overlay->terms[i]))
			blamer.activations[overlay->terms[i].callee].added +=
				cg_added_calls(overlay, &overlay->terms[i]);
	for (uint32_t component = overlay->components.count; done && component-- > 0;)
		blame_component(&blamer, component);
	free(blamer.explained);
	free(blamer.activations);
	free(blamer.terms);
	return done;
}
