/* What stays the same in paths and names from one build or machine to the next. */
#include <string.h>

#include "compare/pair.h"

enum { RUST_HASH_SIZE = 16 };

static struct cg_text up_to(struct cg_text text, const char *end)
{
	return end ? (struct cg_text){text.bytes, (size_t)(end - text.bytes)} : text;
}

static bool is_version_byte(char c)
{
	return cg_is_digit(c) || c == '.';
}

/* libpython for libpython3.11. A number with no dot, as in libpcre2, is part of the name. */
static struct cg_text without_dotted_version(struct cg_text stem)
{
	const size_t size = stem.size - cg_count_trailing(stem, is_version_byte);

	return cg_text_find(cg_text_from(stem, size), ".") ? up_to(stem, stem.bytes + size) : stem;
}

struct cg_text cg_object_stem(struct cg_text path)
{
	const struct cg_text base = cg_base_name(path);
	const char *suffix = cg_text_find(base, ".so.");

	if (!suffix && base.size > 3 && cg_text_ends(base, ".so"))
		suffix = base.bytes + base.size - 3;

	const struct cg_text stem = up_to(base, suffix);
	const struct cg_text bare = up_to(stem, memrchr(stem.bytes, '-', stem.size));
	if (cg_text_starts(stem, "ld-linux")) /* ld-2.33.so, up to that version of glibc */
		return up_to(stem, stem.bytes + strlen("ld"));
	if (bare.size == stem.size)
		return without_dotted_version(stem);

	const struct cg_text tag = cg_text_from(stem, bare.size + 1);
	const bool is_hash = tag.size == RUST_HASH_SIZE && cg_consists_of(tag, cg_is_hex);
	return is_hash || cg_consists_of(tag, is_version_byte) ? bare : stem;
}

/* How the names of glibc's variants go on, for x86, Arm, POWER and s390. */
static const char *const processors[] = {
	"_sse",  "_ssse3", "_avx",     "_evex", "_erms",  "_ia32",     "_generic", "_xsave", "_fxsave",
	"_simd", "_asimd", "_advsimd", "_sve",  "_a64fx", "_thunderx", "_falkor",  "_emag",  "_kunpeng",
	"_mops", "_mte",   "_nosimd",  "_zva",  "_neon",  "_power",    "_ppc",     "_vx",    "_fma",
};

struct cg_text cg_variant_stem(struct cg_text name)
{
	const size_t start = cg_text_starts(name, "__") ? 2 : 1;

	if (start == 1 && !cg_text_starts(name, "_dl_runtime_"))
		return cg_text_of("");
	for (size_t at = start + 1; at < name.size; at++)
		for (size_t i = 0; name.bytes[at] == '_' && i < COUNT_OF(processors); i++)
			if (cg_text_starts(cg_text_from(name, at), processors[i]))
				return (struct cg_text){name.bytes + start, at - start};
	return cg_text_of("");
}

struct cg_text cg_variant_alias(struct cg_text stem)
{
	if (cg_text_is(stem, "memmove"))
		return cg_text_of("memcpy");
	return cg_text_is(stem, "memmove_chk") ? cg_text_of("memcpy_chk") : stem;
}

bool cg_are_variants(struct cg_text name, struct cg_text other)
{
	const struct cg_text stem = cg_variant_alias(cg_variant_stem(name));

	return stem.size > 0 && cg_text_compare(name, other) != 0 &&
	       cg_text_compare(stem, cg_variant_alias(cg_variant_stem(other))) == 0;
}

bool cg_are_library_versions(struct cg_text name, struct cg_text other)
{
	return cg_text_compare(name, other) != 0 && cg_text_find(name, ".so") &&
	       cg_text_compare(cg_object_stem(name), cg_object_stem(other)) == 0;
}

static bool is_name_punctuation(char c)
{
	return c == ' ' || c == ':' || c == '[' || c == '{' || c == '(';
}

/* The length of the :14 or :14-20 that the text starts with, or 0. */
static size_t lines_size(struct cg_text text)
{
	size_t size = text.bytes[0] == ':' ? cg_count_digits(cg_text_from(text, 1)) : 0;

	if (size++ == 0)
		return 0;
	if (cg_text_starts(cg_text_from(text, size), "-"))
		size += 1 + cg_count_digits(cg_text_from(text, size + 1));
	return size;
}

cg_name cg_placeless_name(struct cg_names *names, cg_name name, bool drop_lines)
{
	const struct cg_text text = cg_name_text(names, name);
	struct cg_array kept = {0};
	size_t size = 0, word = 0;

	if (!cg_text_find(text, "/") && !cg_text_find(text, ":"))
		return name;
	if (!cg_array_extend(&kept, text.size, 1))
		return CG_NONE;
	for (size_t at = 0; at < text.size; at++) {
		const size_t lines = drop_lines ? lines_size(cg_text_from(text, at)) : 0;

		if (lines > 0)
			at += lines - 1;
		else if (text.bytes[at] == '/' && word > 0)
			size = word;
		else
			((char *)kept.items)[size++] = text.bytes[at];
		if (is_name_punctuation(text.bytes[at]))
			word = size;
	}
	name = cg_name_add(names, (struct cg_text){kept.items, size});
	cg_array_free(&kept);
	return name;
}

/* A header, or no file at all, as when the debugging information is missing. */
static bool is_no_home(struct cg_text file)
{
	const struct cg_text base = cg_base_name(file);
	const struct cg_text stem = up_to(base, memrchr(base.bytes, '.', base.size));
	const struct cg_text extension = cg_text_from(base, stem.size);

	return extension.size == 0 || cg_text_starts(extension, ".h") || cg_text_is(extension, ".tcc");
}

/* A function is listed under the file of its first instruction, which may have been inlined. */
bool cg_may_have_moved(struct cg_text name, struct cg_text file, struct cg_text other_file)
{
	const bool is_rust = cg_text_find(file, ".rs") && cg_text_find(other_file, ".rs");
	const bool is_qualified = cg_text_find(name, "::") || cg_text_starts(name, "_");

	if (is_rust && is_qualified)
		return true;
	/* Two headers can each define a static function of one plain name. */
	if (is_no_home(file) && is_no_home(other_file))
		return is_qualified || !cg_text_find(file, ".h") || !cg_text_find(other_file, ".h");
	return is_no_home(file) || is_no_home(other_file);
}
