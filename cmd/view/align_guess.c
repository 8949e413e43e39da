/*
 * Infers from two profiles how a file's lines moved. Lines whose functions, callees and costs are
 * unique and equal anchor the alignment, as in patience diff. Between anchors, lines are matched so
 * that they agree in as much as possible and shift as seldom as possible.
 */
#include <stdlib.h>

#include "view/align_parts.h"

enum {
	/* A match scores 1 for each kind of agreement. A shift must be worth more than one line's. */
	SHIFT_PENALTY = 4,
	/* Each line is tried against this many on either side of its share of a gap: linear time. */
	BAND = 64,
	/* A longer gap is matched in pieces, so that the table of matches stays a few megabytes. */
	LONGEST_GAP = 2048
};

/* Sums of hashes over a line's parts. */
struct traits {
	uint64_t functions, callees, costs;
};

struct match {
	size_t index[SIDES];
	int64_t score; /* of the best chain that ends here */
	const struct match *previous;
};

struct guesser {
	struct pool *pool;
	const struct side_lines *sides;
	struct traits *traits[SIDES];
	struct patched_file result;
	uint64_t last[SIDES]; /* the lines of the latest match */
};

/* Fibonacci hashing, folded so that sums of hashes do not mirror sums of values. */
static uint64_t hash(uint64_t value)
{
	value = (value + 1) * 0x9e3779b97f4a7c15U;
	return value ^ value >> 32;
}

static struct traits traits_of(const struct aligned_line *line, size_t side)
{
	struct traits traits = {.costs = hash((uint64_t)line->self[side][0])};

	for (const struct line_part *part = line->parts; part < line->parts + line->part_count; part++)
		if (part->callee == CG_NONE)
			traits.functions += hash(part->function);
		else
			traits.callees += hash(part->callee);
	return traits;
}

static uint64_t number_of(const struct guesser *guesser, size_t side, size_t index)
{
	return guesser->sides[side].lines[index].line[side];
}

static uint64_t shift_of(const struct guesser *guesser, const size_t *index)
{
	return number_of(guesser, AFTER, index[AFTER]) - number_of(guesser, BEFORE, index[BEFORE]);
}

/* Where the shift changes, all that lies between two matches is taken as edited. */
static void accept(struct guesser *guesser, uint64_t before, uint64_t after)
{
	struct patched_file *file = &guesser->result;
	uint64_t *last = guesser->last;

	if (after - before != last[AFTER] - last[BEFORE]) {
		file->edits = pool_grow(guesser->pool, file->edits, file->edit_count, sizeof *file->edits);
		file->edits[file->edit_count++] =
			(struct edit){{last[BEFORE] + 1, last[AFTER] + 1},
		                  {before - last[BEFORE] - 1, after - last[AFTER] - 1}};
	}
	last[BEFORE] = before;
	last[AFTER] = after;
}

/* Turns a chain around, and returns its length. */
static size_t list_chain(struct pool *pool, const struct match *end, struct match **list)
{
	size_t count = 0;

	for (const struct match *match = end; match; match = match->previous)
		count++;
	*list = pool_allocate(pool, count, sizeof **list);
	for (size_t i = count; i-- > 0; end = end->previous)
		(*list)[i] = *end;
	return count;
}

/* Between anchors */

struct gap {
	struct pool *pool;
	struct cg_table *by_shift; /* to the best match so far with that shift */
	const struct match **best; /* by line of AFTER: the best match that ends on or before it */
	size_t from[SIDES], to[SIDES];
};

static int64_t likeness(const struct traits *a, const struct traits *b)
{
	const bool same_calls = a->callees != 0 && a->callees == b->callees;

	if (a->functions != b->functions && !same_calls)
		return 0;
	return (a->functions == b->functions) + (a->callees == b->callees) + same_calls +
	       (a->costs == b->costs);
}

static int64_t score_of(const struct match *match)
{
	return match ? match->score : 0;
}

static const struct match *better(const struct match *a, const struct match *b)
{
	return score_of(b) > score_of(a) ? b : a;
}

/* The best chain that ends in this pair of lines, given the best one before both. */
static const struct match *extend(const struct guesser *guesser, struct gap *gap,
                                  struct match match)
{
	const int64_t gain = likeness(&guesser->traits[BEFORE][match.index[BEFORE]],
	                              &guesser->traits[AFTER][match.index[AFTER]]);
	const uint64_t shift = shift_of(guesser, match.index);

	if (gain == 0)
		return NULL;

	const struct match **same =
		cg_table_value(gap->by_shift, cli_need_number(cg_table_add(gap->by_shift, &shift)));
	match.score = score_of(match.previous) - SHIFT_PENALTY + gain;
	if (*same && (*same)->score + gain >= match.score) {
		match.score = (*same)->score + gain;
		match.previous = *same;
	} else if (!*same && shift == guesser->last[AFTER] - guesser->last[BEFORE] &&
	           gain >= match.score) {
		match.score = gain;
		match.previous = NULL;
	}

	struct match *kept = pool_allocate(gap->pool, 1, sizeof *kept);
	*kept = match;
	return *same = kept;
}

static const struct match *best_chain(const struct guesser *guesser, struct gap *gap)
{
	const size_t rows = gap->to[BEFORE] - gap->from[BEFORE];
	const size_t columns = gap->to[AFTER] - gap->from[AFTER];
	const struct match *overall = NULL;

	for (size_t row = 0; row < rows; row++) {
		const size_t low = row * columns / rows, high = (row + 1) * columns / rows + BAND;
		const size_t first = low > BAND ? low - BAND : 0;
		const struct match *diagonal = first > 0 ? gap->best[first - 1] : NULL, *left = diagonal;

		for (size_t column = first; column < high && column < columns; column++) {
			const struct match pair = {{gap->from[BEFORE] + row, gap->from[AFTER] + column},
			                           .previous = diagonal};

			diagonal = better(diagonal, gap->best[column]);
			gap->best[column] = left = better(better(diagonal, left), extend(guesser, gap, pair));
		}
		overall = better(overall, left);
	}
	return overall;
}

/* The anchor at `to`, if there is one, makes the shift to it free. */
static void match_piece(struct guesser *guesser, const size_t *from, const size_t *to,
                        bool anchored)
{
	if (from[BEFORE] >= to[BEFORE] || from[AFTER] >= to[AFTER])
		return;

	struct pool *pool = pool_new();
	struct gap gap = {pool,
	                  pool_table(pool, sizeof(uint64_t), sizeof(struct match *)),
	                  pool_allocate(pool, to[AFTER] - from[AFTER], sizeof(struct match *)),
	                  {from[BEFORE], from[AFTER]},
	                  {to[BEFORE], to[AFTER]}};
	const struct match *end = best_chain(guesser, &gap);

	if (anchored) {
		const uint32_t row = cg_table_find(gap.by_shift, &(uint64_t){shift_of(guesser, to)});
		const struct match *same =
			row == CG_NONE ? NULL : *(const struct match **)cg_table_value(gap.by_shift, row);

		if (same && same->score + SHIFT_PENALTY >= score_of(end))
			end = same;
	}

	struct match *chain;
	const size_t count = list_chain(pool, end, &chain);
	for (size_t i = 0; i < count; i++)
		accept(guesser, number_of(guesser, BEFORE, chain[i].index[BEFORE]),
		       number_of(guesser, AFTER, chain[i].index[AFTER]));
	pool_free(pool);
}

static void match_gap(struct guesser *guesser, const size_t *from, const size_t *to, bool anchored)
{
	const size_t rows = to[BEFORE] - from[BEFORE], columns = to[AFTER] - from[AFTER];
	const size_t pieces = (rows > columns ? rows : columns) / LONGEST_GAP + 1;

	for (size_t i = 0; i < pieces; i++)
		match_piece(
			guesser,
			(size_t[]){from[BEFORE] + rows * i / pieces, from[AFTER] + columns * i / pieces},
			(size_t[]){from[BEFORE] + rows * (i + 1) / pieces,
		               from[AFTER] + columns * (i + 1) / pieces},
			anchored && i + 1 == pieces);
}

/* Anchors */

struct bearers {
	size_t count[SIDES], index[SIDES];
};

/* Costs can be equal by chance, so a neighbour must bear an anchor out. */
static bool has_equal_neighbour(const struct guesser *guesser, const size_t *index)
{
	for (size_t step = SIZE_MAX; step != 3; step += 2) {
		const size_t next[SIDES] = {index[BEFORE] + step, index[AFTER] + step};

		if (next[BEFORE] < guesser->sides[BEFORE].count &&
		    next[AFTER] < guesser->sides[AFTER].count &&
		    shift_of(guesser, next) == shift_of(guesser, index) &&
		    guesser->traits[BEFORE][next[BEFORE]].costs ==
		        guesser->traits[AFTER][next[AFTER]].costs)
			return true;
	}
	return false;
}

/* The longest chain of anchors that is in order on both sides. */
static const struct match *find_anchors(struct guesser *guesser, const size_t *first)
{
	struct cg_table *table =
		pool_table(guesser->pool, sizeof(struct traits), sizeof(struct bearers));

	for (size_t side = 0; side < SIDES; side++) {
		for (size_t i = first[side]; i < guesser->sides[side].count; i++) {
			struct bearers *bearers = cg_table_value(
				table, cli_need_number(cg_table_add(table, &guesser->traits[side][i])));

			bearers->count[side]++;
			bearers->index[side] = i;
		}
	}

	const uint32_t count = cg_table_count(table);
	struct match *matches = pool_allocate(guesser->pool, count, sizeof *matches);
	const struct match **ends = pool_allocate(guesser->pool, count + 1, sizeof(struct match *));
	size_t longest = 0; /* ends[n] is the lowest end of a chain of n anchors */

	for (uint32_t row = 0; row < count; row++) {
		const struct bearers *bearers = cg_table_value(table, row);
		size_t low = 0;

		if (bearers->count[BEFORE] != 1 || bearers->count[AFTER] != 1 ||
		    !has_equal_neighbour(guesser, bearers->index))
			continue;
		for (size_t high = longest; low < high;) {
			const size_t middle = (low + high + 1) / 2;

			if (ends[middle]->index[AFTER] < bearers->index[AFTER])
				low = middle;
			else
				high = middle - 1;
		}
		matches[row] =
			(struct match){{bearers->index[BEFORE], bearers->index[AFTER]}, .previous = ends[low]};
		ends[low + 1] = &matches[row];
		longest += low == longest;
	}
	return ends[longest];
}

struct patched_file guess_edits(struct pool *pool, const struct side_lines *sides)
{
	struct guesser guesser = {pool, sides};
	size_t from[SIDES];

	for (size_t side = 0; side < SIDES; side++) {
		guesser.traits[side] = pool_allocate(pool, sides[side].count, sizeof(struct traits));
		for (size_t i = 0; i < sides[side].count; i++)
			guesser.traits[side][i] = traits_of(&sides[side].lines[i], side);
		from[side] = sides[side].count > 0 && number_of(&guesser, side, 0) == 0;
	}

	struct match *anchors;
	const size_t count = list_chain(pool, find_anchors(&guesser, from), &anchors);
	for (size_t i = 0; i < count; i++) {
		const size_t *index = anchors[i].index;

		if (shift_of(&guesser, index) != guesser.last[AFTER] - guesser.last[BEFORE])
			match_gap(&guesser, from, index, true);
		accept(&guesser, number_of(&guesser, BEFORE, index[BEFORE]),
		       number_of(&guesser, AFTER, index[AFTER]));
		from[BEFORE] = index[BEFORE] + 1;
		from[AFTER] = index[AFTER] + 1;
	}
	match_gap(&guesser, from, (size_t[]){sides[BEFORE].count, sides[AFTER].count}, false);
	return guesser.result;
}
