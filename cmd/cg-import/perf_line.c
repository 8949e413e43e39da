#include "perf_line.h"

/* perf pads these fields on the left. Only that tells a bare period from a pid or an address. */
enum { COMMAND_WIDTH = 16, PERIOD_WIDTH = 10, ADDRESS_WIDTH = 16 };

/* Frames */

/* Takes a last " (object)". The object may hold parentheses, as in "(/bin/app (deleted))". */
static bool take_object(struct cg_text *text, struct cg_text *object)
{
	size_t depth = 0;

	for (size_t at = text_ends(*text, ")") ? text->size : 0; at-- > 1;) {
		depth += text->bytes[at] == ')';
		if (text->bytes[at] != '(' || --depth > 0)
			continue;
		if (!is_blank(text->bytes[at - 1]))
			return false;
		*object = text_between(text->bytes + at + 1, text_end(*text) - 1);
		text->size = at;
		return true;
	}
	return false;
}

/* Fields such as insn and brstack follow the object, which is a path or a [name]. */
static struct cg_text without_later_fields(struct cg_text text)
{
	const char *object = memmem(text.bytes, text.size, " (/", 3);

	if (!object)
		object = memmem(text.bytes, text.size, " ([", 3);

	const char *end = object ? memmem(object, (size_t)(text_end(text) - object), ") ", 2) : NULL;
	return end && !text_ends(text, ")") ? text_between(text.bytes, end + 1) : text;
}

static struct cg_text without_offset(struct cg_text symbol)
{
	struct cg_text bare = symbol;

	return take_trailing(&bare, is_hexadecimal).size > 0 && take_suffix(&bare, "+0x") ? bare
	                                                                                  : symbol;
}

bool parse_perf_frame(struct cg_text line, struct perf_frame *frame)
{
	const struct cg_text address = take_word(&line);

	*frame = (struct perf_frame){.object = cg_text_of("")};
	if (!consists_of(address, is_hexadecimal) || address.size > ADDRESS_WIDTH)
		return false;
	for (size_t i = 0; i < address.size; i++) {
		const char digit = address.bytes[i];

		frame->address =
			frame->address << 4 | (uint64_t)(is_decimal(digit) ? digit - '0' : digit - 'a' + 10);
	}
	line = without_later_fields(line);
	frame->has_object = take_object(&line, &frame->object);
	frame->inlined = cg_text_is(frame->object, "inlined");
	if (frame->inlined)
		frame->object.size = 0;
	frame->symbol = without_offset(cg_text_trim(line));
	return true;
}

/* Where perf finds no source, it writes ??:0, object[address] or symbol+offset. */
bool parse_perf_source(struct cg_text line, struct perf_source *source)
{
	struct cg_text remark;

	line = trim_start(line);
	*source =
		(struct perf_source){.file = cg_text_of(""), .inlined = take_suffix(&line, " (inlined)")};
	if (text_has(line, " (discriminator ") && take_object(&line, &remark))
		line = trim_end(line);
	if (take_suffix(&line, "]"))
		return take_trailing(&line, is_hexadecimal).size > 0 && text_ends(line, "[");

	uint64_t number = 0;
	if (!take_suffix(&line, "?") && !parse_count(take_trailing(&line, is_decimal), &number))
		return false;
	if (!take_suffix(&line, ":"))
		return text_ends(line, "+");
	if (line.size > 0 && !cg_text_is(line, "??")) {
		source->file = line;
		source->line = number;
	}
	return true;
}

/* Headers */

struct field {
	struct cg_text word;
	size_t width; /* with the blanks before it */
};

static struct field take_field(struct cg_text *rest)
{
	const char *start = rest->bytes;
	const struct cg_text word = take_word(rest);

	return (struct field){word, (size_t)(rest->bytes - start)};
}

static bool is_address(struct field field)
{
	return field.width > ADDRESS_WIDTH && consists_of(field.word, is_hexadecimal);
}

static bool is_period(struct field field, bool first)
{
	return field.width + first > PERIOD_WIDTH && consists_of(field.word, is_decimal) &&
	       (field.width <= ADDRESS_WIDTH || field.word.size > ADDRESS_WIDTH);
}

static bool is_event(struct cg_text word)
{
	return word.size > 1 && text_ends(word, ":");
}

/* The frame comes last, after a tracepoint's own text or a data address. */
static struct cg_text find_frame(struct cg_text tail)
{
	const bool has_object = text_ends(tail, ")");
	struct cg_text rest = tail, frame = text_after(tail, tail.size);

	for (bool first = true; rest.size > 0; first = false) {
		const struct field field = take_field(&rest);

		if (is_address(field) ? first || has_object
		                      : first && has_object && consists_of(field.word, is_hexadecimal))
			frame = text_between(field.word.bytes, text_end(tail));
	}
	return frame;
}

static bool take_time(struct cg_text *line)
{
	for (const char *colon = line->bytes;
	     (colon = memchr(colon, ':', (size_t)(text_end(*line) - colon))); colon++) {
		const char *start = colon;

		while (start > line->bytes && (is_decimal(start[-1]) || start[-1] == '.'))
			start--;
		if ((start == line->bytes || is_blank(start[-1])) &&
		    is_perf_time(text_between(start, colon + 1))) {
			*line = text_between(colon + 1, text_end(*line));
			return true;
		}
	}
	return false;
}

static struct perf_header parse_after_time(struct cg_text tail)
{
	struct perf_header header = {.has_time = true};
	struct cg_text rest = tail;
	const struct field first = take_field(&rest);
	struct cg_text after = rest;
	const struct cg_text second = take_word(&after);

	if (consists_of(first.word, is_decimal) && is_event(second)) {
		header.period = first.word;
		header.event = second;
		tail = after;
	} else if (is_event(first.word)) {
		header.event = first.word;
		tail = rest;
	} else if (is_period(first, false)) {
		header.period = first.word;
		tail = rest;
	}
	header.frame = find_frame(tail);
	return header;
}

/* As in "tmux: server". An event there is followed by a frame or nothing, or is a tracepoint. */
static bool is_within_command(struct cg_text line, struct cg_text word, struct cg_text rest)
{
	const struct field next = take_field(&rest);

	return text_end(word) < trim_start(line).bytes + COMMAND_WIDTH && next.word.size > 0 &&
	       !is_address(next) && !memchr(word.bytes, ':', word.size - 1);
}

static struct perf_header parse_untimed(struct cg_text line)
{
	struct perf_header header = {0};

	for (struct cg_text rest = line; rest.size > 0;) {
		const struct cg_text tail = rest;
		const struct field field = take_field(&rest);

		if (is_address(field)) {
			header.frame = find_frame(tail);
			break;
		}
		if (is_event(field.word) && !is_within_command(line, field.word, rest)) {
			header.event = field.word;
			header.frame = find_frame(rest);
			break;
		}
		header.period =
			is_period(field, tail.bytes == line.bytes) ? field.word : (struct cg_text){0};
	}
	return header;
}

struct perf_header parse_perf_header(struct cg_text line)
{
	struct perf_header header = take_time(&line) ? parse_after_time(line) : parse_untimed(line);

	take_suffix(&header.event, ":");
	return header;
}
