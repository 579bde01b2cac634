/* A graph network's aggregation: a group averages the half-precision features of one vertex's neighbours. */
//: family graph
//: size n = tiny 64, cpu 16384, gpu 262144
//: range n * 16
//: group 16
//: read int degrees[n] from 1 below 33
//: read int edges[n * 32] from 0 below n
//: read uchar features[n * 64 * 2] from 4 below 60
//: write float means[n * 64]
//: tolerance 1e-4

kernel void neighbour_features(global const int *degrees, global const int *edges, global const half *features,
                               global float4 *means)
{
    int vertex = get_group_id(0), part = get_local_id(0), degree = degrees[vertex];
    float4 sum = 0;
    for (int e = 0; e < degree; e++) {
        int other = edges[vertex * 32 + e];
        sum += vload_half4(other * 16 + part, features) * rsqrt((float)(degree * degrees[other]));
    }
    means[vertex * 16 + part] = sum;
}
