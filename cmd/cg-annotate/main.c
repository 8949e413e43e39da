/* cg-annotate: the costliest functions, then their source with the cost and calls of each line. */
#include "annotate.h"

struct words {
	const char *show, *sort, *threshold, *top, *percents, *automatic, *context, *inclusive, *tree;
	struct cli_list includes;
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
	const char *dot = strrchr(base_name(cg_text_of(operand)).bytes, '.');
	struct stat status;

	return dot && strstr(endings, cli_format(" %s ", dot + 1)) &&
	       !(stat(operand, &status) == 0 && S_ISDIR(status.st_mode));
}

static void settle(struct report *report, const struct words *words)
{
	static const char *const trees[] = {"none", "caller", "calling", "both", NULL};
	const struct cli_list *operands = &report->sheet.cli->operands;
	const size_t tree = cli_choice("--tree", words->tree, trees);

	report->sides[CALLERS] = tree & 1;
	report->sides[CALLEES] = tree & 2;
	report->sheet.percents = is_yes("--show-percs", words->percents);
	report->automatic = is_yes("--auto", words->automatic);
	report->inclusive = is_yes("--inclusive", words->inclusive);
	report->context = cli_number("--context", words->context, 0, INT64_MAX);
	report->top =
		strcmp(words->top, "all") == 0 ? UINT64_MAX : cli_number("--top", words->top, 0, INT64_MAX);
	parse_sort(report, words->sort, words->threshold);
	for (size_t i = 0; i < operands->count; i++)
		cli_append(i > 0 && names_source(operands->items[i]) ? &report->operands
		                                                     : &report->profiles,
		           operands->items[i]);
	find_roots(report, words->includes);
}

int main(int argc, char **argv)
{
	struct cli cli;
	struct report report = {.sheet.cli = &cli};
	struct words words = {NULL, NULL, "99", "all", "yes", "yes", "8", "no", "none"};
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
		{"source", 's', "FILE", "annotate this source file", .list = &report.operands},
		{"context", 'C', "N", "lines to show around those with costs (8)", .value = &words.context},
		{"include", 'I', "DIR", "also read sources under this directory", .list = &words.includes},
		{0},
	};
	const struct cli_tool tool = {
		"cg-annotate",
		"[FILE...] [SOURCE...]",
		"Print source with the cost of each line and the calls made from it.",
		"  cg-annotate callgrind.out.1234\n"
		"  cg-annotate --function lookup --context 2 callgrind.out.1234\n"
		"  cg-annotate --auto=no callgrind.out.1234 app.c\n"
		"  cg-annotate --inclusive=yes --tree=both --auto=no callgrind.out.1234\n",
		CLI_JSON | CLI_PROFILE,
		options,
	};

	cli_parse(&cli, &tool, argc, argv);
	settle(&report, &words);
	load(&report, words.show);
	date_profiles(&report);
	list_functions(&report);
	list_sources(&report);
	report.sheet.out = out_stdout();
	if (cli.json)
		print_json(&report);
	else
		print_report(&report);
	out_close(report.sheet.out);
	return STATUS_OK;
}
