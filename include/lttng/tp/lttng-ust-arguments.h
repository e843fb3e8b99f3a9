/*
 * Turning the list in LTTNG_UST_TP_ARGS() into parameters and arguments.
 *
 * Contract: none. Only the other headers use these macros.
 */
#ifndef LTTNG_UST_TP_ARGUMENTS_H
#define LTTNG_UST_TP_ARGUMENTS_H

#include <lttng/ust-compiler.h>

#define LTTNG_UST__FIRST(first, ...) first
#define LTTNG_UST__UNWRAP(...) __VA_ARGS__

/* A list, then 64 answers in falling order: gives the answer for the list's length. */
#define LTTNG_UST__PICK(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, \
			_17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, \
			_32, _33, _34, _35, _36, _37, _38, _39, _40, _41, _42, _43, _44, _45, _46, \
			_47, _48, _49, _50, _51, _52, _53, _54, _55, _56, _57, _58, _59, _60, _61, \
			_62, _63, _64, answer, ...) \
	answer

/* The number of pairs in a list: 0 for one item, 98 for an odd number, 99 for too many. */
#define LTTNG_UST__PAIRS(...) \
	LTTNG_UST__PICK(__VA_ARGS__, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, \
			99, 99, 99, 99, 99, 99, 99, 99, 99, 20, 98, 19, 98, 18, 98, 17, 98, 16, \
			98, 15, 98, 14, 98, 13, 98, 12, 98, 11, 98, 10, 98, 9, 98, 8, 98, 7, 98, \
			6, 98, 5, 98, 4, 98, 3, 98, 2, 98, 1, 0, ~)

/* 1 if a list has more than one item. */
#define LTTNG_UST__HAS_REST(...) \
	LTTNG_UST__PICK(__VA_ARGS__, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, \
			1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, \
			1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, ~)

/* A list without its first item. ISO C forbids leaving out a macro's variable arguments. */
#define LTTNG_UST__REST(...) \
	LTTNG_UST__CAT(LTTNG_UST__REST_, LTTNG_UST__HAS_REST(__VA_ARGS__))(__VA_ARGS__)
#define LTTNG_UST__REST_0(first)
#define LTTNG_UST__REST_1(first, ...) __VA_ARGS__

/* The same, with the comma that came before the rest. */
#define LTTNG_UST__COMMA_REST(...) \
	LTTNG_UST__CAT(LTTNG_UST__COMMA_REST_, LTTNG_UST__HAS_REST(__VA_ARGS__))(__VA_ARGS__)
#define LTTNG_UST__COMMA_REST_0(first)
#define LTTNG_UST__COMMA_REST_1(first, ...) , __VA_ARGS__

/* Applies `each` to every type, its name, and the pair's place from the end. */
#define LTTNG_UST__MAP(pairs, each, ...) LTTNG_UST__MAP_##pairs(each, __VA_ARGS__)
#define LTTNG_UST__MAP_98(...)
#define LTTNG_UST__MAP_99(...)
#define LTTNG_UST__MAP_0(...)
#define LTTNG_UST__MAP_1(f, t, n) f(t, n, 1)
#define LTTNG_UST__MAP_2(f, t, n, ...) f(t, n, 2) LTTNG_UST__MAP_1(f, __VA_ARGS__)
#define LTTNG_UST__MAP_3(f, t, n, ...) f(t, n, 3) LTTNG_UST__MAP_2(f, __VA_ARGS__)
#define LTTNG_UST__MAP_4(f, t, n, ...) f(t, n, 4) LTTNG_UST__MAP_3(f, __VA_ARGS__)
#define LTTNG_UST__MAP_5(f, t, n, ...) f(t, n, 5) LTTNG_UST__MAP_4(f, __VA_ARGS__)
#define LTTNG_UST__MAP_6(f, t, n, ...) f(t, n, 6) LTTNG_UST__MAP_5(f, __VA_ARGS__)
#define LTTNG_UST__MAP_7(f, t, n, ...) f(t, n, 7) LTTNG_UST__MAP_6(f, __VA_ARGS__)
#define LTTNG_UST__MAP_8(f, t, n, ...) f(t, n, 8) LTTNG_UST__MAP_7(f, __VA_ARGS__)
#define LTTNG_UST__MAP_9(f, t, n, ...) f(t, n, 9) LTTNG_UST__MAP_8(f, __VA_ARGS__)
#define LTTNG_UST__MAP_10(f, t, n, ...) f(t, n, 10) LTTNG_UST__MAP_9(f, __VA_ARGS__)
#define LTTNG_UST__MAP_11(f, t, n, ...) f(t, n, 11) LTTNG_UST__MAP_10(f, __VA_ARGS__)
#define LTTNG_UST__MAP_12(f, t, n, ...) f(t, n, 12) LTTNG_UST__MAP_11(f, __VA_ARGS__)
#define LTTNG_UST__MAP_13(f, t, n, ...) f(t, n, 13) LTTNG_UST__MAP_12(f, __VA_ARGS__)
#define LTTNG_UST__MAP_14(f, t, n, ...) f(t, n, 14) LTTNG_UST__MAP_13(f, __VA_ARGS__)
#define LTTNG_UST__MAP_15(f, t, n, ...) f(t, n, 15) LTTNG_UST__MAP_14(f, __VA_ARGS__)
#define LTTNG_UST__MAP_16(f, t, n, ...) f(t, n, 16) LTTNG_UST__MAP_15(f, __VA_ARGS__)
#define LTTNG_UST__MAP_17(f, t, n, ...) f(t, n, 17) LTTNG_UST__MAP_16(f, __VA_ARGS__)
#define LTTNG_UST__MAP_18(f, t, n, ...) f(t, n, 18) LTTNG_UST__MAP_17(f, __VA_ARGS__)
#define LTTNG_UST__MAP_19(f, t, n, ...) f(t, n, 19) LTTNG_UST__MAP_18(f, __VA_ARGS__)
#define LTTNG_UST__MAP_20(f, t, n, ...) f(t, n, 20) LTTNG_UST__MAP_19(f, __VA_ARGS__)

/* Applies `each` to `x`, every item, and the item's place from the end. */
#define LTTNG_UST__EACH(each, x, ...) \
	LTTNG_UST__CAT(LTTNG_UST__EACH_, LTTNG_UST__PAIRS(__VA_ARGS__, __VA_ARGS__)) \
	(each, x, __VA_ARGS__)
#define LTTNG_UST__EACH_1(f, x, item) f(x, item, 1)
#define LTTNG_UST__EACH_2(f, x, item, ...) f(x, item, 2) LTTNG_UST__EACH_1(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_3(f, x, item, ...) f(x, item, 3) LTTNG_UST__EACH_2(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_4(f, x, item, ...) f(x, item, 4) LTTNG_UST__EACH_3(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_5(f, x, item, ...) f(x, item, 5) LTTNG_UST__EACH_4(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_6(f, x, item, ...) f(x, item, 6) LTTNG_UST__EACH_5(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_7(f, x, item, ...) f(x, item, 7) LTTNG_UST__EACH_6(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_8(f, x, item, ...) f(x, item, 8) LTTNG_UST__EACH_7(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_9(f, x, item, ...) f(x, item, 9) LTTNG_UST__EACH_8(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_10(f, x, item, ...) f(x, item, 10) LTTNG_UST__EACH_9(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_11(f, x, item, ...) f(x, item, 11) LTTNG_UST__EACH_10(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_12(f, x, item, ...) f(x, item, 12) LTTNG_UST__EACH_11(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_13(f, x, item, ...) f(x, item, 13) LTTNG_UST__EACH_12(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_14(f, x, item, ...) f(x, item, 14) LTTNG_UST__EACH_13(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_15(f, x, item, ...) f(x, item, 15) LTTNG_UST__EACH_14(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_16(f, x, item, ...) f(x, item, 16) LTTNG_UST__EACH_15(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_17(f, x, item, ...) f(x, item, 17) LTTNG_UST__EACH_16(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_18(f, x, item, ...) f(x, item, 18) LTTNG_UST__EACH_17(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_19(f, x, item, ...) f(x, item, 19) LTTNG_UST__EACH_18(f, x, __VA_ARGS__)
#define LTTNG_UST__EACH_20(f, x, item, ...) f(x, item, 20) LTTNG_UST__EACH_19(f, x, __VA_ARGS__)

/* Each of these puts a comma before every item. */
#define LTTNG_UST__PARAMETERS(pairs, ...) LTTNG_UST__MAP(pairs, LTTNG_UST__PARAMETER, __VA_ARGS__)
#define LTTNG_UST__ARGUMENTS(pairs, ...) LTTNG_UST__MAP(pairs, LTTNG_UST__ARGUMENT, __VA_ARGS__)
#define LTTNG_UST__PARAMETER(type, name, place) , type name __attribute__((__unused__))
#define LTTNG_UST__ARGUMENT(type, name, place) , name

/* A whole parameter list, from the result of LTTNG_UST__PARAMETERS(). */
#define LTTNG_UST__PROTOTYPE(...) \
	LTTNG_UST__CAT(LTTNG_UST__PROTOTYPE_, LTTNG_UST__HAS_REST(__VA_ARGS__))(__VA_ARGS__)
#define LTTNG_UST__PROTOTYPE_0(nothing) void
#define LTTNG_UST__PROTOTYPE_1(nothing, ...) __VA_ARGS__

/* A list of one item must be empty or `void`. */
#define LTTNG_UST__CHECK_ARGUMENTS(owner, pairs, text) \
	LTTNG_UST__ASSERT((pairs) != 98 && \
				  ((pairs) != 0 || sizeof(text) == 1 || sizeof(text) == 5), \
			  owner ": each argument needs a type, a comma and a name"); \
	LTTNG_UST__ASSERT((pairs) != 99, owner ": more than 20 arguments");

#endif
