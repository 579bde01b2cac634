/* The fake's graphs, which are short chains of launches. */
#include "parts.h"

#define MOST_NODES 32

struct cuda_node {
    struct fake_launch launch;
};

struct cuda_graph {
    size_t count;
    struct cuda_node nodes[MOST_NODES];
};

struct cuda_executable {
    struct cuda_graph graph;
};

cuda_result cuGraphCreate(cuda_graph *graph, unsigned flags)
{
    BEGIN(cuGraphCreate);
    insist(!flags, "a graph takes no flags");
    *graph = calloc(1, sizeof **graph);
    return CUDA_SUCCESS;
}

cuda_result cuGraphAddKernelNode(cuda_node *node, cuda_graph graph, const cuda_node *earlier, size_t earlier_count,
                                 const struct cuda_grid *grid)
{
    BEGIN(cuGraphAddKernelNode);
    insist(graph->count < MOST_NODES, "the fake has room for the graph");
    insist(graph->count ? earlier_count == 1 && *earlier == &graph->nodes[graph->count - 1] : !earlier_count,
           "each node follows the last");
    *node = &graph->nodes[graph->count++];
    (*node)->launch = launch_of(grid);
    return CUDA_SUCCESS;
}

cuda_result cuGraphInstantiateWithFlags(cuda_executable *executable, cuda_graph graph, unsigned long long flags)
{
    BEGIN(cuGraphInstantiateWithFlags);
    insist(!flags, "the fake knows the flags");
    *executable = malloc(sizeof **executable);
    (*executable)->graph = *graph;
    return CUDA_SUCCESS;
}

cuda_result cuGraphDestroy(cuda_graph graph)
{
    free(graph);
    return begin_call(FAKE_cuGraphDestroy);
}

cuda_result cuGraphLaunch(cuda_executable executable, cuda_stream stream)
{
    BEGIN(cuGraphLaunch);
    for (size_t index = 0; index < executable->graph.count; index++)
        add_launch(stream, &executable->graph.nodes[index].launch);
    return CUDA_SUCCESS;
}

cuda_result cuGraphExecDestroy(cuda_executable executable)
{
    free(executable);
    return begin_call(FAKE_cuGraphExecDestroy);
}
