/* Says what could make a comparison misleading. */
#include <stdlib.h>

#include "diff.h"

static cg_name name_of(struct cg_names *names, struct cg_text text)
{
	text.size = text.size < CG_MAX_NAME ? text.size : CG_MAX_NAME;
	return cli_need_number(cg_name_add(names, text));
}

static void watch_process(struct side *side, const struct cg_part *part)
{
	const cg_name command = name_of(side->names, part->command);
	const cg_name pid = name_of(side->names, part->pid);
	cg_name *first =
		cg_table_value(side->pids, cli_need_number(cg_table_add(side->pids, &command)));

	side->forked |= *first != 0 && *first != pid;
	*first = pid;
	for (size_t i = 0; i < part->header_count; i++)
		side->dumps_at_fork |= cg_text_starts(part->headers[i].value, "Trigger: --dump-before=") &&
		                       strcasestr(part->headers[i].value.bytes, "fork");
}

void watch_part(void *context, const struct cg_part *part)
{
	struct side *side = context;

	for (size_t event = 0; event < part->event_count; event++)
		side->counted |= part->total[event] != 0;
	if (part->pid.size > 0 && cg_text_starts(part->creator, "callgrind"))
		watch_process(side, part);
}

/* The rest of the header that starts so, or NULL. */
static const char *header_value(const struct cg_profile *profile, const char *key,
                                const char *start)
{
	for (size_t i = 0; i < profile->header_count; i++) {
		const struct cg_header *header = &profile->headers[i];

		if (cg_text_is(header->key, key) && cg_text_starts(header->value, start)) {
			const char *rest = header->value.bytes + strlen(start);
			return rest + strspn(rest, " \t");
		}
	}
	return NULL;
}

static void note_header(struct comparison *comparison, const struct side *sides, const char *key,
                        const char *start, const char *subject)
{
	const char *before = header_value(sides[BEFORE].profile, key, start);
	const char *after = header_value(sides[AFTER].profile, key, start);

	if (before && after && strcmp(before, after) != 0)
		cli_append(&comparison->notes,
		           cli_format("the sides differ in %s: %.80s before, %.80s after", subject,
		                      *before ? before : "none", *after ? after : "none"));
}

/* Every program has a few nameless functions, so a thousandth of the cost must come and go. */
static bool has_stray_addresses(const struct comparison *comparison, const struct side *after)
{
	const cg_cost least = cg_magnitude(after->profile->total[comparison->lead]) / 1000;
	cg_cost costs[(CG_BEFORE | CG_AFTER) + 1] = {0};

	for (size_t i = 0; i < comparison->row_count; i++) {
		const struct row *row = &comparison->rows[i];

		if (cg_text_starts(cg_function_name(comparison->names, row->function), "0x"))
			costs[row->sides] += cg_magnitude(row_change(row, comparison->lead));
	}
	return costs[CG_BEFORE] > least && costs[CG_AFTER] > least;
}

void add_notes(const struct request *request, struct comparison *comparison,
               const struct side *sides)
{
	const char *creator = header_value(sides[AFTER].profile, "creator", "callgrind");

	note_header(comparison, sides, "creator", "",
	            creator ? "Valgrind version" : "profiler version");
	note_header(comparison, sides, "desc", "I1 cache:", "I1 cache geometry");
	note_header(comparison, sides, "desc", "D1 cache:", "D1 cache geometry");
	note_header(comparison, sides, "desc", "LL cache:", "LL cache geometry");
	if ((sides[BEFORE].forked && !sides[BEFORE].dumps_at_fork) ||
	    (sides[AFTER].forked && !sides[AFTER].dumps_at_fork))
		cli_append(&comparison->notes,
		           "several processes ran one command; a forked child's file repeats its parent's "
		           "counts unless Callgrind is given --dump-before=fork");
	if (!request->exact && has_stray_addresses(comparison, &sides[AFTER]))
		cli_append(&comparison->notes,
		           "functions named by address cannot be paired across builds; the total is exact, "
		           "but rows and causes need symbols, so do not strip the program");
}
