/* No such name, function, row, node or cycle. */
#define CG_NONE UINT32_MAX

/* Input past one of these limits is refused with CG_ERROR_RESOURCE. */
#define CG_MAX_LINE ((size_t)4 << 20)
#define CG_MAX_NAME ((size_t)2 << 20)
#define CG_MAX_NAME_BYTES ((size_t)2 << 30)    /* all distinct names together */
#define CG_MAX_HEADER_BYTES ((size_t)16 << 20) /* the headers of one part */
#define CG_MAX_EVENTS 256

/* Numbers */

/* A cost, a count or a sum of them. Each input number is within +-(2^64-1), so sums are exact. */
__extension__ typedef __int128 cg_cost;

#define CG_NUMBER_SIZE 48

/* Writes the value in decimal, with a NUL, and returns its length. */
size_t cg_format_cost(char text[CG_NUMBER_SIZE], cg_cost value);

/* Writes 100 * part / |whole| with two decimals, rounded half away from 0. whole is not 0. */
size_t cg_format_percent(char text[CG_NUMBER_SIZE], cg_cost part, cg_cost whole);

/* value * numerator / denominator, rounded toward 0. The product may pass 128 bits. */
cg_cost cg_scale(cg_cost value, cg_cost numerator, cg_cost denominator);

static inline cg_cost cg_magnitude(cg_cost value)
{
	return value < 0 ? -value : value;
}

/* Adds `count` costs to as many sums. */
static inline void cg_add_costs(cg_cost *sums, const cg_cost *costs, size_t count)
{
	for (size_t i = 0; i < count; i++)
		sums[i] += costs[i];
}

/* Errors */

enum cg_error_kind {
	CG_ERROR_SYNTAX,
	CG_ERROR_UNSUPPORTED,
	CG_ERROR_RESOURCE,
	CG_ERROR_TRUNCATED,
	CG_ERROR_IO,
	CG_ERROR_USAGE /* never from the library: for a caller to report its user's mistakes */
};

struct cg_error {
	enum cg_error_kind kind;
	const char *file;   /* the input's label as the caller gave it, or NULL */
	uint64_t line;      /* from 1; 0 when no line is to blame */
	bool partial_helps; /* the `partial` option would make this a warning */
	char message[1024]; /* may quote bytes of the input */
};

const char *cg_error_kind_name(enum cg_error_kind kind);

/* Tables: rows of fixed size, found by key and numbered from 0 in order of first use. */

struct cg_table;

/* Keys are compared as bytes, so they must hold no padding. Values start as zeros. */
struct cg_table *cg_table_new(size_t key_size, size_t value_size);
void cg_table_free(struct cg_table *table);
uint32_t cg_table_count(const struct cg_table *table);
uint32_t cg_table_find(const struct cg_table *table, const void *key);
/* Finds or makes the key's row. Making one can move the others. */
uint32_t cg_table_add(struct cg_table *table, const void *key);
/* Keys lie in one array, and values in another. */
const void *cg_table_key(const struct cg_table *table, uint32_t row);
void *cg_table_value(const struct cg_table *table, uint32_t row);

/* Text */

/* Any bytes. Names and headers that the library hands out are also followed by a NUL. */
struct cg_text {
	const char *bytes;
	size_t size;
};

struct cg_text cg_text_of(const char *string);
bool cg_text_is(struct cg_text text, const char *string);
bool cg_text_starts(struct cg_text text, const char *prefix);
bool cg_text_ends(struct cg_text text, const char *suffix);
/* Where the piece first occurs, or NULL. */
const char *cg_text_find(struct cg_text text, const char *piece);
/* Without outer blanks, tabs and carriage returns. */
struct cg_text cg_text_trim(struct cg_text text);
/* Orders by unsigned bytes. */
int cg_text_compare(struct cg_text a, struct cg_text b);
/* False unless the text is a decimal number below 2^64. */
bool cg_parse_count(struct cg_text text, uint64_t *count);

/* Each of these removes from `rest` what it takes, and leaves it alone if that is not there. */
bool cg_take_prefix(struct cg_text *rest, const char *prefix);
bool cg_take_suffix(struct cg_text *rest, const char *suffix);
/* The next run of non-blanks, which is empty at the end. It also trims `rest`. */
struct cg_text cg_take_word(struct cg_text *rest);
/* Up to the separator, which is dropped, or else all. */
struct cg_text cg_take_until(struct cg_text *rest, char separator);

static inline struct cg_text cg_text_from(struct cg_text text, size_t offset)
{
	return (struct cg_text){text.bytes + offset, text.size - offset};
}

static inline struct cg_text cg_text_between(const char *start, const char *end)
{
	return (struct cg_text){start, (size_t)(end - start)};
}

static inline bool cg_is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static inline bool cg_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* In lower case, as addresses and hashes are written. */
static inline bool cg_is_hex(char c)
{
	return cg_is_digit(c) || (c >= 'a' && c <= 'f');
}

static inline size_t cg_count_leading(struct cg_text text, bool (*accepts)(char))
{
	size_t size = 0;

	while (size < text.size && accepts(text.bytes[size]))
		size++;
	return size;
}

static inline size_t cg_count_trailing(struct cg_text text, bool (*accepts)(char))
{
	size_t size = 0;

	while (size < text.size && accepts(text.bytes[text.size - 1 - size]))
		size++;
	return size;
}

/* False for an empty text. */
static inline bool cg_consists_of(struct cg_text text, bool (*accepts)(char))
{
	return text.size > 0 && cg_count_leading(text, accepts) == text.size;
}

/* Paths. Profiles come from Windows too, so a backslash separates components as a slash does. */

struct cg_text cg_base_name(struct cg_text path);
/* All before the base name, with its last separator. */
struct cg_text cg_directory_of(struct cg_text path);
/* The last `count` components, or all of a path that has no more. */
struct cg_text cg_path_ending(struct cg_text path, size_t count);
/* How many of their last components two paths share. */
size_t cg_common_ending(struct cg_text a, struct cg_text b);

/* Names and functions: each is stored once, and known by a small number. */

typedef uint32_t cg_name; /* 0 is the empty name */
typedef uint32_t cg_function;

struct cg_identity {
	cg_name object, file, name;
};

struct cg_names;

struct cg_names *cg_names_new(void);
void cg_names_free(struct cg_names *names);
uint32_t cg_name_count(const struct cg_names *names);
/* Also CG_NONE past CG_MAX_NAME or CG_MAX_NAME_BYTES. */
cg_name cg_name_add(struct cg_names *names, struct cg_text text);
/* The text lasts as long as `names`. */
struct cg_text cg_name_text(const struct cg_names *names, cg_name name);
int cg_name_compare(const struct cg_names *names, cg_name a, cg_name b);

uint32_t cg_function_count(const struct cg_names *names);
cg_function cg_function_add(struct cg_names *names, struct cg_identity identity);
struct cg_identity cg_function_identity(const struct cg_names *names, cg_function function);
struct cg_text cg_function_name(const struct cg_names *names, cg_function function);
/* Orders by name, then file, then object. */
int cg_function_compare(const struct cg_names *names, cg_function a, cg_function b);
