/* The file that tells programs that some recorder runs. See common/wire/discovery.h. */
#ifndef CLI_RECORD_SIGN_H
#define CLI_RECORD_SIGN_H

/* Returns a descriptor to keep open, or -1. */
int sign_put_up(void);

/* Closes the descriptor. The last recorder removes the file. */
void sign_take_down(int fd);

#endif
