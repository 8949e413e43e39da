/* Moves the reader from block to block, and decides whether a last line is whole. */
#include "read/reader.h"

void cg_start_profile(struct cg_file *file)
{
	file->creator.count = file->command.count = file->pid.count = 0;
	file->producer = CG_UNNAMED;
	file->unended_line = 0;
}

static void start_file(struct cg_file *file)
{
	cg_start_profile(file);
	for (size_t space = 0; space < CG_ID_SPACES; space++)
		cg_forget_ids(&file->ids[space]);
	file->lines_before = file->bytes = file->expanded_bytes = file->opening_size = 0;
	file->has_events = file->warned_of_ids = file->owes_part = false;
}

static void note_opening(struct cg_file *file, const struct cg_block *block)
{
	const size_t room = sizeof file->opening - 1 - file->opening_size;
	const size_t size = block->size < room ? block->size : room;

	if (size > 0)
		memcpy(file->opening + file->opening_size, block->text, size);
	file->opening_size += size;
	file->opening[file->opening_size] = '\0';
}

bool cg_next_block(struct cg_reader *reader)
{
	if (reader->block)
		reader->file.lines_before += reader->block->split.line_count;
	cg_drain_total(&reader->total, reader->part.event_count);
	reader->block = cg_pipeline_next(&reader->pipeline);

	const struct cg_block *block = reader->block;
	if (!block)
		return false;
	if (block->first)
		start_file(&reader->file);
	if (!block->scanned) {
		cg_fail_memory(&reader->error);
		cg_break(reader, 0);
		return false;
	}
	note_opening(&reader->file, block);
	reader->at = block->lines;
	reader->next_naming = 0;
	cg_prefetch_functions(reader);
	reader->tokens = block->tokens;
	reader->file.bytes += block->size;
	reader->bytes += block->size;
	if (reader->options.progress)
		reader->options.progress(reader->options.context,
		                         cg_input_label(&reader->pipeline.input, block->input),
		                         reader->bytes);
	return true;
}

/* A line with no newline may have lost digits, so it counts only if nothing shows a cut. */
static void judge_unended_line(struct cg_reader *reader)
{
	const cg_line *line = reader->at;
	const uint32_t kind = cg_mark_number(reader->tokens[*line]);
	struct cg_header header;

	reader->block->tokens[*line] = cg_mark(kind, 0);
	reader->file.unended_line = cg_line_number(reader, line);
	if (reader->phase == CG_BETWEEN_PARTS ||
	    (cg_split_header(cg_line_text(reader->block, line), &header) && cg_is_closing(header.key)))
		return;

	reader->file.cut = cg_missing_end(reader);
	if (!reader->file.cut && (cg_promises_totals(reader) || reader->file.producer == CG_XDEBUG))
		reader->file.cut = "ends in the middle of a line";
	if (!reader->file.cut && reader->phase == CG_IN_BODY &&
	    (kind == CG_LINE_CALLS || (kind >= CG_LINE_COB && kind <= CG_LINE_CFN) ||
	     (kind == CG_LINE_OTHER && cg_callee_is_named(&reader->body))))
		reader->file.cut = "ends inside a call";
	if (reader->file.cut)
		reader->at++;
}

static bool reach_end_of_input(struct cg_reader *reader)
{
	struct cg_block *block = reader->block;

	if (!block->failed)
		return true;
	reader->error = block->error;
	if (block->error.kind == CG_ERROR_TRUNCATED && reader->file.bytes > 0) {
		block->failed = false;
		if (reader->phase == CG_BETWEEN_PARTS)
			return cg_tolerate(reader, cg_previous_line(reader));
		reader->file.cut = "ends early, in the middle of its compressed data";
		return true;
	}

	const bool has_line = reader->file.bytes > 0 || block->error.kind == CG_ERROR_RESOURCE;
	cg_break(reader, has_line ? cg_line_number(reader, reader->at) : 0);
	return false;
}

bool cg_seek_line(struct cg_reader *reader)
{
	for (;;) {
		const uint32_t kind = cg_next_kind(reader);

		reader->file.owes_part |= kind == CG_LINE_MORE_PARTS && reader->phase != CG_BETWEEN_PARTS &&
		                          reader->head.ends_in_totals;
		if (kind == CG_LINE_BLANK || kind == CG_LINE_MORE_PARTS)
			reader->at++;
		else if (kind == CG_LINE_UNENDED)
			judge_unended_line(reader);
		else if (kind != CG_LINE_END)
			return true;
		else if (reader->block->last)
			return reach_end_of_input(reader);
		else if (!cg_next_block(reader))
			return false;
	}
}
