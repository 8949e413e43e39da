/* The scanner's primitives for x86-64 with AVX2 and BMI2. No branch depends on the text. */
#include "base/number.h"
#include "scan/vector.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,prfchw")))

/* For each byte value, the places of its set bits, one in each byte from the lowest. */
#define WITH_BIT(bit, places) ((places) << 8 | (bit))
#define PLACES1(p) (p), WITH_BIT(0, p)
#define PLACES2(p) PLACES1(p), PLACES1(WITH_BIT(1, p))
#define PLACES3(p) PLACES2(p), PLACES2(WITH_BIT(2, p))
#define PLACES4(p) PLACES3(p), PLACES3(WITH_BIT(3, p))
#define PLACES5(p) PLACES4(p), PLACES4(WITH_BIT(4, p))
#define PLACES6(p) PLACES5(p), PLACES5(WITH_BIT(5, p))
#define PLACES7(p) PLACES6(p), PLACES6(WITH_BIT(6, p))
static const uint64_t places[256] = {PLACES7(UINT64_C(0)), PLACES7(UINT64_C(7))};

AVX2 HOT_INLINE __m256i separators_in(__m256i bytes)
{
	const __m256i by_low_nibble =
		_mm256_broadcastsi128_si256(_mm_setr_epi8(CG_SEPARATORS_BY_NIBBLE));

	return _mm256_cmpeq_epi8(_mm256_shuffle_epi8(by_low_nibble, bytes), bytes);
}

AVX2 HOT_INLINE uint64_t mask_of(__m256i low, __m256i high)
{
	return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
	                                                 << 32;
}

AVX2 HOT_INLINE struct cg_masks classify(const char *text)
{
	const __m256i low = _mm256_loadu_si256((const void *)text);
	const __m256i high = _mm256_loadu_si256((const void *)(text + 32));
	const __m256i newline = _mm256_set1_epi8('\n');

	return (struct cg_masks){
		mask_of(separators_in(low), separators_in(high)),
		mask_of(_mm256_cmpeq_epi8(low, newline), _mm256_cmpeq_epi8(high, newline)),
	};
}

AVX2 HOT_INLINE uint32_t *list_half(uint32_t bits, __m256i bases, uint32_t *list)
{
#pragma GCC unroll 4
	for (int32_t at = 0; at < 32; at += 8) {
		const uint8_t byte = (uint8_t)(bits >> at);
		const __m256i found = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&places[byte]));

		_mm256_storeu_si256((void *)list, _mm256_add_epi32(found, bases));
		bases = _mm256_add_epi32(bases, _mm256_set1_epi32(8));
		list += _mm_popcnt_u64(byte);
	}
	return list;
}

AVX2 HOT_INLINE uint32_t list_bits(uint64_t bits, uint32_t base, uint32_t *list)
{
	const __m256i bases = _mm256_set1_epi32((int32_t)base);
	uint32_t *rest = list_half((uint32_t)bits, bases, list);

	if (bits >> 32)
		list_half((uint32_t)(bits >> 32), _mm256_add_epi32(bases, _mm256_set1_epi32(32)), rest);
	return (uint32_t)_mm_popcnt_u64(bits);
}

AVX2 HOT_INLINE uint64_t select_bits(uint64_t bits, uint64_t mask)
{
	return _pext_u64(bits, mask);
}

AVX2 static void split(const char *text, uint32_t size, struct cg_split *result)
{
	cg_split_with(classify, list_bits, select_bits, text, size, result);
}

AVX2 HOT_INLINE __m256i word_before(const char *end)
{
	return _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)(end - 8)));
}

/* In each 64-bit lane, the bits below the lowest one set. */
AVX2 HOT_INLINE __m256i below_first(__m256i mask)
{
	return _mm256_andnot_si256(mask, _mm256_add_epi64(mask, _mm256_set1_epi64x(-1)));
}

/* In each 64-bit lane, the bits below the lowest one clear. */
AVX2 HOT_INLINE __m256i first_run(__m256i mask)
{
	return _mm256_andnot_si256(_mm256_sub_epi64(mask, _mm256_set1_epi64x(-1)), mask);
}

/* Added to the form of a field that ends in a digit. */
#define DIGITS 0xff0000

/* Each byte of a lane, but for the eighth. */
#define LANES_OF(byte, eighth) \
	_mm256_set1_epi64x((int64_t)(EACH_BYTE(byte) >> 8 | (uint64_t)(eighth) << 56))

struct four_fields {
	__m256i halves; /* the value of the final digits: the last four, then those before */
	__m256i form;   /* the sum of the other bytes, each counted as at least a blank */
};

/* Takes fields 0, 1, 4 and 5, the order in which two such results pack into eight lanes. */
AVX2 HOT_INLINE struct four_fields read_four(const char *text, const uint32_t *ends)
{
	const __m256i reverse = _mm256_broadcastsi128_si256(
		_mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8));
	const __m256i low =
		_mm256_blend_epi32(word_before(text + ends[0]), word_before(text + ends[1]), 0x0c);
	const __m256i high =
		_mm256_blend_epi32(word_before(text + ends[4]), word_before(text + ends[5]), 0xc0);
	const __m256i bytes = _mm256_shuffle_epi8(_mm256_blend_epi32(low, high, 0xf0), reverse);
	const __m256i field = below_first(separators_in(bytes));

	/* A field that reaches the eighth byte is too long, so that byte is no digit or sign. */
	const __m256i is_digit = _mm256_cmpgt_epi8(
		LANES_OF(0x80 + 10, 0x80), _mm256_add_epi8(bytes, _mm256_set1_epi8(0x80 - '0')));
	const __m256i digits = first_run(is_digit);
	const __m256i others = _mm256_and_si256(_mm256_max_epu8(bytes, LANES_OF(' ', 0xff)),
	                                        _mm256_andnot_si256(digits, field));
	const __m256i first_to_third = _mm256_broadcastsi128_si256(
		_mm_setr_epi8(-1, -1, 0, -1, -1, -1, -1, -1, -1, -1, 8, -1, -1, -1, -1, -1));

	const __m256i units = _mm256_and_si256(_mm256_and_si256(bytes, _mm256_set1_epi8(15)), digits);
	const __m256i pairs = _mm256_maddubs_epi16(units, _mm256_set1_epi16(10 << 8 | 1));
	return (struct four_fields){
		_mm256_madd_epi16(pairs, _mm256_set1_epi32(100 << 16 | 1)),
		_mm256_or_si256(_mm256_sad_epu8(others, _mm256_setzero_si256()),
	                    _mm256_shuffle_epi8(digits, first_to_third)),
	};
}

AVX2 HOT_INLINE __m256i lanes_equal(__m256i lanes, int32_t value)
{
	return _mm256_cmpeq_epi32(lanes, _mm256_set1_epi32(value));
}

AVX2 static void convert(const char *text, const uint32_t *ends, uint32_t count, cg_token *tokens)
{
	for (size_t i = 0; i < count; i += 8) {
		const struct four_fields a = read_four(text, ends + i);
		const struct four_fields b = read_four(text, ends + i + 2);
		const __m256i value =
			_mm256_slli_epi32(_mm256_madd_epi16(_mm256_packus_epi32(a.halves, b.halves),
		                                        _mm256_set1_epi32(10000 << 16 | 1)),
		                      CG_FIELD_SHIFT);
		const __m256i form = _mm256_castps_si256(
			_mm256_shuffle_ps(_mm256_castsi256_ps(a.form), _mm256_castsi256_ps(b.form), 0x88));

		const __m256i minus = lanes_equal(form, DIGITS + '-');
		const __m256i relative = _mm256_or_si256(
			minus, _mm256_or_si256(lanes_equal(form, DIGITS + '+'), lanes_equal(form, '*')));
		const __m256i valid = _mm256_or_si256(relative, lanes_equal(form, DIGITS));

		/* A true lane is -1, so subtracting it negates, or adds CG_FIELD_RELATIVE. */
		const __m256i number =
			_mm256_sub_epi32(_mm256_sub_epi32(_mm256_xor_si256(value, minus), minus), relative);
		const __m256i other = _mm256_or_si256(
			_mm256_set1_epi32(CG_FIELD_OTHER),
			_mm256_and_si256(lanes_equal(form, 0), _mm256_set1_epi32(CG_FIELD_EMPTY)));
		cg_prepare_to_write(tokens + i);
		_mm256_storeu_si256((void *)(tokens + i), _mm256_blendv_epi8(other, number, valid));
	}
}

const struct cg_vector *cg_vector_avx2(void)
{
	static const struct cg_vector avx2 = {split, convert};

	return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? &avx2 : NULL;
}

#else

const struct cg_vector *cg_vector_avx2(void)
{
	return NULL;
}

#endif
