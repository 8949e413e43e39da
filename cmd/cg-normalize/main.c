/* cg-normalize: rewrites profiles in one canonical form. */
#include <stdlib.h>

#include "cli/stream.h"
#include "print/output.h"
#include "view/baseline.h"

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

static bool is_format_header(const struct cg_header *header)
{
	return cg_text_is(header->key, "desc") && cg_text_is(header->value, CG_FORMAT_HEADER);
}

static struct cg_part part_to_write(const struct stream *stream, struct head *head)
{
	struct cg_part part = *stream->part;

	head->count = 0;
	add_header(head, (struct cg_header){cg_text_of("desc"), cg_text_of(CG_FORMAT_HEADER)});
	for (size_t i = 0; i < part.header_count; i++)
		if (!is_format_header(&part.headers[i]) &&
		    !(stream->alters_totals && cg_text_is(part.headers[i].key, "summary")))
			add_header(head, part.headers[i]);
	part.headers = head->headers;
	part.header_count = head->count;
	return part;
}

/* By function as read: as which to write it, plus one. */
struct written_as {
	cg_function *functions;
	size_t count;
};

static cg_function to_write(const struct stream *stream, struct written_as *known,
                            cg_function shown, cg_function own)
{
	known->functions = cli_cover(known->functions, &known->count, own, sizeof(cg_function));
	if (known->functions[own] == 0)
		known->functions[own] = keep_reentry(stream->cli->names, shown, own) + 1;
	return known->functions[own] - 1;
}

static void write_record(const struct stream *stream, struct written_as *known,
                         struct cg_writer *writer)
{
	const struct cg_record *record = stream->record;
	struct cg_record marked;
	struct cg_error error;

	if (stream->cli->fold && !stream->part->stacks) {
		const struct cg_record *own = cg_reader_record(stream->reader);

		marked = *record;
		marked.function = to_write(stream, known, record->function, own->function);
		if (record->kind != CG_SELF)
			marked.target = to_write(stream, known, record->target, own->target);
		record = &marked;
	}
	output_check(cg_write_record(writer, record, &error), &error);
}

static void write_stream(struct cli *cli, struct cg_writer *writer)
{
	struct stream *stream = stream_open(cli);
	struct head head = {0};
	struct written_as known = {0};
	struct cg_error error;

	for (enum cg_item item; (item = stream_next(stream)) != CG_END;) {
		if (item == CG_RECORD) {
			write_record(stream, &known, writer);
			continue;
		}

		const struct cg_part part = part_to_write(stream, &head);
		if (item == CG_PART_BEGIN)
			output_check(cg_write_begin(writer, &part, &error), &error);
		else
			output_check(cg_write_end(writer, &part, &error), &error);
	}
	cg_reader_free(stream->reader);
	free(known.functions);
	free(head.headers);
}

static void write_merged(struct cli *cli, struct cg_writer *writer, bool baseline)
{
	const struct cli_input input =
		cli_load_input(cli, pool_new(), cli->operands,
	                   (baseline ? baseline_options : merged_options)(cli->events));
	struct cg_error error;

	output_check((baseline ? baseline_write : merged_write)(cli, &input, writer, &error), &error);
}

int main(int argc, char **argv)
{
	struct cli cli;
	bool force = false, merge = false, baseline = false;
	const struct cli_option options[] = {
		{"merge", 'm', NULL, "sum everything into one sorted part", .flag = &merge},
		{"baseline", 'b', NULL, "merge into a form to keep in git, for cg-diff", .flag = &baseline},
		{"output", 'o', "FILE", "write FILE, whole or not at all", .value = &cli.output},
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
	if (baseline && cli.fold)
		cli_note("--fold is ignored, since cg-diff folds a baseline as it does the other side");

	struct output *output = output_open(cli.names, cli.output, force, baseline);
	if (merge || baseline)
		write_merged(&cli, output->writer, baseline);
	else
		write_stream(&cli, output->writer);
	output_commit(output);
	return STATUS_OK;
}
