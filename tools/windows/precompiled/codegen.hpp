#include <CodeGenFunction.h>
#include <CodeGenModule.h>
