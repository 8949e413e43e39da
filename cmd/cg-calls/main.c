/* cg-calls: who calls a function and what it calls, as lists or as trees. */
#include "cli/input.h"
#include "query.h"

struct limits {
	const char *top, *depth, *floor;
};

static void settle(struct query *query, const struct limits *limits)
{
	query->around = cli_has_selects(query->sheet.cli);
	query->tree |= limits->depth != NULL;
	if (query->tree && query->sites)
		cli_fail_usage("a tree joins the call sites of a caller, so it cannot show --sites");
	if (!query->sides[CALLERS] && !query->sides[CALLEES]) {
		query->sides[CALLERS] = !query->tree;
		query->sides[CALLEES] = true;
	}
	query->depth = limits->depth ? cli_number("--depth", limits->depth, 0, TREE_DEPTH) : SIZE_MAX;
	query->floor_of_root = query->tree && !limits->depth && !limits->floor;
	query->floor = cli_threshold("--floor", limits->floor          ? limits->floor
	                                        : query->floor_of_root ? "0.5"
	                                                               : "0");
	query->top = cli_top(limits->top,
	                     limits->floor || query->tree ? SIZE_MAX : out_screenful(query->sheet.out));
}

static void load(struct query *query)
{
	struct sheet *sheet = &query->sheet;

	sheet->lines = sheet->out->aligned && query->around && !query->tree;

	const struct cg_profile_options options = {
		.arcs = true,
		.detail_kinds = query->sites || sheet->lines ? CG_BIT(CG_CALL) : 0,
		.detail_by = query->sites ? CG_BY_PLACE : CG_BY_SOURCE_FILE | CG_BIT(CG_LINE),
	};
	const struct cg_profile *profile = cli_load(sheet->cli, sheet->cli->operands, options);

	sheet->graph = cli_need(cg_graph_new(profile, cli_view(sheet->cli, profile)));
	sheet->events = profile->event_count;
	if (sheet->graph->edge_count == 0)
		cli_note("the profile does not record who calls whom");
}

static void select_nodes(struct query *query)
{
	struct sheet *sheet = &query->sheet;
	const uint32_t count = sheet->graph->node_count;

	query->selected = cli_allocate(count, sizeof *query->selected);
	query->excluded = cli_allocate(count, sizeof *query->excluded);
	query->subjects = cli_allocate(count, sizeof *query->subjects);
	for (uint32_t node = 0; node < count; node++) {
		const struct cg_identity identity = identity_of(sheet, node);

		query->excluded[node] = cli_excludes(sheet->cli, identity);
		query->selected[node] = cli_keeps(sheet->cli, identity);
		if (query->around && query->selected[node])
			query->subjects[query->subject_count++] =
				(struct cli_ranked){inclusive_of(sheet, node)[sheet->key], node, identity.name};
	}
	cli_check_patterns(sheet->cli);
	cli_rank(query->subjects, query->subject_count, sheet->cli->names, compare_nodes, sheet);
}

static void json_subjects(struct json *json, const struct query *query)
{
	const struct sheet *sheet = &query->sheet;

	json_open(json, "functions", '[');
	for (size_t i = 0; i < query->subject_count; i++) {
		const uint32_t node = query->subjects[i].item;

		json_open_row(json);
		json_identity(json, sheet->graph->nodes[node].function);
		json_sheet_costs(json, sheet, "self", self_of(sheet, node));
		json_node_figures(json, sheet, node);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void print_json(const struct query *query, const struct calls *calls)
{
	const struct sheet *sheet = &query->sheet;
	const struct cg_profile *profile = sheet->graph->profile;
	struct json json = json_begin(sheet->out, profile->names, "cg-calls");

	json_names(&json, "events", profile->events, profile->event_count);
	json_sheet_costs(&json, sheet, "total", profile->total);
	if (query->around)
		json_subjects(&json, query);
	if (query->tree)
		print_trees(query, &json);
	else
		json_calls(&json, query, calls);
	json_all_cycles(&json, sheet);
	json_end(&json);
}

int main(int argc, char **argv)
{
	struct cli cli;
	struct query query = {.sheet = {.cli = &cli, .percents = true}, .pool = pool_new()};
	struct limits limits = {0};
	const struct cli_option options[] = {
		{"callers", 'u', NULL, "keep the calls to the selected functions",
	     .flag = &query.sides[CALLERS]},
		{"callees", 'd', NULL, "keep the calls that they make", .flag = &query.sides[CALLEES]},
		{"sites", 's', NULL, "keep each call site and target apart", .flag = &query.sites},
		{"tree", 't', NULL, "expand top-down; with --callers, bottom-up", .flag = &query.tree},
		{"depth", 0, "N", "expand a tree by N levels", .value = &limits.depth},
		{"top", 'n', "N", "show the first N calls of each list; or all", .value = &limits.top},
		{"floor", 0, "PERCENT", "leave out calls under this share of the total",
	     .value = &limits.floor},
		{"aligned", 'a', NULL, "lay text out for people, in a pipe too", .flag = &cli.aligned},
		{0},
	};
	const struct cli_tool tool = {
		"cg-calls",
		"[FILE...]",
		"Show the calls to and from a function: from where, how often, at what cost.",
		"  cg-calls --function main callgrind.out.1234\n"
		"  cg-calls --fold --callers --sites --function hash callgrind.out.1234\n"
		"  cg-calls --fold --tree --function main callgrind.out.1234\n"
		"  cg-calls --callers --depth 3 --function snprintf callgrind.out.1234\n",
		CLI_JSON | CLI_HEX | CLI_LAYOUT | CLI_PROFILE,
		options,
	};

	cli_parse(&cli, &tool, argc, argv);
	query.sheet.out = out_open(&cli);
	settle(&query, &limits);
	load(&query);
	select_nodes(&query);

	const struct calls calls = query.tree ? (struct calls){0} : find_calls(&query);
	if (cli.json)
		print_json(&query, &calls);
	else if (query.tree)
		print_trees(&query, NULL);
	else
		print_calls(&query, &calls);
	out_close(query.sheet.out);
	return STATUS_OK;
}
