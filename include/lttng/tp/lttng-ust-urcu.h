/* LTTng-UST's headers bring in these of liburcu's, and programs count on that. Ours use none. */
#ifndef LTTNG_UST_TP_URCU_H
#define LTTNG_UST_TP_URCU_H

#if defined(__has_include)
#if __has_include(<urcu/uatomic.h>)
/* Newer ones hold templates, and a program may include ours inside extern "C". */
#ifdef __cplusplus
extern "C++" {
#endif
#include <urcu/arch.h>
#include <urcu/compiler.h>
#include <urcu/list.h>
#include <urcu/system.h>
#include <urcu/uatomic.h>
#ifdef __cplusplus
}
#endif
#endif
#endif

#endif
