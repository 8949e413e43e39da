/*
 * The first line of a sample. Nothing marks its fields, and the command may hold blanks, digits and
 * colons, as in "tmux: server". So each possible end of the command is tried, and the one that lets
 * the most fields be read wins. Only perf's padding tells a pid, a period and an address apart.
 */
#include "perf_line.h"

enum { ID_WIDTH = 5, MISC_WIDTH = 5, PERIOD_WIDTH = 10 };
enum { LONGEST_COMMAND = 256 }; /* with any unknown fields after it */

enum { DECIMAL = 1, HEXADECIMAL = 2, BLANK = 4 };

static const uint8_t classes[256] = {
	['0' ... '9'] = DECIMAL | HEXADECIMAL,
	['a' ... 'f'] = HEXADECIMAL,
	[' '] = BLANK,
	['\t'] = BLANK,
};

struct field {
	struct cg_text word;
	size_t width;   /* with the blanks that pad it on the left */
	uint32_t class; /* what all its bytes have in common */
	bool has_colon; /* at its end */
};

/* The fields of a line, one at a time. */
struct cursor {
	struct field next;
	struct cg_text rest; /* after `next` */
	const char *end;     /* of the fields that were taken, */
	uint32_t taken;      /* and their number */
};

/* `padding` is how many blanks belong to what came before. */
static inline struct field take_field(struct cg_text *rest, size_t padding)
{
	const char *at = rest->bytes, *end = text_end(*rest);

	while (at < end && classes[(uint8_t)*at] == BLANK)
		at++;

	const size_t blanks = (size_t)(at - rest->bytes);
	struct field field = {.word.bytes = at, .class = at < end ? DECIMAL | HEXADECIMAL : 0};
	for (; at < end && classes[(uint8_t)*at] != BLANK; at++)
		field.class &= classes[(uint8_t)*at];
	field.word.size = (size_t)(at - field.word.bytes);
	field.width = field.word.size + (blanks > padding ? blanks - padding : 0);
	field.has_colon = field.word.size > 1 && at[-1] == ':';
	*rest = cg_text_between(at, end);
	return field;
}

/* Takes the next field, of which perf pads the last `size` bytes on the right to `width`. */
static struct cg_text take_padded(struct cursor *cursor, size_t size, size_t width)
{
	const struct cg_text word = cursor->next.word;

	cursor->next = take_field(&cursor->rest, 1 + (size < width ? width - size : 0));
	cursor->end = text_end(word);
	cursor->taken++;
	return word;
}

static struct cg_text take(struct cursor *cursor)
{
	return take_padded(cursor, 0, 0);
}

static struct field second_next(const struct cursor *cursor)
{
	struct cg_text rest = cursor->rest;

	return take_field(&rest, 1);
}

/* The shapes of fields */

/* perf gives -1 for a thread that has ended. */
static bool is_id(struct cg_text word)
{
	return cg_consists_of(word, cg_is_digit) || cg_text_is(word, "-1");
}

static bool is_cpu(struct cg_text word)
{
	return word.size > 2 && word.bytes[0] == '[' && text_end(word)[-1] == ']' &&
	       is_id((struct cg_text){word.bytes + 1, word.size - 2});
}

static bool is_misc(struct cg_text word)
{
	return word.size == 1 && word.bytes[0] != '\0' && strchr("KUHGg", word.bytes[0]);
}

static bool is_period(struct field field)
{
	return field.width >= PERIOD_WIDTH && field.class & DECIMAL &&
	       (field.width < ADDRESS_WIDTH || field.word.size > ADDRESS_WIDTH);
}

static bool is_address(struct field field, size_t width)
{
	return field.width >= width && field.word.size <= ADDRESS_WIDTH && field.class & HEXADECIMAL;
}

/* A tracepoint's text has words such as comm=tmux:, but an event has = only as in cpu/event=1/. */
static bool is_event(struct field field)
{
	for (size_t i = 0; field.has_colon && i < field.word.size && field.word.bytes[i] != '/'; i++)
		if (field.word.bytes[i] == '=')
			return false;
	return field.has_colon;
}

bool is_tracepoint(struct cg_text event)
{
	static const char modifiers[] = "ukhIGHpPSDWeb";

	cg_take_until(&event, ':');
	for (size_t i = 0; i < event.size; i++)
		if (!memchr(modifiers, event.bytes[i], sizeof modifiers - 1))
			return true;
	return false;
}

/* Fields in their order */

static void take_ids(struct cursor *cursor, struct perf_header *header)
{
	const struct field field = cursor->next;
	struct cg_text tid = field.word;

	if (field.class & DECIMAL || (tid.size == 2 && is_id(tid))) {
		if (field.width >= ID_WIDTH && field.width < PERIOD_WIDTH)
			header->tid = take(cursor);
	} else if (tid.size > 0 && cg_is_digit(text_end(tid)[-1])) {
		const struct cg_text pid = cg_take_until(&tid, '/');

		if (tid.size > 0 && is_id(pid) && is_id(tid)) {
			header->pid = pid;
			header->tid = tid;
			take_padded(cursor, tid.size, ID_WIDTH);
		}
	}
}

/* Whether the next word, which ends in a colon, is as in "tmux: server" or "v 1.5: io". */
static bool is_within_command(const struct cursor *cursor, struct cg_text line)
{
	if (cursor->taken > 0 || text_end(cursor->next.word) - line.bytes >= COMMAND_WIDTH)
		return false;

	const struct field after = second_next(cursor);
	return after.word.size > 0 && !is_address(after, ADDRESS_WIDTH + 1);
}

/* perf's own times have six decimals or nine. */
static bool is_at_time(const struct cursor *cursor, struct cg_text line)
{
	const struct cg_text word = cursor->next.word;

	if (!cursor->next.has_colon || !is_perf_time(word))
		return false;
	if (!is_within_command(cursor, line) ||
	    cg_count_trailing((struct cg_text){word.bytes, word.size - 1}, cg_is_digit) >= 6)
		return true;

	const struct field after = second_next(cursor);
	return is_event(after) || after.class & DECIMAL;
}

static bool is_at_event(const struct cursor *cursor, struct cg_text line)
{
	const struct cg_text word = cursor->next.word;

	return is_event(cursor->next) && (!is_within_command(cursor, line) ||
	                                  is_tracepoint((struct cg_text){word.bytes, word.size - 1}));
}

static void take_fields(struct cursor *cursor, struct cg_text line, struct perf_header *header)
{
	take_ids(cursor, header);
	if (is_cpu(cursor->next.word))
		take(cursor);
	if (is_misc(cursor->next.word))
		take_padded(cursor, 1, MISC_WIDTH);
	header->has_time = is_at_time(cursor, line);
	if (header->has_time)
		take(cursor);
	if (is_period(cursor->next) ||
	    (header->has_time && cursor->next.class & DECIMAL && is_event(second_next(cursor))))
		header->period = take(cursor);
	if (is_at_event(cursor, line)) {
		header->event = take(cursor);
		header->event.size--;
	}
	cursor->taken += is_address(cursor->next, ADDRESS_WIDTH + 1);
}

/* The frame */

/* After a tracepoint's text, 16 digits and more words may be just more text. */
static bool ends_as_frame(struct field address, struct cg_text rest)
{
	if (address.word.size < ADDRESS_WIDTH || cg_text_ends(rest, ")"))
		return true;
	cg_take_word(&rest);
	return rest.size == 0 && address.word.bytes[0] != '0';
}

/* From the next address on, or empty. */
static struct cg_text later_frame(struct cg_text rest)
{
	while (rest.size > 0) {
		const struct field field = take_field(&rest, 1);

		if (is_address(field, ADDRESS_WIDTH) && ends_as_frame(field, rest))
			return cg_text_between(field.word.bytes, text_end(rest));
	}
	return rest;
}

struct cg_text first_frame(struct cg_text tail)
{
	const struct field next = take_field(&tail, 1);

	if (is_address(next, ADDRESS_WIDTH) || (is_address(next, 0) && cg_text_ends(tail, ")")))
		return cg_text_between(next.word.bytes, text_end(tail));
	return later_frame(tail);
}

struct cg_text last_frame(struct cg_text frame)
{
	for (struct cg_text rest = frame; rest.size > 0; rest = later_frame(rest)) {
		frame = rest;
		take_field(&rest, 0);
	}
	return frame;
}

/* The command */

/* The kernel keeps 15 bytes of a name, though its own workers have longer ones of one word. */
static bool may_be_command(struct cg_text start)
{
	const struct cg_text command = trim_start(start);

	return (start.size <= COMMAND_WIDTH || !memchr(command.bytes, ' ', command.size)) &&
	       !memchr(command.bytes, '=', command.size);
}

/* One reading of a line. */
struct reading {
	struct perf_header header;
	struct cursor cursor;
};

static void read_after(struct reading *reading, struct cg_text line, struct cg_text command)
{
	struct cursor *cursor = &reading->cursor;

	reading->header = (struct perf_header){0};
	cursor->taken = 0;
	cursor->end = text_end(command);
	cursor->rest = cg_text_from(line, command.size);
	cursor->next = take_field(&cursor->rest, command.size > 0);
	take_fields(cursor, line, &reading->header);
	/* With no field after it and no padding before, nothing shows where a command ends. */
	if (cursor->taken > 0 || command.size == COMMAND_WIDTH || command.size == line.size)
		reading->header.command = trim_start(command);
}

static bool is_better(const struct cursor *a, const struct cursor *b)
{
	return a->taken != b->taken ? a->taken > b->taken : a->end > b->end;
}

/* A time is sure, but fields that are not known here, such as tod, may come before it. */
static void keep_thread(struct perf_header *timed, const struct perf_header *earlier)
{
	timed->command = earlier->command;
	timed->pid = earlier->pid;
	timed->tid = earlier->tid;
}

/* Nothing that comes later can be the command. */
static bool is_settled(const struct reading *reading, struct cg_text line)
{
	const struct perf_header *header = &reading->header;

	return header->has_time ||
	       (header->event.size > 0 &&
	        (reading->cursor.end - line.bytes > COMMAND_WIDTH || is_tracepoint(header->event)));
}

static struct reading *best_reading(struct reading readings[2], struct cg_text line)
{
	struct reading *best = readings;

	read_after(best, line, (struct cg_text){line.bytes, 0});
	for (struct cg_text rest = line; rest.size > 0 && !is_settled(best, line);) {
		take_field(&rest, 0);

		const struct cg_text command = cg_text_between(line.bytes, rest.bytes);
		if (command.size > LONGEST_COMMAND)
			break;

		struct reading *other = readings + (best == readings);
		read_after(other, line, command);
		if (other->header.has_time && other->header.tid.size == 0 && !may_be_command(command))
			keep_thread(&other->header, &best->header);
		if (other->header.has_time ||
		    (is_better(&other->cursor, &best->cursor) && may_be_command(command)))
			best = other;
	}
	return best;
}

struct perf_header parse_perf_header(struct cg_text line)
{
	struct reading readings[2], *best = best_reading(readings, line);
	struct perf_header *header = &best->header;
	const struct cg_text last = header->tid.size > 0 ? header->tid : header->command;

	header->who = cg_text_between(line.bytes, last.size > 0 ? text_end(last) : line.bytes);
	header->frame = first_frame(cg_text_between(best->cursor.end, text_end(line)));
	return *header;
}
