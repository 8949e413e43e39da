/* cg-diff: compares two profiles, names the causes of the change, and fails past a limit. */
#include "cli/input.h"
#include "each.h"
#include "report/before.h"

struct choices {
	struct comparison_options shared;
	const char *top;
	bool each, markdown, annotations;
};

static void parse(struct cli *cli, struct choices *choices, int argc, char **argv)
{
	struct cli_option options[] = {
		[COMPARISON_OPTIONS] = {"each", 0, NULL, "compare two directories file by file",
	                            .flag = &choices->each},
		{"markdown", 'm', NULL, "write a comment for a pull request", .flag = &choices->markdown},
		{"annotations", 0, NULL, "put the causes on their lines, for GitHub Actions",
	     .flag = &choices->annotations},
		{"top", 'n', "N", "show N lines of each table; or all", .value = &choices->top},
		{0},
	};
	const struct cli_tool tool = {
		"cg-diff",
		"BEFORE AFTER",
		"Compare two Callgrind profiles, name the causes of the change, and fail past a limit.",
		"  cg-diff before.out after.out\n"
		"  cg-diff --limit 5% --root main before.out after.out\n"
		"  cg-diff --limit 5% --markdown before.out after.out >comment.md\n",
		CLI_JSON | CLI_PROFILE | CLI_LAYOUT | CLI_PATCH | CLI_INCLUDE,
		options,
	};

	comparison_option_table(&choices->shared, options);
	cli_parse(cli, &tool, argc, argv);
	if (cli->operands.count != SIDES)
		cli_fail_usage("give two profiles, BEFORE and AFTER; see cg-diff --help");
	if (choices->markdown + choices->annotations + cli->json > 1)
		cli_fail_usage("choose --markdown or --json or --annotations");
}

static struct comparison_request request_of(struct cli *cli, struct pool *pool,
                                            const struct choices *choices)
{
	const bool partial = cli->reading.partial;
	struct comparison_request request;
	struct cg_error error;

	if (!comparison_settle(&request, cli, pool, &choices->shared, &error))
		cli_fail(&error);
	if (partial && !cli->reading.partial)
		cli_note("--partial is ignored, since a limit must not pass on a damaged profile");
	request.patch = load_patch(cli, pool);
	return request;
}

static int compare_pair(struct pool *pool, const struct comparison_request *request,
                        struct out *out, struct report_style style)
{
	const char **paths = request->cli->operands.items;
	struct cg_error error;
	const struct comparison *comparison =
		comparison_new(pool, request, paths[BEFORE], paths[AFTER], &error);

	if (!comparison)
		cli_fail(&error);
	report_comparison(out, style, comparison);
	return comparison->failed ? STATUS_LIMIT : STATUS_OK;
}

static int compare_suite(const struct comparison_request *request, struct out *out,
                         struct report_style style)
{
	struct suite_report *report = suite_report_new(out, style);

	compare_each(request, request->cli->operands.items, report);
	return suite_report_finish(report);
}

int main(int argc, char **argv)
{
	struct cli cli;
	struct choices choices = {0};
	struct pool *pool = pool_new();

	parse(&cli, &choices, argc, argv);
	cli_show_reading(&cli);

	const struct report_style style = {
		cli.json              ? REPORT_JSON
		: choices.markdown    ? REPORT_MARKDOWN
		: choices.annotations ? REPORT_ANNOTATIONS
							  : REPORT_TEXT,
		"cg-diff",
		cli_top(choices.top, choices.shared.all ? SIZE_MAX : 0),
	};
	struct comparison_request request = request_of(&cli, pool, &choices);
	request.sited_causes = report_cause_count(style);
	struct out *out = out_open(&cli);
	const int status = choices.each ? compare_suite(&request, out, style)
	                                : compare_pair(pool, &request, out, style);
	out_close(out);
	return status;
}
