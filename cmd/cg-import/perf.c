/* The output of perf script: samples, each a header and then its frames from leaf to root. */
#include <stdlib.h>

#include "perf_line.h"
#include "perf_memo.h"
#include "stacks.h"

#define SAMPLES "samples"

/* Where samples are counted until all events are known. */
enum { SAMPLES_COLUMN = CG_MAX_EVENTS - 1 };

struct sample {
	bool open;
	bool described; /* its header has a time or an event, and so cannot be a stray line */
	bool one_line;  /* its frame is from the header */
	uint64_t line;
	uint32_t thread;
	size_t event;
	uint64_t weight;
	struct frame *frames;
	size_t depth, room;
};

/* What the samples of an event have had. perf prints other fields for a tracepoint. */
struct habits {
	bool has_frames, lacks_frames, has_objects;
};

struct perf {
	struct import *import;
	struct stacks *stacks;
	struct memo frames, threads;
	struct layout layout;
	struct sample sample;
	uint64_t bare_frame_line; /* of the latest frame, if it lacks the object that others have */
	/* What the samples so far have had. */
	bool has_headers, has_ids, has_times, has_events, has_frames, has_stacks;
	struct habits habits[CG_MAX_EVENTS];
	bool in_command_line; /* of --header, which prints the newlines of its arguments */
	char *comment;        /* the line before, if it was one; else NULL */
};

/* Frames */

/* Only a source line that says "(inlined)" excuses a missing object. */
static void check_bare_frame(struct perf *perf)
{
	if (perf->bare_frame_line != 0)
		import_fail(perf->import, CG_ERROR_SYNTAX, perf->bare_frame_line,
		            "this frame lacks the (object) that those before it have");
}

static void add_frame(struct perf *perf, struct cg_text text)
{
	struct sample *sample = &perf->sample;

	check_bare_frame(perf);
	if (sample->depth == sample->room)
		sample->frames =
			cli_cover(sample->frames, &sample->room, sample->depth, sizeof *sample->frames);

	struct frame *frame = &sample->frames[sample->depth];
	if (!memo_frame(&perf->frames, perf->import, text, frame)) {
		import_reject(perf->import, text, "a frame, as in '11ac main+0x36 (/bin/app)'");
		return;
	}
	sample->depth++;
	if (frame->has_object)
		perf->habits[sample->event].has_objects = true;
	else if (perf->habits[sample->event].has_objects && !frame->inlined)
		perf->bare_frame_line = perf->import->lines.number;
}

static void add_source(struct perf *perf, struct perf_source source)
{
	struct frame *frame = &perf->sample.frames[perf->sample.depth - 1];
	struct place place = stacks_place_at(perf->stacks, frame->place);

	place.file = import_name(perf->import, source.file);
	place.line = source.line;
	frame->place = stacks_place(perf->stacks, place);
	frame->inlined |= source.inlined;
	if (source.inlined)
		perf->bare_frame_line = 0;
}

/* An inlined frame lies in the object of its host, which follows it at the same address. */
static uint32_t place_in_host(struct perf *perf, uint32_t inlined, uint32_t host)
{
	struct cg_names *names = perf->import->names;
	struct place place = stacks_place_at(perf->stacks, inlined);
	struct cg_identity identity = cg_function_identity(names, place.function);

	identity.object =
		cg_function_identity(names, stacks_place_at(perf->stacks, host).function).object;
	place.function = cli_need_number(cg_function_add(names, identity));
	return stacks_place(perf->stacks, place);
}

/* Samples */

/* A tracepoint or probe, such as probe_app:parse, says by itself where the sample was taken. */
static uint32_t place_of_frameless(struct perf *perf)
{
	struct import *import = perf->import;
	const struct cg_text event = cg_name_text(import->names, import->events[perf->sample.event]);
	const struct cg_text none = cg_text_of("");

	return stacks_place(perf->stacks, (struct place){stacks_function(
										  import, none, is_tracepoint(event) ? event : none)});
}

static uint32_t find_stack(struct perf *perf)
{
	const struct sample *sample = &perf->sample;
	uint32_t node = STACK_ROOT;

	for (size_t i = sample->depth; i-- > 0;) {
		struct frame *frame = &sample->frames[i];

		if (frame->inlined && i + 1 < sample->depth && frame[1].address == frame->address)
			frame->place = place_in_host(perf, frame->place, frame[1].place);
		node = stacks_child(perf->stacks, node, frame->place);
	}
	return sample->depth > 0 ? node : stacks_child(perf->stacks, node, place_of_frameless(perf));
}

static void close_sample(struct perf *perf)
{
	struct sample *sample = &perf->sample;

	check_bare_frame(perf);
	if (!sample->open)
		return;

	const uint32_t row = stacks_row(perf->stacks, (struct row){find_stack(perf), sample->thread});
	stacks_charge(perf->stacks, row, sample->event, sample->weight);
	if (sample->event == 0)
		stacks_charge(perf->stacks, row, SAMPLES_COLUMN, 1);
	perf->has_frames |= sample->depth > 0;
	perf->has_stacks |= sample->depth > 0 && !sample->one_line;
	perf->habits[sample->event].has_frames |= sample->depth > 0;
	perf->habits[sample->event].lacks_frames |= sample->depth == 0;
	sample->open = false;
	sample->depth = 0;
}

static size_t find_event(struct import *import, struct perf_header header)
{
	struct cg_text name = header.event;

	if (name.size == 0)
		name = cg_text_of(header.period.size > 0 ? "period" : SAMPLES);
	else if (cg_text_is(name, SAMPLES))
		name = cg_text_of(SAMPLES ":");
	for (size_t event = 0; event < import->event_count; event++)
		if (cg_text_compare(cg_name_text(import->names, import->events[event]), name) == 0)
			return event;
	if (import->event_count == SAMPLES_COLUMN)
		import_fail(import, CG_ERROR_RESOURCE, import->lines.number,
		            "there are more than %d events", SAMPLES_COLUMN);
	return import_event(import, name);
}

static bool is_described(struct perf_header header)
{
	return header.has_time || header.event.size > 0;
}

static void open_sample(struct perf *perf, struct perf_header header)
{
	struct import *import = perf->import;
	struct sample *sample = &perf->sample;

	sample->open = true;
	sample->described = is_described(header);
	sample->one_line = header.frame.size > 0;
	sample->line = import->lines.number;
	sample->thread = memo_thread(&perf->threads, import, &header);
	sample->event = find_event(import, header);
	sample->weight = 1;
	if (header.period.size > 0 && !cg_parse_count(header.period, &sample->weight))
		import_fail(import, CG_ERROR_RESOURCE, sample->line, "the period is larger than 2^64-1");
	if (sample->one_line)
		add_frame(perf, header.frame);
}

/* Lines */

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

static void read_frame(struct perf *perf, struct cg_text line)
{
	struct sample *sample = &perf->sample;

	if (!sample->open && perf->has_headers) {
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
		if (line.size == 0)
			close_sample(perf);
		else
			read_untabbed(perf, line);
	}
}

/* The end */

/* Whether the function has been seen with a caller, and never without. */
static bool always_has_caller(const struct stacks *stacks, cg_function function)
{
	bool called = false;

	for (uint32_t node = 1; node < stacks->tree->count; node++) {
		if (stacks_place_of(stacks, node).function != function)
			continue;
		if (stacks->tree->frames[node].parent == STACK_ROOT)
			return false;
		called = true;
	}
	return called;
}

/* Where there are no stacks, perf prints a frame for all events but tracepoints. */
static bool should_have_frames(const struct perf *perf, size_t event)
{
	const struct habits *habits = &perf->habits[event];

	if (habits->has_frames || habits->lacks_frames)
		return !habits->lacks_frames;
	return perf->has_stacks ||
	       (perf->has_frames &&
	        !is_tracepoint(cg_name_text(perf->import->names, perf->import->events[event])));
}

/* Editors and shells drop the blank line after the last sample, so its lack proves nothing. */
static bool is_last_sample_cut(const struct perf *perf)
{
	const struct sample *sample = &perf->sample;

	if (perf->bare_frame_line != 0)
		return true;
	if (sample->depth == 0)
		return !sample->described || should_have_frames(perf, sample->event);
	if (sample->one_line)
		return false;

	const struct frame *outermost = &sample->frames[sample->depth - 1];
	return perf->import->cut ||
	       always_has_caller(perf->stacks,
	                         stacks_place_at(perf->stacks, outermost->place).function);
}

/* Moves the count of samples next to the events, unless it is the only one. */
static void add_samples_event(struct import *import)
{
	struct stacks *stacks = import->stacks;

	for (size_t event = 0; event < import->event_count; event++)
		if (cg_text_is(cg_name_text(import->names, import->events[event]), SAMPLES))
			return;

	const size_t column = import_event(import, cg_text_of(SAMPLES));
	const struct column counts = stacks->columns[SAMPLES_COLUMN];
	stacks->columns[SAMPLES_COLUMN] = stacks->columns[column];
	stacks->columns[column] = counts;
}

void read_perf(struct import *import)
{
	struct perf perf = {import, import->stacks = stacks_new()};

	/* Blanks at the very end may be the indent of a frame. */
	for (struct cg_text line; import_line(import, &line) && (line.size || !import->lines.unended);)
		read_line(&perf, line);
	if (perf.sample.open && is_last_sample_cut(&perf))
		import_cut(import, "in the middle of a sample");
	else
		close_sample(&perf);
	if (import->event_count > 0)
		add_samples_event(import);
	memo_clear(&perf.frames);
	memo_clear(&perf.threads);
	free(perf.sample.frames);
	free(perf.comment);
}
