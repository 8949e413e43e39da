/* One table of options gives both the parser and --help. */
#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

enum { MOST_OPTIONS = 64, FIRST_LONG = 256, HELP_COLUMN = 30, MOST_JOBS = 1024 };

struct parser {
	const struct cli_tool *tool;
	struct cli_option options[MOST_OPTIONS];
	size_t count, own_count;
	struct cli_list events;
	const char *part, *jobs, *color;
	bool help, version;
};

static void add_options(struct parser *parser, const struct cli_option *options)
{
	for (; options && options->name; options++)
		parser->options[parser->count++] = *options;
}

static bool has_option(const struct parser *parser, const char *name)
{
	for (size_t i = 0; i < parser->count; i++)
		if (strcmp(parser->options[i].name, name) == 0)
			return true;
	return false;
}

static void add_shared(struct parser *parser, struct cli *cli)
{
	const struct {
		uint32_t group;
		struct cli_option option;
	} shared[] = {
		{CLI_BEFORE,
	     {"before", 0, "FILE", "show the change from this profile", .value = &cli->before}},
		{CLI_PATCH,
	     {"patch", 0, "FILE", "the diff from the old sources to the new", .value = &cli->patch}},
		{CLI_INCLUDE,
	     {"include", 'I', "DIR", "also read sources under this directory", .list = &cli->includes}},
		{CLI_LAYOUT,
	     {"aligned", 0, NULL, "lay text out for people, in a pipe too", .flag = &cli->aligned}},
		{CLI_LAYOUT, {"color", 0, "WHEN", "auto, always or never", .value = &parser->color}},
		{CLI_JSON, {"json", 'j', NULL, "write JSON", .flag = &cli->json}},
		{CLI_HEX, {"hex", 'x', NULL, "show addresses in hexadecimal, in text", .flag = &cli->hex}},
		{CLI_READS,
	     {"event", 'e', "LIST", "events, all, or formulas like Cyc=Ir+10*Bcm",
	      .list = &parser->events}},
		{CLI_FILTERS,
	     {"function", 'f', "GLOB", "select functions by name",
	      .list = &cli->selects[CLI_FUNCTION]}},
		{CLI_FILTERS,
	     {"file", 0, "GLOB", "select by source file", .list = &cli->selects[CLI_FILE]}},
		{CLI_FILTERS,
	     {"object", 0, "GLOB", "select by executable or library",
	      .list = &cli->selects[CLI_OBJECT]}},
		{CLI_FILTERS,
	     {"exclude-function", 0, "GLOB", "leave out functions by name",
	      .list = &cli->excludes[CLI_FUNCTION]}},
		{CLI_FILTERS,
	     {"exclude-file", 0, "GLOB", "leave out by source file", .list = &cli->excludes[CLI_FILE]}},
		{CLI_FILTERS,
	     {"exclude-object", 0, "GLOB", "leave out by executable or library",
	      .list = &cli->excludes[CLI_OBJECT]}},
		{CLI_READS,
	     {"part", 0, "N", "read only this part, counted from 0", .value = &parser->part}},
		{CLI_READS,
	     {"thread", 0, "N", "read only the parts of this thread", .value = &cli->reading.thread}},
		{CLI_READS,
	     {"process", 0, "PID", "read only the parts of this process", .value = &cli->reading.pid}},
		{CLI_FOLD,
	     {"fold", 0, NULL, "join f, f'2, f.cold, f.part.0 and the like", .flag = &cli->fold}},
		{CLI_RENAMES,
	     {"rename-function", 0, "RULE", "rename functions by s/regex/text/",
	      .list = &cli->renames[CLI_FUNCTION]}},
		{CLI_RENAMES,
	     {"rename-file", 0, "RULE", "rename source files likewise",
	      .list = &cli->renames[CLI_FILE]}},
		{CLI_RENAMES,
	     {"rename-object", 0, "RULE", "rename objects likewise",
	      .list = &cli->renames[CLI_OBJECT]}},
		{CLI_READS,
	     {"partial", 0, NULL, "read a damaged file up to its last whole record",
	      .flag = &cli->reading.partial}},
		{CLI_READS, {"jobs", 0, "N", "use at most N threads", .value = &parser->jobs}},
		{0, {"help", 'h', NULL, "show this help", .flag = &parser->help}},
		{0, {"version", 0, NULL, "show the version", .flag = &parser->version}},
	};

	parser->own_count = parser->count;
	for (size_t i = 0; i < COUNT_OF(shared); i++)
		if ((shared[i].group == 0 || parser->tool->shared & shared[i].group) &&
		    !has_option(parser, shared[i].option.name))
			parser->options[parser->count++] = shared[i].option;
}

static void print_option(FILE *file, const struct cli_option *option)
{
	int width = option->letter ? fprintf(file, "  -%c, --%s", option->letter, option->name)
	                           : fprintf(file, "      --%s", option->name);

	if (option->argument)
		width += fprintf(file, option->implied ? "[=%s]" : " %s", option->argument);
	fprintf(file, "%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help);
}

static void print_help(const struct parser *parser, FILE *file)
{
	const struct cli_tool *tool = parser->tool;

	fprintf(file, "usage: %s [OPTION...] %s\n%s\n\n", tool->name, tool->operands, tool->summary);
	for (size_t i = 0; i < parser->count; i++) {
		if (i > 0 && i == parser->own_count)
			fputc('\n', file);
		print_option(file, &parser->options[i]);
	}
	fprintf(file, "\nExamples:\n%s\nSee %s(1) and cg(7).\n", tool->examples, tool->name);
}

static noreturn void print_help_or_version(const struct parser *parser)
{
	if (parser->help)
		print_help(parser, stdout);
	else
		printf("%s %s\n", parser->tool->name, CG_VERSION);
	if (ferror(stdout) || fclose(stdout) != 0)
		cli_fail_errno("standard output");
	exit(STATUS_OK);
}

void cli_append(struct cli_list *list, const char *item)
{
	list->items = cli_grow(list->items, list->count, sizeof *list->items);
	list->items[list->count++] = item;
}

static void take(const struct parser *parser, int found)
{
	for (size_t i = 0; i < parser->count; i++) {
		const struct cli_option *option = &parser->options[i];

		if (found != FIRST_LONG + (int)i && found != option->letter)
			continue;
		if (option->flag)
			*option->flag = true;
		else if (option->value)
			*option->value = optarg ? optarg : option->implied;
		else
			cli_append(option->list, optarg);
	}
}

/* Returns the first mistake, which is told only once --json is known. */
static char *read_options(struct parser *parser, struct cli *cli, int argc, char **argv)
{
	struct option longs[MOST_OPTIONS + 1] = {0};
	char letters[2 * MOST_OPTIONS + 3] = "";
	char *end = stpcpy(letters, parser->tool->shared & CLI_COMMAND ? "+:" : ":");
	char *mistake = NULL;

	*cli = (struct cli){0};
	add_options(parser, parser->tool->options);
	add_shared(parser, cli);
	optind = 0; /* getopt starts afresh */
	for (size_t i = 0; i < parser->count; i++) {
		const struct cli_option *option = &parser->options[i];
		const int takes = option->implied    ? optional_argument
		                  : option->argument ? required_argument
		                                     : no_argument;

		longs[i] = (struct option){option->name, takes, NULL, FIRST_LONG + (int)i};
		if (option->letter)
			*end++ = option->letter;
		if (option->letter && takes == required_argument)
			*end++ = ':';
	}
	for (int found; (found = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
		const char letter[] = {'-', (char)optopt, '\0'};
		const char *given = optopt > 0 && optopt < FIRST_LONG ? letter : argv[optind - 1];

		if (found != '?' && found != ':')
			take(parser, found);
		else if (!mistake)
			mistake =
				cli_format(found == ':' ? "%s needs an argument" : "%s is not an option", given);
	}
	for (int i = optind; i < argc; i++)
		cli_append(&cli->operands, argv[i]);
	return mistake;
}

static void release_names(void *names)
{
	cg_names_free(names);
}

bool cli_renew(struct cli *cli, struct pool *pool, struct cg_error *error)
{
	cli->names = pool_own(pool, cg_names_new(), release_names);
	cli_start_filter(cli, pool);
	return cli_compile_renames(cli, pool, error);
}

static void settle(struct cli *cli, const struct parser *parser)
{
	static const char *const colors[] = {"auto", "always", "never", NULL};
	struct cg_error error;

	for (size_t i = 0; i < parser->events.count; i++)
		cli->events =
			i ? cli_format("%s,%s", cli->events, parser->events.items[i]) : parser->events.items[i];
	cli->reading.one_part = parser->part != NULL;
	if (parser->part)
		cli->reading.part = cli_number("--part", parser->part, 0, INT64_MAX);
	if (parser->jobs)
		cli->reading.jobs = (uint32_t)cli_number("--jobs", parser->jobs, 1, MOST_JOBS);
	if (parser->color)
		cli->color = (enum cli_color)cli_choice("--color", parser->color, colors);
	if (!cli_renew(cli, pool_new(), &error))
		cli_fail(&error);
}

/* A file opened later must not become standard error, say. Using these fails, as it would have. */
static void fill_closed_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 &&
		    open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
			exit(STATUS_TROUBLE);
}

void cli_parse(struct cli *cli, const struct cli_tool *tool, int argc, char **argv)
{
	struct parser parser = {.tool = tool};

	/* A closed pipe ends the tool quietly, and a file that grows too large is an error. */
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_IGN);
	fill_closed_descriptors();
	cli_start_diagnostics(tool->name, false);

	const char *mistake = read_options(&parser, cli, argc, argv);
	if (cli->json)
		cli_start_diagnostics(tool->name, true);
	if (mistake)
		cli_fail_usage("%s; see %s --help", mistake, tool->name);
	if (parser.help || parser.version)
		print_help_or_version(&parser);
	if (cli->operands.count == 0) {
		if (tool->shared & (CLI_NO_STDIN | CLI_COMMAND) || isatty(STDIN_FILENO)) {
			print_help(&parser, stderr);
			exit(STATUS_TROUBLE);
		}
		cli_append(&cli->operands, "-");
	}
	settle(cli, &parser);
}

void cli_parse_words(struct cli *cli, const struct cli_tool *tool, int argc, char **argv)
{
	struct parser parser = {.tool = tool};
	const char *mistake = read_options(&parser, cli, argc, argv);

	if (mistake)
		cli_fail_usage("%s", mistake);
	if (parser.help || parser.version)
		cli_fail_usage("help and version are for the command line");
	settle(cli, &parser);
}
