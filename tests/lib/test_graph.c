/* Inclusive costs, against a simulated run in which every stack is known. */
#include <stdlib.h>
#include <string.h>

#include "transcript.h"

enum { GROUPS = 5, VARIANTS = 3, SYMBOLS = GROUPS * VARIANTS, MOST_STEPS = 40, NAME_SIZE = 64 };
enum { PLAIN, CLONE, COLD };

struct style {
	bool marks;   /* f'2 for a symbol that is already on the stack */
	bool callers; /* f'g for f called by g */
	bool clones;  /* f.constprop.0 and f.cold */
};

struct activation {
	uint32_t symbol, parent;
	cg_cost self, inclusive;
	cg_function function;
	char name[NAME_SIZE];
};

struct run {
	struct style style;
	struct activation activations[MOST_STEPS];
	uint32_t count;
};

static int put_symbol(char *text, uint32_t symbol)
{
	static const char *const suffixes[] = {"", ".constprop.0", ".cold"};

	return sprintf(text, "%c%s", 'a' + symbol / VARIANTS, suffixes[symbol % VARIANTS]);
}

static void name_activation(const struct run *run, struct activation *activation)
{
	char *end = activation->name + put_symbol(activation->name, activation->symbol);
	uint32_t above = activation->parent;

	while (above != CG_NONE && run->activations[above].symbol != activation->symbol)
		above = run->activations[above].parent;
	if (run->style.marks && above != CG_NONE)
		end = stpcpy(end, "'2");
	if (run->style.callers && activation->parent != CG_NONE)
		put_symbol(stpcpy(end, "'"), run->activations[activation->parent].symbol);
}

/* Only f itself goes to f.cold. */
static uint32_t random_callee(const struct run *run, uint32_t parent)
{
	const uint32_t caller = parent == CG_NONE ? CLONE : run->activations[parent].symbol;

	if (run->style.clones && caller % VARIANTS == PLAIN && one_in(6))
		return caller + COLD;
	return random_below(GROUPS) * VARIANTS + (run->style.clones && one_in(4) ? CLONE : PLAIN);
}

static void simulate(struct run *run)
{
	const uint32_t return_odds = 2 + random_below(2);
	uint32_t parent = CG_NONE;

	run->count = 2 + random_below(one_in(2) ? 8 : MOST_STEPS - 1);
	for (uint32_t i = 0; i < run->count; parent = i++) {
		struct activation *activation = &run->activations[i];

		while (parent != CG_NONE && (parent != 0 || one_in(8)) && one_in(return_odds))
			parent = run->activations[parent].parent;
		activation->symbol = random_callee(run, parent);
		activation->parent = parent;
		activation->self = 1 + random_below(1000);
		name_activation(run, activation);
		for (uint32_t above = i; above != CG_NONE; above = run->activations[above].parent)
			run->activations[above].inclusive += activation->self;
	}
}

static struct buffer profile_text(const struct run *run)
{
	struct buffer text;
	FILE *out = open_buffer(&text);

	fputs("events: Ir\n", out);
	for (const struct activation *at = run->activations; at < run->activations + run->count; at++) {
		if (at->parent != CG_NONE)
			fprintf(out, "fn=%s\ncfn=%s\ncalls=1 1\n1 %d\n", run->activations[at->parent].name,
			        at->name, (int)at->inclusive);
		fprintf(out, "fn=%s\n1 %d\n", at->name, (int)at->self);
	}
	fclose(out);
	return text;
}

/* What was spent while the node, or else any node of the cycle, was on the stack. */
static cg_cost cost_under(const struct run *run, const struct cg_graph *graph, uint32_t node,
                          uint32_t cycle)
{
	cg_cost sum = 0;

	for (uint32_t i = 0; i < run->count; i++) {
		for (uint32_t above = i; above != CG_NONE; above = run->activations[above].parent) {
			const uint32_t own = graph->node_of[run->activations[above].function];

			if (node != CG_NONE ? own == node : graph->nodes[own].cycle == cycle) {
				sum += run->activations[i].self;
				break;
			}
		}
	}
	return sum;
}

static bool has_marks(const struct run *run)
{
	for (uint32_t i = 0; i < run->count; i++)
		if (strstr(run->activations[i].name, "'2"))
			return true;
	return false;
}

static void check_graph(const struct run *run, const struct cg_graph *graph, bool folded)
{
	for (uint32_t node = 0; node < graph->node_count; node++) {
		const cg_cost truth = cost_under(run, graph, node, CG_NONE);
		const char *name =
			cg_function_name(graph->profile->names, graph->nodes[node].function).bytes;

		CHECK(!(graph->nodes[node].flags & (CG_CAPPED | CG_WRAPPED)));
		if (!(graph->nodes[node].flags & CG_IN_CYCLE)) {
			CHECK_COST(graph->inclusive[node], truth);
			continue;
		}
		CHECK(graph->self[node] <= graph->inclusive[node] && graph->inclusive[node] <= truth);
		CHECK(graph->nodes[node].cycle < graph->cycle_count);
		/* Marks leave only marked functions, and groups of clones, in doubt. */
		CHECK(!has_marks(run) || (folded ? run->style.clones : strstr(name, "'2") != NULL));
	}
	for (uint32_t cycle = 0; cycle < graph->cycle_count; cycle++)
		CHECK_COST(graph->cycle_inclusive[cycle], cost_under(run, graph, CG_NONE, cycle));
}

static void check_run(struct run *run, uint32_t seed)
{
	const struct buffer text = profile_text(run);
	struct cg_names *names = cg_names_new();
	struct cg_profile *profile = profile_of(names, (struct cg_text[]){text_in(text)}, 1,
	                                        (struct cg_profile_options){.arcs = true});
	cg_function *view = cg_profile_view(profile);

	for (uint32_t i = 0; i < run->count; i++) {
		const cg_name name = cg_name_add(names, cg_text_of(run->activations[i].name));
		const cg_function function = cg_function_add(names, (struct cg_identity){.name = name});

		run->activations[i].function = function;
		view[function] =
			cg_function_add(names, (struct cg_identity){.name = cg_fold_name(names, name)});
	}
	for (uint32_t folded = 0; folded < 2; folded++) {
		struct cg_graph *graph = cg_graph_new(profile, folded ? view : NULL);

		trying("seed %u, %s:\n%s", seed, folded ? "folded" : "unfolded", text.bytes);
		check_graph(run, graph, folded);
		cg_graph_free(graph);
	}
	free(view);
	cg_profile_free(profile);
	cg_names_free(names);
	free(text.bytes);
}

int main(void)
{
	for (uint32_t seed = 0; seed < 6000; seed++) {
		seed_random(seed);

		struct run run = {{.marks = seed % 3 != 0, .callers = seed % 5 == 0, .clones = seed % 2}};
		simulate(&run);
		check_run(&run, seed);
	}
	return 0;
}
