#include "scan/naming.h"

#include "base/number.h"

size_t cg_id_size(struct cg_text text)
{
	if (text.size < 3 || text.bytes[0] != '(')
		return 0;

	const size_t digits = cg_count_digits(cg_text_from(text, 1));
	return digits > 0 && digits + 1 < text.size && text.bytes[digits + 1] == ')' ? digits + 2 : 0;
}

struct cg_naming cg_split_naming(struct cg_text text)
{
	text = cg_text_trim(text);

	const size_t id_size = cg_id_size(text);
	if (id_size == 0)
		return (struct cg_naming){text, .form = CG_NO_ID};

	const struct cg_text digits = {text.bytes + 1, id_size - 2};
	cg_cost id;
	if (cg_parse_number(digits, UINT64_MAX, &id) != CG_NUMBER)
		return (struct cg_naming){digits, .form = CG_HUGE_ID};
	return (struct cg_naming){cg_text_trim(cg_text_from(text, id_size)), (uint64_t)id, CG_HAS_ID};
}
