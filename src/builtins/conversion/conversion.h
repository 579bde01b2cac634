/* For templates whose T is the source of a conversion. A suffix is a saturation and a rounding mode, or less. */
#ifndef CLARION_BUILTINS_CONVERSION_H
#define CLARION_BUILTINS_CONVERSION_H

#include "builtins/template/template.h"

#define CONVERT(to, suffix) JOIN(VECTOR_OF(convert_##to), suffix)

#define CONVERSION(to, suffix, result) UNARY(VECTOR_OF(to), CONVERT(to, suffix), result)
#define CONVERSION_BY_COMPONENT(to, suffix)                                                                            \
    CONVERSION(to, suffix, (VECTOR_OF(to))(COMPONENTS(WIDTH, CALL_UNARY, convert_##to##suffix)))

#endif
