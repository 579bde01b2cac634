#ifndef CLARION_OS_INSTALL_H
#define CLARION_OS_INSTALL_H

/* The full path, without links, that this code's program or library had when it was loaded; or "". */
const char *os_own_file(void);

#endif
