/* The facts of a run as one line: parts=4 starts=1 recorded=3 exits=3 unrecorded=0 repeats. */
#include <inttypes.h>
#include <stdio.h>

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

cg_name cg_placeless_command(struct cg_names *names, struct cg_text command)
{
	struct cg_array kept = {0};
	bool stored = true;

	for (struct cg_text word; (word = cg_take_word(&command)).size > 0;)
		stored = stored && cg_array_append(&kept, cg_base_name(word)) &&
		         cg_array_append(&kept, cg_text_of(" "));

	kept.count = kept.count < CG_FACTS_SIZE ? kept.count : CG_FACTS_SIZE;

	const cg_name name = stored ? cg_name_add(names, cg_text_trim(cg_array_text(&kept))) : CG_NONE;
	cg_array_free(&kept);
	return name;
}
