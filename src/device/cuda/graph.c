/* A graph is built node by node. Capturing it from a stream would make the application's own waits for the GPU fail. */
#include "device/cuda/graph.h"

#include "device/cuda/program.h"
#include "device/cuda/textures.h"

struct chain {
    cuda_graph graph;
    cuda_node last;
};

static cuda_result append(const struct cuda_grid *grid, void *data)
{
    struct chain *chain = data;
    cuda_node earlier = chain->last;
    return cuda.add_node(&chain->last, chain->graph, earlier ? &earlier : NULL, earlier != NULL, grid);
}

void *graph_create(struct gpu *gpu, struct work *const *launches, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (has_volumes(launches[i]->details))
            return NULL;
    struct chain chain = {0};
    cuda_executable executable = NULL;
    cuda_enter(gpu);
    cuda_result result = cuda.create_graph(&chain.graph, 0);
    if (result == CUDA_SUCCESS) {
        for (size_t i = 0; i < count && result == CUDA_SUCCESS; i++)
            result = for_each_grid(launches[i]->details, append, &chain);
        if (result == CUDA_SUCCESS)
            result = cuda.instantiate(&executable, chain.graph, 0);
        cuda.destroy_graph(chain.graph);
    }
    return cuda_leave(result) == GPU_SUCCESS ? executable : NULL;
}

gpu_result graph_launch(struct gpu *gpu, void *timeline, void *batch)
{
    cuda_enter(gpu);
    return cuda_leave(cuda.launch_executable(batch, timeline));
}

void graph_destroy(struct gpu *gpu, void *batch)
{
    cuda_enter(gpu);
    cuda_leave(cuda.destroy_executable(batch));
}
