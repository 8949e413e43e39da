/* Pairs and ranks the branches of the library's trees. */
#include "view/tree.h"

#include <stdlib.h>

struct tree {
	struct tree_request request;
	struct cg_names *names;
	struct cg_tree *sides[SIDES];
	uint32_t function_count;
	uint32_t *node_of[SIDES]; /* by shown function; made when roots are first chosen */
	uint32_t *place_of;       /* by shown function: where AFTER's branch is, if it has one */
	struct pool *pool;
	const cg_cost *zeros;
	bool has_negatives;
};

static void release_tree(void *tree)
{
	cg_tree_free(tree);
}

static void release_branches(void *branches)
{
	cg_branches_free(branches);
}

static struct cg_tree *grow_side(struct tree *tree, const struct cg_graph *graph)
{
	const struct tree_request *request = &tree->request;
	struct cli *cli = request->filters;
	const bool filtered = cli && (cli_has_selects(cli) || cli_has_excludes(cli));
	bool *counted = filtered ? pool_allocate(tree->pool, graph->node_count, sizeof *counted) : NULL;
	const struct cg_tree_options options = {request->first_event, request->event_count, counted};

	for (uint32_t node = 0; node < graph->node_count; node++) {
		if (filtered)
			counted[node] =
				cli_keeps(cli, cg_function_identity(tree->names, graph->nodes[node].function));
		if (!filtered || counted[node])
			tree->has_negatives |=
				graph->self[node * graph->profile->event_count + request->first_event] < 0;
	}
	return pool_own(tree->pool, cg_tree_new(graph, &options), release_tree);
}

struct tree *tree_new(struct pool *pool, const struct tree_request *request)
{
	struct tree *tree = pool_allocate(pool, 1, sizeof *tree);
	struct cg_names *names = request->graphs[AFTER]->profile->names;

	*tree =
		(struct tree){*request, names, .function_count = cg_function_count(names), .pool = pool};
	tree->zeros = pool_allocate(pool, request->event_count, sizeof *tree->zeros);
	if (request->graphs[BEFORE])
		tree->place_of = pool_allocate(pool, tree->function_count, sizeof *tree->place_of);
	for (size_t side = 0; side < SIDES; side++)
		tree->sides[side] = request->graphs[side] ? grow_side(tree, request->graphs[side]) : NULL;
	return tree;
}

bool tree_has_negatives(const struct tree *tree)
{
	return tree->has_negatives;
}

/* Ranking */

static cg_cost rank_of(const struct tree *tree, const struct branch *branch)
{
	const cg_cost change = branch->sides[AFTER].costs[0] - branch->sides[BEFORE].costs[0];

	return tree->sides[BEFORE] ? cg_magnitude(change) : change;
}

static int compare_branches(const void *a, const void *b, void *context)
{
	const struct tree *tree = context;
	const struct branch *x = a, *y = b;

	if (rank_of(tree, x) != rank_of(tree, y))
		return rank_of(tree, x) > rank_of(tree, y) ? -1 : 1;
	if (x->sides[AFTER].costs[0] != y->sides[AFTER].costs[0])
		return x->sides[AFTER].costs[0] > y->sides[AFTER].costs[0] ? -1 : 1;
	return cg_function_compare(tree->names, x->function, y->function);
}

void tree_rank(struct tree *tree, struct branch *items, size_t count)
{
	if (count > 1)
		qsort_r(items, count, sizeof *items, compare_branches, tree);
}

/* Pairing */

static void add_side(const struct tree *tree, struct branches *branches, size_t side,
                     enum direction direction, const struct cg_branch *own)
{
	const struct cg_branch none = {CG_NONE, .costs = tree->zeros};
	const cg_function function = tree->request.graphs[side]->nodes[own->node].function;
	size_t place = side == BEFORE ? tree->place_of[function] : branches->count;

	if (place >= branches->count || branches->items[place].function != function) {
		place = branches->count++;
		branches->items[place] = (struct branch){function, direction, 0, {none, none}};
	}
	if (tree->place_of)
		tree->place_of[function] = (uint32_t)place;
	branches->items[place].sides[side] = *own;
	branches->items[place].flags |= own->flags;
}

/* A list is NULL where a side lacks the parent. */
static struct branches pair(struct pool *pool, struct tree *tree, enum direction direction,
                            const struct cg_branches *const lists[SIDES])
{
	struct branches branches = {.own = {tree->zeros, tree->zeros}};
	size_t most = 0;

	for (size_t side = 0; side < SIDES; side++)
		most += lists[side] ? lists[side]->count : 0;
	branches.items = pool_own(pool, cli_allocate(most, sizeof *branches.items), free);
	for (size_t side = SIDES; side-- > 0;) {
		if (!lists[side])
			continue;
		branches.own[side] = lists[side]->own;
		for (uint32_t i = 0; i < lists[side]->count; i++)
			add_side(tree, &branches, side, direction, &lists[side]->items[i]);
	}
	if (!tree->request.unranked)
		tree_rank(tree, branches.items, branches.count);
	return branches;
}

struct branches tree_expand(struct pool *pool, struct tree *tree, const struct branch *branch)
{
	const struct cg_branches *lists[SIDES] = {0};

	for (size_t side = 0; side < SIDES; side++)
		if (branch->sides[side].node != CG_NONE)
			lists[side] =
				pool_own(pool,
			             cg_tree_expand(tree->sides[side], (enum cg_direction)branch->direction,
			                            &branch->sides[side]),
			             release_branches);
	return pair(pool, tree, branch->direction, lists);
}

/* Roots */

static uint32_t node_of(struct tree *tree, size_t side, cg_function function)
{
	const struct cg_graph *graph = tree->request.graphs[side];

	if (!tree->node_of[side]) {
		tree->node_of[side] = pool_allocate(tree->pool, tree->function_count, sizeof(uint32_t));
		for (uint32_t node = 0; node < graph->node_count; node++)
			tree->node_of[side][graph->nodes[node].function] = node;
	}

	const uint32_t node = function < tree->function_count ? tree->node_of[side][function] : CG_NONE;
	return node < graph->node_count && graph->nodes[node].function == function ? node : CG_NONE;
}

static int compare_numbers(const void *a, const void *b)
{
	return (*(const uint32_t *)a > *(const uint32_t *)b) -
	       (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Lists, each once, the nodes that one side has for the functions. */
static uint32_t find_nodes(struct tree *tree, size_t side, const cg_function *functions,
                           size_t count, uint32_t *nodes)
{
	uint32_t found = 0;

	for (size_t i = 0; i < count; i++)
		nodes[i] = node_of(tree, side, functions[i]);
	qsort(nodes, count, sizeof *nodes, compare_numbers);
	for (size_t i = 0; i < count && nodes[i] != CG_NONE; i++)
		if (found == 0 || nodes[found - 1] != nodes[i])
			nodes[found++] = nodes[i];
	return found;
}

struct branches tree_roots(struct pool *pool, struct tree *tree, enum direction direction,
                           const cg_function *functions, size_t count)
{
	const struct cg_branches *lists[SIDES] = {0};
	uint32_t *nodes = cli_allocate(count, sizeof *nodes);

	for (size_t side = 0; side < SIDES; side++) {
		const uint32_t found =
			tree->sides[side] ? find_nodes(tree, side, functions, count, nodes) : 0;

		if (tree->sides[side] && (found > 0 || count == 0))
			lists[side] = pool_own(
				pool, cg_tree_roots(tree->sides[side], (enum cg_direction)direction, nodes, found),
				release_branches);
	}
	free(nodes);
	return pair(pool, tree, direction, lists);
}

static bool is_inner(const struct cg_names *names, cg_function function)
{
	const struct cg_text name = cg_function_name(names, function);

	return cg_is_reentry(name) || cg_is_cold(name);
}

static struct cg_identity folded(struct cg_names *names, cg_function function)
{
	struct cg_identity identity = cg_function_identity(names, function);

	identity.name = cli_need_number(cg_fold_name(names, identity.name));
	return identity;
}

size_t tree_drop_inner(struct cg_names *names, cg_function *functions, size_t count)
{
	struct cg_table *outer = cli_need(cg_table_new(sizeof(struct cg_identity), 0));
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		const struct cg_identity identity = folded(names, functions[i]);

		if (!is_inner(names, functions[i]))
			cli_need_number(cg_table_add(outer, &identity));
	}
	for (size_t i = 0; i < count; i++) {
		const struct cg_identity identity = folded(names, functions[i]);

		if (!is_inner(names, functions[i]) || cg_table_find(outer, &identity) == CG_NONE)
			functions[kept++] = functions[i];
	}
	cg_table_free(outer);
	return kept;
}
