/* Gives each vertex the commonest label among its neighbours, counted in a short private list. */
//: family graph
//: size n = tiny 256, cpu 16384, gpu 2097152
//: range n
//: group 64
//: read int degrees[n] from 1 below 25
//: read int edges[n * 24] from 0 below n
//: read int labels[n] from 0 below 12
//: write int next[n]
//: pass int n = n

kernel void label_vote(global const int *degrees, global const int *edges, global const int *labels, global int *next,
                       int n)
{
    int v = get_global_id(0), seen[24], votes[24], count = 0, best = 0;
    if (v >= n)
        return;
    for (int e = 0; e < degrees[v]; e++) {
        int label = labels[edges[e * n + v]], k;
        for (k = 0; k < count; k++)
            if (seen[k] == label)
                break;
        if (k == count) {
            seen[count] = label;
            votes[count++] = 0;
        }
        if (++votes[k] > votes[best])
            best = k;
    }
    next[v] = seen[best];
}
