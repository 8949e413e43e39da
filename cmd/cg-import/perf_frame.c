/* The frames of perf script, and their source lines. */
#include "perf_line.h"

/* Takes a last " (object)". The object may hold parentheses, as in "(/bin/app (deleted))". */
static bool take_object(struct cg_text *text, struct cg_text *object)
{
	size_t depth = 0;

	for (size_t at = cg_text_ends(*text, ")") ? text->size : 0; at-- > 1;) {
		depth += text->bytes[at] == ')';
		if (text->bytes[at] != '(' || --depth > 0)
			continue;
		if (!cg_is_blank(text->bytes[at - 1]))
			return false;
		*object = cg_text_between(text->bytes + at + 1, text_end(*text) - 1);
		text->size = at;
		return true;
	}
	return false;
}

/* Fields such as brstack follow the object, which is a path or a [name]. */
static struct cg_text without_later_fields(struct cg_text text)
{
	const char *object = memmem(text.bytes, text.size, " (/", 3);

	if (!object)
		object = memmem(text.bytes, text.size, " ([", 3);

	const char *end = object ? memmem(object, (size_t)(text_end(text) - object), ") ", 2) : NULL;
	return end && !cg_text_ends(text, ")") ? cg_text_between(text.bytes, end + 1) : text;
}

static struct cg_text without_offset(struct cg_text symbol)
{
	struct cg_text bare = symbol;

	return take_trailing(&bare, cg_is_hex).size > 0 && cg_take_suffix(&bare, "+0x") ? bare : symbol;
}

bool parse_perf_frame(struct cg_text line, struct perf_frame *frame)
{
	const struct cg_text address = cg_take_word(&line);

	*frame = (struct perf_frame){.object = cg_text_of("")};
	if (!cg_consists_of(address, cg_is_hex) || address.size > ADDRESS_WIDTH)
		return false;
	for (size_t i = 0; i < address.size; i++) {
		const char digit = address.bytes[i];

		frame->address =
			frame->address << 4 | (uint64_t)(cg_is_digit(digit) ? digit - '0' : digit - 'a' + 10);
	}
	line = without_later_fields(line);
	frame->has_object = take_object(&line, &frame->object);
	frame->inlined = cg_text_is(frame->object, "inlined");
	if (frame->inlined)
		frame->object.size = frame->has_object = false;
	frame->symbol = without_offset(cg_text_trim(line));
	return true;
}

/* Where perf finds no source, it writes ??:0, object[address] or symbol+offset. */
bool parse_perf_source(struct cg_text line, struct perf_source *source)
{
	struct cg_text remark;

	line = trim_start(line);
	*source = (struct perf_source){.file = cg_text_of(""),
	                               .inlined = cg_take_suffix(&line, " (inlined)")};
	if (cg_text_find(line, " (discriminator ") && take_object(&line, &remark))
		line = trim_end(line);
	if (cg_take_suffix(&line, "]"))
		return take_trailing(&line, cg_is_hex).size > 0 && cg_text_ends(line, "[");

	uint64_t number = 0;
	if (!cg_take_suffix(&line, "?") && !cg_parse_count(take_trailing(&line, cg_is_digit), &number))
		return false;
	if (!cg_take_suffix(&line, ":"))
		return cg_text_ends(line, "+");
	if (line.size > 0 && !cg_text_is(line, "??")) {
		source->file = line;
		source->line = number;
	}
	return true;
}

struct cg_text without_instruction(struct cg_text line)
{
	struct cg_text rest = line;

	while (cg_count_trailing(rest, cg_is_hex) == 2 && rest.size > 2 && text_end(rest)[-3] == ' ')
		rest.size -= 3;
	if (cg_take_suffix(&rest, " insn:"))
		line = rest;
	rest = line;
	if (take_trailing(&rest, cg_is_digit).size > 0 && cg_take_suffix(&rest, " ilen: "))
		line = rest;
	return trim_end(line);
}
