/* Reports show a file by its last component, or by more where two files would look alike. */
#include "diff.h"

enum { MOST_PARENTS = 2 };

static struct cg_text with_parents(struct cg_text path, size_t parents)
{
	size_t start = path.size - base_name(path).size;

	for (; parents > 0 && start > 0; parents--)
		start -= 1 + base_name((struct cg_text){path.bytes, start - 1}).size;
	return (struct cg_text){path.bytes + start, path.size - start};
}

static void note_file(struct comparison *comparison, cg_name file)
{
	for (size_t parents = 0; file != 0 && parents <= MOST_PARENTS; parents++) {
		const struct cg_text path = cg_name_text(comparison->names, file);
		const cg_name end =
			cli_need_number(cg_name_add(comparison->names, with_parents(path, parents)));
		cg_name *bearer = cg_table_value(
			comparison->path_ends, cli_need_number(cg_table_add(comparison->path_ends, &end)));

		*bearer = *bearer == 0 || *bearer == file ? file : CG_NONE;
	}
}

void note_files(struct comparison *comparison, const struct cg_diff *diff)
{
	comparison->path_ends = cli_need(cg_table_new(sizeof(cg_name), sizeof(cg_name)));
	for (uint32_t i = 0; i < diff->row_count; i++)
		note_file(comparison, cg_function_identity(comparison->names, diff->functions[i]).file);
}

struct cg_text short_path(const struct comparison *comparison, cg_name file)
{
	const struct cg_text path = cg_name_text(comparison->names, file);

	for (size_t parents = 0; parents <= MOST_PARENTS; parents++) {
		const struct cg_text text = with_parents(path, parents);
		const cg_name end = cli_need_number(cg_name_add(comparison->names, text));
		const uint32_t row = cg_table_find(comparison->path_ends, &end);

		if (row == CG_NONE || *(const cg_name *)cg_table_value(comparison->path_ends, row) == file)
			return text;
	}
	return base_name(path);
}
