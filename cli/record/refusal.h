/* Saying why a process that connected is not recorded. */
#ifndef CLI_RECORD_REFUSAL_H
#define CLI_RECORD_REFUSAL_H

#include "cli/record/client.h"
#include "liblttng-ust-ctl/core/hello.h"

/* For a connection that is not admitted. It waits for nothing. */
void refusal_of_peer(struct service *service, int sock, const struct ucred *peer);

/* For a hello that hello_receive_private() did not take. */
void refusal_of_hello(struct service *service, const struct hello *hello, int error);

/* For a process that failed in this step of joining. */
void refusal_of_join(struct service *service, int sock, const struct hello *hello, const char *step,
		     int error);

#endif
