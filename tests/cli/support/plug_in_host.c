/* Runs a workload as Python runs a module: from a library whose symbols stay out of the global scope. */
#include <dlfcn.h>
#include <stddef.h>

int main(int count, char **arguments)
{
    void *library = dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL);
    int (*run)(int, char **) = library ? (int (*)(int, char **))dlsym(library, "run_plug_in") : NULL;
    return run ? run(count - 1, arguments + 1) : 99;
}
