#ifndef CLARION_CLI_SHELL_MANUAL_H
#define CLARION_CLI_SHELL_MANUAL_H

/* `clarion --manual`: every subcommand's --help in roff, for packaging/manual. */
void print_manual(void);

#endif
