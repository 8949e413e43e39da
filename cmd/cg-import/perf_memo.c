#include "perf_memo.h"

#include <stdlib.h>

#include "stacks.h"

enum { MEMO_BYTES = 16 << 20 };

void memo_clear(struct memo *memo)
{
	cg_names_free(memo->texts);
	free(memo->entries);
	*memo = (struct memo){0};
}

static cg_name look_up(struct memo *memo, struct cg_text text)
{
	if (memo->bytes > MEMO_BYTES)
		memo_clear(memo);
	if (!memo->texts)
		memo->texts = cli_need(cg_names_new());

	const cg_name number = cli_need_number(cg_name_add(memo->texts, text));
	memo->entries = cli_cover(memo->entries, &memo->room, number, sizeof *memo->entries);
	if (!memo->entries[number].text.bytes) {
		memo->entries[number].text = cg_name_text(memo->texts, number);
		memo->bytes += text.size + sizeof *memo->entries;
	}
	return number;
}

static struct memo_entry *recall(struct memo *memo, struct cg_text text)
{
	cg_name number = memo->entries ? memo->entries[memo->latest].next : 0;

	if (number == 0 || memo->entries[number].text.size != text.size ||
	    memcmp(memo->entries[number].text.bytes, text.bytes, text.size) != 0) {
		number = look_up(memo, text);
		memo->entries[memo->latest].next = number;
	}
	memo->latest = number;
	return &memo->entries[number];
}

static bool parse_frame(struct import *import, struct cg_text text, struct frame *frame)
{
	struct perf_frame parsed;

	if (!parse_perf_frame(cg_is_blank(text.bytes[0]) ? text : last_frame(text), &parsed))
		return false;

	const struct place place = {stacks_function(import, parsed.object, parsed.symbol)};
	*frame = (struct frame){parsed.address, stacks_place(import->stacks, place), parsed.has_object,
	                        parsed.inlined};
	return true;
}

bool memo_frame(struct memo *memo, struct import *import, struct cg_text text, struct frame *frame)
{
	if (text.size > CG_MAX_NAME)
		return parse_frame(import, text, frame);

	struct memo_entry *entry = recall(memo, text);
	if (!entry->known)
		entry->known = parse_frame(import, text, &entry->frame);
	*frame = entry->frame;
	return entry->known;
}

static cg_name name_of(struct import *import, struct cg_text text)
{
	return text.size > 0 ? import_name(import, text) : 0;
}

uint32_t memo_thread(struct memo *memo, struct import *import, const struct perf_header *header)
{
	struct memo_entry *entry = recall(memo, header->who);

	if (!entry->known)
		entry->thread =
			stacks_thread(import->stacks, (struct thread){name_of(import, header->pid),
		                                                  name_of(import, header->tid),
		                                                  name_of(import, header->command)});
	entry->known = true;
	return entry->thread;
}

static bool fits(const struct layout *layout, struct cg_text line)
{
	if (layout->size == 0 || line.size < layout->size ||
	    (line.size > layout->size && line.bytes[layout->size] != ' '))
		return false;
	for (size_t i = 0; i < layout->size;) {
		if (i + 8 <= layout->size && memcmp(line.bytes + i, layout->text + i, 8) == 0)
			i += 8;
		else if (line.bytes[i] == layout->text[i] ||
		         (cg_is_digit(line.bytes[i]) && cg_is_digit(layout->text[i])))
			i++;
		else
			return false;
	}
	return true;
}

static void move_field(struct cg_text *field, const char *from, const char *to)
{
	if (field->size > 0)
		field->bytes = to + (field->bytes - from);
}

/* Points the fields at the same columns of another line. */
static void move_fields(struct perf_header *header, const char *to)
{
	const char *from = header->who.bytes;

	move_field(&header->command, from, to);
	move_field(&header->pid, from, to);
	move_field(&header->tid, from, to);
	move_field(&header->period, from, to);
	move_field(&header->event, from, to);
	header->who.bytes = to;
}

struct perf_header memo_header(struct layout *layout, struct cg_text line)
{
	struct perf_header header;

	if (fits(layout, line)) {
		header = layout->header;
		move_fields(&header, line.bytes);
		header.frame = first_frame(cg_text_from(line, layout->size));
		return header;
	}
	header = parse_perf_header(line);

	/* An event within the width of a command may be part of the next line's command. */
	const size_t size = header.event.size ? (size_t)(text_end(header.event) + 1 - line.bytes) : 0;
	if (size > COMMAND_WIDTH && size <= sizeof layout->text) {
		memcpy(layout->text, line.bytes, layout->size = size);
		layout->header = header;
		move_fields(&layout->header, layout->text);
	}
	return header;
}
