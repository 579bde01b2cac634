#include "loader/loader.h"
#include "loader/search.h"

#include "os/library.h"

#include <CL/cl_layer.h>
#include <stdlib.h>

struct layer {
    union table table;
    void *library;
    const struct layer *inner;
};

static cl_int initialise(void *library, const cl_icd_dispatch *target, cl_uint *count, const cl_icd_dispatch **table)
{
    pfn_clGetLayerInfo ask = os_library_symbol(library, "clGetLayerInfo");
    cl_layer_api_version version = 0;
    if (!ask || ask(CL_LAYER_API_VERSION, sizeof version, &version, NULL) || version != CL_LAYER_API_VERSION_100)
        return CL_INVALID_OPERATION;
    pfn_clInitLayer start = os_library_symbol(library, "clInitLayer");
    return start ? start(ENTRY_COUNT, target, count, table) : CL_INVALID_OPERATION;
}

static void add_layer(const char *path, const char *icd_file, void *data)
{
    (void)icd_file;
    const struct layer **outermost = (const struct layer **)data;
    void *library = os_library_open(path, 0, NULL);
    for (const struct layer *layer = *outermost; layer->inner; layer = layer->inner)
        if (layer->library == library)
            return;
    struct layer *layer = library ? malloc(sizeof *layer) : NULL;
    const cl_icd_dispatch *given = NULL;
    cl_uint count = 0;
    if (!layer || initialise(library, &(*outermost)->table.icd, &count, &given) != CL_SUCCESS) {
        free(layer);
        return;
    }
    *layer = (struct layer){(*outermost)->table, library, *outermost};
    for (size_t i = 0; i < count && i < ENTRY_COUNT; i++)
        if (((void *const *)given)[i])
            layer->table.entries[i] = ((void *const *)given)[i];
    *outermost = layer;
}

const union table *load_layers(const union table *target)
{
    static struct layer innermost;
    innermost.table = *target;
    const struct layer *outermost = &innermost;
    search_layers(add_layer, (void *)&outermost);
    return &outermost->table;
}
