/* The scanner's primitives for x86-64 with AVX-512 and its instructions on bytes. */
#include "base/number.h"
#include "scan/keys.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <sys/param.h>

#define AVX512 \
	__attribute__(( \
		target("avx512f,avx512bw,avx512cd,avx512vbmi,avx512vbmi2,bmi,bmi2,popcnt,prfchw")))

#define PLACES_IN_WORD INT64_C(0x0706050403020100)

/* Eight words, each with one value in all its bytes. */
AVX512 HOT_INLINE __m512i words_of(int64_t first, int64_t step)
{
	const int64_t word = (int64_t)EACH_BYTE(first), rise = (int64_t)EACH_BYTE(step);

	return _mm512_setr_epi64(word, word + rise, word + 2 * rise, word + 3 * rise, word + 4 * rise,
	                         word + 5 * rise, word + 6 * rise, word + 7 * rise);
}

AVX512 HOT_INLINE __mmask64 separators_in(__m512i bytes)
{
	const __m512i by_low_nibble = _mm512_broadcast_i32x4(_mm_setr_epi8(CG_SEPARATORS_BY_NIBBLE));

	return _mm512_cmpeq_epi8_mask(_mm512_shuffle_epi8(by_low_nibble, bytes), bytes);
}

AVX512 HOT_INLINE struct cg_masks classify(const char *text)
{
	const __m512i bytes = _mm512_loadu_si512(text);

	return (struct cg_masks){separators_in(bytes),
	                         _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\n'))};
}

AVX512 HOT_INLINE void list_sixteen(__m128i places, uint32_t base, uint32_t *list)
{
	_mm512_storeu_si512(
		list, _mm512_add_epi32(_mm512_cvtepu8_epi32(places), _mm512_set1_epi32((int32_t)base)));
}

AVX512 HOT_INLINE uint32_t list_bits(uint64_t bits, uint32_t base, uint32_t *list)
{
	const __m512i all = _mm512_add_epi8(words_of(0, 8), _mm512_set1_epi64(PLACES_IN_WORD));
	const __m512i places = _mm512_mask_compress_epi8(all, bits, all);
	const uint32_t count = (uint32_t)_mm_popcnt_u64(bits);

	list_sixteen(_mm512_castsi512_si128(places), base, list);
	list_sixteen(_mm512_extracti32x4_epi32(places, 1), base, list + 16);
	if (UNLIKELY(count > 32)) {
		list_sixteen(_mm512_extracti32x4_epi32(places, 2), base, list + 32);
		list_sixteen(_mm512_extracti32x4_epi32(places, 3), base, list + 48);
	}
	return count;
}

AVX512 HOT_INLINE uint64_t select_bits(uint64_t bits, uint64_t mask)
{
	return _pext_u64(bits, mask);
}

AVX512 static void split(const char *text, uint32_t size, struct cg_split *result)
{
	cg_split_with(classify, list_bits, select_bits, text, size, result);
}

AVX512 HOT_INLINE __m512i gather_words(const char *text, const uint32_t *ends)
{
	__m512i words = _mm512_setzero_si512();

#pragma GCC unroll 8
	for (uint32_t i = 0; i < 8; i++)
		words = _mm512_mask_broadcastq_epi64(words, (__mmask8)(1 << i),
		                                     _mm_loadl_epi64((const void *)(text + ends[i] - 8)));
	return words;
}

/* The words before sixteen ends: the first eight, then the rest. */
AVX512 HOT_INLINE void load_words(const char *text, const uint32_t *ends, __m512i *words)
{
	const char *window = text + ends[0] - 8;
	const __m512i offsets =
		_mm512_sub_epi32(_mm512_loadu_si512(ends), _mm512_set1_epi32((int32_t)ends[0]));

	/* They nearly always lie within two vectors, from which one instruction picks them. */
	if (UNLIKELY(_mm512_cmpgt_epu32_mask(offsets, _mm512_set1_epi32(128 - 8)))) {
		words[0] = gather_words(text, ends);
		words[1] = gather_words(text, ends + 8);
		return;
	}
	UNROLLED
	for (int64_t half = 0; half < 2; half++) {
		const __m512i starts = _mm512_permutexvar_epi8(words_of(32 * half, 4), offsets);
		const __m512i places = _mm512_add_epi8(starts, _mm512_set1_epi64(PLACES_IN_WORD));

		words[half] = _mm512_permutex2var_epi8(_mm512_loadu_si512(window), places,
		                                       _mm512_loadu_si512(window + 64));
	}
}

struct eight_fields {
	__m512i value;  /* of the final digits, seven at most */
	__m512i bits;   /* that those digits take */
	__m512i before; /* the word without them, moved up */
};

AVX512 HOT_INLINE struct eight_fields read_eight(__m512i words)
{
	const __m512i units = _mm512_xor_si512(words, _mm512_set1_epi8('0'));
	const __m512i others =
		_mm512_or_si512(_mm512_subs_epu8(units, _mm512_set1_epi8(9)), _mm512_set1_epi64(1));
	const __m512i bits = _mm512_and_si512(_mm512_lzcnt_epi64(others), _mm512_set1_epi64(~7));
	const __m512i digits =
		_mm512_andnot_si512(_mm512_srlv_epi64(_mm512_set1_epi8(-1), bits), units);
	const __m512i pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(1 << 8 | 10));

	return (struct eight_fields){_mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 100)), bits,
	                             _mm512_sllv_epi64(words, bits)};
}

/* The low or high half of each of sixteen words. */
AVX512 HOT_INLINE __m512i halves_of(__m512i first, __m512i rest, int32_t half)
{
	const __m512i even =
		_mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);

	return _mm512_permutex2var_epi32(first, _mm512_add_epi32(even, _mm512_set1_epi32(half)), rest);
}

AVX512 HOT_INLINE __mmask16 equal_under(__mmask16 mask, __m512i lanes, int32_t value)
{
	return _mm512_mask_cmpeq_epi32_mask(mask, lanes, _mm512_set1_epi32(value));
}

AVX512 HOT_INLINE __m512i tokens_of(struct eight_fields a, struct eight_fields b)
{
	const __m512i fours = _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7),
	                                               _mm512_packus_epi32(a.value, b.value));
	const __m512i value = _mm512_slli_epi32(
		_mm512_madd_epi16(fours, _mm512_set1_epi32(1 << 16 | 10000)), CG_FIELD_SHIFT);
	const __mmask16 no_digits = equal_under(0xffff, halves_of(a.bits, b.bits, 0), 0);

	/* The two bytes before the digits tell the form, once every separator is a blank. */
	const __m512i raw = halves_of(a.before, b.before, 1);
	const __m512i before = _mm512_mask_mov_epi8(raw, separators_in(raw), _mm512_set1_epi8(' '));
	const __m512i one = _mm512_srli_epi32(before, 24), two = _mm512_srli_epi32(before, 16);
	const __mmask16 plain = equal_under((__mmask16)~no_digits, one, ' ');
	const __mmask16 minus = equal_under((__mmask16)~no_digits, two, '-' << 8 | ' ');
	const __mmask16 plus = equal_under((__mmask16)~no_digits, two, '+' << 8 | ' ');
	const __mmask16 star = equal_under(no_digits, two, '*' << 8 | ' ');
	const __mmask16 empty = equal_under(no_digits, one, ' ');

	const __m512i relative = _mm512_set1_epi32(CG_FIELD_RELATIVE);
	__m512i tokens = _mm512_mask_mov_epi32(_mm512_set1_epi32(CG_FIELD_OTHER), plain, value);
	tokens = _mm512_mask_sub_epi32(tokens, minus, relative, value);
	tokens = _mm512_mask_add_epi32(tokens, plus, relative, value);
	tokens = _mm512_mask_mov_epi32(tokens, star, relative);
	return _mm512_mask_mov_epi32(tokens, empty, _mm512_set1_epi32(CG_FIELD_EMPTY));
}

AVX512 static void convert(const char *text, const uint32_t *ends, uint32_t count, cg_token *tokens)
{
	for (size_t i = 0; i < count; i += CG_FIELDS_AT_ONCE) {
		__m512i words[2];

		cg_prepare_to_write(tokens + i);
		load_words(text, ends + i, words);
		_mm512_storeu_si512(tokens + i, tokens_of(read_eight(words[0]), read_eight(words[1])));
	}
}

/* Marks */

#define EACH_LANE(value) _mm512_set1_epi32((int32_t)(value))

/* cg_keys by column. Only the keys that a plain number follows have a size. */
struct key_columns {
	uint32_t text[2][CG_KEY_SLOTS], mask[2][CG_KEY_SLOTS];
	uint32_t size[CG_KEY_SLOTS], is_name[CG_KEY_SLOTS], mark[CG_KEY_SLOTS];
} __attribute__((aligned(64)));

static void list_keys(struct key_columns *columns)
{
	for (size_t slot = 0; slot < CG_KEY_SLOTS; slot++) {
		const struct cg_key *key = &cg_keys[slot];

		for (size_t half = 0; half < 2; half++) {
			columns->text[half][slot] = (uint32_t)(cg_load_word(key->text) >> 32 * half);
			columns->mask[half][slot] = (uint32_t)(key->mask >> 32 * half);
		}
		columns->size[slot] = cg_mark_kind(key->mark) < CG_LINE_JCND ? key->size : 0;
		columns->is_name[slot] = key->is_name;
		columns->mark[slot] = (uint32_t)key->mark;
	}
}

AVX512 HOT_INLINE __m512i look_up(const uint32_t *column, __m512i slots)
{
	return _mm512_permutex2var_epi32(_mm512_load_si512(column), slots,
	                                 _mm512_load_si512(column + 16));
}

/* For each lane, the four bytes at its offset plus `more`, in a window of 128. */
AVX512 HOT_INLINE __m512i bytes_at(const char *window, __m512i offsets, int32_t more)
{
	const __m512i lowest =
		_mm512_broadcast_i32x4(_mm_setr_epi8(0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12));
	const __m512i places = _mm512_add_epi8(_mm512_shuffle_epi8(offsets, lowest),
	                                       EACH_LANE(0x03020100 + more * 0x01010101));

	return _mm512_permutex2var_epi8(_mm512_loadu_si512(window), places,
	                                _mm512_loadu_si512(window + 64));
}

/* Reads the `count` (1 to 8) digits that end 8 bytes after each offset. Drops lanes from `valid`.
 */
AVX512 HOT_INLINE __m512i numbers_at(const char *window, __m512i offsets, __m512i count,
                                     __mmask16 *valid)
{
	const __m512i bits = _mm512_slli_epi32(count, 3);
	const __m512i high_bits = _mm512_subs_epu16(bits, EACH_LANE(32));
	const __m512i zeros = _mm512_set1_epi8('0');
	const __m512i high = _mm512_andnot_si512(_mm512_srlv_epi32(EACH_LANE(-1), high_bits),
	                                         _mm512_xor_si512(bytes_at(window, offsets, 0), zeros));
	const __m512i low = _mm512_andnot_si512(_mm512_srlv_epi32(EACH_LANE(-1), bits),
	                                        _mm512_xor_si512(bytes_at(window, offsets, 4), zeros));
	const __m512i others = _mm512_subs_epu8(_mm512_max_epu8(high, low), _mm512_set1_epi8(9));
	const __m512i tens = _mm512_set1_epi16(1 << 8 | 10), hundreds = EACH_LANE(1 << 16 | 100);

	*valid = _mm512_mask_testn_epi32_mask(*valid, others, others);
	return _mm512_add_epi32(
		_mm512_madd_epi16(_mm512_madd_epi16(_mm512_maddubs_epi16(high, tens), hundreds),
	                      EACH_LANE(10000)),
		_mm512_madd_epi16(_mm512_maddubs_epi16(low, tens), hundreds));
}

/* The slot of the key that each field starts with. Drops from `valid` the lanes that have none. */
AVX512 HOT_INLINE __m512i keys_at(const char *window, __m512i starts,
                                  const struct key_columns *keys, __mmask16 *valid)
{
	const __m512i slots = _mm512_srli_epi32(
		_mm512_mullo_epi32(bytes_at(window, starts, 0), EACH_LANE(CG_KEY_FACTOR)), CG_KEY_SHIFT);

	UNROLLED
	for (int32_t half = 0; half < 2; half++) {
		const __m512i difference =
			_mm512_xor_si512(bytes_at(window, starts, 4 * half), look_up(keys->text[half], slots));

		*valid = _mm512_mask_testn_epi32_mask(*valid, difference, look_up(keys->mask[half], slots));
	}
	return slots;
}

/* Returns which it marked. It leaves a call or jump whose target may be an address. */
AVX512 HOT_INLINE __mmask16 mark_sixteen(const char *text, const uint32_t *ends,
                                         const struct key_columns *keys, cg_token *tokens)
{
	enum { LEAD = 8, MOST_DIGITS = 6 };
	const uint32_t first = ends[-1] + 1;
	const char *window = text + first - LEAD;
	const __m512i starts =
		_mm512_sub_epi32(_mm512_loadu_si512(ends - 1), EACH_LANE(first - LEAD - 1));
	const __m512i lengths = _mm512_sub_epi32(_mm512_loadu_si512(ends), EACH_LANE(first));
	__mmask16 valid = _mm512_cmplt_epu32_mask(lengths, EACH_LANE(128 - LEAD));

	const __m512i slots = keys_at(window, starts, keys, &valid);
	const __m512i size = look_up(keys->size, slots), is_name = look_up(keys->is_name, slots);
	const __mmask16 names = _mm512_test_epi32_mask(is_name, is_name);
	const __m512i before = _mm512_sub_epi32(lengths, is_name); /* 8 before the number's end */
	const __m512i count =
		_mm512_sub_epi32(_mm512_add_epi32(before, EACH_LANE(LEAD)), _mm512_add_epi32(starts, size));
	const __m512i after = _mm512_slli_epi32(bytes_at(window, before, LEAD), 16);

	valid = _mm512_mask_test_epi32_mask(valid, size, size);
	valid = _mm512_mask_cmplt_epu32_mask(valid, _mm512_sub_epi32(count, EACH_LANE(1)),
	                                     EACH_LANE(MOST_DIGITS));
	valid &= equal_under(names, after, '\n' << 24 | ')' << 16) |
	         _mm512_mask_cmpneq_epi32_mask((__mmask16)~names, _mm512_loadu_si512(tokens + 1),
	                                       EACH_LANE(CG_FIELD_OTHER));

	const __m512i numbers =
		_mm512_add_epi32(numbers_at(window, before, count, &valid), EACH_LANE(1));
	_mm512_mask_storeu_epi32(tokens, valid,
	                         _mm512_or_si512(_mm512_slli_epi32(numbers, CG_MARK_NUMBER_SHIFT),
	                                         look_up(keys->mark, slots)));
	return valid;
}

AVX512 static bool mark(const char *text, const uint32_t *ends, uint32_t count, cg_token *tokens)
{
	struct key_columns keys;
	int left = 0;

	list_keys(&keys);
	for (size_t i = 0; i < count; i += CG_FIELDS_AT_ONCE) {
		const __mmask16 fields = (__mmask16)_bzhi_u32(0xffff, (uint32_t)MIN(count - i, 16));
		const __mmask16 others =
			equal_under(fields, _mm512_loadu_si512(tokens + i), CG_FIELD_OTHER);

		left |= others & ~mark_sixteen(text, ends + i, &keys, tokens + i);
	}
	return left == 0;
}

const struct cg_vector *cg_vector_avx512(void)
{
	static const struct cg_vector avx512 = {split, convert, mark};
	const bool present = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
	                     __builtin_cpu_supports("avx512vbmi") &&
	                     __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("bmi2");

	return present ? &avx512 : NULL;
}

#else

const struct cg_vector *cg_vector_avx512(void)
{
	return NULL;
}

#endif
