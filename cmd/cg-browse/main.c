/* cg-browse: a profile, or the change between two, on a full screen. */
#include "browse.h"

static void show_progress(void *context, const char *input, uint64_t bytes)
{
	(void)context;
	cli_progress(input, bytes);
}

int main(int argc, char **argv)
{
	struct browser browser = {.scratch = pool_new()};
	struct inputs *inputs = &browser.inputs;
	struct cli *cli = &inputs->cli;
	bool unfolded = false;
	const struct cli_option options[] = {
		{"no-fold", 0, NULL, "keep recursion levels, callers and clones apart", .flag = &unfolded},
		{"binary", 0, "FILE", "a program or library that has moved", .list = &inputs->binaries},
		{0},
	};
	const struct cli_tool tool = {
		"cg-browse",
		"[FILE...]",
		"Explore a Callgrind profile at the terminal. Press ? for the keys.",
		"  cg-browse callgrind.out.1234\n"
		"  cg-browse -I ~/src/app --event D1mr callgrind.out.1234\n"
		"  git diff | cg-browse --before before.out --patch - after.out\n"
		"  perf script | cg-import | cg-browse\n",
		CLI_PROFILE | CLI_BEFORE | CLI_PATCH | CLI_INCLUDE,
		options,
	};
	struct cg_error error;

	cli_parse(cli, &tool, argc, argv);
	if (cli->patch && !cli->before)
		cli_fail_usage("--patch needs --before");
	if (unfolded && (cli->before || cli->fold))
		cli_fail_usage("--no-fold cannot go with --fold, or with --before, which pairs by folding");
	cli->fold = !unfolded;
	terminal_check();
	inputs_open(inputs);

	cli->reading.progress = show_progress;
	struct model *model = inputs_load(inputs, &error);
	cli->reading.progress = NULL;
	cli_progress(NULL, 0);
	if (!model)
		cli_fail(&error);
	list_choices(&browser, model);
	terminal_start();
	if (!start_over(&browser, model, &error))
		cli_fail(&error);
	browse(&browser);
	terminal_end();
	return STATUS_OK;
}
