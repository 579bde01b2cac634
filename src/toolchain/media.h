/* The builtins of cl_amd_media_ops and cl_amd_media_ops2, which clang declares only in its full, slow header. */
#ifndef CLARION_TOOLCHAIN_MEDIA_H
#define CLARION_TOOLCHAIN_MEDIA_H

#include "toolchain/text.h"

void media_declare_builtins(struct text *prelude);

#endif
