/* The output of perf script: samples, each a header and then its frames from leaf to root. */
#include <stdlib.h>

#include "perf.h"

static bool is_side_record(struct cg_text line, struct perf_header header)
{
	if (header.event.size > 0)
		return cg_text_starts(header.event, "PERF_RECORD_");
	return cg_text_find(line, "PERF_RECORD_");
}

static bool lacks_fields(const struct perf *perf, struct perf_header header)
{
	return (perf->has_times && !header.has_time) || (perf->has_events && header.event.size == 0);
}

/* What the line should have been, if it is a stray one; else NULL. */
static const char *misfit(const struct perf *perf, struct perf_header header)
{
	const bool described = is_described(header);

	if (!described && perf->sample.depth > 0 && !perf->sample.one_line)
		return "a frame or a blank line";
	if (lacks_fields(perf, header) || (perf->has_ids && !described && header.tid.size == 0))
		return "a sample with the fields of those before it";
	return NULL;
}

static void read_header(struct perf *perf, struct cg_text line, struct perf_header header)
{
	const struct sample *sample = &perf->sample;
	const char *expected = misfit(perf, header);

	if (is_side_record(line, header)) {
		close_sample(perf);
	} else if (expected) {
		import_reject(perf->import, line, expected);
	} else if (sample->open && !sample->described && sample->depth == 0) {
		import_fail(perf->import, CG_ERROR_SYNTAX, sample->line,
		            "this line has no time, event or frame, so it is no sample");
	} else {
		close_sample(perf);
		perf->has_ids |= !perf->has_headers && header.tid.size > 0;
		perf->has_headers = true;
		perf->has_times |= header.has_time;
		perf->has_events |= header.event.size > 0;
		open_sample(perf, header);
	}
}

/* Under -F trace,ip a tracepoint has a header, while that of another event is a blank line. */
static bool lacks_header(const struct perf *perf)
{
	if (perf->has_times || perf->has_events || perf->has_ids)
		return true;
	return perf->has_headers && perf->spare_blank_line + 1 != perf->import->lines.number;
}

static void read_frame(struct perf *perf, struct cg_text line)
{
	struct sample *sample = &perf->sample;

	if (!sample->open && lacks_header(perf)) {
		import_reject(perf->import, line, "a sample's header before its frames");
		return;
	}
	if (!sample->open)
		open_sample(perf, (struct perf_header){0});
	/* What looked like a frame in the header was a data address, or a tracepoint's text. */
	if (sample->one_line)
		sample->depth = perf->bare_frame_line = 0;
	sample->one_line = false;
	add_frame(perf, line);
}

/* A frame starts with a tab, unless the text was pasted or trimmed. */
static bool is_untabbed_frame(const struct perf *perf, struct cg_text line,
                              struct perf_header header)
{
	const struct sample *sample = &perf->sample;

	if (header.has_time)
		return false;

	struct cg_text rest = line;
	const struct cg_text address = cg_take_word(&rest);
	if (!cg_consists_of(address, cg_is_hex) || is_side_record(line, header))
		return false;
	if (text_end(address) - line.bytes > ADDRESS_WIDTH + 1)
		return address.size <= ADDRESS_WIDTH;
	if (!sample->open || sample->one_line)
		return false;
	if (sample->depth > 0)
		return !is_described(header) || lacks_fields(perf, header);
	/* Only the fields tell it from the sample of a command named cc1 or dd. */
	return sample->described ? lacks_fields(perf, header) : cg_text_ends(line, ")");
}

/* It is indented by two blanks, as is the sample of a command of 14 bytes that has no stack. */
static bool is_source_line(const struct perf *perf, struct cg_text line, struct perf_source *source)
{
	if (perf->sample.depth == 0 || line.size < 3 || line.bytes[0] != ' ' || line.bytes[2] == ' ' ||
	    !parse_perf_source(line, source))
		return false;
	if (!perf->sample.one_line)
		return true;

	const struct perf_header header = parse_perf_header(line);
	return !is_described(header) && header.frame.size == 0;
}

static void read_untabbed(struct perf *perf, struct cg_text line)
{
	struct perf_source source;

	if (is_source_line(perf, line, &source)) {
		add_source(perf, source);
		return;
	}

	const struct perf_header header = memo_header(&perf->layout, line);
	if (is_untabbed_frame(perf, line, header))
		read_frame(perf, line);
	else
		read_header(perf, line, header);
}

/* -F +srccode quotes the source after a sample, as "|12  code". */
static bool is_source_code(struct cg_text line)
{
	return line.size > 1 && line.bytes[0] == '|' && cg_is_digit(line.bytes[1]);
}

/* A command may start with "# " too. What shows it is the stack that follows, even an empty one. */
static bool heads_stack(const struct perf *perf, struct perf_header header, struct cg_text next)
{
	if (is_comment(next))
		return false;

	const struct perf_header following = parse_perf_header(next);
	return cg_text_starts(next, "\t") || is_untabbed_frame(perf, next, following) ||
	       (header.has_time && header.frame.size == 0 && !following.has_time);
}

static void reconsider_comment(struct perf *perf, struct cg_text next)
{
	const struct cg_text line = cg_text_of(perf->comment);
	const struct perf_header header = parse_perf_header(line);

	if (heads_stack(perf, header, next))
		read_header(perf, line, header);
	free(perf->comment);
	perf->comment = NULL;
}

static bool continues_command_line(struct perf *perf, struct cg_text line)
{
	if (cg_text_starts(line, "# cmdline :"))
		perf->in_command_line = true;
	else if (cg_text_starts(line, "# event :") || cg_text_starts(line, "# ========") ||
	         parse_perf_header(line).has_time)
		perf->in_command_line = false;
	return perf->in_command_line;
}

static void read_comment(struct perf *perf, struct cg_text line)
{
	if (!continues_command_line(perf, line) && !perf->sample.open)
		perf->comment = cli_format("%.*s", (int)line.size, line.bytes);
}

static void read_line(struct perf *perf, struct cg_text line)
{
	if (perf->comment)
		reconsider_comment(perf, line);
	if (perf->in_command_line && continues_command_line(perf, line))
		return;
	if (line.size > 0 && line.bytes[0] == '\t') {
		read_frame(perf, line);
	} else if (is_comment(line)) {
		read_comment(perf, line);
	} else if (!is_source_code(line)) {
		line = without_instruction(line);
		if (line.size > 0)
			read_untabbed(perf, line);
		else if (perf->sample.open)
			close_sample(perf);
		else
			perf->spare_blank_line = perf->import->lines.number;
	}
}

void read_perf(struct import *import)
{
	struct perf perf = {import, import->stacks = stacks_new()};

	/* Blanks at the very end may be the indent of a frame. */
	for (struct cg_text line; import_line(import, &line) && (line.size || !import->lines.unended);)
		read_line(&perf, line);
	finish_samples(&perf);
	memo_clear(&perf.frames);
	memo_clear(&perf.threads);
	free(perf.sample.frames);
	free(perf.comment);
}
