/* Walks the tree of stacks, and makes one frame of the branches that read the same. */
#include <stdlib.h>

#include "graph.h"

/* The default --min-share allows 10,000 frames at each depth, and so never comes to this. */
enum { MOST_ESTIMATES = 1 << 21, ESTIMATE_DEPTH = 200 };

#define OTHER_CALLS "[other calls]"

/* A branch, and the frame that it goes into. */
struct member {
	const struct branch *branch;
	cg_name label;
	uint32_t frame; /* CG_NONE if that is too small */
};

/* The children of a frame on the path that is being walked. */
struct level {
	struct pool *pool;
	struct member *members; /* by label */
	size_t count, next;
};

struct walk {
	const struct request *request;
	struct tree *tree;
	struct frames frames;
	bool for_folding, from_callgrind;
	cg_name *labels; /* by shown function; 0 until needed */
	cg_name other_calls;
	cg_cost least; /* the smallest cost that gets a frame */
	struct level *levels;
	size_t depth, level_count;
};

/* Labels */

/* Real names hold apostrophes too, so other producers' names lose only what must be a mark. */
static bool may_have_marks(const struct walk *walk, uint32_t node, struct cg_text name)
{
	const struct cg_graph *graph = walk->request->sheets[AFTER].graph;
	const size_t mark = cg_symbol(name).size;

	if (walk->request->cli->fold || graph->profile->stacks)
		return false;
	if (walk->from_callgrind || cg_is_reentry(name))
		return true;
	if (mark == name.size || graph->first_in[node] == graph->first_in[node + 1])
		return false;

	const uint32_t caller = graph->edges[graph->incoming[graph->first_in[node]]].caller;
	const struct cg_text caller_name =
		cg_function_name(graph->profile->names, graph->nodes[caller].function);
	return cg_text_compare(cg_symbol(cg_text_from(name, mark + 1)), cg_symbol(caller_name)) == 0;
}

static cg_name add_label(const struct walk *walk, const char *label)
{
	return cli_need_number(cg_name_add(walk->request->cli->names, cg_text_of(label)));
}

static cg_name make_label(const struct walk *walk, const struct branch *branch)
{
	const struct cg_text name = cg_function_name(walk->request->cli->names, branch->function);
	char *text =
		label_of(may_have_marks(walk, branch->sides[AFTER].node, name) ? cg_symbol(name) : name);

	/* The folded format has no way to escape its separator. */
	for (char *at = text; walk->for_folding && (at = strchr(at, ';'));)
		*at = ':';

	const cg_name label = add_label(walk, text);
	free(text);
	return label;
}

/* Frames */

static int compare_members(const void *a, const void *b)
{
	const struct member *x = a, *y = b;

	if (x->label != y->label)
		return x->label < y->label ? -1 : 1;
	return (x->branch->function > y->branch->function) -
	       (x->branch->function < y->branch->function);
}

static void add_members(struct walk *walk, struct level *level, struct branches branches)
{
	for (size_t i = 0; i < branches.count; i++) {
		const struct branch *branch = &branches.items[i];
		cg_name *label = &walk->labels[branch->function];

		*label = *label ? *label : make_label(walk, branch);
		level->members = cli_grow(level->members, level->count, sizeof *level->members);
		level->members[level->count++] = (struct member){branch, *label, CG_NONE};
	}
}

static uint32_t add_frame(struct walk *walk, uint32_t parent, struct frame frame)
{
	struct frames *frames = &walk->frames;

	if (!frames->exact && frames->count == MOST_ESTIMATES)
		cli_fail_at(CG_ERROR_RESOURCE, NULL, 0,
		            "there are over %d frames to estimate; raise --min-share", MOST_ESTIMATES);
	frames->items = cli_grow(frames->items, frames->count, sizeof frame);
	frame.parent = parent;
	if (parent != CG_NONE) {
		frame.depth = frames->items[parent].depth + 1;
		frames->items[parent].child_count++;
	}
	frames->items[frames->count] = frame;
	return cli_need_number(frames->count++);
}

static bool gets_frame(struct walk *walk, const struct frame *frame)
{
	if (walk->frames.exact && walk->for_folding)
		return true;
	if (frame->total[BEFORE] < walk->least && frame->total[AFTER] < walk->least)
		return false;
	if (walk->depth < (walk->frames.exact ? TREE_DEPTH : ESTIMATE_DEPTH))
		return true;
	walk->frames.too_deep = walk->frames.exact;
	return false;
}

/* Gives each label a frame. The estimates that are too small for one share another. */
static void add_children(struct walk *walk, uint32_t parent, const struct level *level)
{
	struct frame other = {.label = walk->other_calls, CG_NONE};

	walk->frames.items[parent].first_child = walk->frames.count;
	if (level->count == 0)
		return;
	qsort(level->members, level->count, sizeof *level->members, compare_members);
	for (struct member *first = level->members, *end = first; first < level->members + level->count;
	     first = end) {
		struct frame frame = {.label = first->label, first->branch->function};

		for (; end < level->members + level->count && end->label == first->label; end++)
			for (size_t side = 0; side < SIDES; side++)
				frame.total[side] += end->branch->sides[side].costs[0];
		if (gets_frame(walk, &frame))
			for (const uint32_t number = add_frame(walk, parent, frame); first < end; first++)
				first->frame = number;
		else
			cg_add_costs(other.total, frame.total, SIDES);
	}
	memcpy(other.self, other.total, sizeof other.self);
	if (!walk->frames.exact && (other.total[BEFORE] != 0 || other.total[AFTER] != 0))
		add_frame(walk, parent, other);
}

/* Walking, without recursion, since exact stacks can be very deep */

static struct level *open_level(struct walk *walk, size_t depth)
{
	walk->levels = cli_cover(walk->levels, &walk->level_count, depth, sizeof *walk->levels);
	walk->levels[depth] = (struct level){pool_new()};
	return &walk->levels[depth];
}

/* Expands the next frame of the deepest level. */
static void descend(struct walk *walk)
{
	struct level *below = open_level(walk, ++walk->depth), *level = below - 1;
	const uint32_t frame = level->members[level->next].frame;

	for (; level->next < level->count && level->members[level->next].frame == frame;
	     level->next++) {
		const struct branches branches =
			tree_expand(below->pool, walk->tree, level->members[level->next].branch);

		add_members(walk, below, branches);
		for (size_t side = 0; side < SIDES; side++)
			walk->frames.items[frame].self[side] += branches.own[side][0];
	}
	add_children(walk, frame, below);
}

static void walk_levels(struct walk *walk)
{
	for (;;) {
		struct level *level = &walk->levels[walk->depth];

		if (level->next == level->count) {
			pool_free(level->pool);
			free(level->members);
			if (walk->depth-- == 0)
				return;
		} else if (level->members[level->next].frame == CG_NONE) {
			level->next++;
		} else {
			descend(walk);
		}
	}
}

/* Starting */

static struct branches find_roots(const struct walk *walk, struct pool *pool)
{
	const struct request *request = walk->request;
	cg_function *functions = NULL;
	bool *matches[SIDES] = {0};
	size_t count = 0;

	match_nodes(request, CALLEES, matches);
	for (size_t side = request->first_side; side < SIDES && matches[side]; side++) {
		const struct cg_graph *graph = request->sheets[side].graph;

		for (uint32_t node = 0; node < graph->node_count; node++) {
			if (matches[side][node]) {
				functions = pool_grow(pool, functions, count, sizeof *functions);
				functions[count++] = graph->nodes[node].function;
			}
		}
	}
	return tree_roots(pool, walk->tree, CALLEES, functions,
	                  tree_drop_inner(request->cli->names, functions, count));
}

static void start(struct walk *walk)
{
	const struct cli_share share = walk->request->min_share;
	struct level *level = open_level(walk, 0);
	struct frame all = {.label = add_label(walk, "all"), CG_NONE};

	add_members(walk, level, find_roots(walk, level->pool));
	for (size_t i = 0; i < level->count; i++)
		for (size_t side = 0; side < SIDES; side++)
			all.total[side] += level->members[i].branch->sides[side].costs[0];

	const cg_cost whole = larger(all.total[BEFORE], all.total[AFTER]);
	walk->least = cg_scale(whole, share.numerator, share.denominator);
	if (walk->least == 0 || cli_compare_share(walk->least, share, whole) < 0)
		walk->least++;
	add_children(walk, add_frame(walk, CG_NONE, all), level);
}

struct frames build_frames(const struct request *request, bool for_folding)
{
	const struct cg_profile *profile = request->sheets[AFTER].graph->profile;
	struct tree_request tree = {.event_count = 1, .filters = request->cli, .unranked = true};
	struct walk walk = {
		.request = request,
		.frames.exact = true,
		.for_folding = for_folding,
		.from_callgrind = cg_profile_header(profile, "creator", "callgrind") != NULL,
		.labels = pool_allocate(request->pool, cg_function_count(profile->names), sizeof(cg_name)),
	};

	for (size_t side = request->first_side; side < SIDES; side++) {
		tree.graphs[side] = request->sheets[side].graph;
		walk.frames.exact &= tree.graphs[side]->stacks_known;
	}
	walk.other_calls = add_label(&walk, OTHER_CALLS);
	walk.tree = tree_new(request->pool, &tree);
	cli_check_patterns(request->cli);
	if (tree_has_negatives(walk.tree) && !(for_folding && walk.frames.exact))
		cli_fail_at(CG_ERROR_UNSUPPORTED, NULL, 0,
		            "negative costs cannot be %s; --dot and --json show them",
		            for_folding ? "split into stacks" : "drawn as flames");
	start(&walk);
	walk_levels(&walk);
	free(walk.levels);
	return walk.frames;
}
