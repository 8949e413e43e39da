/* cg-diff: compares two profiles, names the causes of the change, and fails past a limit. */
#include "diff.h"

static void tell_notes(const struct comparison *comparison, const char *benchmark)
{
	for (size_t i = 0; comparison && i < comparison->notes.count; i++)
		cli_note("%s%s%s", benchmark, *benchmark ? ": " : "", comparison->notes.items[i]);
}

static bool run_pair(const struct request *request, bool markdown, struct out *out)
{
	const char **paths = request->cli->operands.items;
	const struct comparison *comparison = compare(request, paths[BEFORE], paths[AFTER]);

	if (request->cli->json)
		print_json(comparison, out);
	else if (markdown)
		print_markdown(request, comparison, out);
	else
		print_text(request, comparison, out);
	if (request->cli->json || markdown)
		tell_notes(comparison, "");
	return comparison->failed;
}

static bool run_suite(const struct request *request, bool markdown, struct out *out)
{
	const char **paths = request->cli->operands.items;
	const struct suite suite = compare_suite(request, paths[BEFORE], paths[AFTER]);

	if (request->cli->json)
		print_suite_json(&suite, out);
	else if (markdown)
		print_suite_markdown(request, &suite, out);
	else
		print_suite_text(request, &suite, out);
	for (size_t i = 0; (request->cli->json || markdown) && i < suite.count; i++)
		tell_notes(suite.benchmarks[i].comparison, suite.benchmarks[i].name);
	return suite.failed > 0;
}

static void settle(struct request *request, bool markdown, const char *top)
{
	struct cli *cli = request->cli;

	if (cli->operands.count != SIDES)
		cli_fail_usage("give two profiles, BEFORE and AFTER; see cg-diff --help");
	if (markdown && cli->json)
		cli_fail_usage("choose --markdown or --json");
	if (request->root && cli_has_excludes(cli))
		cli_fail_usage("nothing can be excluded from the inclusive cost that --root compares");
	if (request->limit_count > 0 && cli->reading.partial) {
		cli_note("--partial is ignored, since a limit must not pass on a damaged profile");
		cli->reading.partial = false;
	}
	cli->fold |= !request->exact;
	if (top && strcmp(top, "all") != 0)
		request->top = cli_number("--top", top, 1, UINT32_MAX);
	else if (top || request->all)
		request->top = UINT32_MAX;
}

int main(int argc, char **argv)
{
	struct cli cli;
	struct request request = {.cli = &cli};
	struct cli_list limits = {0}, each_limits = {0};
	const char *floor = "0.1%", *top = NULL;
	bool each = false, markdown = false;
	const struct cli_option options[] = {
		{"limit", 'l', "[EVENT=]N[%]", "fail if the total rises by more", .list = &limits},
		{"limit-each", 0, "[EVENT=]N[%]", "fail if any function does", .list = &each_limits},
		{"floor", 0, "N[%]", "let functions rise by less; 0.1% of the total", .value = &floor},
		{"root", 'r', "FUNCTION", "compare this function's inclusive cost", .value = &request.root},
		{"each", 0, NULL, "compare two directories file by file", .flag = &each},
		{"markdown", 'm', NULL, "write a comment for a pull request", .flag = &markdown},
		{"top", 'n', "N", "show N lines of each table; or all", .value = &top},
		{"all", 'a', NULL, "also list the functions that did not change", .flag = &request.all},
		{"exact", 0, NULL, "neither fold nor pair: compare names as written",
	     .flag = &request.exact},
		{0},
	};
	const struct cli_tool tool = {
		"cg-diff",
		"BEFORE AFTER",
		"Compare two Callgrind profiles, name the causes of the change, and fail past a limit.",
		"  cg-diff before.out after.out\n"
		"  cg-diff --limit 5% --root main before.out after.out\n"
		"  cg-diff --limit 5% --markdown before.out after.out >comment.md\n",
		CLI_JSON | CLI_PROFILE,
		options,
	};

	cli_parse(&cli, &tool, argc, argv);
	add_limits(&request, limits, false);
	add_limits(&request, each_limits, true);
	request.floor = parse_amount("--floor", floor);
	settle(&request, markdown, top);

	struct out *out = out_stdout();
	const bool failed =
		each ? run_suite(&request, markdown, out) : run_pair(&request, markdown, out);
	out_close(out);
	return failed ? STATUS_LIMIT : STATUS_OK;
}
