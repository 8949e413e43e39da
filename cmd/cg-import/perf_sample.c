/* Samples of perf, from their headers and frames to rows of the stacks. */
#include "perf.h"

#define SAMPLES "samples"

/* Where samples are counted until all events are known. */
enum { SAMPLES_COLUMN = CG_MAX_EVENTS - 1 };

/* Frames */

/* Only a source line that says "(inlined)" excuses a missing object. */
static void check_bare_frame(struct perf *perf)
{
	if (perf->bare_frame_line != 0)
		import_fail(perf->import, CG_ERROR_SYNTAX, perf->bare_frame_line,
		            "this frame lacks the (object) that those before it have");
}

void add_frame(struct perf *perf, struct cg_text text)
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
		perf->seen[sample->event].has_objects = true;
	else if (perf->seen[sample->event].has_objects && !frame->inlined)
		perf->bare_frame_line = perf->import->lines.number;
}

void add_source(struct perf *perf, struct perf_source source)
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

void close_sample(struct perf *perf)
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
	perf->seen[sample->event].has_frames |= sample->depth > 0;
	perf->seen[sample->event].lacks_frames |= sample->depth == 0;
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

void open_sample(struct perf *perf, struct perf_header header)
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
	const struct event_fields *seen = &perf->seen[event];

	if (seen->has_frames || seen->lacks_frames)
		return !seen->lacks_frames;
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

void finish_samples(struct perf *perf)
{
	if (perf->sample.open && is_last_sample_cut(perf))
		import_cut(perf->import, "in the middle of a sample");
	else
		close_sample(perf);
	if (perf->import->event_count > 0)
		add_samples_event(perf->import);
}
