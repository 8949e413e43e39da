/* cg-graph: a profile as a Graphviz call graph, a flame graph, folded stacks or JSON. */
#include "cli/input.h"
#include "graph.h"

/* The options that only some formats take, and their values if given. */
struct choices {
	bool dot, flame, folded;
	const char *node_threshold, *edge_threshold, *min_share;
};

static void refuse_if(bool given, const char *option, const char *formats)
{
	if (given)
		cli_fail_usage("%s is only for %s", option, formats);
}

static void check_choices(const struct request *request, const struct choices *choices)
{
	const struct cli *cli = request->cli;
	const bool stacks = choices->flame || choices->folded;

	if (choices->dot + choices->flame + choices->folded + cli->json > 1)
		cli_fail_usage("choose one of --dot, --flame, --folded and --json");
	refuse_if(stacks && choices->node_threshold, "--node-threshold", "--dot and --json");
	refuse_if(stacks && choices->edge_threshold, "--edge-threshold", "--dot and --json");
	refuse_if(stacks && request->leaves.count, "--leaf", "--dot and --json");
	refuse_if(!stacks && choices->min_share, "--min-share", "--flame and --folded");
	refuse_if((choices->folded || cli->json) && request->title, "--title", "--dot and --flame");
	if (request->roots.count && cli_has_excludes(cli))
		cli_fail_usage("excluding cannot be combined with --root");
	refuse_if(stacks && request->roots.count && cli_has_selects(cli), "selecting under --root",
	          "--dot and --json");
}

static struct cli_share share_or(const char *option, const char *given, const char *otherwise)
{
	return cli_percent(option, given ? given : otherwise);
}

static void run(struct request *request, const struct choices *choices)
{
	struct cli *cli = request->cli;

	request->node_threshold =
		share_or("--node-threshold", choices->node_threshold, cli->json ? "0" : "0.5");
	request->edge_threshold =
		share_or("--edge-threshold", choices->edge_threshold, cli->json ? "0" : "0.1");
	request->min_share = share_or("--min-share", choices->min_share, "0.01");
	request->profile = cli_load(cli, cli->operands, (struct cg_profile_options){.arcs = true});
	request->view = cli_view(cli, request->profile);
	if (!cli->json && request->profile->event_count > 1)
		cli_note("only the first event, %s, is shown", event_of(request));

	struct out *out = out_stdout();
	if (cli->json)
		print_json(request, out);
	else if (choices->flame)
		print_flame(request, out);
	else if (choices->folded)
		print_folded(request, out);
	else
		print_dot(request, out);
	out_close(out);
}

int main(int argc, char **argv)
{
	struct cli cli;
	struct request request = {.cli = &cli};
	struct choices choices = {0};
	const struct cli_option options[] = {
		{"dot", 0, NULL, "write a call graph for Graphviz (the default)", .flag = &choices.dot},
		{"flame", 0, NULL, "write a flame graph as SVG", .flag = &choices.flame},
		{"folded", 0, NULL, "write one stack a line, with its cost", .flag = &choices.folded},
		{"root", 0, "FUNCTION", "keep only this and what it calls", .list = &request.roots},
		{"leaf", 0, "FUNCTION", "keep only this and what leads to it", .list = &request.leaves},
		{"node-threshold", 'n', "PERCENT", "leave out cheaper functions (0.5)",
	     .value = &choices.node_threshold},
		{"edge-threshold", 0, "PERCENT", "leave out cheaper calls (0.1)",
	     .value = &choices.edge_threshold},
		{"min-share", 0, "PERCENT", "do not estimate or draw smaller frames (0.01)",
	     .value = &choices.min_share},
		{"title", 0, "TEXT", "head the picture with this", .value = &request.title},
		{0},
	};
	const struct cli_tool tool = {
		"cg-graph",
		"[FILE...]",
		"Draw a Callgrind profile as a call graph or a flame graph.",
		"  cg-graph callgrind.out.1234 | dot -Tsvg >calls.svg\n"
		"  cg-graph --fold --root main callgrind.out.1234 | dot -Tpng >main.png\n"
		"  cg-graph --flame callgrind.out.1234 >flame.svg\n"
		"  cg-graph --folded callgrind.out.1234 >stacks.txt\n",
		CLI_JSON | CLI_PROFILE,
		options,
	};

	cli_parse(&cli, &tool, argc, argv);
	check_choices(&request, &choices);
	run(&request, &choices);
	return STATUS_OK;
}
