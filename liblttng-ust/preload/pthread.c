/* liblttng-ust-pthread-wrapper: events around each call on a mutex. */
#include <pthread.h>

#include "liblttng-ust/preload/helper.h"

#define OUTCOME_FIELDS FIELD_ADDRESS("mutex"), FIELD_SIGNED("status", int)

BUILTIN_EVENT(lock_req, "lttng_ust_pthread:pthread_mutex_lock_req", FIELD_ADDRESS("mutex"));
BUILTIN_EVENT(lock_acq, "lttng_ust_pthread:pthread_mutex_lock_acq", OUTCOME_FIELDS);
BUILTIN_EVENT(trylock, "lttng_ust_pthread:pthread_mutex_trylock", OUTCOME_FIELDS);
BUILTIN_EVENT(unlock, "lttng_ust_pthread:pthread_mutex_unlock", OUTCOME_FIELDS);

typedef int mutex_call(pthread_mutex_t *mutex);

static mutex_call *next_lock(void)
{
	return NEXT(pthread_mutex_lock);
}

static mutex_call *next_trylock(void)
{
	return NEXT(pthread_mutex_trylock);
}

static mutex_call *next_unlock(void)
{
	return NEXT(pthread_mutex_unlock);
}

EXPORT int pthread_mutex_lock(pthread_mutex_t *mutex)
{
	int status;

	HELPER_RECORD(lock_req, (uintptr_t)mutex);
	status = next_lock()(mutex);
	HELPER_RECORD_STATUS(lock_acq, status, (uintptr_t)mutex);
	return status;
}

EXPORT int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
	int status = next_trylock()(mutex);

	HELPER_RECORD_STATUS(trylock, status, (uintptr_t)mutex);
	return status;
}

EXPORT int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
	int status = next_unlock()(mutex);

	/* An unlock often ends a function as a jump, and then seems to come from that one's caller.
	 */
	if (lttng_ust_event_enabled(&unlock) && !helper_is_tracer(mutex))
		HELPER_RECORD_STATUS(unlock, status, (uintptr_t)mutex);
	return status;
}

__attribute__((constructor)) static void init(void)
{
	/* Later, dlsym() could wait for the loader, or clear an error that is yet to be read. */
	next_lock();
	next_trylock();
	next_unlock();
	helper_init();
	BUILTIN_REGISTER(&lock_req, &lock_acq, &trylock, &unlock);
}
