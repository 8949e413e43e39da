/* Gives the suite file's keys their meaning. Most become the options of the same names. */
#include "suite.h"

#include <string.h>
#include <strings.h>

#include "cli/paths.h"

/* For each chosen event whose rise the suite does not limit. */
#define USUAL_LIMIT "2%"

enum {
	SUITE = 1,  /* it is for the whole suite, and no option */
	FLAG = 2,   /* it takes yes or no */
	MANY = 4,   /* it can be given again */
	WORDS = 8,  /* each word is a value */
	ADDS = 16,  /* a benchmark's values join the defaults, rather than replace them */
	LIMITS = 32 /* they replace only the defaults for the same events */
};

static const struct key {
	const char *name;
	uint32_t traits;
} keys[] = {
	{"build", SUITE},
	{"baselines", SUITE},
	{"top", SUITE},
	{"run"},
	{"cache", FLAG},
	{"branch", FLAG},
	{"instr", FLAG},
	{"collect"},
	{"env", MANY | ADDS},
	{"status"},
	{"timeout"},
	{"repeat"},
	{"valgrind-option", MANY | ADDS},
	{"limit", MANY | WORDS | LIMITS},
	{"limit-each", MANY | WORDS | LIMITS},
	{"limit-fall", MANY | WORDS | LIMITS},
	{"max", MANY | WORDS | LIMITS},
	{"floor"},
	{"root"},
	{"exact", FLAG},
	{"all", FLAG},
	{"by"},
	{"event", MANY | WORDS},
	{"part"},
	{"thread"},
	{"fold", FLAG},
	{"function", MANY},
	{"file", MANY},
	{"object", MANY},
	{"exclude-function", MANY},
	{"exclude-file", MANY},
	{"exclude-object", MANY},
	{"rename-function", MANY},
	{"rename-file", MANY},
	{"rename-object", MANY},
};

static uint32_t traits_of(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (strcmp(keys[i].name, name) == 0)
			return keys[i].traits;
	cli_fail_usage("'%s' is not a key; cg-gate(1) lists them", name);
}

static const struct setting *find_setting(const struct section *section, const char *key)
{
	for (size_t i = 0; i < section->count; i++)
		if (strcmp(section->settings[i].key, key) == 0)
			return &section->settings[i];
	return NULL;
}

static const char *value_of(const struct section *section, const char *key)
{
	const struct setting *setting = find_setting(section, key);

	return setting && *setting->value ? setting->value : NULL;
}

static bool is_yes(const struct setting *setting)
{
	static const char *const answers[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};

	for (size_t i = 0; i < COUNT_OF(answers); i++)
		if (strcasecmp(setting->value, answers[i]) == 0)
			return i % 2;
	cli_fail_usage("%s takes yes or no, not '%s'", setting->key, setting->value);
}

/* An empty value adds nothing, and so takes a default away. */
static void add_options(struct cli_list *words, const struct setting *setting)
{
	const uint32_t traits = traits_of(setting->key);

	if (traits & SUITE || *setting->value == '\0' || (traits & FLAG && !is_yes(setting)))
		return;
	if (traits & FLAG) {
		cli_append(words, cli_format("--%s", setting->key));
		return;
	}
	for (struct cg_text rest = cg_text_of(setting->value); rest.size > 0;) {
		const struct cg_text value =
			traits & WORDS ? cg_take_word(&rest) : cg_take_until(&rest, '\n');

		cli_append(words, cli_format("--%s=%.*s", setting->key, (int)value.size, value.bytes));
	}
}

static void parse_options(struct entry *entry, struct cli_list words)
{
	struct cli_option options[1 + RECORDING_OPTIONS + COMPARISON_OPTIONS + 1] = {
		{"run", 0, "COMMAND", .value = &entry->recording.shell_line}};
	struct comparison_options given = {0};
	const struct cli_tool tool = {"cg-gate", .shared = CLI_PROFILE, .options = options};
	const int count = (int)words.count;
	struct cg_error error;

	recording_options(&entry->recording, options + 1);
	comparison_option_table(&given, options + 1 + RECORDING_OPTIONS);
	cli_append(&words, NULL);
	cli_parse_words(&entry->cli, &tool, count, (void *)words.items);
	recording_settle(&entry->recording);
	if (!comparison_settle(&entry->request, &entry->cli, pool_new(), &given, &error))
		cli_fail_usage("%s", error.message);
}

static struct cli_list no_options(void)
{
	struct cli_list words = {0};

	cli_append(&words, "cg-gate");
	return words;
}

/* Each line is first tried alone, so that a mistake is told with its own number. */
static void check_setting(const struct section *section, const struct setting *setting)
{
	const uint32_t traits = traits_of(setting->key);
	struct cli_list words = no_options();

	if (traits & SUITE && *section->name)
		cli_fail_usage("%s is for the whole suite, so it comes before the first [NAME]",
		               setting->key);
	if (!(traits & MANY) && find_setting(section, setting->key) != setting)
		cli_fail_usage("%s is given twice", setting->key);
	if (strcmp(setting->key, "run") == 0)
		check_run_line(setting->value);
	if (strcmp(setting->key, "build") == 0)
		check_shell_syntax("build", setting->value);
	if (strcmp(setting->key, "top") == 0)
		cli_top(setting->value, 0);
	add_options(&words, setting);
	parse_options(&(struct entry){0}, words);
}

static const char *recorded_events(bool cache, bool branch)
{
	return cli_format("Ir%s%s", cache ? " Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw" : "",
	                  branch ? " Bc Bcm Bi Bim" : "");
}

/* Tries the events on an empty profile of the kind that will be recorded. */
static void check_events(const struct entry *entry)
{
	const struct recording *recording = &entry->recording;
	const char *sample =
		cli_format("events: %s\n", recorded_events(recording->cache, recording->branch));
	const struct cg_profile_options options = {
		limits_events(&entry->request.limits, pool_new(), entry->cli.events)};
	struct cg_reader *reader = cli_need(cg_reader_new(entry->cli.names, NULL));
	struct cg_error error;

	if (!cg_reader_add_memory(reader, cg_text_of(sample), entry->name))
		cli_fail_memory();
	if (recording->valgrind_options.count == 0 && !cg_profile_read(reader, &options, &error))
		cli_fail_usage("[%s]: %s; cache = yes and branch = yes record more events", entry->name,
		               error.message);
	cg_reader_free(reader);
}

/* Limits */

static struct cli_list words_of(const struct section *section, const char *key)
{
	struct cli_list words = {0};

	for (size_t i = 0; i < section->count; i++) {
		struct cg_text rest = cg_text_of(section->settings[i].value);

		for (struct cg_text word;
		     strcmp(section->settings[i].key, key) == 0 && (word = cg_take_word(&rest)).size > 0;)
			cli_append(&words, cli_format("%.*s", (int)word.size, word.bytes));
	}
	return words;
}

/* The events that a limit holds for: the one that it names, or else those that are chosen. */
static const char *events_of(const char *limit, const char *chosen)
{
	const char *equals = strrchr(limit, '=');

	return equals ? cli_format("%.*s", (int)(equals - limit), limit) : chosen;
}

static bool limits_event(struct cli_list limits, struct cg_text event, const char *chosen)
{
	for (size_t i = 0; i < limits.count; i++) {
		const char *events = events_of(limits.items[i], chosen);

		if (strcmp(events, "all") == 0 || cg_lists_event(events, event))
			return true;
	}
	return false;
}

static bool is_on(const struct section *defaults, const struct section *section, const char *key)
{
	const struct setting *setting = find_setting(section, key) ?: find_setting(defaults, key);

	return setting && *setting->value && is_yes(setting);
}

/* As a list with commas, in which `all` is spelled out. */
static const char *chosen_events(const struct section *defaults, const struct section *section)
{
	const struct cli_list words =
		words_of(find_setting(section, "event") ? section : defaults, "event");
	const char *all =
		recorded_events(is_on(defaults, section, "cache"), is_on(defaults, section, "branch"));
	char *list = cli_format("%s", words.count > 0 ? "" : " Ir");

	for (size_t i = 0; i < words.count; i++)
		list = cli_format("%s %s", list, strcmp(words.items[i], "all") == 0 ? all : words.items[i]);
	for (char *blank = list; (blank = strchr(blank, ' '));)
		*blank = ',';
	return list + 1;
}

/* A limit on one event must not lift the default of another. */
static struct cli_list with_defaults(struct cli_list own, struct cli_list defaults,
                                     const char *chosen)
{
	const size_t count = own.count;

	for (size_t i = 0; count > 0 && i < defaults.count; i++) {
		const char *limit = defaults.items[i], *equals = strrchr(limit, '=');

		for (struct cg_text rest = cg_text_of(events_of(limit, chosen)); rest.size > 0;) {
			const struct cg_text event = cg_take_event(&rest);

			if (!limits_event((struct cli_list){own.items, count}, event, chosen))
				cli_append(&own, cli_format("%.*s=%s", (int)event.size, event.bytes,
				                            equals ? equals + 1 : limit));
		}
	}
	return count > 0 ? own : defaults;
}

static void add_limits(struct cli_list *words, const char *key, const struct section *defaults,
                       const struct section *section)
{
	const char *chosen = chosen_events(defaults, section), *usual = USUAL_LIMIT;
	struct cli_list limits = words_of(section, key);

	if (!find_setting(section, key) || value_of(section, key))
		limits = with_defaults(limits, words_of(defaults, key), chosen);
	if (strcmp(key, "limit") == 0)
		limits = with_defaults(limits, (struct cli_list){&usual, 1}, chosen);
	for (size_t i = 0; i < limits.count; i++)
		cli_append(words, cli_format("--%s=%s", key, limits.items[i]));
}

/* Benchmarks */

static void fill_entry(struct entry *entry, const struct section *defaults,
                       const struct section *section)
{
	struct cli_list words = no_options();

	for (size_t i = 0; i < defaults->count; i++) {
		const struct setting *setting = &defaults->settings[i];
		const uint32_t traits = traits_of(setting->key);

		if (!(traits & LIMITS) && (traits & ADDS || !find_setting(section, setting->key)))
			add_options(&words, setting);
	}
	for (size_t i = 0; i < section->count; i++)
		if (!(traits_of(section->settings[i].key) & LIMITS))
			add_options(&words, &section->settings[i]);
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (keys[i].traits & LIMITS)
			add_limits(&words, keys[i].name, defaults, section);
	entry->name = section->name;
	parse_options(entry, words);
	if (!entry->recording.shell_line)
		cli_fail_usage("[%s] needs a line run = COMMAND", entry->name);
	check_events(entry);
}

size_t suite_find(const struct suite *suite, const char *name)
{
	size_t index = 0;

	while (index < suite->count && strcmp(suite->entries[index].name, name) != 0)
		index++;
	return index;
}

static struct suite suite_of(const char *path, const struct section *defaults)
{
	const char *directory = cli_format("%.*s", (int)cg_directory_of(cg_text_of(path)).size, path);
	const char *given = value_of(defaults, "baselines"), *baselines = given ? given : "baselines";

	return (struct suite){
		path, directory, value_of(defaults, "build"),
		path_tidy(pool_new(), cli_format("%s%s", *baselines == '/' ? "" : directory, baselines)),
		cli_top(value_of(defaults, "top"), 0)};
}

struct suite suite_read(const char *path)
{
	size_t count;
	const struct section *sections = read_sections(path, &count);

	for (const struct section *section = sections; section < sections + count; section++) {
		for (size_t i = 0; i < section->count; i++) {
			cli_locate(path, section->settings[i].line);
			check_setting(section, &section->settings[i]);
		}
	}
	if (count == 1)
		cli_fail_at(CG_ERROR_USAGE, path, 0, "there is no benchmark: add [NAME] and run = COMMAND");

	struct suite suite = suite_of(path, &sections[0]);
	suite.entries = cli_allocate(count, sizeof *suite.entries);
	for (size_t i = 1; i < count; i++, suite.count++) {
		cli_locate(path, sections[i].line);
		if (suite_find(&suite, sections[i].name) < suite.count)
			cli_fail_usage("there is already a benchmark [%s]", sections[i].name);
		fill_entry(&suite.entries[suite.count], &sections[0], &sections[i]);
	}
	cli_locate(NULL, 0);
	return suite;
}
