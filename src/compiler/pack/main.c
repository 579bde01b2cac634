/* clarion-pack runs only while the project is built.
 *     clarion-pack part OUTPUT.pack INPUT.bc        packs what clang made of one source file
 *     clarion-pack join OUTPUT.pack PART.pack...    merges the parts */
#include "compiler/pack/pack.h"
#include "compiler/support/fail.h"

#include <string.h>

int main(int argc, char **argv)
{
    packed_module_list modules = {0};
    if (argc == 4 && !strcmp(argv[1], "part")) {
        split_builtins(prepare_builtins(parse_bitcode(read_file(argv[3]))), &modules);
    } else if (argc >= 3 && !strcmp(argv[1], "join")) {
        for (int i = 3; i < argc; i++)
            read_pack(argv[i], &modules);
    } else {
        fail("usage: clarion-pack part OUTPUT INPUT.bc | join OUTPUT PART...");
    }
    write_pack(argv[2], &modules);
    return 0;
}
