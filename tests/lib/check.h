/* What the library's tests share: checks, seeded chance, and text in memory. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdnoreturn.h>

#include "cg.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A check that fails ends the program, and says where it was and what was being tried. */
#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define CHECK_SAME(actual, expected) check_same(__FILE__, __LINE__, actual, expected)
#define CHECK_COST(actual, expected) check_cost(__FILE__, __LINE__, actual, expected)

__attribute__((format(printf, 1, 2))) void trying(const char *format, ...);
noreturn void fail(const char *file, int line, const char *what);
void check_same(const char *file, int line, const char *actual, const char *expected);
void check_cost(const char *file, int line, cg_cost actual, cg_cost expected);

/* One sequence for the whole program, the same on every machine. */
void seed_random(uint64_t seed);
uint64_t random_word(void);
uint32_t random_below(size_t bound);
bool one_in(uint32_t odds);
/* A number whose length, of up to `most_bits`, is as likely to be short as long. */
uint64_t random_bits(uint32_t most_bits);
#define PICK(array) (array)[random_below(COUNT(array))]

/* Bytes that are followed by a NUL, and that the caller frees. */
struct buffer {
	char *bytes;
	size_t size;
};

/* The buffer holds what was written once the stream is closed. */
FILE *open_buffer(struct buffer *buffer);
struct buffer load_file(const char *path);
struct buffer gzip_of(struct cg_text text);
/* A descriptor, at the start of a nameless file that holds the text. */
int file_holding(struct cg_text text);
void put_cost(FILE *out, cg_cost cost);
/* A cg_sink whose context is a FILE. */
bool write_to_stream(void *stream, const char *bytes, size_t size);

static inline struct cg_text text_in(struct buffer buffer)
{
	return (struct cg_text){buffer.bytes, buffer.size};
}

#endif
