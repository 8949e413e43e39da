/* The `key: value` lines of a part. */
#include <stdlib.h>

#include "base/names.h"
#include "base/number.h"
#include "read/reader.h"

/* totals: holds sums, which can pass 2^64. */
#define LARGEST_TOTAL ((cg_cost)1 << 110)

/* Room before a header's text, for numbers in it to be read a word at a time. */
enum { LEAD = 8 };

static bool is_key_byte(char c)
{
	return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || cg_is_digit(c) || c == '_' || c == '-';
}

bool cg_split_header(struct cg_text line, struct cg_header *header)
{
	size_t size = 0;

	while (size < line.size && is_key_byte(line.bytes[size]))
		size++;
	if (size == 0 || size == line.size || line.bytes[size] != ':' || line.bytes[0] <= '9')
		return false;
	header->key = (struct cg_text){line.bytes, size};
	header->value = cg_text_trim(cg_text_from(line, size + 1));
	return true;
}

static bool is_totals(struct cg_text key)
{
	return cg_text_is(key, "totals") || cg_text_is(key, "total");
}

bool cg_is_closing(struct cg_text key)
{
	return is_totals(key) || cg_text_is(key, "summary");
}

static void drop_headers(struct cg_head *head)
{
	for (size_t i = 0; i < head->texts.count; i++)
		free(((char **)head->texts.items)[i]);
	head->texts.count = head->headers.count = 0;
}

void cg_free_head(struct cg_head *head)
{
	drop_headers(head);
	cg_array_free(&head->texts);
	cg_array_free(&head->headers);
}

static void show_carried(struct cg_reader *reader)
{
	reader->part.creator = cg_array_text(&reader->file.creator);
	reader->part.command = cg_array_text(&reader->file.command);
	reader->part.pid = cg_array_text(&reader->file.pid);
}

void cg_start_head(struct cg_reader *reader)
{
	struct cg_head *head = &reader->head;

	drop_headers(head);
	*head = (struct cg_head){.texts = head->texts, .headers = head->headers};
	head->ends_in_totals = reader->file.owes_part;
	reader->file.owes_part = false;
	reader->part = (struct cg_part){
		.index = reader->parts_seen++,
		.input = cg_input_label(&reader->pipeline.input, reader->block->input),
		.line = cg_line_number(reader, reader->at),
		.thread = cg_text_of(""),
		.positions = CG_BIT(CG_LINE),
		.events = head->events,
		.total = reader->total.costs,
	};
	show_carried(reader);
	reader->phase = CG_IN_HEAD;
}

static bool count_bytes(struct cg_reader *reader, size_t size)
{
	reader->head.bytes += size;
	return reader->head.bytes <= CG_MAX_HEADER_BYTES ||
	       cg_reject(reader, CG_ERROR_RESOURCE, "the headers of this part take more than %zu MiB",
	                 CG_MAX_HEADER_BYTES >> 20);
}

static struct cg_text copy_to(char *at, struct cg_text text)
{
	memcpy(at, text.bytes, text.size);
	at[text.size] = '\0';
	return (struct cg_text){at, text.size};
}

static bool keep(struct cg_reader *reader, struct cg_header *header)
{
	struct cg_head *head = &reader->head;
	const size_t size = LEAD + header->key.size + header->value.size + 2;

	if (!count_bytes(reader, size + sizeof *header))
		return false;

	char **text = cg_array_push(&head->texts, sizeof *text);
	if (text)
		*text = cg_allocate(size, 1);
	struct cg_header *kept = text && *text ? cg_array_push(&head->headers, sizeof *kept) : NULL;
	if (!kept)
		return cg_reject_memory(reader);
	header->value = copy_to(*text + LEAD + header->key.size + 1, header->value);
	header->key = copy_to(*text + LEAD, header->key);
	*kept = *header;
	reader->part.headers = head->headers.items;
	reader->part.header_count = head->headers.count;
	return true;
}

static bool carry(struct cg_reader *reader, struct cg_array *carried, struct cg_text value)
{
	carried->count = 0;

	const bool stored = cg_array_append(carried, value);
	show_carried(reader);
	return stored || cg_reject_memory(reader);
}

/*
 * Cachegrind and xtree write the newlines of a command as they are, so a script can follow cmd:.
 * One line that is no header proves it. All is then the command's, back to cmd: and up to the first
 * header that describes the body, even a line such as `else:`.
 */

static bool describes_body(struct cg_text key)
{
	return cg_text_is(key, "events") || cg_text_is(key, "event") || cg_text_is(key, "positions");
}

static bool is_known(struct cg_text key)
{
	static const char *const keys[] = {"version", "creator", "pid", "cmd",
	                                   "part",    "thread",  "desc"};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (cg_text_is(key, keys[i]))
			return true;
	return describes_body(key) || cg_is_closing(key);
}

static bool has_raw_commands(const struct cg_reader *reader)
{
	return reader->file.producer == CG_UNNAMED || cg_text_starts(reader->part.creator, "xtree");
}

bool cg_is_in_command(const struct cg_reader *reader, const struct cg_header *header)
{
	if (reader->phase != CG_IN_HEAD || reader->head.command == CG_COMMAND_ENDED)
		return false;
	return !header ||
	       (reader->head.command == CG_COMMAND_CONTINUES && !describes_body(header->key));
}

/* The line break is spelt as Callgrind spells it, so that a header stays one line. */
static bool append_line(struct cg_array *command, struct cg_text line)
{
	return cg_array_append(command, cg_text_of("\\n")) && cg_array_append(command, line);
}

bool cg_continue_command(struct cg_reader *reader, struct cg_text line)
{
	struct cg_head *head = &reader->head;
	struct cg_array *command = &reader->file.command;
	const struct cg_header *headers = head->headers.items;
	bool stored = true;

	if (!count_bytes(reader, line.size + 2))
		return false;
	for (size_t i = head->command_index + 1; stored && i < head->headers.count; i++)
		stored = append_line(command, headers[i].key) &&
		         cg_array_append(command, cg_text_of(headers[i].value.size ? ": " : ":")) &&
		         cg_array_append(command, headers[i].value);
	stored = stored && append_line(command, line);
	show_carried(reader);
	reader->part.header_count = head->headers.count = head->command_index + 1;
	((struct cg_header *)head->headers.items)[head->command_index].value = reader->part.command;
	head->command = CG_COMMAND_CONTINUES;
	return stored || cg_reject_memory(reader);
}

/* A command that grew over several lines gets text of its own again. */
static bool end_command(struct cg_reader *reader)
{
	struct cg_head *head = &reader->head;
	struct cg_header command = ((struct cg_header *)head->headers.items)[head->command_index];

	reader->part.header_count = --head->headers.count;
	return keep(reader, &command);
}

static bool read_events(struct cg_reader *reader, struct cg_text list)
{
	struct cg_part *part = &reader->part;

	for (struct cg_text word; (word = cg_take_word(&list)).size > 0;) {
		if (part->event_count == CG_MAX_EVENTS)
			return cg_reject(reader, CG_ERROR_RESOURCE, "there are more than %d events",
			                 CG_MAX_EVENTS);

		const cg_name name = cg_name_add_or_fail(reader->names, word, &reader->error);
		if (name == CG_NONE) {
			cg_break(reader, cg_line_number(reader, reader->at - 1));
			return false;
		}
		for (size_t i = 0; i < part->event_count; i++)
			if (part->events[i] == name)
				return cg_reject(reader, CG_ERROR_SYNTAX, "the event %.*s is listed twice",
				                 QUOTED(word));
		reader->head.events[part->event_count++] = name;
	}
	reader->head.has_events = reader->file.has_events = true;
	return part->event_count > 0 || cg_reject(reader, CG_ERROR_SYNTAX, "events: names no event");
}

static bool read_positions(struct cg_reader *reader, struct cg_text list)
{
	uint32_t positions = 0;

	for (struct cg_text word; (word = cg_take_word(&list)).size > 0;) {
		enum cg_position position = CG_INSTR;

		while (position < CG_POSITIONS && !cg_text_is(word, cg_position_name(position)))
			position++;
		if (position == CG_POSITIONS)
			return cg_reject(reader, CG_ERROR_UNSUPPORTED, "unknown position '%.*s'", QUOTED(word));
		if (positions >= CG_BIT(position))
			return cg_reject(reader, CG_ERROR_SYNTAX,
			                 "positions must be in the order instr bb line");
		positions |= CG_BIT(position);
	}
	reader->part.positions = positions;
	reader->head.opens_with_positions = reader->part.header_count == 1;
	return positions != 0 || cg_reject(reader, CG_ERROR_SYNTAX, "positions: names no position");
}

static bool read_version(struct cg_reader *reader, struct cg_text version)
{
	const struct cg_text major = {version.bytes, cg_count_digits(version)};
	cg_cost value;

	return cg_parse_number(major, 1, &value) == CG_NUMBER ||
	       cg_reject(reader, major.size ? CG_ERROR_UNSUPPORTED : CG_ERROR_SYNTAX,
	                 "the format version is '%.*s', and only 1 is known", QUOTED(version));
}

static enum cg_producer producer_named(struct cg_text creator)
{
	if (creator.size == 0)
		return CG_UNNAMED;
	if (cg_text_starts(creator, "callgrind"))
		return CG_CALLGRIND;
	if (cg_text_starts(creator, "xtree") || cg_text_starts(creator, "cg-import"))
		return CG_CHECKSUMMED;
	return cg_text_starts(creator, "xdebug") ? CG_XDEBUG : CG_OTHER_PRODUCER;
}

static bool interpret(struct cg_reader *reader, struct cg_text key, struct cg_text value)
{
	if (cg_text_is(key, "events"))
		return read_events(reader, value);
	if (cg_text_is(key, "positions"))
		return read_positions(reader, value);
	if (cg_text_is(key, "version"))
		return read_version(reader, value);
	if (cg_text_is(key, "cmd"))
		return carry(reader, &reader->file.command, value);
	if (cg_text_is(key, "pid"))
		return carry(reader, &reader->file.pid, value);
	if (cg_text_is(key, "creator")) {
		reader->file.producer = producer_named(value);
		return carry(reader, &reader->file.creator, value);
	}
	if (cg_text_is(key, "thread"))
		reader->part.thread = value;
	reader->part.stacks |= cg_text_is(key, "desc") && cg_text_is(value, CG_STACKS_HEADER);
	reader->head.ends_in_totals |= cg_text_is(key, "desc") && cg_text_is(value, CG_FORMAT_HEADER);
	reader->head.has_desc |= cg_text_is(key, "desc");
	reader->head.has_summary |= cg_text_is(key, "summary");
	reader->head.has_totals |= is_totals(key);
	return true;
}

bool cg_read_header(struct cg_reader *reader, struct cg_header header)
{
	struct cg_head *head = &reader->head;
	const bool is_command = cg_text_is(header.key, "cmd");

	if (!is_command && memchr(header.value.bytes, '\r', header.value.size))
		return cg_reject(reader, CG_ERROR_SYNTAX, "lines end in a carriage return alone");
	if (head->command == CG_COMMAND_CONTINUES && !end_command(reader))
		return false;
	if (is_known(header.key)) {
		const bool opens = is_command && !head->has_events && has_raw_commands(reader);

		head->command = opens ? CG_COMMAND_MAY_CONTINUE : CG_COMMAND_ENDED;
		head->command_index = head->headers.count;
	}
	header.line = cg_line_number(reader, reader->at - 1);
	return keep(reader, &header) && interpret(reader, header.key, header.value);
}

static bool is_cachegrind(const struct cg_reader *reader)
{
	return reader->file.producer == CG_UNNAMED && reader->file.command.count > 0 &&
	       !(reader->phase == CG_IN_BODY && reader->body.last_callee.name != CG_NONE);
}

/*
 * Without a cache simulation, Cachegrind writes only cmd: and events:, as a person might. But a
 * killed writer or a full disk leaves at least a page, which is more than people type.
 */
static bool is_bare_cachegrind(const struct cg_reader *reader)
{
	enum { PAGE = 4096 };

	return reader->head.headers.count == 2 && cg_next_kind(reader) == CG_LINE_END &&
	       reader->file.bytes >= PAGE;
}

const char *cg_missing_end(const struct cg_reader *reader)
{
	const struct cg_head *head = &reader->head;

	if (head->has_totals)
		return NULL;
	if (cg_promises_totals(reader))
		return "ends without its totals: line";
	if (!head->has_summary &&
	    (reader->file.producer == CG_XDEBUG ||
	     (is_cachegrind(reader) &&
	      (head->has_desc || reader->file.unended_line != 0 || is_bare_cachegrind(reader)))))
		return "ends without its summary: line";
	return NULL;
}

static bool report_mismatch(struct cg_reader *reader, const struct cg_header *totals, size_t event,
                            struct cg_text declared)
{
	char computed[CG_NUMBER_SIZE];
	const struct cg_text name = cg_name_text(reader->names, reader->part.events[event]);
	const bool cut = totals->line == reader->file.unended_line && cg_promises_totals(reader);

	cg_format_cost(computed, reader->total.costs[event]);
	cg_set_error(&reader->error, cut ? CG_ERROR_TRUNCATED : CG_ERROR_SYNTAX,
	             "totals: gives %.*s for %.*s, but the records add up to %s", QUOTED(declared),
	             QUOTED(name), computed);
	if (cg_promises_totals(reader))
		return cg_tolerate(reader, totals->line);
	cg_warn(reader, totals->line);
	return true;
}

static bool agrees(struct cg_text declared, cg_cost computed)
{
	const bool negative = cg_text_starts(declared, "-");
	cg_cost value;

	if (cg_text_is(declared, ".") || cg_text_is(declared, "(null)"))
		return computed == 0;
	return cg_parse_number(cg_text_from(declared, negative), LARGEST_TOTAL, &value) == CG_NUMBER &&
	       computed == (negative ? -value : value);
}

bool cg_check_totals(struct cg_reader *reader)
{
	const struct cg_part *part = &reader->part;

	for (size_t i = 0; i < part->header_count; i++) {
		struct cg_text rest = part->headers[i].value;

		for (size_t event = 0; is_totals(part->headers[i].key) && event < part->event_count;
		     event++) {
			const struct cg_text word = cg_take_word(&rest);
			const struct cg_text declared = word.size ? word : cg_text_of(".");

			if (!agrees(declared, reader->total.costs[event]))
				return report_mismatch(reader, &part->headers[i], event,
				                       word.size ? word : cg_text_of("nothing"));
		}
	}
	return true;
}
