#include "transcript.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static void put_text(FILE *out, struct cg_text text)
{
	fputs(" <", out);
	fwrite(text.bytes, 1, text.size, out);
	fputs(">", out);
}

static void put_costs(FILE *out, const cg_cost *costs, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		putc(' ', out);
		put_cost(out, costs[i]);
	}
}

static void put_place(FILE *out, const struct cg_names *names, cg_function function,
                      const uint64_t *position)
{
	const struct cg_identity identity = cg_function_identity(names, function);

	put_text(out, cg_name_text(names, identity.object));
	put_text(out, cg_name_text(names, identity.file));
	put_text(out, cg_name_text(names, identity.name));
	put_costs(out, (const cg_cost[]){position[CG_INSTR], position[CG_BB], position[CG_LINE]},
	          CG_POSITIONS);
}

void put_part_begin(FILE *out, const struct cg_names *names, const struct cg_part *part)
{
	fprintf(out, "part %" PRIu64 " positions %" PRIu32, part->index, part->positions);
	for (size_t i = 0; i < part->event_count; i++)
		put_text(out, cg_name_text(names, part->events[i]));
	putc('\n', out);
}

void put_record(FILE *out, const struct cg_names *names, const struct cg_part *part,
                const struct cg_record *record)
{
	CHECK(record->part == part->index);
	fputs(cg_kind_name(record->kind), out);
	put_place(out, names, record->function, record->position);
	put_text(out, cg_name_text(names, record->source_file));
	put_costs(out, record->values, part->event_count);
	if (record->kind != CG_SELF) {
		fputs(" to", out);
		put_place(out, names, record->target, record->target_position);
		put_costs(out, (const cg_cost[]){record->count, record->taken}, 2);
	}
	putc('\n', out);
}

void put_part_end(FILE *out, const struct cg_part *part)
{
	fputs("total", out);
	put_costs(out, part->total, part->event_count);
	putc('\n', out);
}

static void put_headers(FILE *out, const struct cg_part *part)
{
	fprintf(out, "from line %" PRIu64, part->line);
	put_text(out, part->creator);
	put_text(out, part->command);
	for (size_t i = 0; i < part->header_count; i++) {
		fprintf(out, "\n%" PRIu64 ":", part->headers[i].line);
		put_text(out, part->headers[i].key);
		put_text(out, part->headers[i].value);
	}
	putc('\n', out);
}

struct scribe {
	struct transcript transcript;
	FILE *out;
	bool verbose;
};

static void put_error(const struct scribe *scribe, const char *level, const struct cg_error *error)
{
	if (scribe->verbose)
		fprintf(scribe->out, "%s at %" PRIu64 ": %s: %s\n", level, error->line,
		        cg_error_kind_name(error->kind), error->message);
}

static void note_warning(void *context, const struct cg_error *warning)
{
	struct scribe *scribe = context;

	scribe->transcript.warnings++;
	put_error(scribe, "warning", warning);
}

static void put_item(struct scribe *scribe, const struct cg_reader *reader, enum cg_item item)
{
	const struct cg_part *part = cg_reader_part(reader);

	if (item == CG_PART_BEGIN) {
		put_part_begin(scribe->out, cg_reader_names(reader), part);
	} else if (item == CG_RECORD) {
		scribe->transcript.records++;
		if (scribe->verbose)
			fprintf(scribe->out, "%" PRIu64 ": ", cg_reader_record(reader)->line);
		put_record(scribe->out, cg_reader_names(reader), part, cg_reader_record(reader));
	} else {
		if (scribe->verbose)
			put_headers(scribe->out, part);
		put_part_end(scribe->out, part);
	}
}

struct transcript transcribe(struct reading reading)
{
	struct scribe scribe = {.verbose = reading.verbose};
	struct cg_error *error = &scribe.transcript.error;
	const int fd = reading.from_file ? file_holding(reading.bytes) : -1;

	reading.options.warn = note_warning;
	reading.options.context = &scribe;
	scribe.out = open_buffer(&scribe.transcript.text);

	struct cg_names *names = cg_names_new();
	struct cg_reader *reader = cg_reader_new(names, &reading.options);
	enum cg_item item;
	CHECK(fd >= 0 ? cg_reader_add_fd(reader, fd, "input")
	              : cg_reader_add_memory(reader, reading.bytes, "input"));
	while ((item = cg_reader_next(reader, error)) > CG_END)
		put_item(&scribe, reader, item);
	CHECK(cg_reader_next(reader, error) == item);
	scribe.transcript.failed = item == CG_FAILED;
	if (item == CG_FAILED)
		put_error(&scribe, "error", error);
	cg_reader_free(reader);
	cg_names_free(names);
	CHECK(fd < 0 || close(fd) == 0);
	fclose(scribe.out);
	return scribe.transcript;
}

bool copy_items(struct cg_reader *reader, struct cg_writer *writer, struct cg_error *error)
{
	for (;;) {
		const enum cg_item item = cg_reader_next(reader, error);

		if (item <= CG_END)
			return item == CG_END && cg_write_flush(writer, error);
		if (!(item == CG_RECORD       ? cg_write_record(writer, cg_reader_record(reader), error)
		      : item == CG_PART_BEGIN ? cg_write_begin(writer, cg_reader_part(reader), error)
		                              : cg_write_end(writer, cg_reader_part(reader), error)))
			return false;
	}
}

struct buffer normalized(struct cg_text input, bool spell_names, struct cg_error *error)
{
	struct buffer output;
	FILE *out = open_buffer(&output);
	struct cg_names *names = cg_names_new();
	struct cg_reader *reader = cg_reader_new(names, NULL);
	struct cg_writer *writer = cg_writer_new(names, spell_names, write_to_stream, out);

	CHECK(cg_reader_add_memory(reader, input, "input"));

	const bool copied = copy_items(reader, writer, error);
	cg_writer_free(writer);
	cg_reader_free(reader);
	cg_names_free(names);
	fclose(out);
	if (copied)
		return output;
	free(output.bytes);
	return (struct buffer){0};
}

struct cg_profile *profile_of(struct cg_names *names, const struct cg_text *inputs, size_t count,
                              struct cg_profile_options options)
{
	struct cg_reader *reader = cg_reader_new(names, NULL);
	struct cg_error error;

	for (size_t i = 0; i < count; i++)
		CHECK(cg_reader_add_memory(reader, inputs[i], "input"));

	struct cg_profile *profile = cg_profile_read(reader, &options, &error);
	cg_reader_free(reader);
	return profile;
}
