/* Walks trees of callees or callers, within a fixed budget of work. */
#include "tree.h"

#include <stdlib.h>

enum { MOST_ROWS = 1000000, FREE_STEPS = 1 << 22, STEPS_PER_ARC = 8 };

struct branch *add_branch(struct tree *tree, struct branches *branches, uint32_t node)
{
	cg_cost *costs = cli_allocate(tree->events, sizeof *costs);

	branches->items = cli_grow(branches->items, branches->count, sizeof *branches->items);
	branches->items[branches->count] = (struct branch){node, .costs = costs};
	return &branches->items[branches->count++];
}

static void free_branches(struct branches *branches)
{
	for (size_t i = 0; i < branches->count; i++)
		free(branches->items[i].costs);
	free(branches->items);
	free(branches->twigs);
}

static int compare_branches(const void *a, const void *b, void *context)
{
	struct sheet sheet = *((const struct tree *)context)->sheet;
	const struct branch *x = a, *y = b;

	if ((x->flags ^ y->flags) & CALL_INFLATED)
		return x->flags & CALL_INFLATED ? 1 : -1;
	if (x->costs[sheet.key] != y->costs[sheet.key])
		return x->costs[sheet.key] > y->costs[sheet.key] ? -1 : 1;
	return compare_nodes(x->node, y->node, &sheet);
}

static bool is_shown(struct tree *tree, const struct branch *branch)
{
	const bool under = cli_compare_share(cg_magnitude(branch->costs[tree->sheet->key]),
	                                     tree->query->floor, tree->floor_base) < 0;

	tree->floored |= under;
	return !under && !tree->query->excluded[branch->node];
}

/* Moves the branches that are to be shown to the front, in order, and returns their number. */
static size_t choose(struct tree *tree, struct branches *branches, bool all)
{
	size_t count = 0;

	for (size_t i = 0; i < branches->count; i++) {
		const struct branch branch = branches->items[i];

		if (all || is_shown(tree, &branch)) {
			branches->items[i] = branches->items[count];
			branches->items[count++] = branch;
		}
	}
	if (count > 1)
		qsort_r(branches->items, count, sizeof *branches->items, compare_branches, tree);
	return all || count < tree->query->top ? count : tree->query->top;
}

static void find_children(struct tree *tree, const struct branch *branch, size_t depth,
                          struct branches *children)
{
	if (branch->leaf || depth == tree->query->depth)
		return;
	if (depth == MOST_DEPTH || tree->steps < 0 || tree->rows < 0)
		tree->cut = true;
	else if (tree->stacks)
		stack_children(tree, branch, children);
	else if (tree->direction == CALLEES)
		spread_down(tree, branch, children);
	else
		spread_up(tree, branch, children);
}

/* NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it. */
static void walk(struct tree *tree, const struct branch *branch, size_t depth)
{
	struct branches children = {0};

	tree->path[depth].node = branch->node;
	tree->estimated |= (branch->flags & (CALL_ESTIMATED | CALL_INFLATED)) == CALL_ESTIMATED;
	tree->rows--;
	put_branch(tree, branch, depth);
	tree->on_path[branch->node]++;
	find_children(tree, branch, depth, &children);

	const size_t count = choose(tree, &children, false);
	for (size_t i = 0; i < count; i++) {
		tree->path[depth + 1].last = i + 1 == count;
		walk(tree, &children.items[i], depth + 1);
	}
	tree->on_path[branch->node]--;
	free_branches(&children);
}

static void walk_roots(struct tree *tree)
{
	const struct query *query = tree->query;
	struct branches roots = {0};

	tree->floor_base = tree->sheet->graph->profile->total[tree->sheet->key];
	if (tree->stacks)
		stack_roots(tree, &roots);
	else
		spread_roots(tree, &roots);

	const size_t count = choose(tree, &roots, query->around);
	for (size_t i = 0; i < count; i++) {
		if (query->around && query->floor_of_root)
			tree->floor_base = roots.items[i].costs[tree->sheet->key];
		walk(tree, &roots.items[i], 0);
	}
	free_branches(&roots);
}

void print_trees(const struct query *query, struct json *json)
{
	const struct cg_graph *graph = query->sheet.graph;
	struct tree tree = {
		.query = query,
		.sheet = &query->sheet,
		.events = graph->profile->event_count,
		.stacks = graph->forest && graph->edge_count > 0 ? stacks_new(graph) : NULL,
		.on_path = cli_allocate(graph->node_count, sizeof(uint32_t)),
		.json = json,
	};

	begin_rows(&tree);
	for (tree.direction = CALLERS; tree.direction < DIRECTIONS; tree.direction++) {
		tree.steps = FREE_STEPS + (int64_t)STEPS_PER_ARC * graph->profile->arc_count;
		tree.rows = MOST_ROWS;
		if (query->sides[tree.direction])
			walk_roots(&tree);
	}
	end_rows(&tree);
	if (tree.cut)
		cli_note("the tree is too deep or too large, so some branches are not expanded; "
		         "--function, --floor and --depth make it smaller");
}
