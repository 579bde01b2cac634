/* Follows both ends of each edge up a forest, and hooks the larger root to the smaller. */
//: family graph
//: size n = tiny 512, cpu 262144, gpu 4194304
//: range n
//: read int parents[n] from 0 below n
//: read int edges[n * 2] from 0 below n
//: write int hooks[n] from n below n * 2

int root(global const int *parents, int v)
{
    for (int up = parents[v] - (parents[v] >> 2); up < v; up = parents[v] - (parents[v] >> 2))
        v = up;
    return v;
}

kernel void find_roots(global const int *parents, global const int2 *edges, global int *hooks)
{
    int2 edge = edges[get_global_id(0)];
    int a = root(parents, edge.x), b = root(parents, edge.y);
    if (a != b)
        atomic_min(&hooks[max(a, b)], min(a, b));
}
