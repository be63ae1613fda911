/* Tests on many bytes at once: AVX2 in a file compiled for it, and plain 64-bit words anywhere else.
 * All of them read whole vectors, so the text needs AG_PADDING bytes after it. */
#pragma once

#include "base/buf.h"

#define AG_EACH_BYTE(byte) (0x0101010101010101ULL * (byte))

/* Sets the top bit of the first byte that a JSON string cannot hold as it is: a quote, a backslash, a control
 * character, or part of a multi-byte sequence. Later bytes may be marked wrongly. */
AG_INLINE uint64_t ag_word_string_stops(uint64_t word)
{
    uint64_t quote = (word ^ AG_EACH_BYTE('"')) - AG_EACH_BYTE(1);
    uint64_t backslash = (word ^ AG_EACH_BYTE('\\')) - AG_EACH_BYTE(1);
    return (quote | backslash | (word - AG_EACH_BYTE(' ')) | word) & AG_EACH_BYTE(0x80);
}

/* How many decimal digits the word begins with. */
AG_INLINE unsigned ag_word_digit_count(uint64_t word)
{
    uint64_t values = word ^ AG_EACH_BYTE('0');
    uint64_t others = ((values + AG_EACH_BYTE(0x76)) | values) & AG_EACH_BYTE(0x80);
    return others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
}

/* The value of the first 1 to 8 digits of the word. */
AG_INLINE uint64_t ag_word_digit_value(uint64_t word, unsigned count)
{
    word = (word & AG_EACH_BYTE(0x0F)) << (64 - 8 * count);
    word = (word * (10 * 256 + 1) >> 8) & 0x00FF00FF00FF00FFULL;
    word = (word * (100 * 65536 + 1) >> 16) & 0x0000FFFF0000FFFFULL;
    return word * (10000 * (1ULL << 32) + 1) >> 32;
}

#ifdef __AVX2__
#include <immintrin.h>

enum { AG_VECTOR = 32 };

AG_INLINE __m256i ag_vector_load(const char *at)
{
    return _mm256_loadu_si256((const __m256i *)at);
}

/* How many bytes come before the first string stop; AG_VECTOR if there is none. */
AG_INLINE unsigned ag_plain_count(const char *at)
{
    __m256i bytes = ag_vector_load(at);
    __m256i marks = _mm256_or_si256(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"')),
                                    _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\')));
    __m256i unusual = _mm256_cmpgt_epi8(_mm256_set1_epi8(' '), bytes); /* signed, so also bytes above 127 */
    return _tzcnt_u32((unsigned)_mm256_movemask_epi8(_mm256_or_si256(marks, unusual)));
}

/* How many decimal digits come first; up to AG_DIGIT_STEP. */
enum { AG_DIGIT_STEP = 16 };
AG_INLINE unsigned ag_digit_count(const char *at)
{
    __m128i shifted = _mm_add_epi8(_mm_loadu_si128((const __m128i *)at), _mm_set1_epi8(127 - '9'));
    return _tzcnt_u32(~(unsigned)_mm_movemask_epi8(_mm_cmpgt_epi8(shifted, _mm_set1_epi8(117))));
}

/* Whether the first `length` bytes are equal, for a length up to 64. Both sides have 64 readable bytes. */
AG_INLINE bool ag_same_bytes(const char *a, const char *b, unsigned length)
{
    unsigned differ = ~(unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(ag_vector_load(a), ag_vector_load(b)));
    if (AG_LIKELY(length <= 32))
        return !_bzhi_u32(differ, length);
    unsigned later = ~(unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(ag_vector_load(a + 32), ag_vector_load(b + 32)));
    return !(differ | _bzhi_u32(later, length - 32));
}
#else
enum { AG_VECTOR = 8 };

AG_INLINE unsigned ag_plain_count(const char *at)
{
    uint64_t stops = ag_word_string_stops(ag_load64(at));
    return stops ? (unsigned)__builtin_ctzll(stops) / 8 : 8;
}

enum { AG_DIGIT_STEP = 8 };
AG_INLINE unsigned ag_digit_count(const char *at)
{
    return ag_word_digit_count(ag_load64(at));
}

AG_INLINE bool ag_same_bytes(const char *a, const char *b, unsigned length)
{
    uint64_t differ = 0;
    for (; length > 8; length -= 8, a += 8, b += 8)
        differ |= ag_load64(a) ^ ag_load64(b);
    return !(differ | (ag_load64(a) ^ ag_load64(b)) << (64 - 8 * length));
}
#endif
