/* The tree of stacks, against simulated programs in which every stack is known. */
#include <stdlib.h>
#include <string.h>

#include "transcript.h"

enum {
	MOST_SYMBOLS = 10,
	MOST_CALLEES = 4,
	MOST_CALLS = 400,
	DEEPEST = 24,
	EVENTS = 2,
	NAME_SIZE = 32
};
enum { MOST_NODES = 2 * MOST_SYMBOLS * (MOST_SYMBOLS + 1), SEEDS = 80 };

struct program {
	bool marks, callers, threads; /* f'2, f'caller, and functions that run with no caller */
	uint32_t symbol_count;
	uint32_t callees[MOST_SYMBOLS][MOST_CALLEES];

	FILE *out;
	uint32_t calls_left, running[MOST_SYMBOLS];
};

/* Runs a function, writes its records, and adds what it cost. NOLINTNEXTLINE(misc-no-recursion) */
static void run(struct program *program, uint32_t symbol, const char *name, uint32_t depth,
                cg_cost costs[EVENTS])
{
	const cg_cost self[EVENTS] = {1 + random_bits(8), one_in(3) ? random_below(200) : 0};

	fprintf(program->out, "fn=%s\n1 %d %d\n", name, (int)self[0], (int)self[1]);
	cg_add_costs(costs, self, EVENTS);
	program->running[symbol]++;
	for (uint32_t i = 0; i < MOST_CALLEES && depth < DEEPEST && program->calls_left > 0; i++) {
		const uint32_t callee = program->callees[symbol][i];
		cg_cost spent[EVENTS] = {0};
		char text[NAME_SIZE];

		/* What a function calls depends on its depth, which the profile does not show. */
		if (random_below(DEEPEST) < depth || (depth + i) % 3 == 0)
			continue;
		program->calls_left--;
		sprintf(text, program->callers ? "%c%s'%c" : "%c%s", 'a' + callee,
		        program->marks && program->running[callee] ? "'2" : "", 'a' + symbol);
		run(program, callee, text, depth + 1, spent);
		fprintf(program->out, "fn=%s\ncfn=%s\ncalls=1 1\n1 %d %d\n", name, text, (int)spent[0],
		        (int)spent[1]);
		cg_add_costs(costs, spent, EVENTS);
	}
	program->running[symbol]--;
}

static struct buffer simulate(uint32_t seed)
{
	struct program program = {seed % 4 != 0, seed % 5 == 0, seed % 3 == 0,
	                          2 + random_below(MOST_SYMBOLS - 1)};
	struct buffer text;

	for (uint32_t symbol = 0; symbol < program.symbol_count; symbol++)
		for (uint32_t i = 0; i < MOST_CALLEES; i++)
			program.callees[symbol][i] = random_below(program.symbol_count);
	program.out = open_buffer(&text);
	fputs("events: A B\n", program.out);
	for (uint32_t i = 0; i < 4; i++) {
		const uint32_t first = program.threads ? random_below(program.symbol_count) : 0;

		program.calls_left = 1 + random_below(MOST_CALLS / 4);
		run(&program, first, (char[]){(char)('a' + first), '\0'}, 0, (cg_cost[EVENTS]){0});
	}
	fclose(program.out);
	return text;
}

/* Sums over a whole tree. Nodes that differ only in their marks count as one symbol. */
struct sums {
	const struct cg_graph *graph;
	struct cg_tree *tree;
	enum cg_direction direction;
	cg_cost own[MOST_NODES][EVENTS], holding[MOST_SYMBOLS][EVENTS];
	uint32_t on_path[MOST_SYMBOLS];
};

static uint32_t symbol_of(const struct cg_graph *graph, uint32_t node)
{
	return (uint32_t)(*cg_function_name(graph->profile->names, graph->nodes[node].function).bytes -
	                  'a');
}

static bool has_edge(const struct cg_graph *graph, uint32_t caller, uint32_t callee)
{
	for (uint32_t edge = graph->first_out[caller]; edge < graph->first_out[caller + 1]; edge++)
		if (graph->edges[edge].callee == callee)
			return true;
	return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level ends some of a finite cost. */
static void walk(struct sums *sums, const struct cg_branch *branch)
{
	struct cg_branches *children = cg_tree_expand(sums->tree, sums->direction, branch);
	const uint32_t symbol = symbol_of(sums->graph, branch->node);
	cg_cost parts[EVENTS] = {0};

	if (sums->on_path[symbol]++ == 0)
		cg_add_costs(sums->holding[symbol], branch->costs, EVENTS);
	cg_add_costs(sums->own[branch->node], children->own, EVENTS);
	cg_add_costs(parts, children->own, EVENTS);
	for (const struct cg_branch *child = children->items; child < children->items + children->count;
	     child++) {
		CHECK(sums->direction == CG_CALLEES ? has_edge(sums->graph, branch->node, child->node)
		                                    : has_edge(sums->graph, child->node, branch->node));
		cg_add_costs(parts, child->costs, EVENTS);
		walk(sums, child);
	}
	for (size_t event = 0; event < EVENTS; event++) {
		CHECK(children->own[event] >= 0);
		CHECK_COST(parts[event], branch->costs[event]);
	}
	sums->on_path[symbol]--;
	cg_branches_free(children);
}

static void walk_roots(struct sums *sums)
{
	struct cg_branches *roots = cg_tree_roots(sums->tree, sums->direction, NULL, 0);
	cg_cost total[EVENTS] = {0};

	for (uint32_t i = 0; i < roots->count; i++) {
		cg_add_costs(total, roots->items[i].costs, EVENTS);
		walk(sums, &roots->items[i]);
	}
	for (size_t event = 0; event < EVENTS; event++)
		CHECK_COST(total[event], sums->graph->profile->total[event]);
	cg_branches_free(roots);
}

/* test_graph.c holds the folded graph's inclusive costs against the true stacks. */
static void check_holding(const struct sums *sums, const struct cg_graph *folded)
{
	for (uint32_t node = 0; node < folded->node_count; node++) {
		for (size_t event = 0; event < EVENTS; event++) {
			const cg_cost error = sums->holding[symbol_of(folded, node)][event] -
			                      folded->inclusive[(size_t)node * EVENTS + event];
			const cg_cost allowed = folded->profile->total[event] / 50;

			CHECK(error >= -allowed &&
			      (error <= allowed || folded->nodes[node].flags & CG_IN_CYCLE));
		}
	}
}

/* A chosen root has its exact inclusive cost, in either direction. */
static void check_chosen(const struct sums *sums)
{
	for (uint32_t node = 0; node < sums->graph->node_count; node++) {
		struct cg_branches *root = cg_tree_roots(sums->tree, sums->direction, &node, 1);

		CHECK(root->count == 1 && root->items->node == node);
		if (!(sums->graph->nodes[node].flags & CG_IN_CYCLE))
			CHECK_COST(root->items->costs[0], sums->graph->inclusive[(size_t)node * EVENTS]);
		cg_branches_free(root);
	}
}

static void check_tree(const struct cg_graph *graph, const struct cg_graph *folded)
{
	struct cg_tree *tree = cg_tree_new(graph, &(struct cg_tree_options){.event_count = EVENTS});

	for (enum cg_direction direction = CG_CALLERS; direction <= CG_CALLEES; direction++) {
		struct sums sums = {graph, tree, direction};

		walk_roots(&sums);
		for (uint32_t i = 0; direction == CG_CALLEES && i < graph->node_count * EVENTS; i++)
			CHECK_COST(sums.own[i / EVENTS][i % EVENTS], graph->self[i]);
		check_holding(&sums, folded);
		check_chosen(&sums);
	}
	cg_tree_free(tree);
}

int main(void)
{
	for (uint32_t seed = 0; seed < SEEDS; seed++) {
		seed_random(seed);

		const struct buffer text = simulate(seed);
		struct cg_names *names = cg_names_new();
		struct cg_profile *profile = profile_of(names, (struct cg_text[]){text_in(text)}, 1,
		                                        (struct cg_profile_options){"all", .arcs = true});
		cg_function *view = cg_profile_view(profile);

		trying("seed %u", seed);
		CHECK(cg_fold_view(profile, view));

		struct cg_graph *plain = cg_graph_new(profile, NULL), *folded = cg_graph_new(profile, view);
		check_tree(plain, folded);
		check_tree(folded, folded);
		cg_graph_free(plain);
		cg_graph_free(folded);
		free(view);
		cg_profile_free(profile);
		cg_names_free(names);
		free(text.bytes);
	}
	return 0;
}
