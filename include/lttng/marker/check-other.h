/* Other compilers, and C++98, only see that the arguments are valid expressions. */
#if defined(__cplusplus) && (__cplusplus >= 201103L || defined(_MSC_VER))
extern "C++" {
template <class... Arguments> inline void lttng_ust__marker_check(const Arguments &...)
{
}
}
#else
void lttng_ust__marker_check(int, ...); /* never called */
#endif

#define LTTNG_UST__MARKER_CHECK(...) (0 ? lttng_ust__marker_check(0, __VA_ARGS__) : (void)0);
