/* cg-annotate: the costliest functions, then their source with the cost and calls of each line. */
#include "annotate.h"

struct words {
	const char *show, *sort, *threshold, *percents, *automatic, *context, *inclusive, *tree;
	const char *top, *lines;
};

static bool is_yes(const char *option, const char *text)
{
	static const char *const answers[] = {"yes", "no", NULL};

	return cli_choice(option, text, answers) == 0;
}

static bool names_source(const char *operand)
{
	static const char endings[] = " c h cc hh cpp hpp cxx hxx c++ h++ C H tcc ipp inl inc def S s "
								  "asm m mm cu f for f90 f95 f03 F F90 adb ads d go rs zig nim "
								  "swift ml hs pas y l php py pyx rb pl pm t lua js ";
	const char *dot = strrchr(cg_base_name(cg_text_of(operand)).bytes, '.');
	struct stat status;

	return dot && strstr(endings, cli_format(" %s ", dot + 1)) &&
	       !(stat(operand, &status) == 0 && S_ISDIR(status.st_mode));
}

static void refuse_conflicts(const struct report *report)
{
	const struct cli *cli = report->cli;

	if (cli->patch && !cli->before)
		cli_fail_usage("--patch needs --before");
	if (report->binaries.count > 0 && !report->assembly)
		cli_fail_usage("--binary needs --asm");
	if (cli->before && report->assembly)
		cli_fail_usage("--asm cannot go with --before, as the addresses of two builds do not pair");
	if (cli->before && (report->tree[CALLERS] || report->tree[CALLEES]))
		cli_fail_usage("--tree cannot go with --before; each line shows the change in its calls");
}

static void settle(struct report *report, const struct words *words)
{
	static const char *const trees[] = {"none", "caller", "calling", "both", NULL};
	const struct cli_list *operands = &report->cli->operands;
	const size_t tree = cli_choice("--tree", words->tree, trees);

	report->tree[CALLERS] = tree & 1;
	report->tree[CALLEES] = tree & 2;
	report->percents = is_yes("--show-percs", words->percents);
	report->automatic = is_yes("--auto", words->automatic) && !report->assembly;
	report->inclusive = is_yes("--inclusive", words->inclusive);
	report->context = cli_number("--context", words->context, 0, INT64_MAX);
	report->top = cli_top(words->top, SIZE_MAX);
	if (words->lines)
		report->top_lines = cli_number("--lines", words->lines, 0, INT32_MAX);
	else if (report->automatic || report->assembly)
		report->top_lines = 10;
	/* f and f'2 are the same instructions. */
	report->cli->fold |= report->assembly;
	refuse_conflicts(report);
	parse_sort(report, words->sort, words->threshold);
	for (size_t i = 0; i < operands->count; i++)
		cli_append(i > 0 && names_source(operands->items[i]) ? &report->sources : &report->profiles,
		           operands->items[i]);
}

int main(int argc, char **argv)
{
	struct cli cli;
	struct report report = {&cli};
	struct words words = {NULL, NULL, "99", "yes", "yes", "8", "no", "none"};
	const struct cli_option options[] = {
		{"show", 0, "LIST", "events to show, as for --event", .value = &words.show},
		{"sort", 0, "LIST", "events to sort by, each perhaps with :PERCENT", .value = &words.sort},
		{"threshold", 't', "PERCENT", "list functions until they cover this much (99)",
	     .value = &words.threshold},
		{"top", 'n', "N", "list at most N functions; or all", .value = &words.top},
		{"inclusive", 'i', "yes|no", "rank functions with their calls (no)",
	     .value = &words.inclusive, .implied = "yes"},
		{"tree", 0, "WHICH", "list calls too: none, caller, calling or both", .value = &words.tree,
	     .implied = "both"},
		{"show-percs", 0, "yes|no", "show percentages (yes)", .value = &words.percents,
	     .implied = "yes"},
		{"auto", 0, "yes|no", "annotate the listed functions' files (yes)",
	     .value = &words.automatic, .implied = "yes"},
		{"source", 's', "FILE", "annotate this source file", .list = &report.sources},
		{"context", 'C', "N", "lines to show around those with costs (8)", .value = &words.context},
		{"lines", 0, "N", "start with the N hottest lines (10)", .value = &words.lines},
		{"asm", 0, NULL, "show the listed functions' instructions", .flag = &report.assembly},
		{"binary", 0, "FILE", "a program or library that has moved", .list = &report.binaries},
		{0},
	};
	const struct cli_tool tool = {
		"cg-annotate",
		"[FILE...] [SOURCE...]",
		"Print source with the cost of each line and the calls made from it.",
		"  cg-annotate callgrind.out.1234\n"
		"  cg-annotate --function lookup --context 2 callgrind.out.1234\n"
		"  cg-annotate --before before.out after.out\n"
		"  cg-record --instr --output ls.out ls && cg-annotate --asm --top 1 ls.out\n"
		"  cg-annotate --inclusive=yes --tree=both --auto=no callgrind.out.1234\n",
		CLI_JSON | CLI_PROFILE | CLI_LAYOUT | CLI_BEFORE | CLI_PATCH | CLI_INCLUDE,
		options,
	};

	cli_parse(&cli, &tool, argc, argv);
	settle(&report, &words);
	report.pool = pool_new();
	report.out = out_open(&cli);
	load(&report, words.show);
	list_functions(&report);
	list_code(&report);
	if (cli.json)
		print_json(&report);
	else
		print_report(&report);
	out_close(report.out);
	return STATUS_OK;
}
