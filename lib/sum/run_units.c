/* Callgrind gives sysTime in one of three units, and tells which only in the event's long name. */
#include "sum/run.h"

struct cg_text cg_unit_of(struct cg_text header, struct cg_text *event)
{
	static const char *const units[] = {"ns", "us", "ms", "s"};

	*event = (struct cg_text){header.bytes, strcspn(header.bytes, " \t=:")};
	if (!cg_take_suffix(&header, ")"))
		return cg_text_of("");
	for (size_t i = 0; i < COUNT_OF(units); i++) {
		struct cg_text rest = header;

		if (cg_take_suffix(&rest, units[i]) && (cg_text_ends(rest, " ") || cg_text_ends(rest, "(")))
			return cg_text_of(units[i]);
	}
	return cg_text_of("");
}

bool cg_uses_event(const struct cg_profile *profile, struct cg_text event)
{
	for (size_t i = 0; i < profile->event_count; i++) {
		const char *formula = cg_name_text(profile->names, profile->formulas[i]).bytes;

		for (size_t size; *formula; formula += size + (formula[size] != '\0')) {
			size = strcspn(formula, " +-*");
			if (cg_text_compare((struct cg_text){formula, size}, event) == 0)
				return true;
		}
	}
	return false;
}

bool cg_check_units(const struct cg_gathered *all, const struct cg_profile *profile,
                    struct cg_error *error)
{
	for (uint32_t row = 0; row < cg_table_count(all->units); row++) {
		const cg_name *units = cg_table_value(all->units, row);
		const struct cg_text event =
			cg_name_text(all->names, *(const cg_name *)cg_table_key(all->units, row));

		if (units[1] != 0 && cg_uses_event(profile, event))
			return cg_fail(error, CG_ERROR_UNSUPPORTED,
			               "%.*s is in %s in one part and in %s in another, so it cannot be summed",
			               QUOTED(event), cg_name_text(all->names, units[0]).bytes,
			               cg_name_text(all->names, units[1]).bytes);
	}
	return true;
}
