/*
 * Shares out a change in cost, from callers down to callees, a cycle or single function at a time.
 *
 * Some of its change is already accounted for above, as by a caller that calls it more often. The
 * rest is news, and lies in its pieces. News in a self cost is blamed there. News in calls is
 * blamed on them if their number changed, and is otherwise left for the callee to explain. Calls
 * within a cycle have no cost that can be added up, so they answer for the cost of the activations
 * that they add.
 */
#include <stdlib.h>

#include "compare/estimate.h"
#include "compare/overlay.h"

/* In a cycle, a count that roughly follows its caller's weighs this many times less. */
enum { FOLLOWER_DISCOUNT = 8 };

struct inflow {
	cg_cost accounted; /* by changes above */
	cg_cost doubt;     /* their size, without signs */
};

enum evidence { UNSEEN, STEADY, DRIFTED };

/* A piece of the component in hand. Until it is handed down, its blame holds its news. */
struct entry {
	struct cg_piece *piece;
	bool inner; /* a call that stays in the component */
};

struct judge {
	struct cg_overlay *overlay;
	struct inflow *inflows; /* by component */
	uint8_t *evidence;      /* by vertex: did it cost the same for callers that did not change? */
	struct cg_array list;
	struct entry *entries, *end;
};

/* Pieces */

static cg_cost cost_of(const struct cg_overlay *overlay, const struct cg_piece *piece, size_t side)
{
	const cg_cost *costs = cg_piece_costs(overlay, piece, side);

	return costs && !(cg_piece_flags(overlay, piece) & CG_WRAPPED) ? costs[overlay->event] : 0;
}

static cg_cost change_of(const struct cg_overlay *overlay, const struct cg_piece *piece)
{
	return cost_of(overlay, piece, AFTER) - cost_of(overlay, piece, BEFORE);
}

/*
 * The part of a change in one of the vertex's figures that comes of its being called more or less
 * often. Calls are not all alike, so anything up to twice the proportion passes for that.
 */
static cg_cost by_volume(const struct cg_overlay *overlay, uint32_t vertex, cg_cost before,
                         cg_cost after)
{
	const cg_cost calls_before = cg_vertex_calls(overlay, vertex, BEFORE);
	const cg_cost calls_after = cg_vertex_calls(overlay, vertex, AFTER);
	const cg_cost change = after - before;

	if (calls_before == calls_after)
		return 0;
	if (calls_before == 0)
		return change;

	const cg_cost expected = scaled(before, calls_after - calls_before, calls_before);
	if (sign(change) != sign(expected))
		return 0;
	return cg_magnitude(change) <= 2 * cg_magnitude(expected) ? change : expected;
}

/* The cost, at `cost` for `calls`, of the calls beyond those that the caller's own count brings. */
static cg_cost cost_of_excess(const struct cg_overlay *overlay, const struct cg_piece *piece,
                              cg_cost cost, cg_cost calls)
{
	const cg_cost before = cg_piece_calls(overlay, piece, BEFORE);
	const cg_cost after = cg_piece_calls(overlay, piece, AFTER);
	const cg_cost excess =
		scaled(cost, after, calls) - scaled(scaled(cost, before, calls),
	                                        cg_vertex_calls(overlay, piece->caller, AFTER),
	                                        cg_vertex_calls(overlay, piece->caller, BEFORE));

	return sign(excess) == sign(after - before) ? excess : 0;
}

static bool keeps_rate(const struct cg_overlay *overlay, const struct cg_piece *piece)
{
	const cg_cost before = cg_piece_calls(overlay, piece, BEFORE);
	const cg_cost after = cg_piece_calls(overlay, piece, AFTER);

	return before == after ||
	       after == scaled(before, cg_vertex_calls(overlay, piece->caller, AFTER),
	                       cg_vertex_calls(overlay, piece->caller, BEFORE));
}

/* How much of the news in a call that leaves the component is down to the number of calls. */
static cg_cost claim(const struct judge *judge, const struct cg_piece *piece, cg_cost news)
{
	const struct cg_overlay *overlay = judge->overlay;

	if (cg_is_new_or_gone(piece))
		return news;
	if (keeps_rate(overlay, piece))
		return 0;

	const cg_cost before = cg_piece_calls(overlay, piece, BEFORE);
	const cg_cost after = cg_piece_calls(overlay, piece, AFTER);
	const cg_cost excess = cost_of_excess(overlay, piece, cost_of(overlay, piece, BEFORE), before);
	const enum evidence callee = judge->evidence[piece->callee];
	const bool agrees = sign(excess) == sign(news);
	const bool is_sweeping = after >= 2 * before || before >= 2 * after;

	if (callee == STEADY || (is_sweeping && (callee == UNSEEN || !agrees)))
		return news;
	if (agrees && 2 * cg_magnitude(news) <= 3 * cg_magnitude(excess))
		return news;
	return excess;
}

/* How strongly a call within a cycle is suspected of making more activations, or fewer. */
static cg_cost suspicion(const struct cg_overlay *overlay, const struct cg_piece *piece)
{
	const cg_cost before = cg_piece_calls(overlay, piece, BEFORE);
	const cg_cost after = cg_piece_calls(overlay, piece, AFTER);
	const size_t side = after > before ? AFTER : BEFORE;

	if (before == after)
		return 0;

	const cg_cost calls = cg_piece_flags(overlay, piece) & CG_REPEATED
	                          ? cg_vertex_calls(overlay, piece->callee, side)
	                          : cg_piece_calls(overlay, piece, side);
	const cg_cost excess = cost_of_excess(overlay, piece, cost_of(overlay, piece, side), calls);
	if (by_volume(overlay, piece->caller, before, after) != after - before)
		return excess;
	if (cg_vertex_calls(overlay, piece->caller, BEFORE) == 0 ||
	    cg_vertex_calls(overlay, piece->caller, AFTER) == 0)
		return 0;
	return excess / FOLLOWER_DISCOUNT + sign(after - before);
}

/* Components */

static bool gather(struct judge *judge, uint32_t component)
{
	struct cg_overlay *overlay = judge->overlay;
	const struct cg_buckets *members = &overlay->members;
	size_t count = 0;

	for (uint32_t at = members->first[component]; at < members->first[component + 1]; at++) {
		const uint32_t *first = &overlay->first_piece[members->items[at]];

		if (!cg_array_extend(&judge->list, count + first[1] - first[0], sizeof(struct entry)))
			return false;
		for (struct cg_piece *piece = overlay->pieces + first[0];
		     piece < overlay->pieces + first[1]; piece++)
			((struct entry *)judge->list.items)[count++] = (struct entry){
				piece,
				piece->callee != CG_NONE && overlay->components.of[piece->callee] == component,
			};
	}
	judge->entries = judge->list.items;
	judge->end = judge->entries + count;
	return true;
}

/* Takes what the members' call counts explain out of the news, and returns its sum. */
static cg_cost find_news(struct judge *judge)
{
	cg_cost volume = 0;

	for (struct entry *entry = judge->entries; entry < judge->end; entry++) {
		if (entry->inner)
			continue;

		const cg_cost part = by_volume(judge->overlay, entry->piece->caller,
		                               cost_of(judge->overlay, entry->piece, BEFORE),
		                               cost_of(judge->overlay, entry->piece, AFTER));
		entry->piece->blame = change_of(judge->overlay, entry->piece) - part;
		volume += part;
	}
	return volume;
}

/* Has the calls within a cycle answer for `unaccounted`, and returns what they cannot. */
static cg_cost charge_inner_calls(struct judge *judge, cg_cost unaccounted)
{
	struct tally tally = {0};

	for (struct entry *entry = judge->entries; entry < judge->end; entry++)
		if (entry->inner)
			count_in(&tally, entry->piece->blame = suspicion(judge->overlay, entry->piece));

	const cg_cost direction = unaccounted < 0 ? -1 : 1;
	const cg_cost along = of_sign(tally, direction);
	const cg_cost against = least(along, of_sign(tally, -direction));
	for (struct entry *entry = judge->entries; entry < judge->end; entry++) {
		if (!entry->inner)
			continue;
		entry->piece->blame =
			sign(entry->piece->blame) == direction
				? scaled(entry->piece->blame, cg_magnitude(unaccounted) + against, along)
				: scaled(entry->piece->blame, against, of_sign(tally, -direction));
	}
	return along > 0 ? 0 : unaccounted;
}

static cg_cost weight(const struct judge *judge, const struct entry *entry, bool by_change)
{
	if (entry->inner)
		return 0;
	return by_change ? cg_magnitude(change_of(judge->overlay, entry->piece) - entry->piece->blame)
	                 : cg_magnitude(cost_of(judge->overlay, entry->piece, BEFORE)) +
	                       cg_magnitude(cost_of(judge->overlay, entry->piece, AFTER));
}

/* Mends the guess from call counts with what the callers really saw. */
static void spread(struct judge *judge, cg_cost unaccounted)
{
	cg_cost changes = 0, costs = 0;

	for (const struct entry *entry = judge->entries; entry < judge->end; entry++) {
		changes += weight(judge, entry, true);
		costs += weight(judge, entry, false);
	}
	for (struct entry *entry = judge->entries; entry < judge->end; entry++)
		if (!entry->inner && costs > 0)
			entry->piece->blame += scaled(unaccounted, weight(judge, entry, changes > 0),
			                              changes > 0 ? changes : costs);
}

/* New calls need not be like the old ones. So far as they could, they are why the mix changed. */
static void discount(struct judge *judge, cg_cost doubt)
{
	struct tally tally = {0};

	for (const struct entry *entry = judge->entries; entry < judge->end; entry++)
		count_in(&tally, entry->piece->blame);
	for (struct entry *entry = judge->entries; entry < judge->end; entry++)
		if (entry->piece->blame != 0)
			entry->piece->blame -= cancelled(tally, doubt, entry->piece->blame);
}

static void hand_down(struct judge *judge, struct cg_piece *call)
{
	struct inflow *inflow = &judge->inflows[judge->overlay->components.of[call->callee]];
	const cg_cost news = call->blame;

	call->blame = news == 0 ? 0 : claim(judge, call, news);

	const cg_cost accounted = change_of(judge->overlay, call) - news + call->blame;
	inflow->accounted += accounted;
	inflow->doubt += cg_magnitude(accounted);
}

static void judge_component(struct judge *judge, uint32_t component)
{
	const struct cg_overlay *overlay = judge->overlay;
	const struct inflow inflow = judge->inflows[component];
	const uint32_t member = overlay->members.items[overlay->members.first[component]];

	if (overlay->vertices[member].in_scope) {
		const cg_cost rest = charge_inner_calls(judge, find_news(judge) - inflow.accounted);

		if (rest != 0)
			spread(judge, rest);
		if (inflow.doubt != 0)
			discount(judge, inflow.doubt);
	} else {
		for (struct entry *entry = judge->entries; entry < judge->end; entry++)
			if (entry->piece->callee == overlay->root)
				entry->piece->blame = change_of(judge->overlay, entry->piece);
	}
	for (struct entry *entry = judge->entries; entry < judge->end; entry++)
		if (!entry->inner && entry->piece->callee != CG_NONE)
			hand_down(judge, entry->piece);
}

/* The whole graph */

static void weigh_evidence(struct judge *judge)
{
	const struct cg_overlay *overlay = judge->overlay;

	for (uint32_t i = 0; i < overlay->piece_count; i++) {
		const struct cg_piece *piece = &overlay->pieces[i];
		const cg_cost calls = cg_piece_calls(overlay, piece, BEFORE);

		if (piece->callee == CG_NONE || calls == 0 ||
		    calls != cg_piece_calls(overlay, piece, AFTER))
			continue;

		const cg_cost before = cost_of(overlay, piece, BEFORE);
		const cg_cost change = cost_of(overlay, piece, AFTER) - before;
		if (100 * cg_magnitude(change) > cg_magnitude(before))
			judge->evidence[piece->callee] = DRIFTED;
		else if (judge->evidence[piece->callee] == UNSEEN)
			judge->evidence[piece->callee] = STEADY;
	}
}

bool cg_blame(struct cg_overlay *overlay)
{
	const uint32_t *first = overlay->members.first;
	struct judge judge = {
		.overlay = overlay,
		.inflows = cg_allocate(overlay->vertex_count, sizeof *judge.inflows),
		.evidence = cg_allocate(overlay->vertex_count, sizeof *judge.evidence),
	};
	bool done = judge.inflows && judge.evidence;

	if (done)
		weigh_evidence(&judge);
	for (uint32_t component = overlay->vertex_count; done && component-- > 0;)
		if (first[component] < first[component + 1] && (done = gather(&judge, component)))
			judge_component(&judge, component);
	free(judge.inflows);
	free(judge.evidence);
	cg_array_free(&judge.list);
	return done;
}
