/* Says as which function each one of a profile is shown. */
#include <stdlib.h>
#include <string.h>

#include "base/support.h"

struct cg_text cg_unstacked(struct cg_text name)
{
	const char *quote = memrchr(name.bytes, CG_STACKS_MARK[0], name.size);
	const size_t size = quote ? (size_t)(quote - name.bytes) : name.size;

	return cg_text_starts(cg_text_from(name, size), CG_STACKS_MARK)
	           ? (struct cg_text){name.bytes, size}
	           : name;
}

static cg_function shown_as(const struct cg_profile *profile, cg_function function)
{
	if (!(profile->presence[function] & CG_IS_STACK_NODE))
		return function;

	struct cg_identity identity = cg_function_identity(profile->names, function);
	identity.name =
		cg_name_add(profile->names, cg_unstacked(cg_name_text(profile->names, identity.name)));
	return identity.name == CG_NONE ? CG_NONE : cg_function_add(profile->names, identity);
}

cg_function *cg_profile_view(const struct cg_profile *profile)
{
	cg_function *view = cg_allocate(profile->function_count, sizeof *view);

	for (cg_function function = 0; view && function < profile->function_count; function++) {
		const bool present = profile->presence[function] != 0;

		view[function] = present ? shown_as(profile, function) : CG_NONE;
		if (present && view[function] == CG_NONE) {
			free(view);
			return NULL;
		}
	}
	return view;
}

uint32_t cg_find_event(const struct cg_profile *profile, struct cg_text item)
{
	const struct cg_text names[] = {item, cg_event_label(item)};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		for (uint32_t event = 0; event < profile->event_count; event++)
			if (cg_text_compare(cg_name_text(profile->names, profile->events[event]), names[i]) ==
			    0)
				return event;
	return CG_NONE;
}

cg_cost cg_share_base(const struct cg_profile *profile, size_t event)
{
	cg_cost base = 0;

	for (size_t function = 0; function < profile->function_count; function++)
		base += cg_magnitude(profile->self[function * profile->event_count + event]);
	return base;
}
