/* The first message on each socket. Both calls fill in what they can, even when they fail. */
#ifndef LIBLTTNG_UST_CTL_CORE_HELLO_H
#define LIBLTTNG_UST_CTL_CORE_HELLO_H

#include <sys/socket.h>

#include "common/wire/socket.h"

struct hello {
	struct wire_hello message; /* from the program */
	struct ucred sender;       /* from the kernel */
	char name[WIRE_PROCNAME_SIZE + 1];
};

/* For a session daemon. The name is fit for metadata and for a trace's path. */
int hello_receive(int sock, struct hello *hello);

/* For a private daemon. -EACCES for a wrong token. The name may hold any byte. */
int hello_receive_private(int sock, const char *token, struct hello *hello);

#endif
