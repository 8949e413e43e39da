/* Writes the dumps of a run as one file. Those that only a fork or an exec caused are joined. */
#include <string.h>

#include "print/output.h"
#include "record/dumps.h"
#include "record/launch.h"

struct joiner {
	const struct dumps *dumps;
	const struct recording *recording;
	struct cli_list descriptions;
	struct cg_writer *writer;
	const char *padded, *directory;
	uint64_t parts;
	/* What to write for each file and function, plus 1; or 0 until that is known. */
	cg_name *files;
	cg_function *functions;
	size_t file_count, function_count;
};

static const char *replace_all(const char *text, const char *old, const char *new)
{
	const char *done = "";

	for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
		done = cli_format("%s%.*s%s", done, (int)(found - text), text, new);
	return *done ? cli_format("%s%s", done, text) : text;
}

static const char *shown_text(const struct joiner *joiner, const char *text)
{
	const struct recording *recording = joiner->recording;

	text = replace_all(text, joiner->padded, joiner->directory);
	return recording->tree ? replace_all(text, recording->tree, recording->shown_tree) : text;
}

static cg_name shown_file(struct joiner *joiner, cg_name file)
{
	struct cg_names *names = joiner->dumps->names;

	joiner->files = cli_cover(joiner->files, &joiner->file_count, file, sizeof file);
	if (joiner->files[file] == 0) {
		const char *shown = shown_text(joiner, cg_name_text(names, file).bytes);

		joiner->files[file] = cli_need_number(cg_name_add(names, cg_text_of(shown))) + 1;
	}
	return joiner->files[file] - 1;
}

static cg_function shown_function(struct joiner *joiner, cg_function function)
{
	struct cg_names *names = joiner->dumps->names;

	joiner->functions =
		cli_cover(joiner->functions, &joiner->function_count, function, sizeof function);
	if (joiner->functions[function] == 0) {
		struct cg_identity identity = cg_function_identity(names, function);

		identity.object = shown_file(joiner, identity.object);
		identity.file = shown_file(joiner, identity.file);
		joiner->functions[function] = cli_need_number(cg_function_add(names, identity)) + 1;
	}
	return joiner->functions[function] - 1;
}

static void write_record(struct joiner *joiner, struct cg_record record)
{
	struct cg_error error;

	record.function = shown_function(joiner, record.function);
	record.source_file = shown_file(joiner, record.source_file);
	if (record.kind != CG_SELF)
		record.target = shown_function(joiner, record.target);
	output_check(cg_write_record(joiner->writer, &record, &error), &error);
}

struct head {
	struct cg_header *headers;
	size_t count;
};

static void add_header(struct head *head, const char *key, const char *value)
{
	head->headers = cli_grow(head->headers, head->count, sizeof *head->headers);
	head->headers[head->count++] = (struct cg_header){cg_text_of(key), cg_text_of(value)};
}

/* What holds for a whole process, which only its first dump says. */
static struct head head_of_process(const struct joiner *joiner, const struct cg_part *first,
                                   bool is_root)
{
	struct head head = {0};

	for (size_t i = 0; i < first->header_count; i++) {
		const struct cg_text key = first->headers[i].key, value = first->headers[i].value;

		if (cg_text_is(key, "version") || cg_text_is(key, "creator") || cg_text_is(key, "pid") ||
		    cg_text_is(key, "cmd") || cg_text_is(key, "event") ||
		    (cg_text_is(key, "desc") && cg_text_find(value, " cache: ")))
			add_header(&head, cli_format("%s", key.bytes),
			           cli_format("%s", shown_text(joiner, value.bytes)));
	}
	add_header(&head, "desc", CG_FORMAT_HEADER);
	add_header(&head, "desc", is_root ? CG_ROOT_HEADER : CG_CHILD_HEADER);
	for (size_t i = 0; i < joiner->descriptions.count; i++)
		add_header(&head, "desc", joiner->descriptions.items[i]);
	return head;
}

/* The last of the dumps that make one part with this one. */
static size_t end_of_part(const struct process *process, size_t dump)
{
	while (dump + 1 < process->dump_count && dump_is_incidental(&process->dumps[dump]) &&
	       strcmp(process->dumps[dump].thread, process->dumps[dump + 1].thread) == 0)
		dump++;
	return dump;
}

static void begin_part(struct joiner *joiner, struct cg_part part, struct head lasting,
                       const struct dump *last)
{
	struct head head = {0};
	struct cg_error error;

	for (size_t i = 0; i < lasting.count; i++)
		add_header(&head, lasting.headers[i].key.bytes, lasting.headers[i].value.bytes);
	add_header(&head, "part", cli_format("%llu", (unsigned long long)++joiner->parts));
	if (*last->thread)
		add_header(&head, "thread", last->thread);
	if (!dump_is_incidental(last))
		add_header(&head, "desc", cli_format("Trigger: %s", last->trigger));
	part.headers = head.headers;
	part.header_count = head.count;
	output_check(cg_write_begin(joiner->writer, &part, &error), &error);
}

static void write_process(struct joiner *joiner, const struct process *process)
{
	struct cg_reader *reader = dumps_open(joiner->dumps, process);
	const struct cg_part *part = cg_reader_part(reader);
	struct head head = {0};
	struct cg_error error;
	size_t next_part = 0; /* as the number of its first dump */

	for (enum cg_item item; (item = cg_reader_next(reader, &error)) != CG_END;) {
		if (item == CG_FAILED)
			cli_fail(&error);
		if (item == CG_PART_BEGIN && part->index == 0)
			head = head_of_process(joiner, part, process == joiner->dumps->processes);
		if (item == CG_PART_BEGIN && part->index == next_part) {
			next_part = end_of_part(process, next_part) + 1;
			begin_part(joiner, *part, head, &process->dumps[next_part - 1]);
		}
		if (item == CG_RECORD && !process->dumps[part->index].repeated)
			write_record(joiner, *cg_reader_record(reader));
		if (item == CG_PART_END && part->index + 1 == next_part)
			output_check(cg_write_end(joiner->writer, &(struct cg_part){0}, &error), &error);
	}
	cg_reader_free(reader);
}

void dumps_join(const struct dumps *dumps, const struct recording *recording,
                struct cli_list descriptions, struct cg_writer *writer)
{
	struct joiner joiner = {dumps, recording, descriptions, writer, padded_directory()};

	joiner.directory = joiner.padded + strspn(joiner.padded, "/") - 1;
	for (size_t i = 0; i < dumps->process_count; i++)
		write_process(&joiner, &dumps->processes[i]);
}
