/* Steps through inputs and their parts. */
#include "read/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"

/* A step that has nothing to yield. */
#define NO_ITEM CG_END

const char *cg_kind_name(enum cg_kind kind)
{
	static const char *const names[] = {"self", "call", "jump", "branch"};

	return names[kind];
}

const char *cg_position_name(enum cg_position position)
{
	static const char *const names[] = {"instr", "bb", "line"};

	return names[position];
}

struct cg_reader *cg_reader_new(struct cg_names *names, const struct cg_reader_options *options)
{
	struct cg_reader *reader = cg_allocate(1, sizeof *reader);

	if (!reader)
		return NULL;
	if (options)
		reader->options = *options;
	reader->names = names;
	reader->wanted_kinds = CG_BIT(CG_KINDS) - 1;
	cg_pipeline_init(&reader->pipeline, &reader->options, &names->index);
	return reader;
}

void cg_reader_free(struct cg_reader *reader)
{
	if (!reader)
		return;
	cg_pipeline_free(&reader->pipeline);
	for (size_t space = 0; space < CG_ID_SPACES; space++) {
		cg_forget_ids(&reader->file.ids[space]);
		cg_array_free(&reader->file.ids[space].dense);
	}
	cg_array_free(&reader->file.creator);
	cg_array_free(&reader->file.command);
	cg_array_free(&reader->file.pid);
	cg_array_free(&reader->scratch);
	cg_free_head(&reader->head);
	free(reader);
}

bool cg_reader_add_path(struct cg_reader *reader, const char *path)
{
	return cg_input_add(&reader->pipeline.input,
	                    (struct cg_source){.label = path, .from = CG_FROM_PATH});
}

bool cg_reader_add_fd(struct cg_reader *reader, int fd, const char *label)
{
	return cg_input_add(&reader->pipeline.input,
	                    (struct cg_source){.label = label, .from = CG_FROM_FD, .fd = fd});
}

bool cg_reader_add_memory(struct cg_reader *reader, struct cg_text bytes, const char *label)
{
	return cg_input_add(&reader->pipeline.input,
	                    (struct cg_source){.label = label, .from = CG_FROM_MEMORY, .bytes = bytes});
}

void cg_reader_want(struct cg_reader *reader, uint32_t kinds, bool sum_self)
{
	reader->wanted_kinds = kinds;
	reader->wanted_grouping = sum_self ? CG_BY_BLOCK : CG_UNGROUPED;
}

const struct cg_record *cg_reader_record(const struct cg_reader *reader)
{
	return &reader->record;
}

const struct cg_part *cg_reader_part(const struct cg_reader *reader)
{
	return &reader->part;
}

struct cg_names *cg_reader_names(const struct cg_reader *reader)
{
	return reader->names;
}

struct cg_text cg_reader_opening(const struct cg_reader *reader)
{
	return (struct cg_text){reader->file.opening, reader->file.opening_size};
}

/* Errors and warnings */

static void locate(struct cg_reader *reader, uint64_t line)
{
	const struct cg_block *block = reader->block;

	reader->error.file = block ? cg_input_label(&reader->pipeline.input, block->input) : NULL;
	reader->error.line = line;
}

void cg_break(struct cg_reader *reader, uint64_t line)
{
	locate(reader, line);
	reader->phase = CG_BROKEN;
}

void cg_warn(struct cg_reader *reader, uint64_t line)
{
	locate(reader, line);
	if (reader->options.warn)
		reader->options.warn(reader->options.context, &reader->error);
}

bool cg_tolerate(struct cg_reader *reader, uint64_t line)
{
	if (reader->options.partial) {
		cg_warn(reader, line);
		return true;
	}
	reader->error.partial_helps = true;
	cg_break(reader, line);
	return false;
}

/* Parts */

static bool is_selected(const struct cg_reader *reader)
{
	const struct cg_reader_options *options = &reader->options;

	return (!options->one_part || options->part == reader->part.index) &&
	       (!options->thread || cg_text_is(reader->part.thread, options->thread)) &&
	       (!options->pid || cg_text_is(reader->part.pid, options->pid));
}

/* Go's pprof does not sign its files, but no one else's look like this. */
static bool is_pprof(const struct cg_reader *reader)
{
	const struct cg_part *part = &reader->part;

	if (reader->file.producer != CG_UNNAMED || !reader->head.opens_with_positions ||
	    part->positions != (CG_BIT(CG_INSTR) | CG_BIT(CG_LINE)) || part->event_count != 1)
		return false;

	const struct cg_text event = cg_name_text(reader->names, part->events[0]);
	return event.bytes[event.size - 1] == ')' && memchr(event.bytes, '(', event.size);
}

static enum cg_item begin_part(struct cg_reader *reader)
{
	reader->part_selected = is_selected(reader);
	reader->parts_selected += reader->part_selected;
	reader->lagging_targets = is_pprof(reader);
	cg_start_body(reader);
	reader->phase = CG_IN_BODY;
	return reader->part_selected ? CG_PART_BEGIN : NO_ITEM;
}

static bool check_part(struct cg_reader *reader)
{
	const char *cut = reader->file.cut ? reader->file.cut : cg_missing_end(reader);

	if (!cut && cg_next_kind(reader) == CG_LINE_END && !reader->head.has_totals &&
	    !reader->head.has_summary && cg_callee_is_named(&reader->body))
		cut = "ends inside a call";
	if (!cut && cg_next_kind(reader) == CG_LINE_END && reader->file.owes_part)
		cut = "ends before its last part";
	reader->file.cut = NULL;
	if (!cut)
		return cg_check_totals(reader);
	cg_set_error(&reader->error, CG_ERROR_TRUNCATED, "the %s %s",
	             cg_next_kind(reader) == CG_LINE_END ? "profile" : "part", cut);
	return cg_tolerate(reader, cg_previous_line(reader));
}

static enum cg_item fail_without_events(struct cg_reader *reader)
{
	const struct cg_text opening = cg_text_trim(cg_reader_opening(reader));
	const char *carriage_return = memchr(opening.bytes, '\r', opening.size);

	if (carriage_return && carriage_return[1] != '\n' && carriage_return[1] != '\r')
		cg_set_error(&reader->error, CG_ERROR_SYNTAX, "lines end in a carriage return alone");
	else if (reader->file.cut || (reader->phase == CG_IN_HEAD && cg_missing_end(reader)))
		cg_set_error(&reader->error, CG_ERROR_TRUNCATED,
		             "the profile ends before its events: line");
	else
		cg_set_error(&reader->error, CG_ERROR_SYNTAX,
		             "this is not a Callgrind profile: it has no events: line");
	cg_break(reader, cg_previous_line(reader));
	return NO_ITEM;
}

/* Does not take the line that ends the part, and so is called until the part is over. */
static enum cg_item end_part(struct cg_reader *reader)
{
	if (!reader->file.has_events && cg_next_kind(reader) == CG_LINE_END)
		return fail_without_events(reader);
	if (reader->phase == CG_IN_HEAD)
		return begin_part(reader);
	if (cg_end_body(reader))
		return CG_RECORD;
	if (!check_part(reader))
		return NO_ITEM;
	reader->phase = CG_BETWEEN_PARTS;
	return reader->part_selected ? CG_PART_END : NO_ITEM;
}

static enum cg_item take_header(struct cg_reader *reader, struct cg_header header)
{
	const struct cg_head *head = &reader->head;

	if (reader->phase == CG_BETWEEN_PARTS)
		cg_start_head(reader);
	else if (!cg_is_closing(header.key) && (reader->phase == CG_IN_BODY || head->has_totals ||
	                                        (head->has_events && cg_text_is(header.key, "events"))))
		return end_part(reader);
	reader->at++;
	cg_read_header(reader, header);
	return NO_ITEM;
}

static bool reject_line(struct cg_reader *reader, struct cg_text line)
{
	size_t key = 0;

	while (key < line.size && line.bytes[key] >= 'a' && line.bytes[key] <= 'z')
		key++;
	if (cg_line_kind(reader->tokens, reader->at++) != CG_LINE_OTHER)
		return cg_reject(reader, CG_ERROR_SYNTAX, "expected an events: line before '%.*s'",
		                 QUOTED(line));
	if (key > 0 && key < line.size && line.bytes[key] == '=')
		return cg_reject(reader, CG_ERROR_UNSUPPORTED, "unknown key in '%.*s'", QUOTED(line));
	return cg_reject(reader, CG_ERROR_SYNTAX, "this is no line of a Callgrind profile: '%.*s'",
	                 QUOTED(line));
}

static enum cg_item take_line(struct cg_reader *reader)
{
	const struct cg_text line = cg_line_text(reader->block, reader->at);
	const bool is_other = cg_next_kind(reader) == CG_LINE_OTHER;
	struct cg_header header;
	const bool is_header = is_other && cg_split_header(line, &header);

	if (cg_is_in_command(reader, is_header ? &header : NULL)) {
		reader->at++;
		cg_continue_command(reader, line);
	} else if (is_header) {
		return take_header(reader, header);
	} else if (is_other || reader->phase == CG_BETWEEN_PARTS || !reader->head.has_events) {
		reject_line(reader, line);
	} else if (reader->phase == CG_IN_HEAD) {
		return begin_part(reader);
	}
	return NO_ITEM;
}

/* Inputs */

static void stop(struct cg_reader *reader)
{
	const struct cg_reader_options *options = &reader->options;

	reader->phase = CG_STOPPED;
	if (reader->parts_selected > 0)
		return;
	if (reader->parts_seen == 0)
		cg_set_error(&reader->error, CG_ERROR_TRUNCATED, "every input is empty");
	else if (options->one_part && options->part >= reader->parts_seen)
		cg_set_error(&reader->error, CG_ERROR_UNSUPPORTED,
		             "there is no part %" PRIu64 "; the last is %" PRIu64, options->part,
		             reader->parts_seen - 1);
	else
		cg_set_error(&reader->error, CG_ERROR_UNSUPPORTED, "no %s is of%s%s%s%s",
		             options->one_part ? "such part" : "part", options->pid ? " process " : "",
		             options->pid ? options->pid : "", options->thread ? " thread " : "",
		             options->thread ? options->thread : "");
	cg_break(reader, 0);
}

static void next_input(struct cg_reader *reader)
{
	if (reader->block && reader->file.bytes == 0) {
		const bool alone = reader->pipeline.input.sources.count == 1;

		cg_set_error(&reader->error, CG_ERROR_TRUNCATED, "the input is empty%s",
		             alone ? "" : ", and is skipped");
		if (alone) {
			cg_break(reader, 0);
			return;
		}
		cg_warn(reader, 0);
	} else if (reader->block && !reader->file.has_events) {
		fail_without_events(reader);
		return;
	}
	if (!cg_next_block(reader) && !reader->block)
		stop(reader);
}

/* Takes whatever the body does not: the ends of blocks, parts and inputs, and the headers. */
static enum cg_item step(struct cg_reader *reader)
{
	if (reader->block && !cg_seek_line(reader))
		return NO_ITEM;

	const uint32_t kind = reader->block ? cg_next_kind(reader) : CG_LINE_END;
	if (kind != CG_LINE_END && kind != CG_LINE_NEW_PROFILE)
		return take_line(reader);
	if (reader->phase != CG_BETWEEN_PARTS)
		return end_part(reader);
	if (kind == CG_LINE_END) {
		next_input(reader);
	} else {
		cg_start_profile(&reader->file);
		reader->at++;
	}
	return NO_ITEM;
}

static enum cg_item next_outside_body(struct cg_reader *reader, struct cg_error *error)
{
	while (reader->phase < CG_STOPPED) {
		const enum cg_item item = step(reader);

		if (item != NO_ITEM)
			return item;
		if (reader->phase == CG_IN_BODY && reader->read_body(reader))
			return CG_RECORD;
	}
	if (reader->phase == CG_STOPPED)
		return CG_END;
	*error = reader->error;
	return CG_FAILED;
}

enum cg_item cg_reader_next(struct cg_reader *reader, struct cg_error *error)
{
	if (LIKELY(reader->phase == CG_IN_BODY && reader->read_body(reader)))
		return CG_RECORD;
	return next_outside_body(reader, error);
}
