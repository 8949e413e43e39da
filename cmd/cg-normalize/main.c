/* cg-normalize: rewrites profiles in one canonical form. */
#include "baseline.h"
#include "cli/input.h"
#include "cli/stream.h"
#include "print/output.h"

/* A part's headers as they are to be written. */
struct head {
	struct cg_header *headers;
	size_t count;
};

static void add_header(struct head *head, struct cg_header header)
{
	head->headers = cli_grow(head->headers, head->count, sizeof header);
	head->headers[head->count++] = header;
}

static struct cg_part part_to_write(const struct stream *stream, struct head *head)
{
	struct cg_part part = *stream->part;

	head->count = 0;
	for (size_t i = 0; i < part.header_count; i++)
		if (!stream->alters_totals || !cg_text_is(part.headers[i].key, "summary"))
			add_header(head, part.headers[i]);
	part.headers = head->headers;
	part.header_count = head->count;
	return part;
}

static void write_stream(struct cli *cli, struct cg_writer *writer)
{
	struct stream *stream = stream_open(cli);
	struct head head = {0};
	struct cg_error error;

	for (enum cg_item item; (item = stream_next(stream)) != CG_END;) {
		if (item == CG_RECORD) {
			output_check(cg_write_record(writer, stream->record, &error), &error);
			continue;
		}

		const struct cg_part part = part_to_write(stream, &head);
		if (item == CG_PART_BEGIN)
			output_check(cg_write_begin(writer, &part, &error), &error);
		else
			output_check(cg_write_end(writer, &part, &error), &error);
	}
	cg_reader_free(stream->reader);
}

/* Stack nodes stay apart, and a function that the filters leave out can still be called. */
static struct cg_merge_view merge_view(struct cli *cli, const struct cg_profile *profile,
                                       bool baseline)
{
	cg_function *functions = cli_view(cli, profile);
	bool *left_out = cli_allocate(profile->function_count, sizeof *left_out);
	const uint32_t name_count = cg_name_count(cli->names);
	cg_name *files = cli_allocate(name_count, sizeof *files);

	for (cg_function function = 0; function < profile->function_count; function++) {
		if (functions[function] == CG_NONE)
			continue;
		left_out[function] = !cli_keeps(cli, cg_function_identity(cli->names, functions[function]));
		if (profile->presence[function] & CG_IS_STACK_NODE)
			functions[function] = cli_restacked(cli, functions[function], function);
	}
	for (uint32_t i = 0; i < profile->detail_count; i++) {
		const cg_name file = cg_profile_detail(profile, i).source_file;

		files[file] = cli_shown_name(cli, CLI_FILE, file);
	}
	cli_check_patterns(cli);
	if (baseline)
		drop_build_directory(profile, functions);
	return (struct cg_merge_view){functions, files, left_out, .without_command = baseline};
}

static void write_merged(struct cli *cli, struct cg_writer *writer, bool baseline)
{
	const struct cg_profile_options options = {
		.events = cli->events ? cli->events : "all",
		.detail_kinds = baseline ? CG_BIT(CG_SELF) | CG_BIT(CG_CALL) : CG_BIT(CG_KINDS) - 1,
		.detail_by = baseline ? 0 : CG_BY_PLACE,
	};
	struct cg_profile *profile = cli_load(cli, cli->operands, options);
	const bool alters =
		baseline || cli_renames(cli) || cli_has_selects(cli) || cli_has_excludes(cli);
	const struct cg_merge_view view =
		alters ? merge_view(cli, profile, baseline) : (struct cg_merge_view){0};
	struct cg_error error;

	output_check(cg_write_merged(writer, profile, view, &error), &error);
}

int main(int argc, char **argv)
{
	struct cli cli;
	const char *path = NULL;
	bool force = false, merge = false, baseline = false;
	const struct cli_option options[] = {
		{"merge", 'm', NULL, "sum everything into one sorted part", .flag = &merge},
		{"baseline", 'b', NULL, "merge into a form to keep in git, for cg-diff", .flag = &baseline},
		{"output", 'o', "FILE", "write FILE, whole or not at all", .value = &path},
		{"force", 0, NULL, "let --output replace a file", .flag = &force},
		{"json", 'j', NULL, "write errors and warnings as JSON", .flag = &cli.json},
		{0},
	};
	const struct cli_tool tool = {
		"cg-normalize",
		"[FILE...]",
		"Rewrite Callgrind profiles in a canonical form that every reader understands.",
		"  cg-normalize callgrind.out.1234 | gzip >profile.gz\n"
		"  cg-normalize --merge --output all.out callgrind.out.1234\n"
		"  cg-normalize --baseline before.out >baseline.out\n",
		CLI_PROFILE,
		options,
	};

	cli_parse(&cli, &tool, argc, argv);

	struct output *output = output_open(cli.names, path, force, baseline);
	if (merge || baseline)
		write_merged(&cli, output->writer, baseline);
	else
		write_stream(&cli, output->writer);
	output_commit(output);
	return STATUS_OK;
}
