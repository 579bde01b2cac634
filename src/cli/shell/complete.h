#ifndef CLARION_CLI_SHELL_COMPLETE_H
#define CLARION_CLI_SHELL_COMPLETE_H

/* `clarion --complete WORD...` serves the scripts in packaging/completion. The words are those after "clarion", and
 * the last is the one being typed. The first line of the answer is one of:
 *     words        each further line is a candidate, a tab and its description
 *     files, folders
 *     program N    from the word with this index, counting from 0, the line is another program's */
void print_completions(char **words);

#endif
