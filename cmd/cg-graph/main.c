/* cg-graph: a profile as a Graphviz call graph, a flame graph, folded stacks or JSON. */
#include "cli/input.h"
#include "graph.h"
#include "report/before.h"
#include "view/align.h"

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
	refuse_if(stacks && request->ends[CALLERS].count, "--leaf", "--dot and --json");
	refuse_if(!stacks && choices->min_share, "--min-share", "--flame and --folded");
	refuse_if((choices->folded || cli->json) && request->title, "--title", "--dot and --flame");
	refuse_if(cli->patch && !cli->before, "--patch", "--before");
	if (request->ends[CALLEES].count && cli_has_excludes(cli))
		cli_fail_usage("excluding cannot be combined with --root");
	refuse_if(stacks && request->ends[CALLEES].count && cli_has_selects(cli),
	          "selecting under --root", "--dot and --json");
}

static struct cli_share share_or(const char *option, const char *given, const char *otherwise)
{
	return cli_threshold(option, given ? given : otherwise);
}

static void add_side(struct request *request, size_t side, const struct cg_graph *graph)
{
	request->sheets[side] =
		(struct sheet){request->cli, graph, request->out, graph->profile->event_count};
}

static void mark_edited_lines(bool *edited, const struct aligned_file *file)
{
	for (size_t i = 0; i < file->line_count; i++)
		for (size_t part = 0; file->lines[i].edit && part < file->lines[i].part_count; part++)
			edited[file->lines[i].parts[part].function] = true;
}

/* By shown function, whether it ran a line that the patch touches. */
static const bool *find_edited(const struct request *request, const struct patch *patch)
{
	struct alignment *alignment =
		alignment_new(request->pool, request->cli, request->sheets[BEFORE].graph,
	                  request->sheets[AFTER].graph, patch);
	bool *edited =
		pool_allocate(request->pool, cg_function_count(request->cli->names), sizeof *edited);

	for (size_t i = 0; i < alignment->file_count; i++)
		if (alignment->files[i].patched)
			mark_edited_lines(edited, align_file(alignment, &alignment->files[i]));
	return edited;
}

static void load_both(struct request *request)
{
	struct cli *cli = request->cli;
	const struct patch *patch = load_patch(cli, request->pool);
	const struct sides *sides =
		load_sides(cli, request->pool, cli->operands,
	               (struct cg_profile_options){.detail_kinds = patch ? ALIGN_KINDS : 0,
	                                           .detail_by = ALIGN_BY});

	for (size_t side = 0; side < SIDES; side++)
		add_side(request, side, sides->side[side].graph);
	request->edited = patch ? find_edited(request, patch) : NULL;
}

static void load(struct request *request)
{
	struct cli *cli = request->cli;

	request->first_side = cli->before ? BEFORE : AFTER;
	if (cli->before) {
		load_both(request);
		return;
	}

	const struct cg_profile *profile =
		cli_load(cli, cli->operands, (struct cg_profile_options){.arcs = true});
	add_side(request, AFTER, cli_need(cg_graph_new(profile, cli_view(cli, profile))));
}

static void run(struct request *request, const struct choices *choices)
{
	struct cli *cli = request->cli;

	request->node_threshold =
		share_or("--node-threshold", choices->node_threshold, cli->json ? "0" : "0.5");
	request->edge_threshold =
		share_or("--edge-threshold", choices->edge_threshold, cli->json ? "0" : "0.1");
	request->min_share = share_or("--min-share", choices->min_share, "0.01");
	request->out = out_open(cli);
	load(request);
	request->event =
		printable(cg_name_text(cli->names, request->sheets[AFTER].graph->profile->events[0]));
	if (!cli->json && request->sheets[AFTER].events > 1)
		cli_note("only the first event, %s, is shown", request->event);
	if (cli->json)
		print_json(request);
	else if (choices->flame)
		print_flame(request);
	else if (choices->folded)
		print_folded(request);
	else
		print_dot(request);
	out_close(request->out);
}

int main(int argc, char **argv)
{
	struct cli cli;
	struct request request = {.cli = &cli, .pool = pool_new()};
	struct choices choices = {0};
	const struct cli_option options[] = {
		{"dot", 0, NULL, "write a call graph for Graphviz (the default)", .flag = &choices.dot},
		{"flame", 0, NULL, "write a flame graph as SVG", .flag = &choices.flame},
		{"folded", 0, NULL, "write one stack a line, with its cost", .flag = &choices.folded},
		{"root", 0, "FUNCTION", "keep only this and what it calls", .list = &request.ends[CALLEES]},
		{"leaf", 0, "FUNCTION", "keep only this and what leads to it",
	     .list = &request.ends[CALLERS]},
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
		"  cg-graph --flame --before before.out after.out >change.svg\n"
		"  cg-graph --folded callgrind.out.1234 >stacks.txt\n",
		CLI_JSON | CLI_PROFILE | CLI_BEFORE | CLI_PATCH,
		options,
	};

	cli_parse(&cli, &tool, argc, argv);
	check_choices(&request, &choices);
	run(&request, &choices);
	return STATUS_OK;
}
