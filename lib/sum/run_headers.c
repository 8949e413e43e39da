/* The facts of a run as one line: parts=4 starts=1 recorded=3 exits=3 unrecorded=0 repeats. */
#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "sum/run.h"

static const char *const flaw_words[CG_FLAWS] = {
	[CG_RUN_UNFINISHED] = "unfinished",
	[CG_RUN_LACKS_DUMPS] = "lacks-dumps",
	[CG_RUN_LACKS_THREADS] = "lacks-threads",
	[CG_RUN_REPEATS] = "repeats",
	[CG_RUN_DAMAGED] = "damaged",
	[CG_RUN_EMPTY_FILE] = "empty-file",
	[CG_RUN_SKIPPED_FOLDER] = "skipped-folder",
};

void cg_format_facts(char text[CG_FACTS_SIZE], const struct cg_run *run)
{
	snprintf(text, CG_FACTS_SIZE,
	         "parts=%" PRIu64 " starts=%" PRIu64 " recorded=%" PRIu64 " exits=%" PRIu64
	         " unrecorded=%" PRIu64,
	         run->parts, run->starts, run->recorded, run->exits, run->unrecorded);
	for (enum cg_flaw flaw = 0; flaw < CG_FLAWS; flaw++) {
		if (run->flaws & CG_BIT(flaw)) {
			strlcat(text, " ", CG_FACTS_SIZE);
			strlcat(text, flaw_words[flaw], CG_FACTS_SIZE);
		}
	}
}

static void add_count(struct cg_text word, const char *key, uint64_t *sum)
{
	uint64_t count;

	if (cg_take_prefix(&word, key) && cg_parse_count(word, &count))
		*sum += count;
}

void cg_add_facts(struct cg_run *run, struct cg_text text)
{
	for (struct cg_text word; (word = cg_take_word(&text)).size > 0;) {
		add_count(word, "parts=", &run->parts);
		add_count(word, "starts=", &run->starts);
		add_count(word, "recorded=", &run->recorded);
		add_count(word, "exits=", &run->exits);
		add_count(word, "unrecorded=", &run->unrecorded);
		for (enum cg_flaw flaw = 0; flaw < CG_FLAWS; flaw++)
			if (cg_text_is(word, flaw_words[flaw]))
				run->flaws |= CG_BIT(flaw);
	}
}

cg_name cg_command_digest(struct cg_names *names, struct cg_text command)
{
	const struct cg_text program = cg_base_name(cg_take_word(&command));
	const bool has_arguments = cg_text_trim(command).size > 0;
	char text[CG_FACTS_SIZE];
	uint32_t hash = 0;

	for (struct cg_text word; (word = cg_take_word(&command)).size > 0;) {
		const struct cg_text name = cg_base_name(word);

		hash = (uint32_t)XXH3_64bits_withSeed(name.bytes, name.size, hash);
	}
	snprintf(text, sizeof text, has_arguments ? "%.*s (arguments %08" PRIx32 ")" : "%.*s",
	         QUOTED(program), hash);
	return cg_name_add(names, cg_text_of(text));
}
