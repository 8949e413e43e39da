/* Keeps names apart that shortening would make alike, such as overloads. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "print/out.h"

enum { LONGEST_WORD = 14, TAG_SIZE = 48, LEAST_HEAD = 6 };

struct entry {
	char *text;
	char *whole;
	size_t width;
};

static int compare_entries(const void *a, const void *b)
{
	const struct entry *x = a, *y = b;
	const int order = strcmp(x->text, y->text);

	return order ? order : strcmp(x->whole, y->whole);
}

static bool is_word_byte(char c)
{
	return isalnum((uint8_t)c) || c == '_';
}

static size_t shared_start(const char *a, const char *b)
{
	size_t size = 0;

	while (a[size] && a[size] == b[size])
		size++;
	return size;
}

/* Writes " [word]" for the word that holds the byte at `offset`, or else the next. */
static void tag_with_word(char tag[TAG_SIZE], const char *name, size_t offset)
{
	const struct cg_text before = {name, offset};
	const size_t back = is_word_byte(name[offset]) ? cg_count_trailing(before, is_word_byte) : 0;
	const char *start = name + offset - (back < LONGEST_WORD ? back : LONGEST_WORD / 2);

	while (*start && !is_word_byte(*start))
		start++;

	const size_t size = cg_count_leading(cg_text_of(start), is_word_byte);
	*tag = '\0';
	if (size > 0)
		snprintf(tag, TAG_SIZE, " [%.*s]", size < LONGEST_WORD ? (int)size : LONGEST_WORD, start);
}

/* A name that needed no shortening stays as it is. */
static void add_tag(const struct entry *entry, const char *tag)
{
	if (text_width(entry->whole) <= entry->width || strlen(tag) + LEAST_HEAD > entry->width)
		return;

	const size_t room = strlen(entry->whole) + 1;
	memcpy(entry->text, entry->whole, room);
	shorten_name(entry->text, entry->width - strlen(tag));
	strlcat(entry->text, tag, room);
}

/*
 * Tags by number, or by a word if `number` is NULL. The entries are in order of their whole names,
 * so each is most like one of its neighbours.
 */
static void tell_apart(const struct entry *entries, size_t count, size_t *number)
{
	char tag[TAG_SIZE];

	for (size_t start = 0, end = 0; start < count; start = end) {
		const char *whole = entries[start].whole;

		while (end < count && strcmp(entries[end].whole, whole) == 0)
			end++;

		const size_t before = start > 0 ? shared_start(whole, entries[start - 1].whole) : 0;
		const size_t after = end < count ? shared_start(whole, entries[end].whole) : 0;
		if (number)
			snprintf(tag, sizeof tag, " [#%zu]", ++*number);
		else
			tag_with_word(tag, whole, before > after ? before : after);
		for (size_t i = start; i < end; i++)
			add_tag(&entries[i], tag);
	}
}

/* Returns whether any were alike. */
static bool tag_namesakes(struct entry *entries, size_t count, size_t *number)
{
	bool any = false;

	qsort(entries, count, sizeof *entries, compare_entries);
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && strcmp(entries[end].text, entries[start].text) == 0)
			end++;
		if (strcmp(entries[start].whole, entries[end - 1].whole) != 0) {
			tell_apart(entries + start, end - start, number);
			any = true;
		}
	}
	return any;
}

void shorten_each(char **names, const size_t *widths, size_t count)
{
	size_t fitting = 0;

	while (fitting < count && text_width(names[fitting]) <= widths[fitting])
		fitting++;
	if (fitting == count)
		return;

	struct entry *entries = cli_allocate(count, sizeof *entries);
	for (size_t i = 0; i < count; i++) {
		entries[i] = (struct entry){names[i], cli_need(strdup(names[i])), widths[i]};
		shorten_name(names[i], widths[i]);
	}
	if (tag_namesakes(entries, count, NULL))
		tag_namesakes(entries, count, &(size_t){0});
	for (size_t i = 0; i < count; i++)
		free(entries[i].whole);
	free(entries);
}

void shorten_names(char **names, size_t count, size_t width)
{
	size_t *widths = cli_allocate(count, sizeof *widths);

	for (size_t i = 0; i < count; i++)
		widths[i] = width;
	shorten_each(names, widths, count);
	free(widths);
}
