/* The headers that still hold when parts are summed. */
#include <string.h>

#include "sum/profile.h"

struct kept {
	cg_name key, value; /* the value is CG_NONE once two parts differ */
};

static const char *const kept_descriptions[] = {
	"I1 cache:", "D1 cache:", "LL cache:", "L2 cache:", "Spread:", "Recording:",
};

/* What the header is about, so that two about one thing can be compared; empty if it is not kept.
 */
static struct cg_text subject_of(const struct cg_header *header)
{
	if (cg_text_is(header->key, "creator") || cg_text_is(header->key, "cmd"))
		return header->key;
	if (cg_text_is(header->key, "event"))
		return (struct cg_text){header->value.bytes, strcspn(header->value.bytes, " \t=:")};
	for (size_t i = 0; cg_text_is(header->key, "desc") && i < COUNT_OF(kept_descriptions); i++)
		if (cg_text_starts(header->value, kept_descriptions[i]))
			return cg_text_of(kept_descriptions[i]);
	return cg_text_of("");
}

static bool note(struct cg_sums *sums, const struct cg_header *header, struct cg_text about)
{
	struct cg_names *names = sums->profile.names;
	const uint32_t fresh = cg_table_count(sums->header_values);
	const cg_name subject = cg_name_add(names, about);
	const uint32_t row = subject == CG_NONE ? CG_NONE : cg_table_add(sums->header_values, &subject);

	if (row == CG_NONE)
		return false;

	struct kept *kept = cg_table_value(sums->header_values, row);
	if (row == fresh && header->value.size <= CG_MAX_NAME) {
		*kept = (struct kept){cg_name_add(names, header->key), cg_name_add(names, header->value)};
		return kept->key != CG_NONE && kept->value != CG_NONE;
	}
	if (kept->value == CG_NONE ||
	    cg_text_compare(cg_name_text(names, kept->value), header->value) == 0)
		return true;

	/* Two versions of Callgrind still mark names alike. */
	const bool alike = cg_text_is(header->key, "creator") &&
	                   cg_text_starts(header->value, "callgrind") &&
	                   cg_text_starts(cg_name_text(names, kept->value), "callgrind");
	kept->value = alike ? cg_name_add(names, cg_text_of("callgrind")) : CG_NONE;
	return true;
}

bool cg_note_headers(struct cg_sums *sums, const struct cg_part *part)
{
	for (size_t i = 0; i < part->header_count; i++) {
		const struct cg_text subject = subject_of(&part->headers[i]);

		if (subject.size > 0 && !note(sums, &part->headers[i], subject))
			return false;
	}
	return true;
}

static bool list(struct cg_sums *sums, struct cg_text key, struct cg_text value)
{
	struct cg_header *header = cg_array_push(&sums->headers, sizeof *header);

	if (!header)
		return false;
	*header = (struct cg_header){.key = key, .value = value};
	sums->profile.headers = sums->headers.items;
	sums->profile.header_count = sums->headers.count;
	return true;
}

bool cg_list_headers(struct cg_sums *sums)
{
	const struct cg_names *names = sums->profile.names;

	for (uint32_t row = 0; row < cg_table_count(sums->header_values); row++) {
		const struct kept *kept = cg_table_value(sums->header_values, row);

		if (kept->value != CG_NONE &&
		    !list(sums, cg_name_text(names, kept->key), cg_name_text(names, kept->value)))
			return false;
	}
	return !sums->any_stacks || list(sums, cg_text_of("desc"), cg_text_of(CG_STACKS_HEADER));
}

const char *cg_profile_header(const struct cg_profile *profile, const char *key, const char *start)
{
	for (size_t i = 0; i < profile->header_count; i++) {
		struct cg_text rest = profile->headers[i].value;

		if (cg_text_is(profile->headers[i].key, key) && cg_take_prefix(&rest, start))
			return rest.bytes + strspn(rest.bytes, " \t");
	}
	return NULL;
}
