#include "cli/foreign.h"

#include "cli/cli.h"

/* Files that no tool reads */

#define MAGIC(bytes) bytes, sizeof(bytes) - 1
#define UTF_16(order) "this file is UTF-16; convert it with iconv -f UTF-16" order " -t UTF-8"
#define PERF_SCRIPT "make its text with perf script, and pipe that through cg-import"
#define PYPROF "pyprof2calltree -i FILE -o callgrind.out"
#define CPROFILE "this is a dump of Python's cProfile; convert it with " PYPROF

static const struct {
	const char *magic;
	size_t size;
	const char *explanation;
} signatures[] = {
	{MAGIC("\xff\xfe\0\0"), "this file is UTF-32; convert it with iconv -f UTF-32 -t UTF-8"},
	{MAGIC("\xff\xfe"), UTF_16("")},
	{MAGIC("\xfe\xff"), UTF_16("")},
	{MAGIC("\xfd\x37zXZ"), "this file is compressed with xz; pipe it through xz -dc"},
	{MAGIC("\x28\xb5\x2f\xfd"), "this file is compressed twice; pipe it through zstd -dc"},
	{MAGIC("BZh"), "this file is compressed with bzip2; pipe it through bzip2 -dc"},
	{MAGIC("\x04\x22\x4d\x18"), "this file is compressed with lz4; pipe it through lz4 -dc"},
	{MAGIC("PK\x03\x04"), "this file is a zip archive; pipe it through funzip, or unzip it"},
	{MAGIC("\x1f\x8b"), "this file is compressed twice; pipe it through gzip -dc"},
	{MAGIC("\177ELF"), "this file is a program; profile it with valgrind --tool=callgrind"},
	{MAGIC("PERFILE2"), "this is a perf.data file; " PERF_SCRIPT},
	{MAGIC("2ELIFREP"), "this is a perf.data file; " PERF_SCRIPT},
	{MAGIC("# To display the perf.data header"),
     "this is the output of perf report, which lacks the samples of perf.data; " PERF_SCRIPT},
	{MAGIC("gmon\1\0\0\0"), "this is a gmon.out file; make its text with gprof PROGRAM gmon.out, "
                            "and pipe that through cg-import"},
	/* A marshalled dictionary whose first key is (file, line, name). A top bit marks a reference.
     */
	{MAGIC("\xfb)\3"), CPROFILE},
	{MAGIC("\xfb\xa9\3"), CPROFILE},
	{MAGIC("{)\3"), CPROFILE},
	{MAGIC("{\xa9\3"), CPROFILE},
	{MAGIC("{(\3\0\0\0"), CPROFILE},
	{MAGIC("NYTProf "), "this is a profile of Perl's NYTProf; convert it with nytprofcg -f FILE"},
	{MAGIC("\4\10{"), "this is a dump of Ruby's stackprof; convert it with stackprof --callgrind"},
	{MAGIC("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"),
     "this is a profile of gperftools; convert it with google-pprof --callgrind PROGRAM FILE"},
};

/* ASCII in UTF-16 has a NUL in every other byte. */
static bool alternates(struct cg_text opening, size_t first_nul)
{
	enum { SAMPLE = 8 };

	for (size_t i = 0; i < SAMPLE; i++)
		if (i >= opening.size || (opening.bytes[i] == '\0') != (i % 2 == first_nul))
			return false;
	return true;
}

/* False at the end of the text. */
static bool take_varint(struct cg_text *rest, uint64_t *value)
{
	*value = 0;
	for (size_t i = 0; i < rest->size && i < 10; i++) {
		*value |= (uint64_t)(rest->bytes[i] & 0x7f) << 7 * i;
		if (!(rest->bytes[i] & 0x80)) {
			*rest = cg_text_from(*rest, i + 1);
			return true;
		}
	}
	return false;
}

/*
 * pprof's protocol buffer has no signature, and its fields come in any order. They are numbered 1
 * to 15, each a number or a counted run of bytes. A type of sample or period, field 1 or 11, is a
 * short run that starts with field 1 as a number.
 */
static bool is_pprof(struct cg_text rest)
{
	enum { NUMBER = 0, BYTES = 2, LAST_FIELD = 15, LONGEST_TYPE = 16 };
	bool has_type = false;

	for (uint64_t tag, value; take_varint(&rest, &tag) && take_varint(&rest, &value);) {
		const uint64_t field = tag >> 3, form = tag & 7;

		if (field == 0 || field > LAST_FIELD || (form != NUMBER && form != BYTES))
			return false;
		if (form == NUMBER)
			continue;
		has_type |=
			(field == 1 || field == 11) && value <= LONGEST_TYPE && cg_text_starts(rest, "\10");
		rest = cg_text_from(rest, value < rest.size ? value : rest.size);
	}
	return has_type;
}

static const char *explain_unreadable(struct cg_text opening)
{
	for (size_t i = 0; i < COUNT_OF(signatures); i++)
		if (opening.size >= signatures[i].size &&
		    memcmp(opening.bytes, signatures[i].magic, signatures[i].size) == 0)
			return signatures[i].explanation;
	if (is_pprof(opening))
		return "this is a pprof profile; convert it with "
			   "go tool pprof -callgrind -output=callgrind.out FILE";
	if (cg_text_find(opening, " ncalls  tottime  percall ") ||
	    cg_text_find(opening, " primitive calls) in "))
		return "this is the text report of Python's cProfile, which lacks the calls; save a dump "
			   "with python -m cProfile -o FILE, and convert that with " PYPROF;
	if (cg_text_starts(opening, "desc: ") && cg_text_find(opening, "\ntime_unit: "))
		return "this is Massif's file of snapshots; run valgrind with --xtree-memory=full, which "
			   "writes a Callgrind file too";
	return alternates(opening, 1) ? UTF_16("LE") : alternates(opening, 0) ? UTF_16("BE") : NULL;
}

/* The marks of each format */

static bool starts_with_any(struct cg_text line, const char *const *prefixes)
{
	while (*prefixes && !cg_text_starts(line, *prefixes))
		prefixes++;
	return *prefixes != NULL;
}

static bool marks_callgrind(struct cg_text line)
{
	static const char *const starts[] = {
		"# callgrind format",
		"version: ",
		"creator: ",
		"events: ",
		"positions: ",
		"cmd: ",
		"desc: ",
		"summary: ",
		"totals: ",
		"ob=",
		"fl=",
		"fi=",
		"fe=",
		"fn=",
		"cfn=",
		"calls=",
		NULL,
	};

	return starts_with_any(line, starts) && !cg_text_find(line, ";");
}

bool is_flat_heading(struct cg_text line)
{
	return (cg_text_starts(line, "time") || cg_text_starts(line, "%")) &&
	       cg_text_find(line, "time") && cg_text_find(line, "calls") && cg_text_ends(line, "name");
}

bool is_graph_heading(struct cg_text line)
{
	return cg_text_starts(line, "index") && cg_text_find(line, "time") &&
	       cg_text_find(line, "self") && cg_text_find(line, "called");
}

static bool marks_gprof(struct cg_text line)
{
	static const char *const starts[] = {
		"Flat profile:", "flat profile:",          "Call graph", "call graph profile:",
		"granularity: ", "Each sample counts as ", NULL,
	};

	return starts_with_any(line, starts) || is_graph_heading(line);
}

bool is_ruby_prof_heading(struct cg_text line)
{
	return cg_text_starts(line, "%self") && cg_text_find(line, "wait") &&
	       cg_text_find(line, "calls");
}

static bool marks_ruby_prof(struct cg_text line)
{
	return cg_text_starts(line, "Measure Mode: ") || cg_text_starts(line, "Thread ID: ") ||
	       is_ruby_prof_heading(line);
}

bool is_perf_time(struct cg_text word)
{
	return cg_take_suffix(&word, ":") && take_trailing(&word, cg_is_digit).size > 0 &&
	       cg_take_suffix(&word, ".") && cg_consists_of(word, cg_is_digit);
}

static bool starts_as_cost(struct cg_text text)
{
	return strchr("0123456789+-*", text.bytes[0]) != NULL;
}

/* Shorter words are numbers or names, and longer ones are hashes. */
static bool is_long_address(struct cg_text word)
{
	return word.size >= 12 && word.size <= 16 && cg_consists_of(word, cg_is_hex);
}

static bool is_event_byte(char c)
{
	return (c >= 'a' && c <= 'z') || cg_is_digit(c) || c == '_' || c == '-';
}

/* One that prose would not hold, as cycles:, cpu-clock:u: or sched:sched_switch:. */
static bool is_plainly_event(struct cg_text word, bool last)
{
	if (!cg_take_suffix(&word, ":"))
		return false;

	const struct cg_text name = cg_take_until(&word, ':');
	if (!cg_consists_of(name, is_event_byte) || cg_is_digit(name.bytes[0]))
		return false;
	if (word.size > 0)
		return !cg_is_digit(word.bytes[0]) && word.bytes[0] != ':';
	return last && (cg_text_find(name, "-") || cg_text_is(name, "cycles"));
}

/* A time, an event, a number before any event, or an address before a symbol or its object. */
static bool marks_perf(struct cg_text line, bool indented)
{
	struct cg_text rest = line, word = cg_take_word(&rest);

	if (cg_text_is(line, "# ========"))
		return true;
	if (indented && cg_consists_of(word, cg_is_hex) && !cg_text_find(line, ";") && rest.size > 0 &&
	    !starts_as_cost(trim_start(rest)))
		return true;
	for (struct cg_text next; (indented || !is_comment(line)) && word.size > 0; word = next) {
		next = cg_take_word(&rest);
		if (is_perf_time(word) ||
		    (is_plainly_event(word, next.size == 0 || cg_text_is(next, "insn:")) &&
		     !cg_text_find(line, ";")) ||
		    (cg_consists_of(word, cg_is_digit) && rest.size == 0 && cg_text_ends(next, ":")) ||
		    (is_long_address(word) && next.size > 0 && !starts_as_cost(next) &&
		     !cg_text_find(line, ";")))
			return true;
	}
	return false;
}

bool is_comment(struct cg_text line)
{
	return line.size > 0 && line.bytes[0] == '#' && (line.size == 1 || cg_is_blank(line.bytes[1]));
}

bool split_folded(struct cg_text line, struct cg_text *stack, struct cg_text *count)
{
	const char *end = text_end(line);
	struct cg_text whole = line;

	take_trailing(&whole, cg_is_digit);
	if (cg_take_suffix(&whole, "."))
		line = whole;

	const bool has_digits = take_trailing(&line, cg_is_digit).size > 0;
	*count = cg_text_between(text_end(line), end);
	*stack = trim_end(line);
	return has_digits && (stack->size < line.size || line.size == 0);
}

/* Callgrind's cost lines end in a number too, but start with one. */
static bool may_be_folded(struct cg_text line)
{
	struct cg_text stack, count;

	return split_folded(line, &stack, &count) && stack.size > 0 &&
	       (cg_text_find(stack, ";") || !starts_as_cost(stack));
}

/* As perf script pads a command and its pid or period, which are no stack and count. */
static bool is_padded(struct cg_text line)
{
	cg_take_suffix(&line, "\r");
	return cg_take_suffix(&line, " ") && (cg_text_starts(line, " ") || cg_text_find(line, "  "));
}

/* Folded stacks have no mark, so they are what is left. The last line may be cut anywhere. */
static bool looks_folded(struct cg_text opening)
{
	size_t stacks = 0;

	while (opening.size > 0) {
		const struct cg_text raw = cg_take_until(&opening, '\n');
		const struct cg_text line = cg_text_trim(raw);
		const bool cut = text_end(raw) == text_end(opening);

		if (line.size == 0 || is_comment(line))
			continue;
		if (!may_be_folded(line))
			return cut && (stacks > 0 || (line.size > 512 && cg_text_find(line, ";")));
		if (cg_text_find(line, ";"))
			return true;
		stacks += !is_padded(raw);
	}
	return stacks > 0;
}

static bool has_callgrind_line(struct cg_text opening)
{
	while (opening.size > 0)
		if (marks_callgrind(cg_text_trim(cg_take_until(&opening, '\n'))))
			return true;
	return false;
}

enum foreign_format foreign_recognise(struct cg_text opening)
{
	if (explain_unreadable(opening))
		return FOREIGN_UNREADABLE;
	if (has_callgrind_line(opening))
		return FOREIGN_CALLGRIND;
	for (struct cg_text rest = opening; rest.size > 0;) {
		const struct cg_text raw = trim_end(cg_take_until(&rest, '\n'));
		const struct cg_text line = trim_start(raw);

		if (marks_gprof(line))
			return FOREIGN_GPROF;
		if (marks_ruby_prof(line))
			return FOREIGN_RUBY;
		/* Ruby's table is gprof's with no title, and with methods such as Array#map. */
		if (is_flat_heading(line))
			return cg_text_find(rest, "#") && !cg_text_find(rest, "{lambda") ? FOREIGN_RUBY
			                                                                 : FOREIGN_GPROF;
		if (marks_perf(line, line.size < raw.size))
			return FOREIGN_PERF;
		if (!is_comment(line) && may_be_folded(line) && cg_text_find(line, ";"))
			break;
	}
	return looks_folded(opening) ? FOREIGN_FOLDED : FOREIGN_UNKNOWN;
}

const char *cli_explain_foreign(struct cg_text opening)
{
	switch (foreign_recognise(opening)) {
	case FOREIGN_GPROF:
		return "this is a gprof report; pipe it through cg-import";
	case FOREIGN_PERF:
		return "this is the output of perf script; pipe it through cg-import";
	case FOREIGN_FOLDED:
		return "this file holds folded stacks; pipe it through cg-import";
	case FOREIGN_RUBY:
		return "this is a Ruby profiler's report; pipe it through cg-import";
	default:
		return explain_unreadable(opening);
	}
}
