/* Paths as text. Nothing here touches a file. */
#include "annotate.h"

char *tidy_path(const char *path)
{
	char *tidy = cli_allocate(strlen(path) + 2, 1);
	char *const start = *path == '/' ? stpcpy(tidy, "/") : tidy;
	char *end = start, *firm = start; /* what lies before `firm` is .. alone, and stays */

	for (size_t size; *path; path += size + (path[size] == '/')) {
		size = strcspn(path, "/");

		const struct cg_text component = {path, size};
		const bool up = cg_text_is(component, "..");
		if (up && end > firm) {
			for (end--; end > firm && end[-1] != '/';)
				end--;
		} else if (size > 0 && !cg_text_is(component, ".") && !(up && start > tidy)) {
			end = stpcpy(mempcpy(end, path, size), "/");
			firm = up ? end : firm;
		}
	}
	*(end > start ? end - 1 : end) = '\0';
	return tidy;
}

size_t common_ending(const char *a, const char *b)
{
	struct cg_text x = cg_text_of(a), y = cg_text_of(b);

	for (size_t count = 0;; count++) {
		const struct cg_text last = base_name(x);

		if (last.size == 0 || cg_text_compare(last, base_name(y)) != 0)
			return count;
		x.size -= last.size + (x.size > last.size);
		y.size -= last.size + (y.size > last.size);
	}
}

const char *path_under(const char *path, const char *directory)
{
	const size_t size = strcmp(directory, "/") == 0 ? 0 : strlen(directory);

	return strncmp(path, directory, size) == 0 && path[size] == '/' ? path + size + 1 : NULL;
}

char *shell_word(const char *text)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
								"0123456789/._+-@:,";
	const bool quoted = text[strspn(text, plain)] != '\0';
	char *word = cli_allocate(4 * strlen(text) + 3, 1), *end = stpcpy(word, quoted ? "'" : "");

	for (; *text; text++)
		end = *text == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, text, 1);
	stpcpy(end, quoted ? "'" : "");
	return word;
}
